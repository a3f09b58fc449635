//! What happens in a battle. Accounts, maps and rule tests are built from these alone.

use serde::Serialize;

use crate::ground::{Position, Tile};

/// One of the two sides: 0 is the first written, 1 the second.
pub type SideIndex = usize;

/// A unit's number in one battle, counted from 0 in the order of mustering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct UnitId(pub u32);

impl UnitId {
    /// The number as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Event {
    /// A unit of `unit_type` (an index into the briefing's units) joins `side`, not yet on the field.
    Mustered { unit: UnitId, side: SideIndex, unit_type: usize },
    /// A unit takes its place on the field.
    Entered { unit: UnitId, at: Position },
    /// A step begins, counted from 1.
    Step { number: u32 },
    /// A unit ends a move.
    Moved { unit: UnitId, to: Position },
    /// A unit strikes or shoots at `target`, and hits or misses.
    Attacked { unit: UnitId, target: UnitId, attack: Attack, hit: bool },
    /// A unit comes into a condition.
    Became { unit: UnitId, condition: Condition },
    /// A condition ends.
    Recovered { unit: UnitId, condition: Condition },
    /// A unit is out of the battle, on the field or before reaching it.
    Left { unit: UnitId, fate: Fate },
    /// The ground at a place changes.
    Reshaped { at: Position, tile: Tile },
}

/// How an attack is delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    /// Hand to hand.
    Blow,
    /// From a distance.
    Shot,
}

/// A state that a unit is in for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Condition {
    /// It lost its latest turn to the ground.
    Stuck,
    /// It has been hit and fights on.
    Wounded,
    /// It is building a bridge or a ramp.
    Building,
}

impl Condition {
    /// The condition in a word or two.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stuck => "stuck",
            Self::Wounded => "wounded",
            Self::Building => "building",
        }
    }
}

/// Why a unit is out of the battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fate {
    /// It fell in battle.
    Killed,
    /// It did not survive the march.
    DiedOnMarch,
    /// There was no room for it on the field.
    Excluded,
    /// It became what it built.
    UsedUp,
}

impl Fate {
    /// Whether the unit counts as lost, not as left.
    pub fn is_loss(self) -> bool {
        matches!(self, Self::Killed | Self::DiedOnMarch)
    }

    /// The fate in a few words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::DiedOnMarch => "died on the march",
            Self::Excluded => "left outside the field",
            Self::UsedUp => "used up in building",
        }
    }
}

/// Whoever watches a battle. Battles are generic over it, so `Unobserved` costs nothing.
pub(crate) trait Observer {
    fn see(&mut self, event: Event);
}

pub(crate) struct Unobserved;

impl Observer for Unobserved {
    #[inline(always)]
    fn see(&mut self, _: Event) {}
}

impl Observer for &mut dyn FnMut(Event) {
    fn see(&mut self, event: Event) {
        self(event);
    }
}
