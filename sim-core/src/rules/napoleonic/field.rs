//! The table: cover, obstacles, hills and rivers. All are house rules. A unit is where its centre is.

use std::collections::VecDeque;
use std::sync::OnceLock;

use super::geometry::Way;
use super::{CM, WHOLE};
use crate::engine::ground::{Ground, Surface, Tile};
use crate::engine::point::Point;
use crate::scenario::map::Feature;

/// A larger table has larger tiles.
const MOST_TILES: i64 = 250_000;
const LEAST_TILE_MM: i32 = 2 * CM;
/// Ways round water are kept to this many landmarks along each axis.
const LANDMARKS: i32 = 8;
/// So many tiles of such a way are looked along.
const LOOKAHEAD: usize = 12;

pub(super) struct Field {
    /// The north-east corner.
    pub size: Point,
    tile_mm: i32,
    /// Tiles along each axis.
    span: Point,
    tiles: Vec<Surface>,
    is_bare: bool,
    has_water: bool,
    /// For each landmark, every tile's distance from it; worked out when first needed.
    distances: Vec<OnceLock<Vec<u32>>>,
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
        let span = Point { x: (size.x + tile_mm - 1) / tile_mm, y: (size.y + tile_mm - 1) / tile_mm };
        let mut tiles = vec![Surface::Open; (span.x * span.y) as usize];
        for Feature { surface, south_west, north_east } in features {
            // However thin, a feature takes a tile.
            let covered = |from: i32, to: i32, tiles: i32| {
                let first = ((from + tile_mm / 2) / tile_mm).min(tiles - 1);
                first..((to + tile_mm / 2) / tile_mm).clamp(first + 1, tiles)
            };
            for y in covered(south_west.y, north_east.y, span.y) {
                for x in covered(south_west.x, north_east.x, span.x) {
                    tiles[(y * span.x + x) as usize] = *surface;
                }
            }
        }
        let is_bare = tiles.iter().all(|&tile| tile == Surface::Open);
        let has_water = tiles.contains(&Surface::Water);
        let distances = (0..LANDMARKS * LANDMARKS).map(|_| OnceLock::new()).collect();
        Self { size, tile_mm, span, tiles, is_bare, has_water, distances }
    }

    pub fn contains(&self, at: Point) -> bool {
        (0..=self.size.x).contains(&at.x) && (0..=self.size.y).contains(&at.y)
    }

    pub fn clamp(&self, at: Point) -> Point {
        Point { x: at.x.clamp(0, self.size.x), y: at.y.clamp(0, self.size.y) }
    }

    pub fn surface(&self, at: Point) -> Surface {
        if self.is_bare { Surface::Open } else { self.tiles[self.tile_of(at)] }
    }

    /// How far `allowance_mm` takes a unit that wants to go `most_mm`, keeping `obstacle_pace` of its speed in obstacles.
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
            // In 64 bits, since `most_mm` may stand for no limit.
            let cost =
                (i64::from(stride) * i64::from(WHOLE) / i64::from(pace)).min((allowance_mm - spent_mm).into()) as i32;
            let gone = if spent_mm + cost < allowance_mm { stride } else { super::part(cost, pace) };
            mm += gone;
            spent_mm += cost;
        }
        Travel { mm, spent_mm, is_barred: false }
    }

    pub fn crosses_obstacle(&self, from: Point, to: Point) -> bool {
        !self.is_bare && self.along(from, to, 0).any(is_obstacle)
    }

    /// Cover hides what is behind it, though not what stands at its edge; so does a hill, from those below.
    pub fn hides(&self, from: Point, to: Point) -> bool {
        let is_below = || [from, to].iter().all(|&end| self.surface(end) != Surface::GentleHill);
        !self.is_bare
            && self
                .along(from, to, 2 * LEAST_TILE_MM)
                .any(|surface| is_cover(surface) || (surface == Surface::GentleHill && is_below()))
    }

    /// The place to make for on the way to `goal`: itself, unless water is between. `None` if there is no way.
    pub fn waypoint(&self, from: Point, goal: Point) -> Option<Point> {
        if self.is_dry(from, goal) {
            return Some(goal);
        }
        let place = |index: i32| Point {
            x: self.size.x * (2 * (index % LANDMARKS) + 1) / (2 * LANDMARKS),
            y: self.size.y * (2 * (index / LANDMARKS) + 1) / (2 * LANDMARKS),
        };
        let mut landmarks: Vec<_> = (0..LANDMARKS * LANDMARKS).collect();
        landmarks.sort_by_cached_key(|&index| (place(index) - goal).length());
        let landmark = landmarks.into_iter().find(|&index| self.is_dry(goal, place(index)))?;
        let distances = self.distances[landmark as usize].get_or_init(|| self.spread(self.tile_of(place(landmark))));
        let nearer = |&tile: &usize| {
            let tiles = self.neighbours(tile).filter(|&next| distances[next] < distances[tile]);
            tiles.min_by_key(|&next| (self.centre_of(next) - place(landmark)).length())
        };
        let way =
            std::iter::successors(nearer(&self.tile_of(from)), nearer).take(LOOKAHEAD).map(|tile| self.centre_of(tile));
        // Three lines abreast, so that a heading rounded to a degree still keeps off the bank.
        let is_clear = |&to: &Point| {
            let aside = Way::along(to - from).right().times(CM / 2);
            [Point::default() - aside, Point::default(), aside].into_iter().all(|shift| self.is_dry(from, to + shift))
        };
        way.reduce(|best, next| if is_clear(&next) { next } else { best })
    }

    pub fn ground(&self) -> Ground {
        Ground {
            width: self.span.x as usize,
            length: self.span.y as usize,
            tile_size: self.tile_mm,
            measure: CM,
            tiles: self.tiles.iter().map(|&surface| Tile { height: 0, surface }).collect(),
        }
    }

    fn is_dry(&self, from: Point, to: Point) -> bool {
        !self.has_water || !self.along(from, to, 0).any(|surface| surface == Surface::Water)
    }

    /// The ground at every half tile between two places, less `margin_mm` at each end.
    fn along(&self, from: Point, to: Point, margin_mm: i32) -> impl Iterator<Item = Surface> {
        let way = Way::along(to - from);
        let length = (to - from).length();
        (margin_mm..=length - margin_mm)
            .rev()
            .step_by(self.tile_mm as usize / 2)
            .map(move |mm| self.surface(from + way.times(mm)))
    }

    fn spread(&self, start: usize) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.tiles.len()];
        let mut queue = VecDeque::from([start]);
        distances[start] = 0;
        while let Some(tile) = queue.pop_front() {
            for next in self.neighbours(tile) {
                if distances[next] == u32::MAX && self.tiles[next] != Surface::Water {
                    distances[next] = distances[tile] + 1;
                    queue.push_back(next);
                }
            }
        }
        distances
    }

    fn neighbours(&self, tile: usize) -> impl Iterator<Item = usize> + use<> {
        let span = self.span;
        let x = tile as i32 % self.span.x;
        let y = tile as i32 / self.span.x;
        let is_inside = move |&(x, y): &(i32, i32)| (0..span.x).contains(&x) && (0..span.y).contains(&y);
        [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            .into_iter()
            .filter(is_inside)
            .map(move |(x, y)| (y * span.x + x) as usize)
    }

    fn tile_of(&self, at: Point) -> usize {
        ((at.y / self.tile_mm).clamp(0, self.span.y - 1) * self.span.x
            + (at.x / self.tile_mm).clamp(0, self.span.x - 1)) as usize
    }

    fn centre_of(&self, tile: usize) -> Point {
        let [x, y] =
            [tile as i32 % self.span.x, tile as i32 / self.span.x].map(|index| index * self.tile_mm + self.tile_mm / 2);
        Point { x, y }
    }
}
