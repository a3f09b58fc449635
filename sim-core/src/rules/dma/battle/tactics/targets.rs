//! Whom a unit strikes or shoots. All of it is house rules.

use super::{Battle, Unit};
use crate::engine::event::{Attack, Observer, UnitId};
use crate::rules::dma::setup::troops::{Quarry, Troop};
use crate::rules::dma::space::grid::{Cell, Ways};

impl<O: Observer> Battle<'_, O> {
    /// Strikes one of the `adjacent` enemies, or else shoots. False if it can hurt nobody from here.
    #[inline(never)]
    pub(super) fn attack(&mut self, id: UnitId, adjacent: Ways) -> bool {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let strikable = troop.strikable.map_or(adjacent, |quarry| adjacent & self.boards[quarry].around(cell));
        if !strikable.is_empty() && troop.stats.melee_attack > 0 {
            let prey = troop.prey.map_or(Ways::NONE, |prey| self.boards[prey].around(cell));
            let way = strikable.preferring(prey).draw(&mut self.dice).expect("an enemy is adjacent");
            self.units[id.index()].is_flanking = false;
            self.resolve(id, self.field.grid.step(cell, way), Attack::Blow);
            return true;
        }
        troop.stats.shoots() && self.shoot(id, adjacent)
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

    /// Shoots the nearest enemy in range, over units and walls; a hunter looks for its prey first.
    /// Any `adjacent` enemies are ones that it cannot strike, and it looks past them.
    #[inline(never)]
    fn shoot(&mut self, id: UnitId, adjacent: Ways) -> bool {
        let troop = self.units[id.index()].troop;
        let prey = troop.prey.and_then(|prey| self.aim(id, prey, adjacent));
        let Some(target) = prey.or_else(|| self.aim(id, 1 - troop.side, adjacent)) else { return false };
        self.resolve(id, target, Attack::Shot);
        true
    }

    /// One of the nearest of `quarry` that the unit can shoot, drawn by lot.
    #[inline(always)]
    fn aim(&mut self, id: UnitId, quarry: Quarry, adjacent: Ways) -> Option<Cell> {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let grid = self.field.grid;
        let from = grid.position(cell);
        let range = troop.stats.range as i32;
        if adjacent.is_empty() && self.miniatures.is_empty() {
            self.boards[quarry].find_nearest(from, range, &mut self.cells);
        } else {
            let mut found = std::mem::take(&mut self.cells);
            let is_apart = |target| !adjacent.into_iter().any(|way| grid.step(cell, way) == target);
            let can_shoot = |target| is_apart(target) && self.can_pierce(id, target);
            self.boards[quarry].find_nearest_where(from, range, can_shoot, &mut found);
            self.cells = found;
        }
        self.dice.pick(&self.cells)
    }
}
