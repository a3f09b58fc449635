//! Where a figure chooses to go. All of it is house rules.

use super::{Battle, Turn};
use crate::engine::event::{Observer, UnitId};
use crate::engine::point::Point;
use crate::rules::skirmish::battle::FARTHEST_MM;
use crate::rules::skirmish::battle::movement::Gauge;
use crate::rules::skirmish::field::flow::Flow;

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

    /// Moves toward `goal` until it is within `distance_mm`, round obstacles if there is a way.
    pub(super) fn approach(&mut self, turn: &mut Turn, goal: Point, distance_mm: i32) {
        for _ in 0..MOST_LEGS {
            let from = self.figure(turn.id).at;
            if turn.move_mm == 0 || from.is_within(distance_mm, goal) {
                return;
            }
            let stop = goal + (from - goal).with_length(distance_mm);
            let is_clear = self.field.is_clear(from, stop, turn.gait);
            let waypoint = if is_clear { None } else { self.choose_waypoint(turn) };
            let to = waypoint.unwrap_or_else(|| if is_clear { stop } else { self.short_of_obstacle(turn, stop) });
            if !self.try_push_toward(turn, to) {
                return;
            }
            let at = self.figure(turn.id).at;
            let Some(way_mm) = waypoint.and_then(|_| self.find_way_to_enemy_mm(turn)) else {
                return self.note_progress(turn.id, Gauge::Straight, (goal - at).length());
            };
            self.note_progress(turn.id, Gauge::RoundObstacles, way_mm);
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

    /// How far it is to the nearest enemy, round obstacles; `None` if there is no way.
    pub(super) fn find_way_to_enemy_mm(&mut self, turn: &Turn) -> Option<i32> {
        let index = self.find_flow(turn);
        self.flows[index].as_ref()?.distance(&self.field, self.figure(turn.id).at)
    }

    /// Goes straight toward `to`, or else at the least angle that makes headway.
    pub(super) fn try_push_toward(&mut self, turn: &mut Turn, to: Point) -> bool {
        let from = self.figure(turn.id).at;
        let length = turn.move_mm.min((to - from).length());
        let ways = (to - from).with_length(length).fan(self.draw_hand());
        let is_headway = |&(end, _): &(Point, i32)| !from.is_within(length.min(self.game.constants.base_mm) / 4, end);
        let Some((end, move_mm)) = ways.filter_map(|way| self.farthest_toward(turn, from + way)).find(is_headway)
        else {
            return false;
        };
        self.step_to(turn, end, move_mm);
        true
    }

    fn choose_waypoint(&mut self, turn: &Turn) -> Option<Point> {
        let index = self.find_flow(turn);
        let hand = self.draw_hand();
        self.flows[index].as_ref()?.waypoint(&self.field, self.figure(turn.id).at, turn.gait, hand)
    }

    /// The index in `flows` of this turn's way to the enemy for the figure's gait, which is worked out if need be.
    fn find_flow(&mut self, turn: &Turn) -> usize {
        let index = usize::from(turn.gait.is_cavalry);
        if self.flows[index].is_none() {
            let enemies = self.active[1 - self.figure(turn.id).side].ids.iter().map(|&id| self.figure(id));
            let goals = enemies.filter(|enemy| !enemy.is_hidden).map(|enemy| enemy.at);
            self.flows[index] = Some(Flow::new(&self.field, turn.gait, goals));
        }
        index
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
