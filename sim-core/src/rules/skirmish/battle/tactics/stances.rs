//! The orders that do not seek battle: `defend`, `go`, `withdraw` and `feign`. All of it is house rules.

use super::routes::Goal;
use super::{Battle, Figure, Turn};
use crate::engine::event::{Event, Observer, SideIndex, UnitId};
use crate::engine::point::Point;
use crate::rules::skirmish::command::arm::Arm;
use crate::scenario::algorithm::Algorithm;
use crate::scenario::plan::{GroupId, Order};

impl<O: Observer> Battle<'_, O> {
    /// A man fights whoever is at hand, helps a neighbour who is attacked, and otherwise makes for his post.
    pub(super) fn defend(&mut self, turn: &mut Turn) {
        if self.try_fight(turn) || self.try_besiege_from_post(turn) {
            return;
        }
        if turn.move_mm > 0 && !self.try_help_neighbour(turn) {
            self.go_to_post(turn);
        }
        self.attack_after_move(turn);
    }

    /// Ends a man's journey once he is at his post, or has had a turn with no fight in which he came no nearer.
    pub(super) fn check_arrival(&mut self, turn: &Turn) {
        let figure = self.figure(turn.id);
        let Figure { at, post, least_way_mm: Some(least_mm), .. } = *figure else { return };
        let constants = &self.game.constants;
        let goal = Goal::Place(self.group_of(figure).goal);
        let straight_mm = self.straight_mm(turn, post);
        let way_mm = if self.is_good_going(turn, post) { None } else { self.way_mm(turn, goal) };
        let way_mm = way_mm.or(straight_mm).unwrap_or((post - at).length());
        let is_held_up = turn.has_fought && !at.is_within(constants.defend_mm, post);
        let is_under_way = !at.is_within(constants.reach_mm, post) && (way_mm < least_mm || is_held_up);
        self.figures[turn.id.index()].least_way_mm = is_under_way.then_some(way_mm.min(least_mm));
    }

    fn try_besiege_from_post(&mut self, turn: &mut Turn) -> bool {
        self.figure(turn.id).at == self.figure(turn.id).post && self.try_besiege(&mut Turn { move_mm: 0, ..*turn })
    }

    /// Moves a defender up to an enemy near his post who is at blows with a friend.
    fn try_help_neighbour(&mut self, turn: &mut Turn) -> bool {
        let figure = self.figure(turn.id);
        let constants = &self.game.constants;
        if figure.arm == Arm::Shooters || self.keeps_out_of_the_way(turn.id) {
            return false;
        }
        let friends = &self.active[figure.side].places;
        let best = self.choose_enemy(turn.id, turn.move_mm + constants.reach_mm, |_, enemy, _| {
            let is_attacking = !enemy.is_hidden
                && enemy.at.is_within(constants.defend_mm, figure.post)
                && friends.has_any_within(constants.reach_mm, enemy.at);
            Some((self.melee_penalty(figure, enemy, false).filter(|_| is_attacking)?, ()))
        });
        best.is_some_and(|(target, ())| self.try_move_beside(turn, target))
    }

    /// Moves a defender toward his post, or up to an enemy who stands in the way.
    fn go_to_post(&mut self, turn: &mut Turn) {
        let figure = self.figure(turn.id);
        let Figure { at, post, .. } = *figure;
        let constants = &self.game.constants;
        if at == post || (at.is_within(constants.reach_mm, post) && !self.is_free(turn.id, post)) {
            return;
        }
        let goal = Goal::Place(self.group_of(figure).goal);
        let is_barred = self.first_enemy_in_the_way(turn.id, post, None).is_some_and(|mm| mm <= turn.move_mm);
        if is_barred && !self.keeps_out_of_the_way(turn.id) {
            self.close_in(turn, false);
            if self.figure(turn.id).at != at {
                return;
            }
        }
        if at.is_within(constants.defend_mm, post) && self.field.is_clear(at, post, turn.gait) {
            // This near to the post, stepping aside would only be jostling.
            if let Some((end, move_mm)) = self.farthest_toward(turn, post) {
                self.step_to(turn, end, move_mm);
            }
        } else {
            self.walk_to(turn, post, goal);
        }
    }

    /// When a defender falls, a neighbour from farther back or farther out takes his post, and so on down the line.
    pub(crate) fn close_gap(&mut self, fallen: UnitId) {
        let Figure { side, group_index, mut post, .. } = *self.figure(fallen);
        let goal = self.groups[side][group_index].goal;
        let forward = self.game.sides[side].edge.forward();
        let neighbourhood_mm = self.game.constants.reach_mm * 3 / 2;
        let remoteness = |post: Point| ((goal.y - post.y) * forward, (post.x - goal.x).abs());
        loop {
            let members = self.members(GroupId { side, group: group_index }).map(|id| (id, self.figure(id).post));
            let neighbours = members
                .filter(|&(_, other)| other.is_within(neighbourhood_mm, post) && remoteness(other) > remoteness(post));
            let next = neighbours.min_by_key(|&(_, other)| (other.y == post.y, (other - post).length()));
            let Some((id, _)) = next else { return };
            post = std::mem::replace(&mut self.figures[id.index()].post, post);
        }
    }

    /// A man who withdraws makes for his own edge, and fights only if he cannot move.
    pub(super) fn withdraw(&mut self, turn: &mut Turn) {
        self.make_for_home(turn);
        self.fight_if_stopped(turn);
    }

    /// Moves a man toward his own edge, and off the field once he is there.
    pub(super) fn make_for_home(&mut self, turn: &mut Turn) {
        let home_y = self.home_y(self.figure(turn.id).side);
        self.fall_back(turn, home_y);
        if (self.figure(turn.id).at.y - home_y).abs() < self.game.constants.base_mm {
            self.leave_field(turn.id);
        }
    }

    /// A man who feigns flight runs until he is a step from his own edge, and fights only if he cannot move.
    pub(super) fn feign(&mut self, turn: &mut Turn) {
        let Figure { side, at, .. } = *self.figure(turn.id);
        let forward = self.game.sides[side].edge.forward();
        let halt_y = self.home_y(side) + forward * self.game.constants.melee.measures.step_mm;
        if (at.y - halt_y) * forward >= self.game.constants.base_mm {
            self.fall_back(turn, halt_y);
        }
        self.fight_if_stopped(turn);
    }

    fn fall_back(&mut self, turn: &mut Turn, y: i32) {
        self.walk_to(turn, Point { y, ..self.figure(turn.id).at }, Goal::Row(y));
        turn.has_given_ground = true;
    }

    fn fight_if_stopped(&mut self, turn: &mut Turn) {
        let Figure { at, fate, .. } = *self.figure(turn.id);
        if fate.is_none() && at == turn.start && !self.try_fight(turn) {
            self.try_shoot(turn);
        }
    }

    /// Each defending group of `side` has one chance to be drawn after a feigned flight that is within its hearing.
    pub(crate) fn yield_to_feints(&mut self, side: SideIndex) {
        let constants = &self.game.constants;
        for lure in 0..self.groups[1 - side].len() {
            if self.groups[1 - side][lure].order != Order::Feign {
                continue;
            }
            for group in 0..self.groups[side].len() {
                let defenders = GroupId { side, group };
                let is_near_lure = |id: UnitId| {
                    let mut near = self.active[1 - side].places.within(constants.open_hearing_mm, self.figure(id).at);
                    near.any(|(enemy, _)| self.figure(enemy).group_index == lure)
                };
                let is_tempted = self.groups[side][group].defends()
                    && !self.groups[1 - side][lure].tempted.contains(&group)
                    && self.members(defenders).any(is_near_lure);
                if is_tempted {
                    self.groups[1 - side][lure].tempted.push(group);
                    if self.dice.happens(constants.lure_chance) {
                        self.observer.see(Event::Instructed { side, group, order: Algorithm::Advance.name().into() });
                        self.give_order(defenders, Self::ADVANCE);
                    }
                }
            }
        }
    }
}
