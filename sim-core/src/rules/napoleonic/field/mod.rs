//! The table: cover, obstacles, hills and rivers. All are house rules. A unit is where its centre is.

mod detours;
mod obstacles;
mod tiles;

use self::detours::Detours;
use self::obstacles::Outline;
use self::tiles::Tiles;
use super::geometry::{Heading, Way};
use super::{CM, WHOLE};
use crate::engine::ground::{Ground, Surface, Tile};
use crate::engine::point::Point;
use crate::scenario::map::Feature;

/// The most tiles that a table is cut into; a larger table has larger tiles.
const MOST_TILES: i64 = 250_000;
const LEAST_TILE_MM: i32 = 2 * CM;
/// How many tiles ahead a unit looks along a way round water, for a corner to cut.
const LOOKAHEAD: usize = 12;
/// Cover hides nothing that is less than this far inside it.
const EDGE_OF_COVER_MM: i32 = 4 * CM;

pub(super) struct Field {
    /// The north-east corner.
    pub size: Point,
    tile_mm: i32,
    tiles: Tiles,
    is_bare: bool,
    /// `None` if there is no water.
    detours: Option<Detours>,
    obstacles: Vec<Outline>,
}

pub(super) fn is_cover(surface: Surface) -> bool {
    matches!(surface, Surface::Forest | Surface::Village)
}

fn is_obstacle(surface: Surface) -> bool {
    is_cover(surface) || matches!(surface, Surface::Swamp | Surface::Ford)
}

/// The end of a move over the ground.
pub(super) struct Travel {
    pub mm: i32,
    /// What the same time would have covered in the open.
    pub spent_mm: i32,
    pub is_barred: bool,
}

impl Field {
    pub fn new(size: Point, features: &[Feature]) -> Self {
        let area = i64::from(size.x) * i64::from(size.y);
        let tile_mm = (1..)
            .map(|times| times * LEAST_TILE_MM)
            .find(|&mm| area <= MOST_TILES * i64::from(mm).pow(2))
            .unwrap_or(size.x);
        let tiles = Tiles::new(size, tile_mm, features);
        let is_bare = tiles.surfaces.iter().all(|&surface| surface == Surface::Open);
        let detours = tiles.surfaces.contains(&Surface::Water).then(|| Detours::new(&tiles));
        let obstacles = if is_bare { Vec::new() } else { Outline::of_all(&tiles) };
        Self { size, tile_mm, tiles, is_bare, detours, obstacles }
    }

    pub fn contains(&self, at: Point) -> bool {
        (0..=self.size.x).contains(&at.x) && (0..=self.size.y).contains(&at.y)
    }

    pub fn clamp(&self, at: Point) -> Point {
        Point { x: at.x.clamp(0, self.size.x), y: at.y.clamp(0, self.size.y) }
    }

    /// The nearest place that is at least `margin_mm` from every edge, or as far as the table allows.
    pub fn clamp_inside(&self, at: Point, margin_mm: i32) -> Point {
        let inside = |mm: i32, size: i32| mm.clamp(margin_mm.min(size / 2), size - margin_mm.min(size / 2));
        Point { x: inside(at.x, self.size.x), y: inside(at.y, self.size.y) }
    }

    pub fn is_bare(&self) -> bool {
        self.is_bare
    }

    pub fn surface(&self, at: Point) -> Surface {
        if self.is_bare { Surface::Open } else { self.tiles.surfaces[self.tiles.at(at)] }
    }

    /// How far `allowance_mm` takes a unit that wants to go `most_mm`. In obstacles it keeps `obstacle_pace` of its
    /// speed.
    pub fn travel(&self, from: Point, way: Way, allowance_mm: i32, most_mm: i32, obstacle_pace: i32) -> Travel {
        let mut mm = 0;
        let mut spent_mm = 0;
        while mm < most_mm && spent_mm < allowance_mm {
            let stride = if self.is_bare { most_mm } else { (most_mm - mm).min(CM) };
            let surface = self.surface(from + way.times(mm + stride));
            let pace = if is_obstacle(surface) { obstacle_pace } else { WHOLE };
            if surface == Surface::Water || pace == 0 {
                return Travel { mm, spent_mm, is_barred: true };
            }
            // The product needs 64 bits, since `most_mm` may stand for no limit.
            let cost =
                (i64::from(stride) * i64::from(WHOLE) / i64::from(pace)).min((allowance_mm - spent_mm).into()) as i32;
            let gone = if spent_mm + cost < allowance_mm { stride } else { super::part(cost, pace) };
            // A stride that is cut short may end on a corner of water which the whole stride would have cleared.
            if gone < stride && self.surface(from + way.times(mm + gone)) == Surface::Water {
                break;
            }
            mm += gone;
            spent_mm += cost;
        }
        Travel { mm, spent_mm, is_barred: false }
    }

    pub fn crosses_obstacle(&self, from: Point, to: Point) -> bool {
        !self.is_bare && self.along(from, to).any(is_obstacle)
    }

    /// Cover hides what is behind it, though not what stands at its edge; so does a hill, from those below.
    pub fn hides(&self, from: Point, to: Point) -> bool {
        if self.is_bare || from.is_within(2 * EDGE_OF_COVER_MM - 1, to) {
            return false;
        }
        let is_below = || [from, to].iter().all(|&end| self.surface(end) != Surface::GentleHill);
        let margin = Way::along(to - from).times(EDGE_OF_COVER_MM);
        self.along(from + margin, to - margin)
            .any(|surface| is_cover(surface) || (surface == Surface::GentleHill && is_below()))
    }

    pub fn is_dry(&self, from: Point, to: Point) -> bool {
        self.detours.is_none() || !self.along(from, to).any(|surface| surface == Surface::Water)
    }

    /// Whether there is any way between two places.
    pub fn joins(&self, one: Point, other: Point) -> bool {
        self.detours.as_ref().is_none_or(|detours| detours.joins(self.tiles.at(one), self.tiles.at(other)))
    }

    /// Whether a unit that heads for `goal`, to the nearest degree, keeps out of the water for `mm`.
    pub fn is_open_toward(&self, from: Point, goal: Point, mm: i32) -> bool {
        self.detours.is_none() || self.dry_mm_toward(from, goal, mm) >= mm
    }

    /// How much of `mm` a unit can go toward `goal` before it meets water.
    pub fn dry_mm_toward(&self, from: Point, goal: Point, mm: i32) -> i32 {
        self.travel(from, Heading::of(goal - from).way(), mm, mm, WHOLE).mm
    }

    /// Where a unit that heads straight for `goal` meets water.
    pub fn last_dry_toward(&self, from: Point, goal: Point) -> Point {
        from + Heading::of(goal - from).way().times(self.dry_mm_toward(from, goal, (goal - from).length()))
    }

    /// The place to make for on the way to `goal`: itself, unless water is between. `None` if there is no way.
    pub fn waypoint(&self, from: Point, goal: Point) -> Option<Point> {
        let Some(detours) = &self.detours else { return Some(goal) };
        // The ground is tried at intervals, so a line may cross the corner of a bank unnoticed.
        let is_open = |to: Point| self.is_open_toward(from, to, (to - from).length()) && self.is_dry(from, to);
        if !self.joins(from, goal) {
            return None;
        }
        if is_open(goal) {
            return Some(goal);
        }
        let way = detours.way(&self.tiles, self.tiles.at(from), self.tiles.at(goal), LOOKAHEAD);
        Some(way.iter().rfind(|&&to| is_open(to)).or(way.first()).copied().unwrap_or(goal))
    }

    /// The ground for pictures, whose tiles are all of the full size.
    pub fn ground(&self) -> Ground {
        let tile = |index: usize| {
            let [x, y] = self.tiles.column_and_row(index).map(|tile| tile as i32 * self.tile_mm + self.tile_mm / 2);
            Tile { height: 0, surface: self.surface(Point { x, y }) }
        };
        Ground {
            width: self.tiles.across.tiles as usize,
            length: self.tiles.along.tiles as usize,
            tile_size: self.tile_mm,
            measure: CM,
            tiles: (0..self.tiles.surfaces.len()).map(tile).collect(),
        }
    }

    /// The ground at about every half tile between two places. It is the same from either end.
    fn along(&self, from: Point, to: Point) -> impl Iterator<Item = Surface> {
        let parts = i64::from(2 * (to - from).length() / self.tile_mm + 1);
        (0..=parts).map(move |part| self.tiles.surfaces[self.tiles.between(from, to, part, parts)])
    }
}
