//! A matchup's score as a function of the ratio of the two armies' numbers.

use crate::stats::score::{EVEN, WinCounts};

/// Ratios within this factor count as close.
const NEAR: f64 = 1.02;
/// A score is averaged over these multiples of its ratio.
const SMOOTHING: [f64; 5] = [1.0 / NEAR, 2.0 / (1.0 + NEAR), 1.0, (1.0 + NEAR) / 2.0, NEAR];
/// So many halvings place a crossing in the widest range to better than one part in a million.
const CROSSING_HALVINGS: usize = 24;

/// What is known of one matchup. More of the first unit type for each of the second never lowers its score.
#[derive(Clone, Debug, Default)]
pub(super) struct Curve {
    /// In order of ratio.
    samples: Vec<RatioSample>,
    /// The ratios of the samples that were only a survey, with armies of other sizes.
    surveyed: Vec<f64>,
    /// Neighbouring samples, pooled until their scores rise.
    pools: Vec<Pool>,
    /// What the latest check added to the curve.
    correction: f64,
    /// That check's battles.
    checked: WinCounts,
}

/// The battles played at one ratio.
#[derive(Clone, Copy, Debug)]
struct RatioSample {
    ratio: f64,
    counts: WinCounts,
}

/// The battles played from one ratio to another.
#[derive(Clone, Copy, Debug)]
struct Pool {
    least: f64,
    greatest: f64,
    counts: WinCounts,
}

impl Curve {
    /// Marks the samples so far as ones that later samples may overrule.
    pub fn end_survey(&mut self) {
        self.surveyed = self.samples.iter().map(|sample| sample.ratio).collect();
    }

    pub fn add(&mut self, ratio: f64, counts: WinCounts) {
        let new = RatioSample { ratio, counts };
        self.overrule_survey(new);
        self.samples.insert(self.samples.partition_point(|sample| sample.ratio < ratio), new);
        self.pool_samples();
    }

    /// The even point moves with the armies' size. If `new` shows that it has moved, the survey's slope is in the
    /// wrong place, so the survey's samples on that slope are dropped with those that `new` contradicts.
    fn overrule_survey(&mut self, new: RatioSample) {
        let is_survey = |sample: &RatioSample| self.surveyed.contains(&sample.ratio);
        let disagrees =
            |sample: &RatioSample| (sample.ratio - new.ratio) * (sample.counts.score() - new.counts.score()) < 0.0;
        let is_on_slope = |sample: &RatioSample| sample.counts.wins > 0 && sample.counts.losses > 0;
        if self.samples.iter().any(|sample| is_survey(sample) && disagrees(sample)) {
            self.samples.retain(|sample| !(is_survey(sample) && (disagrees(sample) || is_on_slope(sample))));
        }
    }

    fn pool_samples(&mut self) {
        self.pools.clear();
        for &RatioSample { ratio, counts } in &self.samples {
            let mut pool = Pool { least: ratio, greatest: ratio, counts };
            while let Some(before) = self
                .pools
                .pop_if(|before| before.counts.score() >= pool.counts.score() || before.greatest == pool.least)
            {
                pool = Pool { least: before.least, greatest: pool.greatest, counts: before.counts.plus(pool.counts) };
            }
            self.pools.push(pool);
        }
    }

    /// Shifts the whole curve to pass through a fresh measurement, which smoothing has not blurred.
    pub fn correct(&mut self, ratio: f64, counts: WinCounts) {
        self.correction = counts.score() - self.smoothed(ratio);
        self.checked = counts;
    }

    pub fn score(&self, ratio: f64) -> f64 {
        self.smoothed(ratio) + self.correction
    }

    /// The variance of the score near the latest correction.
    pub fn variance(&self) -> f64 {
        self.checked.variance()
    }

    /// Averaged over a few percent each way, since noise makes false steps between close samples.
    fn smoothed(&self, ratio: f64) -> f64 {
        SMOOTHING.iter().map(|factor| self.unsmoothed(ratio * factor)).sum::<f64>() / SMOOTHING.len() as f64
    }

    /// Level within a pool and beyond the samples, and straight between pools.
    fn unsmoothed(&self, ratio: f64) -> f64 {
        let next = self.pools.partition_point(|pool| pool.greatest < ratio);
        match (self.pools[..next].last(), self.pools.get(next)) {
            (Some(below), Some(above)) if ratio < above.least => {
                let rise = above.counts.score() - below.counts.score();
                below.counts.score() + rise * (ratio - below.greatest) / (above.least - below.greatest)
            }
            (_, Some(pool)) | (Some(pool), None) => pool.counts.score(),
            (None, None) => EVEN,
        }
    }
}

/// The point of `low..high` at which `is_past` turns true, by bisecting at geometric means.
/// Square roots, unlike logarithms, come out the same on every platform.
pub(super) fn crossing(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..CROSSING_HALVINGS {
        let middle = (low * high).sqrt();
        if is_past(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    (low * high).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_out_of_order_are_pooled_and_the_rest_are_joined() {
        let mut curve = Curve::default();
        for (ratio, wins) in [(1.0, 0), (2.0, 6), (3.0, 4), (4.0, 10)] {
            curve.add(ratio, WinCounts { wins, draws: 0, losses: 10 - wins });
        }
        assert_eq!([0.5, 1.5, 2.5, 3.5, 9.0].map(|ratio| curve.unsmoothed(ratio)), [0.0, 0.25, 0.5, 0.75, 1.0]);
    }
}
