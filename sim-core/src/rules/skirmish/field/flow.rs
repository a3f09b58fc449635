//! The way round rivers, cliffs and walls, for a figure that cannot go straight.

use super::{Field, Gait};
use crate::engine::point::Point;

const UNREACHED: u32 = u32::MAX;
/// How many tiles ahead a figure looks for a corner to cut.
const LOOK_AHEAD: usize = 16;

/// Each tile's distance from the nearest goal, in straight steps from tile to tile.
pub(crate) struct Flow {
    distances: Vec<u32>,
}

impl Flow {
    pub fn new(field: &Field, gait: Gait, goals: impl Iterator<Item = Point>) -> Self {
        let mut distances = vec![UNREACHED; field.tiles.len()];
        let mut queue = Vec::with_capacity(field.tiles.len());
        for goal in goals {
            // A goal on the bank is not in the river, and so cannot be reached from the other bank.
            let surface = field.surface(goal);
            for tile in field.tiles_at(goal) {
                if distances[tile] == UNREACHED && (field.tiles[tile] == surface || gait.can_enter(field.tiles[tile])) {
                    distances[tile] = 0;
                    queue.push(tile);
                }
            }
        }
        let mut next = 0;
        while let Some(&tile) = queue.get(next) {
            next += 1;
            for neighbour in field.neighbours(tile) {
                if distances[neighbour] == UNREACHED && gait.can_enter(field.tiles[neighbour]) {
                    distances[neighbour] = distances[tile] + 1;
                    queue.push(neighbour);
                }
            }
        }
        Self { distances }
    }

    /// The length of the way from `from` to the nearest goal, in millimetres; `None` if there is no way.
    pub fn distance(&self, field: &Field, from: Point) -> Option<i32> {
        let tiles = self.distances[self.best_tile(field, from, 1)];
        (tiles != UNREACHED).then(|| tiles as i32 * field.tile_mm)
    }

    /// The farthest place on the way that can be reached in a straight line.
    /// `hand` (1 or -1) settles ties, so that the caller can draw them by lot.
    pub fn waypoint(&self, field: &Field, from: Point, gait: Gait, hand: i32) -> Option<Point> {
        let downhill = |&tile: &usize| {
            let mut nearer = field.neighbours(tile).filter(|&next| self.distances[next] < self.distances[tile]);
            if hand > 0 { nearer.next() } else { nearer.next_back() }
        };
        let path: Vec<_> =
            std::iter::successors(Some(self.best_tile(field, from, hand)), downhill).skip(1).take(LOOK_AHEAD).collect();
        path.iter().rev().map(|&tile| field.centre_of(tile)).find(|&point| field.is_clear(from, point, gait))
    }

    /// Of the tiles that touch `at`, the nearest to a goal.
    fn best_tile(&self, field: &Field, at: Point, hand: i32) -> usize {
        let mut tiles = field.tiles_at(at);
        if hand < 0 {
            tiles.reverse();
        }
        tiles
            .into_iter()
            .fold(tiles[0], |best, tile| if self.distances[tile] < self.distances[best] { tile } else { best })
    }
}
