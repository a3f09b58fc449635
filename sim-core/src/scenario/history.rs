//! `[history]`: what is recorded of the real battle.

use std::ops::RangeInclusive;

use crate::document::kinds::{ByName, Ends, List, Reference, Text, Whole};
use crate::document::reader::Table;
use crate::engine::event::SideIndex;
use crate::engine::outcome::Column;
use crate::engine::rules::Muster;

const MOST_NOTES: usize = 100;
/// The columns that a source may give a figure for.
const RECORDED: [&str; 4] = ["lost", "killed", "wounded", "prisoners"];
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

/// `None` if the scenario has no `[history]`.
pub(super) fn read(mut table: Table<'_>, muster: &Muster) -> Option<History> {
    let notes = || List(Text, MOST_NOTES);
    let sources = table.key("sources", "Where the figures come from").read_or(notes(), Vec::new());
    let conjecture = table.key("conjecture", "What is guessed").read_or(notes(), Vec::new());
    let [first, second] = muster.side_names.each_ref().map(String::as_str);
    let results = [first, second, "draw"];
    let is_given = table.is_given();
    let winner = table.key("winner", "A side, or \"draw\"").required_if(is_given, "\"red\"");
    let winner = winner.read(Reference("side", &results));
    let mut records = Vec::new();
    for measure in RECORDED {
        let column_of = |side| {
            let is_it =
                |column: &Column| column.side == side && column.measure == measure && column.unit_type.is_none();
            muster.columns.iter().position(is_it)
        };
        if column_of(0).is_none() {
            continue;
        }
        let ranges = ByName(Reference("side", &results[..2]), Ends(Whole(0..=MOST_MEN)));
        for (side, [least, most]) in
            table.key(measure, "For each side, [least, most] in men").read_or(ranges, Vec::new())
        {
            records.extend(column_of(side).map(|column| Record { column, men: least..=most }));
        }
    }
    Some(History { sources, conjecture, winner: Some(winner?).filter(|&side| side < 2), records })
}
