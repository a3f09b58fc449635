//! Finding a scenario and its roster, on disk or built in.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};
use sim_core::{Draft, Override, Problem, Problems, RosterFile, Scenario, suggestion};

use super::builtin;
use super::inputs::Inputs;
use super::sheets::{from_csv, has_extension};
use crate::portable::with_forward_slashes;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";
/// What messages and results call a scenario from standard input.
pub const STANDARD_INPUT_NAME: &str = "standard input";

pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == STANDARD_INPUT
}

/// A scenario or a campaign as a request names it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScenarioSource {
    /// A file, the name of a built-in scenario, or `-` for standard input.
    #[serde(serialize_with = "as_text")]
    pub path: PathBuf,
    /// Overrides, each `PATH=VALUE`. They stay text, since meta files and printed commands repeat them.
    pub set: Vec<String>,
}

/// A path that is not Unicode is stored as messages give it.
fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl ScenarioSource {
    /// Whether this names a built-in scenario. A file of the same name wins over one.
    pub fn is_built_in(&self) -> bool {
        !self.path.is_file() && builtin::scenario(&self.path.to_string_lossy()).is_some()
    }
}

/// Where a scenario's roster is looked for.
#[derive(Clone)]
enum Rosters {
    Folder(PathBuf),
    /// Among the built-in rosters, and then in the current folder.
    BuiltIn,
}

/// A scenario that has been read but not yet checked.
#[derive(Clone)]
pub struct Loaded {
    pub draft: Draft,
    pub overrides: Vec<Override>,
    pub inputs: Inputs,
    /// The file that the latest roster was read from, unless it is built in.
    pub roster_path: Option<PathBuf>,
    rosters: Rosters,
}

impl Loaded {
    pub fn open(source: &ScenarioSource) -> Result<Self, Problems> {
        if is_standard_input(&source.path) {
            return Self::from_standard_input(&source.set);
        }
        let name = source.path.display().to_string();
        match builtin::scenario(&name) {
            Some(text) if source.is_built_in() => Self::from_text(&name, text, &source.set),
            _ => Self::from_file(&source.path, &source.set),
        }
    }

    pub fn from_file(path: &Path, set: &[String]) -> Result<Self, Problems> {
        let mut inputs = Inputs::default();
        let text = inputs.read_text(path).map_err(|error| unreadable(path, &error))?;
        let folder = path.parent().map(Path::to_owned).unwrap_or_default();
        Self::new(&with_forward_slashes(path), &text, set, Rosters::Folder(folder), inputs)
    }

    /// Reads a scenario from standard input. Its roster is looked for from the current folder.
    fn from_standard_input(set: &[String]) -> Result<Self, Problems> {
        let problem = |cause: String| Problem::new(STANDARD_INPUT_NAME, cause);
        let mut inputs = Inputs::default();
        let text = inputs.read_standard_input(STANDARD_INPUT_NAME);
        let text = text.map_err(|error| problem(format!("cannot read a scenario from it: {error}")))?;
        if text.trim().is_empty() {
            return Err(problem("it is empty".to_owned()).fix("send a scenario to it, or name a file").into());
        }
        Self::new(STANDARD_INPUT_NAME, &text, set, Rosters::Folder(PathBuf::new()), inputs)
    }

    /// Reads a scenario that messages will call `name`. Any roster is looked for among the built-in ones first.
    pub fn from_text(name: &str, text: &str, set: &[String]) -> Result<Self, Problems> {
        Self::new(name, text, set, Rosters::BuiltIn, Inputs::default())
    }

    fn new(name: &str, text: &str, set: &[String], rosters: Rosters, inputs: Inputs) -> Result<Self, Problems> {
        let overrides: Vec<_> = set.iter().map(|text| Override::parse("--set", text)).collect::<Result<_, _>>()?;
        let mut draft = Draft::parse(name, text)?;
        for change in &overrides {
            draft.set(change.clone());
        }
        let mut loaded = Self { draft, overrides, inputs, roster_path: None, rosters };
        loaded.load_roster(&[])?;
        Ok(loaded)
    }

    /// Marks the draft as [stored](Draft::as_stored).
    #[must_use]
    pub fn stored(self) -> Self {
        Self { draft: self.draft.as_stored(), ..self }
    }

    /// Loads the roster that the scenario names once `changes` are made.
    pub fn load_roster(&mut self, changes: &[Override]) -> Result<(), Problems> {
        self.draft.load_roster(changes, |file| {
            let folder = match &self.rosters {
                Rosters::Folder(folder) => folder,
                Rosters::BuiltIn => match builtin::roster(file) {
                    Some(text) => return built_in_roster(file, text).map_err(|error| error.to_string()),
                    None => Path::new(""),
                },
            };
            // A scenario written on Windows may separate its folders with backslashes.
            let path = folder.join(file.replace('\\', "/"));
            self.roster_path = Some(path.clone());
            self.inputs.read_roster(&path).map_err(|error| format!("{}: {error}", path.display()))
        })
    }

    /// Checks the scenario, and adds its warnings to those of the inputs.
    pub fn compile(&mut self) -> Result<Scenario, Problems> {
        self.draft.compile().inspect(|scenario| self.inputs.note_scenario(scenario))
    }

    /// Checks the scenario for a task that needs the unit types but no armies.
    pub fn compile_without_armies(&mut self) -> Result<Scenario, Problems> {
        self.draft.compile_without_armies().inspect(|scenario| self.inputs.note_scenario(scenario))
    }
}

fn built_in_roster(file: &str, text: &str) -> io::Result<RosterFile> {
    if has_extension(Path::new(file), &["csv"]) {
        return from_csv(file, text).map(RosterFile::Spreadsheet);
    }
    Ok(RosterFile::Toml { name: file.to_owned(), text: text.to_owned() })
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    let name = path.display().to_string();
    if error.kind() != ErrorKind::NotFound {
        return Problem::new(name, format!("cannot read this scenario: {error}"));
    }
    let with_extension = path.with_added_extension("toml");
    let fix = if with_extension.is_file() {
        format!("did you mean `{}`?", with_extension.display())
    } else {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        format!("among the built-in ones, {}", suggestion(&stem, builtin::names()))
    };
    Problem::new(name, "there is no such file or built-in scenario").fix(fix)
}
