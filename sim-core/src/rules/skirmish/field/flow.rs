//! The quickest way to a goal: round rivers, cliffs and walls, and round slow ground where that pays.

use super::{Field, Gait};
use crate::engine::point::Point;
use crate::rules::skirmish::constants::Constants;

const UNREACHED: u32 = u32::MAX;
/// How many tiles ahead a figure looks for a corner to cut.
const LOOK_AHEAD: usize = 16;
/// The costs of crossing a tile of open ground straight and diagonally.
const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;
/// No tile costs more than this many of open ground, however slow it is.
const SLOWEST: u32 = 16;
/// A search keeps a list of tiles for each cost that it can have found and not yet reached.
const PENDING_COSTS: usize = (SLOWEST * DIAGONAL + 1).next_power_of_two() as usize;

/// The cost of the way from each tile to the nearest goal.
pub(crate) struct Flow {
    /// The tiles, in rows, within a frame that nobody can enter.
    costs: Vec<u32>,
    /// What crossing each of those tiles straight costs; 0 if it is impassable.
    tolls: Vec<u32>,
    across: usize,
}

impl Flow {
    pub fn new(field: &Field, gait: Gait, constants: &Constants, goals: impl Iterator<Item = Point>) -> Self {
        let across = field.columns.tiles() + 2;
        let mut tolls = vec![0; across * (field.rows.tiles() + 2)];
        for (tiles, tolls) in field.tiles.chunks(across - 2).zip(tolls[across + 1..].chunks_mut(across)) {
            let mut column = 0;
            for run in tiles.chunk_by(|one, next| one == next) {
                let toll = gait.cost_on(run[0], STRAIGHT.into(), constants).unwrap_or(0);
                tolls[column..][..run.len()].fill(toll.min((SLOWEST * STRAIGHT).into()) as u32);
                column += run.len();
            }
        }
        let mut flow = Self { costs: vec![UNREACHED; tolls.len()], tolls, across };
        let mut starts = Vec::new();
        for goal in goals {
            // A goal on the bank is not in the river, and so cannot be reached from the other bank.
            let surface = field.surface(goal);
            for tile in field.tiles_at(goal) {
                let cell = flow.cell_of(tile);
                if flow.costs[cell] == UNREACHED && (field.tiles[tile] == surface || flow.tolls[cell] > 0) {
                    flow.costs[cell] = 0;
                    starts.push(cell);
                }
            }
        }
        flow.spread(starts);
        flow
    }

    /// Dijkstra's search, with a list for each cost in place of a heap.
    fn spread(&mut self, starts: Vec<usize>) {
        let mut pending = [const { Vec::new() }; PENDING_COSTS];
        let mut waiting = starts.len();
        pending[0] = starts;
        let mut cost = 0;
        while waiting > 0 {
            while let Some(cell) = pending[cost as usize % PENDING_COSTS].pop() {
                waiting -= 1;
                if self.costs[cell] < cost {
                    continue;
                }
                for (next, toll) in self.steps_from(cell) {
                    if toll > 0 && cost + toll < self.costs[next] {
                        self.costs[next] = cost + toll;
                        pending[(cost + toll) as usize % PENDING_COSTS].push(next);
                        waiting += 1;
                    }
                }
            }
            cost += 1;
        }
    }

    /// The cells round `cell`, each with the toll for stepping there, or 0. No step cuts an impassable corner. The
    /// list is its own mirror image when reversed.
    #[inline(always)]
    fn steps_from(&self, cell: usize) -> [(usize, u32); 8] {
        let [west, south, north, east] =
            [cell - 1, cell - self.across, cell + self.across, cell + 1].map(|next| (next, self.tolls[next]));
        let between = |one: (usize, u32), other: (usize, u32)| {
            let next = one.0 + other.0 - cell;
            (next, if one.1 > 0 && other.1 > 0 { self.tolls[next] * DIAGONAL / STRAIGHT } else { 0 })
        };
        let [south_west, north_west] = [between(south, west), between(north, west)];
        [west, south_west, north_west, south, north, between(south, east), between(north, east), east]
    }

    fn cell_of(&self, tile: usize) -> usize {
        tile + 2 * (tile / (self.across - 2)) + self.across + 1
    }

    /// The cost of the way from `from` to the nearest goal, as millimetres of open ground; `None` if there is no way.
    pub fn distance(&self, field: &Field, from: Point) -> Option<i32> {
        let cost = self.costs[self.best_cell(field, from, 1)];
        (cost != UNREACHED).then(|| cost as i32 * field.tile_mm / STRAIGHT as i32)
    }

    /// The farthest place on the way to which a straight line is as quick as the way.
    /// `hand` (1 or -1) settles ties, so that the caller can draw them by lot.
    pub fn waypoint(&self, field: &Field, from: Point, gait: Gait, constants: &Constants, hand: i32) -> Option<Point> {
        let downhill = |&cell: &usize| {
            let mut steps = self.steps_from(cell);
            if hand < 0 {
                steps.reverse();
            }
            let open = steps.into_iter().filter(|&(next, toll)| toll > 0 && self.costs[next] < self.costs[cell]);
            open.min_by_key(|&(next, toll)| self.costs[next] + toll).map(|(next, _)| next)
        };
        let start = self.best_cell(field, from, hand);
        let path: Vec<_> = std::iter::successors(Some(start), downhill).skip(1).take(LOOK_AHEAD).collect();
        path.iter().rev().find_map(|&cell| {
            let place = field.centre_of((cell / self.across - 1) * (self.across - 2) + cell % self.across - 1);
            let slack = self.tolls[start] + self.tolls[cell];
            let way_mm = (self.costs[start] - self.costs[cell] + slack) as i32 * field.tile_mm / STRAIGHT as i32;
            let cost_mm = field.cost_mm(from, place, gait, constants)?;
            (cost_mm <= way_mm || cell == path[0]).then_some(place)
        })
    }

    /// Of the cells that touch `at`, the nearest to a goal.
    fn best_cell(&self, field: &Field, at: Point, hand: i32) -> usize {
        let mut cells = field.tiles_at(at).map(|tile| self.cell_of(tile));
        if hand < 0 {
            cells.reverse();
        }
        cells.into_iter().fold(cells[0], |best, cell| if self.costs[cell] < self.costs[best] { cell } else { best })
    }
}
