//! The table on one sheet, as headings and records, whichever way round it was written.
//!
//! Here a row is one record and a column is one heading's cells, though on a transposed sheet they lie the other way.

use super::numbers::NumberReader;
use super::sheet::{CellPosition, Doubt, Sheet, tidy};
use super::spreadsheet::HeaderLine;
use crate::document::problem::{Place, Problem, shortened};
use crate::document::spelling::{composed, keyword};

const NOTE_HEADINGS: [&str; 9] =
    ["note", "notes", "comment", "comments", "description", "remark", "remarks", "source", "id"];
const TOTALS: [&str; 4] = ["total", "totals", "subtotal", "sum"];
const STATISTICS: [&str; 9] =
    ["average", "averages", "avg", "mean", "median", "stdev", "std_dev", "standard_deviation", "variance"];
/// The labels that mean a summary only beside other such labels. Alone, each may well be somebody's name.
const SUMMARIES_IN_COMPANY: [&str; 7] = ["min", "max", "minimum", "maximum", "count", "std", "sd"];
const RECALCULATE: &str = "open the workbook in a spreadsheet program, recalculate it and save it";

/// A table, and the warnings that reading it has earned so far.
pub struct SheetTable<'a> {
    sheet: &'a Sheet,
    header: HeaderLine,
    numbers: NumberReader,
    pub(super) warnings: Vec<Problem>,
}

/// One cell of a table.
#[derive(Clone, Copy)]
pub struct SheetCell<'a> {
    /// The cell's text, without stray spaces.
    pub text: &'a str,
    position: CellPosition,
}

/// A row below the header that is not blank.
#[derive(Clone, Copy)]
pub struct SheetRow {
    line: usize,
    /// Whether a blank row lies between this row and the first, so that it may be scratch work.
    pub is_after_gap: bool,
}

/// A heading as a keyword, without a unit in brackets or a mark after it: `Melee Attack (d6)*`.
pub fn heading_keyword(cell: &str) -> String {
    // An accent that is not yet composed would be trimmed as punctuation.
    let cell = composed(cell);
    let words = tidy(&cell).split(['(', '[']).next().unwrap_or("").trim_matches(|c: char| !c.is_alphanumeric());
    keyword(&words.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Whether a column with this heading is only for people to read.
pub fn is_note_heading(cell: &str) -> bool {
    NOTE_HEADINGS.contains(&heading_keyword(cell).as_str())
}

impl<'a> SheetTable<'a> {
    pub(super) fn new(sheet: &'a Sheet, header: HeaderLine) -> Result<Self, Problem> {
        if let Some(error) = &sheet.error {
            return Err(error.clone());
        }
        let numbers = NumberReader::new(std::iter::empty(), sheet.numbers);
        Ok(Self { sheet, header, numbers, warnings: Vec::new() })
    }

    /// Learns the decimal mark from the `columns` that hold numbers. A name or a note says nothing of it.
    pub fn learn_decimal_mark(&mut self, rows: &[SheetRow], columns: &[usize]) {
        let cells = rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)));
        self.numbers = NumberReader::new(cells.map(|(row, column)| self.cell(row, column).text), self.sheet.numbers);
    }

    /// What messages call the table's sheet.
    pub(super) fn name(&self) -> &'a str {
        &self.sheet.name
    }

    /// The heading of each column that has one or holds anything, with the column's index.
    pub fn columns(&self, rows: &[SheetRow]) -> Vec<(usize, SheetCell<'a>)> {
        let mut is_used = vec![false; self.length_of(self.header.line)];
        for row in rows {
            is_used.resize(is_used.len().max(self.length_of(row.line)), false);
            for (column, cell) in self.cells_of(row.line).enumerate() {
                is_used[column] |= !cell.text.is_empty() && !self.continues_merge(row.line, column);
            }
        }
        let heading = |column: usize| {
            let cell = self.cell_at(self.header.line, column);
            // A merged heading belongs to the first of its columns.
            let text = if self.continues_merge(self.header.line, column) { "" } else { cell.text };
            (is_used[column] || !text.is_empty()).then_some((column, SheetCell { text, ..cell }))
        };
        (0..is_used.len()).filter_map(heading).collect()
    }

    /// The rows below the header, in the file's order, without blank ones or repeats of the header.
    pub fn rows(&self) -> Vec<SheetRow> {
        let sheet_rows = &self.sheet.rows;
        let lines = match self.header.is_transposed {
            true => sheet_rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0),
            false => sheet_rows.len(),
        };
        let mut rows = Vec::<SheetRow>::new();
        for line in self.header.line + 1..lines {
            let is_heading = |(column, cell): (usize, SheetCell<'_>)| {
                cell.text.is_empty() || cell.text == self.cell_at(self.header.line, column).text
            };
            if !self.cells_of(line).enumerate().all(is_heading) {
                let is_after_gap = rows.last().is_some_and(|last| last.is_after_gap || !self.adjoin(last.line, line));
                rows.push(SheetRow { line, is_after_gap });
            }
        }
        rows
    }

    /// The cell of `row` in `column`. One past the end of a short row is empty.
    pub fn cell(&self, row: SheetRow, column: usize) -> SheetCell<'a> {
        self.cell_at(row.line, column)
    }

    /// Drops the rows of totals, means and the like, with a warning for each.
    /// A row's label is its cell in `label_column`, or else its first words.
    pub fn drop_summaries(&mut self, rows: &mut Vec<SheetRow>, label_column: Option<usize>) -> Result<(), Problem> {
        let mut labelled = Vec::new();
        for row in rows.iter() {
            let own = label_column.map(|column| self.cell(*row, column)).filter(|cell| !cell.text.is_empty());
            let first_words = || self.cells_of(row.line).find(|cell| cell.text.contains(char::is_alphabetic));
            let Some(label) = own.or_else(first_words) else { continue };
            let word = heading_keyword(label.text);
            let is_sure = is_total(&word) || STATISTICS.contains(&word.as_str());
            if is_sure || SUMMARIES_IN_COMPANY.contains(&word.as_str()) {
                labelled.push((row.line, label, is_sure));
            }
        }
        let mut dropped = Vec::new();
        for block in labelled.chunk_by(|one, next| one.0 + 1 == next.0) {
            // The last unit above a total may be a Max or a Count.
            let starts_with_name = !block[0].2 && block.get(1).is_none_or(|next| next.2);
            let block = &block[usize::from(starts_with_name)..];
            let Some(&(last, label, _)) = block.last() else { continue };
            // Troops may be graded Poor, Average and Elite, and points Min, Mean and Max.
            let is_followed = rows.iter().any(|row| row.line == last + 1 && self.adjoin(last, row.line));
            if is_followed && !block.iter().any(|(_, label, _)| is_total(&heading_keyword(label.text))) {
                let cause = format!("the row `{}` is named like a summary, but the table goes on below it", label.text);
                return Err(self.problem(label, cause).fix("rename it; or, if it is one, put a blank row below it"));
            }
            for &(line, label, _) in block {
                let cause = format!("the row `{}` is a summary, and is not read", label.text);
                self.warn(label, cause, "rename it if it is not");
                dropped.push(line);
            }
        }
        rows.retain(|row| dropped.binary_search(&row.line).is_err());
        Ok(())
    }

    /// Refuses a CSV row that runs past its header. It has probably been split inside a cell, which shifts the rest.
    pub fn check_length(&self, row: SheetRow) -> Result<(), Problem> {
        let next = self.cell(row, self.length_of(self.header.line));
        if self.sheet.title.is_some() || next.text.is_empty() {
            return Ok(());
        }
        let fix = "give the column a heading; a cell that holds the separator, like \"2,5\", needs quotes";
        Err(self.problem(next, "this cell has no heading above it").fix(fix))
    }

    /// The cell's text, unless what the sheet shows there is unknown, or is no value.
    pub fn text(&self, cell: SheetCell<'a>) -> Result<&'a str, Problem> {
        match self.sheet.doubts.get(&cell.position) {
            Some(Doubt::Uncalculated) => {
                return Err(self.problem(cell, "this formula was saved without its result").fix(RECALCULATE));
            }
            Some(Doubt::Date) => {
                let fix =
                    "a spreadsheet makes a date of an entry such as 1/3 or 1-2; format the cell as text and retype it";
                return Err(self.problem(cell, format!("this cell holds a date or a time, {}", cell.text)).fix(fix));
            }
            Some(Doubt::MaybeStale) => {
                let problem = self.problem(cell, "the saved result of this formula may not have been calculated");
                return Err(problem.fix(format!("{RECALCULATE}, or type the value in place of the formula")));
            }
            None => {}
        }
        if is_error_value(cell.text) {
            return Err(self.problem(cell, format!("this cell shows the error {}", cell.text)).fix("mend its formula"));
        }
        Ok(cell.text)
    }

    /// Whether the cell is a formula that was saved without its result.
    pub(super) fn is_uncalculated(&self, cell: SheetCell<'_>) -> bool {
        self.sheet.doubts.get(&cell.position) == Some(&Doubt::Uncalculated)
    }

    /// The cell as a plain decimal; `None` if it is no number.
    pub fn number(&self, cell: SheetCell<'_>) -> Result<Option<String>, Problem> {
        if let Some(value) = self.sheet.values.get(&cell.position) {
            return Ok(Some(value.clone()));
        }
        self.numbers.read(cell.text, || self.address(cell)).map_err(|mut problem| {
            problem.place = self.place(cell);
            problem
        })
    }

    /// Whether the row is hidden, or filtered out.
    pub(super) fn is_row_hidden(&self, row: SheetRow) -> bool {
        self.is_hidden(self.cell(row, 0), self.header.is_transposed)
    }

    /// Whether the column under this heading is hidden.
    pub(super) fn is_column_hidden(&self, heading: SheetCell<'_>) -> bool {
        self.is_hidden(heading, !self.header.is_transposed)
    }

    /// Warns of hidden rows and columns. Hiding is mostly a way to look at a table, so they are read all the same.
    pub fn warn_of_hidden(&mut self, rows: &[SheetRow], headings: &[SheetCell<'a>]) {
        let fix = "unhide it, or delete it if it should not count";
        for &heading in headings {
            if self.is_column_hidden(heading) {
                self.warn(heading, format!("the column `{}` is hidden, and is read all the same", heading.text), fix);
            }
        }
        let hidden: Vec<_> = rows.iter().filter(|&&row| self.is_row_hidden(row)).collect();
        if let [first, others @ ..] = &hidden[..] {
            let cause = match others.len() {
                0 => "this row is hidden, and is read all the same".to_owned(),
                more => format!("this row and {more} more are hidden, and are read all the same"),
            };
            self.warn(self.cell(**first, 0), cause, fix);
        }
    }

    /// Warns that a column is not read, if it holds anything. `kind` is what a column must be, such as `stat`.
    pub fn warn_of_ignored(&mut self, rows: &[SheetRow], column: usize, heading: SheetCell<'a>, kind: &str, fix: &str) {
        let mut cells = rows.iter().map(|&row| self.cell(row, column));
        let Some(first) = cells.find(|cell| !cell.text.is_empty()) else { return };
        let is_index = column == 0 && ["0", "1"].contains(&first.text);
        if !heading.text.is_empty() {
            self.warn(heading, format!("the column `{}` is no {kind}, and is ignored", shortened(heading.text)), fix);
        } else if !is_index {
            self.warn(first, "this column has no heading, and is ignored", "head it `notes` to say so");
        }
    }

    /// Adds a warning at a cell.
    pub fn warn(&mut self, cell: SheetCell<'_>, cause: impl Into<String>, fix: &str) {
        self.warnings.push(self.problem(cell, cause).fix(fix));
    }

    /// The table's warnings, in the file's order.
    pub fn into_warnings(mut self) -> Vec<Problem> {
        self.warnings.sort_by_key(|warning| warning.place.source.cell);
        self.warnings
    }

    /// A problem at a cell.
    pub fn problem(&self, cell: SheetCell<'_>, cause: impl Into<String>) -> Problem {
        self.place(cell).problem(cause)
    }

    /// A cell's place, such as `units.csv:5, cell C5`.
    pub fn address(&self, cell: SheetCell<'_>) -> String {
        self.sheet.address(cell.position.0, cell.position.1)
    }

    pub(crate) fn place(&self, cell: SheetCell<'_>) -> Place {
        Place::of_cell(self.address(cell), (self.header.sheet, cell.position.0, cell.position.1))
    }

    /// The index of the table's sheet, and where on it a cell lies.
    pub(super) fn sheet_and_position(&self, cell: SheetCell<'_>) -> (usize, CellPosition) {
        (self.header.sheet, cell.position)
    }

    fn is_hidden(&self, cell: SheetCell<'_>, by_sheet_column: bool) -> bool {
        let (row, column) = cell.position;
        if by_sheet_column {
            self.sheet.hidden_columns.contains(&column)
        } else {
            self.sheet.hidden_rows.contains(&row)
        }
    }

    fn cell_at(&self, line: usize, column: usize) -> SheetCell<'a> {
        let (index, column) = if self.header.is_transposed { (column, line) } else { (line, column) };
        let Some((row, cells)) = self.sheet.rows.get(index) else {
            return SheetCell { text: "", position: (0, 0) };
        };
        SheetCell { text: cells.get(column).map_or("", |cell| tidy(cell)), position: (*row, column) }
    }

    fn length_of(&self, line: usize) -> usize {
        let rows = &self.sheet.rows;
        if self.header.is_transposed { rows.len() } else { rows[line].1.len() }
    }

    fn cells_of(&self, line: usize) -> impl Iterator<Item = SheetCell<'a>> {
        (0..self.length_of(line)).map(move |column| self.cell_at(line, column))
    }

    /// Whether the cell is merged with the one before it in its row.
    fn continues_merge(&self, line: usize, column: usize) -> bool {
        let cell = self.cell_at(line, column);
        column > 0 && self.sheet.merged.contains(&cell.position) && cell.text == self.cell_at(line, column - 1).text
    }

    fn adjoin(&self, line: usize, next: usize) -> bool {
        let rows = &self.sheet.rows;
        if self.header.is_transposed { next == line + 1 } else { rows[next].0 == rows[line].0 + 1 }
    }
}

fn is_total(word: &str) -> bool {
    TOTALS.contains(&word) || word.ends_with("_total")
}

/// Whether `text` is an error: `#REF!` and the like in any language, `#N/A`, `####` or LibreOffice's `Err:502`.
fn is_error_value(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else {
        return text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok());
    };
    let is_shouted =
        rest.ends_with(['!', '?']) && rest.contains(char::is_uppercase) && !rest.contains(char::is_lowercase);
    is_shouted || ["N/A", "NV", "N/D", "Н/Д"].contains(&rest) || rest.starts_with("##")
}
