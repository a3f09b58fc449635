//! Sweeps whose points are not a grid: a Latin hypercube, or a list from a file.

use sim_core::{Dice, Draft, Exact, Override, Path, Problem, Purpose, Sheet, tidy};

use crate::sweep::{Axis, Level, MOST_POINTS};
use crate::{Error, Sweep};

/// A path with the ends of a range of numbers.
#[derive(Clone, Debug)]
pub struct Span {
    /// The path as it was typed.
    pub(crate) heading: String,
    pub(crate) path: Path,
    /// In millionths.
    pub(crate) ends: [i64; 2],
    pub(crate) is_whole: bool,
    pub(crate) flag: &'static str,
}

impl Span {
    /// Reads `PATH=LOW..HIGH`, and checks that `draft` can take both ends.
    pub fn parse(flag: &'static str, text: &str, draft: &Draft) -> Result<Self, Error> {
        let malformed = |cause: &str| {
            Problem::new(format!("{flag} {text}"), cause).fix("write PATH=LOW..HIGH, as in units.knight.defence=4..12")
        };
        let (path, heading, range) = Path::split_assignment(text).map_err(|cause| malformed(&cause))?;
        let ends = ends_of(range).ok_or_else(|| malformed("this is not a range of numbers"))?;
        if ends[0] >= ends[1] {
            return Err(malformed("the range is empty, or runs backwards").into());
        }
        let mut span = Self { heading: heading.to_owned(), path, ends, is_whole: false, flag };
        for end in ends {
            span.is_whole = draft.compile_with(&[span.change(end)?])?.is_whole(&span.path);
        }
        Ok(span)
    }

    pub(crate) fn change(&self, millionths: i64) -> Result<Override, Problem> {
        Override::parse(self.flag, &format!("{}={}", self.heading, Exact::from_millionths(millionths)))
    }

    /// The finest difference worth trying: 1, or a power of ten about a thousandth of the range.
    pub(crate) fn grain(&self) -> i64 {
        if self.is_whole { 1_000_000 } else { 10_i64.pow(((self.ends[1] - self.ends[0]) / 1000).max(1).ilog10()) }
    }

    /// The value `part / whole` of the way along, to the nearest grain.
    pub(crate) fn at(&self, part: u64, whole: u64) -> i64 {
        let (width, grain) = (i128::from(self.ends[1] - self.ends[0]), i128::from(self.grain()));
        let grains = (2 * width * i128::from(part) / i128::from(whole) + grain) / (2 * grain);
        if part == whole { self.ends[1] } else { self.ends[0] + (grains * grain).min(width) as i64 }
    }
}

fn ends_of(range: &str) -> Option<[i64; 2]> {
    let end = |text: &str| {
        Exact::parse(text.trim()).map(|(end, _)| end.millionths() as i64).filter(|end| end.abs() < i64::MAX / 4)
    };
    let (low, high) = range.split_once("..").filter(|(_, high)| !high.starts_with('.'))?;
    Some([end(low)?, end(high)?])
}

impl Sweep {
    /// A Latin hypercube of `points` points over each `PATH=VALUES`: every path is cut into that many
    /// equal parts, and each part is tried once. A plain range of a fractional value is continuous.
    pub fn latin_hypercube(vary: &[String], points: usize, seed: u64, draft: &Draft) -> Result<Self, Error> {
        if !(1..=MOST_POINTS).contains(&points) {
            return Err(Problem::new(
                format!("--sample {points}"),
                format!("a sweep has from 1 to {MOST_POINTS} points"),
            )
            .into());
        }
        const WITHIN_PART: u64 = 1 << 20;
        let (mut axes, whole) = (Vec::new(), points as u64 * WITHIN_PART);
        for (text, stream) in vary.iter().zip(0..) {
            let mut dice = Dice::new(seed, Purpose::Design, stream);
            let mut parts: Vec<_> =
                (0..points as u64).map(|part| part * WITHIN_PART + dice.below(WITHIN_PART)).collect();
            dice.shuffle(&mut parts);
            let is_plain_range = Path::split_assignment(text).is_ok_and(|(_, _, values)| ends_of(values).is_some());
            let Some(span) = is_plain_range.then(|| Span::parse("--vary", text, draft)).transpose()? else {
                let axis = Axis::parse(text)?;
                let level = |part: u64| axis.levels[(part * axis.levels.len() as u64 / whole) as usize].clone();
                axes.push(Axis { levels: parts.into_iter().map(level).collect(), ..axis });
                continue;
            };
            let grain = if span.is_whole { span.grain() } else { 1 };
            let choices = ((span.ends[1] - span.ends[0]) / grain + 1) as u128;
            let value = |part: u64| span.ends[0] + (u128::from(part) * choices / u128::from(whole)) as i64 * grain;
            let levels =
                parts.into_iter().map(|part| span.change(value(part)).map(Level::new)).collect::<Result<_, _>>()?;
            axes.push(Axis { heading: span.heading.clone(), path: span.path, levels, flag: format!("--vary {text}") });
        }
        Ok(Self::listed(axes)?)
    }

    /// The points in a table with a path above each column. `sheets` are the ways of reading the file.
    pub fn from_design(sheets: &[Sheet], file: &str) -> Result<Self, Problem> {
        let is_path = |cell: &String| {
            let cell = tidy(cell);
            cell.starts_with(char::is_alphabetic)
                && !cell.ends_with('.')
                && (cell.contains('.') || !cell.contains(' '))
                && path_of(cell).is_some()
        };
        let paths_in = |cells: &[String]| {
            (cells.iter().filter(|cell| is_path(cell) && cell.contains(['.', '_'])).count(), cells.iter().any(is_path))
        };
        let rows = sheets.iter().flat_map(|sheet| (0..sheet.rows.len()).map(move |index| (sheet, index)));
        let header = rows
            .filter(|(sheet, index)| paths_in(&sheet.rows[*index].1).1)
            .min_by_key(|(sheet, index)| std::cmp::Reverse(paths_in(&sheet.rows[*index].1).0));
        let fix = "write a path above each column, such as units.knight.defence, and a row for each point";
        let (sheet, header) = header.ok_or_else(|| Problem::new(file, "the design has no header").fix(fix))?;
        let ((header_row, headings), numbers) = (&sheet.rows[header], sheet.number_reader());
        let points: Vec<_> =
            sheet.rows[header + 1..].iter().filter(|row| row.1.iter().any(|cell| !tidy(cell).is_empty())).collect();
        if !(1..=MOST_POINTS).contains(&points.len()) {
            return Err(Problem::new(
                file,
                format!("the design has {} points, and needs 1 to {MOST_POINTS}", points.len()),
            )
            .fix(fix));
        }
        let mut axes = Vec::new();
        for column in 0..points.iter().map(|row| row.1.len()).max().unwrap_or(0).max(headings.len()) {
            let cell_of = |cells: &'_ [String]| cells.get(column).map_or(String::new(), |cell| tidy(cell).to_owned());
            let (heading, flag) = (cell_of(headings), sheet.address(*header_row, column));
            let is_empty = heading.is_empty() && points.iter().all(|row| cell_of(&row.1).is_empty());
            if is_empty || ["point", "note", "notes", "comment"].contains(&heading.to_lowercase().as_str()) {
                continue;
            }
            let path =
                path_of(&heading).ok_or_else(|| Problem::new(&flag, "this column has no path above it").fix(fix))?;
            let level = |(row, cells): &&(u64, Vec<String>)| {
                let (cell, address) = (cell_of(cells), sheet.address(*row, column));
                let value = numbers.read(&cell, || address.clone())?.unwrap_or(cell);
                Override::parse(&format!("{address}:"), &format!("{heading}={value}")).map(Level::new)
            };
            axes.push(Axis { levels: points.iter().map(level).collect::<Result<_, _>>()?, heading, path, flag });
        }
        if axes.is_empty() {
            return Err(Problem::new(file, "the design varies nothing").fix(fix));
        }
        Self::listed(axes)
    }
}

fn path_of(heading: &str) -> Option<Path> {
    Path::split_assignment(&format!("{heading}=")).ok().filter(|(_, _, rest)| rest.is_empty()).map(|(path, _, _)| path)
}
