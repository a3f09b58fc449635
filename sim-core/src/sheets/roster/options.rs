//! The keys by which a scenario says how its roster's spreadsheet is read.

use crate::document::key::{Kind, Shape};
use crate::document::kinds::{List, Named, Placed, Text};
use crate::document::problem::Place;
use crate::document::reader::{Item, Table};
use crate::sheets::spreadsheet::SheetChoice;

pub(crate) const OPTION_KEYS: [&str; 2] = ["roster_sheet", "roster_headings"];
/// The `roster_sheet` that means every sheet. No workbook allows it as a title.
const EVERY_SHEET: &str = "*";
const MOST_ENTRIES: usize = 1000;

pub(crate) struct RosterOptions {
    pub(super) sheets: SheetChoice,
    /// Each heading, what it means, and where that is said.
    pub(super) headings: Vec<(String, String, Place)>,
}

impl RosterOptions {
    pub fn read(root: &mut Table<'_>) -> Self {
        let [sheet, headings] = OPTION_KEYS;
        let sheets = root.key(sheet, "The roster's sheet, a list of sheets, or \"*\" for all").read(Sheets);
        let headings = root
            .key(headings, "For a heading of the roster, the key that it means, or \"name\" or \"notes\"")
            .read_or(Named(Placed(Text), MOST_ENTRIES), Vec::new());
        let headings =
            headings.into_iter().map(|(heading, (key, item))| (heading.to_owned(), key, item.place().clone()));
        Self { sheets: sheets.unwrap_or_default(), headings: headings.collect() }
    }
}

/// One sheet's title, or a list of them.
struct Sheets;

impl Kind<'_> for Sheets {
    type Value = SheetChoice;
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'_>) -> Option<SheetChoice> {
        let titles = if item.is_list() { List(Text, MOST_ENTRIES).read(item)? } else { vec![Text.read(item)?] };
        Some(match &titles[..] {
            [] => SheetChoice::Best,
            [title] if title == EVERY_SHEET => SheetChoice::All,
            _ => SheetChoice::Named(titles),
        })
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![Shape::Text, List(Text, MOST_ENTRIES).shape()])
    }
}
