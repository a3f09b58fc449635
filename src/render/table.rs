//! Plain aligned tables.

use std::fmt;

use comfy_table::CellAlignment;
use comfy_table::presets::NOTHING;

const SPACES_BEFORE_COLUMN: u16 = 2;

/// A table whose columns of numbers are aligned right.
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many of the first columns name a row. On a page they stay in view while the rest scroll.
    pub name_columns: usize,
}

impl Table {
    pub fn new<T: ToString>(headings: impl IntoIterator<Item = T>) -> Self {
        Self { headings: strings(headings), rows: Vec::new(), name_columns: 1 }
    }

    /// The cells that name a row, as one.
    pub fn name_of(&self, row: &[String]) -> String {
        row[..self.name_columns.min(row.len())].join(", ")
    }

    pub fn row<T: ToString>(&mut self, cells: impl IntoIterator<Item = T>) {
        self.rows.push(strings(cells));
    }

    /// For each column, whether it holds only numbers.
    pub fn numeric_columns(&self) -> Vec<bool> {
        let is_numeric = |cell: &String| cell.chars().all(|c| c.is_ascii_digit() || " .,%±+-()*".contains(c));
        (0..self.headings.len())
            .map(|column| self.rows.iter().filter_map(|row| row.get(column)).all(is_numeric))
            .collect()
    }
}

fn strings<T: ToString>(cells: impl IntoIterator<Item = T>) -> Vec<String> {
    cells.into_iter().map(|cell| cell.to_string()).collect()
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(NOTHING).set_header(&self.headings).add_rows(&self.rows);
        for (column, is_numeric) in table.column_iter_mut().zip(self.numeric_columns()) {
            column.set_padding((SPACES_BEFORE_COLUMN, 0));
            column.set_cell_alignment(if is_numeric { CellAlignment::Right } else { CellAlignment::Left });
        }
        writeln!(f, "{}", table.trim_fmt())
    }
}
