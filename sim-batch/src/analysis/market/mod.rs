//! Legal armies: what each faction may buy, and the whole numbers of units that a budget comes to.

mod bouts;
mod fields;
mod named;
mod problems;
mod shop;

use sim_core::{Amount, Dice, Duty, Limit, Offer, Problem, Remedy, Scenario};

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
/// A purchase spends at most one part in this many of the money that is left, so that a large army fills quickly and
/// still keeps its shares.
const BULK_PARTS: f64 = 32.0;
/// An army whose limits leave more than this share of its budget unspent buys another unit type.
const MOST_UNSPENT: f64 = 0.1;
/// In a random army, no unit type gets more than this many times the money of another.
const WIDEST_SHARES: f64 = 3.0;
/// A random army has at most this many units of a supporting type.
const MOST_SUPPORT_AT_RANDOM: u64 = 2;
/// The least cost that six decimal places can hold.
const LEAST_COST: f64 = 1e-6;
/// A random fraction is one of this many equally likely numbers.
const FRACTION_STEPS: u64 = 1 << 24;

/// A legal army of one faction.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BoughtArmy {
    pub faction: usize,
    /// Each unit type's index among the scenario's, with its count, in the order of the indices.
    pub units: Vec<(usize, u32)>,
}

/// Armies, each with how often it is fielded.
pub(super) type Mix = Vec<(BoughtArmy, f64)>;

/// The share of its money that an army would like to spend on each of some unit types.
pub(super) type Wishes = Vec<(usize, f64)>;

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

/// One unit type of an army that is being bought: its share of the money, its count so far, and the most that it may
/// have.
struct Lot {
    unit: usize,
    share: f64,
    count: u32,
    most: u32,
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

impl BoughtArmy {
    /// Stands for a side of the scenario that is kept as it was written.
    pub const KEPT_SIDE: Self = Self { faction: usize::MAX, units: Vec::new() };

    pub fn is_kept_side(&self) -> bool {
        self.units.is_empty()
    }

    pub fn set(&mut self, unit: usize, count: u32) {
        match self.units.binary_search_by_key(&unit, |&(own, _)| own) {
            Ok(at) if count == 0 => _ = self.units.remove(at),
            Ok(at) => self.units[at].1 = count,
            Err(at) if count > 0 => self.units.insert(at, (unit, count)),
            Err(_) => {}
        }
    }

    pub fn has_types_of(&self, other: &Self) -> bool {
        self.units.iter().map(|&(unit, _)| unit).eq(other.units.iter().map(|&(unit, _)| unit))
    }

    pub fn count(&self, unit: usize) -> u32 {
        self.units.iter().find(|(own, _)| *own == unit).map_or(0, |&(_, count)| count)
    }

    pub fn has(&self, unit: usize) -> bool {
        self.count(unit) > 0
    }

    pub fn cost(&self, costs: &[f64]) -> f64 {
        self.units.iter().map(|&(unit, count)| f64::from(count) * costs[unit]).sum()
    }

    /// The share of the army's cost that a unit type has. An army that costs nothing has no shares.
    pub fn share(&self, unit: usize, costs: &[f64]) -> f64 {
        f64::from(self.count(unit)) * costs[unit] / self.cost(costs).max(f64::MIN_POSITIVE)
    }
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

    fn left_after(self, lots: &[Lot]) -> f64 {
        self.budget * (1.0 + SLACK) - lots.iter().map(|lot| f64::from(lot.count) * self.costs[lot.unit]).sum::<f64>()
    }
}

impl Market {
    /// A random army draws at most this many unit types.
    pub const MOST_TYPES_AT_RANDOM: usize = 4;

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

    /// From `fewest_types` to four of some `troops`, with shares that differ by up to three times. Each support of the
    /// faction comes along about as often as one of those does, and takes none's place.
    pub fn random_wishes(
        &self,
        faction: usize,
        mut troops: Vec<usize>,
        fewest_types: usize,
        purse: Purse<'_>,
        dice: &mut Dice,
    ) -> Wishes {
        let (all, most) = (troops.len() as u64, troops.len().min(Self::MOST_TYPES_AT_RANDOM));
        let fewest = fewest_types.min(most);
        dice.shuffle(&mut troops);
        troops.truncate(fewest + dice.below((most - fewest + 1) as u64) as usize);
        let taken = troops.len().max(1) as u64;
        troops.extend(
            self.members(faction).into_iter().filter(|&unit| self.is_support(unit) && dice.chance(taken, all + 1)),
        );
        self.random_shares(&troops, purse, dice)
    }

    /// Random wishes for these unit types. A support is wished for in ones and twos, and the rest share the whole
    /// budget.
    pub fn random_shares(&self, units: &[usize], purse: Purse<'_>, dice: &mut Dice) -> Wishes {
        let weights: Vec<_> = units.iter().map(|_| 1.0 + (WIDEST_SHARES - 1.0) * fraction(dice)).collect();
        let total: f64 = (0..units.len()).filter(|&at| !self.is_support(units[at])).map(|at| weights[at]).sum();
        let share = |(&unit, weight): (&usize, f64)| {
            if self.is_support(unit) {
                (unit, (1 + dice.below(MOST_SUPPORT_AT_RANDOM)) as f64 * purse.costs[unit] / purse.budget)
            } else {
                (unit, weight / total)
            }
        };
        units.iter().zip(weights).map(share).collect()
    }

    /// The legal army nearest to `wishes`, with no money left for another of the unit types that it fights with.
    /// `None` if the budget does not cover what the faction must have, or buys nobody who fights.
    pub fn buy(
        &self,
        faction: usize,
        wishes: &[(usize, f64)],
        purse: Purse<'_>,
        dice: &mut Dice,
    ) -> Option<BoughtArmy> {
        let mut lots = Vec::new();
        for &(unit, limit) in self.factions[faction].units.iter().filter(|(_, limit)| limit.least.is_some()) {
            let count = purse.range(unit, limit)[0];
            let is_rival = |lot: &Lot| lot.count > 0 && count > 0 && self.are_rivals(unit, lot.unit);
            if count > self.most(faction, unit, purse) || lots.iter().any(is_rival) {
                return None;
            }
            lots.push(Lot { unit, share: 1.0, count, most: count });
        }
        if purse.left_after(&lots) < 0.0 {
            return None;
        }
        for &(unit, share) in wishes.iter().filter(|&&(unit, share)| share > 0.0 || purse.costs[unit] == 0.0) {
            self.add_lot(&mut lots, faction, (unit, share), purse);
        }
        fill(&mut lots, purse);
        if purse.left_after(&lots) > MOST_UNSPENT * purse.budget {
            self.spend_the_rest(&mut lots, faction, purse, dice);
        }
        let mut units: Vec<_> = lots.iter().filter(|lot| lot.count > 0).map(|lot| (lot.unit, lot.count)).collect();
        units.sort_unstable();
        units.iter().any(|&(unit, _)| self.offers[unit].duty != Duty::Supports).then_some(BoughtArmy { faction, units })
    }

    fn add_lot(&self, lots: &mut Vec<Lot>, faction: usize, (unit, share): (usize, f64), purse: Purse<'_>) {
        if lots.iter().any(|lot| lot.most > 0 && self.are_rivals(unit, lot.unit)) {
            return;
        }
        let mut most = self.most(faction, unit, purse);
        if self.is_support(unit) && purse.costs[unit] > 0.0 {
            most = most.min((share * purse.budget / purse.costs[unit]).round().max(1.0) as u32);
        }
        match lots.iter_mut().find(|lot| lot.unit == unit) {
            Some(lot) => *lot = Lot { share, most, ..*lot },
            None => lots.push(Lot { unit, share, count: 0, most }),
        }
    }

    /// An army whose limits stop it from spending its money turns to the faction's other unit types.
    fn spend_the_rest(&self, lots: &mut Vec<Lot>, faction: usize, purse: Purse<'_>, dice: &mut Dice) {
        let mut others = self.troops(faction);
        dice.shuffle(&mut others);
        for unit in others {
            let has_room = |lot: &Lot| lot.count < lot.most && lot.count > 0 && !self.is_support(lot.unit);
            if lots.iter().any(has_room) {
                return;
            }
            self.add_lot(lots, faction, (unit, 1.0), purse);
            fill(lots, purse);
        }
    }

    /// Adds one unit with such a chance that the army costs the whole budget on average.
    pub fn round_by_dice(&self, army: &mut BoughtArmy, purse: Purse<'_>, dice: &mut Dice) {
        let left = purse.budget - army.cost(purse.costs);
        let faction = army.faction;
        let open = army.units.iter_mut();
        let open = open.filter(|(unit, count)| !self.is_support(*unit) && *count < self.most(faction, *unit, purse));
        if let Some((unit, count)) = open.min_by(|one, other| purse.costs[one.0].total_cmp(&purse.costs[other.0])) {
            *count += u32::from(fraction(dice) * purse.costs[*unit] < left);
        }
    }
}

/// Buys one unit of each lot, and then always the unit type that is furthest behind its share, until the money runs
/// out.
fn fill(lots: &mut [Lot], purse: Purse<'_>) {
    loop {
        let left = purse.left_after(lots);
        let progress = |lot: &Lot| (f64::from(lot.count) + 0.5) * purse.costs[lot.unit] / lot.share;
        let open = lots.iter_mut().filter(|lot| lot.count < lot.most && purse.costs[lot.unit] <= left);
        let next = open.min_by(|a, b| (a.count > 0).cmp(&(b.count > 0)).then(progress(a).total_cmp(&progress(b))));
        let Some(lot) = next else { return };
        let bulk = lot.share.min(1.0) * left / purse.costs[lot.unit] / BULK_PARTS;
        lot.count += (bulk as u32).clamp(1, lot.most - lot.count);
    }
}
