//! Reading a cell as a number, whichever marks it has for decimals and for thousands.

use super::sheet::{Numbers, Sheet, tidy};
use crate::document::exact::Exact;
use crate::document::problem::Problem;

/// Turns cells into plain numbers, by how the sheet's other cells are written.
pub(super) struct NumberReader {
    has_decimal_commas: bool,
    has_decimal_points: bool,
}

impl NumberReader {
    pub fn new(sheet: &Sheet) -> Self {
        let is_marked_by = |mark: char| {
            let mut cells = sheet
                .rows
                .iter()
                .flat_map(|row| &row.1)
                .filter_map(|cell| digits_of(before_percent(cell).unwrap_or(cell)));
            cells.any(|digits| decimal_mark(&digits) == Some(mark))
        };
        let has_decimal_commas = is_marked_by(',');
        Self {
            has_decimal_commas,
            has_decimal_points: is_marked_by('.') || (sheet.numbers == Numbers::Point && !has_decimal_commas),
        }
    }

    /// The cell as a plain decimal; `None` if it is no number, and an error if it could be either of two numbers.
    pub fn read(&self, cell: &str, address: impl FnOnce() -> String) -> Result<Option<String>, Problem> {
        if let Some(hundredths) = before_percent(cell) {
            let plain = self.read_plain(hundredths, address)?.filter(|plain| !plain.contains(['e', 'E']));
            // A percentage is respelt, so that 5% and 0.05 are the same value in every file that is written.
            let respelt =
                |share: String| Exact::parse(&share).filter(|read| !read.1).map_or(share, |read| read.0.to_string());
            return Ok(plain.map(|plain| respelt(format!("{plain}e-2"))));
        }
        self.read_plain(cell, address)
    }

    fn read_plain(&self, cell: &str, address: impl FnOnce() -> String) -> Result<Option<String>, Problem> {
        let Some(digits) = digits_of(cell) else {
            let scientific = tidy(cell).replace(',', ".");
            return Ok(Exact::parse(&scientific).map(|_| scientific));
        };
        let Some(last) = digits.chars().rfind(|c| [',', '.'].contains(c)) else { return Ok(Some(digits)) };
        let is_decimal = match (last, self.has_decimal_commas, self.has_decimal_points) {
            _ if decimal_mark(&digits).is_some() => true,
            _ if digits.matches(last).count() > 1 => false,
            (',', true, false) | ('.', false, true) => true,
            _ => {
                let (whole, fraction) = (digits.replace(last, ""), digits.replace(last, "."));
                let fix = format!("write {whole} for thousands, or {}0 for a fraction", digits);
                return Err(
                    Problem::new(address(), format!("`{}` could be {whole} or {fraction}", tidy(cell))).fix(fix)
                );
            }
        };
        let (whole, fraction) = digits.rsplit_once(last).filter(|_| is_decimal).unwrap_or((&digits, "0"));
        let is_well_grouped = [',', '.'].into_iter().all(|mark| !whole.contains(mark) || could_group(whole, mark));
        Ok(is_well_grouped.then(|| format!("{}.{fraction}", whole.replace([',', '.'], ""))))
    }
}

fn before_percent(cell: &str) -> Option<&str> {
    tidy(cell).strip_suffix('%')
}

/// The cell's sign, digits and marks, if it holds nothing else. Spaces may only group thousands.
fn digits_of(cell: &str) -> Option<String> {
    let cell = tidy(cell).replace(['−', '–'], "-");
    let mut groups = cell.split([' ', '\u{a0}', '\u{202f}', '\'']);
    let mut digits = groups.next()?.to_owned();
    for group in groups {
        digits += Some(group).filter(|group| group.split([',', '.']).next().is_some_and(|whole| whole.len() == 3))?;
    }
    let unsigned = digits.trim_start_matches(['-', '+']);
    let is_number = unsigned.contains(|c: char| c.is_ascii_digit())
        && unsigned.chars().all(|c| c.is_ascii_digit() || c == ',' || c == '.');
    is_number.then_some(digits)
}

/// Whether `mark` could be grouping thousands in `digits`, as in 12,500.
fn could_group(digits: &str, mark: char) -> bool {
    let mut groups = digits.trim_start_matches(['-', '+']).split(mark);
    let first = groups.next().unwrap_or("");
    (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(|group| group.len() == 3)
}

/// The decimal mark, if the number itself leaves no doubt.
fn decimal_mark(digits: &str) -> Option<char> {
    let last = digits.chars().rfind(|c| [',', '.'].contains(c))?;
    let has_both = digits.contains(',') && digits.contains('.');
    (digits.matches(last).count() == 1 && (has_both || !could_group(digits, last))).then_some(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str, beside: &str, numbers: Numbers) -> Result<Option<String>, Problem> {
        let rows = vec![(1, vec![cell.to_owned(), beside.to_owned()])];
        let sheet = Sheet { name: "s".to_owned(), rows, numbers, ..Sheet::default() };
        let plain = NumberReader::new(&sheet).read(cell, || sheet.address(1, 0))?;
        Ok(plain.map(|plain| Exact::parse(&plain).unwrap().0.to_string()))
    }

    #[test]
    fn plain_numbers_are_read_however_they_are_marked() {
        for (cell, value) in [
            (" 2,5 ", "2.5"),
            ("0,125", "0.125"),
            ("1 200,5", "1200.5"),
            ("1.200,5", "1200.5"),
            ("1,200,000", "1200000"),
            ("−3", "-3"),
            ("5%", "0.05"),
            ("12,5 %", "0.125"),
            ("1,5E+02", "150"),
        ] {
            assert_eq!(read(cell, "", Numbers::Unknown).unwrap().as_deref(), Some(value), "{cell}");
        }
        for cell in ["1 2", "1,2,3", "1.2.2026", "two", "-", "%", "5%%"] {
            assert_eq!(read(cell, "", Numbers::Unknown).unwrap(), None, "{cell}");
        }
    }

    #[test]
    fn three_places_are_read_only_where_the_sheet_settles_the_mark() {
        assert_eq!(read("1,250", "0,5", Numbers::Unknown).unwrap().as_deref(), Some("1.25"));
        assert_eq!(read("1.250", "", Numbers::Point).unwrap().as_deref(), Some("1.25"));
        for (cell, beside, numbers) in
            [("1,250", "", Numbers::Unknown), ("1.250", "0,5", Numbers::Unknown), ("1,250", "", Numbers::Point)]
        {
            assert!(read(cell, beside, numbers).unwrap_err().to_string().contains("cell A1: `1"), "{cell}");
        }
    }
}
