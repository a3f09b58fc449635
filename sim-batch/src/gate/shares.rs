//! The one test that a baseline is held to: has some share of the battles changed?

use serde::Serialize;

use crate::gate::tails::{Share, fisher};
use crate::stats::interval::{Rate, Z, newcombe, normal};

/// The chance that an interval which is shown misses the truth.
const SHOWN_LEVEL: f64 = 0.05;
/// How often a shift of the size that a pass names would have been caught.
const POWER: f64 = 0.99;

/// A share of the battles, in the baseline and now.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ShareShift {
    /// The share in the baseline.
    pub baseline: Rate,
    /// The share today.
    pub current: Rate,
    /// The current share less the baseline's.
    pub estimate: f64,
    /// The lower end of the difference's 95% interval.
    pub low: f64,
    /// The upper end of that interval.
    pub high: f64,
    /// Whether the difference is beyond chance.
    pub detected: bool,
    /// Whether the difference is also clearly beyond the tolerance, and so fails the check.
    pub moved: bool,
}

/// A test of `tries` shares, which together raise a false alarm with a chance of `level` at most.
#[derive(Clone, Copy)]
pub(super) struct ShareTest {
    pub level: f64,
    pub tries: usize,
    pub tolerance: f64,
}

impl ShareTest {
    pub fn judge(self, baseline: Share, current: Share) -> ShareShift {
        let level = self.level / self.tries as f64;
        let counts = [baseline, current].map(|share| (share.count, share.total));
        let is_beyond_tolerance = || {
            let (low, high) = newcombe(counts, normal(level));
            self.tolerance == 0.0 || low > self.tolerance || high < -self.tolerance
        };
        let detected = fisher(baseline, current) <= level;
        // The share that is shown is the worst of those tried, so its interval must hold for them all.
        let (low, high) = newcombe(counts, if self.tries == 1 { Z } else { normal(SHOWN_LEVEL / self.tries as f64) });
        ShareShift {
            baseline: Rate::new(baseline.count, baseline.total),
            current: Rate::new(current.count, current.total),
            estimate: current.rate() - baseline.rate(),
            low,
            high,
            detected,
            moved: detected && is_beyond_tolerance(),
        }
    }

    /// The least shift that is nearly sure to be caught, in a share near one half, where it is hardest to see.
    pub fn missable(self, runs: [u64; 2]) -> f64 {
        let reciprocals = 1.0 / runs[0] as f64 + 1.0 / runs[1] as f64;
        let standard_errors = normal(self.level / self.tries as f64) + normal(2.0 * (1.0 - POWER));
        (self.tolerance + (standard_errors * reciprocals.sqrt() + reciprocals) / 2.0).min(1.0)
    }
}
