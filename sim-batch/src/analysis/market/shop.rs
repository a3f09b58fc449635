//! The legal armies of one faction at one list of costs, and the way from each to its neighbours.

use sim_core::{Dice, Duty};

use super::{BoughtArmy, Market, Purse, SLACK};

/// An army is built on a unit type of fighters if it spends this share of the budget on it, or all that its limit allows.
/// Of a leader or a support, one unit is enough.
const BUILT_ON: f64 = 0.25;
/// An exchange gives up one unit, or units for one of these shares of the budget.
const EXCHANGED_SHARES: [f64; 3] = [0.1, 0.3, 1.0];
/// An army has at most this many unit types, besides those that it must have.
const MOST_TYPES: usize = 6;
/// An army's neighbours bring in at most this many unit types, which are drawn by lot if the faction has more.
const MOST_NEWCOMERS: usize = 12;

/// What an army must be, besides legal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::analysis) enum Demand {
    Any,
    BuiltOn(usize),
    Without(usize),
}

impl Demand {
    pub fn is_about(self, unit: usize) -> bool {
        self == Self::BuiltOn(unit) || self == Self::Without(unit)
    }
}

pub(in crate::analysis) struct Shop<'a> {
    market: &'a Market,
    purse: Purse<'a>,
    faction: usize,
    /// The fewest and the most of each of the scenario's unit types.
    ranges: Vec<[u32; 2]>,
    /// The unit types of which an army may have some.
    stock: Vec<usize>,
    /// The unit types of which it must.
    required: Vec<usize>,
}

impl<'a> Shop<'a> {
    pub fn new(market: &'a Market, purse: Purse<'a>, faction: usize, demand: Demand) -> Self {
        let mut ranges = vec![[0; 2]; market.offers.len()];
        for &(unit, limit) in &market.factions[faction].units {
            ranges[unit] = market.range(unit, limit, purse);
        }
        match demand {
            Demand::Any => {}
            Demand::Without(unit) => ranges[unit][1] = 0,
            Demand::BuiltOn(unit) => {
                let spent: f64 =
                    ranges.iter().zip(purse.costs).map(|([least, _], cost)| f64::from(*least) * cost).sum();
                let wanted = (BUILT_ON * purse.budget / purse.costs[unit])
                    .round()
                    .min((purse.budget - spent) / purse.costs[unit]);
                let is_bought_in_ones = market.offers[unit].duty != Duty::Fights || purse.costs[unit] == 0.0;
                let wanted = if is_bought_in_ones { 1 } else { wanted.min(market.room[unit] / 2.0) as u32 };
                let [least, most] = &mut ranges[unit];
                *least = wanted.min(*most).max(1).max(*least);
            }
        }
        let those = |end: usize| (0..ranges.len()).filter(|&unit| ranges[unit][end] > 0).collect();
        Self { market, purse, faction, stock: those(1), required: those(0), ranges }
    }

    /// The legal army most like `army` that has no money left for more of its troops; `None` if there is none.
    pub fn nearest(&self, army: &BoughtArmy) -> Option<BoughtArmy> {
        let mut bought = BoughtArmy { faction: self.faction, units: Vec::new() };
        let factor = self.purse.budget / army.cost(self.purse.costs).max(f64::MIN_POSITIVE);
        for &(unit, count) in &army.units {
            let is_scaled = !self.market.is_support(unit) && self.purse.costs[unit] > 0.0;
            let count = if is_scaled { (f64::from(count) * factor).round() as u32 } else { count };
            bought.set(unit, count.min(self.ranges[unit][1]));
        }
        for &unit in &self.required {
            bought.set(unit, bought.count(unit).max(self.ranges[unit][0]));
            let is_rival = |other: usize| self.ranges[other][0] == 0 && self.market.are_rivals(unit, other);
            bought.units.retain(|&(other, _)| !is_rival(other));
        }
        while self.left(&bought).iter().any(|&left| left < 0.0) {
            let [money, room] = self.left(&bought);
            let price = |unit: usize| if money < 0.0 { self.purse.costs[unit] } else { 1.0 / self.market.room[unit] };
            let spare = bought.units.iter().map(|&(unit, count)| (unit, count - self.ranges[unit][0]));
            let spare = spare.filter(|&(unit, count)| count > 0 && price(unit) > 0.0);
            let (unit, count) =
                spare.max_by(|a, b| (f64::from(a.1) * price(a.0)).total_cmp(&(f64::from(b.1) * price(b.0))))?;
            let excess = -if money < 0.0 { money } else { room } / price(unit) / bought.units.len() as f64;
            bought.set(unit, bought.count(unit) - (excess as u32).clamp(1, count));
        }
        self.completed(bought)
    }

    /// A legal army by lot; `None` if this try found none.
    pub fn random(&self, dice: &mut Dice) -> Option<BoughtArmy> {
        let wishes = self.market.random_wishes(self.faction, self.market.troops(self.faction), 1, self.purse, dice);
        self.nearest(&self.market.buy(self.faction, &wishes, self.purse, dice)?)
    }

    /// Shows `see` the legal armies that give up some of one unit type of `army`, or nothing, for another.
    pub fn neighbours(&self, army: &BoughtArmy, dice: &mut Dice, mut see: impl FnMut(BoughtArmy)) {
        let mut wanted = self.stock.clone();
        if wanted.len() > MOST_NEWCOMERS {
            dice.shuffle(&mut wanted);
            wanted.truncate(MOST_NEWCOMERS);
            wanted.retain(|&unit| !army.has(unit));
            wanted.extend(army.units.iter().map(|&(unit, _)| unit));
        }
        for to in wanted {
            self.exchanged(army, (to, 0), to).map(&mut see);
            for &(from, count) in army.units.iter().filter(|&&(from, _)| from != to) {
                let worth = |money: f64| (money / self.purse.costs[from]).ceil() as u32;
                // Less than the price of one would buy nothing.
                let fewest = worth(self.purse.costs[to] - self.left(army)[0]).max(1);
                let mut last = 0;
                for given in [0.0].iter().chain(&EXCHANGED_SHARES).map(|share| worth(share * self.purse.budget)) {
                    let given = given.max(fewest).min(count - self.ranges[from][0]);
                    if given > std::mem::replace(&mut last, given) {
                        self.exchanged(army, (from, given), to).map(&mut see);
                    }
                }
            }
        }
    }

    /// Whether it is the field, and not the budget, that keeps `army` from having more.
    pub fn is_cramped(&self, army: &BoughtArmy) -> bool {
        let [money, room] = self.left(army);
        army.units.iter().any(|&(unit, _)| self.purse.costs[unit] <= money && room * self.market.room[unit] < 1.0)
    }

    fn exchanged(&self, army: &BoughtArmy, (from, given): (usize, u32), to: usize) -> Option<BoughtArmy> {
        let mut other = army.clone();
        other.set(from, army.count(from) - given);
        let taken = self.affordable(&other, to).min(if self.market.is_support(to) { 1 } else { u32::MAX });
        other.set(to, other.count(to) + taken);
        let is_changed = taken > 0 || (given == army.count(from) && given > 0);
        if is_changed && other.units.len() <= MOST_TYPES + self.required.len() { self.completed(other) } else { None }
    }

    /// Spends what is left on the army's own troops, the dearest first. `None` if the army is not legal.
    fn completed(&self, mut army: BoughtArmy) -> Option<BoughtArmy> {
        loop {
            let troops = army.units.iter().map(|&(unit, _)| unit).filter(|&unit| !self.market.is_support(unit));
            let open = troops.map(|unit| (unit, self.affordable(&army, unit))).filter(|&(_, more)| more > 0);
            let Some((unit, more)) = open.max_by(|a, b| self.purse.costs[a.0].total_cmp(&self.purse.costs[b.0])) else {
                break;
            };
            army.set(unit, army.count(unit) + more);
        }
        let is_legal = |&(unit, count): &(usize, u32)| {
            count <= self.ranges[unit][1] && !army.units.iter().any(|&(other, _)| self.market.are_rivals(unit, other))
        };
        let can_fight = army.units.iter().any(|&(unit, _)| self.market.offers[unit].duty != Duty::Supports);
        (can_fight && army.units.iter().all(is_legal)).then_some(army)
    }

    /// How many more of a unit type `army` may have.
    fn affordable(&self, army: &BoughtArmy, unit: usize) -> u32 {
        let [money, room] = self.left(army);
        let most = (money / self.purse.costs[unit]).min(room * self.market.room[unit]);
        (most as u32).min(self.ranges[unit][1].saturating_sub(army.count(unit)))
    }

    /// The money, and the share of its side of the field, that `army` leaves.
    fn left(&self, army: &BoughtArmy) -> [f64; 2] {
        let room: f64 = army.units.iter().map(|&(unit, count)| f64::from(count) / self.market.room[unit]).sum();
        [self.purse.budget * (1.0 + SLACK) - army.cost(self.purse.costs), 1.0 + SLACK - room]
    }
}
