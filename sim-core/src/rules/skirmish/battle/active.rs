//! One side's figures that are in the fight.

use crate::engine::dice::Dice;
use crate::engine::event::UnitId;
use crate::engine::point::Point;
use crate::rules::skirmish::field::place_index::PlaceIndex;

/// The list is shuffled each turn, so a tie that goes to the earlier figure is in effect drawn by lot.
pub(super) struct ActiveFigures {
    pub ids: Vec<UnitId>,
    pub places: PlaceIndex,
    /// For each figure's id, a number that rises along `ids`, so that a figure is found by bisection.
    ranks: Vec<u32>,
}

impl ActiveFigures {
    pub fn new(table_size: Point) -> Self {
        Self { ids: Vec::new(), places: PlaceIndex::new(table_size), ranks: Vec::new() }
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

    /// A figure's place in the shuffled order: lower for one that is earlier.
    #[inline]
    pub fn rank(&self, id: UnitId) -> u32 {
        self.ranks[id.index()]
    }
}
