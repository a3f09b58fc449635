//! Reading a CSV file as tables of text.

use std::io;
use std::path::Path;

use sim_core::{Numbers, Problem, Sheet, Spreadsheet, composed};

const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// Excel may name the separator on a first line of its own.
pub fn declared_separator(text: &str) -> Option<u8> {
    text.lines().next()?.trim_matches('"').strip_prefix("sep=")?.bytes().next()
}

/// The separators that the text might have.
pub fn separators(text: &str) -> Vec<u8> {
    let is_possible = |&separator: &u8| match declared_separator(text) {
        Some(declared) => separator == declared,
        // NumPy parts its cells by spaces, and writes its header as a comment.
        None if separator == b' ' => {
            text.starts_with("# ") && !text.trim_end().lines().next_back().unwrap_or("").contains([',', ';', '\t', '|'])
        }
        None => separator == b',' || text.as_bytes().contains(&separator),
    };
    SEPARATORS.into_iter().filter(is_possible).collect()
}

/// A sheet for each of the [`separators`]. The reader of the table chooses one by its headings.
pub fn from_csv(name: &str, text: &str) -> io::Result<Spreadsheet> {
    // Excel does not count the line that names the separator as a row.
    let table = declared_separator(text).map_or(text, |_| text.split_once('\n').map_or("", |(_, rest)| rest));
    let mut sheets = Vec::new();
    for separator in separators(text) {
        let mut rows = split_rows(table, separator)?;
        if separator == b' ' {
            rows.iter_mut().for_each(|(_, cells)| cells.retain(|cell| !["", "#"].contains(&cell.as_str())));
        }
        let numbers = if b", ".contains(&separator) { Numbers::Point } else { Numbers::Unknown };
        let mut sheet = Sheet { name: name.to_owned(), rows, numbers, ..Sheet::default() };
        let unclosed = unclosed_quote(text, separator).map(|offset| {
            let line = text[..offset].matches('\n').count() + 1;
            Problem::new(format!("{name}:{line}"), "a quote opens on this line and is not closed")
                .fix("close it; a quote inside a quoted cell is written twice, as in \"a 12\"\" pole\"")
        });
        sheet.error = unclosed.or_else(|| swallowed_rows(&sheet, separator));
        sheets.push(sheet);
    }
    Ok(Spreadsheet { name: name.to_owned(), sheets })
}

/// Where a quote opens that takes in later lines, and then never closes or closes in the middle of a cell.
/// The CSV reader accepts both.
fn unclosed_quote(text: &str, separator: u8) -> Option<usize> {
    let ends_cell = [char::from(separator), '\n'];
    let mut start = 0;
    loop {
        let mut end = start;
        if text[start..].starts_with('"') {
            let close = closing_quote(text, start + 1);
            end = close.map_or(text.len(), |close| close + 1);
            let after = text[end..].trim_start_matches(' ');
            let is_closed = close.is_some() && (after.is_empty() || after.starts_with(ends_cell));
            let inside = &text[start..end];
            if !is_closed && inside.trim_end().contains('\n') {
                return Some(start);
            }
        }
        start = end + text[end..].find(ends_cell)? + 1;
    }
}

/// The offset of the next quote that is not doubled.
pub fn closing_quote(text: &str, mut from: usize) -> Option<usize> {
    loop {
        let quote = from + text[from..].find('"')?;
        if !text[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

/// Refuses a cell that holds rows, since two stray quotes make one cell of all that lies between them.
fn swallowed_rows(sheet: &Sheet, separator: u8) -> Option<Problem> {
    sheet.rows.iter().filter(|(_, cells)| cells.len() > 2).find_map(|(row, cells)| {
        // In prose, a space follows each comma.
        let parts =
            |line: &str| line.split(char::from(separator)).skip(1).filter(|part| !part.starts_with(' ')).count() + 1;
        let column = cells.iter().position(|cell| cell.lines().skip(1).any(|line| parts(line) >= cells.len()))?;
        let problem = Problem::new(sheet.address(*row, column), "this quoted cell takes in lines that look like rows");
        Some(problem.fix("close the quote on its first line; if they are no rows, put a space after each separator"))
    })
}

/// Each row with its number in a spreadsheet, where an empty line is a row and a line break in a cell is none.
fn split_rows(text: &str, separator: u8) -> io::Result<Vec<(u64, Vec<String>)>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut row = 0;
    for record in reader.records() {
        let record = record.map_err(io::Error::other)?;
        // The reader's own position lies before any empty lines.
        let position = record.position().map_or(0, |position| position.byte() as usize);
        row += 1 + text[position..].bytes().take_while(|&byte| byte == b'\n').count() as u64;
        rows.push((row, record.iter().map(unquoted).map(composed).collect()));
    }
    Ok(rows)
}

/// A cell without the quotes that the CSV reader misses: those after a space, and those of Excel's `="12"`.
fn unquoted(cell: &str) -> &str {
    let trimmed = cell.trim();
    let quoted = trimmed.strip_prefix('=').unwrap_or(trimmed);
    match quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.contains('"') => inner,
        _ => cell,
    }
}
