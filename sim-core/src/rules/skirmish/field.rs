//! The table: what lies where, and what it does to movement and sight.

use std::sync::Arc;

use super::constants::Constants;
use super::setup::keys::FieldKeys;
use crate::engine::ground::{Ground, Surface, Tile};
use crate::engine::point::Point;

/// Figures stand anywhere, but ground is laid out in tiles of a quarter step.
const TILES_PER_STEP: i32 = 4;
/// Movement is costed in thousandths of a millimetre, so that rounding does not add up.
const FINE: i64 = 1000;
/// A wall covers those who are within this many tiles behind it.
const WALL_COVER_TILES: i32 = 3;

/// A clone shares its tiles until a wall is breached.
#[derive(Clone, Debug)]
pub(super) struct Field {
    /// The north-east corner.
    pub size: Point,
    pub tile_mm: i32,
    pub across: usize,
    pub tiles: Arc<[Surface]>,
    /// Nothing but open ground.
    pub is_bare: bool,
}

/// How a figure gets about in one turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gait {
    /// Its move on open ground.
    pub pace_mm: i32,
    /// A rider, a vehicle or a machine.
    pub is_cavalry: bool,
}

impl Gait {
    /// Rulebook: rivers, seas and swamps are impassable, and so are steep hills for cavalry.
    pub fn can_enter(self, surface: Surface) -> bool {
        match surface {
            Surface::Water | Surface::Swamp | Surface::Wall | Surface::Gate => false,
            Surface::SteepHill => !self.is_cavalry,
            _ => true,
        }
    }

    /// How far it gets in a whole turn on this ground. Reading: any move on a hill is a climb.
    fn pace_on(self, surface: Surface, constants: &Constants) -> i64 {
        let pace = i64::from(self.pace_mm) * FINE;
        match surface {
            _ if !self.can_enter(surface) => 0,
            Surface::Forest => constants.forest_pace.of(pace),
            Surface::Ford | Surface::Rubble => constants.ford_pace.of(pace),
            Surface::GentleHill if self.is_cavalry => constants.gentle_hill_cavalry_pace.of(pace),
            Surface::GentleHill => pace.min(i64::from(constants.gentle_hill_mm) * FINE),
            Surface::SteepHill => pace.min(i64::from(constants.steep_hill_mm) * FINE),
            _ => pace,
        }
    }
}

pub(super) fn is_cover(surface: Surface) -> bool {
    matches!(surface, Surface::Forest | Surface::Village | Surface::Town)
}

pub(super) fn is_fortification(surface: Surface) -> bool {
    matches!(surface, Surface::Wall | Surface::Gate)
}

impl Field {
    pub fn new(keys: &FieldKeys, constants: &Constants) -> Self {
        let tile_mm = constants.melee.measures.step_mm / TILES_PER_STEP;
        let [across, down] = [keys.size.x, keys.size.y].map(|mm| (mm as usize).div_ceil(tile_mm as usize));
        let mut tiles = vec![Surface::Open; across * down];
        // Edges go to the nearest tile, and even a line is one tile thick.
        let span = |from: i32, to: i32, tiles: usize| {
            let [first, end] = [from, to].map(|mm| ((mm + tile_mm / 2) / tile_mm) as usize);
            let first = first.min(tiles - 1);
            first..end.clamp(first + 1, tiles)
        };
        for feature in &keys.features {
            for row in span(feature.south_west.y, feature.north_east.y, down) {
                tiles[row * across..][span(feature.south_west.x, feature.north_east.x, across)].fill(feature.surface);
            }
        }
        let is_bare = tiles.iter().all(|&surface| surface == Surface::Open);
        Self { size: keys.size, tile_mm, across, tiles: tiles.into(), is_bare }
    }

    pub fn contains(&self, at: Point) -> bool {
        self.clamp(at) == at
    }

    pub fn clamp(&self, at: Point) -> Point {
        Point { x: at.x.clamp(0, self.size.x), y: at.y.clamp(0, self.size.y) }
    }

    #[inline]
    pub fn tile_of(&self, at: Point) -> usize {
        let along = |mm: i32, size: i32| (mm.clamp(0, size - 1) / self.tile_mm) as usize;
        along(at.y, self.size.y) * self.across + along(at.x, self.size.x)
    }

    pub fn centre_of(&self, tile: usize) -> Point {
        let middle = |index: usize| index as i32 * self.tile_mm + self.tile_mm / 2;
        self.clamp(Point { x: middle(tile % self.across), y: middle(tile / self.across) })
    }

    /// West, south, north and east.
    pub fn neighbours(&self, tile: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let across = self.across;
        let column = tile % self.across;
        let west = (column > 0).then(|| tile - 1);
        let east = (column + 1 < across).then_some(tile + 1);
        [west, tile.checked_sub(across), Some(tile + across).filter(|&north| north < self.tiles.len()), east]
            .into_iter()
            .flatten()
    }

    #[inline]
    pub fn surface(&self, at: Point) -> Surface {
        self.tiles[self.tile_of(at)]
    }

    /// Goes straight toward `to` for `move_mm` of open ground. Returns where that ends, and the move left over.
    #[inline]
    pub fn travel(&self, from: Point, to: Point, move_mm: i32, gait: Gait, constants: &Constants) -> (Point, i32) {
        let way = to - from;
        let length = (to - from).length();
        if self.is_bare {
            return if length <= move_mm { (to, move_mm - length) } else { (from + way.scaled(move_mm, length), 0) };
        }
        let mut done = 0;
        let mut left = i64::from(move_mm) * FINE;
        let open_pace = i64::from(gait.pace_mm.max(1)) * FINE;
        for (next, surface) in self.along(from, to) {
            let pace = gait.pace_on(surface, constants);
            let affordable = done + (left * pace / open_pace / FINE) as i32;
            if affordable < next {
                let end = from + way.scaled(affordable, length);
                let reached = if gait.can_enter(self.surface(end)) { affordable } else { done };
                return (from + way.scaled(reached, length), 0);
            }
            left -= i64::from(next - done) * FINE * open_pace / pace;
            done = next;
        }
        (to, (left / FINE) as i32)
    }

    #[inline]
    pub fn is_clear(&self, from: Point, to: Point, gait: Gait) -> bool {
        self.is_bare || self.along(from, to).all(|(_, surface)| gait.can_enter(surface))
    }

    /// Rulebook: 6 steps in the open, 3 in town or forest. Reading: a village's
    /// houses hide what is behind them, and among them it is as in a town.
    #[inline]
    pub fn sees(&self, from: Point, to: Point, constants: &Constants) -> bool {
        if self.is_bare || !from.is_within(constants.open_sight_mm.max(constants.covered_sight_mm), to) {
            return from.is_within(constants.open_sight_mm, to);
        }
        let is_in_village = [from, to].iter().any(|&end| self.surface(end) == Surface::Village);
        let mut is_covered = is_cover(self.surface(from));
        for (_, surface) in self.along(from, to) {
            if surface == Surface::Village && !is_in_village {
                return false;
            }
            is_covered |= is_cover(surface);
        }
        from.is_within(if is_covered { constants.covered_sight_mm } else { constants.open_sight_mm }, to)
    }

    /// Rulebook: 4 steps in the open.
    pub fn hears(&self, from: Point, to: Point, constants: &Constants) -> bool {
        let is_covered = !self.is_bare && (is_cover(self.surface(from)) || is_cover(self.surface(to)));
        from.is_within(if is_covered { constants.covered_hearing_mm } else { constants.open_hearing_mm }, to)
    }

    /// House: trees and houses give cover to those among them, and a wall to those within three tiles behind it.
    pub fn gives_cover(&self, target: Point, shooter: Point) -> bool {
        let mut near_target = self.along(target, shooter).take_while(|&(mm, _)| mm <= WALL_COVER_TILES * self.tile_mm);
        !self.is_bare && (is_cover(self.surface(target)) || near_target.any(|(_, surface)| is_fortification(surface)))
    }

    /// House: nobody strikes across a wall, however thin.
    #[inline]
    pub fn is_walled_off(&self, from: Point, to: Point) -> bool {
        !self.is_bare && self.along(from, to).any(|(_, surface)| is_fortification(surface))
    }

    pub fn ground(&self, step_mm: i32) -> Ground {
        let tiles = self.tiles.iter().map(|&surface| Tile { height: 0, surface }).collect();
        Ground {
            width: self.across,
            length: self.tiles.len() / self.across,
            tile_size: self.tile_mm,
            measure: step_mm,
            tiles,
        }
    }

    /// The ground at every half tile of the way, the end included, with the distance to it.
    fn along(&self, from: Point, to: Point) -> impl Iterator<Item = (i32, Surface)> {
        let way = to - from;
        let length = (to - from).length();
        let stride = self.tile_mm / 2;
        let distances = (1..(length + stride - 1) / stride + 1).map(move |index| length.min(index * stride));
        distances.map(move |mm| (mm, self.surface(from + way.scaled(mm, length))))
    }
}
