//! What calamine does not tell of a workbook: its unpacked size, its hidden rows and columns,
//! and whether its writer left the formulas to be calculated.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufReader, Read, Seek};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{MOST_COLUMNS, unreadable};

const MOST_UNPACKED_MEBIBYTES: u64 = 100;
/// How the name of the part that lists the sheets ends.
pub const WORKBOOK_PART: &str = "/workbook.xml";

#[derive(Default)]
pub struct Package {
    pub awaits_calculation: bool,
    /// What is hidden on each sheet, in order.
    pub hidden: Vec<Hidden>,
}

#[derive(Default)]
pub struct Hidden {
    pub rows: BTreeSet<u64>,
    pub columns: BTreeSet<usize>,
}

impl Package {
    pub fn read(file: impl Read + Seek) -> io::Result<Self> {
        let mut zip = ZipArchive::new(file).map_err(unreadable)?;
        check_size(&mut zip)?;
        let mut package = Self::default();
        visit(&mut zip, WORKBOOK_PART, |element| {
            package.awaits_calculation |=
                element.local_name().as_ref() == "calcPr" && is_set(element, "fullCalcOnLoad");
        })?;
        for part in sheet_parts(&mut zip)? {
            package.hidden.push(part.map(|part| Hidden::read(&mut zip, &part)).transpose()?.unwrap_or_default());
        }
        Ok(package)
    }
}

/// For each sheet in order, how the name of its part ends.
pub fn sheet_parts(zip: &mut ZipArchive<impl Read + Seek>) -> io::Result<Vec<Option<String>>> {
    let mut parts = BTreeMap::new();
    visit(zip, "/workbook.xml.rels", |element| {
        parts.extend(attribute(element, "Id").zip(attribute(element, "Target")));
    })?;
    let mut sheets = Vec::new();
    visit(zip, WORKBOOK_PART, |element| {
        if element.local_name().as_ref() == "sheet" {
            let part = attribute(element, "id").and_then(|id| parts.remove(&id));
            sheets.push(part.map(|part| part.trim_start_matches(['.', '/']).to_owned()));
        }
    })?;
    Ok(sheets)
}

/// The index of the part whose name ends with `ending`.
pub fn find_part(zip: &ZipArchive<impl Read + Seek>, ending: &str) -> Option<usize> {
    let ending = ending.to_lowercase();
    let is_wanted = |name: &str| name.to_lowercase().replace('\\', "/").ends_with(&ending);
    zip.file_names().position(|name| name.is_ok_and(|name| is_wanted(&name)))
}

impl Hidden {
    fn read(zip: &mut ZipArchive<impl Read + Seek>, part: &str) -> io::Result<Self> {
        let mut hidden = Self::default();
        let mut row: u64 = 0;
        visit(zip, part, |element| {
            let number = |name| attribute(element, name)?.parse::<u32>().ok();
            match element.local_name().as_ref() {
                "row" => {
                    row = number("r").map_or(row + 1, u64::from);
                    if is_set(element, "hidden") {
                        hidden.rows.insert(row);
                    }
                }
                "col" if is_set(element, "hidden") => {
                    let [first, last] = ["min", "max"].map(|name| number(name).unwrap_or(0) as usize);
                    hidden.columns.extend(first.saturating_sub(1)..last.min(MOST_COLUMNS));
                }
                _ => {}
            }
        })?;
        Ok(hidden)
    }
}

/// Refuses a workbook that is too large. All of it is unpacked, since the sizes that it declares may be wrong.
fn check_size(zip: &mut ZipArchive<impl Read + Seek>) -> io::Result<()> {
    let mut left = MOST_UNPACKED_MEBIBYTES << 20;
    for index in 0..zip.len() {
        let part = zip.by_index(index).map_err(unreadable)?;
        let size = match part.size() {
            declared if declared > left => declared,
            _ => io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(unreadable)?,
        };
        left = left.checked_sub(size).ok_or_else(|| {
            io::Error::other(format!(
                "it unpacks to more than the limit of {MOST_UNPACKED_MEBIBYTES} MiB; copy the table to a workbook of its own"
            ))
        })?;
    }
    Ok(())
}

/// Shows `see` each element of the part whose name ends with `ending`, if there is one.
fn visit(zip: &mut ZipArchive<impl Read + Seek>, ending: &str, mut see: impl FnMut(&BytesStart<'_>)) -> io::Result<()> {
    let Some(index) = find_part(zip, ending) else { return Ok(()) };
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(zip.by_index(index).map_err(unreadable)?));
    xml.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    loop {
        match xml.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(element) | Event::Empty(element) => see(&element),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

pub fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name);
    found.map(|attribute| attribute.value.into_owned())
}

fn is_set(element: &BytesStart<'_>, name: &str) -> bool {
    attribute(element, name).is_some_and(|value| value == "1" || value == "true")
}
