//! Rosters: unit types from a TOML file, or from a spreadsheet as people keep them.

mod headings;
mod layout;
mod options;
mod rows;
mod scale;

use std::sync::Arc;

use self::headings::Headings;
pub use self::layout::{RosterColumn, RosterLayout};
pub(super) use self::options::{OPTION_KEYS, RosterOptions};
pub(super) use self::scale::{RosterScale, SCALE_KEY};
use super::migrate::migrate;
use crate::document::key::Declared;
use crate::document::node::{Node, Value};
use crate::document::problem::{Place, Problem, Problems};
use crate::document::spreadsheet::{Spreadsheet, TableSearch};

/// What a roster file holds.
#[derive(Clone, Debug)]
pub enum RosterFile {
    /// TOML.
    Toml {
        /// What messages call it.
        name: String,
        /// Its text.
        text: String,
    },
    /// A workbook or a CSV file. Unless the scenario names a sheet, the one with the most stats in its header is read.
    Spreadsheet(Spreadsheet),
}

/// The `[units]` of a roster.
#[derive(Clone, Debug)]
pub(crate) struct Roster {
    pub units: Node,
    /// Its `[roster_scale]`.
    pub scale: Option<Node>,
    pub warnings: Vec<Problem>,
    pub layout: Arc<RosterLayout>,
    headers: Vec<SheetHeader>,
}

/// Where a sheet's header is, and the keys that it has columns for.
#[derive(Clone, Debug)]
struct SheetHeader {
    place: Place,
    keys: Vec<&'static str>,
}

/// What a scenario brings to the reading of its roster.
pub(super) struct RosterRequest<'a> {
    /// Those that a unit type can have.
    pub keys: Vec<Declared>,
    pub options: RosterOptions,
    /// The unit types that the scenario gives values to itself, so that their rows may be incomplete.
    pub own_units: Vec<&'a str>,
}

impl Roster {
    pub(super) fn read(file: &RosterFile, request: &RosterRequest<'_>) -> Result<Self, Problems> {
        match file {
            RosterFile::Toml { name, text } => Self::of_toml(Node::parse(name, text)?),
            RosterFile::Spreadsheet(spreadsheet) => Self::of_spreadsheet(spreadsheet, request),
        }
    }

    /// Where rows lack a key because their sheet has no column for it, gives one error in place of theirs.
    pub(super) fn blame_missing_columns(&self, errors: Problems) -> Problems {
        let sheet_of = |place: &Place| place.source.cell.map(|(sheet, ..)| sheet);
        let mut blamed = Vec::<Problem>::new();
        let mut others = Vec::new();
        for error in errors.0 {
            let header = self.headers.iter().find(|header| sheet_of(&header.place) == sheet_of(&error.place));
            let Some((header, key)) = header.zip(error.missing_key).filter(|(header, key)| !header.keys.contains(key))
            else {
                others.push(error);
                continue;
            };
            let fix = format!("add one, or name the column that holds it: roster_headings.HEADING = \"{key}\"");
            let problem = header.place.problem(format!("there is no `{key}` column")).fix(fix);
            if !blamed.iter().any(|earlier| earlier.is_same(&problem)) {
                blamed.push(problem);
            }
        }
        others.extend(blamed);
        others.sort_by_key(|error| error.place.source.cell);
        Problems(others)
    }

    fn of_toml(mut roster: Node) -> Result<Self, Problems> {
        let warnings = migrate(&mut roster);
        let units = toml_units(&roster)?;
        let scale = roster.entries().and_then(|entries| entries.get(SCALE_KEY)).cloned();
        Ok(Self { units, scale, warnings, layout: Arc::default(), headers: Vec::new() })
    }

    fn of_spreadsheet(spreadsheet: &Spreadsheet, request: &RosterRequest<'_>) -> Result<Self, Problems> {
        let headings = Headings::new(request)?;
        let examples: Vec<_> = request.keys.iter().take(4).map(|key| key.name).collect();
        let search = TableSearch {
            noun: "roster",
            count_headings: &|cells| headings.count_in(cells),
            header_advice: &format!(
                "it needs a row of headings such as: name, {}; or say what yours mean, as in roster_headings.Atk = \"{}\"",
                examples.join(", "),
                examples[0]
            ),
            choice_advice: "choose with roster_sheet = \"NAME\", or take all with roster_sheet = \"*\"",
        };
        let tables = spreadsheet.tables(&request.options.sheets, &search)?;
        let place = Place::named(tables[0].name());
        let mut found = rows::Found::default();
        for table in tables {
            found.read(table, &headings, &request.own_units);
        }
        if !found.errors.is_empty() {
            found.errors.sort_by_key(|error| error.place.source.cell);
            return Err(Problems(found.errors));
        }
        Ok(Self {
            units: Node { value: Value::Table(found.units), place },
            scale: None,
            warnings: found.warnings,
            layout: Arc::new(found.layout),
            headers: found.headers,
        })
    }
}

fn toml_units(roster: &Node) -> Result<Node, Problem> {
    let fix = "a roster holds only `roster_scale`, and tables like [units.knight] with any `faction`";
    let mut entries = roster.entries().into_iter().flatten().filter(|(key, _)| *key != SCALE_KEY);
    if let Some((key, node)) = entries.clone().find(|(key, node)| *key != "units" || node.entries().is_none()) {
        return Err(node.place.problem(format!("unexpected `{key}` in a roster")).fix(fix));
    }
    entries
        .next()
        .map(|(_, units)| units.clone())
        .ok_or_else(|| roster.place.problem("the roster has no units").fix(fix))
}
