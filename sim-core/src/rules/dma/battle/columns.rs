//! This rule set's own columns for each side. A new column is one entry in [`COLUMNS`].

use super::army::Army;
use crate::rules::dma::march::March;

/// One side as the battle ends.
pub(super) struct SideResult<'a> {
    pub army: &'a Army,
    pub march: &'a March,
}

/// A column's name, the first edition that has it, and how its value is got.
type ColumnEntry = (&'static str, u32, fn(&SideResult<'_>) -> u64);

/// In the order of their editions.
const COLUMNS: &[ColumnEntry] = &[
    ("march_days", 1, |side| side.march.days().into()),
    ("march_lost", 1, |side| side.army.march_lost),
    ("excluded", 1, |side| side.army.excluded),
    ("stuck", 1, |side| side.army.stuck),
    ("routed", 2, |side| side.army.routed),
    ("fled", 2, |side| side.army.fled),
    ("pursuit_lost", 2, |side| side.army.pursuit_lost),
    ("prisoners", 2, |side| side.army.prisoners),
];

/// The columns of one edition.
pub(crate) struct Columns(&'static [ColumnEntry]);

impl Columns {
    pub fn of_edition(edition: u32) -> Self {
        Self(&COLUMNS[..COLUMNS.partition_point(|&(_, first_edition, _)| first_edition <= edition)])
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, ..)| name).collect()
    }

    pub(super) fn values(&self, side: &SideResult<'_>) -> impl ExactSizeIterator<Item = u64> {
        self.0.iter().map(move |(.., value)| value(side))
    }
}
