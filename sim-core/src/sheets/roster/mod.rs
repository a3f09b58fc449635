//! A roster's unit types, from the rows of a spreadsheet.

mod cells;
mod headings;
mod layout;
mod options;
mod other_words;
mod rows;

use std::sync::Arc;

use self::headings::Headings;
pub(crate) use self::layout::RosterLayout;
pub use self::layout::{RosterCell, RosterColumn};
pub(crate) use self::options::{OPTION_KEYS, RosterOptions};
use super::spreadsheet::{Spreadsheet, TableSearch};
use crate::document::key::Declared;
use crate::document::node::{Node, Value};
use crate::document::problem::{Place, Problem, Problems};

/// The keys of a unit type that say who may buy it.
pub(crate) const FACTION: &str = "faction";
pub(crate) const LIMIT: &str = "limit";

/// What a scenario brings to the reading of its roster.
pub(crate) struct RosterRequest<'a> {
    /// The keys that a unit type can have.
    pub keys: Vec<Declared>,
    pub options: RosterOptions,
    /// The unit types that the scenario gives values to itself, so that their rows may be incomplete.
    pub own_units: Vec<&'a str>,
    /// Whether the game has its own formula for a blow, and so little use for the house's stats.
    pub has_own_dice: bool,
}

/// What is known of the sheets that a roster came from. A roster in TOML has the default, which is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct RosterSheets {
    pub layout: Arc<RosterLayout>,
    headers: Vec<SheetHeader>,
    /// Each cell that gave a trait, with its column's heading.
    trait_cells: Vec<(Place, String)>,
}

/// Where a sheet's header is, and the keys that it has columns for.
#[derive(Clone, Debug)]
struct SheetHeader {
    place: Place,
    keys: Vec<&'static str>,
}

/// Returns the unit types as a scenario's `[units]` would hold them, their sheets, and any warnings.
pub(crate) fn read(
    spreadsheet: &Spreadsheet,
    request: &RosterRequest<'_>,
) -> Result<(Node, RosterSheets, Vec<Problem>), Problems> {
    let headings = Headings::new(request)?;
    let examples = headings.basic_keys();
    let search = TableSearch {
        noun: "roster",
        count_headings: &|cells| headings.count_in(cells),
        is_complete: &|cells| headings.are_complete(cells),
        header_advice: &format!(
            "it needs a row of headings such as: name, {}; or say what yours mean, as in roster_headings.Atk = \"{}\"",
            examples.join(", "),
            examples[0]
        ),
        choice_advice: "choose with roster_sheet = \"NAME\", or take all with roster_sheet = \"*\"",
    };
    let tables = spreadsheet.tables(&request.options.sheets, &search)?;
    let place = Place::named(tables[0].name());
    let mut found = rows::RowsRead::default();
    for table in tables {
        found.read(table, &headings, &request.own_units);
    }
    if !found.errors.is_empty() {
        found.errors.sort_by_key(|error| error.place.source.cell);
        return Err(Problems(found.errors));
    }
    let sheets =
        RosterSheets { layout: Arc::new(found.layout), headers: found.headers, trait_cells: found.trait_cells };
    Ok((Node { value: Value::Table(found.units), place }, sheets, found.warnings))
}

impl RosterSheets {
    /// Words a scenario's errors in terms of the sheets' columns. Where rows lack a key because their sheet has no
    /// column for it, one error takes the place of theirs.
    pub fn blame_columns(&self, errors: Problems) -> Problems {
        let mut blamed = Vec::<Problem>::new();
        for error in errors.0 {
            let error = self.missing_column(&error).unwrap_or_else(|| self.with_trait_column(error));
            if !blamed.iter().any(|earlier| earlier.is_same(&error)) {
                blamed.push(error);
            }
        }
        blamed.sort_by_key(|error| error.place.source.cell);
        Problems(blamed)
    }

    fn missing_column(&self, error: &Problem) -> Option<Problem> {
        let sheet_of = |place: &Place| place.source.cell.map(|(sheet, ..)| sheet);
        let header = self.headers.iter().find(|header| sheet_of(&header.place) == sheet_of(&error.place))?;
        let key = error.missing_key.filter(|key| !header.keys.contains(key))?;
        let fix = format!("add one, or name the column that holds it: roster_headings.HEADING = \"{key}\"");
        Some(header.place.problem(format!("there is no `{key}` column")).fix(fix))
    }

    fn with_trait_column(&self, error: Problem) -> Problem {
        match self.trait_cells.iter().find(|(place, _)| place.source.cell == error.place.source.cell) {
            Some((_, heading)) => error.in_optional_column(heading),
            None => error,
        }
    }
}
