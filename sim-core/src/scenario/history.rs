//! `[scale]` and `[history]`: what a scenario stands for, and what is recorded of it.

use std::ops::RangeInclusive;

use super::army::Muster;
use crate::Exact;
use crate::event::SideIndex;
use crate::text::reader::{Item, Table};

const MOST_NOTES: usize = 100;
pub(crate) const MOST_MEN: u32 = 100_000_000;

/// What the game's units and measures stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scale {
    /// Men to each unit or figure that the results count.
    pub men: u32,
    /// Metres to a cell, a step or a centimetre, if the scenario says.
    pub metres: Option<Exact>,
}

impl Scale {
    pub(crate) fn read(mut table: Table<'_>, default_men: u32) -> Self {
        let lengths = Exact::from_millionths(1)..=Exact::whole(1_000_000);
        Self {
            men: table.whole("men", 1..=1_000_000).unwrap_or(default_men),
            metres: table.get("metres").and_then(|item| item.decimal(lengths)),
        }
    }
}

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
                item.refuse(format!("there is no side `{name}`"), crate::suggestion(name, results[..2].iter().copied()))
            });
            let men = item.span(|end| end.whole(0..=MOST_MEN));
            records.extend(column.zip(men).map(|(column, (least, most))| Record { column, men: least..=most }));
        }
    }
    Some(History { sources, conjecture, winner: Some(winner?).filter(|&side| side < 2), records })
}
