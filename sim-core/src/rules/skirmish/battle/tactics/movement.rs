//! Where a figure chooses to go. All of it is house rules.

use super::routes::Goal;
use super::{Battle, Turn};
use crate::engine::event::{Observer, UnitId};
use crate::engine::point::Point;
use crate::rules::skirmish::battle::FARTHEST_MM;
use crate::rules::skirmish::battle::movement::Gauge;

/// A move round obstacles has at most this many straight parts.
pub(super) const MOST_LEGS: usize = 4;

impl<O: Observer> Battle<'_, O> {
    /// Moves to a free place within reach of `target`, on the near side of him.
    pub(super) fn try_move_beside(&mut self, turn: &mut Turn, target: UnitId) -> bool {
        let from = self.figure(turn.id).at;
        let centre = self.figure(target).at;
        let constants = &self.game.constants;
        let hand = self.draw_hand();
        // A millimetre short, since turning a direction rounds it.
        let offset = (from - centre).with_length(constants.reach_mm - 1);
        let id = turn.id;
        let most_mm = turn.move_mm;
        let is_open =
            |&place: &Point| from.is_within(most_mm, place) && self.field.contains(place) && self.is_free(id, place);
        for place in offset.fan(hand).map(|offset| centre + offset).filter(is_open) {
            let (end, move_mm) = self.field.travel(from, place, most_mm, turn.gait, constants);
            let is_blocked = || self.first_enemy_in_the_way(turn.id, place, Some(centre)).is_some();
            if end == place && !is_blocked() && !self.field.is_walled_off(place, centre) {
                self.step_to(turn, place, move_mm);
                self.note_progress(turn.id, Gauge::Straight, 0);
                return true;
            }
        }
        false
    }

    /// Moves toward the enemy at `goal` until he is within `distance_mm`, round bad ground if there is a better way.
    pub(super) fn approach(&mut self, turn: &mut Turn, goal: Point, distance_mm: i32) {
        for _ in 0..MOST_LEGS {
            let from = self.figure(turn.id).at;
            if turn.move_mm == 0 || from.is_within(distance_mm, goal) {
                return;
            }
            let stop = goal + (from - goal).with_length(distance_mm);
            if !self.try_leg(turn, stop, Goal::Enemy, distance_mm) {
                return;
            }
        }
    }

    /// Gives ground to the nearest enemy who could strike in his next turn, until he is at most `distance_mm` away.
    pub(super) fn keep_away(&mut self, turn: &mut Turn, distance_mm: i32) {
        let at = self.figure(turn.id).at;
        let reach_mm = self.game.constants.reach_mm;
        let threat = self.choose_enemy(turn.id, self.game.longest_move_mm + 2 * reach_mm, |_, enemy, distance| {
            let is_near = distance <= enemy.full_move_mm() + 2 * reach_mm;
            (is_near && enemy.can_strike() && self.notices(at, enemy) && !self.field.is_walled_off(at, enemy.at))
                .then_some((0, enemy.at))
        });
        if let Some((_, threat)) = threat {
            self.back_off(turn, threat, distance_mm);
        }
    }

    /// Moves away from `threat`, but no farther from it than `distance_mm`.
    pub(super) fn back_off(&mut self, turn: &mut Turn, threat: Point, distance_mm: i32) {
        let from = self.figure(turn.id).at;
        let length = turn.move_mm.min(distance_mm.saturating_sub((from - threat).length() + 1));
        if length <= 0 {
            return;
        }
        let ways = (from - threat).with_length(length).fan(self.draw_hand());
        let ends = ways.filter_map(|way| self.farthest_toward(turn, from + way));
        let safety = |at: Point| (at - threat).dot(at - threat);
        if let Some((end, move_mm)) =
            ends.max_by_key(|&(end, _)| safety(end)).filter(|&(end, _)| safety(end) > safety(from))
        {
            self.step_to(turn, end, move_mm);
            turn.has_given_ground = true;
        }
    }

    /// Goes straight toward `to`, or else at the least angle that makes headway.
    pub(super) fn try_push_toward(&mut self, turn: &mut Turn, to: Point) -> bool {
        let from = self.figure(turn.id).at;
        let whole_mm = (to - from).length();
        // Most moves of a march are this simple, and so are spared the search below.
        if (1..=turn.move_mm).contains(&whole_mm)
            && self.field.is_bare
            && self.field.contains(to)
            && self.is_free(turn.id, to)
            && self.first_enemy_in_the_way(turn.id, to, None).is_none()
        {
            self.step_to(turn, to, turn.move_mm - whole_mm);
            return true;
        }
        let length = turn.move_mm.min(whole_mm);
        let ways = (to - from).with_length(length).fan(self.draw_hand());
        let is_headway = |&(end, _): &(Point, i32)| !from.is_within(length.min(self.game.constants.base_mm) / 4, end);
        let Some((end, move_mm)) = ways.filter_map(|way| self.farthest_toward(turn, from + way)).find(is_headway)
        else {
            return false;
        };
        self.step_to(turn, end, move_mm);
        true
    }

    /// With no way through, a figure waits near the obstacle, and leaves room for a ram.
    pub(super) fn short_of_obstacle(&self, turn: &Turn, to: Point) -> Point {
        let from = self.figure(turn.id).at;
        let constants = &self.game.constants;
        let (end, _) = self.field.travel(from, to, FARTHEST_MM, turn.gait, constants);
        from + (end - from).with_length(((end - from).length() - 2 * constants.reach_mm).max(0))
    }

    /// Draws 1 or -1, for whether right or left is tried first. A fixed choice would favour one side of a mirrored
    /// field.
    pub(super) fn draw_hand(&mut self) -> i32 {
        2 * self.dice.below(2) as i32 - 1
    }
}
