//! Which of several values the outcome hangs on, by Morris's method of elementary effects.

use serde::Serialize;
use sim_core::{Dice, Draft, Exact, Override, Problem, Purpose};

use super::omission::{Omission, Reason};
use crate::analysis::lab::{Lab, TableBuilder, Tabular, Trial};
use crate::error::Error;
use crate::files::cells::Cell;
use crate::job::effort::Effort;
use crate::stats::interval::{Estimate, student};
use crate::stats::math::{mean, standard_deviation};
use crate::stats::score::{EVEN, Score, WinCounts};
use crate::stats::undecided::Undecided;
use crate::sweep::span::Span;

/// Each range is tried at this many evenly spaced levels, and a step moves by half as many.
const LEVELS: u64 = 4;
/// An effect's interval is at least as wide as this many battles among all those played, since effects that never
/// varied could still hide them (the rule of three).
const HIDDEN_BATTLES: f64 = 3.0;
/// A side is clearly ahead at a point if it leads by this many standard errors. The bar is high, since many points are
/// tried.
const CLEAR_LEAD: f64 = 4.0;

/// The ranges, ranked by their effect on the first side's score.
#[derive(Clone, Debug, Serialize)]
pub struct Ranking {
    /// The first side.
    pub side: String,
    /// The first side's score in the scenario as it is.
    pub baseline: Score,
    /// The first side's lowest score at any point tried.
    pub lowest: Score,
    /// The first side's highest score at any point tried.
    pub highest: Score,
    /// The scores at the lowest and the highest point again, on fresh battles, since the extremes of many may be so by
    /// luck.
    pub confirmed: [Score; 2],
    /// Whether each side was clearly ahead at some point, and again on the fresh battles.
    pub winner_depends: bool,
    /// The number of random walks through the ranges.
    pub trajectories: u64,
    /// The ranges, the greatest effect first.
    pub ranking: Vec<RangeEffect>,
    /// The values that are not ranked.
    pub left_out: Vec<Omission>,
    /// The draws among the battles of the walks.
    pub undecided: Undecided,
}

/// One range's effects, each scaled to the whole range.
#[derive(Clone, Debug, Serialize)]
pub struct RangeEffect {
    /// The path of the value that was varied.
    pub path: String,
    /// The ends of the range.
    pub range: [Exact; 2],
    /// Morris's μ*, the mean size of the effects.
    #[serde(flatten)]
    pub size: Estimate,
    /// The mean of the effects, with their signs.
    pub mean: f64,
    /// The standard deviation of the effects, which is large if the effect bends or depends on the other values.
    pub sd: f64,
}

/// The trials of all the walks, after that of the scenario as it is, and the steps between them.
pub(super) struct Walks<'a> {
    draft: &'a Draft,
    spans: &'a [Span],
    /// The battles at each point.
    runs: u64,
    pub trials: Vec<Trial<'a>>,
    steps: Vec<WalkStep>,
}

/// A change of one value, between the trial with the index `trial` and the one before it.
struct WalkStep {
    factor: usize,
    trial: usize,
    /// The share of its range that the value moved by.
    share: f64,
}

/// Walks `trajectories` times through the ranges, changing one value at a time. Each walk has its own dice.
pub fn rank(lab: &mut Lab<'_>, draft: &Draft, spans: &[Span], trajectories: u64) -> Result<Ranking, Error> {
    let walks = Walks::new(lab, draft, spans, trajectories)?;
    lab.take_undecided();
    let results = lab.count_wins(&walks.trials, 0)?;
    let undecided = lab.take_undecided();
    let (ranking, left_out) = walks.rank(lab, &results.iter().map(WinCounts::score).collect::<Vec<_>>());
    let clear_lead = |counts: &WinCounts| CLEAR_LEAD * counts.variance().sqrt();
    let is_ever_ahead = results.iter().any(|counts| counts.score() - EVEN > clear_lead(counts));
    let is_ever_behind = results.iter().any(|counts| EVEN - counts.score() > clear_lead(counts));
    let mut by_score = Vec::from_iter(0..results.len());
    by_score.sort_by(|&a, &b| results[a].score().total_cmp(&results[b].score()));
    let extremes = [by_score[0], by_score[results.len() - 1]];
    let again = extremes.map(|point| Trial { purpose: Purpose::Confirmation, ..walks.trials[point].clone() });
    let fresh = lab.count_wins(&again, 0)?;
    let confirmed = [fresh[0].summary(), fresh[1].summary()];
    Ok(Ranking {
        side: draft.compile()?.side_names()[0].clone(),
        baseline: results[0].summary(),
        lowest: results[extremes[0]].summary(),
        highest: results[extremes[1]].summary(),
        confirmed,
        winner_depends: is_ever_ahead && is_ever_behind && confirmed[0].high < EVEN && confirmed[1].low > EVEN,
        trajectories,
        ranking,
        left_out,
        undecided,
    })
}

fn check_distinct(spans: &[Span]) -> Result<(), Problem> {
    for (index, span) in spans.iter().enumerate() {
        if spans[..index].iter().any(|earlier| earlier.path.overlaps(&span.path)) {
            return Err(Problem::new(&span.name, "this path is varied already").fix("give it once"));
        }
    }
    Ok(())
}

/// The battles at each point. A precision asks for enough to reach it at a score of one half, where the interval is
/// widest.
fn runs_per_point(effort: Effort) -> u64 {
    match effort.precision {
        Some(precision) => effort.runs.min((1.0 / (precision * precision)) as u64),
        None => effort.runs,
    }
}

impl<'a> Walks<'a> {
    pub fn new(lab: &Lab<'_>, draft: &'a Draft, spans: &'a [Span], trajectories: u64) -> Result<Self, Problem> {
        check_distinct(spans)?;
        let runs = runs_per_point(lab.effort);
        let trials = vec![Trial::unchanged(draft).with_runs(0..runs)];
        let mut walks = Self { draft, spans, runs, trials, steps: Vec::new() };
        for walk in 0..trajectories {
            walks.add(walk, lab.seed)?;
        }
        Ok(walks)
    }

    /// Ranks the ranges by their effect on the `results`, of which each trial has one. Also returns those that cannot
    /// be ranked.
    pub fn rank(&self, lab: &mut Lab<'_>, results: &[f64]) -> (Vec<RangeEffect>, Vec<Omission>) {
        let mut ranking = Vec::new();
        let mut left_out = Vec::new();
        for (factor, span) in self.spans.iter().enumerate() {
            match RangeEffect::new(span, &self.effects(factor, results), self.runs) {
                Some(found) => ranking.push(found),
                None => {
                    let cause = "too few of its steps gave a legal scenario, so it is not ranked";
                    lab.warn(Problem::new(&span.heading, cause));
                    left_out.push(Omission::new(&span.heading, Reason::Limit));
                }
            }
        }
        ranking.sort_by(|a, b| b.size.estimate.total_cmp(&a.size.estimate));
        (ranking, left_out)
    }

    /// Adds walk number `walk`: a random point, then one step of each value, in a random order.
    fn add(&mut self, walk: u64, seed: u64) -> Result<(), Problem> {
        let mut dice = Dice::new(seed, Purpose::Design, walk);
        let levels: Vec<_> = self.spans.iter().map(|_| dice.below(LEVELS)).collect();
        let mut order = Vec::from_iter(0..self.spans.len());
        dice.shuffle(&mut order);
        let mut point = WalkPoint { draft: self.draft, spans: self.spans, values: vec![None; self.spans.len()] };
        for &factor in &order {
            point.try_level(factor, levels[factor])?;
        }
        self.add_trial(walk, "start", &point)?;
        // A value that could not leave the scenario's own has no level to step from.
        order.retain(|&factor| point.values[factor].is_some());
        for factor in order {
            if let Some(share) = point.try_level(factor, (levels[factor] + LEVELS / 2) % LEVELS)? {
                self.steps.push(WalkStep { factor, trial: self.trials.len(), share });
                self.add_trial(walk, &self.spans[factor].heading, &point)?;
            }
        }
        Ok(())
    }

    fn add_trial(&mut self, walk: u64, moved: &str, point: &WalkPoint<'_>) -> Result<(), Problem> {
        let trial = Trial::new(format!("walk {walk}: {moved}"), self.draft, point.changes()?);
        self.trials.push(trial.with_runs((walk + 1) * self.runs..(walk + 2) * self.runs));
        Ok(())
    }

    /// What each step of `factor` did to the result, scaled to its whole range.
    fn effects(&self, factor: usize, results: &[f64]) -> Vec<f64> {
        let steps = self.steps.iter().filter(|step| step.factor == factor);
        steps.map(|step| (results[step.trial] - results[step.trial - 1]) / step.share).collect()
    }
}

impl RangeEffect {
    /// `None` with fewer than two effects, which have no spread.
    fn new(span: &Span, effects: &[f64], runs: u64) -> Option<Self> {
        if effects.len() < 2 {
            return None;
        }
        let count = effects.len() as f64;
        let sizes: Vec<_> = effects.iter().map(|effect| effect.abs()).collect();
        let size = mean(&sizes);
        let least_margin = HIDDEN_BATTLES / (count * runs as f64);
        let margin = (student(effects.len() as u64) * standard_deviation(&sizes) / count.sqrt()).max(least_margin);
        let size = Estimate { estimate: size, low: (size - margin).max(0.0), high: size + margin };
        let range = span.ends.map(Exact::from_millionths);
        Some(Self { path: span.heading.clone(), range, size, mean: mean(effects), sd: standard_deviation(effects) })
    }

    pub(super) fn table_of(ranking: &[Self]) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        TableBuilder::new(ranking)
            .column("path", |factor| factor.path.as_str())
            .column("from", |factor| factor.range[0].to_f64())
            .column("to", |factor| factor.range[1].to_f64())
            .column("estimate", |factor| factor.size.estimate)
            .column("low", |factor| factor.size.low)
            .column("high", |factor| factor.size.high)
            .column("mean", |factor| factor.mean)
            .column("sd", |factor| factor.sd)
            .finish()
    }
}

/// A point among the ranges. A value that is `None` is still the scenario's own.
struct WalkPoint<'a> {
    draft: &'a Draft,
    spans: &'a [Span],
    values: Vec<Option<i64>>,
}

impl WalkPoint<'_> {
    fn changes(&self) -> Result<Vec<Override>, Problem> {
        self.spans.iter().zip(&self.values).filter_map(|(span, value)| value.map(|value| span.change(value))).collect()
    }

    /// Moves one value, unless that makes the scenario illegal. Returns the share of its range that it moved by, if any.
    fn try_level(&mut self, factor: usize, level: u64) -> Result<Option<f64>, Problem> {
        let span = &self.spans[factor];
        let value = span.at(level, LEVELS - 1);
        let before = self.values[factor].replace(value);
        if self.draft.compile_variant(&self.changes()?).is_err() {
            self.values[factor] = before;
            return Ok(None);
        }
        Ok(match before {
            Some(before) if before != value => Some((value - before) as f64 / span.width() as f64),
            _ => None,
        })
    }
}

impl Tabular for Ranking {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        RangeEffect::table_of(&self.ranking)
    }
}
