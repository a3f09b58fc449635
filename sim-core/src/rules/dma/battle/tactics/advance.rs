//! Moving along a route. All of it is house rules.

use super::Battle;
use crate::engine::event::{Observer, UnitId};
use crate::rules::dma::battle::movement::Stride;
use crate::rules::dma::setup::keys::Algorithm;
use crate::rules::dma::setup::troops::{Goal, Troop};
use crate::rules::dma::space::grid::{Cell, Way, Ways};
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
        let Some(way) = self.next_way(troop, search, start, slope.nearer) else {
            return self.queue(id, search, slope, free);
        };
        let mut stride = Stride { cell: self.field.grid.step(start, way), way, left: 0, is_hindered: false };
        if troop.stats.speed > 1 || self.field.has_hindrances {
            let Some(whole) = self.whole_move(id, search, way) else { return };
            stride = whole;
        }
        self.finish_move(id, stride);
        if self.last_action_step != self.step {
            self.note_progress(id, self.searches[search].wave.distance(stride.cell));
        }
        self.attack_after_move(id, troop, stride);
    }

    /// A move that begins by going `first`, and ends at the latest when the unit's target is in reach.
    /// `None` if slow ground has left it no move.
    #[inline(never)]
    fn whole_move(&mut self, id: UnitId, search: usize, first: Way) -> Option<Stride> {
        let troop = self.units[id.index()].troop;
        let mut stride = self.begin_move(id, 0);
        if stride.left <= 0 {
            return None;
        }
        self.extend(&mut stride, troop, first);
        while stride.left > 0 && !self.has_come_to_goal(troop, search, stride.cell) {
            let free = self.field.links(stride.cell) & self.crowd.around(stride.cell).vacant();
            let nearer = self.searches[search].wave.slope(stride.cell, free).nearer;
            let Some(way) = self.next_way(troop, search, stride.cell, nearer) else { break };
            self.extend(&mut stride, troop, way);
        }
        Some(stride)
    }

    /// Of equally good cells the straightest, and among those one by lot.
    #[inline(always)]
    fn next_way(&mut self, troop: &Troop, search: usize, cell: Cell, nearer: Ways) -> Option<Way> {
        let ways = match troop.algorithm {
            Algorithm::Advance | Algorithm::Hunt | Algorithm::Hold => nearer,
            _ => self.ways_by_algorithm(troop, search, cell, nearer),
        };
        ways.preferring(Ways::STRAIGHT).draw(&mut self.dice)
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

    fn has_come_to_goal(&self, troop: &Troop, search: usize, cell: Cell) -> bool {
        let search = &self.searches[search];
        match search.route.goal {
            Goal::Units(quarry) => self.is_in_reach(troop, cell, quarry),
            Goal::EnemyRear | Goal::Home => {
                search.line.is_some_and(|line| line.is_passed(self.field.grid.position(cell)))
            }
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
            && let Some(stride) = self.step_aside(id, way)
        {
            self.attack_after_move(id, troop, stride);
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
