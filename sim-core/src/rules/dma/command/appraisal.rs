//! What each kind of unit is worth in this battle. Cost has no part in it.
//!
//! A unit's worth is the turns that it lasts, times its morale, times the square root of the harm that it does in a
//! turn. Were harm to count in full, a fierce but frail unit would be a liability: its army would lose much heart for
//! little of the enemy's effort. Turns and harm are averages over all who are in the battle, so that the worths of
//! friends and enemies can be compared. Those count by their own worth, as a first round finds it, so that a mob changes
//! little.

use std::sync::Arc;

use super::commands::Commands;
use super::preferences::can_catch;
use crate::engine::event::SideIndex;
use crate::rules::dma::constants::Constants;
use crate::rules::dma::keys::mechanics::Mechanics;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::mechanics::damage::Encounters;
use crate::rules::dma::mechanics::estimates::Harm;
use crate::rules::dma::rating::POINT;
use crate::rules::dma::{Group, Side};

/// The worth of a unit that never runs, in a battle of none but its own kind.
const PAR: u64 = 1 << 12;
const MOST_WORTH: u64 = PAR << 12;
/// A shot counts as so many blows of the same harm, since it is made from safety and many can fall on one spot.
const SHOT_WEIGHT: u64 = 2;
/// A skirmisher is struck so many times less often by those who are slower.
const EVASION: u64 = 4;
/// A unit that never runs counts as having this morale.
const FEARLESS_MORALE: u64 = 14;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Merits {
    /// Above 0 for any fighter, and 0 for any other.
    pub worth: u64,
    /// Its worth if it never shot.
    pub melee_worth: u64,
    /// Its worth if it lasted as long as the others. Targets are chosen by this, or armour would draw attacks.
    pub menace: u64,
}

#[derive(Debug)]
pub(crate) struct Appraisal {
    pub encounters: Arc<Encounters>,
    /// For each kind.
    pub merits: Vec<Merits>,
    /// A row for each kind of attacker.
    harms: Arc<[Harm]>,
}

impl Appraisal {
    /// What units do to each other is taken from an `earlier` appraisal, if there is one of the same kinds.
    pub fn new(
        sides: &[Side; 2],
        commands: &Commands,
        constants: &Constants,
        mechanics: &Mechanics,
        levels: i32,
        earlier: Option<&Self>,
    ) -> Self {
        let groups = commands.kinds(sides);
        let kinds: Vec<_> = groups.iter().map(|group| &group.keys.stats).collect();
        let encounters =
            earlier.map_or_else(|| Encounters::new(&kinds, mechanics, levels).into(), |it| it.encounters.clone());
        let pairs = (0..kinds.len()).flat_map(|one| (0..kinds.len()).map(move |other| (one, other)));
        let harm = |(one, other): (usize, usize)| {
            Harm::between(
                [kinds[one], kinds[other]],
                [encounters.get(one, other), encounters.get(other, one)],
                constants,
            )
        };
        let harms = earlier.map_or_else(|| pairs.map(harm).collect(), |it| it.harms.clone());
        let par = |stats: &&Stats| Merits { worth: u64::from(stats.is_fighter()), ..Merits::default() };
        let mut appraisal = Self { encounters, merits: kinds.iter().map(par).collect(), harms };
        for _round in 0..2 {
            let weights = appraisal.weights(commands, 0..commands.all.len());
            let usual_harm = weights.mean(|one| weights.mean(|other| force(appraisal.harm(one, other))));
            appraisal.merits =
                (0..kinds.len()).map(|kind| appraisal.judge(kind, &groups, &weights, usual_harm, mechanics)).collect();
        }
        appraisal
    }

    #[inline]
    pub fn harm(&self, attacker: usize, target: usize) -> Harm {
        self.harms[attacker * self.merits.len() + target]
    }

    /// A side's commands, each with the menace of it that a `shooter` can expect to destroy in a turn, in sixteenths.
    /// The greatest is first, and none is 0.
    pub fn values_of_marks(&self, shooter: usize, commands: &Commands, side: SideIndex) -> Vec<(usize, u64)> {
        let value = |kind: usize| self.harm(shooter, kind).shots * self.merits[kind].menace / (POINT / 16) + 16;
        let mut values = Vec::from_iter(commands.of_side(side).map(|index| (index, value(commands.all[index].kind))));
        values.sort_by_key(|&(_, value)| std::cmp::Reverse(value));
        values
    }

    /// The worth that some commands have of each kind.
    pub fn weights(&self, commands: &Commands, chosen: std::ops::Range<usize>) -> Weights {
        let mut weights = vec![0; self.merits.len()];
        for command in &commands.all[chosen] {
            weights[command.kind] += command.size * self.merits[command.kind].worth;
        }
        Weights(weights)
    }

    fn judge(
        &self,
        kind: usize,
        kinds: &[&Group],
        weights: &Weights,
        usual_harm: u64,
        mechanics: &Mechanics,
    ) -> Merits {
        let stats = &kinds[kind].keys.stats;
        let harm_done = weights.mean(|other| force(self.harm(kind, other)));
        let frailty = weights.mean(|other| {
            let harm = self.harm(other, kind);
            let is_evaded = stats.shoots() && !can_catch(&kinds[other].keys.stats, kinds[kind]);
            force(Harm { blows: harm.blows / if is_evaded { EVASION } else { 1 }, ..harm })
        });
        let morale = mechanics.house_morale(stats).map_or(FEARLESS_MORALE, u64::from);
        let worth =
            |harm: u64, frailty: u64| PAR * (harm * usual_harm).isqrt() * morale / (frailty.max(1) * FEARLESS_MORALE);
        Merits {
            worth: if stats.is_fighter() { worth(harm_done, frailty).clamp(1, MOST_WORTH) } else { 0 },
            menace: if stats.is_fighter() { worth(harm_done, usual_harm).min(MOST_WORTH) } else { 0 },
            melee_worth: worth(weights.mean(|other| self.harm(kind, other).blows), frailty).min(MOST_WORTH),
        }
    }
}

fn force(harm: Harm) -> u64 {
    harm.blows.max(SHOT_WEIGHT * harm.shots)
}

/// How much each kind counts in an average.
pub(crate) struct Weights(Vec<u64>);

impl Weights {
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// It is rounded up, and is 0 if nothing counts.
    pub fn mean(&self, of_kind: impl Fn(usize) -> u64) -> u64 {
        let counted = self.0.iter().enumerate().filter(|(_, weight)| **weight > 0);
        let (sum, total) = counted.fold((0, 0), |(sum, total), (kind, &weight)| {
            (sum + u128::from(weight) * u128::from(of_kind(kind)), total + u128::from(weight))
        });
        sum.div_ceil(total.max(1)) as u64
    }
}
