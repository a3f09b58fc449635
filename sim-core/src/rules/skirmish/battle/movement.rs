//! Getting about among other figures. House: a figure passes through friends
//! but not through enemies, and ends its move clear of everybody's base.

use super::{Battle, Turn};
use crate::engine::event::{Event, Observer, UnitId};
use crate::engine::point::Point;
use crate::rules::miniature::gear::Traits;
use crate::rules::skirmish::flow::Flow;

/// A move round obstacles has at most this many straight parts.
const MOST_LEGS: usize = 4;
/// Ways of measuring how near a figure has come.
pub(super) const STRAIGHT: usize = 0;
pub(super) const ROUNDABOUT: usize = 1;

impl<O: Observer> Battle<'_, O> {
    /// Moves to a free place within reach of `target`, on the near side of him. False if it can get to none.
    pub(super) fn move_beside(&mut self, turn: &mut Turn, target: UnitId) -> bool {
        let (from, centre, constants) = (self.figure(turn.id).at, self.figure(target).at, &self.game.constants);
        let hand = self.draw_hand();
        // A millimetre short, since turning a direction rounds it.
        let offset = (from - centre).with_length(constants.reach_mm - 1);
        let (id, most_mm) = (turn.id, turn.move_mm);
        let is_open =
            |&place: &Point| from.is_within(most_mm, place) && self.field.contains(place) && self.is_free(id, place);
        for place in offset.fan(hand).map(|offset| centre + offset).filter(is_open) {
            let (end, move_mm) = self.field.travel(from, place, most_mm, turn.gait, constants);
            let is_blocked = || self.first_enemy_in_the_way(turn.id, place, Some(centre)).is_some();
            if end == place && !is_blocked() && !self.field.is_walled_off(place, centre) {
                self.step_to(turn, place, move_mm);
                self.note_progress(turn.id, STRAIGHT, 0);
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
            let waypoint = if is_clear { None } else { self.waypoint(turn) };
            let to = waypoint.unwrap_or_else(|| if is_clear { stop } else { self.short_of_obstacle(turn, stop) });
            if !self.push_toward(turn, to) {
                return;
            }
            let at = self.figure(turn.id).at;
            let Some(way_mm) = waypoint.and_then(|_| self.way_to_enemy_mm(turn)) else {
                return self.note_progress(turn.id, STRAIGHT, (goal - at).length());
            };
            self.note_progress(turn.id, ROUNDABOUT, way_mm);
        }
    }

    /// Gives ground, as far as `distance_mm`, to the nearest enemy who could strike it in his next turn.
    pub(super) fn keep_away(&mut self, turn: &mut Turn, distance_mm: i32) {
        let (at, reach_mm) = (self.figure(turn.id).at, self.game.constants.reach_mm);
        let threat = self.best_enemy(turn.id, self.game.longest_move_mm + 2 * reach_mm, |_, enemy, distance| {
            let can_strike =
                || enemy.body.weapons(&enemy.stats.kit).any(|(_, weapon)| weapon.traits.has(Traits::STRIKES));
            let is_near = distance <= enemy.full_move_mm() + 2 * reach_mm;
            (is_near && can_strike() && self.notices(at, enemy) && !self.field.is_walled_off(at, enemy.at))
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
        }
    }

    /// How far it is to the nearest enemy, round obstacles; `None` if there is no way.
    pub(super) fn way_to_enemy_mm(&mut self, turn: &Turn) -> Option<i32> {
        let index = self.find_flow(turn);
        self.flows[index].as_ref()?.distance(&self.field, self.figure(turn.id).at)
    }

    /// Goes straight toward `to`, or else at the least angle that makes headway. False if none does.
    pub(super) fn push_toward(&mut self, turn: &mut Turn, to: Point) -> bool {
        let from = self.figure(turn.id).at;
        let length = turn.move_mm.min((to - from).length());
        let ways = (to - from).with_length(length).fan(self.draw_hand());
        let is_headway = |&(end, _): &(Point, i32)| !from.is_within(length.min(self.game.constants.base_mm) / 4, end);
        let found = ways.filter_map(|way| self.farthest_toward(turn, from + way)).find(is_headway);
        found.map(|(end, move_mm)| self.step_to(turn, end, move_mm)).is_some()
    }

    fn waypoint(&mut self, turn: &Turn) -> Option<Point> {
        let (index, hand) = (self.find_flow(turn), self.draw_hand());
        self.flows[index].as_ref()?.waypoint(&self.field, self.figure(turn.id).at, turn.gait, hand)
    }

    fn find_flow(&mut self, turn: &Turn) -> usize {
        let index = usize::from(turn.gait.is_cavalry);
        let enemies = self.active[1 - self.figure(turn.id).side].places.iter();
        self.flows[index].get_or_insert_with(|| Flow::new(&self.field, turn.gait, enemies));
        index
    }

    /// With no way through, a figure waits near the obstacle, and leaves room for a ram.
    fn short_of_obstacle(&self, turn: &Turn, to: Point) -> Point {
        let (from, constants) = (self.figure(turn.id).at, &self.game.constants);
        let (end, _) = self.field.travel(from, to, i32::from(i16::MAX), turn.gait, constants);
        from + (end - from).with_length(((end - from).length() - 2 * constants.reach_mm).max(0))
    }

    /// The farthest free place on the straight way to `to` that it can get to, with the move left there.
    fn farthest_toward(&self, turn: &Turn, to: Point) -> Option<(Point, i32)> {
        let (from, constants) = (self.figure(turn.id).at, &self.game.constants);
        let (end, move_mm) = self.field.travel(from, self.field.clamp(to), turn.move_mm, turn.gait, constants);
        let length = (end - from).length();
        let open_mm = self.first_enemy_in_the_way(turn.id, end, None).unwrap_or(length);
        let mut places = (1..=open_mm)
            .rev()
            .step_by(constants.base_mm as usize / 2)
            .map(|mm| from + (end - from).scaled(mm, length));
        let place = places.find(|&place| {
            self.is_free(turn.id, place) && (self.field.is_bare || turn.gait.can_enter(self.field.surface(place)))
        })?;
        Some(if place == end {
            (end, move_mm)
        } else {
            (place, self.field.travel(from, place, turn.move_mm, turn.gait, constants).1)
        })
    }

    /// How far along the way to `to` the first enemy's base stops it, if one does.
    fn first_enemy_in_the_way(&self, id: UnitId, to: Point, except: Option<Point>) -> Option<i32> {
        let figure = self.figure(id);
        let (way, base) = (to - figure.at, i64::from(self.game.constants.base_mm));
        let square = way.dot(way);
        let (middle, enemies) = (figure.at + way.scaled(1, 2), &self.active[1 - figure.side].places);
        let radius = (way.x.abs() + way.y.abs()) / 2 + self.game.constants.base_mm + 1;
        if !enemies.has_any_within(radius, middle) {
            return None;
        }
        // The margin allows for the rounding of a very short way's length.
        let enemies =
            enemies.around([figure.at, to], 2 * base as i32 + 2).map(|(_, at)| at).filter(|&at| Some(at) != except);
        // Both measures are multiplied by the length of the way.
        let ahead = enemies.map(|at| (way.dot(at - figure.at), way.cross(at - figure.at)));
        let in_the_way = ahead.filter(|&(along, aside)| (along > 0) & (aside * aside < base * base * square));
        let mut length = None;
        let stops = in_the_way.filter_map(|(along, aside)| {
            let length = *length.get_or_insert_with(|| i64::from(way.length()));
            let half_chord = i64::from(((base * base - (aside / length).pow(2)) as u16).isqrt());
            Some(along / length - half_chord - 1).filter(|&stop| stop < length)
        });
        stops.min().map(|stop| stop as i32)
    }

    #[inline]
    pub(super) fn is_free(&self, id: UnitId, place: Point) -> bool {
        let (side, too_close) = (self.figure(id).side, self.game.constants.base_mm - 1);
        self.active[side].places.within(too_close, place).all(|(friend, _)| friend == id)
            && !self.active[1 - side].places.has_any_within(too_close, place)
    }

    /// Left or right, by lot.
    fn draw_hand(&mut self) -> i32 {
        2 * self.dice.below(2) as i32 - 1
    }

    fn step_to(&mut self, turn: &mut Turn, place: Point, move_mm: i32) {
        self.face(turn.id, place);
        let from = std::mem::replace(&mut self.figures[turn.id.index()].at, place);
        self.active[self.figures[turn.id.index()].side].places.relocate(turn.id, place);
        turn.move_mm = move_mm;
        turn.run_mm += (place - from).length();
        self.observer.see(Event::Moved { unit: turn.id, to: place.into() });
    }

    /// A figure has come closer if it is nearer its goal than at any time since the last attack.
    pub(super) fn note_progress(&mut self, id: UnitId, measure: usize, distance_mm: i32) {
        let figure = &mut self.figures[id.index()];
        if figure.closest_since != self.last_action_turn {
            (figure.closest, figure.closest_since) = ([i32::MAX; 2], self.last_action_turn);
        }
        // Less than a base's width is only jostling.
        if distance_mm < figure.closest[measure] - self.game.constants.base_mm {
            figure.closest[measure] = distance_mm;
            self.last_progress_turn = self.turn;
        }
    }
}
