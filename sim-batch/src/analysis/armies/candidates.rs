//! Armies that are worth trying: random ones, and changes to those that have done well.

use indexmap::IndexSet;
use sim_core::{Dice, Duty};

use crate::analysis::market::{BoughtArmy, Market, Purse, Wishes, pick};

/// An army is built round a fighting unit type if it spends this share of the budget on it. Of a leader or a support,
/// one unit is enough.
const BUILT_ROUND: f64 = 0.25;
/// A candidate leaves out troops with a smaller share of its money than this, since no race could tell whether they
/// help.
const LEAST_SHARE: f64 = 0.07;
/// The shares of the budget that a shift may move, each as often as it is drawn.
const SHIFTS: [f64; 6] = [0.1, 0.1, 0.2, 0.3, 0.5, 1.0];
/// Breeding stops after this many tries for each candidate that was asked for.
const TRIES_PER_CANDIDATE: usize = 8;

/// What every candidate must be.
#[derive(Clone, Copy)]
pub(in crate::analysis) enum Demand {
    Any,
    BuiltRound(usize),
    Without(usize),
}

/// How a candidate is made from the armies that have done well.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mutation {
    /// A new army, which owes nothing to any parent.
    Random,
    /// Moves money from one unit type to another.
    Shift,
    /// Moves just enough money for one more or one fewer of a unit type.
    Step,
    /// Replaces one unit type by the one that is most like it.
    Swap,
    /// Takes half of each of two parents.
    Blend,
}

impl Mutation {
    /// The mutations of a search that ranges widely, each as often as it is drawn.
    pub const WIDE: [Self; 10] = {
        use Mutation::*;
        [Random, Random, Random, Shift, Shift, Shift, Step, Swap, Blend, Blend]
    };
    /// The mutations that stay near a parent, each as often as it is drawn.
    pub const NEAR: [Self; 5] = [Self::Shift, Self::Shift, Self::Shift, Self::Step, Self::Swap];
}

/// Makes candidates of some factions.
#[derive(Clone, Copy)]
pub(super) struct Breeder<'a> {
    pub market: &'a Market,
    pub purse: Purse<'a>,
    pub factions: &'a [usize],
    pub demand: Demand,
}

impl Breeder<'_> {
    /// Adds up to `count` new armies to `found`.
    pub fn add(
        self,
        found: &mut IndexSet<BoughtArmy>,
        count: usize,
        parents: &[BoughtArmy],
        mutations: &[Mutation],
        dice: &mut Dice,
    ) {
        let wanted = found.len() + count;
        for _ in 0..count * TRIES_PER_CANDIDATE {
            if found.len() >= wanted {
                return;
            }
            let mutation = if parents.is_empty() { Mutation::Random } else { *pick(dice, mutations) };
            found.extend(self.make(mutation, parents, dice));
        }
    }

    /// The parent itself if it is of these factions and meets the demand; or else the nearest army that does.
    pub fn adapt(self, parent: &BoughtArmy, dice: &mut Dice) -> Option<BoughtArmy> {
        if self.factions.contains(&parent.faction) && self.meets_demand(parent) {
            return Some(parent.clone());
        }
        let (faction, wishes) = self.wishes_like(parent, dice);
        self.buy(faction, wishes, dice)
    }

    /// The faction and the wishes of an army like `parent`. A parent of another faction is copied with the most similar
    /// unit types of one of the breeder's.
    fn wishes_like(self, parent: &BoughtArmy, dice: &mut Dice) -> (usize, Wishes) {
        let shares = parent.shares(self.purse.costs);
        if self.factions.contains(&parent.faction) {
            return (parent.faction, shares);
        }
        let faction = *pick(dice, self.factions);
        (faction, self.translated(&shares, faction))
    }

    /// `shares`, with each unit type that `faction` lacks replaced by its most similar one.
    fn translated(self, shares: &[(usize, f64)], faction: usize) -> Wishes {
        let members = self.market.members(faction);
        let mut wishes = Wishes::new();
        for &(unit, share) in shares {
            let likest = || self.market.likest(unit, members.iter().copied()).expect("a faction has a unit type");
            add_share(&mut wishes, if members.contains(&unit) { unit } else { likest() }, share);
        }
        wishes
    }

    fn make(self, mutation: Mutation, parents: &[BoughtArmy], dice: &mut Dice) -> Option<BoughtArmy> {
        if mutation == Mutation::Random {
            let faction = *pick(dice, self.factions);
            return self.buy(faction, self.market.random_wishes(faction, 1, self.purse, dice), dice);
        }
        let (faction, mut wishes) = self.wishes_like(pick(dice, parents), dice);
        let members = self.market.members(faction);
        let (own, own_share) = *pick(dice, &wishes);
        let other = if dice.chance(1, 3) { pick(dice, &wishes).0 } else { *pick(dice, &members) };
        let one_of = |unit: usize| self.purse.costs[unit] / self.purse.budget;
        let (to, share) = match mutation {
            Mutation::Shift if self.market.is_support(other) => (other, one_of(other)),
            Mutation::Shift => (other, *pick(dice, &SHIFTS)),
            Mutation::Step => (other, one_of(other).max(one_of(own))),
            Mutation::Swap => (self.market.likest(own, members.into_iter().filter(|&unit| unit != own))?, own_share),
            Mutation::Blend | Mutation::Random => {
                for (unit, share) in self.translated(&pick(dice, parents).shares(self.purse.costs), faction) {
                    add_share(&mut wishes, unit, share);
                }
                return self.buy(faction, wishes, dice);
            }
        };
        add_share(&mut wishes, own, -share.min(own_share));
        add_share(&mut wishes, to, share.min(own_share));
        self.buy(faction, wishes, dice)
    }

    fn buy(self, faction: usize, mut wishes: Wishes, dice: &mut Dice) -> Option<BoughtArmy> {
        let total: f64 = wishes.iter().map(|(_, share)| share).sum();
        for (_, share) in &mut wishes {
            *share /= total;
        }
        wishes.retain(|&(unit, share)| share >= LEAST_SHARE || self.is_bought_in_ones(faction, unit));
        match self.demand {
            Demand::Any => {}
            Demand::Without(unit) => wishes.retain(|(own, _)| *own != unit),
            Demand::BuiltRound(unit) => {
                let least = f64::from(self.least_built_round(faction, unit)) * self.purse.costs[unit];
                let least = least / self.purse.budget;
                let share = wishes.iter().find(|(own, _)| *own == unit).map_or(0.0, |&(_, share)| share);
                if share < least || least == 0.0 {
                    for (_, other) in &mut wishes {
                        *other *= (1.0 - least) / (1.0 - share);
                    }
                    wishes.retain(|(own, _)| *own != unit);
                    wishes.insert(0, (unit, least));
                }
            }
        }
        self.market.buy(faction, &wishes, self.purse, dice).filter(|army| self.meets_demand(army))
    }

    fn is_bought_in_ones(self, faction: usize, unit: usize) -> bool {
        let most = f64::from(self.market.most(faction, unit, self.purse)) * self.purse.costs[unit];
        self.market.offers[unit].duty != Duty::Fights || most < 2.0 * LEAST_SHARE * self.purse.budget
    }

    /// The fewest units of a type that an army which is built round it has.
    fn least_built_round(self, faction: usize, unit: usize) -> u32 {
        if self.market.offers[unit].duty != Duty::Fights {
            return 1;
        }
        let count = (BUILT_ROUND * self.purse.budget / self.purse.costs[unit]).round() as u32;
        count.min(self.market.most(faction, unit, self.purse)).max(1)
    }

    fn meets_demand(self, army: &BoughtArmy) -> bool {
        match self.demand {
            Demand::Any => true,
            Demand::Without(unit) => !army.has(unit),
            Demand::BuiltRound(unit) => army.count(unit) >= self.least_built_round(army.faction, unit),
        }
    }
}

fn add_share(wishes: &mut Wishes, unit: usize, share: f64) {
    match wishes.iter_mut().find(|(own, _)| *own == unit) {
        Some((_, own)) => *own += share,
        None => wishes.push((unit, share)),
    }
}
