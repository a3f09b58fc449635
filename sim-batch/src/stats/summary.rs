//! A tally turned into rates and means.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::Column;

use crate::stats::interval::{Mean, Rate, student};
use crate::stats::tally::{DRAW, Tally};

/// The battles of one point, summed up.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The number of battles.
    pub runs: u64,
    /// The master seed.
    pub seed: u64,
    /// Each side's win rate, in the order in which the sides were written.
    pub wins: IndexMap<String, Rate>,
    /// Battles with no winner.
    pub draws: Rate,
    /// How many battles ended for each reason.
    pub ends: IndexMap<&'static str, u64>,
    /// The length of a battle.
    pub steps: Mean,
    /// Turns taken by living units, over all the battles.
    pub unit_steps: u128,
    /// Every side's figures, by column.
    pub columns: IndexMap<String, Mean>,
}

impl Summary {
    pub(crate) fn new(tally: &Tally, seed: u64, side_names: &[String; 2], columns: &[Column]) -> Self {
        let runs = tally.battles;
        let t = student(runs);
        let means = columns
            .iter()
            .zip(&tally.figures)
            .map(|(column, sums)| (column.name.clone(), sums.mean(runs, column.denominator, t)));
        Self {
            runs,
            seed,
            wins: side_names.iter().cloned().zip(tally.wins.map(|wins| Rate::new(wins, runs))).collect(),
            draws: Rate::new(tally.outcomes()[DRAW], runs),
            ends: tally.ends.iter().map(|(&end, &count)| (end, count)).collect(),
            steps: tally.steps.mean(runs, 1, t),
            unit_steps: tally.unit_steps.sum.unsigned_abs(),
            columns: means.collect(),
        }
    }

    /// The first side's share of the battles that somebody won; `None` if all were drawn.
    pub fn share_of_decided(&self) -> Option<Rate> {
        Rate::of_decided([self.wins[0].count, self.wins[1].count])
    }
}
