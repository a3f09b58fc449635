//! Rosters: unit types from a TOML file, or from a spreadsheet as people keep them.

mod headings;
mod layout;
mod options;
mod rows;
mod scale;

use std::sync::Arc;

use indexmap::IndexSet;

use self::headings::Headings;
pub use self::layout::{RosterColumn, RosterLayout};
pub(super) use self::options::{OPTION_KEYS, RosterOptions};
pub(super) use self::scale::{RosterScale, SCALE_KEY};
use crate::document::edition::edition_of;
use crate::document::key::Declared;
use crate::document::node::{Node, Value};
use crate::document::problem::{Place, Problem, Problems};
use crate::document::sheet::Sheet;
use crate::document::spelling::keyword;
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
    /// The sheets of a workbook, or the ways of splitting a CSV file. The one with the most stats in its header is read.
    Sheets(Vec<Sheet>),
}

/// Like [`RosterFile`], with all that a workbook tells of its sheets.
#[derive(Clone, Debug)]
pub enum RosterSource {
    /// TOML, or sheets of which only the text is known.
    File(RosterFile),
    /// A workbook or a CSV file.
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
    /// Those that only a later edition than the scenario's has.
    pub later_keys: Vec<Declared>,
    pub options: RosterOptions,
    /// The unit types that the scenario gives values to itself, so that their rows may be incomplete.
    pub own_units: Vec<&'a str>,
    /// Where the roster is named.
    pub place: &'a Place,
}

impl Roster {
    pub(super) fn read(source: &RosterSource, request: &RosterRequest<'_>) -> Result<Self, Problems> {
        match source {
            RosterSource::File(RosterFile::Toml { name, text }) => Self::of_toml(&Node::parse(name, text)?, request),
            RosterSource::File(RosterFile::Sheets(sheets)) => {
                let name = sheets.first().map_or_else(|| request.place.to_string(), |sheet| sheet.name.clone());
                Self::of_spreadsheet(&Spreadsheet::of_sheets(&name, sheets.clone()), request)
            }
            RosterSource::Spreadsheet(spreadsheet) => Self::of_spreadsheet(spreadsheet, request),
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

    /// A roster that names its edition also serves scenarios of earlier ones, which leave out the keys that they lack.
    fn of_toml(roster: &Node, request: &RosterRequest<'_>) -> Result<Self, Problems> {
        let edition = edition_of(roster, "roster")?;
        let mut units = toml_units(roster)?;
        let is_left_out =
            |written: &str| request.later_keys.iter().any(|key| key.edition <= edition && key.name == keyword(written));
        let mut left_out = IndexSet::new();
        for unit in units.entries_mut().into_iter().flat_map(|units| units.values_mut()) {
            let Some(values) = unit.entries_mut() else { continue };
            left_out.extend(values.keys().filter(|key| is_left_out(key)).map(|key| format!("`{key}`")));
            values.retain(|key, _| !is_left_out(key));
        }
        let mut warnings = Vec::new();
        if !left_out.is_empty() {
            let keys = Vec::from_iter(left_out).join(", ");
            let cause = format!("the scenario is of an earlier edition than its roster, so it ignores {keys}");
            let fix = format!("to use them, add `edition = {edition}` at the top of the scenario");
            warnings.push(request.place.problem(cause).fix(fix));
        }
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
    let fix = "a roster holds only its `edition` and `roster_scale`, and tables like [units.knight] with any `faction`";
    let mut entries = roster.entries().into_iter().flatten().filter(|(key, _)| *key != "edition" && *key != SCALE_KEY);
    if let Some((key, node)) = entries.clone().find(|(key, node)| *key != "units" || node.entries().is_none()) {
        return Err(node.place.problem(format!("unexpected `{key}` in a roster")).fix(fix));
    }
    entries
        .next()
        .map(|(_, units)| units.clone())
        .ok_or_else(|| roster.place.problem("the roster has no units").fix(fix))
}
