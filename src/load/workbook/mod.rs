//! Reading a workbook's sheets as the text that they show.

pub(super) mod package;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Read, Seek};

use calamine::{DataRef, DataType, Dimensions, Reader, SheetVisible, Xlsx, XlsxError};
use sim_core::{Doubt, Numbers, Sheet, Spreadsheet, composed};
use ssfmt::{DateSystem, FormatOptions};

use self::package::Package;

const MOST_CELLS: usize = 2_000_000;
const MOST_COLUMNS: usize = 1000;
/// The most text in all the cells together. One long text can be shared by any number of cells.
const MOST_TEXT_MEBIBYTES: usize = 100;

type Rows = BTreeMap<u64, Vec<String>>;

/// Every sheet of a workbook, which messages call `name`.
pub fn read(name: &str, mut file: impl Read + Seek) -> io::Result<Spreadsheet> {
    let package = Package::read(&mut file)?;
    file.rewind()?;
    let mut workbook = Xlsx::new(file).map_err(unreadable)?;
    let date_system = if workbook.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let mut reader = SheetReader { awaits_calculation: package.awaits_calculation, options, cells: 0, text_bytes: 0 };
    let mut hidden = package.hidden.into_iter();
    let mut sheets = Vec::new();
    for metadata in workbook.sheets_metadata().to_vec() {
        let hidden = hidden.next().unwrap_or_default();
        let name = format!("{name} (sheet {})", metadata.name);
        let mut sheet = Sheet { name, numbers: Numbers::Point, ..Sheet::default() };
        sheet.is_hidden = metadata.visible != SheetVisible::Visible;
        sheet.hidden_rows = hidden.rows;
        sheet.hidden_columns = hidden.columns;
        reader.fill(&mut sheet, &mut workbook, &metadata.name)?;
        sheet.title = Some(metadata.name);
        sheets.push(sheet);
    }
    Ok(Spreadsheet { name: name.to_owned(), sheets })
}

fn unreadable(error: impl Display) -> io::Error {
    io::Error::other(format!("it is not a workbook that can be read ({error}); save it as xlsx, with no password"))
}

/// Reads the sheets of one workbook, and counts what they hold against the limits.
struct SheetReader {
    awaits_calculation: bool,
    options: FormatOptions,
    cells: usize,
    text_bytes: usize,
}

impl SheetReader {
    /// Reads one sheet's cells. They are taken one by one, since a far-off cell would make a whole range enormous.
    fn fill(&mut self, sheet: &mut Sheet, workbook: &mut Xlsx<impl Read + Seek>, title: &str) -> io::Result<()> {
        let mut cells = match workbook.worksheet_cells_reader(title) {
            // A chart on a sheet of its own has no cells.
            Err(XlsxError::NotAWorksheet(_)) => return Ok(()),
            other => other.map_err(unreadable)?,
        };
        let mut style_ids = BTreeMap::new();
        while let Some((row, column, style)) = cells.next_style_id().map_err(unreadable)? {
            style_ids.insert((row, column), style);
        }
        drop(cells);
        let mut cells = workbook.worksheet_cells_reader(title).map_err(unreadable)?;
        let mut rows = Rows::new();
        let mut zeros = Vec::new();
        let mut has_results = false;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            let position = (u64::from(cell.pos.0) + 1, cell.pos.1 as usize);
            if position.1 >= MOST_COLUMNS {
                continue;
            }
            let mut text = plain_text(&cell.value);
            let is_formula = cell.formula.is_some();
            let doubt = self.doubt_of(&cell.value, &text, is_formula);
            if doubt == Some(Doubt::Uncalculated) {
                "(formula)".clone_into(&mut text);
            } else if is_formula && text == "0" {
                zeros.push(position);
            } else {
                has_results |= is_formula;
            }
            if doubt != Some(Doubt::Uncalculated) {
                if let DataRef::Float(_) | DataRef::Int(_) = cell.value {
                    sheet.values.insert(position, text.clone());
                }
                let format = style_ids.get(&cell.pos).and_then(|&style| cells.styles()[style].number_format.as_ref());
                text = format.and_then(|format| self.formatted(&cell.value, &format.format_code)).unwrap_or(text);
            }
            sheet.doubts.extend(doubt.map(|doubt| (position, doubt)));
            if !text.is_empty() {
                self.set(rows.entry(position.0).or_default(), position.1, composed(&text))?;
            }
        }
        drop(cells);
        // Some programs keep placeholders when they save a workbook again, and drop the request to calculate them.
        if !has_results {
            sheet.doubts.extend(zeros.into_iter().map(|position| (position, Doubt::MaybeStale)));
        }
        let width = rows.values().map(Vec::len).max().unwrap_or(0);
        for range in workbook.merge_cells_by_sheet_name(title).map_err(unreadable)? {
            self.spread(sheet, &mut rows, range, width)?;
        }
        sheet.rows = rows.into_iter().collect();
        Ok(())
    }

    /// What a number or a date shows in a format; `None` if that has no figure, as where a dash stands for 0.
    fn formatted(&self, value: &DataRef<'_>, format: &str) -> Option<String> {
        let number = match value {
            _ if format.eq_ignore_ascii_case("general") => return None,
            DataRef::DateTime(date) => date.as_f64(),
            other => other.as_f64().filter(|_| other.is_float() || other.is_int())?,
        };
        ssfmt::format(number, format, &self.options)
            .ok()
            .filter(|shown| shown.contains(|sign: char| sign.is_ascii_digit()))
    }

    /// Why a cell may mislead. A library that writes a formula leaves nothing or a zero, and asks for a calculation.
    fn doubt_of(&self, value: &DataRef<'_>, text: &str, is_formula: bool) -> Option<Doubt> {
        match value {
            DataRef::Empty if is_formula => Some(Doubt::Uncalculated),
            DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => Some(Doubt::Date),
            _ if !(is_formula && self.awaits_calculation) => None,
            _ if ["", "0"].contains(&text) => Some(Doubt::Uncalculated),
            _ => Some(Doubt::MaybeStale),
        }
    }

    /// Copies a merged range's text to its other cells, in the rows that hold anything of their own.
    fn spread(&mut self, sheet: &mut Sheet, rows: &mut Rows, range: Dimensions, width: usize) -> io::Result<()> {
        let first = (u64::from(range.start.0) + 1, range.start.1 as usize);
        let last = (u64::from(range.end.0) + 1, range.end.1 as usize);
        let Some(first_row) = rows.get(&first.0).filter(|_| first.0 <= last.0) else { return Ok(()) };
        let text = first_row.get(first.1).cloned().unwrap_or_default();
        let is_alone = first_row.iter().filter(|cell| !cell.is_empty()).count() == 1;
        let is_title = is_alone && first.0 == last.0 && !sheet.values.contains_key(&first);
        let doubt = sheet.doubts.get(&first).copied();
        let value = sheet.values.get(&first).cloned();
        for (&row, cells) in rows.range_mut(first.0..=last.0) {
            self.count(1, 0)?;
            for column in (first.1..width.min(last.1 + 1)).filter(|&column| (row, column) != first) {
                // A covered cell may still hold what it held before it was merged.
                self.count(1, 0)?;
                self.set(cells, column, if is_title { String::new() } else { text.clone() })?;
                sheet.merged.insert((row, column));
                sheet.values.remove(&(row, column));
                sheet.values.extend(value.clone().map(|value| ((row, column), value)));
                sheet.doubts.remove(&(row, column));
                sheet.doubts.extend(doubt.map(|doubt| ((row, column), doubt)));
            }
        }
        Ok(())
    }

    fn set(&mut self, row: &mut Vec<String>, column: usize, text: String) -> io::Result<()> {
        let added = (column + 1).saturating_sub(row.len());
        self.count(added, text.len())?;
        row.resize(row.len() + added, String::new());
        row[column] = text;
        Ok(())
    }

    fn count(&mut self, cells: usize, text_bytes: usize) -> io::Result<()> {
        self.cells += cells;
        self.text_bytes += text_bytes;
        if self.cells > MOST_CELLS {
            return Err(io::Error::other(format!("it has more than the limit of {MOST_CELLS} cells")));
        }
        if self.text_bytes > MOST_TEXT_MEBIBYTES << 20 {
            return Err(io::Error::other(format!("its cells hold more than the limit of {MOST_TEXT_MEBIBYTES} MiB")));
        }
        Ok(())
    }
}

/// What a value shows where it has no format.
fn plain_text(value: &DataRef<'_>) -> String {
    match value {
        // A spreadsheet shows 15 figures.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::Bool(flag) => flag.to_string().to_uppercase(),
        other => calamine::Data::from(other.clone()).to_string(),
    }
}
