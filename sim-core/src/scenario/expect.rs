//! `[expect]`: the bands in which a scenario's author expects its results.

use std::ops::RangeInclusive;

use crate::document::exact::Exact;
use crate::document::kinds::{ByName, Decimal, Ends, Placed, Reference};
use crate::document::reader::{Item, Table};
use crate::engine::event::SideIndex;
use crate::engine::rules::Muster;

const LARGEST_MEAN: i64 = 1_000_000_000_000;

/// A figure of the results, and the band in which it should lie.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// The band's path in the scenario, such as `expect.win_rate.red`.
    pub path: String,
    /// What is measured.
    pub subject: Subject,
    /// Where the figure should lie, with both ends included.
    pub band: RangeInclusive<Exact>,
}

/// What an [`Expectation`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The share of battles that a side wins.
    WinRate(SideIndex),
    /// The share of battles drawn.
    DrawRate,
    /// The mean of a column of the results.
    Mean(String),
}

pub(super) fn read(table: &mut Table<'_>, muster: &Muster) -> Vec<Expectation> {
    let band = |most| Placed(Ends(Decimal::between(0, most)));
    let mut expectations = Vec::new();
    let mut expect = |subject, [low, high]: [Exact; 2], item: &Item<'_>| {
        expectations.push(Expectation { path: item.path().to_string(), subject, band: low..=high });
    };
    let sides: Vec<_> = muster.side_names.iter().map(String::as_str).collect();
    let win_rates = table.key("win_rate", "For each side, the band for the share of battles that it wins");
    for (side, (band, item)) in win_rates.read_or(ByName(Reference("side", &sides), band(1)), Vec::new()) {
        expect(Subject::WinRate(side), band, &item);
    }
    if let Some((band, item)) = table.key("draw_rate", "The band for the share of battles drawn").read(band(1)) {
        expect(Subject::DrawRate, band, &item);
    }
    let columns = muster.columns.iter().map(|column| column.name.as_str());
    let columns: Vec<_> = ["steps", "unit_steps"].into_iter().chain(columns).collect();
    let means = table.key("mean", "For each column of the results, the band for its mean");
    for (column, (band, item)) in means.read_or(ByName(Reference("column", &columns), band(LARGEST_MEAN)), Vec::new()) {
        expect(Subject::Mean(columns[column].to_owned()), band, &item);
    }
    expectations
}
