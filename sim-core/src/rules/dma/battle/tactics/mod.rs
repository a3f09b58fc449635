//! What a unit chooses to do in its turn. The rules that apply a move or a blow are outside this folder.

mod advance;
mod closing;
mod defence;
mod flight;
mod kiting;
mod line;
mod reserves;
mod routes;
mod targets;
mod timing;
mod tower;

pub(super) use self::closing::{Closing, News};
pub(super) use self::kiting::Refuges;
pub(super) use self::routes::Search;
use super::attack::Approach;
use super::morale::Spirit;
use super::movement::Stride;
use super::{Battle, Unit};
use crate::engine::event::UnitId;
use crate::rules::dma::battle::mode::Mode;
use crate::rules::dma::setup::keys::Algorithm;
use crate::rules::dma::setup::troops::{Station, Troop};
use crate::rules::dma::space::grid::{Cell, Way};

impl<M: Mode> Battle<'_, M> {
    /// House: after the stuck roll a unit attacks if it can, and otherwise moves.
    #[inline(always)]
    pub(super) fn take_turn(&mut self, id: UnitId, troop: &Troop, cell: Cell, is_stuck: bool) {
        let links = self.field.links(cell);
        let has_preliminaries = troop.has_preliminaries
            || self.field.is_soft(cell)
            || is_stuck
            || (M::MAY_HAVE_EXTRAS && self.pursuit.is_some());
        if has_preliminaries && self.spends_turn_on_preliminaries(id, troop) {
            return;
        }
        let neighbours = self.crowd.around(cell);
        let enemies = neighbours.of(1 - troop.side) & links;
        let has_attacked =
            (!enemies.is_empty() || troop.stats.shoots()) && self.attack(id, enemies, Approach::Standing);
        if has_attacked || self.step < troop.first_move_step {
            // In miniature melee the answer may have been the end of it.
            if self.units[id.index()].is_on_field {
                self.standing.insert(cell);
            }
        } else {
            self.advance(id, troop, cell, links & neighbours.vacant(), i32::MAX);
        }
    }

    /// Morale, waiting, building, mud and special orders, none of which concerns most turns.
    #[inline(never)]
    fn spends_turn_on_preliminaries(&mut self, id: UnitId, troop: &Troop) -> bool {
        if self.tests_morale(id) {
            let is_routing = self.units[id.index()].morale.spirit == Spirit::Routing;
            if is_routing && !self.gets_stuck(id) {
                self.flee(id);
            }
            return true;
        }
        if self.is_too_tired_to_chase(&self.units[id.index()]) {
            self.standing.insert(self.units[id.index()].cell);
            return true;
        }
        if self.step <= troop.wait {
            self.last_progress_step = self.step;
        }
        // Rulebook: a tower that is about to build is never stuck.
        (troop.algorithm == Algorithm::SiegeTower && self.build(id))
            || self.gets_stuck(id)
            || (self.step >= troop.first_move_step && self.follows_orders(id, troop))
    }

    /// False if it is simply to attack, or else advance.
    fn follows_orders(&mut self, id: UnitId, troop: &Troop) -> bool {
        match troop.algorithm {
            Algorithm::Skirmish if self.back_away(id) => {}
            Algorithm::Withdraw => self.withdraw(id),
            // When the enemy has broken there is no more ground to keep.
            _ if self.has_broken(1 - troop.side) => return false,
            Algorithm::Feign if self.is_feigning(id) => self.feign(id),
            Algorithm::Defend | Algorithm::Go | Algorithm::Feign => return self.keeps_ground(id, troop),
            _ => return troop.station != Station::Free && self.keeps_station(id, troop),
        }
        true
    }

    fn keeps_ground(&mut self, id: UnitId, troop: &Troop) -> bool {
        if troop.algorithm == Algorithm::Feign && self.units[id.index()].post.is_none() {
            self.take_post(id);
            self.face(id, Way::toward(0, self.game.sides[troop.side].edge.forward()));
        }
        let post = self.units[id.index()].post;
        match post {
            None => self.go_to_place(id, troop),
            Some(_) if self.is_lured(id) => return false,
            Some(post) => self.defend(id, troop, post),
        }
        true
    }

    /// House: a move may end in an attack.
    #[inline(always)]
    fn attack_after_move(&mut self, id: UnitId, troop: &Troop, stride: Stride) {
        if !self.may_move_and_strike() {
            return;
        }
        let enemies = self.crowd.around(stride.cell).of(1 - troop.side) & self.field.links(stride.cell);
        let may_attack = (!enemies.is_empty() || troop.stats.shoots()) && self.may_go_on(id);
        if may_attack && self.attack(id, enemies, stride.approach()) && self.units[id.index()].is_on_field {
            self.standing.insert(stride.cell);
        }
    }
}
