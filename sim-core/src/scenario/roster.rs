//! Rosters: unit types from a file of their own, in TOML or as a spreadsheet.

use super::migrate::migrate;
use super::roster_scale::SCALE_KEY;
use crate::document::node::Node;
use crate::document::problem::{Problem, Problems};
use crate::sheets::roster::{self, RosterRequest, RosterSheets};
use crate::sheets::spreadsheet::Spreadsheet;

/// What a roster file holds.
#[derive(Clone, Debug)]
pub enum RosterFile {
    /// A TOML file.
    Toml {
        /// What messages call the file.
        name: String,
        /// The file's text.
        text: String,
    },
    /// A workbook or a CSV file. Unless the scenario names a sheet, the one with the most stats in its header is read.
    Spreadsheet(Spreadsheet),
}

/// A roster that has been read, and not yet checked.
#[derive(Clone, Debug)]
pub(super) struct Roster {
    pub units: Node,
    /// The roster's `[roster_scale]`.
    pub scale: Option<Node>,
    pub warnings: Vec<Problem>,
    pub sheets: RosterSheets,
}

impl Roster {
    pub fn read(file: &RosterFile, request: &RosterRequest<'_>) -> Result<Self, Problems> {
        match file {
            RosterFile::Toml { name, text } => {
                let mut document = Node::parse(name, text)?;
                let warnings = migrate(&mut document);
                let scale = document.entries().and_then(|entries| entries.get(SCALE_KEY)).cloned();
                Ok(Self { units: toml_units(&document)?, scale, warnings, sheets: RosterSheets::default() })
            }
            RosterFile::Spreadsheet(spreadsheet) => {
                let (units, sheets, warnings) = roster::read(spreadsheet, request)?;
                Ok(Self { units, scale: None, warnings, sheets })
            }
        }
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
