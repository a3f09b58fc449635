//! The one stage at which traits, facing, morale and ground change a chance to hit. All of it is house rules.

use super::Battle;
use super::attack::Strike;
use super::mode::Mode;
use super::morale::Spirit;
use crate::engine::event::Attack;
use crate::engine::ground::Surface;
use crate::rules::dma::chances::{Factor, Points};
use crate::rules::dma::space::grid::Quarter;

impl<M: Mode> Battle<'_, M> {
    #[inline(always)]
    pub(super) fn chance_to_hit(&self, strike: Strike) -> (u64, u64) {
        let unit = &self.units[strike.unit.index()];
        let stats = &unit.troop.stats;
        let mut attack = if strike.attack.is_shot() { stats.attack } else { stats.melee_attack };
        let mut defence = self.units[strike.target.index()].troop.stats.defence;
        if self.has_modifiers() || strike.quarter != Quarter::Front {
            (attack, defence) = self.modified(strike, attack, defence);
        }
        let chance = self.game.constants.hit_chance(attack, defence, self.levels_above(strike));
        if unit.is_unfed { self.game.constants.weakened(chance) } else { chance }
    }

    /// How much higher the attacker stands than its target.
    #[inline]
    pub(super) fn levels_above(&self, strike: Strike) -> i32 {
        let [ours, theirs] = [strike.unit, strike.target].map(|id| self.field.height(self.units[id.index()].cell));
        ours - theirs
    }

    /// A new modifier is a line of this list.
    #[inline(never)]
    fn modified(&self, strike: Strike, mut attack: Points, defence: Points) -> (Points, Points) {
        let rules = &self.game.constants.combat;
        let unit = &self.units[strike.unit.index()];
        let target = &self.units[strike.target.index()];
        let matchup = self.game.troops.matchups.get(unit.troop.kind, target.troop.kind);
        let is_shot = strike.attack.is_shot();
        let [ours, theirs] = [unit.cell, target.cell].map(|cell| self.field.surface(cell));
        let mut apply = |applies: bool, factor: Factor| {
            if applies && factor != Factor::ONE {
                attack = factor.of(attack);
            }
        };
        apply(true, matchup.attack);
        apply(strike.attack == Attack::Charge, unit.troop.charge);
        apply(strike.quarter == Quarter::Side, rules.side_factor);
        apply(strike.quarter == Quarter::Rear, rules.rear_factor);
        apply(unit.morale.spirit == Spirit::Wavering, rules.wavering_factor);
        apply(is_shot && theirs == Surface::Forest, rules.cover_factor);
        apply(!is_shot && unit.troop.is_mounted && [ours, theirs].contains(&Surface::Stakes), rules.stakes_factor);
        apply(target.troop.is_mounted && theirs == Surface::Stakes, rules.staked_target_factor);
        let defence_factor = if is_shot { matchup.defence_against_shot } else { matchup.defence_against_blow };
        (attack, defence_factor.of(defence))
    }
}
