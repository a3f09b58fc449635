//! The roster that `balance` writes: the designer's own file with some cells changed, where that can be done.

use std::path::Path as FilePath;

use sim_batch::analysis::write_units;
use sim_batch::{Error, Tunable};
use sim_core::{Draft, Exact, Fact, Override, Path, Problem, RosterCell, Scenario};

use crate::load::{Loaded, WORKBOOKS, has_extension};
use crate::outputs::FileKind;
use crate::outputs::roster::{CellEdit, Original};
use crate::tasks::Context;

pub struct RosterWriter<'a> {
    path: &'a FilePath,
    draft: Draft,
    /// The values of unit types that the command line sets. They belong to the game that is balanced, so they are written too.
    given: Vec<Path>,
    /// `None` if the unit types are to be written as a new table.
    original: Option<Original>,
}

impl<'a> RosterWriter<'a> {
    /// Fails before any battle if the file could not be written after them.
    pub fn new(
        path: &'a FilePath,
        loaded: &Loaded,
        scenario: &Scenario,
        kept: &[String],
        tuned: &[Tunable],
    ) -> Result<Self, Error> {
        let given: Vec<_> =
            loaded.overrides.iter().map(Override::path).filter(|path| is_of_unit(path)).cloned().collect();
        let free = scenario.offers().into_iter().filter(|offer| !kept.contains(&offer.name));
        let costs = free.map(|offer| Path::of(&["units", &offer.name, "cost"]));
        let paths = costs.chain(tuned.iter().map(|tunable| tunable.path().clone()).filter(is_of_unit));
        let mut edits: Option<Vec<_>> = paths.map(|path| Some((cell_of(scenario, &path)?, Exact::whole(1)))).collect();
        edits.take_if(|_| given.iter().any(|path| edit(scenario, path).is_none()));
        let original = loaded.roster_path.as_deref().map(|source| Original::read(source, path)).transpose()?.flatten();
        let original = original.filter(|_| edits.is_some());
        let problem = |cause: String| Problem::new(format!("{} {}", FileKind::ROSTER.flag(), path.display()), cause);
        match original.as_ref().zip(edits) {
            Some((original, edits)) => _ = original.edited(&edits).map_err(|error| cannot_edit(path, &error))?,
            None if has_extension(path, &WORKBOOKS) => {
                let cause =
                    "a workbook is written only as a copy of the roster's own, with a cell for all that may change";
                return Err(problem(cause.to_owned()).fix("end its name in .csv").into());
            }
            None if !has_extension(path, &["toml", "csv"]) => {
                let cause = "a roster is written as TOML or CSV, or as the kind of file that it was read from";
                return Err(problem(cause.to_owned()).fix("end its name in .toml or .csv").into());
            }
            None => {}
        }
        Ok(Self { path, draft: loaded.draft.clone(), given, original })
    }

    /// Writes the roster with the changes in `set`, and warns of those that it cannot make.
    pub fn write(mut self, set: &[String], context: &mut Context<'_>) -> Result<(), Error> {
        let mut changed = Vec::new();
        for text in set {
            let change = Override::parse("--set", text)?;
            if !is_of_unit(change.path()) || self.draft.gives(change.path()) {
                let cause = format!("the roster alone does not make `{text}`, since that value stands in the scenario");
                context.warn([Problem::new(self.path.display().to_string(), cause).fix("change it there too")]);
            }
            changed.push(change.path().clone());
            self.draft.set(change);
        }
        let scenario = self.draft.compile_without_armies()?;
        let Some(file) = context.outputs.file(FileKind::ROSTER) else { return Ok(()) };
        match &self.original {
            Some(original) => {
                let mut edits: Vec<_> =
                    changed.iter().chain(&self.given).filter_map(|path| edit(&scenario, path)).collect();
                edits.sort_by_key(|(cell, _)| (cell.sheet, cell.position));
                edits.dedup();
                file.write(&original.edited(&edits).map_err(|error| cannot_edit(self.path, &error))?)?;
            }
            None => write_units(&scenario, has_extension(self.path, &["csv"]), file)?,
        }
        context.outputs.write_digest(FileKind::ROSTER)
    }
}

fn is_of_unit(path: &Path) -> bool {
    path.keys().first() == Some(&"units")
}

fn cell_of(scenario: &Scenario, path: &Path) -> Option<RosterCell> {
    let ["units", unit, ref keys @ ..] = path.keys()[..] else { return None };
    scenario.sheet_cell(unit, keys)
}

/// The cell for `path`, with the scenario's number there; `None` if either is missing.
fn edit(scenario: &Scenario, path: &Path) -> Option<CellEdit> {
    let Some(Fact::Number(number)) = scenario.written_value(path) else { return None };
    Some((cell_of(scenario, path)?, number))
}

fn cannot_edit(path: &FilePath, error: &std::io::Error) -> Problem {
    let place = format!("{} {}", FileKind::ROSTER.flag(), path.display());
    Problem::new(place, format!("the roster cannot be copied with new numbers: {error}"))
        .fix("write a .csv file instead")
}
