//! Fair costs, however they were found, and how far each can be trusted.

use indexmap::IndexMap;
use serde::Serialize;

use crate::analysis::formula::FormulaFit;
use crate::analysis::mixed::{Condition, Mixed};
use crate::analysis::table::{TableBuilder, Tabular};
use crate::analysis::whole::Rounding;
use crate::files::cells::Cell;
use crate::stats::score::{EVEN, Score, WinCounts};
use crate::stats::undecided::Undecided;

/// The least cost that six decimal places can hold.
const LEAST_COST: f64 = 1e-6;
/// Rounding to four figures moves a cost by this share at most. An interval is widened by it, so that it never shrinks.
const ROUNDING: f64 = 0.0005;
/// A price whose range is wider than this, top over bottom, is a plateau. For a narrower one, a tenth is four standard errors.
pub(super) const PLATEAU: f64 = 1.1;
/// A score clearly farther than this from even, at the fair costs, marks a counter.
const COUNTER_MARGIN: f64 = 0.15;
/// A price is unsettled if more than this share of its check was drawn, since draws make any cost look even.
const MOST_DRAWS: f64 = 0.9;
const UNSETTLED: &str = "unsettled";
const KEPT: &str = "kept";

/// A matchup, and the results of its first unit type.
pub(super) type MatchupCounts = ([usize; 2], WinCounts);

/// How prices are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// In random armies of several unit types.
    Mixed,
    /// In armies of one unit type.
    Duels,
}

/// How well a price is pinned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Closely.
    Priced,
    /// A wide range of costs may give an even score, or the price [is unsettled](Price::is_unsettled).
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
pub struct Price {
    /// What the scenario asks for it.
    pub cost: f64,
    /// The cost at which it scores one half against the rest.
    pub fair_cost: Option<f64>,
    /// The lower end of the fair cost's 95% interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// How well it is pinned down.
    #[serde(skip)]
    pub status: Status,
    /// The name of its status, or `unsettled`, or `kept` if it was not asked for.
    #[serde(rename = "status")]
    pub status_name: &'static str,
    /// Its mean score against the rest at the old costs, on fresh battles.
    pub before: Option<Score>,
    /// The same at the fair costs.
    pub after: Option<Score>,
    /// The least of its prices on each field, budget and length; only in mixed armies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread_low: Option<f64>,
    /// The greatest of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread_high: Option<f64>,
    /// Its cost as a whole number, if those were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole_cost: Option<u64>,
    /// Its score at the whole costs; only in mixed armies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_whole: Option<Score>,
    /// What the formula gives for it, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula_cost: Option<f64>,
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
pub struct Prices {
    /// How they were found.
    pub method: Method,
    /// The middle budget; or in mixed armies, the first.
    pub budget: f64,
    /// The unit type whose cost is kept.
    pub anchor: String,
    /// Each unit type's price.
    pub units: IndexMap<String, Price>,
    /// The matchups that stay lopsided at the fair costs, worst first.
    pub counters: Vec<Counter>,
    /// The matchups that no ratio of numbers up to 64 to 1 evens out.
    pub never_even: Vec<[String; 2]>,
    /// The draws among the battles at the fair costs, or among all if nothing could be priced.
    pub undecided: Undecided,
    /// What only the mixed method finds.
    #[serde(flatten)]
    pub mixed: Option<Mixed>,
    /// The whole costs, if they were asked for.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub whole_cost: IndexMap<String, u64>,
    /// What they cost in fairness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounding: Option<Rounding>,
    /// A spreadsheet's formula for a cost, in the names of the stats, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// How well it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula_fit: Option<FormulaFit>,
}

impl Prices {
    /// It has no unit types yet.
    pub(super) fn new(method: Method, budget: f64, anchor: &str) -> Self {
        Self {
            method,
            budget,
            anchor: anchor.to_owned(),
            units: IndexMap::new(),
            counters: Vec::new(),
            never_even: Vec::new(),
            undecided: Undecided::default(),
            mixed: None,
            whole_cost: IndexMap::new(),
            rounding: None,
            formula: None,
            formula_fit: None,
        }
    }

    pub(super) fn note_spreads(&mut self, conditions: &[Condition]) {
        for (name, price) in self.units.iter_mut().filter(|(_, price)| !price.is_kept()) {
            let costs =
                || conditions.iter().filter_map(|condition| condition.costs.get(name).copied()).chain(price.fair_cost);
            let spread = (costs().reduce(f64::min), costs().reduce(f64::max));
            (price.spread_low, price.spread_high) = spread;
        }
    }
}

impl Price {
    /// Whether fresh battles failed to confirm the fair cost: they were far from even, or nearly all drawn.
    pub fn is_unsettled(&self) -> bool {
        self.status_name == UNSETTLED
    }

    /// Whether it keeps its cost because only others were priced.
    pub fn is_kept(&self) -> bool {
        self.status_name == KEPT
    }

    /// The fair cost, unless it is unsettled or was not sought.
    pub fn confirmed_cost(&self) -> Option<f64> {
        self.usable_cost().filter(|_| !self.is_kept())
    }

    pub(super) fn usable_cost(&self) -> Option<f64> {
        self.fair_cost.filter(|_| !self.is_unsettled())
    }

    pub(super) fn kept(cost: f64) -> Self {
        Self { fair_cost: Some(cost), status: Status::Priced, status_name: KEPT, ..Self::unpriceable(cost) }
    }

    pub(super) fn unpriceable(cost: f64) -> Self {
        let status = Status::Unpriceable;
        Self {
            cost,
            fair_cost: None,
            low: None,
            high: None,
            status,
            status_name: status.name(),
            before: None,
            after: None,
            spread_low: None,
            spread_high: None,
            whole_cost: None,
            after_whole: None,
            formula_cost: None,
        }
    }

    pub(super) fn found(cost: f64, fair_cost: f64, (low, high): (f64, f64), [before, after]: [Score; 2]) -> Self {
        let low = rounded(low * (1.0 - ROUNDING)).min(fair_cost);
        let high = rounded(high * (1.0 + ROUNDING)).max(fair_cost);
        let is_unsettled = after.is_far_from(EVEN) || after.draws > MOST_DRAWS;
        let status = if is_unsettled || high > PLATEAU * low { Status::Plateau } else { Status::Priced };
        Self {
            fair_cost: Some(fair_cost),
            low: Some(low),
            high: Some(high),
            status,
            status_name: if is_unsettled { UNSETTLED } else { status.name() },
            before: Some(before),
            after: Some(after),
            ..Self::unpriceable(cost)
        }
    }
}

/// Each matchup from the side of each of its unit types.
fn both_ways(results: &[MatchupCounts]) -> impl Iterator<Item = MatchupCounts> {
    results.iter().flat_map(|&([row, column], counts)| [([row, column], counts), ([column, row], counts.reversed())])
}

/// The mean score of `unit` against the rest.
pub(super) fn mean_score(unit: usize, results: &[MatchupCounts]) -> Score {
    let own: Vec<_> = both_ways(results).filter(|([first, _], _)| *first == unit).map(|(_, counts)| counts).collect();
    Score::mean(&own)
}

pub(super) fn counters(results: &[MatchupCounts], names: &[String]) -> Vec<Counter> {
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
pub(super) fn rounded(cost: f64) -> f64 {
    let figures: f64 = format!("{cost:.3e}").parse().expect("it has just been written");
    format!("{figures:.6}").parse::<f64>().expect("it has just been written").max(LEAST_COST)
}

impl Tabular for Prices {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let mut table = TableBuilder::new(&self.units)
            .column("unit", |(name, _)| name.as_str())
            .column("cost", |(_, price)| price.cost)
            .column("fair_cost", |(_, price)| price.fair_cost)
            .column("low", |(_, price)| price.low)
            .column("high", |(_, price)| price.high)
            .column("status", |(_, price)| price.status_name)
            .column("before", |(_, price)| price.before.map(|score| score.score))
            .column("before_low", |(_, price)| price.before.map(|score| score.low))
            .column("before_high", |(_, price)| price.before.map(|score| score.high))
            .column("after", |(_, price)| price.after.map(|score| score.score))
            .column("after_low", |(_, price)| price.after.map(|score| score.low))
            .column("after_high", |(_, price)| price.after.map(|score| score.high));
        if self.mixed.is_some() {
            table = table
                .column("spread_low", |(_, price)| price.spread_low)
                .column("spread_high", |(_, price)| price.spread_high);
        }
        if self.rounding.is_some() {
            table = table.column("whole_cost", |(_, price)| price.whole_cost.map_or_else(Cell::empty, Cell::count));
        }
        if self.formula.is_some() {
            table = table.column("formula_cost", |(_, price)| price.formula_cost);
        }
        table.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_price_that_fresh_battles_do_not_confirm_is_unsettled() {
        for ([wins, draws, losses], status) in [
            ([520, 0, 480], "priced"),
            ([0, 0, 1000], "unsettled"),
            ([620, 0, 380], "unsettled"),
            ([10, 980, 10], "unsettled"),
        ] {
            let price = Price::found(13.0, 10.0, (9.9, 10.1), [WinCounts { wins, draws, losses }.summary(); 2]);
            assert_eq!((price.status_name, price.confirmed_cost().is_some()), (status, status == "priced"));
        }
    }
}
