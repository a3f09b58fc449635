//! Whom a unit strikes or shoots. All of it is house rules.

use super::{Battle, Unit};
use crate::engine::event::UnitId;
use crate::rules::dma::battle::attack::Approach;
use crate::rules::dma::battle::mode::Mode;
use crate::rules::dma::setup::routes::Quarry;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Ways, distance};

impl<M: Mode> Battle<'_, M> {
    /// Makes all the attacks of its turn. False if it can hurt nobody from here, and has no cause to stay.
    #[inline(never)]
    pub(super) fn attack(&mut self, id: UnitId, adjacent: Ways, approach: Approach) -> bool {
        let has_attacked = self.attack_once(id, adjacent, approach);
        if has_attacked && self.units[id.index()].troop.strikes > 1 {
            self.attack_again(id);
        }
        has_attacked
    }

    /// Each further attack has its target chosen afresh.
    #[inline(never)]
    fn attack_again(&mut self, id: UnitId) {
        let Unit { troop, cell, .. } = self.units[id.index()];
        for _ in 1..troop.strikes {
            let adjacent = self.crowd.around(cell).of(1 - troop.side) & self.field.links(cell);
            if !self.may_go_on(id) || !self.attack_once(id, adjacent, Approach::Standing) {
                return;
            }
        }
    }

    /// Strikes one of the `adjacent` enemies, or else shoots. It prefers one who still fights, then its prey, then one in front.
    #[inline(always)]
    fn attack_once(&mut self, id: UnitId, adjacent: Ways, approach: Approach) -> bool {
        let Unit { troop, cell, facing, .. } = self.units[id.index()];
        let mut ways = troop.strikable.map_or(adjacent, |quarry| adjacent & self.boards[quarry].around(cell));
        if ways.is_empty() || troop.stats.melee_attack == 0 {
            return troop.stats.shoots() && self.shoot(id, adjacent);
        }
        if self.has_runners(1 - troop.side) {
            ways = ways.preferring(!self.routing.around(cell));
        }
        if let Some(prey) = troop.prey {
            ways = ways.preferring(self.boards[prey].around(cell));
        }
        if self.units_face() {
            ways = ways.preferring(facing.front());
        }
        let way = ways.draw(&mut self.dice).expect("an enemy is adjacent");
        self.units[id.index()].is_flanking = false;
        self.strike(id, way, approach);
        true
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
    fn shoot(&mut self, id: UnitId, adjacent: Ways) -> bool {
        let troop = self.units[id.index()].troop;
        if troop.has_shot_traits && self.is_reloading(&self.units[id.index()]) {
            return self.waits_in_range(id);
        }
        let mark = troop.marks.and_then(|marks| self.aim(id, marks, adjacent));
        let Some(target) = mark.or_else(|| self.aim(id, 1 - troop.side, adjacent)) else {
            // With only enemies too near to shoot, a unit stays where it is: it is no match for them at close quarters.
            let cell = self.units[id.index()].cell;
            let stays = troop.stats.melee_attack == 0 || troop.stats.traits.min_range > Some(1);
            return troop.has_shot_traits && stays && self.is_in_reach(troop, cell, 1 - troop.side);
        };
        self.loose(id, target);
        true
    }

    /// A unit that is reloading stays where it is if it will have a target there.
    fn waits_in_range(&mut self, id: UnitId) -> bool {
        let Unit { troop, cell, .. } = self.units[id.index()];
        self.last_progress_step = self.step;
        self.is_in_reach(troop, cell, 1 - troop.side)
    }

    /// One of the nearest of `quarry` that the unit can shoot, drawn by lot.
    #[inline(always)]
    fn aim(&mut self, id: UnitId, quarry: Quarry, adjacent: Ways) -> Option<Cell> {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let grid = self.field.grid;
        let from = grid.position(cell);
        let range = troop.stats.range as i32;
        let lets_go = self.has_runners(1 - troop.side) && self.pursuit.is_none();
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
