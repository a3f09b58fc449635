//! Getting about among other figures. House: a figure passes through friends
//! but not through enemies, and ends its move clear of everybody's base.

use super::{Battle, Turn};
use crate::engine::event::{Event, Observer, UnitId};
use crate::engine::point::Point;

/// How a figure's distance from its goal is measured.
#[derive(Clone, Copy)]
pub(super) enum Gauge {
    Straight,
    RoundObstacles,
}

impl<O: Observer> Battle<'_, O> {
    /// The farthest free place that the figure can reach on the straight way to `to`, and its move left there.
    pub(super) fn farthest_toward(&self, turn: &Turn, to: Point) -> Option<(Point, i32)> {
        let from = self.figure(turn.id).at;
        let constants = &self.game.constants;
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

    /// How far a figure can go toward `to` before an enemy's base stops it; `None` if no enemy does. An enemy who
    /// stands at `except` is ignored.
    pub(super) fn first_enemy_in_the_way(&self, id: UnitId, to: Point, except: Option<Point>) -> Option<i32> {
        let figure = self.figure(id);
        let way = to - figure.at;
        let base = i64::from(self.game.constants.base_mm);
        let square = way.dot(way);
        let middle = figure.at + way.scaled(1, 2);
        let enemies = &self.active[1 - figure.side].places;
        let radius = (way.x.abs() + way.y.abs()) / 2 + self.game.constants.base_mm + 1;
        if !enemies.has_any_within(radius, middle) {
            return None;
        }
        // The margin allows for the rounding of a very short way's length.
        let enemies =
            enemies.around([figure.at, to], 2 * base as i32 + 2).map(|(_, at)| at).filter(|&at| Some(at) != except);
        // `along` and `aside` are both multiplied by the length of the way, which spares a square root.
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
        let side = self.figure(id).side;
        let too_close = self.game.constants.base_mm - 1;
        self.active[side].places.within(too_close, place).all(|(friend, _)| friend == id)
            && !self.active[1 - side].places.has_any_within(too_close, place)
    }

    pub(super) fn step_to(&mut self, turn: &mut Turn, place: Point, move_mm: i32) {
        self.face(turn.id, place);
        let from = std::mem::replace(&mut self.figures[turn.id.index()].at, place);
        self.active[self.figures[turn.id.index()].side].places.relocate(turn.id, place);
        turn.move_mm = move_mm;
        turn.run_mm += (place - from).length();
        self.observer.see(Event::Moved { unit: turn.id, to: place.into() });
    }

    /// Puts off a stalemate if the figure is nearer its goal than at any time since the last attack.
    pub(super) fn note_progress(&mut self, id: UnitId, gauge: Gauge, distance_mm: i32) {
        let figure = &mut self.figures[id.index()];
        if figure.closest_since != self.last_action_turn {
            figure.closest = [i32::MAX; 2];
            figure.closest_since = self.last_action_turn;
        }
        // Less than a base's width is only jostling.
        if distance_mm < figure.closest[gauge as usize] - self.game.constants.base_mm {
            figure.closest[gauge as usize] = distance_mm;
            self.last_progress_turn = self.turn;
        }
    }
}
