//! A command's result in words and tables, for the terminal and for pages alike.

use std::fmt;

use super::table::Table;

pub struct Report {
    pub passages: Vec<Passage>,
    /// The answer, in a line.
    pub verdict: String,
}

pub enum Passage {
    Lines(Vec<String>),
    Table(Table),
}

impl Report {
    pub fn new(verdict: String) -> Self {
        Self { passages: Vec::new(), verdict }
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        self.lines([text.into()])
    }

    /// Adds a paragraph of `lines`, unless there are none.
    pub fn lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        let lines = Vec::from_iter(lines);
        if !lines.is_empty() {
            self.passages.push(Passage::Lines(lines));
        }
        self
    }

    pub fn table(mut self, table: Table) -> Self {
        self.passages.push(Passage::Table(table));
        self
    }

    pub fn table_unless_empty(self, table: Table) -> Self {
        if table.rows.is_empty() { self } else { self.table(table) }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for passage in &self.passages {
            match passage {
                Passage::Lines(lines) => writeln!(f, "{}\n", lines.join("\n"))?,
                Passage::Table(table) => writeln!(f, "{table}")?,
            }
        }
        writeln!(f, "{}", self.verdict)
    }
}
