//! Errors as a program reads them: each with its file, its line and its message.

use std::path::Path;

use serde::Serialize;
use sim_batch::Error;
use sim_core::Problem;

use crate::advice;
use crate::load::{STANDARD_INPUT, STANDARD_INPUT_NAME, has_extension};

/// A place with one of these endings is taken for a file, even if no such file exists.
const FILE_EXTENSIONS: &[&str] = &["toml", "csv", "tsv", "txt", "xlsx", "xlsm", "json", "replay"];

/// One entry of the JSON's `errors`.
#[derive(Clone, Debug, Serialize)]
pub struct ErrorEntry {
    /// `None` for an error that is about a flag, or nothing in particular.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// Only an error within a formula has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl ErrorEntry {
    pub fn without_place(message: String) -> Self {
        Self { file: None, line: None, column: None, message, help: None }
    }

    /// An entry for each problem of `error`.
    pub fn list(error: &Error) -> Vec<Self> {
        match error {
            Error::Input(problems) => problems.iter().map(Self::of_problem).collect(),
            Error::AtPoint { point, problems } => {
                let at_point = |entry: Self| Self { message: format!("{} (at {point})", entry.message), ..entry };
                problems.iter().map(Self::of_problem).map(at_point).collect()
            }
            Error::Write { name, .. } => {
                vec![Self { file: Some(name.clone()), ..Self::without_place(error.to_string()) }]
            }
            _ => vec![Self::without_place(error.to_string())],
        }
    }

    fn of_problem(problem: &Problem) -> Self {
        let problem = advice::reword(problem.clone());
        let place = problem.place();
        let (file, line) = match problem.file() {
            Some(file) => (Some(file), problem.line()),
            None => file_and_line(&place),
        };
        // A flag, a sheet or a cell has no JSON key of its own, so it goes into the message.
        let column = problem.column();
        let is_whole_place = column.is_some()
            || file.is_some_and(|file| place == line.map_or(file.to_owned(), |line| format!("{file}:{line}")));
        let message =
            if is_whole_place { problem.message().to_owned() } else { format!("{place}: {}", problem.message()) };
        let file = file.map(|file| if file == STANDARD_INPUT_NAME { STANDARD_INPUT } else { file }.to_owned());
        Self { file, line, column, message, help: problem.help() }
    }
}

/// The file and the line in a place such as `base.json:3` or `units.xlsx (sheet Foot):5, cell C5`.
fn file_and_line(place: &str) -> (Option<&str>, Option<usize>) {
    let numbered = place.rsplit_once(':').and_then(|(name, rest)| Some((name, rest.split(',').next()?.parse().ok()?)));
    let (name, line) = numbered.map_or((place, None), |(name, line)| (name, Some(line)));
    let name = name.split_once(" (sheet ").map_or(name, |(file, _)| file);
    let path = Path::new(name);
    let is_file = name == STANDARD_INPUT_NAME || path.exists() || has_extension(path, FILE_EXTENSIONS);
    if is_file && !name.starts_with("--") { (Some(name), line) } else { (None, None) }
}
