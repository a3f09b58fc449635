//! One value, before the record is taken into account and after.

use serde::Serialize;
use sim_core::{Exact, Uncertain};

use crate::stats::interval::{Estimate, Z};
use crate::stats::math::to_exact;

/// The shares of the draws that lie below the middle 90%, the median, and the top of the middle 90%.
const QUANTILES: [f64; 3] = [0.05, 0.5, 0.95];
/// Kuiper's statistic, times the root of the sample's size, exceeds this by chance once in 200 times.
const KUIPER_BOUND: f64 = 2.098;
/// The record informs a value only if it shifts at least this share of the draws, however sure a smaller shift is.
const LEAST_SHIFT: f64 = 0.05;
const MOST_BINS: usize = 20;

/// One uncertain value, given the record.
#[derive(Clone, Debug, Serialize)]
pub struct FittedValue {
    /// The value among the battles that agree with the record.
    #[serde(flatten)]
    pub after: Middle,
    /// The value among all the battles.
    pub before: Middle,
    /// Whether `after` differs from `before` beyond chance. If not, these battles show nothing that the record tells
    /// about the value.
    pub informed: bool,
    /// The least that the value could be.
    pub least: Exact,
    /// The most that the value could be.
    pub most: Exact,
    /// Whether the value is a whole number.
    pub whole: bool,
    /// The edges of some bins, for a picture.
    #[serde(skip)]
    pub edges: Vec<f64>,
    /// The share of the battles in each bin: before, and after.
    #[serde(skip)]
    pub shares: [Vec<f64>; 2],
    /// Half the width of the median's 95% interval, as a share of the value's range.
    #[serde(skip)]
    pub(super) median_margin: f64,
}

/// A median, and the middle 90%.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Middle {
    /// The median.
    pub median: f64,
    /// The 5th percentile.
    pub low: f64,
    /// The 95th percentile.
    pub high: f64,
}

impl From<Middle> for Estimate {
    fn from(Middle { median, low, high }: Middle) -> Self {
        Self { estimate: median, low, high }
    }
}

/// Draws of one value, in rising order.
struct SortedDraws<'a> {
    value: &'a Uncertain,
    numbers: Vec<f64>,
}

impl FittedValue {
    /// `kept` are some of `all` the draws, and `corrected` are the kept ones once their battles' misses are allowed
    /// for.
    pub(super) fn new(value: &Uncertain, all: Vec<f64>, kept: Vec<f64>, corrected: &[f64]) -> Self {
        let [all, kept, corrected] = [all, kept, corrected.to_vec()].map(|numbers| SortedDraws::new(value, numbers));
        let edges = bin_edges(value);
        Self {
            after: corrected.middle(),
            before: all.middle(),
            informed: kept.differs_from(&all),
            least: value.least,
            most: value.most,
            whole: value.is_whole,
            shares: [&all, &corrected].map(|sample| sample.shares(&edges)),
            edges,
            median_margin: corrected.median_margin(),
        }
    }
}

/// The nearest numbers that `value` can take.
pub(super) fn allowed(value: &Uncertain, numbers: Vec<f64>) -> Vec<f64> {
    numbers.into_iter().map(|number| rounded(value, number.clamp(value.least.to_f64(), value.most.to_f64()))).collect()
}

fn rounded(value: &Uncertain, number: f64) -> f64 {
    if value.is_whole { number.round() } else { to_exact(number).to_f64() }
}

/// The edges of the bins of a picture. For a whole value, each bin but the last holds equally many whole numbers.
fn bin_edges(value: &Uncertain) -> Vec<f64> {
    let least = value.least.to_f64();
    let width = value.most.to_f64() - least;
    if !value.is_whole && width > 0.0 {
        return (0..=MOST_BINS).map(|bin| least + width * bin as f64 / MOST_BINS as f64).collect();
    }
    let numbers_in_bin = ((width + 1.0) / MOST_BINS as f64).ceil();
    let bins = ((width + 1.0) / numbers_in_bin).ceil() as usize;
    (0..=bins).map(|bin| least - 0.5 + numbers_in_bin * bin as f64).collect()
}

impl<'a> SortedDraws<'a> {
    fn new(value: &'a Uncertain, mut numbers: Vec<f64>) -> Self {
        numbers.sort_by(f64::total_cmp);
        Self { value, numbers }
    }

    fn size(&self) -> f64 {
        self.numbers.len() as f64
    }

    fn middle(&self) -> Middle {
        let [low, median, high] = QUANTILES.map(|share| rounded(self.value, self.quantile(share)));
        Middle { median, low, high }
    }

    /// The number below which `share` of the draws lie. N draws cut the value's range into N + 1 equally likely parts,
    /// so a few draws give a wide range, and not a narrow one.
    fn quantile(&self, share: f64) -> f64 {
        let cut = |rank: usize| match rank.checked_sub(1) {
            None => self.value.least.to_f64(),
            Some(index) => self.numbers.get(index).copied().unwrap_or(self.value.most.to_f64()),
        };
        let position = share.clamp(0.0, 1.0) * (self.size() + 1.0);
        let below = cut(position as usize);
        below + (cut(position as usize + 1) - below) * position.fract()
    }

    fn median_margin(&self) -> f64 {
        let reach = Z / (2.0 * self.size().sqrt());
        let width = self.value.most.to_f64() - self.value.least.to_f64();
        if width > 0.0 { (self.quantile(0.5 + reach) - self.quantile(0.5 - reach)) / (2.0 * width) } else { 0.0 }
    }

    fn share_where(&self, is_low_enough: impl Fn(f64) -> bool) -> f64 {
        self.numbers.partition_point(|&number| is_low_enough(number)) as f64 / self.size()
    }

    fn shares(&self, edges: &[f64]) -> Vec<f64> {
        let inner = edges[1..edges.len() - 1].iter().map(|&edge| self.share_where(|number| number < edge));
        let below: Vec<_> = [0.0].into_iter().chain(inner).chain([1.0]).collect();
        below.array_windows().map(|[left, right]| right - left).collect()
    }

    /// Whether these draws differ from `all`, of which they are a part, by Kuiper's test. That sees a narrowing as well
    /// as a shift.
    fn differs_from(&self, all: &Self) -> bool {
        let mut most_ahead = 0_f64;
        let mut most_behind = 0_f64;
        for &own in &self.numbers {
            let up_to = |sample: &Self| sample.share_where(|number| number <= own);
            let below = |sample: &Self| sample.share_where(|number| number < own);
            most_ahead = most_ahead.max(up_to(self) - up_to(all));
            most_behind = most_behind.max(below(all) - below(self));
        }
        let by_chance = KUIPER_BOUND * (1.0 / self.size() - 1.0 / all.size()).sqrt();
        most_ahead + most_behind > by_chance.max(LEAST_SHIFT)
    }
}
