//! What siege towers build in an assault: bridges and ramps.

use super::Battle;
use crate::engine::event::{Condition, Event, Fate, Observer, UnitId};
use crate::engine::ground::{Surface, Tile};
use crate::rules::dma::space::grid::Way;

/// What a tower is building on its cell.
#[derive(Clone, Copy)]
pub(super) struct Work {
    pub steps_left: u16,
    /// The way to the wall cell that a ramp leans on; a bridge has none.
    pub wall: Option<Way>,
}

impl<O: Observer> Battle<'_, O> {
    /// Spends a tower's turn on one step of building.
    pub(super) fn work_on(&mut self, id: UnitId, mut work: Work) {
        work.steps_left -= 1;
        self.observer.see(Event::Became { unit: id, condition: Condition::Building });
        self.notes[id.index()].work = Some(work);
        self.last_action_step = self.step;
        if work.steps_left == 0 {
            self.finish_work(id, work);
        }
    }

    /// House: building uses the tower up, and it counts as a survivor.
    fn finish_work(&mut self, id: UnitId, work: Work) {
        let cell = self.units[id.index()].cell;
        let grid = self.field.grid;
        let top = work.wall.map(|way| grid.step(cell, way));
        for built in [cell].into_iter().chain(top) {
            let tile = match top {
                Some(_) => Tile { height: self.field.height(built), surface: Surface::Ramp },
                None => Tile { height: self.game.constants.bridge_height, surface: Surface::Bridge },
            };
            self.field.reshape(built, tile);
            self.searches.iter_mut().for_each(|search| search.wave.waive_toll(built));
            self.observer.see(Event::Reshaped { at: grid.position(built), tile });
        }
        // A search that went on over changed links would contradict itself.
        self.forget_searches();
        self.leave(id, Fate::UsedUp);
    }
}
