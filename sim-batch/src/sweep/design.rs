//! A sweep whose points are listed in a table, with a path above each column.

use sim_core::{
    Draft, Override, Path, Problem, SheetCell, SheetChoice, SheetRow, SheetTable, Spreadsheet, TableSearch, TopKeys,
    heading_keyword, is_note_heading,
};

use crate::sweep::MOST_POINTS;
use crate::sweep::axis::Axis;
use crate::sweep::points::Sweep;

const LAYOUT_ADVICE: &str = "write a path above each column, such as units.knight.defence, and a row for each point";
/// Columns with these headings number the points, and vary nothing. The last is what pandas calls its index.
const INDEX_HEADINGS: [&str; 4] = ["point", "index", "no", "unnamed:_0"];

/// How a design is to be read.
pub struct DesignRequest<'a> {
    /// The title of the design's sheet, if the file is a workbook.
    pub sheet: Option<&'a str>,
    /// The fix for a workbook with several designs.
    pub choice_advice: &'a str,
    /// The scenario, so that a heading may have its names in another case.
    pub draft: Option<&'a Draft>,
}

/// A column that varies a path.
struct PathColumn<'a> {
    index: usize,
    heading: SheetCell<'a>,
    path: String,
    changes: Vec<Override>,
}

impl Sweep {
    /// The points in a table with a path above each column, and the warnings that reading it earned.
    pub fn read_design(file: &Spreadsheet, request: &DesignRequest<'_>) -> Result<(Self, Vec<Problem>), Problem> {
        let refuse = |cause: &str| Err(Problem::new(&file.name, cause).fix(LAYOUT_ADVICE));
        let keys = TopKeys::of_every_rule_set();
        let search = TableSearch {
            noun: "design",
            count_headings: &|cells| count_paths(cells, &keys),
            header_advice: LAYOUT_ADVICE,
            choice_advice: request.choice_advice,
        };
        let choice = request.sheet.map_or(SheetChoice::Best, |title| SheetChoice::Named(vec![title.to_owned()]));
        let mut table = file.tables(&choice, &search)?.swap_remove(0);
        let mut rows = table.rows();
        table.drop_summaries(&mut rows, None);
        let mut columns = path_columns(&mut table, &rows, &keys, request.draft)?;
        if columns.is_empty() {
            return refuse("the design varies nothing");
        }
        rows.retain(|&row| is_point(&mut table, row, &columns));
        if !(1..=MOST_POINTS).contains(&rows.len()) {
            return refuse(&format!("the design has {} points, and needs 1 to {MOST_POINTS}", rows.len()));
        }
        for &row in &rows {
            table.check_length(row)?;
            for column in &mut columns {
                let cell = table.cell(row, column.index);
                let text = table.text(cell)?;
                if text.is_empty() {
                    let cause = format!("this point has no value for `{}`", column.path);
                    return Err(table.problem(cell, cause).fix("fill in the cell, or clear the row"));
                }
                let value = table.number(cell)?.unwrap_or_else(|| text.to_owned());
                let place = format!("{}:", table.address(cell));
                column.changes.push(Override::parse(&place, &format!("{}={value}", column.path))?);
            }
        }
        table.warn_of_hidden(&rows, &columns.iter().map(|column| column.heading).collect::<Vec<_>>());
        let axis =
            |column: PathColumn<'_>| Axis::of_changes(&table.address(column.heading), &column.path, column.changes);
        let axes = columns.into_iter().map(axis).collect::<Result<_, _>>()?;
        Ok((Self::listed(axes)?, table.into_warnings()))
    }
}

/// How many of `cells` are surely paths; `None` if none could be. Only one that starts with a scenario's key is sure:
/// `a.csv` and `light_forest` are values, and `Units` is a title.
fn count_paths(cells: &[&str], keys: &TopKeys) -> Option<usize> {
    let mut count = None;
    for cell in cells {
        let Some(path) = path_in(cell) else { continue };
        if keys.start(&path) || looks_dotted(cell) {
            let is_sure = keys.start(&path) && (path.to_string().contains(['.', '_']) || path == Path::of(&["roster"]));
            *count.get_or_insert(0) += usize::from(is_sure);
        }
    }
    count
}

fn path_columns<'a>(
    table: &mut SheetTable<'a>,
    rows: &[SheetRow],
    keys: &TopKeys,
    draft: Option<&Draft>,
) -> Result<Vec<PathColumn<'a>>, Problem> {
    let mut columns = Vec::new();
    for (index, heading) in table.columns(rows) {
        let text = table.text(heading)?;
        // A misspelt path is kept, so that it is refused with the right suggestion.
        let path = path_in(text).filter(|path| keys.start(path) || keys.nearly_start(path) || looks_dotted(text));
        let is_for_people = is_note_heading(text) || INDEX_HEADINGS.contains(&heading_keyword(text).as_str());
        match path {
            Some(path) if keys.start(&path) || !is_for_people => {
                let respelt = draft.map(|draft| draft.respell(&path)).filter(|respelt| *respelt != path);
                let path = respelt.map_or_else(|| without_unit(text).to_owned(), |path| path.to_string());
                columns.push(PathColumn { index, heading, path, changes: Vec::new() });
            }
            _ if is_for_people || text == "#" => {}
            _ if looks_dotted(text) => {
                return Err(table.problem(heading, "this heading is not a path").fix(LAYOUT_ADVICE));
            }
            _ => table.warn_of_ignored(rows, index, heading, "path", "head it `notes` to say so"),
        }
    }
    Ok(columns)
}

/// Whether the row is a point. Notes and scratch work below the table earn a warning.
fn is_point<'a>(table: &mut SheetTable<'a>, row: SheetRow, columns: &[PathColumn<'a>]) -> bool {
    let cells = columns.iter().map(|column| table.cell(row, column.index));
    let filled: Vec<_> = cells.filter(|cell| !cell.text.is_empty()).collect();
    let is_point = filled.len() == columns.len() || (!filled.is_empty() && !row.is_after_gap);
    if !is_point {
        let cell = filled.first().copied().unwrap_or_else(|| table.cell(row, columns[0].index));
        table.warn(cell, "this row is not read as a point", "a point has a value under every path");
    }
    is_point
}

fn path_in(heading: &str) -> Option<Path> {
    let assignment = format!("{}=", without_unit(heading));
    let (path, _, rest) = Path::split_assignment(&assignment).ok()?;
    rest.is_empty().then_some(path)
}

/// A heading without its unit, as in `units.knight.cost (gold)`. A percent sign there would change what the cells mean,
/// so it is left to be refused.
fn without_unit(heading: &str) -> &str {
    match heading.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((path, unit)) if !unit.contains('%') => path.trim_end(),
        _ => heading,
    }
}

/// Whether `cell` has a dot between words, unlike the one that ends a sentence or an abbreviation.
fn looks_dotted(cell: &str) -> bool {
    let is_joined = cell.split_once('.').is_some_and(|(_, rest)| rest.starts_with(|c: char| !c.is_whitespace()));
    cell.starts_with(char::is_alphabetic) && is_joined
}
