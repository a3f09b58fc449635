//! The way round rivers, cliffs and walls, for a figure that cannot go straight.

use super::field::{Field, Gait};
use crate::engine::point::Point;

const UNREACHED: u32 = u32::MAX;
/// How many tiles ahead a figure looks for a corner to cut.
const LOOK_AHEAD: usize = 16;

/// Each tile's distance from the nearest goal, in straight steps from tile to tile.
pub(super) struct Flow {
    distances: Vec<u32>,
}

impl Flow {
    pub fn new(field: &Field, gait: Gait, goals: impl Iterator<Item = Point>) -> Self {
        let mut distances = vec![UNREACHED; field.tiles.len()];
        let mut queue: Vec<_> = goals.map(|goal| field.tile_of(goal)).collect();
        for &tile in &queue {
            distances[tile] = 0;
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

    /// In millimetres; `None` if there is no way.
    pub fn distance(&self, field: &Field, from: Point) -> Option<i32> {
        let tiles = self.distances[field.tile_of(from)];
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
            std::iter::successors(Some(field.tile_of(from)), downhill).skip(1).take(LOOK_AHEAD).collect();
        path.iter().rev().map(|&tile| field.centre_of(tile)).find(|&point| field.is_clear(from, point, gait))
    }
}
