//! `defend` and `go`. All of it is house rules.
//!
//! - Keep your post until the fighting comes near. Then close any gap before you, and help a neighbour who is attacked.
//! - Stay on your army's ground, and never leave it for lower or worse. When all is quiet, go back to your post.

use crate::engine::event::UnitId;
use crate::rules::dma::battle::attack::Approach;
use crate::rules::dma::battle::mode::Mode;
use crate::rules::dma::battle::{Battle, Unit};
use crate::rules::dma::setup::keys::Algorithm;
use crate::rules::dma::setup::routes::Goal;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Rect, Way, Ways, distance};

impl<'a, M: Mode> Battle<'a, M> {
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
        group.ground = group.ground.union(Rect::at(self.field.grid.position(unit.cell)));
    }

    /// The whole turn of a unit that has a post.
    pub(super) fn defend(&mut self, id: UnitId, troop: &Troop, post: Cell) {
        let cell = self.units[id.index()].cell;
        if self.attack_from_here(id, troop) {
            return;
        }
        let has_moved = if self.is_fighting_near(troop, cell) {
            self.go_to_help(id, troop, post)
        } else {
            self.go_back(id, troop, post)
        };
        if !has_moved {
            self.standing.insert(cell);
        }
    }

    /// True if it attacked, or has cause to stay.
    pub(super) fn attack_from_here(&mut self, id: UnitId, troop: &Troop) -> bool {
        let cell = self.units[id.index()].cell;
        let enemies = self.crowd.around(cell).of(1 - troop.side) & self.field.links(cell);
        let has_attacked =
            (!enemies.is_empty() || troop.stats.shoots()) && self.attack(id, enemies, Approach::Standing);
        if has_attacked && self.units[id.index()].is_on_field {
            self.standing.insert(cell);
        }
        has_attacked
    }

    fn is_fighting_near(&self, troop: &Troop, cell: Cell) -> bool {
        let army = &self.armies[troop.side];
        let at = self.field.grid.position(cell);
        let reach = self.game.constants.tactics.help_distance;
        army.news.melee.union(army.last_news.melee).grown(reach).contains(at)
            && self.boards[1 - troop.side].has_any_within(reach, at)
    }

    fn go_to_help(&mut self, id: UnitId, troop: &Troop, post: Cell) -> bool {
        let Some(search) = self.route_to_nearest_enemy(id, troop) else { return false };
        let army = &self.armies[troop.side];
        let own_ground = army.groups[troop.group].ground;
        let army_ground = army.groups.iter().fold(Rect::EMPTY, |ground, group| ground.union(group.ground)).grown(1);
        self.walk(id, troop, |battle, cell, free| {
            let field = &battle.field;
            let is_allowed = |way: Way| {
                let next = field.grid.step(cell, way);
                let at = field.grid.position(next);
                let is_as_good =
                    field.height(next) >= field.height(post) && !field.is_soft(next) && !field.hinders(next);
                own_ground.contains(at) || (army_ground.contains(at) && is_as_good)
            };
            let is_in_reach = battle.is_in_reach(troop, cell, 1 - troop.side);
            if is_in_reach {
                Ways::NONE
            } else {
                battle.searches[search].wave.slope(cell, free).nearer.keeping(is_allowed)
            }
        })
    }

    fn go_back(&mut self, id: UnitId, troop: &Troop, post: Cell) -> bool {
        let grid = self.field.grid;
        let away = |cell: Cell| distance(grid.position(cell), grid.position(post));
        let has_moved = self.units[id.index()].cell != post
            && self.walk(id, troop, |_, cell, free| free.keeping(|way| away(grid.step(cell, way)) < away(cell)));
        // It turns its face to the enemy's edge again.
        if has_moved && self.may_go_on(id) && self.units[id.index()].cell == post {
            self.face(id, Way::toward(0, self.game.sides[troop.side].edge.forward()));
        }
        has_moved
    }

    /// The whole turn of a unit that has been sent to a place. It fights only what bars its way, or stands where it stops.
    pub(super) fn go_to_place(&mut self, id: UnitId, troop: &Troop) {
        let Some(search) = troop.place_routes.iter().copied().find(|&route| self.try_route(id, route)) else {
            self.take_post(id);
            return self.defend(id, troop, self.units[id.index()].cell);
        };
        let Goal::Place(place) = self.searches[search].route.goal else { unreachable!("a route to a place") };
        let grid = self.field.grid;
        let has_moved = self.walk(id, troop, |battle, cell, free| {
            if place.contains(grid.position(cell)) {
                Ways::NONE
            } else {
                battle.searches[search].wave.slope(cell, free).nearer
            }
        });
        if !self.may_go_on(id) {
            return;
        }
        let cell = self.units[id.index()].cell;
        let is_behind_posted = || {
            let friends = self.crowd.around(cell).of(troop.side) & self.field.links(cell);
            let mut ahead = self.searches[search].wave.slope(cell, friends).nearer;
            ahead.any(|way| self.units[self.crowd.occupant(grid.step(cell, way)).index()].post.is_some())
        };
        let is_full = search != troop.place_routes[0];
        if place.contains(grid.position(cell)) || (!has_moved && is_full && is_behind_posted()) {
            self.take_post(id);
            self.standing.insert(cell);
            self.face(id, Way::toward(0, self.game.sides[troop.side].edge.forward()));
        }
        if has_moved {
            self.note_progress(id, self.searches[search].wave.distance(cell));
        } else {
            self.attack_from_here(id, troop);
        }
    }

    /// Moves cell by cell, by any of the free ways that `choose` picks, and may then attack. True if it moved.
    pub(super) fn walk(&mut self, id: UnitId, troop: &Troop, choose: impl Fn(&Self, Cell, Ways) -> Ways) -> bool {
        let mut stride = self.begin_move(id, 0);
        let start = stride.cell;
        while stride.left > 0 {
            let free = self.field.links(stride.cell) & self.crowd.around(stride.cell).vacant();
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
    pub(super) fn is_lured(&mut self, id: UnitId) -> bool {
        let rules = &self.game.constants.tactics;
        let unit: &Unit<'a> = &self.units[id.index()];
        let Some(chasing) = unit.troop.when_lured.as_deref() else { return false };
        let mut sees_flight = false;
        let area = Rect::at(self.field.grid.position(unit.cell)).grown(rules.lure_distance);
        self.boards[1 - chasing.side]
            .for_each_in(area, |cell| sees_flight |= self.is_feigning(self.crowd.occupant(cell)));
        let is_lured = sees_flight && !self.has_leader_near(unit) && self.dice.happens(rules.lure_chance);
        if is_lured {
            self.change_troop(id, chasing);
            self.units[id.index()].post = None;
        }
        is_lured
    }
}
