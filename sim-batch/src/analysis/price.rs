//! The costs at which each unit type scores one half against the rest.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Draft, Problem, Remedy, Setting, suggestion};

use crate::analysis::cost_search::{CostSearch, MatchupCounts};
use crate::analysis::lab::Lab;
use crate::analysis::table::{TableBuilder, Tabular};
use crate::analysis::tournament::Tournament;
use crate::error::Error;
use crate::files::cells::Cell;
use crate::job::effort::Effort;
use crate::stats::score::{EVEN, Score};

/// Each step of the first survey plays a matchup's runs divided by this.
const SURVEY_DIVISOR: u64 = 40;
/// Then each round plays every matchup near the best prices so far, at these multiples of their ratio.
const ROUNDS: [f64; 6] = [1.0, 1.0, 1.0, 1.03, 1.0 / 1.03, 1.0];
/// A round plays a matchup's runs divided by this.
const ROUND_DIVISOR: u64 = 10;
/// Then the prices are checked and corrected, with these tenths of a matchup's runs.
const CHECK_TENTHS: [u64; 2] = [3, 8];
/// No step of the search plays fewer battles of a matchup.
const FEWEST_RUNS: u64 = 8;
/// The least cost that six decimal places can hold.
const LEAST_COST: f64 = 1e-6;
/// With up to this many opponents, each matchup gets all the runs that were asked for.
const FULL_OPPONENTS: u64 = 4;
/// A price whose range is wider than this, top over bottom, is a plateau.
const PLATEAU: f64 = 1.25;
/// A score clearly farther than this from even, at the fair costs, marks a counter.
const COUNTER_MARGIN: f64 = 0.15;
/// The search takes its size from the runs, but not past this, since with a precision they are only a cap.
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
        match self {
            Self::Priced => "priced",
            Self::Plateau => "plateau",
            Self::Unpriceable => "unpriceable",
        }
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
    let names = &tournament.names;
    let asked_anchor = anchor.map(|name| find_anchor(name, names)).transpose()?;
    let runs = runs_per_matchup(lab.effort, names.len());

    let mut search = CostSearch::new(&tournament, budget / tournament.costs[asked_anchor.unwrap_or(0)]);
    search.survey(lab, (runs / SURVEY_DIVISOR).max(FEWEST_RUNS))?;
    let priceable = search.priceable();
    let anchor = choose_anchor(asked_anchor, &priceable, names)?;
    let mut costs = vec![tournament.costs[anchor]; names.len()];
    refine(lab, &mut search, &priceable, anchor, runs, &mut costs)?;
    let ranges: Vec<_> = priceable.iter().map(|&unit| search.even_range(unit, &priceable, &costs)).collect();
    for &unit in priceable.iter().filter(|&&unit| unit != anchor) {
        costs[unit] = rounded(costs[unit]);
    }

    let effort = if lab.effort.precision.is_some() { lab.effort } else { Effort { runs, precision: None } };
    let before = search.confirm(lab, effort, &priceable, &tournament.costs)?;
    let after = search.confirm(lab, effort, &priceable, &costs)?;
    let mut prices: Vec<_> = tournament.costs.iter().map(|&cost| Price::unpriceable(cost)).collect();
    for (&unit, range) in priceable.iter().zip(ranges) {
        let scores = [&before, &after].map(|results| mean_score(unit, results));
        prices[unit] = Price::found(tournament.costs[unit], costs[unit], range, scores);
    }
    if prices[anchor].status == Status::Plateau {
        let cause = "the anchor's own price is a wide range, so the others could all be higher or lower together";
        lab.warn(Problem::new(&names[anchor], cause).remedy(Remedy::ChooseAnchor));
    }
    Ok(Prices {
        budget,
        anchor: names[anchor].clone(),
        units: names.iter().cloned().zip(prices).collect(),
        counters: counters(&after, names),
        never_even: search.never_even().into_iter().map(|pair| pair.map(|unit| names[unit].clone())).collect(),
    })
}

fn find_anchor(anchor: &str, names: &[String]) -> Result<usize, Problem> {
    names.iter().position(|name| name == anchor).ok_or_else(|| {
        Problem::about(Setting::Anchor, anchor, "this is not among the unit types being priced")
            .fix(suggestion(anchor, names.iter().map(String::as_str)))
    })
}

/// The one that was `asked` for, or else the first that can be priced.
fn choose_anchor(asked: Option<usize>, priceable: &[usize], names: &[String]) -> Result<usize, Problem> {
    match (asked, priceable.first()) {
        (Some(asked), Some(&first)) if !priceable.contains(&asked) => {
            let cause = "no cost gives it an even score, so it cannot anchor the others";
            Err(Problem::about(Setting::Anchor, &names[asked], cause).fix(format!("try `{}`", names[first])))
        }
        (Some(anchor), _) | (None, Some(&anchor)) => Ok(anchor),
        (None, None) => Ok(0),
    }
}

/// A unit type's score is a mean over its opponents, so with many of them each matchup needs fewer battles.
fn runs_per_matchup(effort: Effort, unit_types: usize) -> u64 {
    let runs = match effort.precision {
        Some(_) => effort.runs.min(MOST_SEARCH_RUNS_WITH_PRECISION),
        None => effort.runs,
    };
    let opponents = unit_types as u64 - 1;
    (runs * FULL_OPPONENTS / opponents.max(FULL_OPPONENTS)).max(1)
}

/// Settles `costs` on what the survey found, and again after each round and each check.
fn refine(
    lab: &mut Lab<'_>,
    search: &mut CostSearch<'_>,
    priceable: &[usize],
    anchor: usize,
    runs: u64,
    costs: &mut [f64],
) -> Result<(), Error> {
    search.settle(priceable, anchor, costs);
    for nudge in ROUNDS {
        search.play_near(lab, priceable, costs, nudge, (runs / ROUND_DIVISOR).max(FEWEST_RUNS))?;
        search.settle(priceable, anchor, costs);
    }
    for tenths in CHECK_TENTHS {
        search.check(lab, priceable, costs, (runs * tenths / 10).max(FEWEST_RUNS))?;
        search.settle(priceable, anchor, costs);
    }
    Ok(())
}

impl Price {
    fn unpriceable(cost: f64) -> Self {
        Self { cost, fair_cost: None, low: None, high: None, status: Status::Unpriceable, before: None, after: None }
    }

    fn found(cost: f64, fair_cost: f64, (low, high): (f64, f64), [before, after]: [Score; 2]) -> Self {
        let low = rounded(low).min(fair_cost);
        let high = rounded(high).max(fair_cost);
        Self {
            cost,
            fair_cost: Some(fair_cost),
            low: Some(low),
            high: Some(high),
            status: if high > PLATEAU * low { Status::Plateau } else { Status::Priced },
            before: Some(before),
            after: Some(after),
        }
    }
}

/// Each matchup from the side of each of its unit types.
fn both_ways(results: &[MatchupCounts]) -> impl Iterator<Item = MatchupCounts> {
    results.iter().flat_map(|&([row, column], counts)| [([row, column], counts), ([column, row], counts.reversed())])
}

/// The mean score of `unit` against the rest.
fn mean_score(unit: usize, results: &[MatchupCounts]) -> Score {
    let own: Vec<_> = both_ways(results).filter(|([first, _], _)| *first == unit).map(|(_, counts)| counts).collect();
    Score::mean(&own)
}

fn counters(results: &[MatchupCounts], names: &[String]) -> Vec<Counter> {
    let mut counters = Vec::new();
    for ([unit, other], counts) in both_ways(results) {
        let score = counts.summary();
        if score.low > EVEN + COUNTER_MARGIN {
            counters.push(Counter { unit: names[unit].clone(), beats: names[other].clone(), score });
        }
    }
    counters.sort_by(|a, b| b.score.score.total_cmp(&a.score.score));
    counters
}

/// To four figures, and to no more places than a cost can have.
fn rounded(cost: f64) -> f64 {
    let figures: f64 = format!("{cost:.3e}").parse().expect("it has just been written");
    format!("{figures:.6}").parse::<f64>().expect("it has just been written").max(LEAST_COST)
}

impl Tabular for Prices {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        TableBuilder::new(&self.units)
            .column("unit", |(name, _)| name.as_str())
            .column("cost", |(_, price)| price.cost)
            .column("fair_cost", |(_, price)| price.fair_cost)
            .column("low", |(_, price)| price.low)
            .column("high", |(_, price)| price.high)
            .column("status", |(_, price)| price.status.name())
            .column("before", |(_, price)| price.before.map(|score| score.score))
            .column("before_low", |(_, price)| price.before.map(|score| score.low))
            .column("before_high", |(_, price)| price.before.map(|score| score.high))
            .column("after", |(_, price)| price.after.map(|score| score.score))
            .column("after_low", |(_, price)| price.after.map(|score| score.low))
            .column("after_high", |(_, price)| price.after.map(|score| score.high))
            .finish()
    }
}
