//! One side's figures that are in the fight.

use crate::engine::dice::Dice;
use crate::engine::event::UnitId;
use crate::engine::point::Point;
use crate::rules::skirmish::field::place_index::Places;

/// It is kept shuffled, so the first of equals is one drawn by lot.
pub(super) struct ActiveFigures {
    pub ids: Vec<UnitId>,
    pub places: Places,
    /// By id, numbers that rise along `ids`.
    ranks: Vec<u32>,
}

impl ActiveFigures {
    pub fn new(table_size: Point) -> Self {
        Self { ids: Vec::new(), places: Places::new(table_size), ranks: Vec::new() }
    }

    pub fn add(&mut self, id: UnitId, at: Point) {
        self.ranks.resize(self.ranks.len().max(id.index() + 1), 0);
        self.ranks[id.index()] = self.ids.last().map_or(0, |&last| self.rank(last) + 1);
        self.ids.push(id);
        self.places.add(id, at);
    }

    pub fn remove(&mut self, id: UnitId) {
        let index = self.ids.binary_search_by_key(&self.rank(id), |&other| self.rank(other));
        self.ids.remove(index.expect("the figure is in the fight"));
        self.places.remove(id);
    }

    pub fn shuffle(&mut self, dice: &mut Dice) {
        dice.shuffle(&mut self.ids);
        for (id, rank) in self.ids.iter().zip(0..) {
            self.ranks[id.index()] = rank;
        }
    }

    /// Less for one that is earlier in `ids`.
    #[inline]
    pub fn rank(&self, id: UnitId) -> u32 {
        self.ranks[id.index()]
    }
}
