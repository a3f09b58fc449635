//! Fair costs: those at which spending on no one unit type gives a random legal army an edge.
//!
//! Every battle informs the price of every unit type in it, so the battles grow with the number of unit types and not
//! with its square. The search starts with every cost at the anchor's, so the other written costs cannot sway it.

mod confirm;
mod draws;
mod formula;
mod good_armies;
mod result;
mod roster_file;
mod search;
mod spread;
mod whole;

use sim_core::{Dice, Draft, Problem, Purpose, Remedy, Scenario, Setting, suggestion};

use self::draws::Sampler;
pub use self::result::{Combination, ConditionPrices, FormulaFit, GoodArmies, Price, PriceStatus, Prices, Rounding};
pub use self::roster_file::{units_as_toml, write_roster, write_units};
use self::search::{Aim, PriceSearch};
use crate::analysis::armies::USUAL_RUNS;
use crate::analysis::armies::study::Version;
use crate::analysis::lab::Lab;
use crate::analysis::market::{
    BoughtArmy, Bouts, FieldDrafts, Fields, Market, ReplayCommand, about_units, check_budgets, find_units, no_room,
};
use crate::error::Error;
use crate::job::effort::Effort;

/// At the usual runs, the search aims at intervals that reach this share of a price each way.
const USUAL_MARGIN: f64 = 0.027;
/// The most battles of the search, for each unit type and run.
const SEARCH_BATTLES: f64 = 1.4;
/// A price whose interval ends up over this many times as wide as was aimed at gets more battles. At the usual runs
/// that is where it would be called a plateau.
const SECOND_BEST_WIDENING: f64 = 1.8;
/// The most battles of the search, for each unit type and run, while some price is still that much too wide.
const SECOND_BEST_BATTLES: f64 = 3.0;
/// The search plays at most this many battles, since it keeps them in memory.
const MOST_BATTLES: f64 = 2e6;
/// A roster with fewer unit types than this is given the battles of this many.
const LEAST_SIZE: usize = 4;
/// A budget that buys fewer units of the anchor than this gets a warning.
const SMALLEST_ARMY: f64 = 8.0;
/// The army that tests a field for room is cut down to this many units, which no field holds.
const MOST_UNITS: f64 = 1e6;
/// The stream of dice by which the random armies are drawn.
const DRAWING_STREAM: u64 = 1 << 33;

/// What [`price`] is asked.
pub struct PriceRequest<'a> {
    /// What each army costs. There is at least one budget, and the battles take them in turn.
    pub budgets: &'a [f64],
    /// The fields that are played; none to play on the scenario's own.
    pub fields: FieldDrafts<'a>,
    /// The unit types that take part; none for all.
    pub units: &'a [String],
    /// The unit type whose cost is kept; `None` for the first that fights.
    pub anchor: Option<&'a str>,
    /// The unit types to price while the rest keep their costs; none to price all.
    pub only: &'a [String],
    /// Whether to choose whole costs too.
    pub whole: bool,
    /// Makes the command that replays a battle, from its overrides, each `PATH=VALUE`.
    pub replay: ReplayCommand<'a>,
}

/// The unit types of a search, and the costs that it starts from.
struct Start {
    market: Market,
    /// The unit types whose prices are sought.
    sought: Vec<usize>,
    /// A unit type that fights and keeps its cost. It is the anchor, unless only some prices are sought.
    usual: usize,
    costs: Vec<f64>,
}

impl Start {
    fn new(lab: &mut Lab<'_>, scenario: &Scenario, request: &PriceRequest<'_>) -> Result<Self, Error> {
        let market = Market::new(lab, scenario, request.units)?;
        let units = market.units();
        if units.len() < 2 {
            let cause = format!("there are {}, and it takes 2 or more", units.len());
            return Err(about_units(cause).remedy(Remedy::ChooseUnits).into());
        }
        let mut costs = market.written_costs();
        let only = find_units(&market.offers, request.only)?;
        if let Some(&unit) = only.iter().find(|unit| !units.contains(unit)) {
            let cause = format!("`{}` is to be priced, but takes no part", market.name(unit));
            return Err(about_units(cause).remedy(Remedy::ChooseUnits).into());
        }
        let kept: Vec<_> = units.iter().copied().filter(|unit| !only.contains(unit)).collect();
        if !only.is_empty() {
            market.check_free(&kept)?;
        }
        let usual = choose_anchor(&market, &kept, request.anchor)?;
        let sought = if only.is_empty() { units } else { only };
        for &unit in &sought {
            costs[unit] = costs[usual];
        }
        Ok(Self { market, sought, usual, costs })
    }

    fn check_budgets(&self, lab: &mut Lab<'_>, budgets: &[f64], fields: &Fields) -> Result<(), Problem> {
        check_budgets(budgets)?;
        let (name, cost) = (self.market.name(self.usual), self.costs[self.usual]);
        for &budget in budgets {
            let problem = |cause: &str| {
                let cause = format!("this buys only {:.1} of `{name}`, {cause}", budget / cost);
                Problem::about(Setting::Budget, budget, cause).fix("give enough for 20 or more")
            };
            if budget < cost {
                return Err(problem("which is no army"));
            } else if budget < SMALLEST_ARMY * cost {
                lab.warn(problem("so the results say little about armies"));
            }
            let army = BoughtArmy { faction: 0, units: vec![(self.usual, (budget / cost).min(MOST_UNITS) as u32)] };
            fields.check_room(&army).map_err(|(field, problems)| {
                let why = problems.iter().next().map_or("", Problem::message);
                no_room(budget, format!("this buys more than `{}` allows a side: {why}", field.name))
            })?;
        }
        Ok(())
    }

    /// Every unit type that is sought is unpriceable, until a price is found for it.
    fn without_prices(&self, budgets: &[f64], fields: &Fields) -> Prices {
        let price = |unit: usize| {
            let cost = self.market.offers[unit].cost.to_f64();
            let is_kept = !self.sought.contains(&unit);
            let status = if is_kept { PriceStatus::Kept } else { PriceStatus::Unpriceable };
            let price = Price { cost, fair_cost: is_kept.then_some(cost), status, ..Price::default() };
            (self.market.name(unit).to_owned(), price)
        };
        Prices {
            budget: budgets[0],
            anchor: self.market.name(self.usual).to_owned(),
            units: self.market.units().into_iter().map(price).collect(),
            budgets: budgets.to_vec(),
            fields: fields.all.iter().map(|field| field.name.clone()).collect(),
            ..Prices::default()
        }
    }
}

fn choose_anchor(market: &Market, kept: &[usize], asked: Option<&str>) -> Result<usize, Problem> {
    let can_anchor = |&unit: &usize| !market.is_support(unit) && market.offers[unit].cost.to_f64() > 0.0;
    let first = kept.iter().copied().find(can_anchor);
    let Some(asked) = asked else {
        let cause = "the prices need a unit type that fights and keeps its cost, and there is none".to_owned();
        return first.ok_or_else(|| about_units(cause).fix("give one a cost, and leave it as it is"));
    };
    let problem = |cause: &str| Problem::about(Setting::Anchor, asked, cause);
    match kept.iter().find(|&&unit| market.name(unit) == asked) {
        Some(unit) if can_anchor(unit) => Ok(*unit),
        Some(_) => {
            let advice = match first {
                Some(unit) => format!("try `{}`", market.name(unit)),
                None => "give a cost to one that fights".to_owned(),
            };
            Err(problem("no army is made of it, or it costs nothing, so it cannot anchor the others").fix(advice))
        }
        None => {
            let advice = suggestion(asked, kept.iter().map(|&unit| market.name(unit)));
            Err(problem("this is not among the unit types that can keep their costs").fix(advice))
        }
    }
}

/// How far to search for `size` unit types. A precision is the reach of each interval as a share of its price, and the
/// runs are then only a cap.
fn aim(effort: Effort, size: usize) -> Aim {
    let size = size as f64;
    let cap = effort.runs as f64;
    let margin = effort.precision.unwrap_or(USUAL_MARGIN * (USUAL_RUNS / cap).sqrt());
    let runs = (USUAL_RUNS * (USUAL_MARGIN / margin) * (USUAL_MARGIN / margin)).round().clamp(1.0, cap);
    let battles = |for_each_run: f64| (for_each_run * cap * size).min(MOST_BATTLES) as usize;
    Aim {
        margin,
        runs: runs.min(MOST_BATTLES / size),
        size,
        most_battles: battles(SEARCH_BATTLES),
        second_best: effort.precision.is_none().then(|| (SECOND_BEST_WIDENING * margin, battles(SECOND_BEST_BATTLES))),
    }
}

/// Prices the unit types by battles between random legal armies, and checks the prices on fresh ones.
pub fn price(lab: &mut Lab<'_>, draft: &Draft, request: &PriceRequest<'_>) -> Result<Prices, Error> {
    let fields = Fields::new(draft, request.fields, None, &[])?;
    let start = Start::new(lab, fields.scenario(), request)?;
    start.check_budgets(lab, request.budgets, &fields)?;
    let is_partial = !request.only.is_empty();
    let aim = aim(lab.effort, if is_partial { start.sought.len() + 1 } else { start.sought.len().max(LEAST_SIZE) });
    let mut prices = start.without_prices(request.budgets, &fields);

    let dice = Dice::new(lab.seed, Purpose::Design, DRAWING_STREAM);
    let sampler = Sampler {
        bouts: Bouts { lab, played: 0 },
        fields: &fields,
        budgets: request.budgets,
        market: start.market,
        dice,
        shrunk: 0,
    };
    let mut search = PriceSearch::new(sampler, start.sought, start.usual, start.costs);
    let played = search.approach(&aim)?;
    let fit = search.refine(&aim, played)?;
    prices.undecided = search.sampler.bouts.lab.take_undecided();
    let priced = search.priceable(&fit);
    if priced.is_empty() {
        return Ok(prices);
    }

    prices.conditions = spread::conditions(&search, &fit, &priced);
    let costs = search.confirm(&fit, &priced, &aim, &mut prices)?;
    spread::note_spreads(&mut prices);
    if request.whole {
        search.confirm_whole(&costs, &aim, &mut prices)?;
    }
    if !is_partial {
        let PriceSearch { sampler: Sampler { bouts: Bouts { played, .. }, market, .. }, samples, .. } = search;
        let mut bouts = Bouts { lab, played };
        let version = Version { costs, tunings: Vec::new(), fields };
        prices.good_armies =
            good_armies::check(&mut bouts, market, &version, (prices.budget, aim.runs), &samples, request.replay)?;
    }
    Ok(prices)
}
