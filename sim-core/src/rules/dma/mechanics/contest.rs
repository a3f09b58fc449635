//! The chance to hit, and all that changes it. A chance is a number of wins and a total, so that it is rolled exactly.

use super::pairing::Pairing;
use crate::engine::event::Attack;
use crate::engine::ground::Surface;
use crate::rules::dma::constants::{CombatRules, Constants};
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::multiplier::Multiplier;
use crate::rules::dma::rating::{Rating, whole_if_both};
use crate::rules::dma::space::grid::Quarter;
use crate::rules::miniature::body::Body;

/// A chance with a greater total is scaled down before it is weakened, lest it overflow. Whole stats never give one.
const MOST_WEAKENED_TOTAL: u64 = 1 << 40;

/// What multiplies an attack, besides the stats of the two units.
#[derive(Clone, Copy)]
pub(crate) struct Circumstances {
    pub attack: Attack,
    /// Where the attack falls on the target.
    pub quarter: Quarter,
    /// The ground under the attacker, and under the target.
    pub surfaces: [Surface; 2],
    /// Whether the attacker is wavering.
    pub is_wavering: bool,
}

/// An attack, and the defence that it is rolled against.
#[derive(Clone, Copy)]
pub(crate) struct Contest {
    pub attack: Rating,
    pub defence: Rating,
}

impl Contest {
    /// The stats alone, which are enough where no modifier can apply.
    #[inline(always)]
    pub fn bare([attacker, target]: [&Stats; 2], attack: Attack) -> Self {
        Self { attack: if attack.is_shot() { attacker.attack } else { attacker.melee_attack }, defence: target.defence }
    }

    /// The stats, multiplied for the tags of the two units.
    #[inline]
    pub fn tagged(pair: [&Stats; 2], pairing: Pairing, attack: Attack) -> Self {
        let bare = Self::bare(pair, attack);
        let for_defence = if attack.is_shot() { pairing.defence_against_shot } else { pairing.defence_against_blow };
        Self { attack: pairing.attack.of(bare.attack), defence: for_defence.of(bare.defence) }
    }

    /// The stats with every modifier. A new one is a line of this list; each rounds down, so their order matters.
    #[inline]
    pub fn modified(pair: [&Stats; 2], pairing: Pairing, circumstances: Circumstances, rules: &CombatRules) -> Self {
        let [attacker, target] = pair;
        let Circumstances { attack, quarter, surfaces, is_wavering } = circumstances;
        let mut contest = Self::tagged(pair, pairing, attack);
        let mut apply = |applies: bool, multiplier: Multiplier| {
            if applies {
                contest.attack = multiplier.of(contest.attack);
            }
        };
        if let Some(charge) = attacker.traits.charge.filter(|_| attack == Attack::Charge) {
            apply(true, charge.into());
        }
        apply(quarter == Quarter::Side, rules.side_factor);
        apply(quarter == Quarter::Rear, rules.rear_factor);
        apply(is_wavering, rules.wavering_factor);
        apply(attack.is_shot() && surfaces[1] == Surface::Forest, rules.cover_factor);
        apply(!attack.is_shot() && attacker.is_mounted && surfaces.contains(&Surface::Stakes), rules.stakes_factor);
        apply(target.is_mounted && surfaces[1] == Surface::Stakes, rules.staked_target_factor);
        contest
    }

    /// `attack × f` in `attack × f + defence × 10`, where `f = max(1, 10 + height_bonus × levels_above)`.
    #[inline]
    pub fn chance(self, levels_above: i32, constants: &Constants) -> (u64, u64) {
        let (attack, defence) = whole_if_both(self.attack, self.defence);
        let weight = constants.attack_weight + constants.height_bonus * levels_above;
        let force = attack * weight.max(constants.least_attack_weight) as u64;
        (force, force + defence * constants.defence_weight as u64)
    }
}

/// What a chance to hit becomes for an unfed attacker, whose attack is multiplied by `unfed_attack`.
pub(crate) fn weakened((force, total): (u64, u64), constants: &Constants) -> (u64, u64) {
    let scale = total / MOST_WEAKENED_TOTAL + 1;
    let weakened = force / scale * constants.unfed_attack.millionths() as u64 / 1000;
    (weakened, weakened + (total - force) / scale * 1000)
}

pub(crate) fn hits_to_kill(attacker: &Stats, target: &Stats) -> u32 {
    target.hits.div_ceil(attacker.damage())
}

/// Whether the attacker's blows can hurt the target at all. A miniature is judged as if on foot, and not charged.
pub(crate) fn can_strike(attacker: &Stats, target: &Stats) -> bool {
    match (&attacker.kit, &target.kit) {
        (Some(kit), Some(target)) => {
            kit.best_blow(Body::fresh(kit, 1), target, Body::fresh(target, 1).dismounted(), false).is_some()
        }
        _ => attacker.melee_attack > 0 && Pairing::between(attacker, target).attack != Multiplier::ZERO,
    }
}
