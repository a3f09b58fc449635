//! Telling a user's work from an earlier result. A forgotten file name makes a flag take the next argument, which may
//! be the only copy of something.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::{fmt, iter};

use serde_json::Value;
use sim_batch::{Meta, Output};
use sim_core::Draft;

use super::paths::{is_stream, real_path};
use crate::load::{has_extension, is_replay_file, read_text};

/// A result may be of any size, and is known by its start.
const START_BYTES: u64 = 1 << 20;
/// A sheet may have a title and notes above its headings.
const ROWS_EXAMINED: usize = 50;
const WORKBOOKS: &[&str] = &["xlsx", "xlsm", "xls", "ods", "numbers"];
const SHEETS: &[&str] = &["csv", "tsv", "txt"];
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Each kind of table that a command writes has one of these runs of headings.
const RESULT_HEADINGS: &[&[&str]] = &[
    &["run", "seed", "winner"],
    &["draw_rate", "draw_low", "draw_high"],
    &["measure", "original", "changed"],
    &["stage", "value", "score"],
    &["stage", "orders", "enemy_strength"],
    &["kind", "name", "faction", "opponent"],
    &["unit", "opponent", "score"],
    &["unit", "cost", "fair_cost", "low", "high", "status"],
    &["run", "seed", "distance"],
    &["path", "median", "low", "high"],
    &["path", "value", "estimate"],
    &["path", "from", "to", "estimate"],
];
/// How a page, a JUnit report and a Markdown report begin.
const REPORT_OPENINGS: [&str; 3] = ["<!DOCTYPE html>", "<?xml", "## battlesim"];
const NAME_HEADINGS: [&str; 4] = ["name", "unit", "unit type", "type"];
/// The first keys of the paths that a design can vary.
const DESIGN_HEADINGS: [&str; 7] = ["units", "sides", "field", "constants", "max_steps", "roster", "engagement"];

/// What a result must not replace, unless it is that kind of thing itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Toml,
    Sheet,
    Workbook,
    Replay,
    Baseline,
}

impl Contents {
    /// `None` if there is no such file, or it is a result or nothing that battlesim reads.
    pub fn of(path: &Path) -> Option<Self> {
        let real = real_path(path);
        if is_stream(path) || !real.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return None;
        }
        let is_named = |extensions| has_extension(path, extensions) || has_extension(&real, extensions);
        if is_named(&["toml"]) {
            return Some(Self::Toml);
        }
        let start = read_start(&real).unwrap_or_default();
        if is_result(&start) {
            return None;
        }
        if is_replay_file(&real) {
            return Some(Self::Replay);
        }
        if is_named(WORKBOOKS) {
            return Some(Self::Workbook);
        }
        let text = read_text(&real).map_or(start, |file| file.text);
        // By its words, so that one with a merge conflict counts.
        if text.contains("\"battlesim baseline\"") || ["\"digest\":", "\"lost\":"].iter().all(|key| text.contains(key))
        {
            Some(Self::Baseline)
        } else if is_toml(&text) {
            Some(Self::Toml)
        } else if is_design(&text, is_named(SHEETS)) || (is_named(SHEETS) && is_roster(&text)) {
            Some(Self::Sheet)
        } else {
            None
        }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Toml => "a scenario or a roster",
            Self::Sheet => "what looks like a roster or a design",
            Self::Workbook => "a workbook",
            Self::Replay => "a replay",
            Self::Baseline => "a baseline",
        })
    }
}

/// Whether the file still has the digest that was noted beside it.
pub fn is_unchanged_since_written(path: &Path) -> bool {
    let noted = read_text(&real_path(&Meta::path_for(path))).ok();
    let Some(noted) = noted.and_then(|file| serde_json::from_str::<Value>(&file.text).ok()) else { return false };
    let mut found = Output::stream("the digest", io::sink());
    fs::read(real_path(path)).is_ok_and(|bytes| found.write(&bytes).is_ok()) && noted["digest"] == found.digest()
}

fn read_start(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(START_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The cells of the first rows, in lower case, whichever separator they have.
fn first_rows(text: &str) -> impl Iterator<Item = Vec<String>> {
    let tidy = |cell: &str| cell.trim_matches([' ', '"', '\u{feff}']).to_lowercase();
    text.lines().take(ROWS_EXAMINED).map(move |line| line.split(SEPARATORS).map(tidy).collect())
}

fn is_result(start: &str) -> bool {
    let headings = first_rows(start).next().unwrap_or_default();
    REPORT_OPENINGS.iter().any(|opening| start.starts_with(opening))
        || RESULT_HEADINGS.iter().any(|&run| headings.windows(run.len()).any(|found| found == run))
}

/// A scenario need not be named `.toml`, and one that is being edited need not parse.
fn is_toml(text: &str) -> bool {
    let has_line = |starts: &[&str]| {
        text.lines().any(|line| starts.iter().any(|start| line.replace([' ', '\t'], "").starts_with(start)))
    };
    !text.starts_with('{')
        && (has_line(&["rules=", "[units", "[sides"]) || (has_line(&["units"]) && Draft::parse("", text).is_ok()))
}

/// In a file that is not named as a sheet, only the first row can be its headings.
fn is_design(text: &str, is_sheet: bool) -> bool {
    let is_path = |cell: &String| cell.split('.').next().is_some_and(|key| DESIGN_HEADINGS.contains(&key));
    let mut rows = first_rows(text).take(if is_sheet { ROWS_EXAMINED } else { 1 });
    !text.starts_with('{') && rows.any(|row| row.iter().any(is_path))
}

/// A scenario may give the headings any meaning, so a row of a name and its numbers is enough.
fn is_roster(text: &str) -> bool {
    let is_number = |cell: &&String| cell.parse::<f64>().is_ok();
    iter::zip(first_rows(text), first_rows(text).skip(1)).any(|(above, row)| {
        let has_headings = above.len() > 1 && above.iter().any(|cell| NAME_HEADINGS.contains(&cell.as_str()));
        let has_name = row.iter().any(|cell| cell.contains(char::is_alphabetic));
        has_headings || (has_name && row.iter().filter(is_number).count() > 1)
    })
}
