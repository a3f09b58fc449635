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
    /// An index into its side's groups, if the events say.
    pub group: Option<usize>,
    /// What it counts as in the results, and how much of that is lost.
    pub strength: u64,
    pub lost: u64,
}

impl Scene {
    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.index()]
    }

    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::Mustered { side, unit_type, .. } => {
                let conditions = BTreeSet::new();
                self.units.push(Unit {
                    side,
                    unit_type,
                    at: None,
                    conditions,
                    fate: None,
                    group: None,
                    strength: 1,
                    lost: 0,
                });
            }
            Event::Enrolled { unit, group, strength } => {
                let unit = &mut self.units[unit.index()];
                (unit.group, unit.strength) = (Some(group), strength.into());
            }
            Event::Lost { unit, count, .. } => {
                self.units[unit.index()].lost += u64::from(count).min(self.unit(unit).left())
            }
            Event::Transferred { unit, to, count } => {
                let count = u64::from(count).min(self.unit(unit).left());
                self.units[unit.index()].strength -= count;
                self.units[to.index()].strength += count;
            }
            Event::Entered { unit, at } | Event::Moved { unit, to: at } => self.units[unit.index()].at = Some(at),
            Event::Became { unit, condition } => drop(self.units[unit.index()].conditions.insert(condition)),
            Event::Recovered { unit, condition } => drop(self.units[unit.index()].conditions.remove(&condition)),
            Event::Left { unit, fate } => {
                let unit = &mut self.units[unit.index()];
                (unit.at, unit.fate) = (None, Some(fate));
                unit.lost = if fate.is_loss() { unit.strength } else { unit.lost };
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

    /// The sum of `measure` over a side's units.
    pub fn total(&self, side: SideIndex, measure: impl Fn(&Unit) -> u64) -> u64 {
        self.units.iter().filter(|unit| unit.side == side).map(measure).sum()
    }
}

impl Unit {
    pub fn left(&self) -> u64 {
        self.strength - self.lost
    }
}
