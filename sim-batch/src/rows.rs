//! The CSV with a row for each battle.

use std::collections::BTreeSet;
use std::io::{BufRead, Read};

use sim_core::{Column, Exact, Outcome, Problem};

use crate::{Sweep, cells};

/// Cells have six decimal places.
const MILLION: u64 = 1_000_000;
/// No cell of numbers, with its comma, is longer.
const LONGEST_CELL: usize = 32;
const BATTLE_HEADINGS: [&str; 6] = ["run", "seed", "winner", "end", "steps", "unit_steps"];

/// The figures' headings over all the points of a job.
#[derive(Clone, Debug, Default)]
pub(crate) struct Headings {
    pub columns: Vec<Column>,
}

impl Headings {
    /// Adds the columns that are new, each after the others of its side.
    pub fn cover(&mut self, columns: &[Column]) {
        let known: BTreeSet<_> = self.columns.iter().map(|column| column.name.clone()).collect();
        self.columns.extend(columns.iter().filter(|column| !known.contains(&column.name)).cloned());
        self.columns.sort_by_key(|column| column.side);
    }

    /// For each heading, the index of its figure among `columns`.
    pub fn sources(&self, columns: &[Column]) -> Vec<Option<usize>> {
        let by_name: std::collections::BTreeMap<_, _> = columns.iter().map(|column| &column.name).zip(0..).collect();
        self.columns.iter().map(|heading| by_name.get(&heading.name).copied()).collect()
    }

    /// `leading` are the headings before `run`.
    pub fn header<'a>(&'a self, leading: impl Iterator<Item = &'a str>) -> Result<Vec<u8>, Problem> {
        let figures = self.columns.iter().map(|column| column.name.as_str());
        let names: Vec<_> = leading.chain(BATTLE_HEADINGS).chain(figures).map(cells::text).collect();
        let mut seen = BTreeSet::new();
        if let Some(twin) = names.iter().find(|name| !seen.insert(*name)) {
            let cause = format!("two columns would be called `{twin}`");
            return Err(Problem::new("the results", cause).fix("rename a side or a unit type"));
        }
        Ok(cells::line(&names))
    }
}

/// `point` and the varied paths, unless nothing is varied.
pub(crate) fn point_headings(sweep: &Sweep) -> impl Iterator<Item = &str> {
    (!sweep.axes.is_empty()).then_some("point").into_iter().chain(sweep.axes.iter().map(|axis| axis.heading.as_str()))
}

pub(crate) fn point_cells(sweep: &Sweep, point: usize) -> impl Iterator<Item = String> {
    let number = (!sweep.axes.is_empty()).then(|| point.to_string());
    number.into_iter().chain(sweep.values(point).map(|(_, value)| cells::fact(value)))
}

/// Writes the rows of one point. Text is quoted once, here, and rows add only numbers to it.
pub(crate) struct RowWriter {
    start: Vec<u8>,
    /// The seed and the winner, for each side and for a draw.
    middles: [Vec<u8>; 3],
    /// Each cell's figure and denominator; a unit type that this point lacks has none, and shows 0.
    figures: Vec<Option<(usize, u64)>>,
}

impl RowWriter {
    pub fn new(
        headings: &Headings,
        start: Vec<String>,
        [first, second]: &[String; 2],
        columns: &[Column],
        seed: u64,
    ) -> Self {
        let leading = |texts: Vec<String>| {
            let mut line = if texts.is_empty() { Vec::new() } else { cells::line(texts) };
            line.last_mut().into_iter().for_each(|line_break| *line_break = b',');
            line
        };

        Self {
            start: leading(start),
            middles: [first, second, "draw"].map(|winner| leading(vec![seed.to_string(), cells::text(winner)])),
            figures: headings
                .sources(columns)
                .into_iter()
                .map(|source| source.map(|at| (at, columns[at].denominator)))
                .collect(),
        }
    }

    /// Reads the next row into `row`. `None` unless it is byte for byte what [`Self::write`] gives for `run`.
    pub fn read(&self, rows: &mut impl BufRead, row: &mut Vec<u8>, run: u64, ends: &[&'static str]) -> Option<Outcome> {
        // A varied value may hold a line break, and the rest cannot.
        row.resize(self.start.len(), 0);
        rows.read_exact(row).ok()?;
        let longest = self.middles.iter().map(Vec::len).sum::<usize>()
            + (self.figures.len() + BATTLE_HEADINGS.len()) * LONGEST_CELL;
        rows.by_ref().take(longest as u64).read_until(b'\n', row).ok()?;
        let (_, rest) = std::str::from_utf8(&row[self.start.len()..]).ok()?.trim_end().split_once(',')?;
        let winner = self.middles.iter().position(|middle| rest.as_bytes().starts_with(middle))?;
        let mut cells = rest[self.middles[winner].len()..].split(',');
        let end = cells.next().and_then(|end| ends.iter().find(|known| **known == end))?;
        let (steps, unit_steps) = (cells.next()?.parse().ok()?, cells.next()?.parse().ok()?);
        let mut figures = vec![0; self.figures.iter().flatten().count()];
        for (&(at, denominator), cell) in
            self.figures.iter().zip(cells).filter_map(|(source, cell)| Some((source.as_ref()?, cell)))
        {
            figures[at] =
                if denominator == 1 { cell.parse().ok()? } else { scaled(Exact::parse(cell)?.0, denominator)? };
        }
        let (outcome, mut again) = (
            Outcome::new(Some(winner).filter(|&side| side < 2), end, steps, unit_steps, figures),
            Vec::with_capacity(row.len()),
        );
        self.write(&mut again, run, &outcome);
        (again == *row).then_some(outcome)
    }

    pub fn write(&self, rows: &mut Vec<u8>, run: u64, outcome: &Outcome) {
        let mut digits = itoa::Buffer::new();
        rows.extend(&self.start);
        rows.extend(digits.format(run).as_bytes());
        rows.push(b',');
        rows.extend(&self.middles[outcome.winner.unwrap_or(2)]);
        rows.extend(outcome.end.as_bytes());
        let figures = self
            .figures
            .iter()
            .map(|source| source.map_or((0, 1), |(at, denominator)| (outcome.figures[at], denominator)));
        for (figure, denominator) in [(outcome.steps.into(), 1), (outcome.unit_steps, 1)].into_iter().chain(figures) {
            rows.push(b',');
            match denominator {
                1 => rows.extend(digits.format(figure).as_bytes()),
                _ => rows.extend(Exact::new(figure as i64, denominator as i64).to_string().as_bytes()),
            }
        }
        rows.push(b'\n');
    }
}

/// With any figure that is finer than a cell rounded as its cell is, so that totals are the same when rows are read back.
pub(crate) fn as_written(mut outcome: Outcome, columns: &[Column]) -> Outcome {
    for (figure, column) in outcome.figures.iter_mut().zip(columns).filter(|(_, column)| column.denominator > MILLION) {
        *figure = scaled(Exact::new(*figure as i64, column.denominator as i64), column.denominator).unwrap_or(*figure);
    }
    outcome
}

/// The nearest whole number to a cell's value times `denominator`.
fn scaled(value: Exact, denominator: u64) -> Option<u64> {
    let million = i128::from(MILLION);
    i64::try_from((value.millionths() * i128::from(denominator) + million / 2) / million).ok()?.try_into().ok()
}
