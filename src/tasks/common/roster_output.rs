//! Opening the roster that a task writes. It looks like a designer's own, and may replace only an earlier run's.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use sim_batch::Error;
use sim_core::{Problem, Scenario, WrittenValue};

use super::context::Context;
use crate::load::{has_extension, read_text};
use crate::outputs::{Contents, FileKind, is_unchanged_since_written, real_path};

const ROSTER: FileKind = FileKind::new("--write-roster").with_meta();
const COST: &str = "cost";

type Units = IndexMap<String, IndexMap<String, WrittenValue>>;

/// Opens `path` for the unit types of `scenario`, and returns the kind by which to find it among the outputs.
pub fn open(
    path: &Path,
    scenario: &Scenario,
    inputs: &[PathBuf],
    context: &mut Context<'_>,
) -> Result<FileKind, Error> {
    if !has_extension(path, &["toml", "csv"]) {
        let problem = Problem::new(format!("--write-roster {}", path.display()), "a roster is written as TOML or CSV");
        return Err(problem.fix("end its name in .toml or .csv").into());
    }
    let kind = match Contents::of(path) {
        Some(contents) if is_unchanged_since_written(path) || has_only_other_costs(path, scenario) => {
            ROSTER.replacing(contents)
        }
        _ => ROSTER,
    };
    context.open_outputs(&[(kind, Some(path))], inputs)?;
    Ok(kind)
}

/// Version 0.1.0 noted no digest, so its rosters are known by holding nothing but the scenario's values and costs.
fn has_only_other_costs(path: &Path, scenario: &Scenario) -> bool {
    let Ok(file) = read_text(&real_path(path)) else { return false };
    let units = scenario.written_units();
    if has_extension(path, &["csv"]) { is_csv_of(&units, &file.text) } else { is_toml_of(&units, &file.text) }
}

fn is_toml_of(units: &Units, text: &str) -> bool {
    let mut expected = Vec::new();
    for (name, values) in units {
        expected.push(format!("[{}]", sim_core::Path::of(&["units", name])));
        let others = values.iter().filter(|(key, _)| *key != COST);
        expected.extend(others.map(|(key, value)| format!("{key} = {}", value.toml)));
    }
    let is_cost = |line: &str| line.starts_with("cost = ") && !line.contains('#');
    text.lines().filter(|line| !line.is_empty() && !is_cost(line)).eq(expected.iter().map(String::as_str))
}

fn is_csv_of(units: &Units, text: &str) -> bool {
    // Lists and marked text are punctuated differently in a cell.
    let words = |text: &str| text.replace([' ', ',', ';', '\''], "");
    let is_unit = |row: IndexMap<String, String>| {
        let Some(values) = row.get("name").and_then(|name| units.get(name.trim_start_matches('\''))) else {
            return false;
        };
        let mut others = row.iter().filter(|(key, _)| !["name", COST].contains(&key.as_str()));
        others.all(|(key, cell)| match values.get(key) {
            Some(value) => *cell == value.toml || words(cell) == words(&value.cell.to_string()),
            None => cell.is_empty(),
        })
    };
    text.starts_with("name,")
        && csv::Reader::from_reader(text.as_bytes()).deserialize().all(|row| row.is_ok_and(is_unit))
}
