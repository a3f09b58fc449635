//! Our scores beside a table of the user's own: his play-tests, or another simulator's results.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Problem, SheetCell, SheetChoice, SheetTable, Spreadsheet, TableSearch, keyword, suggestion};

use super::Matchups;
use crate::stats::score::Score;

/// The cells that say that a pair was not played.
const BLANKS: [&str; 5] = ["", "-", "–", "—", "n/a"];
const MOST_DIFFERENCES: usize = 10;
/// The two cells of a pair may come from different games, so they may add up to somewhat more than one.
const MOST_OF_BOTH: f64 = 1.25;
const LAYOUT: &str = "name a unit type above each column and before each row, and give the row's share of the wins";

/// A row's score against a column, from 0 to 1, for each pair of unit types that a table has.
pub struct PlayTests {
    name: String,
    scores: IndexMap<[String; 2], f64>,
    /// What reading the table has earned.
    pub warnings: Vec<Problem>,
}

/// How near our scores are to a table's.
#[derive(Clone, Debug, Serialize)]
pub struct Agreement {
    /// The table's file.
    pub table: String,
    /// The pairs of unit types that both have.
    pub pairs: usize,
    /// Over those pairs, each taken both ways round. `None` if either has all of them even.
    pub correlation: Option<f64>,
    /// The mean of the differences in score, whatever their sign.
    pub mean_error: f64,
    /// The same for guessing that every pair is even.
    pub mean_error_of_even: f64,
    /// The pairs that differ most, with the most first.
    pub differences: Vec<Difference>,
}

/// One pair, with the unit type that we rate higher than the table does first.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// The unit type whose score it is.
    pub unit: String,
    /// Its opponent.
    pub opponent: String,
    /// Our score.
    pub ours: Score,
    /// The table's score.
    pub theirs: f64,
}

impl PlayTests {
    /// Reads a table of the unit types that are `known`. Its scores are percentages if any is above 1.
    pub fn read(file: &Spreadsheet, known: &[String]) -> Result<Self, Problem> {
        let find = |text: &str| {
            known.iter().find(|name| *name == text).or_else(|| known.iter().find(|name| keyword(name) == keyword(text)))
        };
        let search = TableSearch {
            noun: "table of matchups",
            count_headings: &|cells| {
                Some(cells.iter().filter(|cell| find(cell).is_some()).count()).filter(|&names| names > 0)
            },
            is_complete: &|_| true,
            header_advice: LAYOUT,
            choice_advice: "save the one that is meant by itself",
        };
        let mut table = file.tables(&SheetChoice::Best, &search)?.remove(0);
        let mut rows = table.rows();
        let mut columns = table.columns(&rows);
        let has_names =
            |&(column, _): &(usize, _)| rows.iter().any(|&row| find(table.cell(row, column).text).is_some());
        let labels = columns
            .iter()
            .position(has_names)
            .ok_or_else(|| Problem::new(&file.name, "no row is named for a unit type").fix(LAYOUT))?;
        let (labels, _) = columns.remove(labels);
        table.drop_summaries(&mut rows, Some(labels))?;
        columns
            .retain(|&(column, heading)| find(heading.text).is_some() || (column > labels && !is_aside(heading.text)));
        table.learn_decimal_mark(&rows, &Vec::from_iter(columns.iter().map(|&(column, _)| column)));
        let unit = |cell: SheetCell<'_>| {
            let problem = || table.problem(cell, format!("the scenario has no unit type `{}`", cell.text));
            find(cell.text)
                .cloned()
                .ok_or_else(|| problem().fix(suggestion(cell.text, known.iter().map(String::as_str))))
        };
        let mut cells = IndexMap::new();
        for &row in &rows {
            table.check_length(row)?;
            for &(column, heading) in &columns {
                let cell = table.cell(row, column);
                if let Some(score) = read_score(&table, cell)?
                    && cells.insert([unit(table.cell(row, labels))?, unit(heading)?], (score, cell)).is_some()
                {
                    return Err(table
                        .problem(cell, "this pair has a score already")
                        .fix("give each unit type one row and one column"));
                }
            }
        }
        let whole = if cells.values().any(|&(score, _)| score > 1.0) { 100.0 } else { 1.0 };
        // A spreadsheet has made a share of a cell with a percent sign already.
        let share = |(score, cell): (f64, SheetCell<'_>)| if cell.text.ends_with('%') { score } else { score / whole };
        for ([unit, opponent], &cell) in cells.iter().filter(|([unit, opponent], _)| unit < opponent) {
            if cells.get(&[opponent.clone(), unit.clone()]).is_some_and(|&it| share(it) + share(cell) > MOST_OF_BOTH) {
                let cause = format!("`{unit}` and `{opponent}` cannot both score so much against each other");
                table.warn(cell.1, cause, "correct one of the two cells; their mean is used");
            }
        }
        let scores = cells.into_iter().map(|(pair, cell)| (pair, share(cell))).collect();
        Ok(Self { name: file.name.clone(), scores, warnings: table.into_warnings() })
    }

    /// The table's score for a pair: the mean of its two cells, if it has both.
    fn score(&self, unit: &str, opponent: &str) -> Option<f64> {
        let cell = |row: &str, column: &str| self.scores.get(&[row.to_owned(), column.to_owned()]).copied();
        match (cell(unit, opponent), cell(opponent, unit).map(|reverse| 1.0 - reverse)) {
            (Some(one), Some(other)) => Some(one.midpoint(other)),
            (one, other) => one.or(other),
        }
    }

    /// Refuses a table that has no pair of the unit types that are `chosen`, or of any if none is.
    pub fn check_covers(&self, chosen: &[String]) -> Result<(), Problem> {
        let is_played = |pair: &[String; 2]| {
            pair[0] != pair[1] && (chosen.is_empty() || pair.iter().all(|unit| chosen.contains(unit)))
        };
        if self.scores.keys().any(is_played) { Ok(()) } else { Err(self.no_pair()) }
    }

    fn no_pair(&self) -> Problem {
        Problem::new(&self.name, "it has no score between two of the unit types that are played").fix(LAYOUT)
    }

    /// Sets our scores beside the table's.
    pub fn compare(&self, matchups: &Matchups) -> Result<Agreement, Problem> {
        let mut pairs = Vec::new();
        for (index, (unit, row)) in matchups.matrix.iter().enumerate() {
            for (opponent, ours) in row.iter().skip(index + 1) {
                let Some(theirs) = self.score(unit, opponent) else { continue };
                let [unit, opponent] =
                    if ours.score >= theirs { [unit, opponent] } else { [opponent, unit] }.map(String::clone);
                let theirs = self.score(&unit, &opponent).unwrap_or(theirs);
                pairs.push(Difference { ours: matchups.matrix[&unit][&opponent], theirs, unit, opponent });
            }
        }
        if pairs.is_empty() {
            return Err(self.no_pair());
        }
        // With each pair taken both ways round, both means are one half.
        let mean = |of: fn(f64, f64) -> f64| {
            pairs.iter().map(|it| of(it.ours.score - 0.5, it.theirs - 0.5)).sum::<f64>() / pairs.len() as f64
        };
        let spread = (mean(|ours, _| ours * ours) * mean(|_, theirs| theirs * theirs)).sqrt();
        let agreement = Agreement {
            table: self.name.clone(),
            pairs: pairs.len(),
            correlation: (spread > 0.0).then(|| (mean(|ours, theirs| ours * theirs) / spread).clamp(-1.0, 1.0)),
            mean_error: mean(|ours, theirs| (ours - theirs).abs()),
            mean_error_of_even: mean(|_, theirs| theirs.abs()),
            differences: Vec::new(),
        };
        pairs.sort_by(|one, other| (other.ours.score - other.theirs).total_cmp(&(one.ours.score - one.theirs)));
        pairs.truncate(MOST_DIFFERENCES);
        Ok(Agreement { differences: pairs, ..agreement })
    }
}

/// Whether a column is of notes or of totals.
fn is_aside(heading: &str) -> bool {
    sim_core::is_note_heading(heading) || ["total", "mean", "average", "overall"].contains(&keyword(heading).as_str())
}

fn read_score(table: &SheetTable<'_>, cell: SheetCell<'_>) -> Result<Option<f64>, Problem> {
    if BLANKS.contains(&cell.text.to_lowercase().as_str()) {
        return Ok(None);
    }
    let text = table.text(cell)?;
    let most = if text.ends_with('%') { 1.0 } else { 100.0 };
    let score = table.number(cell)?.and_then(|number| number.parse().ok()).filter(|score| (0.0..=most).contains(score));
    let problem =
        || table.problem(cell, format!("`{text}` is no score")).fix("give a share from 0 to 1, or a percentage");
    score.map(Some).ok_or_else(problem)
}
