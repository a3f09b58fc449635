//! A scenario against its own `[expect]` bands.

use serde::Serialize;
use sim_core::{Draft, Exact, Expectation, Problem, Remedy, Subject};

use crate::analysis::{BalanceScore, MOST_LOOKS};
use crate::error::Error;
use crate::gate::tails::{Share, exact_interval};
use crate::gate::verdict::{CheckStatus, Gate};
use crate::job::batch::BatchResults;
use crate::job::battles::Job;
use crate::job::effort::Effort;
use crate::job::results::Results;
use crate::job::runner::Runner;
use crate::stats::interval::{normal, student_at};
use crate::stats::tally::DRAW;
use crate::sweep::points::Sweep;

/// The numbers of battles that are played in turn until there is a verdict, unless the caller gives one.
const LOOKS: [u64; 4] = [1000, 4000, 16_000, 64_000];
/// The mean of fewer battles is too far from normal for Student's interval.
const FEWEST_FOR_A_MEAN: u64 = 30;

/// What became of a scenario's expectations.
#[derive(Clone, Debug, Serialize)]
pub struct Bands {
    /// The status of the worst band.
    pub status: CheckStatus,
    /// The number of battles.
    pub runs: u64,
    /// The master seed.
    pub seed: u64,
    /// How often each interval holds the truth. This is above 95%, because the intervals decide the check.
    pub confidence: f64,
    /// Each band, in the order of the scenario.
    pub bands: Vec<Band>,
}

/// One expectation, beside what was measured.
#[derive(Clone, Debug, Serialize)]
pub struct Band {
    /// The band's path in the scenario.
    pub path: String,
    /// Whether the interval is within the band, outside it, or across an end.
    pub status: CheckStatus,
    /// The ends of the band.
    pub expected: [Exact; 2],
    /// Whether the band is about a share of the battles, and not a mean.
    #[serde(skip)]
    pub is_rate: bool,
    /// What was measured.
    pub estimate: f64,
    /// The lower end of the interval; a mean that never varied has none.
    pub low: Option<f64>,
    /// The upper end of the interval; a mean that never varied has none.
    pub high: Option<f64>,
    /// For a band on the whole game, the command that replays an army behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

impl Bands {
    /// Adds a score of the whole game, with an interval of [`Gate::certainty`].
    pub fn add_score(&mut self, found: BalanceScore) {
        let BalanceScore { path, band: expected, score: estimate, interval, army } = found;
        let status = status_of(interval, expected);
        let (low, high) = Some(interval).unzip();
        let replay = army.map(|army| army.replay);
        self.bands.push(Band { path, status, expected, is_rate: true, estimate, low, high, replay });
        self.status = worst_status(&self.bands);
    }
}

/// Whether an interval lies outside the `expected` band, within it, or across an end.
fn status_of((low, high): (f64, f64), expected: [Exact; 2]) -> CheckStatus {
    let [least, most] = expected.map(Exact::to_f64);
    if high < least || low > most {
        CheckStatus::Missed
    } else if least <= low && high <= most {
        CheckStatus::Met
    } else {
        CheckStatus::Undecided
    }
}

fn worst_status(bands: &[Band]) -> CheckStatus {
    let is_found = |status: &CheckStatus| bands.iter().any(|band| band.status == *status);
    [CheckStatus::Missed, CheckStatus::Undecided].into_iter().find(is_found).unwrap_or(CheckStatus::Met)
}

impl Gate {
    /// The gate for one of the `parts` of a check, which share its chance of a false alarm.
    pub fn shared_among(self, parts: usize) -> Self {
        Self { level: self.level / parts as f64, ..self }
    }

    /// How to judge a number of `scores` that a search has found: the standard errors that each interval must reach, and
    /// how often such an interval holds the truth.
    pub fn certainty(&self, scores: usize) -> (f64, f64) {
        let level = self.level / (MOST_LOOKS * scores) as f64;
        (normal(level), 1.0 - level)
    }

    /// Plays `runs` battles of the scenario, or as many as it takes, and holds each figure against its band.
    pub fn expect(
        &self,
        draft: &Draft,
        seed: u64,
        runs: Option<u64>,
        runner: &Runner,
        mut progress: impl FnMut(u64) + Send,
    ) -> Result<Bands, Error> {
        let scenario = draft.compile()?;
        if scenario.expectations().is_empty() {
            let problem =
                Problem::new(scenario.name(), "there is nothing to check: the scenario has no [expect] bands");
            return Err(problem.remedy(Remedy::AddBandsOrBaseline).into());
        }
        let looks = runs.as_ref().map_or(&LOOKS[..], std::slice::from_ref);
        let level = self.level / (looks.len() * scenario.expectations().len()) as f64;
        let mut found =
            Bands { status: CheckStatus::Undecided, runs: 0, seed, confidence: 1.0 - level, bands: Vec::new() };
        for &runs in looks {
            let job = Job::new(draft.clone(), Sweep::default(), Effort::new(runs, None)?, seed, runner)?;
            let results = job.play(runner, None, &mut progress)?;
            found.bands = scenario.expectations().iter().map(|expected| Band::new(expected, &results, level)).collect();
            found.status = worst_status(&found.bands);
            found.runs = runs;
            if found.status != CheckStatus::Undecided {
                break;
            }
        }
        Ok(found)
    }
}

impl Band {
    fn new(expectation: &Expectation, results: &Results, level: f64) -> Self {
        let expected = [*expectation.band.start(), *expectation.band.end()];
        let is_rate = !matches!(expectation.subject, Subject::Mean(_));
        let (estimate, interval) = measure(&expectation.subject, results, level);
        let [least, most] = expected.map(Exact::to_f64);
        // No interval fits inside a band of "never" or "always", so such a band is met until a battle breaks it.
        let is_absolute = is_rate && (most == 0.0 || least == 1.0);
        let judged = interval.filter(|_| !is_absolute).unwrap_or((estimate, estimate));
        let has_enough_runs = results.battles() >= FEWEST_FOR_A_MEAN;
        let status = match status_of(judged, expected) {
            CheckStatus::Missed if is_rate || has_enough_runs => CheckStatus::Missed,
            CheckStatus::Met if (is_rate && !is_absolute) || has_enough_runs => CheckStatus::Met,
            _ => CheckStatus::Undecided,
        };
        let (low, high) = interval.unzip();
        Self { path: expectation.path.clone(), status, expected, is_rate, estimate, low, high, replay: None }
    }
}

/// An estimate, and an interval that misses the truth with a chance of `level`. A mean that never varied has none.
fn measure(subject: &Subject, results: &Results, level: f64) -> (f64, Option<(f64, f64)>) {
    let runs = results.battles();
    let rate = |outcome: usize| {
        let share = Share { count: results.outcomes()[outcome], total: runs };
        (share.rate(), Some(exact_interval(share, level)))
    };
    match subject {
        Subject::WinRate(side) => rate(*side),
        Subject::DrawRate => rate(DRAW),
        Subject::Mean(column) => {
            let mean = results.mean(column, student_at(level, runs));
            (mean.mean, mean.low.zip(mean.high))
        }
    }
}
