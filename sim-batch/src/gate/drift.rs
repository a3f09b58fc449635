//! A baseline against the battles of today.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;

use super::shares::{ShareShift, Test};
use super::tails::Share;
use super::{Baseline, Gate, Sample, Status};
use crate::analysis::Estimate;
use crate::interval::student;
use crate::profile::DRAW;
use crate::{Histogram, Sketch};

/// Three rates and three distributions share a check's chance of a false alarm.
const MEASURES: f64 = 6.0;

/// How today's battles differ from a baseline's. Every difference is today's less the baseline's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Drift {
    /// The verdict.
    pub status: Status,
    /// Today's battles.
    pub runs: u64,
    /// Their master seed.
    pub seed: u64,
    /// The baseline's battles.
    pub baseline_runs: u64,
    /// Their master seed.
    pub baseline_seed: u64,
    /// Each side's win rate, then the draw rate.
    pub rates: Vec<RateShift>,
    /// The length, then each side's losses.
    pub distributions: Vec<FigureShift>,
    /// How large a shift may have gone unseen.
    pub could_miss: Missable,
    /// The scenario's values that differ.
    pub changes: Vec<Change>,
    /// Whether the baseline was made by another revision of the engine.
    pub engine_changed: bool,
    /// One of today's battles, of the kind that has become commoner.
    #[serde(skip)]
    pub telling: Option<Sketch>,
}

/// The shift of a win rate or the draw rate.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RateShift {
    /// `S_win_rate` or `draw_rate`.
    pub measure: String,
    /// How it changed.
    #[serde(flatten)]
    pub shift: ShareShift,
}

/// The shift of a figure's whole distribution.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FigureShift {
    /// `steps` or `S_lost`.
    pub measure: String,
    /// The value at which the two distributions part most.
    pub at_most: u64,
    /// The share of the battles with that value or less.
    #[serde(flatten)]
    pub shift: ShareShift,
    /// The baseline's mean.
    pub baseline_mean: f64,
    /// Today's mean.
    pub current_mean: f64,
    /// Their difference; `None` if neither figure ever varied.
    pub mean_difference: Option<Estimate>,
    /// The baseline's distribution, then today's.
    #[serde(skip)]
    pub histograms: [Histogram; 2],
}

/// The shifts that are caught 99 times in 100, as shares of the battles. Smaller ones may pass.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Missable {
    /// Of a win rate or the draw rate.
    pub rate: f64,
    /// Of the battles on one side of any length or loss.
    pub distribution: f64,
}

/// One value of the scenario, as TOML; `None` where it is not given.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its path.
    pub path: String,
    /// In the baseline.
    pub baseline: Option<String>,
    /// Now.
    pub current: Option<String>,
}

impl Gate {
    /// Tests `sample` against `baseline`. Sides are matched by name, or else by their order.
    pub fn compare(&self, baseline: &Baseline, sample: &Sample) -> Drift {
        let (results, scenario) = (&sample.results, sample.results.job().scenario());
        let (names, runs) = (scenario.side_names(), results.battles());
        let is_swapped = (0..2).any(|side| baseline.wins.get_index_of(&names[side]) == Some(1 - side));
        let [first, second] = [is_swapped, !is_swapped]
            .map(|is_second| baseline.wins.get_index(is_second.into()).expect("a baseline has two sides"));
        let test = Test { level: self.level / MEASURES, tries: 1, tolerance: self.tolerance };

        let measures = [format!("{}_win_rate", names[0]), format!("{}_win_rate", names[1]), "draw_rate".to_owned()];
        let counts = [*first.1, *second.1, baseline.draws].into_iter().zip(results.outcomes());
        let rate = |(measure, (before, after))| RateShift {
            measure,
            shift: test.judge(Share { count: before, total: baseline.runs }, Share { count: after, total: runs }),
        };
        let rates: Vec<_> = measures.into_iter().zip(counts).map(rate).collect();

        let measures = ["steps".to_owned(), format!("{}_lost", names[0]), format!("{}_lost", names[1])];
        let recorded = [&baseline.steps, &baseline.lost[first.0], &baseline.lost[second.0]];
        let histograms = recorded.into_iter().cloned().zip(results.profile.histograms()).map(<[_; 2]>::from);
        let distributions: Vec<_> =
            measures.into_iter().zip(histograms).map(|(measure, both)| FigureShift::new(measure, both, test)).collect();

        let most_tries = distributions.iter().map(|figure| cuts(&figure.histograms).len()).max().unwrap_or(1);
        let could_miss = Missable {
            rate: test.missable([baseline.runs, runs]),
            distribution: Test { tries: most_tries, ..test }.missable([baseline.runs, runs]),
        };
        let shifts = || rates.iter().map(|rate| rate.shift).chain(distributions.iter().map(|figure| figure.shift));
        let status = if shifts().any(|shift| shift.moved) {
            Status::Moved
        } else if sample.digest == baseline.digest && shifts().all(|shift| shift.estimate == 0.0) {
            Status::Identical
        } else if could_miss.rate < 1.0 {
            Status::NoShift
        } else {
            Status::Undecided
        };
        let reordering = is_swapped.then(|| Change {
            path: "the first of the sides".to_owned(),
            baseline: Some(second.0.clone()),
            current: Some(names[0].clone()),
        });
        Drift {
            status,
            runs,
            seed: results.job().seed,
            baseline_runs: baseline.runs,
            baseline_seed: baseline.seed,
            telling: (status == Status::Moved).then(|| telling(sample, &rates, &distributions)).flatten(),
            rates,
            distributions,
            could_miss,
            changes: changes(&baseline.values, &scenario.values()).into_iter().chain(reordering).collect(),
            engine_changed: baseline.engine != sim_core::ENGINE_REVISION,
        }
    }
}

impl Drift {
    /// Whether anything has shifted beyond chance, within the tolerance or not.
    pub fn has_detected_a_shift(&self) -> bool {
        self.rates.iter().any(|rate| rate.shift.detected)
            || self.distributions.iter().any(|figure| figure.shift.detected)
    }
}

impl FigureShift {
    /// Cuts both distributions at every value, and tests the share below each cut. Ties need no correction.
    fn new(measure: String, histograms: [Histogram; 2], test: Test) -> Self {
        let cuts = cuts(&histograms);
        let test = Test { tries: cuts.len(), ..test };
        let mut below = histograms.each_ref().map(|histogram| Share { count: 0, total: histogram.total() });
        let judged = cuts.into_iter().map(|value| {
            below.iter_mut().zip(&histograms).for_each(|(share, histogram)| share.count += histogram.count(value));
            (value, test.judge(below[0], below[1]))
        });
        let (at_most, shift) = judged
            .max_by(|(_, one), (_, other)| {
                (one.moved, one.detected)
                    .cmp(&(other.moved, other.detected))
                    .then(one.estimate.abs().total_cmp(&other.estimate.abs()))
            })
            .expect("there is a cut");
        let [baseline_mean, current_mean] = histograms.each_ref().map(Histogram::mean);
        let error = histograms.iter().map(|it| it.variance() / it.total() as f64).sum::<f64>().sqrt();
        let (estimate, margin) = (current_mean - baseline_mean, error * student(below[0].total.min(below[1].total)));
        let mean_difference =
            (error > 0.0).then_some(Estimate { estimate, low: estimate - margin, high: estimate + margin });
        Self { measure, at_most, shift, baseline_mean, current_mean, mean_difference, histograms }
    }

    /// The value that has gained most, on the side of the cut that has grown.
    fn commoner_value(&self) -> Option<u64> {
        let [before, after] = &self.histograms;
        let scale = after.total() as f64 / before.total() as f64;
        let gain = |&(value, count): &(u64, u64)| count as f64 - scale * before.count(value) as f64;
        let grown = after.counts().filter(|&(value, _)| (value <= self.at_most) == (self.shift.estimate > 0.0));
        grown.max_by(|one, other| gain(one).total_cmp(&gain(other))).map(|(value, _)| value)
    }
}

/// Every value of either but the greatest, which no battle exceeds; or that one, if it is the only one.
fn cuts(histograms: &[Histogram; 2]) -> BTreeSet<u64> {
    let mut values: BTreeSet<_> = histograms.iter().flat_map(Histogram::counts).map(|(value, _)| value).collect();
    if values.len() > 1 {
        values.pop_last();
    }
    values
}

fn telling(sample: &Sample, rates: &[RateShift], distributions: &[FigureShift]) -> Option<Sketch> {
    let profile = &sample.results.profile;
    if rates.iter().any(|rate| rate.shift.moved) {
        let gain = |outcome: &usize| rates[*outcome].shift.estimate;
        return profile.first_with_outcome((0..=DRAW).max_by(|one, other| gain(one).total_cmp(&gain(other)))?);
    }
    let moved = distributions.iter().enumerate().filter(|(_, figure)| figure.shift.moved);
    let (index, figure) =
        moved.max_by(|one, other| one.1.shift.estimate.abs().total_cmp(&other.1.shift.estimate.abs()))?;
    profile.first_with_value(index, figure.commoner_value()?)
}

fn changes(baseline: &IndexMap<String, String>, current: &IndexMap<String, String>) -> Vec<Change> {
    let paths = current.keys().chain(baseline.keys().filter(|path| !current.contains_key(*path)));
    paths
        .map(|path| Change {
            path: path.clone(),
            baseline: baseline.get(path).cloned(),
            current: current.get(path).cloned(),
        })
        .filter(|change| change.baseline != change.current)
        .collect()
}
