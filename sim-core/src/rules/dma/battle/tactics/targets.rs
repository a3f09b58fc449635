//! Whom a unit strikes. All of it is house rules.

use super::{Battle, Turn, Unit};
use crate::engine::event::{Observer, SideIndex, UnitId};
use crate::rules::dma::battle::attack::Approach;
use crate::rules::dma::setup::routes::Quarry;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Ways};

impl<O: Observer> Battle<'_, O> {
    /// Makes all the attacks of a unit's turn. Leaves it unspent if the unit can hurt nobody from here.
    #[inline(never)]
    pub(super) fn attack(&mut self, id: UnitId, adjacent: Ways, approach: Approach) -> Turn {
        let turn = self.attack_once(id, adjacent, approach);
        if turn == Turn::Spent && self.units[id.index()].troop.stats.strikes() > 1 {
            self.attack_again(id);
        }
        turn
    }

    /// House: until their army breaks, enemies who run are neither chased nor shot at.
    #[inline(always)]
    pub(super) fn lets_runners_go(&self, side: SideIndex) -> bool {
        self.has_runners(1 - side) && self.pursuit.is_none()
    }

    /// Each further attack has its target chosen afresh.
    #[inline(never)]
    fn attack_again(&mut self, id: UnitId) {
        let Unit { troop, cell, .. } = self.units[id.index()];
        for _ in 1..troop.stats.strikes() {
            let adjacent = self.enemies_beside(troop.side, cell);
            if !self.may_go_on(id) || self.attack_once(id, adjacent, Approach::Standing) == Turn::Unspent {
                return;
            }
        }
    }

    /// Strikes an `adjacent` enemy, or else shoots. A blow goes to one who still fights, then prey, then one in front.
    #[inline(always)]
    fn attack_once(&mut self, id: UnitId, adjacent: Ways, approach: Approach) -> Turn {
        let Unit { troop, cell, facing, .. } = self.units[id.index()];
        let mut ways = troop.strikable.map_or(adjacent, |quarry| adjacent & self.boards[quarry].around(cell));
        if ways.is_empty() || troop.stats.melee_attack == 0 {
            return if troop.stats.shoots() { self.shoot(id, adjacent) } else { Turn::Unspent };
        }
        if self.has_runners(1 - troop.side) {
            ways = ways.preferring(!self.routing.around(cell));
        }
        if let Some(prey) = troop.prey {
            ways = ways.preferring(self.boards[prey].around(cell));
        }
        let way = ways.preferring(facing.front()).draw(&mut self.dice).expect("an enemy is adjacent");
        self.units[id.index()].is_flanking = false;
        self.strike(id, way, approach);
        Turn::Spent
    }

    /// Whether a unit on `cell` could attack one of `quarry`.
    #[inline]
    pub(super) fn is_in_reach(&self, troop: &Troop, cell: Cell, quarry: Quarry) -> bool {
        if troop.stats.shoots() {
            self.boards[quarry].has_any_within(troop.stats.range as i32, self.field.grid.position(cell))
        } else {
            troop.stats.melee_attack > 0 && !(self.boards[quarry].around(cell) & self.field.links(cell)).is_empty()
        }
    }
}
