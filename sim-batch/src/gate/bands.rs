//! A scenario against its own `[expect]` bands.

use serde::Serialize;
use sim_core::{Draft, Exact, Expectation, Problem, Subject};

use super::tails::{Share, exact_interval};
use super::{Gate, Status};
use crate::interval::student_at;
use crate::profile::DRAW;
use crate::{Effort, Error, Job, Results, Runner, Sweep};

/// Unless told how many battles to play, it looks after each of these, until it can tell.
const LOOKS: [u64; 4] = [1000, 4000, 16_000, 64_000];
/// The mean of fewer battles is too far from normal for Student's interval.
const FEWEST_FOR_A_MEAN: u64 = 30;

/// What became of a scenario's expectations.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Bands {
    /// That of the worst band.
    pub status: Status,
    /// The number of battles.
    pub runs: u64,
    /// The master seed.
    pub seed: u64,
    /// How often each interval holds the truth. It is above 95%, because it decides the check.
    pub confidence: f64,
    /// In the order of the scenario.
    pub bands: Vec<Band>,
}

/// One expectation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Band {
    /// Its path in the scenario.
    pub path: String,
    /// Whether the interval is within the band, outside it, or across an end.
    pub status: Status,
    /// The ends of the band.
    pub expected: [Exact; 2],
    /// Whether it is about a share of the battles, and not a mean.
    #[serde(skip)]
    pub is_rate: bool,
    /// What was measured.
    pub estimate: f64,
    /// The lower end of the interval; a mean that never varied has none.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
}

impl Gate {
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
            return Err(problem.fix("add some, or record a baseline with `battlesim baseline`").into());
        }
        let looks = runs.as_ref().map_or(&LOOKS[..], std::slice::from_ref);
        let level = self.level / (looks.len() * scenario.expectations().len()) as f64;
        let mut found = Bands { status: Status::Undecided, runs: 0, seed, confidence: 1.0 - level, bands: Vec::new() };
        for &runs in looks {
            let job = Job::new(draft.clone(), Sweep::default(), Effort::new(runs, None)?, seed, runner)?;
            let results = job.play(runner, None, &mut progress)?;
            found.bands = scenario.expectations().iter().map(|expected| Band::new(expected, &results, level)).collect();
            let is_found = |status: &Status| found.bands.iter().any(|band| band.status == *status);
            found.status = [Status::Missed, Status::Undecided].into_iter().find(is_found).unwrap_or(Status::Met);
            found.runs = runs;
            if found.status != Status::Undecided {
                break;
            }
        }
        Ok(found)
    }
}

impl Band {
    fn new(expectation: &Expectation, results: &Results, level: f64) -> Self {
        let (runs, expected) = (results.battles(), [*expectation.band.start(), *expectation.band.end()]);
        let rate = |outcome: usize| {
            let share = Share { count: results.outcomes()[outcome], total: runs };
            (share.rate(), Some(exact_interval(share, level)))
        };
        let (estimate, interval) = match &expectation.subject {
            Subject::WinRate(side) => rate(*side),
            Subject::DrawRate => rate(DRAW),
            Subject::Mean(column) => {
                let mean = results.mean(column, student_at(level, runs));
                (mean.mean, mean.low.zip(mean.high))
            }
        };
        let is_rate = !matches!(expectation.subject, Subject::Mean(_));
        let [least, most] = expected.map(Exact::to_f64);
        // No interval fits inside "never" or "always", which stand until a battle says otherwise.
        let is_absolute = is_rate && (most == 0.0 || least == 1.0);
        let (low, high) = interval.filter(|_| !is_absolute).unwrap_or((estimate, estimate));
        let has_too_few = runs < FEWEST_FOR_A_MEAN;
        let status = match (high < least || low > most, least <= low && high <= most) {
            (true, _) if is_rate || !has_too_few => Status::Missed,
            (_, true) if (is_rate && !is_absolute) || !has_too_few => Status::Met,
            _ => Status::Undecided,
        };
        let (low, high) = interval.unzip();
        Self { path: expectation.path.clone(), status, expected, is_rate, estimate, low, high }
    }
}
