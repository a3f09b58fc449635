//! Changing cells of a workbook. Every part of it but their sheets is copied as it is.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};

use quick_xml::events::{BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};
use sim_core::{CellPosition, Exact, cell_name};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::CellEdit;
use crate::load::{WORKBOOK_PART, attribute, find_part, sheet_parts};

type Numbers = BTreeMap<CellPosition, Exact>;

pub fn edited(bytes: &[u8], edits: &[CellEdit]) -> io::Result<Vec<u8>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    let sheets = sheet_parts(&mut zip)?;
    let mut by_part = BTreeMap::<_, Numbers>::new();
    for (cell, number) in edits {
        let part = sheets[cell.sheet].as_ref().and_then(|part| find_part(&zip, part));
        by_part
            .entry(part.ok_or_else(|| io::Error::other("one of its sheets cannot be found"))?)
            .or_default()
            .insert(cell.position, *number);
    }
    let main_part = find_part(&zip, WORKBOOK_PART).filter(|_| !edits.is_empty());
    let mut out = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..zip.len() {
        let mut part = zip.by_index(index)?;
        let numbers = by_part.remove(&index);
        if numbers.is_none() && main_part != Some(index) {
            out.raw_copy_file(part)?;
            continue;
        }
        let mut xml = String::new();
        part.read_to_string(&mut xml)?;
        out.start_file(part.name()?, SimpleFileOptions::DEFAULT)?;
        out.write_all(&numbers.map_or_else(|| asking_for_calculation(&xml), |numbers| with_numbers(&xml, numbers))?)?;
    }
    Ok(out.finish()?.into_inner())
}

/// The workbook's main part, changed so that totals of the new numbers are worked out when it is next opened.
fn asking_for_calculation(xml: &str) -> io::Result<Vec<u8>> {
    let (mut reader, mut out) = (Reader::from_str(xml), Writer::new(Vec::new()));
    loop {
        let mut event = reader.read_event().map_err(io::Error::other)?;
        match &mut event {
            Event::Start(element) | Event::Empty(element) if element.local_name().as_ref() == "calcPr" => {
                *element = without(element, &["fullCalcOnLoad"]).with_attributes([("fullCalcOnLoad", "1")]);
            }
            Event::Eof => return Ok(out.into_inner()),
            _ => {}
        }
        out.write_event(event)?;
    }
}

/// A sheet with the `numbers` in their cells, which keep their styles. An empty cell may not be in the sheet yet.
fn with_numbers(xml: &str, mut numbers: Numbers) -> io::Result<Vec<u8>> {
    let (mut reader, mut out) = (Reader::from_str(xml), Writer::new(Vec::new()));
    let (mut row, mut next_column, mut prefix) = (0, 0, String::new());
    loop {
        let event = reader.read_event().map_err(io::Error::other)?;
        let mut add_empty_cells = |numbers: &mut Numbers, before: usize| {
            let due = numbers.extract_if((row, 0)..(row, before), |_, _| true).collect::<Vec<_>>();
            due.into_iter().try_for_each(|((row, column), number)| {
                let cell =
                    BytesStart::new(format!("{prefix}c")).with_attributes([("r", cell_name(row, column).as_str())]);
                write_number(&mut out, cell, &prefix, number)
            })
        };
        match &event {
            Event::Start(element) | Event::Empty(element) if element.local_name().as_ref() == "row" => {
                row = attribute(element, "r").and_then(|number| number.parse().ok()).unwrap_or(row + 1);
                next_column = 0;
                element.name().as_ref().trim_end_matches("row").clone_into(&mut prefix);
            }
            Event::Start(element) | Event::Empty(element) if element.local_name().as_ref() == "c" => {
                let column = attribute(element, "r").map_or(next_column, |name| column_of(&name));
                next_column = column + 1;
                add_empty_cells(&mut numbers, column)?;
                if let Some(number) = numbers.remove(&(row, column)) {
                    if matches!(event, Event::Start(_)) {
                        let inner = reader.read_to_end(element.name()).map_err(io::Error::other)?;
                        if xml[inner.start as usize..inner.end as usize].contains(&format!("<{prefix}f")) {
                            return Err(io::Error::other(format!(
                                "cell {} has a formula, which a number would replace",
                                cell_name(row, column)
                            )));
                        }
                    }
                    write_number(&mut out, without(element, &["t"]), &prefix, number)?;
                    continue;
                }
            }
            Event::End(element) if element.local_name().as_ref() == "row" => add_empty_cells(&mut numbers, usize::MAX)?,
            Event::Eof if numbers.is_empty() => return Ok(out.into_inner()),
            Event::Eof => return Err(io::Error::other("one of its rows cannot be found")),
            _ => {}
        }
        out.write_event(event)?;
    }
}

fn write_number(out: &mut Writer<Vec<u8>>, cell: BytesStart<'_>, prefix: &str, number: Exact) -> io::Result<()> {
    out.write_event(Event::Start(cell.borrow()))?;
    out.create_element(format!("{prefix}v")).write_text_content(BytesText::new(&number.to_f64().to_string()))?;
    out.write_event(Event::End(cell.to_end()))
}

fn without(element: &BytesStart<'_>, attributes: &[&str]) -> BytesStart<'static> {
    let kept = element.attributes().flatten().filter(|attribute| !attributes.contains(&attribute.key.as_ref()));
    BytesStart::new(element.name().as_ref().to_owned()).with_attributes(kept)
}

/// The column, from 0, of a cell such as `C5`.
fn column_of(name: &str) -> usize {
    let letters =
        name.bytes().take_while(u8::is_ascii_alphabetic).map(|letter| usize::from(letter.to_ascii_uppercase() - b'A'));
    letters.fold(0, |column, letter| column * 26 + letter + 1).saturating_sub(1)
}
