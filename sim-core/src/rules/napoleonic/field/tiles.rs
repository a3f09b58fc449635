//! The table as tiles. They divide it evenly, and no rounding prefers a direction, so that mirrored ground is the same
//! ground to both sides.

use std::ops::Range;

use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::scenario::map::Feature;

/// The piece of a tile that belongs to none, and the distance of one that cannot be reached.
pub(super) const NONE: u32 = u32::MAX;

/// The tiles along one side of the table.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    mm: i64,
    pub tiles: i64,
}

impl Tiling {
    /// The tiles before and after the place `mm / parts`. They are the same, unless it is on the edge between two.
    fn touching(self, mm: i64, parts: i64) -> [i64; 2] {
        let whole = self.mm * parts;
        let along = mm.clamp(0, whole) * self.tiles;
        let tile = along / whole;
        [(tile - i64::from(along % whole == 0)).max(0), tile.min(self.tiles - 1)]
    }

    /// The edge between tiles that is nearest to `mm`; of two as near, the one toward the middle of the table.
    fn nearest_edge(self, mm: i64, rounds_up_at_middle: bool) -> i64 {
        let rounds_up = 2 * mm < self.mm || (2 * mm == self.mm && rounds_up_at_middle);
        (2 * mm * self.tiles + self.mm - i64::from(!rounds_up)) / (2 * self.mm)
    }

    /// The tiles of a feature. However thin it is, it takes the tiles that its middle touches.
    fn covered(self, from_mm: i32, to_mm: i32) -> Range<i64> {
        let nearest = self.nearest_edge(from_mm.into(), false)..self.nearest_edge(to_mm.into(), true).min(self.tiles);
        let [first, last] = self.touching((from_mm + to_mm).into(), 2);
        if nearest.is_empty() { first..last + 1 } else { nearest }
    }

    /// A tile's distance from the middle of the table, in half tiles, and negative before the middle.
    pub fn offset_from_middle(self, tile: i64) -> i64 {
        2 * tile + 1 - self.tiles
    }

    fn centre_mm(self, tile: i64) -> i32 {
        let from_nearer_end = (self.tiles - self.offset_from_middle(tile).abs()) * self.mm / (2 * self.tiles);
        (if self.offset_from_middle(tile) > 0 { self.mm - from_nearer_end } else { from_nearer_end }) as i32
    }
}

/// Tiles are numbered row by row, from the south-west corner.
pub(super) struct Tiles {
    pub across: Tiling,
    pub along: Tiling,
    pub surfaces: Vec<Surface>,
}

/// Ranks the surfaces that meet at an edge between tiles; the greatest has it. A feature has its own edge, but a bank
/// is dry.
fn claim_to_edge(surface: Surface) -> usize {
    match surface {
        Surface::Water => 0,
        Surface::Open => 1,
        feature => 2 + feature as usize,
    }
}

impl Tiles {
    /// Cuts a table into tiles of at most `tile_mm`, and lays `features` on them.
    pub fn new(size: Point, tile_mm: i32, features: &[Feature]) -> Self {
        let [across, along] =
            [size.x, size.y].map(|mm| Tiling { mm: mm.into(), tiles: ((mm + tile_mm - 1) / tile_mm).into() });
        let mut surfaces = vec![Surface::Open; (across.tiles * along.tiles) as usize];
        for Feature { surface, south_west, north_east } in features {
            for y in along.covered(south_west.y, north_east.y) {
                for x in across.covered(south_west.x, north_east.x) {
                    surfaces[(y * across.tiles + x) as usize] = *surface;
                }
            }
        }
        Self { across, along, surfaces }
    }

    pub fn at(&self, place: Point) -> usize {
        self.between(place, place, 0, 1)
    }

    /// The tile that lies `part / parts` of the way between two places.
    pub fn between(&self, from: Point, to: Point, part: i64, parts: i64) -> usize {
        let mixed = |from: i32, to: i32| i64::from(from) * (parts - part) + i64::from(to) * part;
        let [west, east] = self.across.touching(mixed(from.x, to.x), parts);
        let [south, north] = self.along.touching(mixed(from.y, to.y), parts);
        if west == east && south == north {
            return self.index(west, south);
        }
        let touching = [(west, south), (east, south), (west, north), (east, north)].map(|(x, y)| self.index(x, y));
        let claim = |&tile: &usize| (claim_to_edge(self.surfaces[tile]), -self.remoteness(tile));
        touching.into_iter().max_by_key(claim).expect("there are four")
    }

    /// A tile's distance from the middle of the table, which breaks ties alike for both sides.
    pub fn remoteness(&self, tile: usize) -> i64 {
        let [x, y] = self.column_and_row(tile);
        self.across.offset_from_middle(x).abs() + self.along.offset_from_middle(y).abs()
    }

    pub fn centre(&self, tile: usize) -> Point {
        let [x, y] = self.column_and_row(tile);
        Point { x: self.across.centre_mm(x), y: self.along.centre_mm(y) }
    }

    pub fn neighbours(&self, tile: usize) -> impl Iterator<Item = usize> {
        let [x, y] = self.column_and_row(tile);
        [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            .into_iter()
            .filter(|(x, y)| (0..self.across.tiles).contains(x) && (0..self.along.tiles).contains(y))
            .map(|(x, y)| self.index(x, y))
    }

    /// Numbers the pieces of the ground that `counts` picks, within which neighbours `go_together`. Returns each tile's
    /// piece, and their count.
    pub fn pieces(&self, counts: fn(Surface) -> bool, go_together: impl Fn(usize, usize) -> bool) -> (Vec<u32>, u32) {
        let is_counted = |tile: usize| counts(self.surfaces[tile]);
        let mut pieces = vec![NONE; self.surfaces.len()];
        let mut count = 0;
        for start in (0..pieces.len()).filter(|&tile| is_counted(tile)) {
            if pieces[start] != NONE {
                continue;
            }
            let mut waiting = vec![start];
            while let Some(tile) = waiting.pop() {
                if std::mem::replace(&mut pieces[tile], count) == NONE {
                    waiting.extend(self.neighbours(tile).filter(|&next| is_counted(next) && go_together(tile, next)));
                }
            }
            count += 1;
        }
        (pieces, count)
    }

    pub fn column_and_row(&self, tile: usize) -> [i64; 2] {
        [tile as i64 % self.across.tiles, tile as i64 / self.across.tiles]
    }

    fn index(&self, column: i64, row: i64) -> usize {
        (row * self.across.tiles + column) as usize
    }
}
