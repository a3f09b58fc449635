//! Reading a cell as a number, whichever marks it has for decimals and for thousands.

use std::collections::BTreeSet;

use super::sheet::{Numbers, tidy};
use crate::document::exact::Exact;
use crate::document::problem::Problem;

const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₽'];

/// Turns cells into plain numbers, by how the table's other numbers are written.
pub(super) struct NumberReader {
    /// The decimal mark, if the other numbers agree on one.
    shown_mark: Option<char>,
    /// Whether the file's kind makes a point the decimal mark, and no number gainsays that.
    is_point_likely: bool,
}

impl NumberReader {
    pub fn new<'c>(cells: impl Iterator<Item = &'c str>, numbers: Numbers) -> Self {
        let digits = cells.filter_map(|cell| digits_of(before_percent(cell).unwrap_or(cell)));
        let marks: BTreeSet<_> = digits.filter_map(|digits| decimal_mark(&digits)).collect();
        Self {
            shown_mark: marks.first().copied().filter(|_| marks.len() == 1),
            is_point_likely: numbers == Numbers::Point && marks.is_empty(),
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
            // NumPy writes 0.05 as 5.000000000000000278e-02, which is the same floating-point number.
            let scientific = tidy(cell).replace(',', ".");
            let shortest = Exact::parse(&scientific).and(scientific.parse::<f64>().ok());
            return Ok(shortest.map(|number| number.to_string()));
        };
        let Some(last) = digits.chars().rfind(|c| [',', '.'].contains(c)) else { return Ok(Some(digits)) };
        let is_decimal = match decimal_mark(&digits).or(self.shown_mark) {
            _ if digits.matches(last).count() > 1 => false,
            Some(mark) => mark == last,
            None if self.is_point_likely && last == '.' => true,
            None => {
                let (whole, fraction) = (digits.replace(last, ""), digits.replace(last, "."));
                let fix = format!("write {whole} for thousands, or {}0 for a fraction", digits);
                return Err(
                    Problem::new(address(), format!("`{}` could be {whole} or {fraction}", tidy(cell))).fix(fix)
                );
            }
        };
        let (whole, fraction) = digits.rsplit_once(last).filter(|_| is_decimal).unwrap_or((&digits, ""));
        let point = if is_decimal { "." } else { "" };
        let is_well_grouped = [',', '.'].into_iter().all(|mark| !whole.contains(mark) || could_group(whole, mark));
        Ok(is_well_grouped.then(|| format!("{}{point}{fraction}", whole.replace([',', '.'], ""))))
    }
}

fn before_percent(cell: &str) -> Option<&str> {
    tidy(cell).strip_suffix('%')
}

/// The cell's sign, digits and marks, if it holds nothing else but a currency. Spaces may only group thousands.
fn digits_of(cell: &str) -> Option<String> {
    let cell = tidy(cell).trim_matches(CURRENCIES).trim().replace(['−', '–'], "-");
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
    if digits.matches(last).count() > 1 {
        return could_group(digits, last).then_some(if last == ',' { '.' } else { ',' });
    }
    (has_both || !could_group(digits, last)).then_some(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str, beside: &str, numbers: Numbers) -> Result<Option<String>, Problem> {
        let plain = NumberReader::new([cell, beside].into_iter(), numbers).read(cell, || "cell A1".to_owned())?;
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
            ("30,5 €", "30.5"),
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
        for (cell, beside) in [("1,250", "30.5"), ("1.250", "0,5"), ("1,250", "1,000,000")] {
            assert_eq!(read(cell, beside, Numbers::Unknown).unwrap().as_deref(), Some("1250"), "{cell}");
        }
        for (cell, beside, numbers) in
            [("1,250", "", Numbers::Unknown), ("1.250", "7", Numbers::Unknown), ("1,250", "", Numbers::Point)]
        {
            assert!(read(cell, beside, numbers).unwrap_err().to_string().contains("cell A1: `1"), "{cell}");
        }
    }
}
