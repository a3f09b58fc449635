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
/// A heading that starts with one of these, such as `Total cost`, is its author's own arithmetic.
const DERIVED: [&str; 5] = ["total", "sum", "mean", "average", "expected"];
/// No key has more words.
const MOST_WORDS: usize = 6;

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
    /// The path, if its values are words. Those stay as they were typed, even `007`.
    text_path: Option<Path>,
    changes: Vec<Override>,
}

impl PathColumn<'_> {
    fn change(&self, table: &SheetTable<'_>, cell: SheetCell<'_>) -> Result<Override, Problem> {
        let place = format!("{}:", table.address(cell));
        let assignment = |value: &str| format!("{}={value}", self.path);
        let is_toml = cell.text.starts_with(['[', '{', '"', '\'']);
        if let Some(path) = self.text_path.as_ref().filter(|_| !is_toml) {
            return Ok(Override::new(path.clone(), cell.text)?.called(format!("{place} {}", assignment(cell.text))));
        }
        let flag = ["true", "false"].into_iter().find(|flag| flag.eq_ignore_ascii_case(cell.text));
        Override::parse(&place, &assignment(table.number(cell)?.as_deref().or(flag).unwrap_or(cell.text)))
    }
}

impl Sweep {
    /// The points in a table with a path above each column, and the warnings that reading it earned.
    pub fn read_design(file: &Spreadsheet, request: &DesignRequest<'_>) -> Result<(Self, Vec<Problem>), Problem> {
        let refuse = |cause: &str| Err(Problem::new(&file.name, cause).fix(LAYOUT_ADVICE));
        let keys = TopKeys::of_every_rule_set();
        let search = TableSearch {
            noun: "design",
            count_headings: &|cells| count_paths(cells, &keys),
            is_complete: &|_| true,
            header_advice: LAYOUT_ADVICE,
            choice_advice: request.choice_advice,
        };
        let choice = request.sheet.map_or(SheetChoice::Best, |title| SheetChoice::Named(vec![title.to_owned()]));
        let mut table = file.tables(&choice, &search)?.swap_remove(0);
        let mut rows = table.rows();
        table.drop_summaries(&mut rows, None)?;
        let mut columns = path_columns(&mut table, &rows, &keys, request.draft)?;
        if columns.is_empty() {
            return refuse("the design varies nothing");
        }
        let numeric: Vec<_> =
            columns.iter().filter(|column| column.text_path.is_none()).map(|column| column.index).collect();
        table.learn_decimal_mark(&rows, &numeric);
        let mut is_first = true;
        rows.retain(|&row| is_point(&mut table, row, &columns, std::mem::take(&mut is_first)));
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
                column.changes.push(column.change(&table, cell)?);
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
    for cell in cells.iter().map(|cell| uncommented(cell)) {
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
        let text = uncommented(table.text(heading)?);
        // A misspelt path is kept, so that it is refused with the right suggestion.
        let path = path_in(text).filter(|path| keys.start(path) || keys.nearly_start(path) || looks_dotted(text));
        let is_for_people = is_note_heading(text) || INDEX_HEADINGS.contains(&heading_keyword(text).as_str());
        match path {
            Some(path) if keys.start(&path) || !is_for_people => {
                let respelt = draft.map(|draft| draft.respell(&path)).filter(|respelt| *respelt != path);
                let text_path = Some(respelt.clone().unwrap_or(path)).filter(|path| keys.takes_text(path));
                let path = respelt.map_or_else(|| without_unit(text).to_owned(), |path| path.to_string());
                columns.push(PathColumn { index, heading, path, text_path, changes: Vec::new() });
            }
            _ if is_for_people || text == "#" => {}
            _ if looks_like_path(text, keys) => {
                let fix = format!("{LAYOUT_ADVICE}; if this column is only a note, head it `notes`");
                return Err(table.problem(heading, format!("the heading `{text}` is not a path")).fix(fix));
            }
            _ => table.warn_of_ignored(rows, index, heading, "path", "head it `notes` to say so"),
        }
    }
    Ok(columns)
}

/// Whether the row is a point. A row of units under the header, and scratch work below the table, earn a warning.
fn is_point<'a>(table: &mut SheetTable<'a>, row: SheetRow, columns: &[PathColumn<'a>], is_first: bool) -> bool {
    let cells = columns.iter().map(|column| (table.cell(row, column.index), column.text_path.is_none()));
    let filled: Vec<_> = cells.filter(|(cell, _)| !cell.text.is_empty()).collect();
    let numeric = filled.iter().filter(|(_, is_numeric)| *is_numeric);
    let are_numbers: Vec<_> = numeric.map(|(cell, _)| !matches!(table.number(*cell), Ok(None))).collect();
    // Numbers where they belong make a point with something missing, wherever the row stands.
    let is_point = match (are_numbers.contains(&true), are_numbers.contains(&false)) {
        _ if filled.len() == columns.len() => true,
        (true, false) => true,
        (false, true) if is_first => false,
        _ => !filled.is_empty() && !row.is_after_gap,
    };
    if !is_point {
        let cell = filled.first().map_or_else(|| table.cell(row, columns[0].index), |(cell, _)| *cell);
        table.warn(cell, "this row is not read as a point", "a point has a value under every path");
    }
    is_point
}

/// A heading without the `# ` that NumPy writes before the first.
fn uncommented(heading: &str) -> &str {
    Some(heading.trim_start_matches('#').trim_start()).filter(|rest| !rest.is_empty()).unwrap_or(heading)
}

/// Whether a heading that is no path was meant for one, as `*units.knight.cost`, `knight attack` and `terrain` were.
fn looks_like_path(heading: &str, keys: &TopKeys) -> bool {
    let spelt = heading_keyword(heading);
    let words: Vec<_> = spelt.split(|sign: char| !sign.is_alphanumeric()).collect();
    let is_key = |word: String| word == "terrain" || keys.ends_path(&word);
    let ends_in_key = (0..words.len().min(MOST_WORDS)).any(|more| is_key(words[words.len() - 1 - more..].join("_")));
    looks_dotted(heading.trim_start_matches(|sign: char| !sign.is_alphanumeric()))
        || (ends_in_key && !DERIVED.contains(&words[0]))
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
