//! Legal armies: what each faction may buy, and the whole numbers of units that a budget comes to.

mod army;
mod bouts;
mod fields;
mod named;
mod problems;
mod shop;
mod wishes;

use sim_core::{Amount, Dice, Duty, Limit, Offer, Problem, Remedy, Scenario};

pub(super) use self::army::{BoughtArmy, Mix, share_in_mix};
pub(super) use self::bouts::{Bout, Bouts};
pub use self::fields::FieldDrafts;
pub(super) use self::fields::{Field, Fields, Site};
pub use self::named::{NamedArmy, ReplayCommand};
pub(super) use self::problems::{about_units, check_budget, check_budgets, find_units, no_room};
pub(super) use self::shop::{Demand, Shop};
use crate::analysis::lab::Lab;

const MOST_UNIT_TYPES: usize = 300;
/// A limit is cut down to this many units, which is more than a side of any rule set holds.
const MOST_UNITS: f64 = 100_001.0;
/// A field that holds this many times the units that the budget buys is taken to hold any number.
const AMPLE_ROOM: f64 = 4.0;
/// A sum of costs may exceed the budget by this share, which allows for errors of rounding.
const SLACK: f64 = 1e-9;
/// The least cost that six decimal places can hold.
const LEAST_COST: f64 = 1e-6;
/// A random fraction is one of this many equally likely numbers.
const FRACTION_STEPS: u64 = 1 << 24;

/// What each of the scenario's unit types costs, and what an army may spend.
#[derive(Clone, Copy)]
pub(super) struct Purse<'a> {
    pub costs: &'a [f64],
    pub budget: f64,
}

/// One faction's unit types. A game with no factions has one list, with no name.
#[derive(Clone)]
pub(super) struct FactionList {
    pub name: Option<String>,
    pub units: Vec<(usize, Limit)>,
}

/// The unit types that take part, and who may buy them.
#[derive(Clone)]
pub(super) struct Market {
    /// Every unit type of the scenario, whether or not it takes part.
    pub offers: Vec<Offer>,
    /// How many units of each type the fields have room for on one side.
    room: Vec<f64>,
    pub factions: Vec<FactionList>,
}

/// A random number from 0 to below 1.
pub(super) fn fraction(dice: &mut Dice) -> f64 {
    dice.below(FRACTION_STEPS) as f64 / FRACTION_STEPS as f64
}

pub(super) fn pick<'a, T>(dice: &mut Dice, items: &'a [T]) -> &'a T {
    &items[dice.below(items.len() as u64) as usize]
}

/// One of some things, each as often as its share says.
pub(super) fn draw_from<'a, T>(shares: &'a [(T, f64)], dice: &mut Dice) -> &'a T {
    let mut place = fraction(dice);
    let found = shares.iter().find(|(_, share)| {
        place -= share;
        place < 0.0
    });
    &found.or(shares.iter().rfind(|(_, share)| *share > 0.0)).expect("something has a share").0
}

/// A cost to four significant figures, and to no more than the six decimal places that a scenario can hold.
pub(super) fn rounded_cost(cost: f64) -> f64 {
    let figures: f64 = format!("{cost:.3e}").parse().expect("it has just been written");
    format!("{figures:.6}").parse::<f64>().expect("it has just been written").max(LEAST_COST)
}

impl Purse<'_> {
    /// The fewest and the most of a unit type that its limit allows.
    fn range(self, unit: usize, limit: Limit) -> [u32; 2] {
        let units = |amount: Amount, round: fn(f64) -> f64| match amount {
            Amount::Units(units) => units,
            Amount::Share(share) if share.numerator() == 0 => 0,
            Amount::Share(share) => round(share.to_f64() * self.budget / self.costs[unit]).min(MOST_UNITS) as u32,
        };
        let least = limit.least.map_or(0, |least| units(least, |count| (count * (1.0 - SLACK)).ceil()));
        let most = limit.most.map_or(MOST_UNITS as u32, |most| units(most, |count| (count * (1.0 + SLACK)).floor()));
        [least, most]
    }
}

impl Market {
    /// `chosen` are the unit types that take part, or none for all that some faction has.
    pub fn new(lab: &mut Lab<'_>, scenario: &Scenario, chosen: &[String]) -> Result<Self, Problem> {
        let offers = scenario.offers();
        let mut units = find_units(&offers, chosen)?;
        if chosen.is_empty() {
            units = (0..offers.len()).collect();
        }
        if units.len() > MOST_UNIT_TYPES {
            let cause = format!("there are {}, and it takes at most {MOST_UNIT_TYPES}", units.len());
            return Err(about_units(cause).remedy(Remedy::ChooseUnits));
        }
        let named = |faction: &sim_core::Faction| FactionList {
            name: Some(faction.name.clone()),
            units: faction.units.clone(),
        };
        let mut factions: Vec<_> = scenario.factions().iter().map(named).collect();
        if factions.is_empty() {
            factions
                .push(FactionList { name: None, units: offers.iter().map(|offer| offer.limit).enumerate().collect() });
        }
        let mut market = Self { room: vec![MOST_UNITS; offers.len()], offers, factions };
        market.check_factions(lab, &units, !chosen.is_empty())?;
        market.keep(|unit| units.contains(&unit));
        let flaw = market.units().into_iter().find_map(|unit| market.offers[unit].flaw.clone());
        flaw.map_or(Ok(market), Err)
    }

    /// Takes every other unit type off the market, but for those that an army must have. A faction that is left with
    /// no others takes no part.
    pub fn keep(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.factions.retain(|faction| faction.units.iter().any(|&(unit, _)| is_kept(unit)));
        for faction in &mut self.factions {
            faction.units.retain(|&(unit, limit)| is_kept(unit) || limit.is_compulsory());
        }
    }

    /// Whether the armies of some faction must have the unit type.
    pub fn is_compulsory(&self, unit: usize) -> bool {
        (0..self.factions.len()).any(|faction| self.limit(faction, unit).is_some_and(Limit::is_compulsory))
    }

    /// The number of a unit type below which an army of the faction is illegal at any budget.
    pub fn fewest(&self, faction: usize, unit: usize) -> u32 {
        match self.limit(faction, unit).and_then(|limit| limit.least) {
            Some(Amount::Units(units)) => units,
            _ => 0,
        }
    }

    /// The unit types that take part, in the roster's order.
    pub fn units(&self) -> Vec<usize> {
        (0..self.offers.len()).filter(|&unit| !self.factions_of(unit).is_empty()).collect()
    }

    pub fn name(&self, unit: usize) -> &str {
        &self.offers[unit].name
    }

    pub fn written_costs(&self) -> Vec<f64> {
        self.offers.iter().map(|offer| offer.cost.to_f64()).collect()
    }

    pub fn factions_of(&self, unit: usize) -> Vec<usize> {
        (0..self.factions.len()).filter(|&faction| self.limit(faction, unit).is_some()).collect()
    }

    pub fn members(&self, faction: usize) -> Vec<usize> {
        self.factions[faction].units.iter().map(|&(unit, _)| unit).collect()
    }

    /// Whether a unit type is bought in ones and twos, and never as the body of an army.
    pub fn is_support(&self, unit: usize) -> bool {
        matches!(self.offers[unit].duty, Duty::Supports | Duty::Alone(_))
    }

    fn limit(&self, faction: usize, unit: usize) -> Option<Limit> {
        self.factions[faction].units.iter().find(|(own, _)| *own == unit).map(|&(_, limit)| limit)
    }

    /// The most units of a type that an army of the faction may have.
    pub fn most(&self, faction: usize, unit: usize, purse: Purse<'_>) -> u32 {
        self.limit(faction, unit).map_or(0, |limit| self.range(unit, limit, purse)[1])
    }

    /// The fewest and the most of a unit type that its limit and its duty allow.
    fn range(&self, unit: usize, limit: Limit, purse: Purse<'_>) -> [u32; 2] {
        let [least, most] = purse.range(unit, limit);
        [least, if matches!(self.offers[unit].duty, Duty::Alone(_)) { most.min(1) } else { most }]
    }

    /// Whether no army may have both of two unit types.
    fn are_rivals(&self, unit: usize, other: usize) -> bool {
        let duty = self.offers[unit].duty;
        matches!(duty, Duty::Alone(_)) && unit != other && self.offers[other].duty == duty
    }

    /// Finds how many units of each type the fields hold, as far as a few times what `purse` buys.
    pub fn measure_room(&mut self, fields: &Fields, purse: Purse<'_>) {
        for unit in self.units() {
            if matches!(self.offers[unit].duty, Duty::Alone(_)) {
                continue;
            }
            let fits = |count: u32| fields.check_room(&BoughtArmy { faction: 0, units: vec![(unit, count)] }).is_ok();
            let ample = (AMPLE_ROOM * purse.budget / purse.costs[unit]).clamp(1.0, MOST_UNITS) as u32;
            let [mut fitting, mut too_many] = if fits(ample) { [ample, ample + 1] } else { [0, ample] };
            while too_many - fitting > 1 {
                let middle = fitting.midpoint(too_many);
                *if fits(middle) { &mut fitting } else { &mut too_many } = middle;
            }
            self.room[unit] = if fitting == ample { MOST_UNITS } else { f64::from(fitting).max(f64::MIN_POSITIVE) };
        }
    }

    /// Whether the fields hold no army of the faction that spends even half of the budget.
    pub fn lacks_room_for(&self, faction: usize, purse: Purse<'_>) -> bool {
        let most_spent =
            self.troops(faction).into_iter().map(|unit| self.room[unit] * purse.costs[unit]).reduce(f64::max);
        most_spent.is_some_and(|spent| spent < purse.budget / 2.0)
    }

    /// Empty in a game without factions.
    pub fn faction_name(&self, faction: usize) -> &str {
        self.factions[faction].name.as_deref().unwrap_or_default()
    }

    /// Whether some faction may spend all of a budget on one unit type.
    pub fn allows_whole_army(&self, unit: usize, purse: Purse<'_>) -> bool {
        let allows = |limit: Limit| match limit.most {
            None => true,
            Some(Amount::Units(units)) => f64::from(units) * purse.costs[unit] >= purse.budget,
            Some(Amount::Share(share)) => share.to_f64() >= 1.0,
        };
        purse.costs[unit] > 0.0 && (0..self.factions.len()).filter_map(|faction| self.limit(faction, unit)).any(allows)
    }

    /// The unit types of a faction that an army may be made of.
    pub fn troops(&self, faction: usize) -> Vec<usize> {
        self.members(faction).into_iter().filter(|&unit| !self.is_support(unit)).collect()
    }
}
