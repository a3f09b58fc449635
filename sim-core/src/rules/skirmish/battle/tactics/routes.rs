//! Going to a place, and looking for an enemy who cannot be seen. All of it is house rules.

use super::movement::MOST_LEGS;
use super::{Battle, Figure, Turn};
use crate::engine::event::Observer;
use crate::engine::point::Point;
use crate::rules::skirmish::battle::movement::Gauge;
use crate::rules::skirmish::field::flow::Flow;
use crate::rules::skirmish::field::{Gait, is_cover};

/// Where many figures are going, so that they can share one way round obstacles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Place(Point),
    /// Any place with this `y`.
    Row(i32),
    /// The nearest enemy who is not in ambush.
    Enemy,
}

/// The way to a goal, which holds until a wall falls or the goal moves.
pub(crate) struct Route {
    goal: Goal,
    gait: Gait,
    pub flow: Flow,
}

impl<O: Observer> Battle<'_, O> {
    pub(crate) fn forget_ways_to_enemy(&mut self) {
        self.routes.retain(|route| route.goal != Goal::Enemy);
    }

    /// Goes to `place`: straight, or by the way to `goal` if that is better.
    pub(super) fn walk_to(&mut self, turn: &mut Turn, place: Point, goal: Goal) {
        for _ in 0..MOST_LEGS {
            if turn.move_mm == 0 || self.figure(turn.id).at == place || !self.try_leg(turn, place, goal, 0) {
                return;
            }
        }
    }

    /// Makes one straight move for `place`, which is `onward_mm` short of `goal`. Returns whether that was a leg of a
    /// way round, so that another may follow.
    pub(super) fn try_leg(&mut self, turn: &mut Turn, place: Point, goal: Goal, onward_mm: i32) -> bool {
        let mut to = place;
        if !self.is_straight_best(turn, place, goal, onward_mm) {
            let route = self.find_route(turn, goal);
            let hand = self.draw_hand();
            let from = self.figure(turn.id).at;
            let flow = &self.routes[route].flow;
            if let Some(waypoint) = flow.waypoint(&self.field, from, turn.gait, &self.game.constants, hand) {
                let has_moved = self.try_push_toward(turn, waypoint);
                if let Some(way_mm) = self.way_mm(turn, goal) {
                    self.note_progress(turn.id, Gauge::RoundObstacles, way_mm);
                }
                return has_moved;
            }
            to = self.short_of_obstacle(turn, place);
        }
        if self.try_push_toward(turn, to) {
            self.note_progress(turn.id, Gauge::Straight, (place - self.figure(turn.id).at).length() + onward_mm);
        }
        false
    }

    /// Whether the ground on the straight way to `place` costs too little to be worth a thought.
    #[inline]
    pub(super) fn is_good_going(&self, turn: &Turn, place: Point) -> bool {
        let from = self.figure(turn.id).at;
        self.field.is_open_between(from, place)
            || self
                .straight_mm(turn, place)
                .is_some_and(|cost_mm| cost_mm <= (place - from).length() + self.trifle_mm())
    }

    /// Whether the straight way to `place`, which is `onward_mm` short of `goal`, is about as quick as any.
    #[inline]
    pub(super) fn is_straight_best(&mut self, turn: &Turn, place: Point, goal: Goal, onward_mm: i32) -> bool {
        self.is_good_going(turn, place)
            || self.straight_mm(turn, place).is_some_and(|cost_mm| {
                self.way_mm(turn, goal).is_none_or(|way_mm| cost_mm + onward_mm <= way_mm + self.trifle_mm())
            })
    }

    /// A delay that nobody goes out of his way to avoid.
    fn trifle_mm(&self) -> i32 {
        self.game.constants.melee.measures.step_mm / 2
    }

    pub(super) fn straight_mm(&self, turn: &Turn, place: Point) -> Option<i32> {
        self.field.cost_mm(self.figure(turn.id).at, place, turn.gait, &self.game.constants)
    }

    /// What the best way to `goal` costs; `None` if there is none.
    pub(super) fn way_mm(&mut self, turn: &Turn, goal: Goal) -> Option<i32> {
        let route = self.find_route(turn, goal);
        self.routes[route].flow.distance(&self.field, self.figure(turn.id).at)
    }

    /// The index in `routes` of the way to `goal` for the figure's gait, which is worked out if need be.
    pub(super) fn find_route(&mut self, turn: &Turn, goal: Goal) -> usize {
        // Only a hill slows one man on foot by another share than the next, so others can have one way in common.
        let pace_mm = if self.field.has_hills && !turn.gait.is_cavalry { turn.gait.pace_mm } else { 1 };
        let gait = Gait { pace_mm, ..turn.gait };
        let known = self.routes.iter().position(|route| (route.goal, route.gait) == (goal, gait));
        known.unwrap_or_else(|| {
            let enemies = self.active[1 - self.figure(turn.id).side].ids.iter().map(|&id| self.figure(id));
            let places = match goal {
                Goal::Place(place) => vec![place],
                Goal::Row(y) => self.field.row(y, gait).collect(),
                Goal::Enemy => enemies.filter(|enemy| !enemy.is_hidden).map(|enemy| enemy.at).collect(),
            };
            let flow = Flow::new(&self.field, gait, &self.game.constants, places.into_iter());
            self.routes.push(Route { goal, gait, flow });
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
