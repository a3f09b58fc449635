//! Pricing in mixed armies: the costs at which spending on no one unit type gives a random legal army an edge.
//!
//! Every battle informs the price of every unit type in it, so the battles grow with the number of unit types and not
//! with its square. The search starts with every cost at the anchor's, so the other written costs cannot sway it.

mod confirm;
mod draws;
mod good_armies;
mod grounds;
mod model;
mod search;
mod spread;

use serde::Serialize;
use sim_core::{Dice, Draft, Problem, Purpose, Remedy, Scenario, Setting, suggestion};

use self::draws::Sampler;
pub use self::good_armies::{Combination, GoodArmies};
use self::grounds::Grounds;
use self::search::{Aim, PriceSearch};
pub use self::spread::Condition;
use crate::analysis::armies::{Search, USUAL_RUNS};
use crate::analysis::lab::Lab;
use crate::analysis::market::{Army, Bouts, Market, Purse, ReplayCommand, about_units, check_budget, find_units};
use crate::analysis::price::{Method, Price, Prices};
use crate::error::Error;
use crate::job::effort::Effort;

/// At the usual runs, the search aims at intervals that reach this share of a price each way.
const USUAL_MARGIN: f64 = 0.027;
/// The most battles of the search, for each unit type and run.
const SEARCH_BATTLES: f64 = 1.4;
/// Prices that are then over so many times as wide as it aimed at get more battles, up to so many. At the usual runs
/// that is where a price would be called a plateau.
const SECOND_BEST_WIDENING: f64 = 1.8;
const SECOND_BEST_BATTLES: f64 = 3.0;
/// The search keeps its battles in memory.
const MOST_BATTLES: f64 = 2e6;
/// Fewer unit types get the battles of this many.
const LEAST_SIZE: usize = 4;
/// A budget that buys fewer usual units than this gets a warning.
const SMALLEST_ARMY: f64 = 8.0;
/// No field holds so many.
const MOST_UNITS: f64 = 1e6;
/// The armies are drawn with this stream of the dice for designs.
const DRAWING_STREAM: u64 = 1 << 33;

/// What [`price_mixed`] is asked.
pub struct MixedRequest<'a> {
    /// What each army costs, in turn.
    pub budgets: &'a [f64],
    /// The scenario on each field that is played, with the field's name; none for its own.
    pub fields: &'a [(String, Draft)],
    /// The unit types that take part; none for all.
    pub units: &'a [String],
    /// The unit type whose cost is kept; `None` for the first that fights.
    pub anchor: Option<&'a str>,
    /// If there are any, only these are priced, and the rest keep their costs.
    pub only: &'a [String],
    /// Whether to choose whole costs too.
    pub whole: bool,
    /// Words the command that replays an army.
    pub replay: ReplayCommand<'a>,
}

/// What only the mixed method finds.
#[derive(Clone, Debug, Serialize)]
pub struct Mixed {
    /// All the budgets.
    pub budgets: Vec<f64>,
    /// The names of the fields.
    pub fields: Vec<String>,
    /// The prices on each field at each budget, and on the shorter and the longer fields.
    pub conditions: Vec<Condition>,
    /// `None` if only some unit types were priced, or fewer than two have a price.
    pub good_armies: Option<GoodArmies>,
}

/// The unit types of a search, and the costs that it starts from.
struct Start {
    market: Market,
    sought: Vec<usize>,
    /// A unit type that keeps its cost. It is the anchor, unless only some are sought.
    usual: usize,
    costs: Vec<f64>,
}

impl Start {
    fn new(scenario: &Scenario, request: &MixedRequest<'_>) -> Result<Self, Error> {
        let (mut market, strays) = Market::new(scenario, request.units)?;
        market.add_to_every_faction(&strays);
        let units = market.units();
        if units.len() < 2 {
            return Err(about_units(format!("there are {}, and it takes 2 or more", units.len()))
                .remedy(Remedy::ChooseUnits)
                .into());
        }
        let mut costs = market.written_costs();
        let only = find_units(&market.offers, request.only)?;
        if let Some(&unit) = only.iter().find(|unit| !units.contains(unit)) {
            let cause = format!("`{}` is to be priced, but takes no part", market.name(unit));
            return Err(about_units(cause).remedy(Remedy::ChooseUnits).into());
        }
        let kept: Vec<_> = units.iter().copied().filter(|unit| !only.contains(unit)).collect();
        if let Some(&unit) = kept.iter().find(|&&unit| !only.is_empty() && costs[unit] <= 0.0) {
            let cause = format!("`{}` costs nothing, so a budget buys no end of it", market.name(unit));
            return Err(about_units(cause).remedy(Remedy::CostOrLeaveOutUnit).into());
        }
        let usual = choose_anchor(&market, &kept, request.anchor)?;
        let sought = if only.is_empty() { units } else { only };
        for &unit in &sought {
            costs[unit] = costs[usual];
        }
        Ok(Self { market, sought, usual, costs })
    }

    /// Every unit type that is sought is unpriceable, until it is found a price.
    fn without_prices(&self, budget: f64) -> Prices {
        let mut prices = Prices::new(Method::Mixed, budget, self.market.name(self.usual));
        for unit in self.market.units() {
            let cost = self.market.offers[unit].cost.to_f64();
            let price = if self.sought.contains(&unit) { Price::unpriceable(cost) } else { Price::kept(cost) };
            prices.units.insert(self.market.name(unit).to_owned(), price);
        }
        prices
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
            let problem = problem("no army is made of it, or it costs nothing, so it cannot anchor the others");
            Err(problem
                .fix(first.map_or("give a cost to one that fights".to_owned(), |unit| {
                    format!("try `{}`", market.name(unit))
                })))
        }
        None => {
            let advice = suggestion(asked, kept.iter().map(|&unit| market.name(unit)));
            Err(problem("this is not among the unit types that can keep their costs").fix(advice))
        }
    }
}

/// With a precision, that is the reach of each interval as a share of its price, and the runs are only a cap.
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
pub fn price_mixed(lab: &mut Lab<'_>, draft: &Draft, request: &MixedRequest<'_>) -> Result<Prices, Error> {
    let own_arena = draft.arena(None, &[])?;
    let start = Start::new(own_arena.scenario(), request)?;
    let grounds = grounds(lab, draft, request, &start.market, start.usual, own_arena.scenario().name())?;
    let is_partial = !request.only.is_empty();
    let aim = aim(lab.effort, if is_partial { start.sought.len() + 1 } else { start.sought.len().max(LEAST_SIZE) });
    let mut prices = start.without_prices(request.budgets[0]);
    let mut mixed = Mixed {
        budgets: request.budgets.to_vec(),
        fields: grounds.all.iter().step_by(request.budgets.len()).map(|ground| ground.field.clone()).collect(),
        conditions: Vec::new(),
        good_armies: None,
    };

    let dice = Dice::new(lab.seed, Purpose::Design, DRAWING_STREAM);
    let mut bouts = Bouts::new(lab);
    let mut sampler = Sampler { bouts: &mut bouts, grounds: &grounds, market: start.market, dice, shrunk: 0 };
    let mut search = PriceSearch::new(&mut sampler, start.sought, start.usual, start.costs);
    let played = search.approach(&aim)?;
    let fit = search.refine(&aim, played)?;
    prices.undecided = search.sampler.bouts.lab.take_undecided();
    let priced = search.priceable(&fit);
    if !priced.is_empty() {
        mixed.conditions = spread::conditions(&search, &fit, &priced);
        let costs = search.confirm(&fit, &priced, &aim, &mut prices)?;
        prices.note_spreads(&mixed.conditions);
        if request.whole {
            search.confirm_whole(&costs, &aim, &mut prices)?;
        }
        let samples = search.samples;
        if !is_partial {
            let purse = Purse { costs: &costs, budget: request.budgets[0] };
            let mut search = Search::new(sampler.bouts, &own_arena, &sampler.market, purse, aim.runs / USUAL_RUNS);
            mixed.good_armies = good_armies::check(&mut search, &samples, request.replay)?;
        }
    }
    prices.mixed = Some(mixed);
    Ok(prices)
}

fn grounds(
    lab: &mut Lab<'_>,
    draft: &Draft,
    request: &MixedRequest<'_>,
    market: &Market,
    usual: usize,
    own_name: &str,
) -> Result<Grounds, Error> {
    let name = market.name(usual);
    let cost = market.offers[usual].cost.to_f64();
    for &budget in request.budgets {
        check_budget(budget)?;
        let problem = |cause: &str| {
            let cause = format!("this buys only {:.1} of `{name}`, {cause}", budget / cost);
            Problem::about(Setting::Budget, budget, cause).fix("give enough for 20 or more")
        };
        if budget < cost {
            return Err(problem("which is no army").into());
        } else if budget < SMALLEST_ARMY * cost {
            lab.warn(problem("so the results say little about armies"));
        }
    }
    let mut fields: Vec<_> = request.fields.iter().map(|(name, draft)| (name.as_str(), draft)).collect();
    if fields.is_empty() {
        fields.push((own_name, draft));
    }
    Grounds::new(&fields, request.budgets, |budget| Army {
        faction: 0,
        units: vec![(usual, (budget / cost).min(MOST_UNITS) as u32)],
    })
}
