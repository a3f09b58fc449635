//! Siege towers in an assault: where they go, and where they build.

use super::{Battle, Unit};
use crate::engine::event::{Observer, SideIndex, UnitId};
use crate::rules::dma::battle::building::Work;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::space::grid::{Cell, Ways};

impl<O: Observer> Battle<'_, O> {
    /// House: building comes before all else.
    #[inline(never)]
    pub(super) fn try_to_build(&mut self, id: UnitId) -> bool {
        let Some(work) = self.notes[id.index()].work.or_else(|| self.begin_work(id)) else { return false };
        self.work_on(id, work);
        true
    }

    /// Rulebook: on a cell of negative height a tower always builds a bridge. House: beside a wall it builds a ramp.
    fn begin_work(&mut self, id: UnitId) -> Option<Work> {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let wall = if self.field.height(cell) < 0 {
            None
        } else {
            let search = self.choose_route(id, troop, cell)?;
            Some(self.walls_ahead(search, cell).preferring(Ways::STRAIGHT).draw(&mut self.dice)?)
        };
        // The tower will soon be a way through, so friends should wait for it and not walk round.
        self.standing.remove(cell);
        Some(Work { steps_left: self.game.constants.build_steps as u16, wall })
    }

    /// House: a tower can enter a ditch of any depth. So as not to be spent in vain it takes a ramp
    /// or dry ground where that is as good, and follows a tower ahead sooner than pass it.
    pub(super) fn ways_for_tower(&self, search: usize, cell: Cell) -> Ways {
        let ahead = self.ahead(search, cell);
        let vacant = self.crowd.around(cell).vacant();
        let ditches = self.ditches(cell);
        let open = ahead & vacant & (self.field.links(cell) | ditches);
        if !self.walls_ahead(search, cell).is_empty() {
            Ways::NONE
        } else if (ahead & self.towers_beside(cell, self.searches[search].route.side)).is_empty() {
            open.preferring(!ditches).preferring(self.ramps(cell))
        } else {
            open & !ditches & Ways::STRAIGHT
        }
    }

    /// House: a unit with nowhere to go steps out of a siege tower's way.
    pub(super) fn make_way_for_towers(&mut self, id: UnitId, free: Ways) {
        let Unit { troop, cell, .. } = &self.units[id.index()];
        let grid = self.field.grid;
        if self.game.field_keys.assault && !self.towers_beside(*cell, troop.side).is_empty() {
            let clear = free.keeping(|way| self.towers_beside(grid.step(*cell, way), troop.side).is_empty());
            if let Some(way) = free.preferring(clear).draw(&mut self.dice) {
                self.step_aside(id, way);
            }
        }
    }

    /// The walls between a tower and the enemy, unless a ramp leads over them already.
    fn walls_ahead(&self, search: usize, cell: Cell) -> Ways {
        let ahead = self.ahead(search, cell);
        if (ahead & self.ramps(cell)).is_empty() {
            ahead & !self.field.links(cell) & !self.ditches(cell)
        } else {
            Ways::NONE
        }
    }

    fn towers_beside(&self, cell: Cell, side: SideIndex) -> Ways {
        let is_tower = |way| self.unit_on(self.field.grid.step(cell, way)).troop.algorithm == Algorithm::SiegeTower;
        self.crowd.around(cell).of(side).keeping(is_tower)
    }

    fn ramps(&self, cell: Cell) -> Ways {
        Ways::ALL.keeping(|way| self.field.is_ramp(self.field.grid.step(cell, way)))
    }

    fn ahead(&self, search: usize, cell: Cell) -> Ways {
        self.searches[search].wave.nearer(cell, self.field.neighbours(cell))
    }

    fn ditches(&self, cell: Cell) -> Ways {
        let is_ditch = |next| self.field.height(next) < 0 && !self.field.is_water(next);
        Ways::ALL.keeping(|way| is_ditch(self.field.grid.step(cell, way)))
    }
}
