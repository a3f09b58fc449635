//! Estimates with their 95% intervals.

use ethnum::U256;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The 97.5th percentile of the standard normal distribution.
pub(crate) const Z: f64 = 1.959_963_984_540_054;
/// Past this many degrees of freedom the library's search for Student's percentile is inaccurate,
/// and Fisher's expansion is good to six places.
const MOST_FREEDOM_FOR_SEARCH: f64 = 1000.0;

/// An estimate with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The estimate.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    /// Whether the interval leaves out 0.
    pub fn is_clear(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// The estimate in another unit of measure, of which there are `factor` in each of the present one.
    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        Self { estimate: self.estimate * factor, low: self.low * factor, high: self.high * factor }
    }

    pub(crate) fn margin(&self) -> f64 {
        (self.estimate - self.low).max(self.high - self.estimate)
    }
}

/// A share of the battles, with Wilson's interval, which keeps a width even at 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    /// The share observed.
    pub rate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
    /// The number of battles that make up the share.
    pub count: u64,
}

impl Rate {
    /// The first side's share of all the `wins`; `None` if there are none.
    pub(crate) fn of_decided([first, second]: [u64; 2]) -> Option<Self> {
        (first + second > 0).then(|| Self::new(first, first + second))
    }

    pub(crate) fn margin(&self) -> f64 {
        (self.rate - self.low).max(self.high - self.rate)
    }

    /// The rate of `count` out of `total`, which is at least 1.
    pub fn new(count: u64, total: u64) -> Self {
        Self::at(Z, count, total)
    }

    /// The rate of `count` out of `total`, with an interval of `z` standard errors.
    pub(crate) fn at(z: f64, count: u64, total: u64) -> Self {
        let n = total as f64;
        let rate = count as f64 / n;
        let centre = (count as f64 + z * z / 2.0) / (n + z * z);
        let margin = z * (n * rate * (1.0 - rate) + z * z / 4.0).sqrt() / (n + z * z);
        let low = if count == 0 { 0.0 } else { centre - margin };
        let high = if count == total { 1.0 } else { centre + margin };
        Self { rate, low, high, count }
    }
}

/// Newcombe's interval for the second of two independent shares less the first, each a count and a total, at `z` standard errors.
pub(crate) fn newcombe(shares: [(u64, u64); 2], z: f64) -> (f64, f64) {
    let [before, after] = shares.map(|(count, total)| Rate::at(z, count, total));
    let difference = after.rate - before.rate;
    (
        difference - (after.rate - after.low).hypot(before.high - before.rate),
        difference + (after.high - after.rate).hypot(before.rate - before.low),
    )
}

/// The mean of a figure over the battles, with Student's interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mean {
    /// The mean.
    pub mean: f64,
    /// The lower end of the interval. A figure that never varied has none: its spread is unknown, not zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<f64>,
    /// The upper end of the interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<f64>,
    /// The sample standard deviation.
    pub sd: f64,
    /// The least value seen.
    pub min: f64,
    /// The greatest value seen.
    pub max: f64,
}

impl Mean {
    /// The mean in another unit of measure, of which there are `factor` in each of the present one.
    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        let [mean, sd, min, max] = [self.mean, self.sd, self.min, self.max].map(|number| number * factor);
        let [low, high] = [self.low, self.high].map(|end| end.map(|end| end * factor));
        Self { mean, low, high, sd, min, max }
    }
}

/// The number of standard errors that is exceeded, one way or the other, with a chance of `level`.
pub(crate) fn normal(level: f64) -> f64 {
    -Normal::standard().inverse_cdf(level / 2.0)
}

/// The 97.5th percentile of Student's distribution for a sample of `size`.
pub(crate) fn student(size: u64) -> f64 {
    student_quantile(Z, 0.975, size)
}

/// Like [`normal`], but for Student's distribution and a sample of `size`.
pub(crate) fn student_at(level: f64, size: u64) -> f64 {
    student_quantile(normal(level), 1.0 - level / 2.0, size)
}

/// A `quantile` of Student's distribution for a sample of `size`. `z` is that quantile of the normal distribution.
fn student_quantile(z: f64, quantile: f64, size: u64) -> f64 {
    let freedom = size.saturating_sub(1).max(1) as f64;
    if freedom > MOST_FREEDOM_FOR_SEARCH {
        return z
            + (z.powi(3) + z) / (4.0 * freedom)
            + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * freedom * freedom);
    }
    StudentsT::new(0.0, 1.0, freedom).expect("the degrees of freedom are positive").inverse_cdf(quantile)
}

/// Exact sums of a figure, so that the order of adding cannot matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moments {
    pub sum: i128,
    squares: U256,
    min: i128,
    max: i128,
}

impl Default for Moments {
    fn default() -> Self {
        Self { sum: 0, squares: U256::ZERO, min: i128::MAX, max: i128::MIN }
    }
}

impl Moments {
    /// Adds a value. Its magnitude must fit in 64 bits, so that its square fits in 128.
    pub fn add(&mut self, value: impl Into<i128>) {
        let value = value.into();
        self.merge(&Self { sum: value, squares: U256::new(value.unsigned_abs().pow(2)), min: value, max: value });
    }

    pub fn is_all_zero(&self) -> bool {
        self.squares == 0
    }

    pub fn merge(&mut self, other: &Self) {
        self.sum += other.sum;
        self.squares += other.squares;
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
    }

    /// The mean of `count` values, each divided by `denominator`; `t` is [`student`] of `count`.
    pub fn mean(&self, count: u64, denominator: u64, t: f64) -> Mean {
        let n = count as f64;
        let scale = denominator as f64;
        let spread = self.squares * U256::from(count) - U256::new(self.sum.unsigned_abs()).pow(2);
        let sd = (spread.as_f64() / (n * (n - 1.0)).max(1.0)).sqrt() / scale;
        let mean = self.sum as f64 / n / scale;
        let margin = (self.min < self.max).then(|| t * sd / n.sqrt());
        let low = margin.map(|margin| mean - margin);
        let high = margin.map(|margin| mean + margin);
        Mean { mean, low, high, sd, min: self.min as f64 / scale, max: self.max as f64 / scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_of(values: &[u64]) -> Mean {
        let mut moments = Moments::default();
        values.iter().for_each(|&value| moments.add(value));
        moments.mean(values.len() as u64, 1, student(values.len() as u64))
    }

    #[test]
    fn wilson_ends_solve_the_score_equation() {
        for (count, total) in [(81, 263), (1, 29), (5000, 10_000), (0, 20), (20, 20)] {
            let Rate { rate, low, high, .. } = Rate::new(count, total);
            for end in [low, high] {
                assert!(((rate - end).powi(2) - Z * Z * end * (1.0 - end) / total as f64).abs() < 1e-12);
            }
            assert!(low < high && (low..=high).contains(&rate));
        }
    }

    #[test]
    fn student_matches_the_printed_tables() {
        for (size, t) in [(2, 12.7062), (11, 2.2281), (1001, 1.9623), (1002, 1.9623), (1_000_000_000_000, 1.9600)] {
            assert!((student(size) - t).abs() < 1e-4, "{size}: {}", student(size));
        }
        for (size, t) in [(11, 4.587), (121, 3.373), (1_000_000, 3.291)] {
            assert!((student_at(0.001, size) - t).abs() < 1e-3, "{size}");
        }
    }

    #[test]
    fn totals_past_32_bits_keep_their_mean_and_spread() {
        let small = mean_of(&[1 << 33, (1 << 33) + 2, (1 << 33) + 4]);
        assert_eq!((small.mean, small.sd), (8_589_934_594.0, 2.0));
        assert!((small.high.unwrap() - small.mean - 4.302_653 * 2.0 / 3_f64.sqrt()).abs() < 1e-4);
        assert_eq!(mean_of(&[u64::MAX, u64::MAX - 2, u64::MAX - 4]).sd, 2.0);
    }

    #[test]
    fn a_figure_that_never_varied_gets_no_interval() {
        for values in [&[7][..], &[7, 7, 7]] {
            assert_eq!(mean_of(values), Mean { mean: 7.0, low: None, high: None, sd: 0.0, min: 7.0, max: 7.0 });
        }
    }
}
