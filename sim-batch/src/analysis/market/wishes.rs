//! Buying an army from the shares of the money that are wished for its unit types, and drawing such wishes by lot.

use sim_core::{Dice, Duty};

use super::{BoughtArmy, Market, Purse, SLACK, fraction};

/// A purchase spends at most one part in this many of the money that is left, so that a large army fills quickly and
/// still keeps its shares.
const BULK_PARTS: f64 = 32.0;
/// An army whose limits leave more than this share of its budget unspent buys another unit type.
const MOST_UNSPENT: f64 = 0.1;
/// In a random army, no unit type gets more than this many times the money of another.
const WIDEST_SHARES: f64 = 3.0;
/// A random army has at most this many units of a supporting type.
const MOST_SUPPORT_AT_RANDOM: u64 = 2;

/// The share of its money that an army would like to spend on each of some unit types.
type Wishes = Vec<(usize, f64)>;

/// One unit type of an army that is being bought: its share of the money, its count so far, and the most that it may
/// have.
struct Lot {
    unit: usize,
    share: f64,
    count: u32,
    most: u32,
}

impl Purse<'_> {
    fn left_after(self, lots: &[Lot]) -> f64 {
        self.budget * (1.0 + SLACK) - lots.iter().map(|lot| f64::from(lot.count) * self.costs[lot.unit]).sum::<f64>()
    }
}

impl Market {
    /// A random army draws at most this many unit types.
    pub const MOST_TYPES_AT_RANDOM: usize = 4;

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
