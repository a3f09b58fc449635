//! The costs at which each unit type scores one half against the rest.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Draft, Problem, suggestion};

use super::lab::Lab;
use super::market::{MOST_RATIO, Market};
use super::score::{Record, Score};
use super::tournament::{Tournament, pairs};
use super::{Cell, Tabular, row};
use crate::{Effort, Error};

/// After a first survey, each round plays every matchup near the best prices so far, at these multiples of their ratio.
const ROUNDS: [f64; 6] = [1.0, 1.0, 1.0, 1.03, 1.0 / 1.03, 1.0];
/// Then the prices are checked and corrected, with these tenths of `--runs`.
const CHECKS: [u64; 2] = [3, 8];
/// With up to this many opponents, each matchup gets `--runs` battles.
const FULL_OPPONENTS: u64 = 4;
/// A price whose range is wider than this, top over bottom, is a plateau.
const PLATEAU: f64 = 1.25;
/// A score clearly farther than this from even, at the fair costs, marks a counter.
const COUNTER_MARGIN: f64 = 0.15;
/// The search takes its size from `--runs`, but not past this, since with a precision that is only a cap.
const MOST_SEARCH_RUNS_WITH_PRECISION: u64 = 4000;

/// How well a price is pinned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Closely.
    Priced,
    /// A wide range of costs gives an even score.
    Plateau,
    /// No cost does, or every cost does.
    Unpriceable,
}

impl Status {
    /// The status in one word.
    pub fn name(self) -> &'static str {
        ["priced", "plateau", "unpriceable"][self as usize]
    }
}

/// One unit type's price. An unpriceable one has only its cost.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Price {
    /// What the scenario asks for it.
    pub cost: f64,
    /// The cost at which it scores one half against the rest.
    pub fair_cost: Option<f64>,
    /// The least cost that is consistent with an even score, the others' being fair.
    pub low: Option<f64>,
    /// The greatest such cost.
    pub high: Option<f64>,
    /// How well it is pinned down.
    pub status: Status,
    /// Its mean score against the rest at the old costs, on fresh battles.
    pub before: Option<Score>,
    /// The same at the fair costs.
    pub after: Option<Score>,
}

/// A matchup that stays lopsided at the fair costs: evening it would make another uneven.
#[derive(Clone, Debug, Serialize)]
pub struct Counter {
    /// The winner.
    pub unit: String,
    /// The loser.
    pub beats: String,
    /// The winner's score.
    #[serde(flatten)]
    pub score: Score,
}

/// Fair costs for a roster.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Prices {
    /// The middle budget.
    pub budget: f64,
    /// The unit type whose cost is kept.
    pub anchor: String,
    /// Each unit type's price.
    pub units: IndexMap<String, Price>,
    /// The matchups that stay lopsided at the fair costs, worst first.
    pub counters: Vec<Counter>,
    /// The matchups that no ratio of numbers up to 64 to 1 evens out.
    pub never_even: Vec<[String; 2]>,
}

/// Prices the unit types in `chosen`, or all of them. The anchor is by default the first that can be priced.
/// The search starts from the anchor's cost alone, so the other costs cannot sway it.
pub fn price(
    lab: &mut Lab<'_>,
    draft: &Draft,
    chosen: &[String],
    budget: f64,
    anchor: Option<&str>,
) -> Result<Prices, Error> {
    let tournament = Tournament::new(lab, draft, chosen, budget)?;
    let (names, listed) = (tournament.names.clone(), tournament.costs.clone());
    let refuse_anchor =
        |cause: &str, fix: String| Problem::new(format!("--anchor {}", anchor.unwrap_or("")), cause).fix(fix);
    let find = |anchor: &str| {
        let advice = || suggestion(anchor, names.iter().map(String::as_str));
        names
            .iter()
            .position(|name| name == anchor)
            .ok_or_else(|| refuse_anchor("this is not among the unit types being priced", advice()))
    };
    let asked_anchor = anchor.map(find).transpose()?;
    // A unit type's score is a mean over its opponents, so with many of them each matchup needs fewer battles.
    let thinned = |runs: u64| (runs * FULL_OPPONENTS / FULL_OPPONENTS.max(names.len() as u64 - 1)).max(1);
    let runs = match lab.effort.precision {
        Some(_) => thinned(lab.effort.runs.min(MOST_SEARCH_RUNS_WITH_PRECISION)),
        None => thinned(lab.effort.runs),
    };
    let mut market = Market::new(tournament, budget / listed[asked_anchor.unwrap_or(0)]);
    market.survey(lab, budget / listed[asked_anchor.unwrap_or(0)], (runs / 40).max(8))?;
    let priceable = market.priceable();
    if let Some(first) = priceable.first().filter(|_| asked_anchor.is_some_and(|anchor| !priceable.contains(&anchor))) {
        return Err(refuse_anchor(
            "no cost gives it an even score, so it cannot anchor the others",
            format!("try `{}`", names[*first]),
        )
        .into());
    }
    let anchor = asked_anchor.or(priceable.first().copied()).unwrap_or(0);

    let mut costs = vec![listed[anchor]; names.len()];
    market.settle(&priceable, anchor, &mut costs);
    for nudge in ROUNDS {
        market.play_near(lab, &priceable, &costs, nudge, (runs / 10).max(8))?;
        market.settle(&priceable, anchor, &mut costs);
    }
    for tenths in CHECKS {
        market.check(lab, &priceable, &costs, (runs * tenths / 10).max(8))?;
        market.settle(&priceable, anchor, &mut costs);
    }
    let ranges: Vec<_> = (0..names.len()).map(|unit| market.even_range(unit, &priceable, &costs)).collect();
    priceable.iter().filter(|&&unit| unit != anchor).for_each(|&unit| costs[unit] = rounded(costs[unit]));
    let effort = if lab.effort.precision.is_some() { lab.effort } else { Effort { runs, precision: None } };
    let before = market.confirm(lab, effort, &priceable, &listed)?;
    let after = market.confirm(lab, effort, &priceable, &costs)?;

    let price = |unit: usize| {
        let is_priced = priceable.contains(&unit);
        let (low, high) = (rounded(ranges[unit].0).min(costs[unit]), rounded(ranges[unit].1).max(costs[unit]));
        let overall = |records: &[([usize; 2], Record)]| {
            let own = records.iter().filter(|(units, _)| units.contains(&unit));
            Score::mean(
                &own.map(|&(units, record)| if units[0] == unit { record } else { record.reversed() })
                    .collect::<Vec<_>>(),
            )
        };
        let [fair_cost, low, high] = [costs[unit], low, high].map(|cost| is_priced.then_some(cost));
        let status = low.zip(high).map_or(Status::Unpriceable, |(low, high)| {
            if high > PLATEAU * low { Status::Plateau } else { Status::Priced }
        });
        let [before, after] = [&before, &after].map(|records| is_priced.then(|| overall(records)));
        Price { cost: listed[unit], fair_cost, low, high, status, before, after }
    };
    let units: IndexMap<_, _> = names.iter().cloned().zip((0..names.len()).map(price)).collect();
    if units[anchor].status == Status::Plateau {
        let cause = "the anchor's own price is a wide range, so the others could all be higher or lower together";
        lab.warnings
            .push(Problem::new(&names[anchor], cause).fix("choose a `priced` unit type with --anchor").to_string());
    }
    let never_even = pairs(&Vec::from_iter(0..names.len())).into_iter().filter(|&[row, column]| {
        let [fewest, most] = [1.0 / MOST_RATIO, MOST_RATIO].map(|ratio| market.score(row, column, ratio));
        fewest > 0.55 || most < 0.45
    });
    let never_even = never_even.map(|pair| pair.map(|unit| names[unit].clone())).collect();
    Ok(Prices { budget, anchor: names[anchor].clone(), units, counters: counters(&after, &names), never_even })
}

fn counters(records: &[([usize; 2], Record)], names: &[String]) -> Vec<Counter> {
    let both_ways =
        records.iter().flat_map(|&([row, column], record)| [(row, column, record), (column, row, record.reversed())]);
    let lopsided = both_ways.filter(|(_, _, record)| record.summary().low > 0.5 + COUNTER_MARGIN);
    let mut counters: Vec<_> = lopsided
        .map(|(unit, other, record)| Counter {
            unit: names[unit].clone(),
            beats: names[other].clone(),
            score: record.summary(),
        })
        .collect();
    counters.sort_by(|a, b| b.score.score.total_cmp(&a.score.score));
    counters
}

/// To four figures, and to no more places than a cost can have.
fn rounded(cost: f64) -> f64 {
    let figures: f64 = format!("{cost:.3e}").parse().expect("it has just been written");
    format!("{figures:.6}").parse::<f64>().expect("it has just been written").max(1e-6)
}

impl Tabular for Prices {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let line = |(name, price): (&String, &Price)| {
            let mut cells =
                row![name.as_str(), price.cost, price.fair_cost, price.low, price.high, price.status.name()];
            for score in [price.before, price.after] {
                cells.extend(row![score.map(|it| it.score), score.map(|it| it.low), score.map(|it| it.high)]);
            }
            cells
        };
        let headings = [
            "unit",
            "cost",
            "fair_cost",
            "low",
            "high",
            "status",
            "before",
            "before_low",
            "before_high",
            "after",
            "after_low",
            "after_high",
        ];
        (headings.into(), self.units.iter().map(line).collect())
    }
}
