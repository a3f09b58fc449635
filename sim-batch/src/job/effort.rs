//! How many battles to play: a fixed number, or enough for a given precision.

use sim_core::{Problem, Remedy, Setting};

const MOST_RUNS: u64 = 1_000_000_000_000;
/// The battles of the first round. An interval from fewer is too rough to stop on.
const FIRST_ROUND: u64 = 100;
/// A round goes this share of the way to the total that the margin predicts, so that it seldom overshoots.
const SHARE_OF_PREDICTION: f64 = 0.9;
/// A round adds at least one battle for each this many that have been played.
const PLAYED_PER_ADDED: u64 = 200;
/// The most by which a round multiplies the battles.
const MOST_GROWTH: u64 = 4;
const WIDEST_PRECISION: f64 = 0.5;

/// How many battles to play for each estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    pub(crate) runs: u64,
    pub(crate) precision: Option<f64>,
}

impl Effort {
    /// Exactly `runs` battles; or, with a `precision`, until every interval is that near its estimate, and `runs` at
    /// most.
    pub fn new(runs: u64, precision: Option<f64>) -> Result<Self, Problem> {
        if !(1..=MOST_RUNS).contains(&runs) {
            let problem = Problem::about(Setting::Runs, runs, "this is not a number of battles that can be played");
            return Err(problem.fix(format!("give a number from 1 to {MOST_RUNS}")));
        }
        if let Some(precision) = precision
            && !(precision > 0.0 && precision <= WIDEST_PRECISION)
        {
            let cause = format!("a precision is above 0 and at most {WIDEST_PRECISION}");
            return Err(Problem::about(Setting::Precision, precision, cause).fix("0.01 is one point of win rate"));
        }
        Ok(Self { runs, precision })
    }

    /// How many battles there should be in all, after `played` have given `margin`; `None` if that is enough.
    ///
    /// The answer depends on the battles alone, so a job stops at the same one on any machine.
    pub(crate) fn next_total(self, played: u64, margin: impl FnOnce() -> f64) -> Option<u64> {
        let wanted = match self.precision {
            None => self.runs,
            Some(_) if played == 0 => FIRST_ROUND,
            Some(precision) => {
                let excess = margin() / precision;
                if excess <= 1.0 {
                    return None;
                }
                // A margin shrinks with the square root of the battles.
                let predicted = played as f64 * (1.0 + SHARE_OF_PREDICTION * (excess * excess - 1.0));
                (predicted as u64).clamp(played + 1 + played / PLAYED_PER_ADDED, MOST_GROWTH * played)
            }
        };
        let total = wanted.min(self.runs);
        (total > played).then_some(total)
    }

    /// A warning if the cap on the runs was reached while `widest_margin` was still wider than the precision.
    pub(crate) fn shortfall(self, widest_margin: f64) -> Option<Problem> {
        let precision = self.precision.filter(|&precision| widest_margin > precision)?;
        let cause = format!("the cap of {} runs came first, at a precision of {widest_margin:.4}", self.runs);
        Some(Problem::about(Setting::Precision, precision, cause).remedy(Remedy::MoreRuns))
    }
}
