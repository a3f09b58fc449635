//! Numbers as people write them.

use sim_batch::analysis::{Estimate, Score};
use sim_batch::{Mean, Rate};

/// The score, or the share of the decided battles, at which neither side is ahead.
pub const EVEN_SCORE: f64 = 0.5;

const DIGITS_IN_GROUP: usize = 3;
const MOST_PLACES_IN_PERCENT: usize = 10;
const MOST_PLACES_IN_MEAN: usize = 9;
/// A mean with a margin of this much is given as a whole number.
const WHOLE_MARGIN: f64 = 10.0;
/// The most names that a list gives before it is cut short.
const MOST_LISTED: usize = 6;
const FIGURES_IN_COST: i32 = 4;
/// A change of a share below this gets more places, or it could round to 0.0 points.
const TINY_CHANGE: f64 = 0.001;
/// A change below this is only left over from floating-point sums.
const ROUNDING_ERROR: f64 = 1e-14;

/// `10,000`.
pub fn grouped(count: u64) -> String {
    let mut text = count.to_string();
    let mut ungrouped = text.len();
    while ungrouped > DIGITS_IN_GROUP {
        ungrouped -= DIGITS_IN_GROUP;
        text.insert(ungrouped, ',');
    }
    text
}

/// `1 battle`, `10,000 battles`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A sentence may quote a user's file, which can hold anything.
pub fn on_one_line(text: &str) -> String {
    text.replace("\n  help:", "; help:").replace(char::is_control, " ")
}

pub fn in_percent(share: f64) -> f64 {
    100.0 * share
}

/// The decimal places that it takes to show the first digit of a small number.
fn places_to_show(number: f64) -> usize {
    (-number.log10()).ceil() as usize
}

/// A share as a percentage, with more places where rounding would make it look certain.
pub fn percent(share: f64) -> String {
    let from_certainty = in_percent(share.min(1.0 - share));
    let places = if from_certainty > 0.0 { places_to_show(from_certainty).clamp(1, MOST_PLACES_IN_PERCENT) } else { 1 };
    short_of_certainty(share, places) + "%"
}

/// `63`, for a cell of a matrix.
pub fn whole_percent(share: f64) -> String {
    short_of_certainty(share, 0)
}

/// A share in percent, to `places` decimals: `>99.99` or `<0.01` where they would round it to a certainty.
pub fn short_of_certainty(share: f64, places: usize) -> String {
    let least = 0.1_f64.powi(places as i32);
    let text = |percent: f64| format!("{percent:.places$}");
    match text(in_percent(share)) {
        rounded if share > 0.0 && rounded == text(0.0) => format!("<{}", text(least)),
        rounded if share < 1.0 && rounded == text(100.0) => format!(">{}", text(100.0 - least)),
        rounded => rounded,
    }
}

pub fn least_and_most(shares: impl IntoIterator<Item = f64>) -> (f64, f64) {
    shares.into_iter().fold((1.0, 0.0), |(least, most), share| (share.min(least), share.max(most)))
}

/// `12.0% to 87.5%`, from the least of some shares to the most.
pub fn percent_range(shares: impl IntoIterator<Item = f64>) -> String {
    let (least, most) = least_and_most(shares);
    format!("{} to {}", percent(least), percent(most))
}

/// `59.6% to 65.6%`, with enough places to tell the ends apart.
pub fn interval(rate: &Rate) -> String {
    let low = percent(rate.low);
    let high = percent(rate.high);
    if low != high {
        return format!("{low} to {high}");
    }
    let places = places_to_show(in_percent(rate.high - rate.low));
    format!("{:.places$}% to {:.places$}%", in_percent(rate.low), in_percent(rate.high))
}

/// `62.6% (59.6% to 65.6%)`.
pub fn rate(rate: &Rate) -> String {
    format!("{} ({})", percent(rate.rate), interval(rate))
}

/// `62.6% (59.6% to 65.6%)`.
pub fn score(score: &Score) -> String {
    format!("{} ({} to {})", percent(score.score), percent(score.low), percent(score.high))
}

/// `62.6% ± 3.0`, or a dash if there is none.
pub fn score_with_margin(score: Option<Score>) -> String {
    score.map_or("-".to_owned(), |score| format!("{} ± {}", percent(score.score), unsigned_points(score.margin())))
}

/// `+4.2`: a change of a share, in percentage points.
pub fn points(change: f64) -> String {
    if change.abs() < ROUNDING_ERROR {
        "+0.0".to_owned()
    } else if change.abs() < TINY_CHANGE {
        format!("{:+.3}", in_percent(change))
    } else {
        format!("{:+.1}", in_percent(change))
    }
}

/// `4.2`: the size of a change of a share, in percentage points.
pub fn unsigned_points(size: f64) -> String {
    points(size).trim_start_matches('+').to_owned()
}

/// `+4.2 points (+1.0 to +7.4)`.
pub fn change(change: &Estimate) -> String {
    format!("{} points ({} to {})", points(change.estimate), points(change.low), points(change.high))
}

/// The size and the interval of a change of a share that has just been told, as a sentence.
pub fn in_the_long_run(change: &Estimate) -> String {
    let [estimate, low, high] = [change.estimate, change.low, change.high].map(points);
    format!("That is {estimate} points, and in the long run probably between {low} and {high}.")
}

/// `+4.25 (+1.06 to +7.44)`: a change of a count, to about two places of its margin.
pub fn amount_change(change: &Estimate) -> String {
    let margin = (change.high - change.low) / 2.0;
    if margin == 0.0 {
        return format!("{}{}", if change.estimate < 0.0 { "" } else { "+" }, decimal(change.estimate));
    }
    let places = places_to_show(margin / 10.0).min(MOST_PLACES_IN_MEAN);
    format!("{:+.places$} ({:+.places$} to {:+.places$})", change.estimate, change.low, change.high)
}

/// `12.3 ± 0.4`, to the first place or two of the margin; just the value if it never varied.
pub fn mean(mean: &Mean) -> String {
    let Some(high) = mean.high else {
        return decimal(mean.mean).parse().map_or_else(|_| decimal(mean.mean), grouped);
    };
    let margin = high - mean.mean;
    if margin >= WHOLE_MARGIN && mean.mean >= 0.0 {
        return format!("{} ± {}", grouped(mean.mean.round() as u64), grouped(margin.ceil() as u64));
    }
    let places = places_to_show(margin).clamp(1, MOST_PLACES_IN_MEAN);
    format!("{:.places$} ± {margin:.places$}", mean.mean)
}

/// `number` to six places at most, without trailing zeros.
pub fn decimal(number: f64) -> String {
    format!("{number:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `1.183`: a cost, to four figures or to a whole number.
pub fn cost(cost: f64) -> String {
    let places = (FIGURES_IN_COST - 1 - cost.abs().log10().floor().max(-6.0) as i32).max(0);
    let scale = 10_f64.powi(places);
    decimal((cost * scale).round() / scale)
}

/// `a, b and c`, or the first few `and 12 more`.
pub fn listed(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    if names.len() > MOST_LISTED {
        let rest = names.split_off(MOST_LISTED - 1);
        names.push(format!("{} more", rest.len()));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// A key as words.
pub fn spaced(key: &str) -> String {
    key.replace('_', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!([0, 999, 1000, 100_000, 1_234_567].map(grouped), ["0", "999", "1,000", "100,000", "1,234,567"]);
    }

    #[test]
    fn rounding_never_shows_a_certainty_or_an_empty_interval() {
        assert_eq!([0.0, 0.0004, 0.626, 0.99996, 1.0].map(percent), ["0.0%", "0.04%", "62.6%", "99.996%", "100.0%"]);
        assert_eq!(interval(&Rate { rate: 0.5, low: 0.49988, high: 0.50012, count: 0 }), "49.99% to 50.01%");
        assert_eq!([0.0, 0.004, 0.5, 0.996, 1.0].map(whole_percent), ["0", "<1", "50", ">99", "100"]);
        assert_eq!(percent(1e-20), "<0.0000000001%");
        assert_eq!(unsigned_points(0.0002), "0.020");
    }

    #[test]
    fn costs_are_rounded_and_long_lists_are_cut() {
        assert_eq!([71.0 / 60.0, 10.0, 123_456.7, 0.012_345_6].map(cost), ["1.183", "10", "123457", "0.01235"]);
        assert_eq!([1, 3, 9].map(|last| listed(1..=last)), ["1", "1, 2 and 3", "1, 2, 3, 4, 5 and 4 more"]);
    }
}
