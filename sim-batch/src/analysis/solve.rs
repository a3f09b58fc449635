//! The value of one path that gives a side a target score.

use std::collections::BTreeMap;

use serde::Serialize;
use sim_core::{Draft, Exact, Problem, Purpose, suggestion};

use super::lab::{Lab, Trial};
use super::score::{Record, Score};
use super::{Cell, Tabular, row};
use crate::{Error, Span};

/// A value whose score cannot be told from the target gets up to this many times the usual battles.
const MOST_ROUNDS: u64 = 8;
/// The answer is checked with this many times the usual battles.
const CONFIRMING_ROUNDS: u64 = 4;
/// If both ends fall on one side of the target, the range is searched in this many parts.
const SCAN_PARTS: u64 = 8;
/// The battles for each value when a precision is given: the search then goes on as far as that asks.
const RUNS_BEFORE_PRECISION: u64 = 1000;

/// What `solve` found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The path, as it was typed.
    pub path: String,
    /// Whose score it is.
    pub side: String,
    /// The score that was asked for.
    pub target: f64,
    /// Whether the range holds an answer. If not, `value` comes nearest.
    pub solved: bool,
    /// The answer.
    pub value: Exact,
    /// The nearest values tried, below and above, whose scores clearly miss the target; or the ends of the range.
    pub value_low: Exact,
    /// See `value_low`.
    pub value_high: Exact,
    /// Whether the value can only be a whole number.
    pub whole: bool,
    /// The score there, on battles that the search did not use.
    #[serde(flatten)]
    pub confirmed: Score,
    /// Every value tried, in order of size.
    pub tried: Vec<Tried>,
}

/// A value that the search tried.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Tried {
    /// The value.
    pub value: Exact,
    /// Its score.
    #[serde(flatten)]
    pub score: Score,
}

struct Search<'s, 'a> {
    lab: &'s mut Lab<'a>,
    draft: &'s Draft,
    span: &'s Span,
    side: usize,
    target: f64,
    /// By value, in millionths. All are played on the same dice, so noise moves them alike.
    tried: BTreeMap<i64, Record>,
}

/// Searches `span` by bisection, spending battles where the score is near `target`.
pub fn solve(lab: &mut Lab<'_>, draft: &Draft, span: &Span, side: &str, target: f64) -> Result<Solution, Error> {
    if !(target > 0.0 && target < 1.0) {
        return Err(Problem::new(format!("--score {target}"), "a target score lies between 0 and 1")
            .fix("0.5 is an even fight")
            .into());
    }
    let scenario = draft.compile_with(&[span.change(span.ends[0])?])?;
    let names = scenario.side_names();
    let index = names.iter().position(|name| name == side).ok_or_else(|| {
        Problem::new(format!("--side {side}"), "there is no such side")
            .fix(suggestion(side, names.iter().map(String::as_str)))
    })?;
    let mut search = Search { lab, draft, span, side: index, target, tried: BTreeMap::new() };
    let bracket = search.bracket()?;
    let candidates =
        bracket.map_or(Ok(search.tried.keys().copied().collect()), |bracket| search.narrow(bracket).map(Vec::from))?;
    let miss = |value: &i64| (search.tried[value].score() - target).abs();
    let value = candidates.into_iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).expect("some value was tried");
    let confirmed = search.confirm(value)?;
    if search.tried.values().all(|record| *record == search.tried[&value]) {
        let warning = Problem::new(format!("--for {}", span.heading), "every value tried gave the same score");
        search.lab.warnings.push(warning.fix(scenario.why_no_effect(&span.path)).to_string());
    }
    let misses = |(value, record): (&i64, &Record)| (!record.summary().admits(target)).then_some(*value);
    Ok(Solution {
        path: span.heading.clone(),
        side: side.to_owned(),
        target,
        solved: bracket.is_some() || confirmed.admits(target),
        value: Exact::from_millionths(value),
        value_low: Exact::from_millionths(search.tried.range(..value).rev().find_map(misses).unwrap_or(span.ends[0])),
        value_high: Exact::from_millionths(search.tried.range(value + 1..).find_map(misses).unwrap_or(span.ends[1])),
        whole: span.is_whole,
        confirmed,
        tried: search
            .tried
            .iter()
            .map(|(&value, record)| Tried { value: Exact::from_millionths(value), score: record.summary() })
            .collect(),
    })
}

impl Search<'_, '_> {
    /// Two values whose scores lie on either side of the target, if any are found.
    fn bracket(&mut self) -> Result<Option<[i64; 2]>, Error> {
        let [low, high] = self.span.ends;
        let starts_above = self.is_above(low)?;
        if self.is_above(high)? != starts_above {
            return Ok(Some([low, high]));
        }
        for part in 1..SCAN_PARTS {
            let value = self.span.at(part, SCAN_PARTS);
            if self.is_above(value)? != starts_above {
                let warning = Problem::new(
                    format!("--for {}", self.span.heading),
                    "the score crosses the target more than once, and this is the first",
                );
                self.lab.warnings.push(warning.fix("give a narrower range for another").to_string());
                return Ok(Some([self.span.at(part - 1, SCAN_PARTS), value]));
            }
        }
        Ok(None)
    }

    /// Halves the bracket until its ends are neighbours, or so close that the battles cannot tell them apart.
    fn narrow(&mut self, [mut low, mut high]: [i64; 2]) -> Result<[i64; 2], Error> {
        let (starts_above, grain) = (self.is_above(low)?, self.span.grain());
        while high - low >= 2 * grain {
            let [below, above] = [low, high].map(|value| self.tried[&value].summary());
            if below.admits(self.target)
                && above.admits(self.target)
                && (below.score - above.score).abs() < below.margin() / 2.0
            {
                break;
            }
            let middle = low + (high - low) / grain / 2 * grain;
            *if self.is_above(middle)? == starts_above { &mut low } else { &mut high } = middle;
        }
        Ok([low, high])
    }

    fn is_above(&mut self, value: i64) -> Result<bool, Error> {
        let effort = self.lab.effort;
        let mut record = self.tried.get(&value).copied().unwrap_or_default();
        loop {
            let (played, score) = (record.runs(), record.summary());
            let is_settled = played > 0 && (score.score - self.target).abs() > 1.5 * score.margin();
            let total = match effort.precision {
                _ if is_settled => None,
                Some(_) => effort
                    .next_total(played, || score.margin())
                    .map(|total| total.max(RUNS_BEFORE_PRECISION.min(effort.runs))),
                None => Some((2 * played).max(effort.runs)).filter(|&total| total <= MOST_ROUNDS * effort.runs),
            };
            let Some(total) = total else { break };
            record = record.plus(self.play(value, Purpose::Battle, played..total)?);
        }
        self.tried.insert(value, record);
        Ok(record.score() > self.target)
    }

    fn confirm(&mut self, value: i64) -> Result<Score, Error> {
        let (mut effort, mut record) = (self.lab.effort, Record::default());
        effort.runs *= if effort.precision.is_none() { CONFIRMING_ROUNDS } else { 1 };
        while let Some(total) = effort.next_total(record.runs(), || record.summary().margin()) {
            record = record.plus(self.play(value, Purpose::Confirmation, record.runs()..total)?);
        }
        self.lab.warnings.extend(effort.shortfall(record.summary().margin()));
        Ok(record.summary())
    }

    fn play(&mut self, value: i64, purpose: Purpose, runs: std::ops::Range<u64>) -> Result<Record, Error> {
        let label = format!("{}={}", self.span.heading, Exact::from_millionths(value));
        let trial = Trial { purpose, ..Trial::new(label, self.draft, vec![self.span.change(value)?], runs) };
        Ok(self.lab.records(&[trial], self.side)?[0])
    }
}

impl Tabular for Solution {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let line = |stage: &str, value: Exact, score: Score| {
            row![stage, value.to_f64(), score.score, score.low, score.high, score.runs as f64]
        };
        let search = self.tried.iter().map(|tried| line("search", tried.value, tried.score));
        (
            vec!["stage", "value", "score", "low", "high", "runs"],
            search.chain([line("confirmation", self.value, self.confirmed)]).collect(),
        )
    }
}
