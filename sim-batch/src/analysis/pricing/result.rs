//! What `price` found: fair costs, and how far each can be trusted.

use indexmap::IndexMap;
use serde::Serialize;

use crate::analysis::armies::FieldedArmy;
use crate::analysis::lab::{TableBuilder, Tabular};
use crate::analysis::market::{NamedArmy, rounded_cost};
use crate::files::cells::Cell;
use crate::stats::score::{EVEN, Score, WinCounts};
use crate::stats::undecided::Undecided;

/// Rounding to four figures moves a cost by at most this share. An interval is first widened by as much, so that
/// rounding never narrows it.
const ROUNDING: f64 = 0.0005;
/// A price is a plateau if the top of its interval is more than this times the bottom.
const PLATEAU: f64 = 1.1;
/// A price is unsettled if more than this share of its fresh battles were drawn, since draws make any cost look even.
const MOST_DRAWS: f64 = 0.9;
/// A fresh score confirms nothing if its interval reaches further than this.
const WIDEST_CONFIRMING: f64 = 0.2;

/// How well a price is pinned down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PriceStatus {
    /// The interval is narrow, and fresh battles agree with the fair cost.
    Priced,
    /// A wide range of costs may give an even score.
    Plateau,
    /// Fresh battles at the fair cost were far from even, or nearly all drawn.
    Unsettled,
    /// The unit type's worth cannot be told from nothing, or is more than the budget.
    #[default]
    Unpriceable,
    /// The unit type keeps its cost, because only others were priced.
    Kept,
}

impl PriceStatus {
    /// The status in one word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Priced => "priced",
            Self::Plateau => "plateau",
            Self::Unsettled => "unsettled",
            Self::Unpriceable => "unpriceable",
            Self::Kept => "kept",
        }
    }
}

/// One unit type's price. An unpriceable one has only its cost.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Price {
    /// The unit type's cost in the scenario.
    pub cost: f64,
    /// The cost at which random armies that have the unit type score one half.
    pub fair_cost: Option<f64>,
    /// The lower end of the fair cost's 95% interval.
    pub low: Option<f64>,
    /// The upper end of the fair cost's 95% interval.
    pub high: Option<f64>,
    /// How well the fair cost is pinned down.
    pub status: PriceStatus,
    /// The fresh score of random armies that have the unit type, at the scenario's costs.
    pub before: Option<Score>,
    /// The fresh score of random armies that have the unit type, at the fair costs.
    pub after: Option<Score>,
    /// The least of the unit type's prices over the fields, budgets and lengths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread_low: Option<f64>,
    /// The greatest of the unit type's prices over the fields, budgets and lengths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread_high: Option<f64>,
    /// The cost as a whole number, if whole costs were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole_cost: Option<u64>,
    /// The fresh score of random armies that have the unit type, at the whole costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_whole: Option<Score>,
    /// The cost that the formula gives, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula_cost: Option<f64>,
}

/// Fair costs for a roster.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Prices {
    /// The first budget, at which the good armies were sought.
    pub budget: f64,
    /// The unit type whose cost is kept.
    pub anchor: String,
    /// Each unit type's price.
    pub units: IndexMap<String, Price>,
    /// The draws among the battles at the fair costs, or among all if nothing could be priced.
    pub undecided: Undecided,
    /// Every budget that was played.
    pub budgets: Vec<f64>,
    /// The names of the fields that were played.
    pub fields: Vec<String>,
    /// The prices on each field at each budget, and on the shorter and the longer fields.
    pub conditions: Vec<ConditionPrices>,
    /// What a player who chooses well would buy; `None` if only some unit types were priced, or fewer than two have a price.
    pub good_armies: Option<GoodArmies>,
    /// The whole costs, if they were asked for.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub whole_cost: IndexMap<String, u64>,
    /// What the whole costs lose in fairness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounding: Option<Rounding>,
    /// A spreadsheet's formula for a cost, in the names of the stats, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// How well the formula predicts a price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula_fit: Option<FormulaFit>,
}

/// The prices in some of the battles.
#[derive(Clone, Debug, Serialize)]
pub struct ConditionPrices {
    /// The field that the battles were on; `None` for every field.
    pub field: Option<String>,
    /// The budget that the battles were at; `None` for every budget.
    pub budget: Option<f64>,
    /// `shorter` or `longer` than the fields as they were written; `None` for all lengths.
    pub length: Option<&'static str>,
    /// Each price in these battles. Its difference from the overall price is shrunk by as much as the dice would
    /// explain.
    pub costs: IndexMap<String, f64>,
}

/// What a short search for good armies found at the fair costs.
#[derive(Clone, Debug, Serialize)]
pub struct GoodArmies {
    /// The best armies found, and how often to field each.
    pub armies: Vec<FieldedArmy>,
    /// The fresh score of the good armies against random ones.
    pub against_random: Score,
    /// The pairs of unit types that do much better together than their prices say, the strongest first.
    pub combinations: Vec<Combination>,
}

/// Two unit types that are too strong together. Each is fairly priced with others, so no price of either mends it.
#[derive(Clone, Debug, Serialize)]
pub struct Combination {
    /// The names of the two unit types.
    pub pair: [String; 2],
    /// An army of the two.
    pub army: NamedArmy,
    /// The army's fresh score against random armies.
    pub against_random: Score,
    /// The army's fresh score against the good armies.
    pub against_good: Score,
}

impl Combination {
    /// Whether the good armies fail to beat the pair's army clearly.
    pub fn holds_against_good_armies(&self) -> bool {
        self.against_good.high >= EVEN
    }
}

/// What whole costs lose in fairness.
#[derive(Clone, Debug, Serialize)]
pub struct Rounding {
    /// The unit type whose whole cost is furthest off.
    pub unit: String,
    /// The share by which that unit type is too dear against the rest, or if negative too cheap.
    pub error: f64,
    /// If the error is large enough to hurt, the least factor for every cost and budget at which it is not.
    pub scale: Option<u32>,
    /// The whole costs once they are multiplied by `scale`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub scaled_costs: IndexMap<String, u64>,
}

/// How well a formula does.
#[derive(Clone, Debug, Serialize)]
pub struct FormulaFit {
    /// The formula with the cells of the roster's spreadsheet, if it has one with a row for each unit type.
    pub cells: Option<String>,
    /// The row of the spreadsheet that `cells` refers to.
    pub row: Option<u64>,
    /// The mean of the sizes of `held_out`.
    pub error: f64,
    /// The `error` of one cost for all unit types, which a formula must beat.
    pub error_of_one_cost: f64,
    /// For each unit type, the share by which a formula that was made without it misses its price.
    pub held_out: IndexMap<String, f64>,
}

impl Price {
    /// Whether fresh battles failed to confirm the fair cost: they were far from even, or nearly all drawn.
    pub fn is_unsettled(&self) -> bool {
        self.status == PriceStatus::Unsettled
    }

    /// Whether the unit type keeps its cost because only others were priced.
    pub fn is_kept(&self) -> bool {
        self.status == PriceStatus::Kept
    }

    /// Whether there is a fair cost that fresh battles contradicted, or were too few to bear out.
    pub fn is_unconfirmed(&self) -> bool {
        let is_untested = self.after.is_none_or(|after| after.margin() > WIDEST_CONFIRMING);
        self.is_unsettled() || (self.fair_cost.is_some() && !self.is_kept() && is_untested)
    }

    /// The fair cost, unless it is unconfirmed or was not sought.
    pub fn confirmed_cost(&self) -> Option<f64> {
        self.usable_cost().filter(|_| !self.is_kept() && !self.is_unconfirmed())
    }

    /// The fair cost, or the cost that was kept; `None` if the price is unsettled or was not found.
    pub(super) fn usable_cost(&self) -> Option<f64> {
        self.fair_cost.filter(|_| !self.is_unsettled())
    }

    /// `low` to `high` is the interval of `fair_cost`. `before` and `after` are the fresh battles at `cost` and at `fair_cost`.
    pub(super) fn found(cost: f64, fair_cost: f64, [low, high]: [f64; 2], [before, after]: [WinCounts; 2]) -> Self {
        let low = rounded_cost(low * (1.0 - ROUNDING)).min(fair_cost);
        let high = rounded_cost(high * (1.0 + ROUNDING)).max(fair_cost);
        let [before, after] = [before, after].map(WinCounts::summary_if_played);
        let status = if after.is_some_and(|after| after.is_far_from(EVEN) || after.draws > MOST_DRAWS) {
            PriceStatus::Unsettled
        } else if high > PLATEAU * low {
            PriceStatus::Plateau
        } else {
            PriceStatus::Priced
        };
        Self {
            cost,
            fair_cost: Some(fair_cost),
            low: Some(low),
            high: Some(high),
            status,
            before,
            after,
            ..Self::default()
        }
    }
}

impl Tabular for Prices {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let mut table = TableBuilder::new(&self.units)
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
            .column("spread_low", |(_, price)| price.spread_low)
            .column("spread_high", |(_, price)| price.spread_high);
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
            let price = Price::found(13.0, 10.0, [9.9, 10.1], [WinCounts { wins, draws, losses }; 2]);
            assert_eq!((price.status.name(), price.confirmed_cost().is_some()), (status, status == "priced"));
        }
    }
}
