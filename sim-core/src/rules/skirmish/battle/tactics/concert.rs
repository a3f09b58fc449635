//! What one man of a concerted side does. All of it is house rules.

use super::army::LineMove;
use super::{Battle, Figure, OPPONENTS_TRIED, Turn};
use crate::engine::event::{Observer, SideIndex, UnitId};
use crate::engine::point::Point;
use crate::rules::skirmish::arm::Arm;
use crate::rules::skirmish::battle::targets::Access;

/// How many others of a group a man looks at, when its nearest is hidden by the ground or will not do.
const SECOND_LOOKS: usize = 4;
/// A man finds no way through if more than this many friends stand just before him.
const FRIENDS_IN_A_CRUSH: usize = 4;
/// The deepest crush, in ranks behind those who could reach the enemy.
const DEEPEST_CRUSH: i32 = 30;

impl<'a, O: Observer> Battle<'a, O> {
    pub(crate) fn list_targets(&mut self, side: SideIndex) {
        self.targets.resize_with(self.groups[1 - side].len(), Default::default);
        for group in &mut self.targets {
            group.clear();
        }
        for &id in &self.active[1 - side].ids {
            let enemy = &self.figures[id.index()];
            if !enemy.is_hidden {
                self.targets[enemy.group_index].add(id, enemy.at);
            }
        }
        for group in &mut self.targets {
            group.cut_into_strips();
        }
    }

    /// The enemy with the least distance plus penalty. A man of a concerted side weighs only a few of each group.
    #[inline]
    pub(super) fn choose_enemy<T>(
        &self,
        id: UnitId,
        within_mm: i32,
        penalty: impl FnMut(UnitId, &Figure<'a>, i32) -> Option<(i32, T)>,
    ) -> Option<(UnitId, T)> {
        if self.game.is_concerted[self.figure(id).side] {
            self.best_target(id, within_mm, false, penalty)
        } else {
            self.best_enemy(id, within_mm, penalty)
        }
    }

    #[inline]
    /// Weighs the nearest of each enemy group. With `needs_room` it passes over those found to have no room beside
    /// them.
    fn best_target<T>(
        &self,
        id: UnitId,
        within_mm: i32,
        needs_room: bool,
        mut penalty: impl FnMut(UnitId, &Figure<'a>, i32) -> Option<(i32, T)>,
    ) -> Option<(UnitId, T)> {
        let at = self.figure(id).at;
        let mut best = None;
        let mut best_score = i32::MAX;
        for group in &self.targets {
            let limit_mm = within_mm.min(best_score);
            let is_near = |&target: &UnitId| at.is_within(limit_mm, self.figure(target).at);
            let Some(nearest) = group.nearest(at, limit_mm, needs_room) else { continue };
            let mut judge = |target: UnitId| {
                let enemy = self.figure(target);
                let distance = (enemy.at - at).length();
                penalty(target, enemy, distance).map(|(extra, found)| (distance + extra, (target, found)))
            };
            let judged = match judge(nearest) {
                None if !needs_room => group.sample(SECOND_LOOKS, self.turn / 2).filter(is_near).find_map(judge),
                judged => judged,
            };
            if let Some((score, found)) = judged.filter(|judged| judged.0 < best_score) {
                best_score = score;
                best = Some(found);
            }
        }
        best
    }

    /// While the army marches, a man keeps his station, and leaves it only for an enemy who comes up to the line.
    pub(super) fn march(&mut self, turn: &mut Turn, march: LineMove) {
        let figure = self.figure(turn.id);
        if figure.arm == Arm::Shooters {
            if !self.is_nimble(figure) && self.is_worth_standing(turn, march.is_halted) {
                self.try_shoot(turn);
                return;
            }
            if march.guard_line.is_some() && self.try_fight_from_afar(turn) {
                return;
            }
        } else if let Some(guard_line) = march.guard_line {
            let forward = self.game.sides[figure.side].edge.forward();
            if self.try_move_to_strike(turn, |enemy| enemy.at.y * forward <= guard_line) && self.try_fight(turn) {
                return;
            }
        }
        self.keep_station(turn, march);
        self.attack_after_move(turn);
    }

    /// Moves toward the enemy, round any obstacle: a shooter until he has a useful shot, and anybody else to strike.
    pub(super) fn go_for_enemy(&mut self, turn: &mut Turn) {
        let figure = self.figure(turn.id);
        if figure.arm != Arm::Shooters {
            return self.close_in_concert(turn, true);
        }
        if self.useful_shot(turn).is_none()
            && let Some((_, at)) = self.choose_enemy(turn.id, i32::MAX, |_, enemy, _| Some((0, enemy.at)))
        {
            self.approach(turn, at, self.game.constants.melee.measures.step_mm);
        }
    }

    /// Moves up to the best opponent who `is_wanted` and has room beside him.
    fn try_move_to_strike(&mut self, turn: &mut Turn, is_wanted: impl Fn(&Figure<'_>) -> bool) -> bool {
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
    pub(super) fn close_in_concert(&mut self, turn: &mut Turn, or_approach: bool) {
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
        let best = self.best_target(turn.id, within_mm, needs_room, |_, enemy, _| {
            Some((self.melee_penalty(figure, enemy, figure.body.is_mounted()).filter(|_| is_wanted(enemy))?, ()))
        });
        best.map(|(target, ())| target)
    }

    /// Moves to attack `target`. If there is no room beside him he is marked, so that the rest of the side need not
    /// find out.
    fn try_opponent(&mut self, turn: &mut Turn, target: UnitId) -> bool {
        let has_moved = self.try_draw_off_to_charge(turn, target) || self.try_move_beside(turn, target);
        if !has_moved {
            let group = self.figure(target).group_index;
            self.targets[group].restrict(target, Access::Crowded);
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
        is_packed_at(2) && self.active[1 - side].places.has_any_within(turn.move_mm + DEEPEST_CRUSH * spacing, at)
    }

    /// A wounded man may not strike after a move, so he would never catch one who gives ground as he shoots.
    fn eludes_the_wounded(&self, figure: &Figure<'_>) -> bool {
        let is_free = self.group_of(figure).order == Self::ADVANCE;
        is_free && figure.arm == Arm::Shooters && self.is_nimble(figure) && self.backing_mm(figure) > 0
    }
}
