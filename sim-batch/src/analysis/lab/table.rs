//! The result of an analysis as a table, in which each column is declared with its heading and its value.

use crate::error::Error;
use crate::files::cells::{self, Cell};
use crate::files::output::Output;

/// The result of an analysis, as a table.
pub trait Tabular {
    /// The headings, and the cells of each row.
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>);

    /// Writes the table as CSV.
    fn write_table(&self, out: &mut Output) -> Result<(), Error> {
        let (headings, rows) = self.table();
        out.write(&cells::line(headings))?;
        rows.into_iter().try_for_each(|row| out.write(&cells::line(row)))
    }
}

/// A table with a row for each of some items, built a column at a time.
pub(in crate::analysis) struct TableBuilder<T> {
    items: Vec<T>,
    headings: Vec<&'static str>,
    rows: Vec<Vec<Cell>>,
}

impl<T: Copy> TableBuilder<T> {
    pub fn new(items: impl IntoIterator<Item = T>) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        Self { rows: items.iter().map(|_| Vec::new()).collect(), items, headings: Vec::new() }
    }

    pub fn column<C: Into<Cell>>(mut self, heading: &'static str, value: impl Fn(T) -> C) -> Self {
        self.headings.push(heading);
        for (row, &item) in self.rows.iter_mut().zip(&self.items) {
            row.push(value(item).into());
        }
        self
    }

    pub fn finish(self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        (self.headings, self.rows)
    }
}
