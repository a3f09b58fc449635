//! Moving along a route. All of it is house rules.

use super::Battle;
use crate::engine::event::{Observer, UnitId};
use crate::rules::dma::setup::keys::Algorithm;
use crate::rules::dma::setup::troops::{Goal, Troop};
use crate::rules::dma::space::grid::{Cell, Ways};
use crate::rules::dma::space::wave::Slope;

impl<O: Observer> Battle<'_, O> {
    /// Moves up to `speed` cells. `free` are the ways to adjacent, empty cells.
    #[inline]
    pub(super) fn advance(&mut self, id: UnitId, troop: &Troop, start: Cell, free: Ways) {
        // Only a tower can leave by a way that is not free to others.
        if free.is_empty() && troop.algorithm != Algorithm::SiegeTower {
            return;
        }
        let Some(search) = self.choose_route(id, troop, start) else {
            self.standing.insert(start);
            return self.make_way_for_towers(id, free);
        };
        let slope = self.searches[search].wave.slope(start, free);
        let Some(mut cell) = self.next_cell(troop, search, start, slope.nearer) else {
            return self.queue(id, search, slope, free);
        };
        if troop.stats.speed > 1 {
            cell = self.go_on(id, search, start, cell);
        }
        self.move_to(id, cell);
        if self.last_action_step != self.step {
            self.note_progress(id, self.searches[search].wave.distance(cell));
        }
    }

    /// Where a move ends that has begun by going from `previous` to `cell`.
    #[inline(never)]
    fn go_on(&mut self, id: UnitId, search: usize, mut previous: Cell, mut cell: Cell) -> Cell {
        let troop = self.units[id.index()].troop;
        for _ in 1..self.speed_of(id) {
            if self.move_ends(troop, search, previous, cell) {
                break;
            }
            let free = self.field.links(cell) & self.crowd.around(cell).vacant();
            let nearer = self.searches[search].wave.slope(cell, free).nearer;
            let Some(next) = self.next_cell(troop, search, cell, nearer) else { break };
            previous = cell;
            cell = next;
        }
        cell
    }

    /// Of equally good cells the straightest, and among those one by lot.
    #[inline(always)]
    fn next_cell(&mut self, troop: &Troop, search: usize, cell: Cell, nearer: Ways) -> Option<Cell> {
        let ways = match troop.algorithm {
            Algorithm::Advance | Algorithm::Hunt | Algorithm::Hold => nearer,
            _ => self.ways_by_algorithm(troop, search, cell, nearer),
        };
        let way = ways.preferring(Ways::STRAIGHT).draw(&mut self.dice)?;
        Some(self.field.grid.step(cell, way))
    }

    #[inline(never)]
    fn ways_by_algorithm(&mut self, troop: &Troop, search: usize, cell: Cell, nearer: Ways) -> Ways {
        let grid = self.field.grid;
        match troop.algorithm {
            Algorithm::SiegeTower => self.ways_for_tower(search, cell),
            Algorithm::Skirmish => nearer.keeping(|way| !self.would_back_away(troop, grid.step(cell, way))),
            Algorithm::Flank => nearer
                .preferring(self.searches[search].line.map_or(Ways::NONE, |line| line.outward(grid.position(cell)))),
            Algorithm::Advance | Algorithm::Hunt | Algorithm::Hold => nearer,
        }
    }

    /// A move ends on a cell of another height, or once the unit's target is in reach.
    fn move_ends(&self, troop: &Troop, search: usize, previous: Cell, cell: Cell) -> bool {
        let search = &self.searches[search];
        self.field.height(cell) != self.field.height(previous)
            || match search.route.goal {
                Goal::Units(quarry) => self.is_in_reach(troop, cell, quarry),
                Goal::EnemyRear => search.line.is_some_and(|line| line.is_passed(self.field.grid.position(cell))),
            }
    }

    /// A unit with no better cell waits its turn, and in the end steps aside to an equally good one.
    #[inline]
    fn queue(&mut self, id: UnitId, search: usize, slope: Slope, free: Ways) {
        let unit = &mut self.units[id.index()];
        let troop = unit.troop;
        let cell = unit.cell;
        let wave = &self.searches[search].wave;
        // Neither a skirmisher keeping its distance nor a unit that cannot hurt its neighbour will make way.
        let has_arrived = !slope.nearer.is_empty() || (troop.stats.melee_attack == 0 && wave.distance(cell) <= 1);
        if has_arrived && troop.algorithm != Algorithm::SiegeTower {
            return self.standing.insert(cell);
        }
        self.standing.remove(cell);
        unit.queued = unit.queued.saturating_add(1);
        if i32::from(unit.queued) > self.game.constants.patience_steps
            && troop.algorithm != Algorithm::SiegeTower
            && let Some(way) = (wave.level(cell, slope) & free).preferring(Ways::STRAIGHT).draw(&mut self.dice)
        {
            self.move_to(id, self.field.grid.step(cell, way));
        }
    }

    /// A unit has come closer if it is nearer its goal than at any time since somebody last
    /// attacked, built or arrived. So an endless chase is a stalemate, and a long detour is not.
    #[inline]
    fn note_progress(&mut self, id: UnitId, distance: u32) {
        let unit = &mut self.units[id.index()];
        if distance < unit.closest || unit.closest_since != self.last_action_step {
            unit.closest = distance;
            unit.closest_since = self.last_action_step;
            self.last_progress_step = self.step;
        }
    }
}
