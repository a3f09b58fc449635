//! Reading files while keeping a list of them, and of the warnings that they earn.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use sim_core::{Problem, RosterFile, Scenario, Spreadsheet, Uncertain};

use super::decode::{DecodedText, read_text, read_text_from};
use super::held::HeldScenario;
use super::sheets::{self, has_extension};
use super::workbook;
use crate::portable::with_forward_slashes;

pub const WORKBOOKS: [&str; 2] = ["xlsx", "xlsm"];
pub const TEXT_SHEETS: [&str; 3] = ["csv", "tsv", "txt"];
const OTHER_WORKBOOKS: [&str; 4] = ["xls", "xlsb", "ods", "numbers"];

/// What has been read from disk.
#[derive(Clone, Default)]
pub struct Inputs {
    /// The files that were read, which no output may replace.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The uncertain values of the scenarios that have been checked, each once.
    pub uncertain: Vec<Uncertain>,
    /// The scenarios that were opened, for a meta file.
    pub scenarios: Vec<HeldScenario>,
}

impl Inputs {
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = impl ToString>) {
        self.warnings.extend(warnings.into_iter().map(|warning| warning.to_string()));
    }

    /// Keeps the warnings and the uncertain values of a scenario that has been checked.
    pub(super) fn note_scenario(&mut self, scenario: &Scenario) {
        self.warn(scenario.warnings());
        self.note_uncertain(scenario.uncertain());
    }

    pub fn note_uncertain(&mut self, values: &[Uncertain]) {
        for value in values {
            if self.uncertain.iter().all(|known| known.path != value.path) {
                self.uncertain.push(value.clone());
            }
        }
    }

    /// Adds what was read for another scenario. A warning is given once.
    pub fn merge(&mut self, other: Self) {
        self.files.extend(other.files);
        self.note_uncertain(&other.uncertain);
        for held in other.scenarios {
            if !self.scenarios.contains(&held) {
                self.scenarios.push(held);
            }
        }
        for warning in other.warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    pub(super) fn read_text(&mut self, path: &Path) -> io::Result<String> {
        let file = read_text(path)?;
        self.files.push(path.to_owned());
        Ok(self.accept(&with_forward_slashes(path), file))
    }

    /// Reads all of standard input, which messages will call `name`.
    pub(super) fn read_standard_input(&mut self, name: &str) -> io::Result<String> {
        static IS_READ: AtomicBool = AtomicBool::new(false);
        if IS_READ.swap(true, Ordering::Relaxed) {
            return Err(io::Error::other("it holds only one, and `-` is given twice"));
        }
        Ok(self.accept(name, read_text_from(io::stdin())?))
    }

    fn accept(&mut self, name: &str, file: DecodedText) -> String {
        if let Some(encoding) = file.guessed_encoding {
            let cause = format!("this file is not UTF-8, and was read as {encoding}");
            self.warn([Problem::new(name, cause).fix("if a name looks wrong, save it as UTF-8")]);
        }
        file.text
    }

    pub fn read_spreadsheet(&mut self, path: &Path) -> io::Result<Spreadsheet> {
        let name = with_forward_slashes(path);
        if has_extension(path, &OTHER_WORKBOOKS) {
            return Err(io::Error::other("this kind of workbook is not read; save it as xlsx or CSV"));
        }
        if has_extension(path, &WORKBOOKS) {
            self.files.push(path.to_owned());
            return workbook::read(&name, BufReader::new(File::open(path)?));
        }
        sheets::from_csv(&name, &self.read_text(path)?)
    }

    pub(super) fn read_roster(&mut self, path: &Path) -> io::Result<RosterFile> {
        if [&WORKBOOKS[..], &OTHER_WORKBOOKS, &TEXT_SHEETS].iter().any(|kind| has_extension(path, kind)) {
            return self.read_spreadsheet(path).map(RosterFile::Spreadsheet);
        }
        Ok(RosterFile::Toml { name: with_forward_slashes(path), text: self.read_text(path)? })
    }
}
