//! This rule set's own columns for each side. A new column is one entry in [`COLUMNS`].

use super::ending::Army;
use super::unit::{Presence, Unit};
use crate::engine::event::{Fate, SideIndex};

/// One side as the battle ends.
pub(crate) struct SideResult<'a> {
    pub(super) index: SideIndex,
    pub(super) army: &'a Army,
    /// The units of both sides.
    pub(super) all_units: &'a [Unit<'a>],
}

/// A column's name, and how its value is got.
type ColumnEntry = (&'static str, fn(&SideResult<'_>) -> u64);

pub(crate) const COLUMNS: &[ColumnEntry] = &[
    ("prisoners", |side| side.army.prisoners.into()),
    ("fled", |side| side.total(|unit| if unit.presence == Presence::Gone(Fate::Fled) { unit.figures } else { 0 })),
    ("units_routed", |side| side.count(|unit| unit.has_routed)),
    ("units_weakened", |side| side.count(|unit| unit.is_weakened)),
    ("batteries_lost", |side| side.count(|unit| unit.arm.is_artillery() && (!unit.has_guns || unit.figures == 0))),
    ("generals_lost", |side| side.count(|unit| unit.is_general() && unit.figures == 0)),
];

impl SideResult<'_> {
    fn total(&self, amount: impl Fn(&Unit<'_>) -> i32) -> u64 {
        self.all_units.iter().filter(|unit| unit.side == self.index).map(amount).sum::<i32>() as u64
    }

    fn count(&self, is_counted: impl Fn(&Unit<'_>) -> bool) -> u64 {
        self.total(|unit| is_counted(unit).into())
    }
}
