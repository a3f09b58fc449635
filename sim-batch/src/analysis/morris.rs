//! Which of several values the outcome hangs on, by Morris's method of elementary effects.

use serde::Serialize;
use sim_core::{Constant, Dice, Draft, Exact, Origin, Override, Path, Problem, Purpose};

use super::lab::{Lab, Trial};
use super::score::{Estimate, Record, Score};
use super::{Cell, Tabular, row};
use crate::interval::student;
use crate::{Error, Span};

/// Each range has four levels, and a step goes two of them along.
const LEVELS: u64 = 4;
/// A house rule is varied by this share of its value each way, and a whole one by at least 1.
const HOUSE_SPREAD_PERCENT: i64 = 25;
/// Battles at each end of a house rule's range, to see whether it comes into play at all.
const SCREENING_RUNS: u64 = 40;
/// A lead must be this many standard errors, since it is the most extreme of many points.
const CLEAR_LEAD: f64 = 4.0;

/// The ranges, ranked by their effect on the first side's score.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The first side.
    pub side: String,
    /// Its score in the scenario as it is.
    pub baseline: Score,
    /// Its lowest score at any point tried.
    pub lowest: Score,
    /// Its highest.
    pub highest: Score,
    /// Whether each side was clearly ahead at some point.
    pub winner_depends: bool,
    /// The number of random walks through the ranges.
    pub trajectories: u64,
    /// Greatest effect first.
    pub ranking: Vec<Factor>,
}

/// One range's effects, each scaled to the whole range.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Factor {
    /// Its path.
    pub path: String,
    /// The ends of its range.
    pub range: [Exact; 2],
    /// Morris's μ*, the mean size of its effects.
    #[serde(flatten)]
    pub size: Estimate,
    /// Their mean, with signs.
    pub mean: f64,
    /// Their standard deviation, which is large if the effect bends or depends on the other values.
    pub sd: f64,
}

/// The ranges of the constants that are not the rulebook's and that change some battle of this scenario,
/// other than those that are `given` a range already.
pub fn house_rules(lab: &mut Lab<'_>, draft: &Draft, given: &[Span]) -> Result<Vec<Span>, Error> {
    let scenario = draft.compile()?;
    let is_switch = |constant: &Constant| constant.is_whole && *constant.bounds.end() == Exact::whole(1);
    let constants = scenario
        .constants()
        .iter()
        .filter(|constant| constant.origin_in_force() != Origin::Rulebook && !is_switch(constant));
    let (mut spans, mut trials) = (Vec::new(), vec![Trial::new("as it is", draft, Vec::new(), 0..0)]);
    for constant in constants {
        let heading = format!("constants.{}", constant.name);
        let [value, least, most] =
            [constant.value, *constant.bounds.start(), *constant.bounds.end()].map(|it| it.millionths() as i64);
        let spread = value.abs() * HOUSE_SPREAD_PERCENT / 100;
        let spread = if constant.is_whole { ((spread + 500_000) / 1_000_000).max(1) * 1_000_000 } else { spread };
        let path = Path::of(&heading.split('.').collect::<Vec<_>>());
        let mut span = Span {
            heading,
            path,
            ends: [(value - spread).max(least), (value + spread).min(most)],
            is_whole: constant.is_whole,
            flag: "--set",
        };
        let trial_at = |span: &Span, end| {
            Ok::<_, Problem>(Trial::new(
                format!("{}={}", span.heading, Exact::from_millionths(end)),
                draft,
                vec![span.change(end)?],
                0..0,
            ))
        };
        // An end that makes the scenario illegal, by overloading a figure for one, is given up.
        for end in 0..2 {
            if trial_at(&span, span.ends[end])?.compile().is_err() {
                span.ends[end] = value;
            }
        }
        if span.ends[0] < span.ends[1] && given.iter().all(|other| other.path != span.path) {
            trials.extend([trial_at(&span, span.ends[0])?, trial_at(&span, span.ends[1])?]);
            spans.push(span);
        }
    }
    let mut matters = vec![false; spans.len()];
    lab.play_paired(&trials, 0..SCREENING_RUNS, |index, before, after| {
        matters[index / 2] |= (before.winner, before.steps, before.lost) != (after.winner, after.steps, after.lost);
    })?;
    Ok(spans.into_iter().zip(matters).filter_map(|(span, matters)| matters.then_some(span)).collect())
}

/// Walks `trajectories` times through the ranges, changing one value at a time. Each walk has its own dice.
pub fn rank(lab: &mut Lab<'_>, draft: &Draft, spans: &[Span], trajectories: u64) -> Result<Ranking, Error> {
    if let Some(twin) = spans
        .iter()
        .enumerate()
        .find(|(index, span)| spans[..*index].iter().any(|other| other.path.overlaps(&span.path)))
    {
        return Err(Problem::new(format!("--vary {}", twin.1.heading), "this path is varied already")
            .fix("give it once")
            .into());
    }
    // With a precision, a point gets the battles that give it even to a score of one half.
    let runs = lab
        .effort
        .precision
        .map_or(lab.effort.runs, |precision| lab.effort.runs.min((1.0 / (precision * precision)) as u64));
    let (mut trials, mut steps) = (vec![Trial::new("as it is", draft, Vec::new(), 0..runs)], Vec::new());
    for walk in 0..trajectories {
        let mut walker = Walker { draft, spans, values: vec![None; spans.len()] };
        let mut dice = Dice::new(lab.seed, Purpose::Design, walk);
        let levels: Vec<_> = spans.iter().map(|_| dice.below(LEVELS)).collect();
        let mut order = Vec::from_iter(0..spans.len());
        dice.shuffle(&mut order);
        order.iter().try_for_each(|&factor| walker.try_level(factor, levels[factor]).map(drop))?;
        let trial = |walker: &Walker<'_>, moved: &str| {
            Ok::<_, Problem>(Trial::new(
                format!("walk {walk}: {moved}"),
                draft,
                walker.changes()?,
                (walk + 1) * runs..(walk + 2) * runs,
            ))
        };
        trials.push(trial(&walker, "start")?);
        // One that could not leave the scenario's own value has no level to step from.
        order.retain(|&factor| walker.values[factor].is_some());
        for factor in order {
            if let Some(share) = walker.try_level(factor, (levels[factor] + LEVELS / 2) % LEVELS)? {
                steps.push((factor, trials.len(), share));
                trials.push(trial(&walker, &spans[factor].heading)?);
            }
        }
    }
    let records = lab.records(&trials, 0)?;
    let effects_of = |factor: usize| {
        let own = steps.iter().filter(|step| step.0 == factor);
        own.map(|&(_, trial, share)| (records[trial].score() - records[trial - 1].score()) / share).collect::<Vec<_>>()
    };
    let mut ranking = Vec::new();
    for (factor, span) in spans.iter().enumerate() {
        match summarise(span, &effects_of(factor), runs) {
            Some(found) => ranking.push(found),
            None => lab.warnings.push(
                Problem::new(&span.heading, "too few of its steps gave a legal scenario, so it is not ranked")
                    .to_string(),
            ),
        }
    }
    ranking.sort_by(|a, b| b.size.estimate.total_cmp(&a.size.estimate));
    let leads =
        |sign: f64| records.iter().any(|record| sign * (record.score() - 0.5) > CLEAR_LEAD * record.variance().sqrt());
    let by_score = |a: &&Record, b: &&Record| a.score().total_cmp(&b.score());
    Ok(Ranking {
        side: draft.compile()?.side_names()[0].clone(),
        baseline: records[0].summary(),
        lowest: records.iter().min_by(by_score).unwrap_or(&records[0]).summary(),
        highest: records.iter().max_by(by_score).unwrap_or(&records[0]).summary(),
        winner_depends: leads(1.0) && leads(-1.0),
        trajectories,
        ranking,
    })
}

fn summarise(span: &Span, effects: &[f64], runs: u64) -> Option<Factor> {
    let count = Some(effects.len() as f64).filter(|&count| count >= 2.0)?;
    let mean_and_sd = |values: &[f64]| {
        let mean = values.iter().sum::<f64>() / count;
        (mean, (values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0)).sqrt())
    };
    let ((mean, sd), (size, spread)) =
        (mean_and_sd(effects), mean_and_sd(&effects.iter().map(|effect| effect.abs()).collect::<Vec<_>>()));
    // Effects that never varied could still hide about three battles in all those played.
    let margin = (student(effects.len() as u64) * spread / count.sqrt()).max(3.0 / (count * runs as f64));
    let size = Estimate { estimate: size, low: (size - margin).max(0.0), high: size + margin };
    Some(Factor { path: span.heading.clone(), range: span.ends.map(Exact::from_millionths), size, mean, sd })
}

/// A point among the ranges. A value that is `None` is still the scenario's own.
struct Walker<'a> {
    draft: &'a Draft,
    spans: &'a [Span],
    values: Vec<Option<i64>>,
}

impl Walker<'_> {
    fn changes(&self) -> Result<Vec<Override>, Problem> {
        self.spans.iter().zip(&self.values).filter_map(|(span, value)| Some(span.change((*value)?))).collect()
    }

    /// Moves one value, unless that makes the scenario illegal. Returns the share of its range that it moved by, if any.
    fn try_level(&mut self, factor: usize, level: u64) -> Result<Option<f64>, Problem> {
        let span = &self.spans[factor];
        let value = span.at(level, LEVELS - 1);
        let before = self.values[factor].replace(value);
        if self.draft.compile_with(&self.changes()?).is_err() {
            self.values[factor] = before;
            return Ok(None);
        }
        let share = before.map(|before| (value - before) as f64 / (span.ends[1] - span.ends[0]) as f64);
        Ok(share.filter(|&share| share != 0.0))
    }
}

impl Tabular for Ranking {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let line = |it: &Factor| {
            row![
                it.path.as_str(),
                it.range[0].to_f64(),
                it.range[1].to_f64(),
                it.size.estimate,
                it.size.low,
                it.size.high,
                it.mean,
                it.sd
            ]
        };
        (vec!["path", "from", "to", "estimate", "low", "high", "mean", "sd"], self.ranking.iter().map(line).collect())
    }
}
