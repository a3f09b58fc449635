//! Choosing an opponent, and getting to him.

use super::{Battle, Figure, OPPONENTS_TRIED, Turn};
use crate::engine::event::{Observer, UnitId};
use crate::engine::point::Point;
use crate::rules::miniature::kit::FULLY_EXPOSED;
use crate::rules::skirmish::battle::targets::Access;
use crate::rules::skirmish::command::arm::Arm;
use crate::rules::skirmish::constants::Constants;

/// How far a figure goes out of its way for an enemy with no armour.
const MOST_DETOUR_STEPS: i32 = 2;
/// A man finds no way through if more than this many friends stand just before him.
const FRIENDS_IN_A_CRUSH: usize = 4;
/// The deepest crush, in ranks behind those who could reach the enemy.
const DEEPEST_CRUSH: i32 = 30;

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

    /// Moves up to the best opponent who `is_wanted` and has room beside him.
    pub(super) fn try_move_to_strike(&mut self, turn: &mut Turn, is_wanted: impl Fn(&Figure<'_>) -> bool) -> bool {
        let reach_mm = turn.move_mm + self.game.constants.reach_mm;
        for _ in 0..OPPONENTS_TRIED {
            let Some(target) = self.best_opponent(turn, reach_mm, true, &is_wanted) else { break };
            if self.try_opponent(turn, target) {
                return true;
            }
        }
        false
    }

    /// Goes for an opponent with room beside him, so that those who find the front full make for its ends and gaps.
    /// With `or_approach`, a man who can reach nobody moves toward somebody.
    pub(super) fn close_in(&mut self, turn: &mut Turn, or_approach: bool) {
        if turn.move_mm == 0 || self.is_in_a_crush(turn) || self.try_move_to_strike(turn, |_| true) || !or_approach {
            return;
        }
        let figure = self.figure(turn.id);
        let is_wounded = figure.body.light_wounds > 0;
        let can_be_caught = |enemy: &Figure<'_>| !is_wounded || !self.eludes_the_wounded(enemy);
        let target = [true, false]
            .into_iter()
            .find_map(|needs_room| self.best_opponent(turn, i32::MAX, needs_room, can_be_caught));
        match target {
            Some(target) => self.advance_on(turn, target),
            None if is_wounded && self.best_opponent(turn, i32::MAX, false, |_| true).is_some() => {
                self.make_for_home(turn)
            }
            None => self.search(turn),
        }
    }

    fn best_opponent(
        &self,
        turn: &Turn,
        within_mm: i32,
        needs_room: bool,
        is_wanted: impl Fn(&Figure<'_>) -> bool,
    ) -> Option<UnitId> {
        let figure = self.figure(turn.id);
        let best = self.choose_enemy_with_room(turn.id, within_mm, needs_room, |_, enemy, _| {
            Some((self.melee_penalty(figure, enemy, figure.body.is_mounted()).filter(|_| is_wanted(enemy))?, ()))
        });
        best.map(|(target, ())| target)
    }

    /// Moves to attack `target`. If there is no room beside him he is marked, so that the rest of the side need not
    /// find out.
    fn try_opponent(&mut self, turn: &mut Turn, target: UnitId) -> bool {
        let has_moved = self.try_draw_off_to_charge(turn, target) || self.try_move_beside(turn, target);
        if !has_moved {
            let kind = self.figure(target).kind;
            self.targets[kind].restrict(target, Access::Crowded);
        }
        has_moved
    }

    /// Whether the friends before a man, who have already moved, stand too deep to pass. He then waits his turn.
    fn is_in_a_crush(&self, turn: &Turn) -> bool {
        let Figure { at, side, .. } = *self.figure(turn.id);
        let spacing = self.game.constants.reach_mm;
        let forward = self.game.sides[side].edge.forward();
        let is_packed_at = |ranks: i32| {
            let centre = at + Point { x: 0, y: ranks * spacing * forward };
            let friends = self.active[side].places.within(spacing * 3 / 2, centre);
            friends.filter(|&(friend, _)| self.figure(friend).arm != Arm::Shooters).nth(FRIENDS_IN_A_CRUSH).is_some()
        };
        self.game.is_concerted[side]
            && is_packed_at(2)
            && self.active[1 - side].places.has_any_within(turn.move_mm + DEEPEST_CRUSH * spacing, at)
    }

    /// A wounded man may not strike after a move, so he would never catch one who gives ground as he shoots.
    fn eludes_the_wounded(&self, figure: &Figure<'_>) -> bool {
        let is_free = self.group_of(figure).order == Self::ADVANCE;
        is_free && figure.arm == Arm::Shooters && self.is_nimble(figure) && self.backing_mm(figure) > 0
    }

    /// A rider who can hurt `target` only by a charge, and is too near for one, draws off.
    fn try_draw_off_to_charge(&mut self, turn: &mut Turn, target: UnitId) -> bool {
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
    fn advance_on(&mut self, turn: &mut Turn, target: UnitId) {
        let reach_mm = self.game.constants.reach_mm;
        let from = self.figure(turn.id).at;
        let to = self.figure(target).at;
        let is_ahead = (to.y - from.y).abs() > (2 * (to.x - from.x).abs()).max(turn.move_mm + reach_mm);
        let ahead = Point { y: to.y, ..from };
        let keeps_to_file = is_ahead && self.is_good_going(turn, ahead);
        self.approach(turn, if keeps_to_file { ahead } else { to }, reach_mm);
    }

    /// House: a figure goes up to two steps out of its way for an enemy whom it can hurt everywhere, and one more
    /// for an enemy with no shield. It ignores one whom it cannot hurt at all.
    #[inline]
    pub(super) fn melee_penalty(&self, figure: &Figure<'_>, enemy: &Figure<'_>, is_charge: bool) -> Option<i32> {
        let (_, exposure) = figure.stats.kit.best_blow(figure.body, &enemy.stats.kit, enemy.body, is_charge)?;
        let step_mm = self.game.constants.melee.measures.step_mm;
        let for_armour =
            MOST_DETOUR_STEPS * step_mm * FULLY_EXPOSED.saturating_sub(exposure) as i32 / FULLY_EXPOSED as i32;
        Some(for_armour + if enemy.stats.kit.has_shield { step_mm } else { 0 })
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
