//! What one column of the results hangs on: `sensitivity`, with that column's mean in place of the score.

use serde::Serialize;
use sim_core::Draft;

use super::morris::{RangeEffect, Walks};
use super::omission::Omission;
use super::stats::{PairTotals, RankedStats, StatWorth, rank_stats};
use crate::analysis::lab::{BattleResult, Lab, Tabular, WATCHED_PARTS};
use crate::error::Error;
use crate::files::cells::Cell;
use crate::stats::interval::{Estimate, Mean, Moments, student};
use crate::stats::undecided::Undecided;
use crate::sweep::span::Span;

/// Effects on the mean of the column that a [`Lab`] watches, in that column's own measure.
#[derive(Clone, Debug, Serialize)]
pub struct ColumnEffects {
    /// The column's mean in the scenario as it is.
    pub baseline: Mean,
    /// What was varied, and what that did.
    #[serde(flatten)]
    pub effects: Effects,
    /// What was not varied.
    pub left_out: Vec<Omission>,
    /// The draws among the battles.
    pub undecided: Undecided,
}

/// What was varied, and its effects on the column.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Effects {
    /// The effects of one more point of each stat.
    Stats {
        /// The greatest effect first. One that never varied has an interval of no width.
        stats: Vec<StatWorth>,
        /// The first stat's effect again, on fresh battles.
        confirmed: Option<Estimate>,
    },
    /// The effects of some ranges, by Morris's method.
    Ranges {
        /// The number of random walks through the ranges.
        trajectories: u64,
        /// The least mean at any point tried.
        lowest: Mean,
        /// The greatest mean at any point tried.
        highest: Mean,
        /// The greatest effect first.
        ranking: Vec<RangeEffect>,
    },
}

/// The watched figures of some battles, or their differences.
#[derive(Clone, Copy, Default)]
struct ColumnSums {
    runs: u64,
    moments: Moments,
}

impl ColumnSums {
    fn add(&mut self, figure: i64) {
        self.runs += 1;
        self.moments.add(figure);
    }

    fn mean(&self) -> Mean {
        self.moments.mean(self.runs, WATCHED_PARTS, student(self.runs))
    }
}

/// Follows the column that the lab watches.
#[derive(Clone, Default)]
struct ColumnTotals {
    before: ColumnSums,
    differences: ColumnSums,
}

impl PairTotals for ColumnTotals {
    fn add(&mut self, before: BattleResult, after: BattleResult) {
        self.before.add(before.watched);
        self.differences.add(after.watched - before.watched);
    }

    fn change(&self) -> Estimate {
        let Mean { mean, low, high, .. } = self.differences.mean();
        Estimate { estimate: mean, low: low.unwrap_or(mean), high: high.unwrap_or(mean) }
    }

    /// A share of the column's mean, or of 1 if that is greater.
    fn margin(&self) -> f64 {
        self.change().margin() / self.before.mean().mean.max(1.0)
    }
}

impl ColumnEffects {
    /// The effects in another unit of measure, of which there are `factor` in each of the column's.
    #[must_use]
    pub fn times(&self, factor: f64) -> Self {
        let mut scaled = Self { baseline: self.baseline.times(factor), ..self.clone() };
        let scale = |change: &mut Estimate| *change = change.times(factor);
        match &mut scaled.effects {
            Effects::Stats { stats, confirmed } => {
                stats.iter_mut().map(|stat| &mut stat.change).chain(confirmed).for_each(scale)
            }
            Effects::Ranges { lowest, highest, ranking, .. } => {
                (*lowest, *highest) = (lowest.times(factor), highest.times(factor));
                for effect in ranking {
                    scale(&mut effect.size);
                    (effect.mean, effect.sd) = (effect.mean * factor, effect.sd * factor);
                }
            }
        }
        scaled
    }

    /// Tries one more point of each stat. The lab's precision, if it has one, is a share of the column's mean.
    pub fn of_stats(lab: &mut Lab<'_>, draft: &Draft) -> Result<Self, Error> {
        let RankedStats { baseline, stats, confirmed, left_out, undecided } = rank_stats::<ColumnTotals>(lab, draft)?;
        let confirmed = confirmed.map(|fresh| fresh.change());
        Ok(Self { baseline: baseline.before.mean(), effects: Effects::Stats { stats, confirmed }, left_out, undecided })
    }

    /// Walks `trajectories` times through the ranges, changing one value at a time.
    pub fn of_ranges(lab: &mut Lab<'_>, draft: &Draft, spans: &[Span], trajectories: u64) -> Result<Self, Error> {
        let walks = Walks::new(lab, draft, spans, trajectories)?;
        let mut sums = vec![ColumnSums::default(); walks.trials.len()];
        lab.take_undecided();
        lab.play(&walks.trials, |trial, battle| sums[trial].add(battle.watched))?;
        let mut means: Vec<_> = sums.iter().map(ColumnSums::mean).collect();
        let (ranking, left_out) = walks.rank(lab, &means.iter().map(|found| found.mean).collect::<Vec<_>>());
        let baseline = means[0];
        means.sort_by(|one, other| one.mean.total_cmp(&other.mean));
        let effects = Effects::Ranges { trajectories, lowest: means[0], highest: means[means.len() - 1], ranking };
        Ok(Self { baseline, effects, left_out, undecided: lab.take_undecided() })
    }
}

impl Tabular for ColumnEffects {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        match &self.effects {
            Effects::Stats { stats, .. } => StatWorth::table_of(stats),
            Effects::Ranges { ranking, .. } => RangeEffect::table_of(ranking),
        }
    }
}
