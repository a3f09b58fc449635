//! Reading a CSV file or a workbook as tables of text.

use std::io;
use std::path::Path;

use calamine::{DataRef, Reader, Xlsx, open_workbook};
use sim_core::{Numbers, Sheet};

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
    let is_possible = |separator: &u8| {
        declared.map_or(*separator == b',' || text.as_bytes().contains(separator), |declared| declared == *separator)
    };
    let split = |separator: u8| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
        for record in reader.records() {
            let record = record.map_err(io::Error::other)?;
            // The reader's own position lies before any empty lines.
            let position = record.position().map_or(counted, |position| position.byte() as usize);
            let start = position + text[position..].bytes().take_while(|&byte| byte == b'\n').count();
            line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count() as u64;
            rows.push((line, record.iter().map(unquoted).collect()));
        }
        let numbers = if separator == b',' { Numbers::Point } else { Numbers::Unknown };
        Ok(Sheet { name: name.to_owned(), rows: rows.into_iter().skip(declared.iter().len()).collect(), numbers })
    };
    SEPARATORS.into_iter().filter(is_possible).map(split).collect()
}

/// A space before a quote hides it from the CSV reader, and `="12"` is how Excel is told to keep text.
fn unquoted(cell: &str) -> String {
    let inner =
        cell.trim().strip_prefix('=').unwrap_or(cell.trim()).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(cell).to_owned()
}

/// Every sheet of a workbook. Cells are read one by one, since a far-off one would make a whole range enormous.
pub fn from_workbook(path: &Path) -> io::Result<Vec<Sheet>> {
    let unreadable = |error| io::Error::other(format!("it is not a workbook that can be read ({error})"));
    std::fs::File::open(path)?;
    let mut workbook: Xlsx<_> = open_workbook(path).map_err(unreadable)?;
    let (mut sheets, mut cells_read) = (Vec::new(), 0);
    for title in workbook.sheet_names() {
        // A chart on a sheet of its own has no cells.
        let Ok(mut cells) = workbook.worksheet_cells_reader(&title) else { continue };
        let mut rows = std::collections::BTreeMap::<u64, Vec<String>>::new();
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let ((row, column), text) = (cell.get_position(), text_of(cell.get_value()));
            if !text.is_empty() && (column as usize) < MOST_COLUMNS {
                let row = rows.entry(u64::from(row) + 1).or_default();
                cells_read += (column as usize + 1).saturating_sub(row.len());
                row.resize(row.len().max(column as usize + 1), String::new());
                row[column as usize] = text;
            }
            if cells_read > MOST_CELLS {
                return Err(io::Error::other(format!("it has more than the limit of {MOST_CELLS} cells")));
            }
        }
        sheets.push(Sheet {
            name: format!("{} (sheet {title})", path.display()),
            rows: rows.into_iter().collect(),
            numbers: Numbers::Point,
        });
    }
    Ok(sheets)
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        // To the 15 figures that a spreadsheet shows, and in a form in which no mark can be mistaken.
        DataRef::Float(number) if number.fract() != 0.0 => format!("{number:.14e}"),
        DataRef::DateTime(_) => "a date".to_owned(),
        other => calamine::Data::from(other.clone()).to_string(),
    }
}
