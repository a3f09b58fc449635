//! Numbers and lists as people write them.

use indicatif::HumanCount;
use sim_batch::{Mean, Rate};

/// `1 battle`, `10,000 battles`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

/// A share as a percentage, with more places where rounding would make it look certain.
pub fn percent(share: f64) -> String {
    let from_certainty = 100.0 * share.min(1.0 - share);
    let places = if from_certainty > 0.0 { (-from_certainty.log10()).ceil().clamp(1.0, 10.0) } else { 1.0 };
    format!("{:.*}%", places as usize, 100.0 * share)
}

/// `59.6% to 65.6%`, with enough places to tell the ends apart.
pub fn interval(rate: &Rate) -> String {
    let (low, high) = (percent(rate.low), percent(rate.high));
    if low != high {
        return format!("{low} to {high}");
    }
    let places = (-(100.0 * (rate.high - rate.low)).log10()).ceil() as usize;
    format!("{:.places$}% to {:.places$}%", 100.0 * rate.low, 100.0 * rate.high)
}

/// With its interval in brackets.
pub fn rate(rate: &Rate) -> String {
    format!("{} ({})", percent(rate.rate), interval(rate))
}

/// A change of a share, in percentage points.
pub fn points(change: f64) -> String {
    format!("{:+.*}", if change != 0.0 && change.abs() < 0.001 { 3 } else { 1 }, 100.0 * change)
}

/// `12.3 ± 0.4`, to the first place or two of the margin; just the value if it never varied.
pub fn mean(mean: &Mean) -> String {
    let Some(margin) = mean.high.map(|high| high - mean.mean) else {
        return decimal(mean.mean);
    };
    let places = (-margin.log10()).ceil().clamp(1.0, 9.0) as usize;
    format!("{:.places$} ± {margin:.places$}", mean.mean)
}

/// To six places at most, without trailing zeros.
pub fn decimal(number: f64) -> String {
    format!("{number:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A key as words.
pub fn spaced(key: &str) -> String {
    key.replace('_', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_shows_a_certainty_or_an_empty_interval() {
        assert_eq!([0.0, 0.0004, 0.626, 0.99996, 1.0].map(percent), ["0.0%", "0.04%", "62.6%", "99.996%", "100.0%"]);
        assert_eq!(interval(&Rate { rate: 0.5, low: 0.49988, high: 0.50012, count: 0 }), "49.99% to 50.01%");
    }
}
