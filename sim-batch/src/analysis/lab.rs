//! Playing the many small batches of an analysis, in parallel and in order.

use std::ops::Range;

use sim_core::{Draft, Exact, Outcome, Override, Problems, Purchase, Purpose, Scenario};

use super::score::Record;
use crate::runner::{Piece, play_piece};
use crate::{Effort, Error, Output, Runner, cells};

/// What every analysis works with: the threads, the dice, and where to report.
pub struct Lab<'a> {
    pub(crate) runner: &'a Runner,
    pub(crate) seed: u64,
    pub(crate) effort: Effort,
    rows: Option<&'a mut Output>,
    progress: Box<dyn FnMut(u64) + Send + 'a>,
    battles: u64,
    pub(crate) warnings: Vec<String>,
}

/// How a trial's scenario is made from a draft.
#[derive(Clone)]
pub(crate) enum Recipe<'a> {
    Changes(Vec<Override>),
    Armies([Purchase<'a>; 2]),
}

/// Some battles of one scenario.
#[derive(Clone)]
pub(crate) struct Trial<'a> {
    /// What is being tried, for the rows and for errors.
    pub label: String,
    pub draft: &'a Draft,
    pub recipe: Recipe<'a>,
    pub purpose: Purpose,
    pub runs: Range<u64>,
}

/// What an analysis keeps of a battle.
#[derive(Clone, Copy)]
pub(crate) struct Brief {
    pub run: u64,
    pub winner: Option<usize>,
    pub steps: u32,
    pub lost: [u64; 2],
}

impl Brief {
    /// 2 for a win, 1 for a draw.
    pub fn half_points(&self, side: usize) -> u8 {
        self.winner.map_or(1, |winner| if winner == side { 2 } else { 0 })
    }
}

impl<'a> Trial<'a> {
    pub fn new(label: impl Into<String>, draft: &'a Draft, changes: Vec<Override>, runs: Range<u64>) -> Self {
        Self { label: label.into(), draft, recipe: Recipe::Changes(changes), purpose: Purpose::Battle, runs }
    }

    pub fn compile(&self) -> Result<Scenario, Problems> {
        match &self.recipe {
            Recipe::Changes(changes) => self.draft.compile_with(changes),
            Recipe::Armies(armies) => self.draft.compile_with_armies(*armies),
        }
    }
}

const HEADINGS: [&str; 12] = [
    "trial",
    "dice",
    "run",
    "seed",
    "winner",
    "end",
    "steps",
    "unit_steps",
    "first_start",
    "first_lost",
    "second_start",
    "second_lost",
];

impl<'a> Lab<'a> {
    /// `rows` gets a row for each battle played, and `progress` is told each time how many more are done.
    pub fn new(
        runner: &'a Runner,
        seed: u64,
        effort: Effort,
        mut rows: Option<&'a mut Output>,
        progress: impl FnMut(u64) + Send + 'a,
    ) -> Result<Self, Error> {
        rows.as_mut().map(|rows| rows.write(&cells::line(HEADINGS))).transpose()?;
        Ok(Self { runner, seed, effort, rows, progress: Box::new(progress), battles: 0, warnings: Vec::new() })
    }

    /// The number of battles played, and what the analysis wants its user to know.
    pub fn finish(self) -> (u64, Vec<String>) {
        (self.battles, self.warnings)
    }

    /// Shows `see` every battle of every trial, in order, with its trial's index.
    pub(crate) fn play(&mut self, trials: &[Trial<'_>], mut see: impl FnMut(usize, Brief) + Send) -> Result<(), Error> {
        let sizes = trials.iter().map(|trial| trial.runs.end - trial.runs.start);
        let running_total = |end: &mut u64, size| {
            *end += size;
            Some(*end)
        };
        let ends: Vec<u64> = sizes.scan(0, running_total).collect();
        let (seed, wants_rows) = (self.seed, self.rows.is_some());
        let work = |current: &mut Option<(usize, Result<Scenario, Problems>)>, claim: Range<u64>| {
            let index = ends.partition_point(|&end| end <= claim.start);
            let trial = &trials[index];
            current.take_if(|current| current.0 != index);
            let scenario = match &current.get_or_insert_with(|| (index, trial.compile())).1 {
                Ok(scenario) => scenario,
                Err(problems) => {
                    let error = Error::AtPoint { point: trial.label.clone(), problems: problems.clone() };
                    return Piece { items: 1, next_claim: 1, product: Err(error) };
                }
            };
            let first_run = trial.runs.end - (ends[index] - claim.start);
            let runs = first_run..trial.runs.end.min(first_run + (claim.end - claim.start));
            let [start, lost] = ["start", "lost"].map(|measure| [0, 1].map(|side| column_of(scenario, side, measure)));
            let (mut briefs, mut rows) = (Vec::new(), Vec::new());
            let piece = play_piece(runs, |run| {
                let outcome = scenario.play_for(trial.purpose, seed, run);
                briefs.push(Brief {
                    run,
                    winner: outcome.winner,
                    steps: outcome.steps,
                    lost: lost.map(|at| outcome.figures[at]),
                });
                if wants_rows {
                    rows.extend(row(trial, scenario, [run, seed], &outcome, [start[0], lost[0], start[1], lost[1]]));
                }
                outcome.unit_steps
            });
            piece.with(Ok((index, briefs, rows)))
        };
        self.runner.in_order(0..ends.last().copied().unwrap_or(0), work, |product| {
            let (index, briefs, rows) = product?;
            self.battles += briefs.len() as u64;
            (self.progress)(briefs.len() as u64);
            briefs.into_iter().for_each(|brief| see(index, brief));
            self.rows.as_mut().map_or(Ok(()), |out| out.write(&rows))
        })
    }

    /// The record of `side` in each trial.
    pub(crate) fn records(&mut self, trials: &[Trial<'_>], side: usize) -> Result<Vec<Record>, Error> {
        let mut records = vec![Record::default(); trials.len()];
        self.play(trials, |index, brief| records[index].add(brief.half_points(side)))?;
        Ok(records)
    }

    /// Plays `runs` of the first trial and of each other on the same dice, and shows `see` each
    /// pair of battles with the other trial's index less one. Memory does not grow with the runs.
    pub(crate) fn play_paired(
        &mut self,
        trials: &[Trial<'_>],
        runs: Range<u64>,
        mut see: impl FnMut(usize, Brief, Brief) + Send,
    ) -> Result<(), Error> {
        const BLOCK: u64 = 1 << 16;
        for first in runs.clone().step_by(BLOCK as usize) {
            let block: Vec<_> = trials
                .iter()
                .map(|trial| Trial { runs: first..runs.end.min(first + BLOCK), ..trial.clone() })
                .collect();
            let mut originals = Vec::new();
            self.play(&block, |index, brief| match index {
                0 => originals.push(brief),
                _ => see(index - 1, originals[(brief.run - first) as usize], brief),
            })?;
        }
        Ok(())
    }
}

fn column_of(scenario: &Scenario, side: usize, measure: &str) -> usize {
    let mut columns = scenario.columns().iter();
    columns
        .position(|column| column.side == side && column.measure == measure)
        .expect("every rule set reports start and lost")
}

fn row(
    trial: &Trial<'_>,
    scenario: &Scenario,
    run_and_seed: [u64; 2],
    outcome: &Outcome,
    columns: [usize; 4],
) -> Vec<u8> {
    let dice = if trial.purpose == Purpose::Battle { "battle" } else { "confirmation" };
    let winner = outcome.winner.map_or("draw", |side| &scenario.side_names()[side]);
    let numbers = [outcome.steps.into(), outcome.unit_steps].into_iter().chain(columns.map(|at| outcome.figures[at]));
    let texts =
        [cells::text(&trial.label), dice.to_owned()].into_iter().chain(run_and_seed.map(|number| number.to_string()));
    cells::line(
        texts.chain([cells::text(winner), outcome.end.to_owned()]).chain(numbers.map(|number| number.to_string())),
    )
}

/// A number to six decimal places.
pub(crate) fn exact(number: f64) -> Exact {
    Exact::from_millionths((number * 1e6).round() as i64)
}
