//! Exact tail chances of counts. Those of `statrs` grow slower, or less accurate, with the number of runs.

use statrs::function::factorial::ln_binomial;

/// The halvings that place the end of an interval about as closely as floating point can.
const HALVINGS: usize = 50;

/// `count` of `total` battles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub count: u64,
    pub total: u64,
}

impl Share {
    pub fn rate(self) -> f64 {
        self.count as f64 / self.total as f64
    }

    fn rest(self) -> Self {
        Self { count: self.total - self.count, ..self }
    }
}

/// Fisher's exact test, with the smaller tail doubled: the chance of two shares so far apart if they have one cause.
pub(super) fn fisher(one: Share, other: Share) -> f64 {
    let (low, high) = if one.rate() <= other.rate() { (one, other) } else { (other, one) };
    let both = low.count + high.count;
    let ln_chance = ln_binomial(low.total, low.count) + ln_binomial(high.total, high.count)
        - ln_binomial(low.total + high.total, both);
    let one_fewer = |count: u64| {
        let theirs = both - count;
        count as f64 * high.total.saturating_sub(theirs) as f64 / ((low.total - count + 1) as f64 * (theirs + 1) as f64)
    };
    (2.0 * lower_tail(low.count, ln_chance, one_fewer)).min(1.0)
}

/// Clopper and Pearson's interval, which misses the true rate with a chance of at most `level`.
pub(super) fn exact_interval(share: Share, level: f64) -> (f64, f64) {
    (1.0 - upper_end(share.rest(), level / 2.0), upper_end(share, level / 2.0))
}

/// The rate at which a count as low as the share's has a chance of `tail`.
fn upper_end(share @ Share { count, total }: Share, tail: f64) -> f64 {
    if count == total {
        return 1.0;
    }
    let mut low = share.rate();
    let mut high = 1.0;
    for _ in 0..HALVINGS {
        let rate = f64::midpoint(low, high);
        let ln_chance = ln_binomial(total, count) + count as f64 * rate.ln() + (total - count) as f64 * (-rate).ln_1p();
        let one_fewer = |count: u64| count as f64 * (1.0 - rate) / ((total - count + 1) as f64 * rate);
        if lower_tail(count, ln_chance, one_fewer) > tail {
            low = rate;
        } else {
            high = rate;
        }
    }
    high
}

/// The chance of `count` or fewer, below the mean. `one_fewer` is the ratio of the next chance down to a count's own.
fn lower_tail(count: u64, ln_chance: f64, one_fewer: impl Fn(u64) -> f64) -> f64 {
    let mut term = 1.0;
    let mut sum = 1.0;
    for count in (1..=count).rev() {
        term *= one_fewer(count);
        sum += term;
        if term < sum * f64::EPSILON {
            break;
        }
    }
    sum * ln_chance.exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(count: u64, total: u64) -> Share {
        Share { count, total }
    }

    #[test]
    fn fisher_counts_the_ways_to_deal_the_battles() {
        // Of the 70 ways to deal four of eight, 16 give one and 1 gives none.
        for (one, other, chance) in [(1, 3, 34.0 / 70.0), (4, 0, 2.0 / 70.0), (2, 2, 1.0), (0, 0, 1.0), (4, 4, 1.0)] {
            assert!((fisher(share(one, 4), share(other, 4)) - chance).abs() < 1e-9, "{one} and {other}");
        }
        // Both of two come from the first two of twelve in 1 way of 66.
        assert!((fisher(share(2, 2), share(0, 10)) - 2.0 / 66.0).abs() < 1e-9);
    }

    #[test]
    fn fisher_nears_the_normal_curve_over_many_battles() {
        // 1.96 standard errors of 7,071.
        let chance = fisher(share(50_000_000, 100_000_000), share(50_013_859, 100_000_000));
        assert!((chance - 0.05).abs() < 1e-4, "{chance}");
    }

    #[test]
    fn the_exact_intervals_ends_have_the_stated_tail_chances() {
        let (low, high) = exact_interval(share(0, 20), 0.05);
        assert!(low == 0.0 && ((1.0 - high).powi(20) - 0.025).abs() < 1e-9);
        let (low, high) = exact_interval(share(1, 10), 0.01);
        assert!((1.0 - (1.0 - low).powi(10) - 0.005).abs() < 1e-9);
        assert!(((1.0 - high).powi(10) + 10.0 * high * (1.0 - high).powi(9) - 0.005).abs() < 1e-9);
    }
}
