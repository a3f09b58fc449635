//! Putting units on cells and moving them, and the mud that holds them.

use super::Battle;
use super::miniature::Miniature;
use crate::engine::event::{Condition, Event, Observer, UnitId};
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::Cell;

impl<O: Observer> Battle<'_, O> {
    /// Rulebook: on a cell of negative height a unit may do nothing for the step.
    #[inline]
    pub(super) fn gets_stuck(&mut self, id: UnitId) -> bool {
        let unit = &mut self.units[id.index()];
        let height = self.field.height(unit.cell);
        if height >= 0 && !unit.is_stuck {
            return false;
        }
        let stats = &unit.troop.stats;
        let (wins, total) = self.game.constants.stuck_chance(stats.defence, stats.speed, height.min(0).unsigned_abs());
        let was_stuck = std::mem::replace(&mut unit.is_stuck, self.dice.chance(wins, total));
        if unit.is_stuck {
            self.armies[unit.troop.side].stuck += 1;
            self.observer.see(Event::Became { unit: id, condition: Condition::Stuck });
            return true;
        }
        unit.last_free_step = self.step;
        if was_stuck {
            self.observer.see(Event::Recovered { unit: id, condition: Condition::Stuck });
        }
        false
    }

    /// The cells that a unit can move in this step.
    #[inline]
    pub(super) fn speed_of(&self, id: UnitId) -> u32 {
        let speed = self.units[id.index()].troop.stats.speed;
        if self.miniatures.get(id.index()).is_some_and(Miniature::is_slowed) { speed.min(1) } else { speed }
    }

    pub(super) fn put_down(&mut self, id: UnitId, troop: &Troop, cell: Cell) {
        let side = troop.side;
        self.crowd.insert(cell, side, id);
        self.boards[side].insert(cell);
        for &quarry in &troop.quarries {
            self.boards[quarry].insert(cell);
        }
    }

    pub(super) fn pick_up(&mut self, troop: &Troop, cell: Cell) {
        let side = troop.side;
        self.crowd.remove(cell, side);
        self.boards[side].remove(cell);
        self.standing.remove(cell);
        for &quarry in &troop.quarries {
            self.boards[quarry].remove(cell);
        }
    }

    #[inline(always)]
    pub(super) fn move_to(&mut self, id: UnitId, cell: Cell) {
        if !self.miniatures.is_empty() {
            self.note_miniature_move(id, cell);
        }
        let unit = &mut self.units[id.index()];
        let troop = unit.troop;
        let from = unit.cell;
        unit.cell = cell;
        unit.queued = 0;
        self.crowd.shift(from, cell, troop.side, id);
        self.standing.remove(from);
        self.boards[troop.side].shift(from, cell);
        for &quarry in &troop.quarries {
            self.boards[quarry].shift(from, cell);
        }
        self.observer.see(Event::Moved { unit: id, to: self.field.grid.position(cell) });
    }
}
