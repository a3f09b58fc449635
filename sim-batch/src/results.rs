//! What a job found, point by point.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Column, Problem};

use crate::books::Books;
use crate::interval::student;
use crate::profile::Profile;
use crate::rows::{Headings, point_cells, point_headings};
use crate::tally::Tally;
use crate::{Error, Highlights, Histogram, Job, Mean, Output, Rate, cells};

/// The battles of one point, summed up.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of battles.
    pub runs: u64,
    /// The master seed.
    pub seed: u64,
    /// By side, in the order written.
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
    /// The first side's share of the battles that somebody won; `None` if all were drawn.
    pub fn share_of_decided(&self) -> Option<Rate> {
        Rate::of_decided([self.wins[0].count, self.wins[1].count])
    }
}

/// A finished job.
pub struct Results {
    job: Job,
    tallies: Vec<Tally>,
    /// Of the first point alone, so that memory does not grow with a sweep.
    pub(crate) profile: Profile,
}

impl Results {
    pub(crate) fn new(job: Job, Books { tallies, profile, .. }: Books) -> Self {
        Self { job, tallies, profile }
    }

    /// At the first point: the distribution of the length, then of each side's losses.
    pub fn histograms(&self) -> [Histogram; 3] {
        self.profile.histograms()
    }

    /// The battles worth watching, at the first point.
    pub fn highlights(&self) -> Highlights {
        self.profile.highlights(self.outcomes())
    }

    /// At the first point: each side's wins, then the draws.
    pub(crate) fn outcomes(&self) -> [u64; 3] {
        let Tally { battles, wins: [first, second], .. } = self.tallies[0];
        [first, second, battles - first - second]
    }

    /// The mean of a column of the rows at the first point, with an interval of `t` standard errors.
    pub(crate) fn mean(&self, name: &str, t: f64) -> Mean {
        let tally = &self.tallies[0];
        let figures = self.job.columns[0].iter().zip(&tally.figures);
        let (_, sums, denominator) = [("steps", &tally.steps, 1), ("unit_steps", &tally.unit_steps, 1)]
            .into_iter()
            .chain(figures.map(|(column, sums)| (column.name.as_str(), sums, column.denominator)))
            .find(|column| column.0 == name)
            .expect("the scenario has checked the name");
        sums.mean(tally.battles, denominator, t)
    }

    /// The job that was played.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// The number of battles played.
    pub fn battles(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.battles).sum()
    }

    /// One for each point.
    pub fn summaries(&self) -> impl Iterator<Item = Summary> {
        (0..self.tallies.len()).map(|point| self.summary(point))
    }

    /// For each point, the first side's win rate and its [share of the decided](Summary::share_of_decided) battles.
    /// It is much quicker than the summaries.
    pub fn standings(&self) -> impl Iterator<Item = (Rate, Option<Rate>)> {
        self.tallies.iter().map(|tally| (Rate::new(tally.wins[0], tally.battles), Rate::of_decided(tally.wins)))
    }

    /// The summary of one point.
    pub fn summary(&self, point: usize) -> Summary {
        summarise(&self.tallies[point], self.job.seed, self.job.first.side_names(), &self.job.columns[point])
    }

    /// A warning for each varied path that changed no battle, if no battle had a winner, and if a precision was missed.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |axis: &crate::Axis| {
            Problem::new(&axis.flag, "this changed no battle").fix(self.job.first.why_no_effect(&axis.path)).to_string()
        };
        let all_drawn = self.tallies.iter().all(|tally| tally.wins == [0, 0]).then(|| {
            Problem::new(self.job.first.name(), "every battle was drawn")
                .fix("`battlesim replay` shows why")
                .to_string()
        });
        self.job
            .sweep
            .idle_axes(|point| self.tallies[point].fingerprint)
            .map(warning)
            .chain(all_drawn)
            .chain(self.job.effort.shortfall(self.tallies.iter().map(Tally::margin).fold(0.0, f64::max)))
            .collect()
    }

    /// Writes a CSV with a row for each point.
    pub fn write_table(&self, out: &mut Output) -> Result<(), Error> {
        let sweep = &self.job.sweep;
        for (point, summary) in self.summaries().enumerate() {
            let row = table_row(&self.job.headings, &summary);
            if point == 0 {
                let headings = point_headings(sweep).chain(row.iter().map(|cell| cell.0.as_str()));
                out.write(&cells::line(headings.map(cells::text)))?;
            }
            out.write(&cells::line(point_cells(sweep, point).chain(row.into_iter().map(|cell| cell.1))))?;
        }
        Ok(())
    }
}

pub(crate) fn summarise(tally: &Tally, seed: u64, side_names: &[String; 2], columns: &[Column]) -> Summary {
    let (runs, t) = (tally.battles, student(tally.battles));
    let sides = side_names.iter().cloned();
    let columns = columns.iter().zip(&tally.figures);
    Summary {
        runs,
        seed,
        wins: sides.zip(tally.wins.map(|wins| Rate::new(wins, runs))).collect(),
        draws: Rate::new(runs - tally.wins[0] - tally.wins[1], runs),
        ends: tally.ends.iter().map(|(&end, &count)| (end, count)).collect(),
        steps: tally.steps.mean(runs, 1, t),
        unit_steps: tally.unit_steps.sum.unsigned_abs(),
        columns: columns.map(|(column, sums)| (column.name.clone(), sums.mean(runs, column.denominator, t))).collect(),
    }
}

/// Headings with their cells.
pub(crate) fn table_row(headings: &Headings, summary: &Summary) -> Vec<(String, String)> {
    let mut row = vec![("runs".to_owned(), summary.runs.to_string()), ("seed".to_owned(), summary.seed.to_string())];
    let mut estimate = |name: &str, suffix: &str, values: [Option<f64>; 3]| {
        let headings = [suffix, "low", "high"].map(|suffix| format!("{name}_{suffix}"));
        row.extend(headings.into_iter().zip(values.map(|value| value.map(cells::number).unwrap_or_default())));
    };
    let wins = summary.wins.iter().map(|(side, rate)| (format!("{side}_win"), rate));
    for (name, rate) in wins.chain([("draw".to_owned(), &summary.draws)]) {
        estimate(&name, "rate", [rate.rate, rate.low, rate.high].map(Some));
    }
    let figures = headings.columns.iter().map(|column| (column.name.as_str(), summary.columns.get(&column.name)));
    for (name, mean) in [("steps", Some(&summary.steps))].into_iter().chain(figures) {
        estimate(name, "mean", mean.map_or([Some(0.0), None, None], |mean| [Some(mean.mean), mean.low, mean.high]));
    }
    row
}
