//! What `balance` may change: the costs, and the values that it is allowed to tune.

use sim_core::{Exact, Fact, Override, Path, Problem, Scenario};

use crate::analysis::forecast::Tuning;
use crate::analysis::market::Market;
use crate::stats::math::{exp, ln, to_exact};
use crate::sweep::span::{ONE, Tunable};

/// A cost stays within this factor of the written one.
const FURTHEST: f64 = 32.0;
/// Moving a tuned value across its whole range is as large a change as moving a cost by this logarithm.
const WHOLE_RANGE: f64 = 0.8;
/// Any change counts for at least this, so that few things are changed.
const LEAST_CHANGE: f64 = 0.05;
/// A value that is not written is taken to lie this share of its range below the least.
const UNWRITTEN: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Cost(usize),
    /// With the unit type whose stat it is, if it is one.
    Tuned(Option<usize>),
}

#[derive(Clone)]
pub(super) struct Lever {
    pub kind: Kind,
    pub path: Path,
    pub written: f64,
    /// Whether `written` stands for no value at all.
    pub is_unwritten: bool,
    /// The least and the greatest of the values that it may be given.
    pub ends: [f64; 2],
    pub step: f64,
}

/// A value for each lever.
pub(super) type Choice = Vec<f64>;

#[derive(Clone)]
pub(super) struct Levers {
    pub all: Vec<Lever>,
    written_costs: Vec<f64>,
}

impl Lever {
    pub fn of_cost(market: &Market, unit: usize, step: f64, budget: f64) -> Self {
        let written = market.offers[unit].cost.to_f64();
        let least = (written / FURTHEST / step).ceil().max(1.0);
        let most = ((written * FURTHEST).min(budget) / step).floor().max(least);
        let path = Path::of(&["units", market.name(unit), "cost"]);
        Self { kind: Kind::Cost(unit), path, written, is_unwritten: false, ends: [least * step, most * step], step }
    }

    pub fn of_tunable(Tunable { span, step }: &Tunable, market: &Market, scenario: &Scenario) -> Self {
        let ends = span.ends.map(|end| end as f64 / ONE as f64);
        let (unit, read) = match span.path.keys()[..] {
            ["units", unit, key, ..] => (
                market.offers.iter().position(|offer| offer.name == unit),
                scenario.briefing().units.get(unit).and_then(|facts| facts.get(key).cloned()),
            ),
            _ => (None, None),
        };
        let written = scenario.values().get(&span.path.to_string()).and_then(|text| Some(Exact::parse(text)?.0));
        let written = written.or(if let Some(Fact::Number(number)) = read { Some(number) } else { None });
        Self {
            kind: Kind::Tuned(unit),
            path: span.path.clone(),
            written: written.map_or(ends[0] - UNWRITTEN * (ends[1] - ends[0]), Exact::to_f64),
            is_unwritten: written.is_none(),
            ends,
            step: *step as f64 / ONE as f64,
        }
    }

    /// Where a value lies on the scale on which equal moves have about equal effects.
    pub fn place(&self, value: f64) -> f64 {
        match self.kind {
            Kind::Cost(_) => ln(value),
            Kind::Tuned(_) => (value - self.ends[0]) / (self.ends[1] - self.ends[0]),
        }
    }

    /// The allowed value that is nearest to a place.
    pub fn at(&self, place: f64) -> f64 {
        self.nearest(match self.kind {
            Kind::Cost(_) => exp(place),
            Kind::Tuned(_) => self.ends[0] + place * (self.ends[1] - self.ends[0]),
        })
    }

    pub fn nearest(&self, value: f64) -> f64 {
        let [least, most] = self.ends;
        let steps = ((value - least) / self.step).round().clamp(0.0, ((most - least) / self.step + 1e-9).floor());
        to_exact(least + steps * self.step).to_f64()
    }

    /// The value that changes least.
    pub fn start(&self) -> f64 {
        if matches!(self.kind, Kind::Cost(_)) { self.nearest(self.written) } else { self.written }
    }

    /// How large a change it is to give it `value`.
    pub fn change(&self, value: f64) -> f64 {
        let distance = (self.place(value) - self.place(self.written)).abs();
        match self.kind {
            _ if value == self.written => 0.0,
            Kind::Cost(_) => LEAST_CHANGE + distance,
            Kind::Tuned(_) => LEAST_CHANGE + WHOLE_RANGE * distance,
        }
    }
}

impl Levers {
    pub fn new(all: Vec<Lever>, market: &Market) -> Self {
        Self { all, written_costs: market.written_costs() }
    }

    pub fn each<'a>(&'a self, choice: &'a [f64]) -> impl Iterator<Item = (&'a Lever, f64)> {
        self.all.iter().zip(choice.iter().copied())
    }

    /// The choice that changes least.
    pub fn start(&self) -> Choice {
        self.all.iter().map(Lever::start).collect()
    }

    pub fn change(&self, choice: &[f64]) -> f64 {
        self.each(choice).map(|(lever, value)| lever.change(value)).sum()
    }

    /// Multiplies every cost by the factor that takes the one at `pivot` back to what was written. Only their ratios decide
    /// who wins, so that may give the same game for a smaller change.
    pub fn rescale(&self, choice: &mut [f64], pivot: usize) {
        let is_cost = |lever: &Lever| matches!(lever.kind, Kind::Cost(_));
        let factor = if is_cost(&self.all[pivot]) { self.all[pivot].written / choice[pivot] } else { 1.0 };
        for (lever, value) in self.all.iter().zip(choice).filter(|(lever, _)| is_cost(lever)) {
            *value = lever.nearest(*value * factor);
        }
    }

    /// The cost of each of the scenario's unit types.
    pub fn costs(&self, choice: &[f64]) -> Vec<f64> {
        let mut costs = self.written_costs.clone();
        for (lever, value) in self.each(choice) {
            if let Kind::Cost(unit) = lever.kind {
                costs[unit] = value;
            }
        }
        costs
    }

    pub fn tunings(&self, choice: &[f64]) -> Vec<Tuning> {
        let tuning = |(lever, value): (&Lever, f64)| match lever.kind {
            Kind::Cost(_) => None,
            Kind::Tuned(unit) => Some(Tuning { unit, place: lever.place(value), written: lever.place(lever.written) }),
        };
        self.each(choice).filter_map(tuning).collect()
    }

    /// Each lever that is not as it was written, with its value.
    pub fn changes<'a>(&'a self, choice: &'a [f64]) -> impl Iterator<Item = (&'a Path, Exact)> {
        self.each(choice)
            .filter(|(lever, value)| *value != lever.written)
            .map(|(lever, value)| (&lever.path, to_exact(value)))
    }

    pub fn overrides(&self, choice: &[f64]) -> Result<Vec<Override>, Problem> {
        self.changes(choice).map(|(path, value)| Override::new(path.clone(), value)).collect()
    }
}
