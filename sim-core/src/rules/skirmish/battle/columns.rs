//! This rule set's own columns for each side. A new column is one entry in [`COLUMNS`].

use super::Figure;
use crate::engine::event::{Fate, SideIndex};
use crate::rules::skirmish::constants::Constants;

/// One side as the battle ends.
pub(crate) struct SideResult<'a> {
    pub(super) index: SideIndex,
    /// The figures of both sides.
    pub(super) all_figures: &'a [Figure<'a>],
    /// How many of this side's figures the enemy has taken.
    pub(super) prisoners: u64,
    pub(super) constants: &'a Constants,
}

/// A column's name, and how its value is got.
type ColumnEntry = (&'static str, fn(&SideResult<'_>) -> u64);

pub(crate) const COLUMNS: &[ColumnEntry] = &[
    ("killed", |side| side.count(|figure| figure.fate == Some(Fate::Killed))),
    ("wounded", |side| side.count(|figure| figure.fate == Some(Fate::HeavilyWounded))),
    ("stunned", |side| side.count(|figure| figure.fate == Some(Fate::Stunned))),
    ("prisoners", |side| side.prisoners),
    ("lightly_wounded", |side| {
        side.count(|figure| figure.fate.is_none_or(|fate| !fate.is_loss()) && figure.body.light_wounds > 0)
    }),
    ("crew_lost", |side| side.total(|figure| figure.stats.crew - u32::from(figure.body.men.max(1)))),
    ("mounts_lost", |side| side.count(|figure| figure.stats.kit.mount.is_some() && !figure.body.is_mounted())),
    ("stripes_earned", |side| side.count(|figure| figure.has_earned_stripe())),
    ("snipers_earned", |side| side.count(|figure| figure.has_earned_sniper(side.constants))),
];

impl SideResult<'_> {
    fn total(&self, amount: impl Fn(&Figure<'_>) -> u32) -> u64 {
        self.all_figures.iter().filter(|figure| figure.side == self.index).map(|figure| u64::from(amount(figure))).sum()
    }

    fn count(&self, is_counted: impl Fn(&Figure<'_>) -> bool) -> u64 {
        self.total(|figure| is_counted(figure).into())
    }
}
