//! How often each whole value came up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How many battles gave each value of a figure.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Histogram(BTreeMap<u64, u64>);

impl Histogram {
    /// Each value that came up, with its count, from the least.
    pub fn counts(&self) -> impl DoubleEndedIterator<Item = (u64, u64)> {
        self.0.iter().map(|(&value, &count)| (value, count))
    }

    /// The number of battles.
    pub fn total(&self) -> u64 {
        self.0.values().fold(0, |total, &count| total.saturating_add(count))
    }

    /// The least value that half of the battles do not exceed.
    pub fn median(&self) -> u64 {
        self.percentile(50)
    }

    /// The least value that `percent` battles in a hundred do not exceed.
    pub(crate) fn percentile(&self, percent: u64) -> u64 {
        let total = self.total();
        let mut seen = 0;
        for (value, count) in self.counts() {
            seen += count;
            if 100 * seen >= percent * total {
                return value;
            }
        }
        0
    }

    pub(crate) fn count(&self, value: u64) -> u64 {
        self.0.get(&value).copied().unwrap_or(0)
    }

    pub(crate) fn mean(&self) -> f64 {
        self.sum_of(|value| value) / self.total() as f64
    }

    /// The sample variance.
    pub(crate) fn variance(&self) -> f64 {
        let mean = self.mean();
        self.sum_of(|value| (value - mean).powi(2)) / (self.total() as f64 - 1.0).max(1.0)
    }

    fn sum_of(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.counts().map(|(value, count)| term(value as f64) * count as f64).sum()
    }
}

impl FromIterator<(u64, u64)> for Histogram {
    fn from_iter<T: IntoIterator<Item = (u64, u64)>>(counts: T) -> Self {
        Self(counts.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_those_of_the_values_written_out() {
        // 1, 1, 1, 4, 8
        let histogram = Histogram::from_iter([(1, 3), (4, 1), (8, 1)]);
        assert_eq!((histogram.total(), histogram.median(), histogram.mean(), histogram.variance()), (5, 1, 3.0, 9.5));
    }
}
