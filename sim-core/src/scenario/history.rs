//! `[history]`: what is recorded of the real battle.

use std::ops::RangeInclusive;

use crate::document::reader::{Item, Table};
use crate::engine::event::SideIndex;
use crate::engine::rules::Muster;

const MOST_NOTES: usize = 100;
pub(crate) const MOST_MEN: u32 = 100_000_000;

/// What is known of the real battle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct History {
    /// Where its figures come from.
    pub sources: Vec<String>,
    /// What the scenario had to guess.
    pub conjecture: Vec<String>,
    /// Who won; `None` if it was indecisive.
    pub winner: Option<SideIndex>,
    /// The recorded losses.
    pub records: Vec<Record>,
}

/// The range that the sources give for one figure of one side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// An index into the scenario's columns.
    pub column: usize,
    /// In men, with both ends included.
    pub men: RangeInclusive<u32>,
}

pub(crate) fn read(mut table: Table<'_>, muster: &Muster) -> Option<History> {
    let mut notes = |key| {
        table
            .list(key, MOST_NOTES)
            .iter()
            .filter_map(Item::text)
            .map(|text| text.replace(char::is_control, " "))
            .collect()
    };
    let (sources, conjecture) = (notes("sources"), notes("conjecture"));
    let results = [muster.side_names[0].as_str(), muster.side_names[1].as_str(), "draw"];
    let winner = table.require("winner", "\"red\"").and_then(|item| item.reference("side", &results));
    let mut records = Vec::new();
    for measure in ["lost", "killed", "wounded", "prisoners"] {
        let columns =
            || muster.columns.iter().enumerate().filter(|(_, it)| it.measure == measure && it.unit_type.is_none());
        for (name, item) in columns().next().map(|_| table.table(measure).named(MOST_NOTES)).unwrap_or_default() {
            let column = columns().find(|(_, column)| muster.side_names[column.side] == name).map(|(index, _)| index);
            let column = column.or_else(|| {
                item.refuse(
                    format!("there is no side `{name}`"),
                    crate::document::spelling::suggestion(name, results[..2].iter().copied()),
                )
            });
            let men = item.span(|end| end.whole(0..=MOST_MEN));
            records.extend(column.zip(men).map(|(column, (least, most))| Record { column, men: least..=most }));
        }
    }
    Some(History { sources, conjecture, winner: Some(winner?).filter(|&side| side < 2), records })
}
