//! A matchup's score as a function of the ratio of the two armies' numbers.

use super::score::Record;

/// What is known of one matchup. More of the first unit type for each of the second never lowers its score.
#[derive(Clone, Debug, Default)]
pub(super) struct Curve {
    /// Ratios and the battles played at them, by ratio.
    samples: Vec<(f64, Record)>,
    /// Neighbouring samples pooled until their scores rise: the least ratio of each pool, the greatest, and its battles.
    pools: Vec<(f64, f64, Record)>,
}

impl Curve {
    pub fn add(&mut self, ratio: f64, record: Record) {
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

    /// The score at `ratio`: level within a pool and beyond the samples, and straight between pools.
    pub fn score(&self, ratio: f64) -> f64 {
        let next = self.pools.partition_point(|pool| pool.1 < ratio);
        match (next.checked_sub(1).map(|index| &self.pools[index]), self.pools.get(next)) {
            (Some(below), Some(above)) if ratio < above.0 => {
                below.2.score() + (above.2.score() - below.2.score()) * (ratio - below.1) / (above.0 - below.1)
            }
            (_, Some(pool)) | (Some(pool), None) => pool.2.score(),
            (None, None) => 0.5,
        }
    }

    /// The variance of that score, from the battles of the nearest pool.
    pub fn variance(&self, ratio: f64) -> f64 {
        let gap = |pool: &&(f64, f64, Record)| (pool.0 / ratio).max(ratio / pool.1);
        self.pools.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).map_or(0.25, |pool| pool.2.variance())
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
        assert_eq!([0.5, 1.5, 2.5, 3.5, 9.0].map(|ratio| curve.score(ratio)), [0.0, 0.25, 0.5, 0.75, 1.0]);
    }
}
