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
            self.attack_again(id, if approach == Approach::Standing { approach } else { Approach::Earlier });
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
    fn attack_again(&mut self, id: UnitId, approach: Approach) {
        let Unit { troop, cell, .. } = self.units[id.index()];
        for _ in 1..troop.stats.strikes() {
            let adjacent = self.enemies_beside(troop.side, cell);
            if !self.may_go_on(id) || self.attack_once(id, adjacent, approach) == Turn::Unspent {
                return;
            }
        }
    }

    /// Strikes an `adjacent` enemy, or else shoots. A blow goes to one who still fights, then prey, then one in front.
    #[inline(always)]
    fn attack_once(&mut self, id: UnitId, adjacent: Ways, approach: Approach) -> Turn {
        let Unit { troop, cell, facing, .. } = self.units[id.index()];
        let mut ways = troop.strikable.map_or(adjacent, |quarry| adjacent & self.boards[quarry].around(cell));
        if ways.is_empty() || !troop.stats.is_armed {
            return if troop.stats.shoots() { self.shoot(id, adjacent, approach) } else { Turn::Unspent };
        }
        if self.has_runners(1 - troop.side) {
            ways = ways.preferring(!self.routing.around(cell));
        }
        if let Some(prey) = troop.prey {
            ways = ways.preferring(self.boards[prey].around(cell));
        }
        if troop.weighs_blows {
            ways = self.ways_to_most_harm(troop, cell, ways);
        }
        let way = ways.preferring(facing.front()).draw(&mut self.dice).expect("an enemy is adjacent");
        self.units[id.index()].is_flanking = false;
        self.strike(id, way, approach);
        Turn::Spent
    }

    /// Those of the `ways` from `cell` in which a troop's blows can be expected to destroy the most menace.
    fn ways_to_most_harm(&self, troop: &Troop, cell: Cell, ways: Ways) -> Ways {
        let value = |way| {
            let enemy = self.unit_on(self.field.grid.step(cell, way)).troop;
            self.game.appraisal.harm(troop.kind, enemy.kind).blows * enemy.menace
        };
        let best = ways.map(value).max();
        ways.keeping(|way| Some(value(way)) == best)
    }

    /// Whether a unit on `cell` could attack one of `quarry`.
    #[inline]
    pub(super) fn is_in_reach(&self, troop: &Troop, cell: Cell, quarry: Quarry) -> bool {
        if troop.stats.shoots() {
            self.boards[quarry].has_any_within(troop.stats.range as i32, self.field.grid.position(cell))
        } else {
            troop.stats.is_armed && !(self.boards[quarry].around(cell) & self.field.links(cell)).is_empty()
        }
    }
}
