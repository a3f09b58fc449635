//! Changing cells of a CSV file, whose separator, quotes and line breaks stay as they are.

use std::ops::Range;

use sim_core::CellPosition;

use super::CellEdit;
use crate::load::{closing_quote, declared_separator, separators, with_plain_line_breaks};

/// A number with this many digits after its mark could be thousands.
const DIGITS_OF_THOUSANDS: usize = 3;

/// `None` if the `text` lacks a row.
pub fn edited(mut text: String, edits: &[CellEdit]) -> Option<String> {
    let plain = with_plain_line_breaks(&text);
    let Some((first, _)) = edits.first() else { return Some(text) };
    let separator = separators(&plain)[first.sheet];
    // A first line that names the separator is no row.
    let cells = cells(&text, separator.into(), declared_separator(&plain).is_none().into());
    let is_comma_number = |cell: &str| {
        cell.split_once(',').is_some_and(|parts| {
            [parts.0, parts.1].iter().all(|part| part.parse::<u32>().is_ok()) && parts.1.len() != DIGITS_OF_THOUSANDS
        })
    };
    let has_decimal_commas =
        separator != b',' && cells.iter().any(|(_, span)| is_comma_number(text[span.clone()].trim_matches(['"', ' '])));

    let mut replacements = Vec::new();
    for (cell, number) in edits {
        let (row, column) = cell.position;
        let mut number = number.to_f64().to_string();
        if separator != b',' && number.split_once('.').is_some_and(|(_, digits)| digits.len() == DIGITS_OF_THOUSANDS) {
            number.push('0');
        }
        let number = if has_decimal_commas { number.replace('.', ",") } else { number };
        let last = cells.iter().rfind(|((own_row, own_column), _)| *own_row == row && *own_column <= column);
        let ((_, last_column), span) = last?;
        replacements.push(match column - last_column {
            0 => (digits_of(&text, span.clone()), column, 0, number),
            missing => (span.end..span.end, column, missing, number),
        });
    }
    // A row that ends early gets the separators that it lacks, once.
    replacements.sort_by_key(|(span, column, ..)| (span.start, *column));
    for (at, (span, _, missing, number)) in replacements.iter().enumerate().rev() {
        let given = replacements[..at].last().filter(|earlier| earlier.0 == *span).map_or(0, |earlier| earlier.2);
        text.replace_range(span.clone(), &(char::from(separator).to_string().repeat(missing - given) + number));
    }

    Some(text)
}

/// Where each cell lies in the `text`, whose first line is row number `row`.
fn cells(text: &str, separator: char, mut row: u64) -> Vec<(CellPosition, Range<usize>)> {
    let (mut cells, mut start, mut column) = (Vec::new(), 0, 0);
    loop {
        let quoted = text[start..].starts_with('"').then(|| closing_quote(text, start + 1)).flatten().unwrap_or(start);
        let end = text[quoted..].find([separator, '\r', '\n']).map_or(text.len(), |length| quoted + length);
        cells.push(((row, column), start..end));
        let Some(next) = text[end..].chars().next() else { return cells };
        (row, column) = if next == separator { (row, column + 1) } else { (row + 1, 0) };
        start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
    }
}

/// The number within a cell, so that its quotes stay and so does the `+` of `4+`. Without digits it is the whole cell.
fn digits_of(text: &str, cell: Range<usize>) -> Range<usize> {
    let own = &text[cell.clone()];
    let is_digit = |sign: char| sign.is_ascii_digit();
    let Some((first, last)) = own.find(is_digit).zip(own.rfind(is_digit)) else { return cell };
    let before = own[..first].trim_end_matches(['.', ',']).trim_end_matches(['-', '−']);
    if own.contains('%') { cell } else { cell.start + before.len()..cell.start + last + 1 }
}
