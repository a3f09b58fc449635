//! The roster that `balance` writes: the designer's own file with some cells changed, where that can be done.

use std::path::Path as FilePath;

use sim_batch::analysis::write_units;
use sim_batch::{Error, Tunable};
use sim_core::{Draft, Exact, Fact, Override, Path, Problem, Scenario};

use crate::load::{Loaded, WORKBOOKS, has_extension};
use crate::outputs::FileKind;
use crate::outputs::roster::Original;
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
        let paths: Vec<_> = paths.filter(|path| !given.contains(path)).chain(given.iter().cloned()).collect();
        let trial: Vec<_> = paths.iter().map(|path| (path, Exact::whole(1))).collect();
        let mut original =
            loaded.roster_path.as_deref().map(|source| Original::read(source, path)).transpose()?.flatten();
        let edited = original
            .as_ref()
            .map(|original| original.edited(scenario, &trial))
            .transpose()
            .map_err(|error| cannot_edit(path, &error))?;
        original
            .take_if(|_| edited.flatten().is_none() || given.iter().any(|path| number_at(scenario, path).is_none()));
        if original.is_none() && !has_extension(path, &["toml", "csv"]) {
            let cause = if has_extension(path, &WORKBOOKS) {
                "a workbook is written only as a copy of the roster's own, with a cell for all that may change"
            } else {
                "a roster is written as TOML or CSV, or as the kind of file that it was read from"
            };
            return Err(Problem::new(place(path), cause).fix("end its name in .toml or .csv").into());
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
        for path in self.given {
            if !changed.contains(&path) {
                changed.push(path);
            }
        }
        let paths = changed.iter().filter(|path| is_of_unit(path));
        let numbers: Vec<_> = paths.filter_map(|path| Some((path, number_at(&scenario, path)?))).collect();
        let edited = self.original.map(|original| original.edited(&scenario, &numbers)).transpose();
        match edited.map_err(|error| cannot_edit(self.path, &error))?.flatten() {
            Some(bytes) => file.write(&bytes)?,
            None => write_units(&scenario, has_extension(self.path, &["csv"]), file)?,
        }
        context.outputs.write_digest(FileKind::ROSTER)
    }
}

fn is_of_unit(path: &Path) -> bool {
    path.keys().first() == Some(&"units")
}

fn number_at(scenario: &Scenario, path: &Path) -> Option<Exact> {
    if let Some(Fact::Number(number)) = scenario.written_value(path) { Some(number) } else { None }
}

fn place(path: &FilePath) -> String {
    format!("{} {}", FileKind::ROSTER.flag(), path.display())
}

fn cannot_edit(path: &FilePath, error: &std::io::Error) -> Problem {
    Problem::new(place(path), format!("the roster cannot be copied with new numbers: {error}"))
        .fix("write a .csv file instead")
}
