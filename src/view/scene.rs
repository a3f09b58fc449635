//! The state of a battle, rebuilt from its events alone.

use std::collections::BTreeSet;

use sim_core::{Condition, Event, Fate, Ground, Position, SideIndex, UnitId};

use super::map::Piece;

pub struct Scene {
    pub ground: Ground,
    pub units: Vec<Unit>,
}

pub struct Unit {
    pub side: SideIndex,
    pub unit_type: usize,
    /// `None` while it is off the field.
    pub at: Option<Position>,
    pub conditions: BTreeSet<Condition>,
    pub fate: Option<Fate>,
}

impl Scene {
    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.index()]
    }

    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::Mustered { side, unit_type, .. } => {
                self.units.push(Unit { side, unit_type, at: None, conditions: BTreeSet::new(), fate: None });
            }
            Event::Entered { unit, at } | Event::Moved { unit, to: at } => self.units[unit.index()].at = Some(at),
            Event::Became { unit, condition } => drop(self.units[unit.index()].conditions.insert(condition)),
            Event::Recovered { unit, condition } => drop(self.units[unit.index()].conditions.remove(&condition)),
            Event::Left { unit, fate } => {
                let unit = &mut self.units[unit.index()];
                (unit.at, unit.fate) = (None, Some(fate));
            }
            Event::Reshaped { at, tile } => {
                let index = self.ground.index_of(at);
                self.ground.tiles[index] = tile;
            }
            _ => {}
        }
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.units.iter().filter_map(|unit| {
            Some(Piece {
                side: unit.side,
                unit_type: unit.unit_type,
                at: unit.at?,
                condition: unit.conditions.first().copied(),
            })
        })
    }

    pub fn count(&self, side: SideIndex, is_counted: impl Fn(&Unit) -> bool) -> u64 {
        self.units.iter().filter(|unit| unit.side == side && is_counted(unit)).count() as u64
    }
}
