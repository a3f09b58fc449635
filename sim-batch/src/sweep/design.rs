//! A sweep whose points are listed in a table, with a path above each column.

use std::cmp::Reverse;

use sim_core::{Override, Path, Problem, Sheet, tidy};

use crate::sweep::MOST_POINTS;
use crate::sweep::axis::Axis;
use crate::sweep::points::Sweep;

const LAYOUT_ADVICE: &str = "write a path above each column, such as units.knight.defence, and a row for each point";
/// Columns with these headings are for the reader, and vary nothing.
const IGNORED_HEADINGS: [&str; 4] = ["point", "note", "notes", "comment"];

impl Sweep {
    /// The points in a table with a path above each column. `sheets` are the ways of reading the file.
    pub fn from_design(sheets: &[Sheet], file: &str) -> Result<Self, Problem> {
        let refuse = |place: &str, cause: &str| Err(Problem::new(place, cause).fix(LAYOUT_ADVICE));
        let Some((sheet, header)) = find_header(sheets) else { return refuse(file, "the design has no header") };
        let (header_row, headings) = &sheet.rows[header];
        let points: Vec<_> = sheet.rows[header + 1..].iter().filter(|(_, cells)| !is_blank(cells)).collect();
        if !(1..=MOST_POINTS).contains(&points.len()) {
            return refuse(file, &format!("the design has {} points, and needs 1 to {MOST_POINTS}", points.len()));
        }
        let numbers = sheet.number_reader();
        let width = points.iter().map(|(_, cells)| cells.len()).fold(headings.len(), usize::max);
        let mut axes = Vec::new();
        for column in 0..width {
            let heading = cell_at(headings, column);
            let is_empty = heading.is_empty() && points.iter().all(|(_, cells)| cell_at(cells, column).is_empty());
            if is_empty || IGNORED_HEADINGS.contains(&heading.to_lowercase().as_str()) {
                continue;
            }
            let name = sheet.address(*header_row, column);
            if !is_path(heading) {
                return refuse(&name, "this column has no path above it");
            }
            let mut changes = Vec::new();
            for (row, cells) in &points {
                let cell = cell_at(cells, column);
                let address = sheet.address(*row, column);
                let value = numbers.read(cell, || address.clone())?.unwrap_or_else(|| cell.to_owned());
                changes.push(Override::parse(&format!("{address}:"), &format!("{heading}={value}"))?);
            }
            axes.push(Axis::of_changes(&name, heading, changes)?);
        }
        if axes.is_empty() {
            return refuse(file, "the design varies nothing");
        }
        Self::listed(axes)
    }
}

/// The sheet and the index of the header: of the rows with any heading, the first with the most that are clearly paths.
fn find_header(sheets: &[Sheet]) -> Option<(&Sheet, usize)> {
    let mut candidates = Vec::new();
    for sheet in sheets {
        for (index, (_, cells)) in sheet.rows.iter().enumerate() {
            let headings: Vec<_> = cells.iter().filter(|cell| could_be_heading(tidy(cell))).collect();
            if !headings.is_empty() {
                let clear_paths = headings.iter().filter(|heading| heading.contains(['.', '_'])).count();
                candidates.push((sheet, index, clear_paths));
            }
        }
    }
    let (sheet, index, _) = candidates.into_iter().min_by_key(|&(_, _, clear_paths)| Reverse(clear_paths))?;
    Some((sheet, index))
}

/// A title or a sentence would parse as a path too, since a key may hold spaces.
fn could_be_heading(cell: &str) -> bool {
    let is_prose = cell.ends_with('.') || (cell.contains(' ') && !cell.contains('.'));
    cell.starts_with(char::is_alphabetic) && !is_prose && is_path(cell)
}

fn is_path(text: &str) -> bool {
    Path::split_assignment(&format!("{text}=")).is_ok_and(|(_, _, rest)| rest.is_empty())
}

fn cell_at(cells: &[String], column: usize) -> &str {
    cells.get(column).map_or("", |cell| tidy(cell))
}

fn is_blank(cells: &[String]) -> bool {
    cells.iter().all(|cell| tidy(cell).is_empty())
}
