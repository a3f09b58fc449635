//! This rule set's own columns for each side. A new column is one entry in [`COLUMNS`].

use super::army::Army;
use crate::rules::dma::march::March;

/// One side as the battle ends.
pub(super) struct SideResult<'a> {
    pub army: &'a Army,
    pub march: &'a March,
}

/// A column's name, and how its value is got.
type ColumnEntry = (&'static str, fn(&SideResult<'_>) -> u64);

const COLUMNS: &[ColumnEntry] = &[
    ("march_days", |side| side.march.days().into()),
    ("march_lost", |side| side.army.march_lost),
    ("excluded", |side| side.army.excluded),
    ("stuck", |side| side.army.stuck),
    ("routed", |side| side.army.routed),
    ("fled", |side| side.army.fled),
    ("pursuit_lost", |side| side.army.pursuit_lost),
    ("prisoners", |side| side.army.prisoners),
];

pub(crate) fn names() -> Vec<&'static str> {
    COLUMNS.iter().map(|&(name, _)| name).collect()
}

pub(super) fn values(side: &SideResult<'_>) -> impl ExactSizeIterator<Item = u64> {
    COLUMNS.iter().map(move |(_, value)| value(side))
}
