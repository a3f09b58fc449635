//! How many battles to play: a fixed number, or enough for a given precision.

use sim_core::Problem;

const MOST_RUNS: u64 = 1_000_000_000_000;
/// An interval from fewer battles is too rough to stop on.
const FIRST_ROUND: u64 = 100;

/// How many battles to play for each estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    pub(crate) runs: u64,
    pub(crate) precision: Option<f64>,
}

impl Effort {
    /// Exactly `runs` battles; or, with a `precision`, until every interval is within that much of its estimate, and `runs` at most.
    pub fn new(runs: u64, precision: Option<f64>) -> Result<Self, Problem> {
        if !(1..=MOST_RUNS).contains(&runs) {
            let fix = format!("give a number from 1 to {MOST_RUNS}");
            return Err(
                Problem::new(format!("--runs {runs}"), "this is not a number of battles that can be played").fix(fix)
            );
        }
        match precision {
            Some(precision) if !(precision > 0.0 && precision <= 0.5) => {
                Err(Problem::new(format!("--precision {precision}"), "a precision is above 0 and at most 0.5")
                    .fix("0.01 is one point of win rate"))
            }
            _ => Ok(Self { runs, precision }),
        }
    }

    /// How many battles there should be in all, after `played` have given `margin`; `None` if that is enough.
    ///
    /// It depends on the battles alone, so a job stops at the same one on any machine.
    pub(crate) fn next_total(self, played: u64, margin: impl FnOnce() -> f64) -> Option<u64> {
        let wanted = match self.precision {
            None => self.runs,
            Some(_) if played == 0 => FIRST_ROUND,
            Some(precision) => {
                let excess = Some(margin() / precision).filter(|&excess| excess > 1.0)?;
                // Nine tenths of the way that the margin foretells, so as seldom to overshoot.
                let foretold = played as f64 * (1.0 + 0.9 * (excess * excess - 1.0));
                (foretold as u64).clamp(played + 1 + played / 200, 4 * played)
            }
        };
        Some(wanted.min(self.runs)).filter(|&total| total > played)
    }

    /// A warning if the cap came before the precision, which `widest_margin` then misses.
    pub(crate) fn shortfall(self, widest_margin: f64) -> Option<String> {
        let precision = self.precision.filter(|&precision| widest_margin > precision)?;
        let cause = format!("the cap of {} runs came first, at a precision of {widest_margin:.4}", self.runs);
        Some(Problem::new(format!("--precision {precision}"), cause).fix("raise --runs").to_string())
    }
}
