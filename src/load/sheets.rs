//! Reading a CSV file or a workbook as tables of text.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use calamine::{DataRef, Reader, Xlsx, XlsxError, open_workbook};
use sim_core::{Numbers, Sheet};

use crate::portable::with_forward_slashes;

const MOST_CELLS: usize = 2_000_000;
const MOST_COLUMNS: usize = 1000;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

pub fn is_workbook(path: &Path) -> bool {
    has_extension(path, &["xlsx", "xlsm"])
}

/// The text split by each separator that it might have. Its reader knows which headings to look for, and so chooses.
pub fn from_csv(name: &str, text: &str) -> io::Result<Vec<Sheet>> {
    // Excel may name the separator on a first line of its own.
    let declared = text.lines().next().and_then(|line| line.trim_matches('"').strip_prefix("sep=")?.bytes().next());
    let mut sheets = Vec::new();
    for separator in SEPARATORS {
        let is_possible = match declared {
            Some(declared) => separator == declared,
            None => separator == b',' || text.as_bytes().contains(&separator),
        };
        if is_possible {
            let lines_before_table = usize::from(declared.is_some());
            let rows = split_rows(text, separator)?.into_iter().skip(lines_before_table).collect();
            let numbers = if separator == b',' { Numbers::Point } else { Numbers::Unknown };
            sheets.push(Sheet { name: name.to_owned(), rows, numbers });
        }
    }
    Ok(sheets)
}

/// Each row with the number of the line on which it starts.
fn split_rows(text: &str, separator: u8) -> io::Result<Vec<(u64, Vec<String>)>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut line = 1;
    let mut previous_start = 0;
    for record in reader.records() {
        let record = record.map_err(io::Error::other)?;
        // The reader's own position lies before any empty lines.
        let position = record.position().map_or(previous_start, |position| position.byte() as usize);
        let start = position + text[position..].bytes().take_while(|&byte| byte == b'\n').count();
        line += text[previous_start..start].matches('\n').count() as u64;
        previous_start = start;
        rows.push((line, record.iter().map(unquoted).collect()));
    }
    Ok(rows)
}

/// A space before a quote hides it from the CSV reader, and `="12"` is how Excel is told to keep text.
fn unquoted(cell: &str) -> String {
    let trimmed = cell.trim();
    let quoted = trimmed.strip_prefix('=').unwrap_or(trimmed);
    match quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.contains('"') => inner.to_owned(),
        _ => cell.to_owned(),
    }
}

/// Every sheet of a workbook. Cells are read one by one, since a far-off one would make a whole range enormous.
pub fn from_workbook(path: &Path) -> io::Result<Vec<Sheet>> {
    // A missing file gets the system's own message.
    std::fs::File::open(path)?;
    let mut workbook: Xlsx<_> = open_workbook(path).map_err(unreadable)?;
    let mut sheets = Vec::new();
    let mut cells_held = 0;
    for title in workbook.sheet_names() {
        // A chart on a sheet of its own has no cells.
        let Ok(mut cells) = workbook.worksheet_cells_reader(&title) else { continue };
        let mut rows = BTreeMap::<u64, Vec<String>>::new();
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            let text = text_of(cell.get_value());
            if !text.is_empty() && (column as usize) < MOST_COLUMNS {
                cells_held += set_cell(rows.entry(u64::from(row) + 1).or_default(), column as usize, text);
            }
            if cells_held > MOST_CELLS {
                return Err(io::Error::other(format!("it has more than the limit of {MOST_CELLS} cells")));
            }
        }
        let name = format!("{} (sheet {title})", with_forward_slashes(path));
        sheets.push(Sheet { name, rows: rows.into_iter().collect(), numbers: Numbers::Point });
    }
    Ok(sheets)
}

fn unreadable(error: XlsxError) -> io::Error {
    io::Error::other(format!("it is not a workbook that can be read ({error})"))
}

/// Returns the number of cells by which the row grew.
fn set_cell(row: &mut Vec<String>, column: usize, text: String) -> usize {
    let added = (column + 1).saturating_sub(row.len());
    row.resize(row.len() + added, String::new());
    row[column] = text;
    added
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        // To the 15 figures that a spreadsheet shows. With an exponent, the point cannot be a thousands mark.
        DataRef::Float(number) if number.fract() != 0.0 => format!("{number:.14e}"),
        DataRef::DateTime(_) => "a date".to_owned(),
        other => calamine::Data::from(other.clone()).to_string(),
    }
}
