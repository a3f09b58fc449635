//! Whom a unit strikes or shoots. All of it is house rules.

use super::{Battle, Turn, Unit};
use crate::engine::event::{SideIndex, UnitId};
use crate::rules::dma::battle::attack::Approach;
use crate::rules::dma::battle::mode::Mode;
use crate::rules::dma::setup::routes::Quarry;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Ways, distance};

impl<M: Mode> Battle<'_, M> {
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

    /// Shoots the nearest enemy in range, over units and walls, after looking for those whom it prefers.
    /// Any `adjacent` enemies are ones that it cannot strike, and it looks past them.
    #[inline(never)]
    fn shoot(&mut self, id: UnitId, adjacent: Ways) -> Turn {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let is_reloading = troop.has_shot_traits && self.is_reloading(&self.units[id.index()]);
        if is_reloading {
            self.last_progress_step = self.step;
        } else {
            let mark = troop.marks.and_then(|marks| self.aim(id, marks, adjacent));
            if let Some(target) = mark.or_else(|| self.aim(id, 1 - troop.side, adjacent)) {
                self.loose(id, target);
                return Turn::Spent;
            }
        }
        // With enemies in range, a unit stays where it is to reload, or if it is no match for them at close quarters.
        let would_stay = is_reloading || troop.stats.melee_attack == 0 || troop.stats.traits.min_range > Some(1);
        let stays = troop.has_shot_traits && would_stay && self.is_in_reach(troop, cell, 1 - troop.side);
        if stays { Turn::Spent } else { Turn::Unspent }
    }

    /// One of the nearest of `quarry` that the unit can shoot, drawn by lot.
    #[inline(always)]
    fn aim(&mut self, id: UnitId, quarry: Quarry, adjacent: Ways) -> Option<Cell> {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let grid = self.field.grid;
        let from = grid.position(cell);
        let range = troop.stats.range as i32;
        let lets_go = self.lets_runners_go(troop.side);
        let min_range = troop.stats.traits.min_range.unwrap_or(0) as i32;
        if adjacent.is_empty() && !self.has_miniatures() && min_range <= 1 && !lets_go {
            self.boards[quarry].find_nearest(from, range, &mut self.cells);
        } else {
            let mut found = std::mem::take(&mut self.cells);
            let is_apart = |target| !adjacent.into_iter().any(|way| grid.step(cell, way) == target);
            let can_shoot = |target| {
                is_apart(target)
                    && distance(from, grid.position(target)) >= min_range
                    && !(lets_go && self.routing.contains(target))
                    && self.can_pierce(id, target)
            };
            self.boards[quarry].find_nearest_where(from, range, can_shoot, &mut found);
            self.cells = found;
        }
        self.dice.pick(&self.cells)
    }
}
