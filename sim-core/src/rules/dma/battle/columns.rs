//! This rule set's own columns for each side. A new column is one entry in [`COLUMNS`].

use super::army::Army;
use crate::rules::dma::march::March;

/// A column's name, and how its value is got from a side's army and march as the battle ends.
type ColumnEntry = (&'static str, fn(&Army, &March) -> u64);

pub(crate) const COLUMNS: &[ColumnEntry] = &[
    ("march_days", |_, march| march.days().into()),
    ("march_lost", |army, _| army.march_lost),
    ("excluded", |army, _| army.excluded),
    ("stuck", |army, _| army.stuck),
    ("routed", |army, _| army.routed),
    ("fled", |army, _| army.fled),
    ("pursuit_lost", |army, _| army.pursuit_lost),
    ("prisoners", |army, _| army.prisoners),
    ("friendly_lost", |army, _| army.friendly_lost),
];
