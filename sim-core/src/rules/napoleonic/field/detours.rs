//! Ways round water of any shape.
//!
//! The table is cut into sectors, and each piece of dry ground within a sector is a zone. A way leads first to the zone
//! of its goal, by distances that all battles share, and then through that zone.

use std::collections::VecDeque;
use std::sync::OnceLock;

use super::tiles::{NONE, Tiles, Tiling};
use crate::engine::ground::Surface;
use crate::engine::point::Point;

/// How many sectors lie between the middle of the table and each edge.
const SECTORS: i64 = 4;

pub(super) struct Detours {
    /// For each tile, the piece of dry ground that it is part of.
    lands: Vec<u32>,
    zones: Vec<u32>,
    /// For each zone, every tile's distance from it; worked out when first needed.
    distances: Vec<OnceLock<Vec<u32>>>,
}

impl Detours {
    pub fn new(tiles: &Tiles) -> Self {
        let sector = |tile: usize| {
            let along = |axis: Tiling, tile: i64| {
                let offset = axis.offset_from_middle(tile);
                offset.signum() + offset * SECTORS / axis.tiles
            };
            let [x, y] = tiles.column_and_row(tile);
            (along(tiles.across, x), along(tiles.along, y))
        };
        let is_dry = |surface| surface != Surface::Water;
        let (lands, _) = tiles.pieces(is_dry, |_, _| true);
        let (zones, count) = tiles.pieces(is_dry, |one, other| sector(one) == sector(other));
        Self { lands, zones, distances: (0..count).map(|_| OnceLock::new()).collect() }
    }

    pub fn joins(&self, one: usize, other: usize) -> bool {
        self.lands[one] != NONE && self.lands[one] == self.lands[other]
    }

    /// The centres of the first `count` tiles on the way between two that are joined.
    pub fn way(&self, tiles: &Tiles, from: usize, goal: usize, count: usize) -> Vec<Point> {
        let zone = self.zones[goal];
        let is_in_zone = |tile: usize| self.zones[tile] == zone;
        let within_zone;
        let distances = if is_in_zone(from) {
            within_zone = spread(tiles, [goal], is_in_zone);
            &within_zone
        } else {
            self.distances[zone as usize].get_or_init(|| {
                let sources = (0..self.zones.len()).filter(|&tile| is_in_zone(tile));
                spread(tiles, sources, |tile| self.lands[tile] != NONE)
            })
        };
        let nearer = |&tile: &usize| {
            tiles.neighbours(tile).filter(|&next| distances[next] < distances[tile]).min_by_key(|&next| {
                let left = tiles.centre(next) - tiles.centre(goal);
                (left.dot(left), tiles.remoteness(next))
            })
        };
        std::iter::successors(nearer(&from), nearer).take(count).map(|tile| tiles.centre(tile)).collect()
    }
}

/// Every tile's distance from the nearest of `sources`, in steps over open tiles.
fn spread(tiles: &Tiles, sources: impl IntoIterator<Item = usize>, is_open: impl Fn(usize) -> bool) -> Vec<u32> {
    let mut distances = vec![NONE; tiles.surfaces.len()];
    let mut queue = VecDeque::from_iter(sources);
    for &source in &queue {
        distances[source] = 0;
    }
    while let Some(tile) = queue.pop_front() {
        for next in tiles.neighbours(tile) {
            if distances[next] == NONE && is_open(next) {
                distances[next] = distances[tile] + 1;
                queue.push_back(next);
            }
        }
    }
    distances
}
