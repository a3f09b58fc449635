//! One sheet of a workbook, or one way of splitting a CSV file, as cells of text.

use std::collections::{BTreeMap, BTreeSet};

use crate::document::problem::Problem;

/// A row's number, from 1, and a column's index, from 0.
pub type CellPosition = (u64, usize);

/// A grid of text as it was read from a file, and what that text does not tell.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// What messages call the sheet.
    pub name: String,
    /// Each row's number as a spreadsheet counts it, from 1, and its cells from column A, [composed](crate::composed).
    pub rows: Vec<(u64, Vec<String>)>,
    /// In full, the number in each of a workbook's numeric cells. The cell's text is what its format shows of it.
    pub values: BTreeMap<CellPosition, String>,
    /// What the file's kind says of its numbers.
    pub numbers: Numbers,
    /// The title on the sheet's tab, which only a workbook's sheets have.
    pub title: Option<String>,
    /// Whether the whole sheet is hidden.
    pub is_hidden: bool,
    /// The numbers of the hidden rows.
    pub hidden_rows: BTreeSet<u64>,
    /// The indices of the hidden columns.
    pub hidden_columns: BTreeSet<usize>,
    /// The cells of merged ranges, but for the first of each. Every cell of a range holds the range's text.
    pub merged: BTreeSet<CellPosition>,
    /// The cells whose text cannot be taken at its word.
    pub doubts: BTreeMap<CellPosition, Doubt>,
    /// An error that is reported only if this sheet is read.
    pub error: Option<Problem>,
}

/// What is known of the decimal mark before looking at the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbers {
    /// The mark is a point, as in a workbook or a file with commas between its cells.
    #[default]
    Point,
    /// The mark may be a comma, as in a file with semicolons or tabs between its cells.
    Unknown,
}

/// Why a cell's text may not be what its author sees or means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// A formula with no result, or with a placeholder for one.
    Uncalculated,
    /// A formula whose result is there, but may not have been calculated.
    MaybeStale,
    /// A date or a time, which spreadsheets make of entries such as 1/3.
    Date,
}

/// A cell's name, such as `C5`. Rows are counted from 1, and columns from 0.
pub fn cell_name(row: u64, column: usize) -> String {
    let mut letters: Vec<_> = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1))
        .map(|rest| (b'A' + (rest % 26) as u8) as char)
        .collect();
    letters.reverse();
    format!("{}{row}", String::from_iter(letters))
}

impl Sheet {
    /// A cell's place, such as `units.csv:5, cell C5`.
    pub fn address(&self, row: u64, column: usize) -> String {
        format!("{}:{row}, cell {}", self.name, cell_name(row, column))
    }
}

/// A cell without stray spaces, invisible characters, or the apostrophe that marks text in a spreadsheet.
pub(super) fn tidy(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || ['\u{feff}', '\u{200b}'].contains(&c));
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(|c: char| "=+-@".contains(c) || c.is_ascii_digit()))
        .unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_lettered_as_in_a_spreadsheet() {
        let sheet = Sheet { name: "s".to_owned(), ..Sheet::default() };
        assert_eq!(
            [25, 26, 702].map(|column| sheet.address(7, column)),
            ["s:7, cell Z7", "s:7, cell AA7", "s:7, cell AAA7"]
        );
    }
}
