//! A designer's own spreadsheet, written again with some numbers changed and every other cell as it was.

mod text;
mod workbook;

use std::path::Path;
use std::{fs, io};

use sim_core::{Exact, Problem, RosterCell};

use crate::load::{TEXT_SHEETS, WORKBOOKS, has_extension};

/// A cell, and the number that it is to hold.
pub type CellEdit = (RosterCell, Exact);

/// A spreadsheet's file, as it was when the command began.
pub struct Original {
    bytes: Vec<u8>,
    is_workbook: bool,
}

impl Original {
    /// `None` unless `source` is a spreadsheet, and `target` is to be one of the same kind.
    pub fn read(source: &Path, target: &Path) -> Result<Option<Self>, Problem> {
        let are_both = |kind: &[&str]| [source, target].iter().all(|path| has_extension(path, kind));
        let is_workbook = WORKBOOKS.iter().any(|&extension| are_both(&[extension]));
        if !is_workbook && !are_both(&TEXT_SHEETS) {
            return Ok(None);
        }
        let unreadable =
            |error| Problem::new(source.display().to_string(), format!("cannot read this roster: {error}"));
        Ok(Some(Self { bytes: fs::read(source).map_err(unreadable)?, is_workbook }))
    }

    pub fn edited(&self, edits: &[CellEdit]) -> io::Result<Vec<u8>> {
        if self.is_workbook { workbook::edited(&self.bytes, edits) } else { text::edited(&self.bytes, edits) }
    }
}
