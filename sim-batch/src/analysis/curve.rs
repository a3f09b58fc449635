//! A matchup's score as a function of the ratio of the two armies' numbers.

use super::score::Record;

/// Ratios within this factor count as close.
const NEAR: f64 = 1.02;

/// What is known of one matchup. More of the first unit type for each of the second never lowers its score.
#[derive(Clone, Debug, Default)]
pub(super) struct Curve {
    /// Ratios and the battles played at them, by ratio.
    samples: Vec<(f64, Record)>,
    /// The ratios of the samples that were only a survey, with armies of other sizes.
    surveyed: Vec<f64>,
    /// Neighbouring samples pooled until their scores rise: the least ratio of each pool, the greatest, and its battles.
    pools: Vec<(f64, f64, Record)>,
    /// What the latest check added to the curve, and that check's battles.
    correction: (f64, Record),
}

impl Curve {
    /// Marks the samples so far as ones that later samples may overrule.
    pub fn end_survey(&mut self) {
        self.surveyed = self.samples.iter().map(|sample| sample.0).collect();
    }

    pub fn add(&mut self, ratio: f64, record: Record) {
        // The even point moves with the armies' size. Where it has, the survey's slope is in the wrong place.
        let is_survey = |sample: &(f64, Record)| self.surveyed.contains(&sample.0);
        let disagrees = |sample: &(f64, Record)| (sample.0 - ratio) * (sample.1.score() - record.score()) < 0.0;
        if self.samples.iter().any(|sample| is_survey(sample) && disagrees(sample)) {
            let is_on_slope = |sample: &(f64, Record)| sample.1.wins > 0 && sample.1.losses > 0;
            self.samples.retain(|sample| !(is_survey(sample) && (disagrees(sample) || is_on_slope(sample))));
        }
        self.samples.insert(self.samples.partition_point(|sample| sample.0 < ratio), (ratio, record));
        self.pools.clear();
        for &(ratio, record) in &self.samples {
            let mut pool = (ratio, ratio, record);
            while let Some(before) =
                self.pools.pop_if(|before| before.2.score() >= pool.2.score() || before.1 == pool.0)
            {
                pool = (before.0, pool.1, before.2.plus(pool.2));
            }
            self.pools.push(pool);
        }
    }

    /// Shifts the whole curve to pass through a fresh measurement, which smoothing has not blurred.
    pub fn correct(&mut self, ratio: f64, record: Record) {
        self.correction = (record.score() - self.smoothed(ratio), record);
    }

    pub fn score(&self, ratio: f64) -> f64 {
        self.smoothed(ratio) + self.correction.0
    }

    /// The variance of the score near the latest correction.
    pub fn variance(&self) -> f64 {
        self.correction.1.variance()
    }

    /// Averaged over a few percent each way, since noise makes false steps between close samples.
    fn smoothed(&self, ratio: f64) -> f64 {
        [1.0 / NEAR, 2.0 / (1.0 + NEAR), 1.0, (1.0 + NEAR) / 2.0, NEAR]
            .iter()
            .map(|factor| self.unsmoothed(ratio * factor))
            .sum::<f64>()
            / 5.0
    }

    /// Level within a pool and beyond the samples, and straight between pools.
    fn unsmoothed(&self, ratio: f64) -> f64 {
        let next = self.pools.partition_point(|pool| pool.1 < ratio);
        match (next.checked_sub(1).map(|index| &self.pools[index]), self.pools.get(next)) {
            (Some(below), Some(above)) if ratio < above.0 => {
                below.2.score() + (above.2.score() - below.2.score()) * (ratio - below.1) / (above.0 - below.1)
            }
            (_, Some(pool)) | (Some(pool), None) => pool.2.score(),
            (None, None) => 0.5,
        }
    }
}

/// The point of `low..high` at which `is_past` turns true, by halving in proportion.
/// Square roots, unlike logarithms, come out the same on every platform.
pub(super) fn crossing(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..24 {
        let middle = (low * high).sqrt();
        *if is_past(middle) { &mut high } else { &mut low } = middle;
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
            curve.add(ratio, Record { wins, draws: 0, losses: 10 - wins });
        }
        assert_eq!([0.5, 1.5, 2.5, 3.5, 9.0].map(|ratio| curve.unsmoothed(ratio)), [0.0, 0.25, 0.5, 0.75, 1.0]);
    }
}
