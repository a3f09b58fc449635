//! What a unit chooses to do in its turn. The rules that apply a move or a blow are outside this folder.

mod advance;
mod kiting;
mod routes;
mod targets;
mod tower;

pub(super) use self::kiting::Refuges;
pub(super) use self::routes::Search;
use super::{Battle, Unit};
use crate::engine::event::{Observer, UnitId};
use crate::rules::dma::setup::keys::Algorithm;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::Cell;

impl<O: Observer> Battle<'_, O> {
    /// House: after the stuck roll a unit attacks or moves, not both.
    #[inline]
    pub(super) fn take_turn(&mut self, id: UnitId, troop: &Troop, cell: Cell, is_stuck: bool) {
        let links = self.field.links(cell);
        let has_preliminaries = troop.has_preliminaries || self.field.height(cell) < 0 || is_stuck;
        if has_preliminaries && self.spends_turn_on_preliminaries(id, troop) {
            return;
        }
        let neighbours = self.crowd.around(cell);
        let enemies = neighbours.of(1 - troop.side) & links;
        let has_attacked = (!enemies.is_empty() || troop.stats.shoots()) && self.attack(id, enemies);
        if has_attacked || self.step < troop.first_move_step {
            // In miniature melee the answer may have been the end of it.
            if self.units[id.index()].is_on_field {
                self.standing.insert(cell);
            }
        } else {
            self.advance(id, troop, cell, links & neighbours.vacant());
        }
    }

    /// Waiting, building, mud and backing away, none of which concerns most turns.
    #[inline(never)]
    fn spends_turn_on_preliminaries(&mut self, id: UnitId, troop: &Troop) -> bool {
        if self.step <= troop.wait {
            self.last_progress_step = self.step;
        }
        // Rulebook: a tower that is about to build is never stuck.
        (troop.algorithm == Algorithm::SiegeTower && self.build(id))
            || self.gets_stuck(id)
            || (troop.algorithm == Algorithm::Skirmish && self.step >= troop.first_move_step && self.back_away(id))
    }
}
