//! Finding a scenario and its roster, on disk or built in.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sim_core::{Draft, Override, Problem, Problems, RosterFile, Scenario, Sheet, suggestion};

use crate::args::ScenarioArgs;
use crate::decode::read_text;
use crate::{builtin, sheets};

/// A scenario that has been read but not yet checked.
pub struct Loaded {
    pub draft: Draft,
    pub overrides: Vec<Override>,
    pub inputs: Inputs,
    /// Where its roster is looked for; `None` if it is built in.
    folder: Option<PathBuf>,
}

/// What has been read from disk.
#[derive(Default)]
pub struct Inputs {
    /// No output may replace these.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Loaded {
    /// A file wins over a built-in scenario of the same name.
    pub fn open(args: &ScenarioArgs) -> Result<Self, Problems> {
        let name = args.scenario.display().to_string();
        match builtin::scenario(&name).filter(|_| !args.scenario.is_file()) {
            Some(text) => Self::built_in(&name, text, &args.set),
            None => Self::from_file(&args.scenario, &args.set),
        }
    }

    pub fn from_file(path: &Path, set: &[String]) -> Result<Self, Problems> {
        let mut inputs = Inputs::default();
        let text = inputs.read(path).map_err(|error| unreadable(path, &error))?;
        let folder = path.parent().map(Path::to_owned).unwrap_or_default();
        Self::new(&path.display().to_string(), &text, set, Some(folder), inputs)
    }

    pub fn built_in(name: &str, text: &str, set: &[String]) -> Result<Self, Problems> {
        Self::new(name, text, set, None, Inputs::default())
    }

    pub fn is_built_in(&self) -> bool {
        self.folder.is_none()
    }

    fn new(name: &str, text: &str, set: &[String], folder: Option<PathBuf>, inputs: Inputs) -> Result<Self, Problems> {
        let overrides: Vec<_> = set.iter().map(|text| Override::parse("--set", text)).collect::<Result<_, _>>()?;
        let mut draft = Draft::parse(name, text)?;
        overrides.iter().for_each(|change| draft.set(change.clone()));
        let mut loaded = Self { draft, overrides, inputs, folder };
        loaded.load_roster(&[])?;
        Ok(loaded)
    }

    /// Loads the roster that the scenario names once `changes` are made.
    pub fn load_roster(&mut self, changes: &[Override]) -> Result<(), Problems> {
        self.draft.load_roster(changes, |file| {
            if let Some(text) = builtin::roster(file).filter(|_| self.folder.is_none()) {
                return Ok(RosterFile::Toml { name: file.to_owned(), text: text.to_owned() });
            }
            // A scenario written on Windows may part its folders with backslashes.
            let path = self.folder.clone().unwrap_or_default().join(file.replace('\\', "/"));
            self.inputs.read_roster(&path).map_err(|error| format!("{}: {error}", path.display()))
        })
    }

    /// Like [`Self::compile`], for a command that needs the unit types but no armies.
    pub fn compile_for_units(self) -> Result<(Scenario, Vec<String>), Problems> {
        self.compile_by(Draft::compile_without_armies)
    }

    /// The checked scenario, with every warning about it.
    pub fn compile(self) -> Result<(Scenario, Vec<String>), Problems> {
        self.compile_by(Draft::compile)
    }

    fn compile_by(
        mut self,
        compile: fn(&Draft) -> Result<Scenario, Problems>,
    ) -> Result<(Scenario, Vec<String>), Problems> {
        let scenario = compile(&self.draft)?;
        self.inputs.warnings.extend(scenario.warnings().iter().map(Problem::to_string));
        Ok((scenario, self.inputs.warnings))
    }
}

impl Inputs {
    /// Adds what another scenario read. A warning is given once.
    pub fn absorb(&mut self, other: Self) {
        self.files.extend(other.files);
        for warning in other.warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
    pub fn read_sheets(&mut self, path: &Path) -> std::io::Result<Vec<Sheet>> {
        if sheets::is_workbook(path) {
            self.files.push(path.to_owned());
            return sheets::from_workbook(path);
        }
        sheets::from_csv(&path.display().to_string(), &self.read(path)?)
    }

    fn read_roster(&mut self, path: &Path) -> std::io::Result<RosterFile> {
        if sheets::has_extension(path, &["xls", "ods", "numbers"]) {
            return Err(std::io::Error::other("this kind of workbook is not read; save it as xlsx or CSV"));
        }
        if sheets::is_workbook(path) || sheets::has_extension(path, &["csv", "tsv", "txt"]) {
            return self.read_sheets(path).map(RosterFile::Sheets);
        }
        Ok(RosterFile::Toml { name: path.display().to_string(), text: self.read(path)? })
    }

    fn read(&mut self, path: &Path) -> std::io::Result<String> {
        let read = read_text(path)?;
        self.files.push(path.to_owned());
        self.warnings.extend(read.guessed.map(|encoding| {
            let cause = format!("this file is not UTF-8, and was read as {encoding}");
            Problem::new(path.display().to_string(), cause).fix("if a name looks wrong, save it as UTF-8").to_string()
        }));
        Ok(read.text)
    }
}

fn unreadable(path: &Path, error: &std::io::Error) -> Problem {
    let name = path.display().to_string();
    if error.kind() != ErrorKind::NotFound {
        return Problem::new(name, format!("cannot read this scenario: {error}"));
    }
    let with_extension = path.with_added_extension("toml");
    let fix = if with_extension.is_file() {
        format!("did you mean `{}`?", with_extension.display())
    } else {
        format!(
            "among the built-in ones, {}",
            suggestion(&path.file_stem().unwrap_or_default().to_string_lossy(), builtin::names())
        )
    };
    Problem::new(name, "there is no such file or built-in scenario").fix(fix)
}
