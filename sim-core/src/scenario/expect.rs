//! `[expect]`: the bands in which a scenario's author expects its results.

use std::ops::RangeInclusive;

use crate::document::exact::Exact;
use crate::document::reader::{Item, Table};
use crate::document::spelling::suggestion;
use crate::engine::event::SideIndex;
use crate::engine::rules::Muster;

const MOST_BANDS: usize = 10_000;
const LARGEST_MEAN: i64 = 1_000_000_000_000;

/// A figure of the results, and the band in which it should lie.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// Its path in the scenario, such as `expect.win_rate.red`.
    pub path: String,
    /// What is measured.
    pub subject: Subject,
    /// Both ends included.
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

pub(crate) fn read(mut table: Table<'_>, muster: &Muster) -> Vec<Expectation> {
    let mut expectations = Vec::new();
    let sides: Vec<_> = muster.side_names.iter().map(String::as_str).collect();
    for (name, item) in table.table("win_rate").named(MOST_BANDS) {
        let subject = find(&item, "side", name, &sides).map(Subject::WinRate);
        expectations.extend(subject.and_then(|subject| read_band(&item, subject, 1)));
    }
    expectations.extend(table.get("draw_rate").and_then(|item| read_band(&item, Subject::DrawRate, 1)));
    let columns = muster.columns.iter().map(|column| column.name.as_str());
    let columns: Vec<_> = ["steps", "unit_steps"].into_iter().chain(columns).collect();
    for (name, item) in table.table("mean").named(MOST_BANDS) {
        let subject = find(&item, "column", name, &columns).map(|_| Subject::Mean(name.to_owned()));
        expectations.extend(subject.and_then(|subject| read_band(&item, subject, LARGEST_MEAN)));
    }
    expectations
}

fn find(item: &Item<'_>, what: &str, name: &str, known: &[&str]) -> Option<usize> {
    let position = known.iter().position(|known| *known == name);
    position.or_else(|| item.refuse(format!("there is no {what} `{name}`"), suggestion(name, known.iter().copied())))
}

fn read_band(item: &Item<'_>, subject: Subject, most: i64) -> Option<Expectation> {
    let (low, high) = item.span(|end| end.decimal(Exact::whole(0)..=Exact::whole(most)))?;
    Some(Expectation { path: item.path().to_string(), subject, band: low..=high })
}
