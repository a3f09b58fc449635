//! Choosing an opponent, and getting to him.

use super::{Battle, Figure, OPPONENTS_TRIED, Turn};
use crate::engine::event::{Observer, UnitId};
use crate::engine::point::Point;
use crate::rules::miniature::kit::FULLY_EXPOSED;
use crate::rules::skirmish::constants::Constants;

/// How far a figure goes out of its way for an enemy with no armour.
const MOST_DETOUR_STEPS: i32 = 2;

impl<O: Observer> Battle<'_, O> {
    /// Each of the figure's men attacks an enemy within reach whom he can hurt.
    pub(super) fn try_fight(&mut self, turn: &mut Turn) -> bool {
        let kit = &self.figure(turn.id).stats.kit;
        let mut man = 0;
        while man < self.figure(turn.id).body.men && self.conclusion.is_none() {
            let Some(mut blows) = self.attack_within_reach(turn, kit.blows) else { break };
            // Rulebook: a professional may fight several opponents, and use the rest of his move later in his turn.
            while kit.is_professional && blows > 0 && self.conclusion.is_none() {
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
        if self.game.is_concerted[self.figure(turn.id).side] {
            return self.close_in_concert(turn, or_approach);
        }
        let constants = &self.game.constants;
        let mut tried = [None; OPPONENTS_TRIED];
        for attempt in 0..OPPONENTS_TRIED {
            let figure = self.figure(turn.id);
            let reach_mm = turn.move_mm + constants.reach_mm;
            let within_mm = if attempt == 0 { i32::MAX } else { reach_mm };
            let best = self.best_enemy(turn.id, within_mm, |id, enemy, distance| {
                let penalty = self.melee_penalty(figure, enemy, figure.body.is_mounted())?;
                (!enemy.is_hidden && !tried.contains(&Some(id))).then_some((penalty, distance))
            });
            let Some((target, distance)) = best.filter(|best| attempt == 0 || best.1 <= reach_mm) else { break };
            tried[attempt] = Some(target);
            if self.try_draw_off_to_charge(turn, target) {
                return;
            }
            if distance > reach_mm {
                break;
            }
            if self.try_move_beside(turn, target) {
                return;
            }
        }
        match tried[0] {
            Some(target) if or_approach => self.advance_on(turn, target),
            None if or_approach => self.search(turn),
            _ => {}
        }
    }

    /// A rider who can hurt `target` only by a charge, and is too near for one, draws off.
    pub(super) fn try_draw_off_to_charge(&mut self, turn: &mut Turn, target: UnitId) -> bool {
        let figure = self.figure(turn.id);
        let enemy = self.figure(target);
        let Constants { charge_mm, reach_mm, .. } = *self.game.constants;
        let must_draw_off = figure.body.is_mounted()
            && figure.at.is_within(charge_mm + reach_mm - 1, enemy.at)
            && self.melee_penalty(figure, enemy, false).is_none();
        if must_draw_off {
            self.back_off(turn, enemy.at, charge_mm + 2 * reach_mm);
        }
        must_draw_off
    }

    /// Moves toward `target`. House: while he is far off and well ahead, a figure keeps to its file, so that a line
    /// stays a line.
    #[inline]
    pub(super) fn advance_on(&mut self, turn: &mut Turn, target: UnitId) {
        let reach_mm = self.game.constants.reach_mm;
        let from = self.figure(turn.id).at;
        let to = self.figure(target).at;
        let is_ahead = (to.y - from.y).abs() > (2 * (to.x - from.x).abs()).max(turn.move_mm + reach_mm);
        let ahead = Point { y: to.y, ..from };
        let keeps_to_file = is_ahead && self.field.is_clear(from, ahead, turn.gait);
        self.approach(turn, if keeps_to_file { ahead } else { to }, reach_mm);
    }

    /// House: a figure goes up to two steps out of its way for an enemy
    /// whom it can hurt everywhere, and ignores one whom it cannot hurt at all.
    #[inline]
    pub(super) fn melee_penalty(&self, figure: &Figure<'_>, enemy: &Figure<'_>, is_charge: bool) -> Option<i32> {
        let (_, exposure) = figure.stats.kit.best_blow(figure.body, &enemy.stats.kit, enemy.body, is_charge)?;
        Some(self.armour_penalty(exposure))
    }

    #[inline]
    /// How much farther off an enemy seems for his armour, when `exposure` of him can be hurt.
    pub(super) fn armour_penalty(&self, exposure: u32) -> i32 {
        MOST_DETOUR_STEPS * self.game.constants.melee.measures.step_mm * FULLY_EXPOSED.saturating_sub(exposure) as i32
            / FULLY_EXPOSED as i32
    }

    /// Attacks the best enemy within reach. Returns the blows left over, or `None` if there was nobody to attack.
    fn attack_within_reach(&mut self, turn: &mut Turn, blows: u8) -> Option<u8> {
        let figure = self.figure(turn.id);
        let constants = &self.game.constants;
        let is_charge = self.is_charge(turn);
        if !self.may_attack(turn) || !self.active[1 - figure.side].places.has_any_within(constants.reach_mm, figure.at)
        {
            return None;
        }
        let (target, ()) = self.best_enemy(turn.id, constants.reach_mm, |_, enemy, _| {
            let is_open = self.notices(turn.start, enemy) && !self.field.is_walled_off(figure.at, enemy.at);
            Some((self.melee_penalty(figure, enemy, is_charge).filter(|_| is_open)?, ()))
        })?;
        self.exchange_blows(turn, target, is_charge, blows)
    }
}
