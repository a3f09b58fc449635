//! A designer's own roster, written again with some numbers changed and all else as it was.

mod text;
mod toml;
mod workbook;

use std::path::Path as FilePath;
use std::{fs, io};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use sim_core::{Exact, Path, Problem, RosterCell, Scenario};

use crate::load::{TEXT_SHEETS, WORKBOOKS, decode, has_extension};

/// A cell, and the number that it is to hold.
type CellEdit = (RosterCell, Exact);

enum Kind {
    Text,
    Toml,
    Workbook,
}

/// A roster's file, as it was when the command began.
pub struct Original {
    bytes: Vec<u8>,
    kind: Kind,
}

impl Original {
    /// `None` unless `target` is to be the same kind of file as `source`.
    pub fn read(source: &FilePath, target: &FilePath) -> Result<Option<Self>, Problem> {
        let are_both = |kind: &[&str]| [source, target].iter().all(|path| has_extension(path, kind));
        let kind = if WORKBOOKS.iter().any(|&extension| are_both(&[extension])) {
            Kind::Workbook
        } else if are_both(&TEXT_SHEETS) {
            Kind::Text
        } else if are_both(&["toml"]) {
            Kind::Toml
        } else {
            return Ok(None);
        };
        let unreadable =
            |error| Problem::new(source.display().to_string(), format!("cannot read this roster: {error}"));
        Ok(Some(Self { bytes: fs::read(source).map_err(unreadable)?, kind }))
    }

    /// The file with each number at its path, which is of a unit type of the `scenario`. `None` if it has no place for one.
    pub fn edited(&self, scenario: &Scenario, numbers: &[(&Path, Exact)]) -> io::Result<Option<Vec<u8>>> {
        let edit = |&(path, number): &(&Path, Exact)| {
            let ["units", unit, ref keys @ ..] = path.keys()[..] else { return None };
            Some((scenario.sheet_cell(unit, keys)?, number))
        };
        let edits: Option<Vec<_>> = numbers.iter().map(edit).collect();
        if matches!(self.kind, Kind::Workbook) {
            return edits.map(|edits| workbook::edited(&self.bytes, &edits)).transpose();
        }
        let (text, encoding) = decode(&self.bytes)?;
        let text = match self.kind {
            Kind::Toml => toml::edited(&text, numbers),
            _ => edits.and_then(|edits| text::edited(text, &edits)),
        };
        let mark = &self.bytes[..Encoding::for_bom(&self.bytes).map_or(0, |(_, length)| length)];
        Ok(text.map(|text| [mark, &encoded(&text, encoding)].concat()))
    }
}

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    // The library reads UTF-16, and does not write it.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}
