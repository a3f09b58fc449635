//! Siege towers in an assault: bridges and ramps.

use super::{Battle, Unit};
use crate::engine::event::{Condition, Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::ground::{Surface, Tile};
use crate::rules::dma::setup::keys::Algorithm;
use crate::rules::dma::space::grid::{Cell, Way, Ways};

/// What a tower is building on its cell.
#[derive(Clone, Copy)]
pub(super) struct Work {
    steps_left: u16,
    /// The way to the wall cell that a ramp leans on; a bridge has none.
    wall: Option<Way>,
}

impl<O: Observer> Battle<'_, O> {
    /// House: building comes before all else. True if the tower spent its turn on it.
    #[inline(never)]
    pub(super) fn build(&mut self, id: UnitId) -> bool {
        let Some(mut work) = self.units[id.index()].work.or_else(|| self.begin_work(id)) else { return false };
        work.steps_left -= 1;
        self.observer.see(Event::Became { unit: id, condition: Condition::Building });
        self.units[id.index()].work = Some(work);
        self.last_action_step = self.step;
        if work.steps_left == 0 {
            self.finish_work(id, work);
        }
        true
    }

    /// Rulebook: on a negative cell it always builds a bridge. House: beside a wall, a ramp.
    fn begin_work(&mut self, id: UnitId) -> Option<Work> {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let wall = if self.field.height(cell) < 0 {
            None
        } else {
            let search = self.choose_route(id, troop, cell)?;
            Some(self.walls_ahead(search, cell).preferring(Ways::STRAIGHT).draw(&mut self.dice)?)
        };
        // It will soon be a way through, so friends should wait for it and not walk round.
        self.standing.remove(cell);
        Some(Work { steps_left: self.game.constants.build_steps as u16, wall })
    }

    /// House: building uses the tower up, and it counts as a survivor.
    fn finish_work(&mut self, id: UnitId, work: Work) {
        let (cell, grid) = (self.units[id.index()].cell, self.field.grid);
        let top = work.wall.map(|way| grid.step(cell, way));
        for built in [cell].into_iter().chain(top) {
            let tile = match top {
                Some(_) => Tile { height: self.field.height(built), surface: Surface::Ramp },
                None => Tile { height: self.game.constants.bridge_height, surface: Surface::Bridge },
            };
            self.field.reshape(built, tile);
            self.observer.see(Event::Reshaped { at: grid.position(built), tile });
        }
        // A search that went on over changed links would contradict itself.
        self.searches.iter_mut().for_each(|search| search.forget());
        self.leave(id, Fate::UsedUp);
    }

    /// House: it can enter a ditch of any depth. So as not to be spent in vain it takes a ramp
    /// or dry ground where that is as good, and follows a tower ahead sooner than pass it.
    pub(super) fn ways_for_tower(&self, search: usize, cell: Cell) -> Ways {
        let (ahead, vacant, ditches) = (self.ahead(search, cell), self.crowd.around(cell).vacant(), self.ditches(cell));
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
        let (Unit { troop, cell, .. }, grid) = (&self.units[id.index()], self.field.grid);
        if self.game.field_keys.assault && !self.towers_beside(*cell, troop.side).is_empty() {
            let clear = free.keeping(|way| self.towers_beside(grid.step(*cell, way), troop.side).is_empty());
            if let Some(way) = free.preferring(clear).draw(&mut self.dice) {
                self.move_to(id, grid.step(*cell, way));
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
        self.crowd.around(cell).of(side).keeping(|way| {
            self.units[self.crowd.occupant(self.field.grid.step(cell, way)).index()].troop.algorithm
                == Algorithm::SiegeTower
        })
    }

    fn ramps(&self, cell: Cell) -> Ways {
        Ways::ALL.keeping(|way| self.field.is_ramp(self.field.grid.step(cell, way)))
    }

    fn ahead(&self, search: usize, cell: Cell) -> Ways {
        self.searches[search].wave.slope(cell, self.field.neighbours(cell)).nearer
    }

    fn ditches(&self, cell: Cell) -> Ways {
        Ways::ALL.keeping(|way| self.field.height(self.field.grid.step(cell, way)) < 0)
    }
}
