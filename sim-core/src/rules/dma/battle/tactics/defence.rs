//! `defend` and `go`. All of it is house rules.
//!
//! - Keep your post until the fighting comes near. Then close any gap before you, and help a neighbour who is attacked.
//! - Stay on your army's ground, and never leave it for lower or worse. When all is quiet, go back to your post.

use super::Turn;
use crate::engine::event::{Observer, UnitId};
use crate::rules::dma::battle::Battle;
use crate::rules::dma::battle::attack::Approach;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::setup::routes::Goal;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Rect, Way, Ways};

impl<O: Observer> Battle<'_, O> {
    /// A unit that holds or defends begins at its post.
    pub(in crate::rules::dma::battle) fn take_first_post(&mut self, id: UnitId) {
        if matches!(self.units[id.index()].troop.algorithm, Algorithm::Hold | Algorithm::Defend) {
            self.take_post(id);
        }
    }

    pub(super) fn take_post(&mut self, id: UnitId) {
        let unit = &mut self.units[id.index()];
        unit.post = Some(unit.cell);
        let group = &mut self.armies[unit.troop.side].groups[unit.troop.group];
        let cell = Rect::at(self.field.grid.position(unit.cell));
        (group.ground, group.camp) = (group.ground.union(cell), group.camp.union(cell));
    }

    /// The whole turn of a unit that has a post.
    pub(super) fn defend(&mut self, id: UnitId, troop: &Troop, post: Cell) {
        let cell = self.units[id.index()].cell;
        if self.attack_from_here(id, troop) == Turn::Spent {
            return;
        }
        let has_moved = if self.is_fighting_near(troop, cell) {
            self.try_to_help(id, troop, post)
        } else {
            self.try_to_go_back(id, troop, post)
        };
        if !has_moved {
            self.standing.insert(cell);
        }
    }

    pub(super) fn attack_from_here(&mut self, id: UnitId, troop: &Troop) -> Turn {
        let enemies = self.enemies_beside(troop.side, self.units[id.index()].cell);
        let turn = self.attack_if_able(id, troop, enemies, Approach::Standing);
        if turn == Turn::Spent {
            self.stand_still(id);
        }
        turn
    }

    fn is_fighting_near(&self, troop: &Troop, cell: Cell) -> bool {
        let army = &self.armies[troop.side];
        let at = self.field.grid.position(cell);
        let reach = self.game.constants.tactics.help_distance;
        army.news.melee.union(army.last_news.melee).grown(reach).contains(at)
            && self.boards[1 - troop.side].has_any_within(reach, at)
    }

    fn try_to_help(&mut self, id: UnitId, troop: &Troop, post: Cell) -> bool {
        let Some(search) = self.route_to_nearest_enemy(id, troop) else { return false };
        let army = &self.armies[troop.side];
        let own_ground = army.groups[troop.group].ground;
        let army_ground = army.groups.iter().fold(Rect::EMPTY, |ground, group| ground.union(group.ground)).grown(1);
        self.try_to_walk(id, troop, |battle, cell, free| {
            let field = &battle.field;
            let is_allowed = |way: Way| {
                let next = field.grid.step(cell, way);
                let at = field.grid.position(next);
                let is_as_good =
                    field.height(next) >= field.height(post) && !field.is_soft(next) && !field.hinders(next);
                own_ground.contains(at) || (army_ground.contains(at) && is_as_good)
            };
            if battle.is_in_reach(troop, cell, 1 - troop.side) {
                return Ways::NONE;
            }
            battle.searches[search].wave.nearer(cell, free).keeping(is_allowed)
        })
    }

    fn try_to_go_back(&mut self, id: UnitId, troop: &Troop, post: Cell) -> bool {
        let grid = self.field.grid;
        let away = |cell: Cell| grid.distance(cell, post);
        let has_moved = self.units[id.index()].cell != post
            && self.try_to_walk(id, troop, |_, cell, free| free.keeping(|way| away(grid.step(cell, way)) < away(cell)));
        // Back at its post, a unit faces the enemy's edge again.
        if has_moved && self.may_go_on(id) && self.units[id.index()].cell == post {
            self.face(id, self.game.forward(troop.side));
        }
        has_moved
    }

    /// Plays the turn of a unit that is sent to a place. It fights only what bars its way, or is where it stops.
    pub(super) fn go_to_place(&mut self, id: UnitId, troop: &Troop) {
        let Some(search) = self.first_open_route(id, &troop.place_routes) else {
            self.take_post(id);
            return self.defend(id, troop, self.units[id.index()].cell);
        };
        let Goal::Place(place) = self.searches[search].route.goal else { unreachable!("a route to a place") };
        let grid = self.field.grid;
        let has_moved = self.try_to_walk(id, troop, |battle, cell, free| {
            if place.contains(grid.position(cell)) {
                Ways::NONE
            } else {
                battle.searches[search].wave.nearer(cell, free)
            }
        });
        if !self.may_go_on(id) {
            return;
        }
        let cell = self.units[id.index()].cell;
        let is_behind_posted = || {
            let friends = self.crowd.around(cell).of(troop.side) & self.field.links(cell);
            let mut ahead = self.searches[search].wave.nearer(cell, friends);
            ahead.any(|way| self.unit_on(grid.step(cell, way)).post.is_some())
        };
        let is_full = search != troop.place_routes[0];
        if place.contains(grid.position(cell)) || (!has_moved && is_full && is_behind_posted()) {
            self.take_post(id);
            self.standing.insert(cell);
            self.face(id, self.game.forward(troop.side));
        }
        if has_moved {
            self.note_progress(id, self.searches[search].wave.distance(cell));
        } else {
            self.attack_from_here(id, troop);
        }
    }

    /// Moves cell by cell, by any of the free ways that `choose` picks, and may then attack.
    pub(super) fn try_to_walk(
        &mut self,
        id: UnitId,
        troop: &Troop,
        choose: impl Fn(&Self, Cell, Ways) -> Ways,
    ) -> bool {
        let mut stride = self.begin_move(id, 0);
        let start = stride.cell;
        while stride.left > 0 {
            let free = self.free_ways(stride.cell);
            let Some(way) = choose(self, stride.cell, free).preferring(Ways::STRAIGHT).draw(&mut self.dice) else {
                break;
            };
            self.extend(&mut stride, troop, way);
        }
        if stride.cell != start {
            self.finish_move(id, stride);
            self.attack_after_move(id, troop, stride);
        }
        stride.cell != start
    }

    /// Unless a leader restrains him, a defender may leave his ground to chase those who only pretend to run.
    pub(super) fn try_to_lure(&mut self, id: UnitId) -> bool {
        let rules = &self.game.constants.tactics;
        let unit = &self.units[id.index()];
        let Some(chasing) = unit.troop.when_lured.as_deref() else { return false };
        let area = self.field.grid.square(unit.cell, rules.lure_distance);
        let enemies = &self.boards[1 - chasing.side];
        let sees_flight = enemies.has_any_in(area, |cell| self.is_feigning(self.crowd.occupant(cell)));
        let is_lured = sees_flight && !self.has_leader_near(unit) && self.dice.happens(rules.lure_chance);
        if is_lured {
            self.change_troop(id, chasing);
            self.units[id.index()].post = None;
        }
        is_lured
    }
}
