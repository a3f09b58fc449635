//! `[history]`: what is recorded of the real battle.

use std::ops::RangeInclusive;

use crate::document::key::{Kind, Shape};
use crate::document::kinds::{ByName, Ends, List, Named, Placed, Reference, Text, Whole};
use crate::document::problem::Place;
use crate::document::reader::{Item, Table};
use crate::document::spelling::suggestion;
use crate::engine::event::SideIndex;
use crate::engine::rules::Muster;

const MOST_NOTES: usize = 100;
/// The columns that a source may give a figure for.
const RECORDED: [&str; 4] = ["lost", "killed", "wounded", "prisoners"];
pub(crate) const MOST_MEN: u32 = 100_000_000;
const MEN: Ends<Whole<u32>> = Ends(Whole(0..=MOST_MEN));
/// Among ranges by unit type, the key of the whole side's.
const ALL: &str = "all";

/// What is known of the real battle.
#[derive(Clone, Debug)]
pub struct History {
    /// Where the recorded figures come from.
    pub sources: Vec<String>,
    /// What the scenario had to guess.
    pub conjecture: Vec<String>,
    /// Who won; `None` if the battle was indecisive.
    pub winner: Option<SideIndex>,
    /// The recorded losses.
    pub records: Vec<Record>,
    /// What is known to have happened: each fact in its words, with the index of its column.
    pub course: Vec<(String, usize)>,
}

/// The range that the sources give for one figure of a side, or of one of its unit types.
#[derive(Clone, Debug)]
pub struct Record {
    /// An index into the scenario's columns.
    pub column: usize,
    /// The range in men, with both ends included.
    pub men: RangeInclusive<u32>,
}

/// The facts of the course, each with its place. They are among the columns that the rest of `[history]` needs, so they
/// are read before it.
pub(super) fn read_course(root: &mut Table<'_>) -> Vec<(String, Place)> {
    let mut history = root.table("history");
    let mut facts: Vec<(String, Place)> = Vec::new();
    for item in history.get("course").iter().flat_map(|list| list.list(MOST_NOTES)) {
        let Some(text) = item.text() else { continue };
        if facts.iter().any(|known| known.0.split_whitespace().eq(text.split_whitespace())) {
            item.refuse::<()>(format!("`history.course` has `{text}` twice"), "keep one of them");
        }
        facts.push((text.to_owned(), item.place().clone()));
    }
    history.abandon();
    facts
}

/// Reads `[history]`; `None` if the scenario has none.
pub(super) fn read(mut table: Table<'_>, muster: &Muster) -> Option<History> {
    let notes = || List(Text, MOST_NOTES);
    let sources = table.key("sources", "Where the recorded figures come from").read_or(notes(), Vec::new());
    let conjecture =
        table.key("conjecture", "What the scenario guesses, where the sources are silent").read_or(notes(), Vec::new());
    let [first, second] = muster.side_names.each_ref().map(String::as_str);
    let results = [first, second, "draw"];
    let is_given = table.is_given();
    let winner = table.key("winner", "The side that won the real battle, or \"draw\"").required_if(is_given, "\"red\"");
    let winner = winner.read(Reference("side", &results));
    let course = table.key("course", "What is known to have happened, in a plan's words, such as \"red.horse routs\"");
    // The facts have been checked with the sides, and so have their columns.
    let columns = muster.columns.iter().enumerate().filter(|(_, column)| column.is_of_course());
    let course = course.read_or(List(Text, MOST_NOTES), Vec::new()).into_iter().zip(columns.map(|it| it.0)).collect();
    let mut records = Vec::new();
    for measure in RECORDED {
        if !muster.columns.iter().any(|column| column.measure == measure) {
            continue;
        }
        let sides = ByName(Reference("side", &results[..2]), Ranges);
        let meaning = "Each side's recorded men, as [least, most], or a table of such ranges by unit type and `all`";
        for (side, ranges) in table.key(measure, meaning).read_or(sides, Vec::new()) {
            let columns = SideColumns { muster, side, measure };
            for Range { unit_type, men: [least, most], item } in ranges {
                records.extend(columns.find(unit_type, &item).map(|column| Record { column, men: least..=most }));
            }
        }
    }
    Some(History { sources, conjecture, winner: Some(winner?).filter(|&side| side < 2), records, course })
}

/// One range, as it is written.
struct Range<'a> {
    /// A unit type's name, or [`ALL`] for the whole side.
    unit_type: &'a str,
    men: [u32; 2],
    item: Item<'a>,
}

/// A range for a whole side, or a table of ranges.
struct Ranges;

impl<'a> Kind<'a> for Ranges {
    type Value = Vec<Range<'a>>;

    fn read(&self, item: &Item<'a>) -> Option<Self::Value> {
        if !item.is_table() {
            return Some(vec![Range { unit_type: ALL, men: MEN.read(item)?, item: item.clone() }]);
        }
        let ranges = Named(Placed(MEN), usize::MAX).read(item)?;
        Some(ranges.into_iter().map(|(unit_type, (men, item))| Range { unit_type, men, item }).collect())
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![MEN.shape(), Shape::Named(MEN.shape().into())])
    }
}

/// The columns of one side that count one thing.
struct SideColumns<'a> {
    muster: &'a Muster,
    side: SideIndex,
    measure: &'a str,
}

impl SideColumns<'_> {
    /// Each column's index, and its unit type or [`ALL`].
    fn names(&self) -> impl Iterator<Item = (usize, &str)> {
        let columns = self.muster.columns.iter().enumerate();
        let own = columns.filter(|(_, column)| column.side == self.side && column.measure == self.measure);
        own.map(|(index, column)| (index, column.unit_type.as_deref().unwrap_or(ALL)))
    }

    fn find(&self, unit_type: &str, item: &Item<'_>) -> Option<usize> {
        if let Some((index, _)) = self.names().find(|(_, name)| *name == unit_type) {
            return Some(index);
        }
        if self.names().all(|(_, name)| name == ALL) {
            let cause = format!("the results do not count `{}` by unit type", self.measure);
            return item.refuse(cause, "give it for the whole side, or give `lost` by unit type");
        }
        let cause = format!("side `{}` has no unit type `{unit_type}`", self.muster.side_names[self.side]);
        item.refuse(cause, suggestion(unit_type, self.names().map(|(_, name)| name)))
    }
}
