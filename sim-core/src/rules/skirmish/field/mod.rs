//! The table: what lies where, and what it does to movement.

pub(super) mod flow;
pub(super) mod place_index;
mod sight;
mod tiling;

use std::sync::Arc;

use self::tiling::Tiling;
use super::constants::Constants;
use crate::engine::ground::{Ground, Surface, Tile};
use crate::engine::point::Point;
use crate::scenario::map::Feature;

/// Figures stand anywhere, but ground is laid out in tiles of a quarter step.
const TILES_PER_STEP: i32 = 4;
/// Movement is costed in thousandths of a millimetre, so that rounding does not add up.
const FINE: i64 = 1000;

/// The table's ground. Each battle has a clone, which shares its tiles until a wall is breached.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// The north-east corner.
    pub size: Point,
    pub tile_mm: i32,
    columns: Tiling,
    rows: Tiling,
    pub tiles: Arc<[Surface]>,
    /// For each corner of a tile, how many tiles to the south-west of it are not open ground.
    features_before: Arc<[u32]>,
    /// Whether the whole table is open ground.
    pub is_bare: bool,
    pub has_hills: bool,
}

/// How a figure gets about in one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gait {
    /// The figure's move on open ground.
    pub pace_mm: i32,
    /// True for a rider, and also for a vehicle or a machine.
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

    /// How far the figure gets in a whole turn on `surface`, in `FINE` parts. Reading: any move on a hill is a climb.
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

    /// How much open ground takes as long to cross as `length` of `surface`; `None` if that is impassable.
    fn cost_on(self, surface: Surface, length: i64, constants: &Constants) -> Option<i64> {
        let gait = Self { pace_mm: self.pace_mm.max(1), ..self };
        (length * i64::from(gait.pace_mm) * FINE).checked_div(gait.pace_on(surface, constants))
    }
}

pub(crate) fn is_cover(surface: Surface) -> bool {
    matches!(surface, Surface::Forest | Surface::Village | Surface::Town)
}

pub(crate) fn is_houses(surface: Surface) -> bool {
    matches!(surface, Surface::Village | Surface::Town)
}

/// Ranks the surfaces that meet at an edge between tiles; the least has it. House: a feature's edge belongs to it on
/// every side, unless the feature bars somebody's way.
fn claim_to_edge(surface: Surface) -> (u8, Surface) {
    let claim = match surface {
        Surface::Open => 1,
        Surface::SteepHill => 2,
        Surface::Water | Surface::Swamp | Surface::Wall | Surface::Gate => 3,
        _ => 0,
    };
    (claim, surface)
}

fn count_features_before(tiles: &[Surface], across: usize) -> Arc<[u32]> {
    let mut counts = vec![0; across + 1];
    for row in tiles.chunks(across) {
        let mut in_row = 0;
        counts.push(0);
        for &surface in row {
            in_row += u32::from(surface != Surface::Open);
            counts.push(counts[counts.len() - across - 1] + in_row);
        }
    }
    counts.into()
}

pub(crate) fn is_fortification(surface: Surface) -> bool {
    matches!(surface, Surface::Wall | Surface::Gate)
}

impl Field {
    pub fn new(size: Point, features: &[Feature], constants: &Constants) -> Self {
        let tile_mm = constants.melee.measures.step_mm / TILES_PER_STEP;
        let [columns, rows] = [size.x, size.y].map(|mm| Tiling::new(mm, tile_mm));
        let across = columns.tiles();
        let mut tiles = vec![Surface::Open; across * rows.tiles()];
        for feature in features {
            for row in rows.span(feature.south_west.y, feature.north_east.y) {
                tiles[row * across..][columns.span(feature.south_west.x, feature.north_east.x)].fill(feature.surface);
            }
        }
        let is_bare = tiles.iter().all(|&surface| surface == Surface::Open);
        let features_before = if is_bare { Arc::default() } else { count_features_before(&tiles, across) };
        let has_hills = tiles.iter().any(|surface| matches!(surface, Surface::GentleHill | Surface::SteepHill));
        Self { size, tile_mm, columns, rows, tiles: tiles.into(), features_before, is_bare, has_hills }
    }

    pub fn contains(&self, at: Point) -> bool {
        self.clamp(at) == at
    }

    /// Whether `at` is on the table, and on ground that `gait` can enter.
    pub fn has_footing(&self, at: Point, gait: Gait) -> bool {
        self.contains(at) && gait.can_enter(self.surface(at))
    }

    pub fn clamp(&self, at: Point) -> Point {
        Point { x: at.x.clamp(0, self.size.x), y: at.y.clamp(0, self.size.y) }
    }

    /// The tiles that touch a point: one four times over, unless it lies on an edge.
    #[inline]
    pub fn tiles_at(&self, at: Point) -> [usize; 4] {
        let [west, east] = self.columns.tiles_at(at.x);
        let [south, north] = self.rows.tiles_at(at.y).map(|row| row * self.columns.tiles());
        [south + west, south + east, north + west, north + east]
    }

    pub fn centre_of(&self, tile: usize) -> Point {
        let across = self.columns.tiles();
        Point { x: self.columns.middle_of(tile % across), y: self.rows.middle_of(tile / across) }
    }

    /// The tiles beside `tile`, in the order west, south, north, east.
    pub fn neighbours(&self, tile: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let across = self.columns.tiles();
        let column = tile % across;
        let west = (column > 0).then(|| tile - 1);
        let east = (column + 1 < across).then_some(tile + 1);
        [west, tile.checked_sub(across), Some(tile + across).filter(|&north| north < self.tiles.len()), east]
            .into_iter()
            .flatten()
    }

    #[inline]
    pub fn surface(&self, at: Point) -> Surface {
        let [first, others @ ..] = self.tiles_at(at).map(|tile| self.tiles[tile]);
        if others == [first; 3] {
            return first;
        }
        others.into_iter().map(claim_to_edge).fold(claim_to_edge(first), Ord::min).1
    }

    /// Whether the whole rectangle between two corners is open ground, which spares tracing a line across it.
    #[inline]
    pub fn is_open_between(&self, a: Point, b: Point) -> bool {
        self.is_bare || {
            let west = self.columns.tiles_at(a.x.min(b.x))[0];
            let east = self.columns.tiles_at(a.x.max(b.x))[1] + 1;
            let south = self.rows.tiles_at(a.y.min(b.y))[0];
            let north = self.rows.tiles_at(a.y.max(b.y))[1] + 1;
            let before = |column: usize, row: usize| self.features_before[row * (self.columns.tiles() + 1) + column];
            before(east, north) + before(west, south) == before(west, north) + before(east, south)
        }
    }

    /// Goes straight toward `to` for `move_mm` of open ground. Returns where that ends, and the move left over.
    #[inline]
    pub fn travel(&self, from: Point, to: Point, move_mm: i32, gait: Gait, constants: &Constants) -> (Point, i32) {
        let way = to - from;
        let length = (to - from).length();
        if self.is_open_between(from, to) {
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
    /// Whether `gait` can enter all the ground on the straight way between two places.
    pub fn is_clear(&self, from: Point, to: Point, gait: Gait) -> bool {
        self.is_open_between(from, to) || self.along(from, to).all(|(_, surface)| gait.can_enter(surface))
    }

    /// What the straight way between two places costs, as millimetres of open ground; `None` if it is barred.
    pub fn cost_mm(&self, from: Point, to: Point, gait: Gait, constants: &Constants) -> Option<i32> {
        if self.is_open_between(from, to) {
            return Some((to - from).length());
        }
        let (mut done, mut cost) = (0, 0);
        for (next, surface) in self.along(from, to) {
            cost += gait.cost_on(surface, (next - done).into(), constants)?;
            done = next;
        }
        Some(cost.min(i64::from(i32::MAX / 2)) as i32)
    }

    /// Places across the table at `y`, on all the tiles there that `gait` can enter.
    pub fn row(&self, y: i32, gait: Gait) -> impl Iterator<Item = Point> {
        let row = (0..=self.size.x).step_by(self.tile_mm as usize / 2).map(move |x| Point { x, y });
        row.filter(move |&at| gait.can_enter(self.surface(at)))
    }

    pub fn ground(&self, step_mm: i32) -> Ground {
        let width = self.columns.tiles();
        let middle = |index: usize| index as i32 * self.tile_mm + self.tile_mm / 2;
        let drawn = |tile: usize| Tile {
            height: 0,
            surface: self.surface(Point { x: middle(tile % width), y: middle(tile / width) }),
        };
        let tiles = (0..self.tiles.len()).map(drawn).collect();
        Ground { width, length: self.rows.tiles(), tile_size: self.tile_mm, measure: step_mm, tiles }
    }

    /// The ground at every half tile from each end to the middle, with the distance to the nearer end. The result is
    /// the same whichever end is given first, so sight is mutual.
    pub fn between(&self, a: Point, b: Point) -> impl Iterator<Item = (i32, Surface)> {
        let length = (b - a).length();
        let distances = (0..length / 2).step_by(self.tile_mm as usize / 2).chain([length / 2]);
        distances.flat_map(move |mm| {
            let inward = (b - a).scaled(mm, length);
            [(mm, self.surface(a + inward)), (mm, self.surface(b - inward))]
        })
    }

    /// The ground at every half tile of the way, the end included, with the distance to it.
    pub fn along(&self, from: Point, to: Point) -> impl Iterator<Item = (i32, Surface)> {
        let way = to - from;
        let length = (to - from).length();
        let stride = self.tile_mm / 2;
        let distances = (1..(length + stride - 1) / stride + 1).map(move |index| length.min(index * stride));
        distances.map(move |mm| (mm, self.surface(from + way.scaled(mm, length))))
    }
}
