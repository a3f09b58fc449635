//! Choosing an opponent, getting to him, and fighting him.

use super::{Battle, Figure, Turn};
use crate::engine::event::{Attack, Observer, UnitId};
use crate::engine::point::Point;
use crate::rules::miniature::exchange::{Clash, Fight};
use crate::rules::miniature::kit::FULLY_EXPOSED;
use crate::rules::miniature::strike::Aspect;

/// A figure tries this many opponents for one with room beside him.
const OPPONENTS_TRIED: usize = 3;
/// An enemy in ambush is looked for only when there is no other.
const HIDDEN_PENALTY_MM: i32 = 1 << 20;

impl<'a, O: Observer> Battle<'a, O> {
    /// Each of the figure's men attacks an enemy within reach. False if there was none that it could hurt.
    pub(super) fn fight(&mut self, turn: &mut Turn) -> bool {
        let kit = &self.figure(turn.id).stats.kit;
        let mut man = 0;
        while man < self.figure(turn.id).body.men && self.ending.is_none() {
            let Some(mut blows) = self.attack_within_reach(turn, kit.blows) else { break };
            // Rulebook: a professional may fight several opponents, and use the rest of his move later in his turn.
            while kit.is_professional && blows > 0 && self.ending.is_none() {
                turn.run_mm = 0;
                let left = self.attack_within_reach(turn, blows).or_else(|| {
                    self.close_in(turn, false);
                    self.attack_within_reach(turn, blows)
                });
                blows = left.unwrap_or(0);
            }
            man += 1;
        }
        turn.has_fought
    }

    /// Moves up to the best opponent with room beside him; failing that, toward the best one if `or_approach`.
    pub(super) fn close_in(&mut self, turn: &mut Turn, or_approach: bool) {
        if turn.move_mm == 0 {
            return;
        }
        let constants = &self.game.constants;
        let mut tried = [None; OPPONENTS_TRIED];
        for attempt in 0..OPPONENTS_TRIED {
            let figure = self.figure(turn.id);
            let reach_mm = turn.move_mm + constants.reach_mm;
            let best =
                self.best_enemy(turn.id, if attempt == 0 { i32::MAX } else { reach_mm }, |id, enemy, distance| {
                    let penalty = self
                        .melee_penalty(figure, enemy, figure.body.is_mounted())
                        .filter(|_| !tried.contains(&Some(id)))?;
                    Some((penalty + if enemy.is_hidden { HIDDEN_PENALTY_MM } else { 0 }, distance))
                });
            let Some((target, distance)) = best.filter(|best| attempt == 0 || best.1 <= reach_mm) else { break };
            tried[attempt] = Some(target);
            let needs_a_charge =
                figure.body.is_mounted() && self.melee_penalty(figure, self.figure(target), false).is_none();
            if needs_a_charge && distance < constants.charge_mm + constants.reach_mm {
                return self.back_off(turn, self.figure(target).at, constants.charge_mm + 2 * constants.reach_mm);
            }
            if distance > reach_mm {
                break;
            }
            if self.move_beside(turn, target) {
                return;
            }
        }
        if let Some(target) = tried[0].filter(|_| or_approach) {
            let (from, to) = (self.figure(turn.id).at, self.figure(target).at);
            // House: while its enemy is far off and well ahead it keeps to its file, so that a line stays a line.
            let is_ahead = (to.y - from.y).abs() > (2 * (to.x - from.x).abs()).max(turn.move_mm + constants.reach_mm);
            let ahead = Some(Point { y: to.y, ..from })
                .filter(|&ahead| is_ahead && self.field.is_clear(from, ahead, turn.gait));
            self.approach(turn, ahead.unwrap_or(to), constants.reach_mm);
        }
    }

    /// House: a figure goes up to two steps out of its way for an enemy
    /// whom it can hurt everywhere, and ignores one whom it cannot hurt at all.
    #[inline]
    fn melee_penalty(&self, figure: &Figure<'_>, enemy: &Figure<'_>, is_charge: bool) -> Option<i32> {
        let (_, exposure) = figure.stats.kit.best_blow(figure.body, &enemy.stats.kit, enemy.body, is_charge)?;
        Some(self.armour_penalty(exposure))
    }

    #[inline]
    pub(super) fn armour_penalty(&self, exposure: u32) -> i32 {
        2 * self.game.constants.melee.measures.step_mm * FULLY_EXPOSED.saturating_sub(exposure) as i32
            / FULLY_EXPOSED as i32
    }

    /// One exchange of blows. Returns the blows left over, or `None` if there was nobody to attack.
    fn attack_within_reach(&mut self, turn: &mut Turn, blows: u8) -> Option<u8> {
        let (figure, constants) = (self.figure(turn.id), &self.game.constants);
        // House: a charge is an attack from a mount at the end of a long enough ride.
        let is_charge = figure.body.is_mounted() && turn.run_mm >= constants.charge_mm.max(1);
        if !self.may_attack(turn) || !self.active[1 - figure.side].places.has_any_within(constants.reach_mm, figure.at)
        {
            return None;
        }
        let (target, ()) = self.best_enemy(turn.id, constants.reach_mm, |_, enemy, _| {
            let is_open = self.notices(turn.start, enemy) && !self.field.is_walled_off(figure.at, enemy.at);
            Some((self.melee_penalty(figure, enemy, is_charge).filter(|_| is_open)?, ()))
        })?;
        let enemy = self.figure(target);
        let earlier_attacks = if enemy.engaged.0 == self.turn { enemy.engaged.1 } else { 0 };
        let clash = Clash {
            aspect: Aspect::of(enemy.facing.pair(), (figure.at - enemy.at).pair()),
            is_charge,
            // House: an attack from ambush gets no answer.
            may_answer: !turn.is_from_ambush && enemy.stats.kit.may_answer(enemy.body, earlier_attacks),
            advantage: 0,
            blows,
        };
        let (from, to, mut fight) = (figure.at, enemy.at, self.pair_up(turn.id, target));
        self.face(turn.id, to);
        let left = fight.exchange(clash, &mut self.dice, &mut self.observer);
        // House: a figure turns to its first opponent of the turn, and so shows its flank to the others.
        if earlier_attacks == 0 {
            self.face(target, from);
        }
        self.figures[target.index()].engaged = (self.turn, earlier_attacks + 1);
        self.figures[target.index()].run_mm = 0;
        turn.has_fought = true;
        self.settle(&fight, Attack::Blow);
        left
    }

    pub(super) fn pair_up(&self, attacker: UnitId, defender: UnitId) -> Fight<'a> {
        let ids = [attacker, defender];
        Fight::new(
            &self.game.constants.melee,
            ids,
            ids.map(|id| &self.figure(id).stats.kit),
            ids.map(|id| self.figure(id).body),
        )
    }
}
