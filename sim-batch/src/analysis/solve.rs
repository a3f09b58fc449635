//! The value of one path that gives a side a target score.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use sim_core::{Draft, Exact, Problem, Purpose, Setting, SideIndex};

use crate::analysis::lab::{Lab, TableBuilder, Tabular, Trial, find_side};
use crate::error::Error;
use crate::files::cells::Cell;
use crate::stats::score::{Score, WinCounts};
use crate::stats::undecided::Undecided;
use crate::sweep::span::Span;

/// A value needs no more battles once its score misses the target by this many times the margin of its interval.
const CLEAR_MARGINS: f64 = 1.5;
/// A value whose score cannot be told from the target gets up to this many times the usual battles.
const MOST_ROUNDS: u64 = 8;
/// The answer is checked with this many times the usual battles.
const CONFIRMING_ROUNDS: u64 = 4;
/// If both ends of the range score on one side of the target, the range is cut into this many parts and each cut is
/// tried.
const SCAN_PARTS: u64 = 8;
/// With a precision, a value plays at least this many battles, unless the cap on the runs is lower.
const RUNS_BEFORE_PRECISION: u64 = 1000;

/// What `solve` found.
#[derive(Clone, Debug, Serialize)]
pub struct Solution {
    /// The path, as it was typed.
    pub path: String,
    /// The side whose score is aimed at.
    pub side: String,
    /// The score that was asked for.
    pub target: f64,
    /// Whether the range holds an answer. If not, `value` comes nearest.
    pub solved: bool,
    /// The answer.
    pub value: Exact,
    /// The nearest value tried below the answer whose score clearly misses the target, or else the start of the range.
    pub value_low: Exact,
    /// The nearest value tried above the answer whose score clearly misses the target, or else the end of the range.
    pub value_high: Exact,
    /// Whether the value can only be a whole number.
    pub whole: bool,
    /// The score at `value`, on battles that the search did not use.
    #[serde(flatten)]
    pub confirmed: Score,
    /// Every value tried, in order of size.
    pub tried: Vec<Tried>,
    /// The draws among the fresh battles.
    pub undecided: Undecided,
}

/// A value that the search tried.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Tried {
    /// The value.
    pub value: Exact,
    /// The side's score at that value.
    #[serde(flatten)]
    pub score: Score,
}

/// The search for the value, and the battles that it has played.
struct Bisection<'s, 'a> {
    lab: &'s mut Lab<'a>,
    draft: &'s Draft,
    span: &'s Span,
    side: SideIndex,
    target: f64,
    /// The results of each value tried, in millionths. All are played on the same dice, so noise moves them alike.
    tried: BTreeMap<i64, WinCounts>,
}

/// Searches `span` by bisection, spending battles where the score is near `target`.
pub fn solve(lab: &mut Lab<'_>, draft: &Draft, span: &Span, side: &str, target: f64) -> Result<Solution, Error> {
    if !(target > 0.0 && target < 1.0) {
        let problem = Problem::about(Setting::TargetScore, target, "a target score lies between 0 and 1");
        return Err(problem.fix("0.5 is an even fight").into());
    }
    let scenario = draft.compile_with(&[span.change(span.ends[0])?])?;
    let mut search = Bisection { lab, draft, span, side: find_side(&scenario, side)?, target, tried: BTreeMap::new() };
    let bracket = search.bracket()?;
    let candidates = match bracket {
        Some(bracket) => search.narrow(bracket)?.to_vec(),
        None => search.tried.keys().copied().collect(),
    };
    let value = search.nearest_to_target(candidates);
    search.lab.take_undecided();
    let confirmed = search.confirm(value)?;
    let undecided = search.lab.take_undecided();
    if search.tried.values().all(|counts| *counts == search.tried[&value]) {
        let warning = Problem::new(&span.name, "every value tried gave the same score");
        search.lab.warn(warning.fix(scenario.why_no_effect(&span.path)));
    }
    let [value_low, value_high] = search.clear_misses_around(value).map(Exact::from_millionths);
    let tried = search.tried.iter();
    Ok(Solution {
        path: span.heading.clone(),
        side: side.to_owned(),
        target,
        solved: bracket.is_some() || confirmed.admits(target),
        value: Exact::from_millionths(value),
        value_low,
        value_high,
        whole: span.is_whole,
        confirmed,
        tried: tried
            .map(|(&value, counts)| Tried { value: Exact::from_millionths(value), score: counts.summary() })
            .collect(),
        undecided,
    })
}

impl Bisection<'_, '_> {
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
                let cause = "the score crosses the target more than once, and this is the first";
                self.lab.warn(Problem::new(&self.span.name, cause).fix("give a narrower range for another"));
                return Ok(Some([self.span.at(part - 1, SCAN_PARTS), value]));
            }
        }
        Ok(None)
    }

    /// Halves the bracket until its ends are neighbours, or so close that the battles cannot tell them apart.
    fn narrow(&mut self, [mut low, mut high]: [i64; 2]) -> Result<[i64; 2], Error> {
        let starts_above = self.is_above(low)?;
        let step = self.span.finest_step();
        while high - low >= 2 * step && !self.are_alike(low, high) {
            let middle = low + (high - low) / step / 2 * step;
            if self.is_above(middle)? == starts_above {
                low = middle;
            } else {
                high = middle;
            }
        }
        Ok([low, high])
    }

    /// Whether the battles tell two values that have been tried neither from the target nor from each other.
    fn are_alike(&self, low: i64, high: i64) -> bool {
        let [low, high] = [low, high].map(|value| self.tried[&value].summary());
        low.admits(self.target) && high.admits(self.target) && (low.score - high.score).abs() < low.margin() / 2.0
    }

    /// Whether `value` scores above the target. It is played until that is clear, or it has had all the battles that it
    /// may.
    fn is_above(&mut self, value: i64) -> Result<bool, Error> {
        let mut counts = self.tried.get(&value).copied().unwrap_or_default();
        while let Some(total) = self.next_total(counts) {
            counts = counts.plus(self.play(value, Purpose::Battle, counts.runs()..total)?);
        }
        self.tried.insert(value, counts);
        Ok(counts.score() > self.target)
    }

    /// How many battles a value with these `counts` should have in all; `None` if it has had enough.
    fn next_total(&self, counts: WinCounts) -> Option<u64> {
        let effort = self.lab.effort;
        let played = counts.runs();
        let score = counts.summary();
        if played > 0 && (score.score - self.target).abs() > CLEAR_MARGINS * score.margin() {
            return None;
        }
        if effort.precision.is_some() {
            let total = effort.next_total(played, || score.margin())?;
            return Some(total.max(RUNS_BEFORE_PRECISION.min(effort.runs)));
        }
        let total = (2 * played).max(effort.runs);
        (total <= MOST_ROUNDS * effort.runs).then_some(total)
    }

    fn nearest_to_target(&self, candidates: Vec<i64>) -> i64 {
        let miss = |value: &i64| (self.tried[value].score() - self.target).abs();
        candidates.into_iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).expect("some value was tried")
    }

    /// The nearest values tried below and above `value` whose scores clearly miss the target, or else the span's ends.
    fn clear_misses_around(&self, value: i64) -> [i64; 2] {
        let if_missed = |(&value, counts): (&i64, &WinCounts)| (!counts.summary().admits(self.target)).then_some(value);
        let below = self.tried.range(..value).rev().find_map(if_missed);
        let above = self.tried.range(value + 1..).find_map(if_missed);
        [below.unwrap_or(self.span.ends[0]), above.unwrap_or(self.span.ends[1])]
    }

    /// The score at `value`, on dice that the search has not used.
    fn confirm(&mut self, value: i64) -> Result<Score, Error> {
        let mut effort = self.lab.effort;
        if effort.precision.is_none() {
            effort.runs *= CONFIRMING_ROUNDS;
        }
        let mut counts = WinCounts::default();
        while let Some(total) = effort.next_total(counts.runs(), || counts.summary().margin()) {
            counts = counts.plus(self.play(value, Purpose::Confirmation, counts.runs()..total)?);
        }
        self.lab.check_precision(counts.summary().margin());
        Ok(counts.summary())
    }

    fn play(&mut self, value: i64, purpose: Purpose, runs: Range<u64>) -> Result<WinCounts, Error> {
        let trial = Trial::new(self.span.label(value), self.draft, vec![self.span.change(value)?]);
        Ok(self.lab.count_wins(&[Trial { purpose, runs, ..trial }], self.side)?[0])
    }
}

impl Tabular for Solution {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let search = self.tried.iter().map(|&tried| ("search", tried));
        let confirmation = ("confirmation", Tried { value: self.value, score: self.confirmed });
        TableBuilder::new(search.chain([confirmation]))
            .column("stage", |(stage, _)| stage)
            .column("value", |(_, tried)| tried.value.to_f64())
            .column("score", |(_, tried)| tried.score.score)
            .column("low", |(_, tried)| tried.score.low)
            .column("high", |(_, tried)| tried.score.high)
            .column("runs", |(_, tried)| Cell::count(tried.score.runs))
            .finish()
    }
}
