//! Fractions that are read and written as decimals but never rounded by arithmetic.

use std::fmt;

use num_rational::Ratio;
use serde::{Serialize, Serializer};

/// Decimal places that are kept when a number is read or written.
pub(crate) const PLACES: u32 = 6;
pub(crate) const MILLION: i64 = 10_i64.pow(PLACES);

/// An exact fraction, such as a cost or a chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Exact(pub(crate) Ratio<i64>);

impl Exact {
    /// `numerator / denominator`.
    ///
    /// # Panics
    /// If the denominator is 0.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        Self(Ratio::new(numerator, denominator))
    }

    /// A whole number.
    pub const fn whole(value: i64) -> Self {
        Self(Ratio::new_raw(value, 1))
    }

    /// `millionths / 1,000,000`.
    pub fn from_millionths(millionths: i64) -> Self {
        Self::new(millionths, MILLION)
    }

    /// The nearest whole number of millionths.
    pub fn millionths(self) -> i128 {
        let numerator = i128::from(self.numerator());
        let denominator = i128::from(self.denominator());
        (2 * numerator * i128::from(MILLION) + numerator.signum() * denominator) / (2 * denominator)
    }

    /// The numerator in lowest terms.
    pub fn numerator(self) -> i64 {
        *self.0.numer()
    }

    /// The denominator in lowest terms; it is positive.
    pub fn denominator(self) -> i64 {
        *self.0.denom()
    }

    /// The nearest floating-point number, for statistics and display.
    pub fn to_f64(self) -> f64 {
        self.numerator() as f64 / self.denominator() as f64
    }

    /// Reads a fraction such as `1/3`. Thirds are kept exactly, since the price list needs them;
    /// other fractions are rounded to six places, so that sums of costs have a bounded denominator.
    pub(crate) fn parse_fraction(text: &str) -> Option<(Self, bool)> {
        let (numerator, denominator) = text.split_once('/')?;
        let denominator = denominator.trim().parse::<u32>().ok().filter(|&denominator| denominator > 0)?;
        let fraction = Self::new(numerator.trim().parse::<i32>().ok()?.into(), denominator.into());
        let is_kept = 3 * MILLION % fraction.denominator() == 0;
        Some(if is_kept { (fraction, false) } else { (Self::from_millionths(fraction.millionths() as i64), true) })
    }

    /// Whether six decimal places hold the number exactly.
    pub(crate) fn is_decimal(self) -> bool {
        MILLION % self.denominator() == 0
    }

    /// Reads a decimal such as `-12.5` or `5e-2` to six places, and says
    /// whether that rounded it. Anything else, and any size past about 9 × 10¹², gives `None`.
    pub fn parse(text: &str) -> Option<(Self, bool)> {
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
            None => (text, 0),
        };
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits: Vec<i64> =
            whole.chars().chain(fraction.chars()).map(|c| c.to_digit(10).map(i64::from)).collect::<Option<_>>()?;
        if digits.is_empty() {
            return None;
        }
        let digit_at = |index: i64| usize::try_from(index).ok().and_then(|i| digits.get(i)).map_or(0, |&digit| digit);
        let kept = whole.len() as i64 + i64::from(exponent) + i64::from(PLACES);
        let truncated = (0..kept).try_fold(0_i64, |sum, index| sum.checked_mul(10)?.checked_add(digit_at(index)))?;
        let size = truncated.checked_add(i64::from(digit_at(kept) >= 5))?;
        let rounded = digits.iter().skip(kept.max(0) as usize).any(|&digit| digit != 0);
        Some((Self::from_millionths(if mantissa.starts_with('-') { -size } else { size }), rounded))
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_integer() {
            return write!(f, "{}", self.numerator());
        }
        let millionths = self.millionths();
        let sign = if millionths < 0 { "-" } else { "" };
        let size = millionths.abs();
        let million = i128::from(MILLION);
        let text = format!("{sign}{}.{:06}", size / million, size % million);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_integer() {
            serializer.serialize_i64(self.numerator())
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_read_exactly() {
        for (text, numerator, denominator) in
            [("1.10", 11, 10), ("-0.025", -1, 40), ("+7", 7, 1), ("5e-2", 1, 20), ("1.5E3", 1500, 1), (".5", 1, 2)]
        {
            assert_eq!(Exact::parse(text), Some((Exact::new(numerator, denominator), false)), "{text}");
        }
    }

    #[test]
    fn a_seventh_place_is_rounded_and_reported() {
        assert_eq!(Exact::parse("0.30000000000000004"), Some((Exact::new(3, 10), true)));
        assert_eq!(Exact::parse("0.0000005"), Some((Exact::new(1, 1_000_000), true)));
        assert_eq!(Exact::parse("1e-300"), Some((Exact::whole(0), true)));
    }

    #[test]
    fn other_text_is_not_a_number() {
        for text in ["", ".", "-", "nan", "inf", "1,5", "1.2.3", "1e", "1e30", "--1", "99999999999999999999"] {
            assert_eq!(Exact::parse(text), None, "{text}");
        }
    }

    #[test]
    fn fractions_print_without_trailing_zeros() {
        let printed = [(9, 40), (-1, 2), (100, 1), (2, 3), (-1, 3_000_000)].map(|(n, d)| Exact::new(n, d).to_string());
        assert_eq!(printed, ["0.225", "-0.5", "100", "0.666667", "0"]);
    }
}
