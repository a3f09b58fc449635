//! What one cell of a roster means, in the column of its key.

use super::LIMIT;
use super::headings::Headings;
use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::node::Value;
use crate::document::problem::{Problem, shortened};
use crate::sheets::table::{SheetCell, SheetTable};

/// The cells that leave a key to its default.
const BLANKS: [&str; 4] = ["", "-", "–", "—"];
/// This key's name reads like a question, but it lists tags.
const BRACES: &str = "braces";
const YES: [&str; 7] = ["yes", "true", "y", "x", "1", "✓", "✔"];
const NO: [&str; 5] = ["no", "false", "n", "0", "none"];
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

pub(super) fn is_blank(key: &str, text: &str) -> bool {
    BLANKS.contains(&text) || (key == BRACES && is_among(&NO, text))
}

pub(super) fn value(
    table: &SheetTable<'_>,
    headings: &Headings<'_>,
    key: &str,
    cell: SheetCell<'_>,
) -> Result<Value, Problem> {
    if key == LIMIT {
        return limit(table, cell).map(Value::Text);
    }
    let text = table.text(cell)?;
    if key == BRACES && is_among(&YES, text) {
        let problem = table.problem(cell, format!("`{text}` does not say against whom this unit braces"));
        return Err(problem.fix("write their tags, such as `mounted`"));
    }
    if headings.is_multiplier(key) && text.starts_with('+') {
        let problem =
            table.problem(cell, format!("`{key}` is a multiplier, and `{}` looks like a bonus", shortened(text)));
        return Err(problem.fix("write 1.5 for half as much again"));
    }
    let number = if headings.is_text(key) { None } else { table.number(cell)? };
    Ok(number.map_or_else(|| Value::Text(text.to_owned()), Value::Number))
}

/// A cell that gives no stat, ready to be written again. It stays as it was typed, but a plain number gets the new
/// file's decimal mark.
pub(super) fn note(table: &SheetTable<'_>, cell: SheetCell<'_>) -> Fact {
    let number = exact(table, cell).filter(|number| number.to_string() == cell.text.replace(',', "."));
    number.map_or_else(|| cell.text.into(), Fact::Number)
}

pub(super) fn exact(table: &SheetTable<'_>, cell: SheetCell<'_>) -> Option<Exact> {
    Some(Exact::parse(&table.number(cell).ok()??)?.0)
}

/// A limit as a scenario would write it. A percentage keeps its sign, since 100% is not one unit.
fn limit(table: &SheetTable<'_>, cell: SheetCell<'_>) -> Result<String, Problem> {
    if let Some(range) = range_in_date(cell.text) {
        return Ok(range);
    }
    let text = table.text(cell)?;
    let number = if text.ends_with('%') { None } else { table.number(cell)? };
    Ok(number.unwrap_or_else(|| text.to_owned()))
}

/// The range of which a spreadsheet has made a date: it shows `1-2` as `2-Jan`, `01. Feb` or `1-2`, and `1-50` as
/// `Jan-50`. The least comes first, so it does not matter which was taken for the month.
fn range_in_date(text: &str) -> Option<String> {
    let (one, other) = text.split_once('-').or_else(|| text.split_once(". "))?;
    let month = |part: &str| Some(MONTHS.iter().position(|month| month.eq_ignore_ascii_case(part))? + 1);
    let number = |part: &str| part.parse::<usize>().ok();
    match month(one).zip(number(other)).or(month(other).zip(number(one))) {
        Some((month, number)) => Some(format!("{}..{}", month.min(number), month.max(number))),
        None => Some(format!("{}..{}", number(one)?, number(other)?)),
    }
}

fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}
