//! What one column of the results hangs on: `sensitivity`, with that column's mean in place of the score.

use serde::Serialize;
use sim_core::{Draft, Purpose};

use crate::analysis::lab::Lab;
use crate::analysis::morris::{Factor, Walks};
use crate::analysis::omission::Omission;
use crate::analysis::sensitivity::{StatWorth, raise_each_stat};
use crate::analysis::table::Tabular;
use crate::analysis::trial::{Trial, WATCHED_PARTS};
use crate::error::Error;
use crate::files::cells::Cell;
use crate::stats::interval::{Estimate, Mean, Moments, student};
use crate::stats::undecided::Undecided;
use crate::sweep::span::Span;

/// Effects on the mean of the column that a [`Lab`] watches, in that column's own measure.
#[derive(Clone, Debug, Serialize)]
pub struct ColumnEffects {
    /// Its mean in the scenario as it is.
    pub baseline: Mean,
    /// What was varied, and what that did.
    #[serde(flatten)]
    pub effects: Effects,
    /// What was not varied.
    pub left_out: Vec<Omission>,
    /// The draws among the battles.
    pub undecided: Undecided,
}

/// Each has the greatest effect first.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Effects {
    /// Of one more point of each stat.
    Stats {
        /// An effect that never varied has no width.
        stats: Vec<StatWorth>,
        /// The first again, on fresh battles.
        confirmed: Option<Estimate>,
    },
    /// Of some ranges, by Morris's method.
    Ranges {
        /// The number of random walks through the ranges.
        trajectories: u64,
        /// The least mean at any point tried.
        lowest: Mean,
        /// The greatest.
        highest: Mean,
        /// The ranges.
        ranking: Vec<Factor>,
    },
}

/// The watched figures of some battles, or their differences.
#[derive(Clone, Copy)]
struct Sums {
    runs: u64,
    moments: Moments,
}

impl Sums {
    const NONE: Self = Self { runs: 0, moments: Moments::NONE };

    fn add(&mut self, figure: i64) {
        self.runs += 1;
        self.moments.add(figure);
    }

    fn mean(&self) -> Mean {
        self.moments.mean(self.runs, WATCHED_PARTS, student(self.runs))
    }

    fn estimate(&self) -> Estimate {
        let Mean { mean, low, high, .. } = self.mean();
        Estimate { estimate: mean, low: low.unwrap_or(mean), high: high.unwrap_or(mean) }
    }
}

impl ColumnEffects {
    /// A precision is a share of the column's mean.
    pub fn of_stats(lab: &mut Lab<'_>, draft: &Draft) -> Result<Self, Error> {
        let mut left_out = Vec::new();
        let raised = raise_each_stat(draft, &draft.compile()?, &mut left_out)?;
        // The scenario's own mean is counted from the first pair, so there must be one.
        let others =
            raised.iter().map(|stat| stat.trial.clone()).chain(raised.is_empty().then(|| Trial::unchanged(draft)));
        let trials: Vec<_> = [Trial::unchanged(draft)].into_iter().chain(others).collect();
        let mut baseline = Sums::NONE;
        let mut changes = vec![Sums::NONE; trials.len() - 1];
        lab.take_undecided();
        while let Some(total) = lab.effort.next_total(baseline.runs, || relative_margin(&changes, &baseline)) {
            lab.play_paired(&trials, baseline.runs..total, |index, before, after| {
                changes[index].add(after.watched - before.watched);
                if index == 0 {
                    baseline.add(before.watched);
                }
            })?;
        }
        lab.check_precision(relative_margin(&changes, &baseline));
        let undecided = lab.take_undecided();
        let mut ranked: Vec<_> = raised.into_iter().zip(changes.iter().map(Sums::estimate)).collect();
        ranked.sort_by(|a, b| b.1.estimate.abs().total_cmp(&a.1.estimate.abs()));
        let confirmed = ranked.first().map(|(stat, _)| confirm(lab, &stat.trial, baseline.runs)).transpose()?;
        let stats = ranked.into_iter().map(|(stat, change)| stat.worth(change)).collect();
        Ok(Self { baseline: baseline.mean(), effects: Effects::Stats { stats, confirmed }, left_out, undecided })
    }

    /// Walks `trajectories` times through the ranges, changing one value at a time.
    pub fn of_ranges(lab: &mut Lab<'_>, draft: &Draft, spans: &[Span], trajectories: u64) -> Result<Self, Error> {
        let walks = Walks::new(lab, draft, spans, trajectories)?;
        let mut sums = vec![Sums::NONE; walks.trials.len()];
        lab.take_undecided();
        lab.play(&walks.trials, |trial, battle| sums[trial].add(battle.watched))?;
        let mut means: Vec<_> = sums.iter().map(Sums::mean).collect();
        let (ranking, left_out) = walks.rank(lab, &means.iter().map(|found| found.mean).collect::<Vec<_>>());
        let baseline = means[0];
        means.sort_by(|one, other| one.mean.total_cmp(&other.mean));
        let effects = Effects::Ranges { trajectories, lowest: means[0], highest: means[means.len() - 1], ranking };
        Ok(Self { baseline, effects, left_out, undecided: lab.take_undecided() })
    }
}

/// The widest margin, as a share of the baseline's mean or of 1, whichever is greater.
fn relative_margin(changes: &[Sums], baseline: &Sums) -> f64 {
    changes.iter().map(|change| change.estimate().margin()).fold(0.0, f64::max) / baseline.mean().mean.max(1.0)
}

/// What `trial` does to the column, on dice that the ranking has not used.
fn confirm(lab: &mut Lab<'_>, trial: &Trial<'_>, runs: u64) -> Result<Estimate, Error> {
    let trials = [Trial::unchanged(trial.draft), trial.clone()];
    let trials = trials.map(|trial| Trial { purpose: Purpose::Confirmation, ..trial });
    let mut change = Sums::NONE;
    lab.play_paired(&trials, 0..runs, |_, before, after| change.add(after.watched - before.watched))?;
    Ok(change.estimate())
}

impl Tabular for ColumnEffects {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        match &self.effects {
            Effects::Stats { stats, .. } => StatWorth::table_of(stats),
            Effects::Ranges { ranking, .. } => Factor::table_of(ranking),
        }
    }
}
