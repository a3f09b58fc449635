//! Going to a place, and looking for an enemy who cannot be seen. All of it is house rules.

use super::movement::MOST_LEGS;
use super::{Battle, Figure, Turn};
use crate::engine::event::Observer;
use crate::engine::point::Point;
use crate::rules::skirmish::battle::movement::Gauge;
use crate::rules::skirmish::field::flow::Flow;
use crate::rules::skirmish::field::is_cover;

/// Where many figures are going, so that they can share one way round obstacles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Place(Point),
    /// Any place with this `y`.
    Row(i32),
}

/// The way to a goal, which holds until a wall falls.
pub(crate) struct Route {
    goal: Goal,
    is_cavalry: bool,
    flow: Flow,
}

impl<O: Observer> Battle<'_, O> {
    /// Goes straight to `place` if it can, and else by the way to `goal`, from which `place` can be reached.
    pub(super) fn walk_to(&mut self, turn: &mut Turn, place: Point, goal: Goal) {
        for _ in 0..MOST_LEGS {
            let from = self.figure(turn.id).at;
            if turn.move_mm == 0 || from == place {
                return;
            }
            if self.field.is_clear(from, place, turn.gait) {
                return self.walk_straight(turn, place, place);
            }
            let index = self.find_route(turn, goal);
            let hand = self.draw_hand();
            let Some(waypoint) = self.routes[index].flow.waypoint(&self.field, from, turn.gait, hand) else {
                return self.walk_straight(turn, self.short_of_obstacle(turn, place), place);
            };
            if !self.try_push_toward(turn, waypoint) {
                return;
            }
            if let Some(way_mm) = self.routes[index].flow.distance(&self.field, self.figure(turn.id).at) {
                self.note_progress(turn.id, Gauge::RoundObstacles, way_mm);
            }
        }
    }

    fn walk_straight(&mut self, turn: &mut Turn, to: Point, place: Point) {
        if self.try_push_toward(turn, to) {
            self.note_progress(turn.id, Gauge::Straight, (place - self.figure(turn.id).at).length());
        }
    }

    /// The index in `routes` of the way to `goal` for the figure's gait, which is worked out if need be.
    fn find_route(&mut self, turn: &Turn, goal: Goal) -> usize {
        let is_cavalry = turn.gait.is_cavalry;
        let known = self.routes.iter().position(|route| (route.goal, route.is_cavalry) == (goal, is_cavalry));
        known.unwrap_or_else(|| {
            let field = &self.field;
            let flow = match goal {
                Goal::Place(place) => Flow::new(field, turn.gait, [place].into_iter()),
                Goal::Row(y) => {
                    let row = (0..=field.size.x).step_by(field.tile_mm as usize / 2).map(|x| Point { x, y });
                    Flow::new(field, turn.gait, row.filter(|&at| turn.gait.can_enter(field.surface(at))))
                }
            };
            self.routes.push(Route { goal, is_cavalry, flow });
            self.routes.len() - 1
        })
    }

    /// With none but hidden enemies left, a side goes straight ahead, and then from one piece of cover to another.
    pub(super) fn search(&mut self, turn: &mut Turn) {
        let Figure { side, at, .. } = *self.figure(turn.id);
        if !self.active[1 - side].ids.iter().all(|&enemy| self.figure(enemy).is_hidden) {
            return;
        }
        let step_mm = self.game.constants.melee.measures.step_mm;
        let far_y = self.home_y(1 - side);
        let (place, goal) = match self.postures[side].search {
            Some(place) => (place, Goal::Place(place)),
            None => (Point { y: far_y, ..at }, Goal::Row(far_y)),
        };
        if at.is_within(step_mm, place) {
            let cover: Vec<_> = (0..self.field.tiles.len()).filter(|&tile| is_cover(self.field.tiles[tile])).collect();
            let tile =
                self.dice.pick(&cover).unwrap_or_else(|| self.dice.below(self.field.tiles.len() as u64) as usize);
            self.postures[side].search = Some(self.field.centre_of(tile));
        } else {
            self.walk_to(turn, place, goal);
        }
    }
}
