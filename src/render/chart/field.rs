//! A map of the field, with a spot for each square whose area shows how much happened there.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use sim_batch::Squares;
use sim_core::{Ground, Surface, Tile};

use super::axis::{Axis, Unit};
use super::tone::Tone;

/// The radius of the largest spot, in squares.
const LARGEST_RADIUS: f64 = 0.6;
/// The radius of the smallest spot, in squares. A smaller one could not be seen.
const LEAST_RADIUS: f64 = 0.07;
/// Squares of empty ground that are shown round the spots.
const MARGIN: usize = 3;
/// A map is at most this many times as long as it is wide, if the field allows.
const MOST_LENGTH_TO_WIDTH: f64 = 1.2;
/// The most tiles that are drawn along a side. Finer ground is sampled.
const MOST_TILES_ACROSS: usize = 150;
/// At this height or depth, open ground is half way to its darkest.
const HALF_SHADE_HEIGHT: f64 = 3.0;
/// The ground is paler than in the viewer, so that the spots stand out.
const GROUND_OPACITY: f64 = 0.7;

pub struct FieldMap {
    pub x: Axis,
    pub y: Axis,
    /// The map's size in tiles, which the paths count from the north-west corner.
    pub width: usize,
    pub length: usize,
    pub ground: Vec<Patch>,
    /// The name of each colour of the ground in the style sheet, with what it means and its greatest opacity.
    pub ground_keys: BTreeMap<String, (&'static str, f64)>,
    pub tone: Tone,
    /// All the spots, as one SVG path.
    pub spots: String,
}

/// All the tiles of one kind.
pub struct Patch {
    pub colour: String,
    pub opacity: f64,
    pub path: String,
}

/// The part of a field that several maps show, so that they can be compared.
pub struct MapWindow<'a> {
    ground: &'a Ground,
    /// Tiles along the side of a square.
    square: usize,
    /// The part that is shown, in tiles.
    columns: Range<usize>,
    rows: Range<usize>,
}

impl<'a> MapWindow<'a> {
    /// A window on the field that holds every square of `counts`.
    pub fn round<'s>(ground: &'a Ground, square: usize, counts: impl Iterator<Item = &'s Squares>) -> Self {
        let places: Vec<_> = counts.flat_map(Squares::keys).collect();
        let span = |axis: usize, margin: usize, tiles: usize| {
            let least = places.iter().map(|place| place[axis]).min().unwrap_or(0);
            let most = places.iter().map(|place| place[axis]).max().unwrap_or(tiles);
            least.saturating_sub(margin) * square..((most + 1 + margin) * square).min(tiles)
        };
        let rows = span(1, MARGIN, ground.length);
        let least_width = (rows.len() as f64 / MOST_LENGTH_TO_WIDTH) as usize;
        let lacking = least_width.saturating_sub(span(0, MARGIN, ground.width).len());
        let columns = span(0, MARGIN + lacking.div_ceil(2 * square), ground.width);
        Self { ground, square, columns, rows }
    }

    /// A map with a spot for each of `counts`. A count of `largest` has the largest spot.
    pub fn map(&self, counts: &Squares, largest: u64, tone: Tone) -> FieldMap {
        let square = self.square as f64;
        let mut spots = String::new();
        for (&[column, row], &count) in counts {
            let radius = (LARGEST_RADIUS * (count as f64 / largest as f64).sqrt()).max(LEAST_RADIUS) * square;
            let left = (column as f64 + 0.5) * square - self.columns.start as f64 - radius;
            let top = self.rows.end as f64 - (row as f64 + 0.5) * square;
            let half_circle = |across: f64| format!("a{radius:.2} {radius:.2} 0 1 0 {across:.2} 0");
            let _ = write!(spots, "M{left:.2} {top:.2}{}{}", half_circle(2.0 * radius), half_circle(-2.0 * radius));
        }
        let mut ground = Vec::new();
        let mut ground_keys = BTreeMap::new();
        for ((surface, height), path) in self.paths() {
            let (colour, meaning, depth) = look_of(surface, height);
            let opacity = (depth * GROUND_OPACITY * 100.0).round() / 100.0;
            let (_, greatest) = ground_keys.entry(colour.clone()).or_insert((meaning, opacity));
            *greatest = opacity.max(*greatest);
            ground.push(Patch { colour, opacity, path });
        }
        FieldMap {
            x: self.axis("x, west to east", &self.columns),
            y: self.axis("y, south to north", &self.rows),
            width: self.columns.len(),
            length: self.rows.len(),
            ground,
            ground_keys,
            tone,
            spots,
        }
    }

    /// An axis over `tiles`, in the scenario's own measure. On a grid a position is the middle of its tile.
    fn axis(&self, label: &str, tiles: &Range<usize>) -> Axis {
        let Ground { tile_size, measure, .. } = *self.ground;
        let offset = if tile_size == 1 { 0.5 } else { 0.0 };
        let ends =
            [tiles.start, tiles.end].map(|tile| (tile as f64 * f64::from(tile_size) - offset) / f64::from(measure));
        Axis::tight(label, Unit::Whole, ends)
    }

    /// A path for each kind of tile but level open ground.
    fn paths(&self) -> BTreeMap<(Surface, i32), String> {
        let stride = self.columns.len().max(self.rows.len()).div_ceil(MOST_TILES_ACROSS);
        let mut paths = BTreeMap::<_, String>::new();
        for row in self.rows.clone().step_by(stride) {
            let tiles = &self.ground.tiles[row * self.ground.width..][self.columns.clone()];
            let sampled: Vec<Tile> = tiles.iter().copied().step_by(stride).collect();
            let bottom = self.rows.end - row;
            let mut left = 0;
            for run in sampled.chunk_by(PartialEq::eq) {
                let Tile { surface, height } = run[0];
                let across = run.len() * stride;
                if surface != Surface::Open || height != 0 {
                    let path = paths.entry((surface, height)).or_default();
                    let _ = write!(path, "M{left} {bottom}h{across}v-{stride}h-{across}z");
                }
                left += across;
            }
        }
        paths
    }
}

/// The colour's name in the style sheet, its meaning, and how strong it is.
fn look_of(surface: Surface, height: i32) -> (String, &'static str, f64) {
    let depth = f64::from(height.abs()) / (f64::from(height.abs()) + HALF_SHADE_HEIGHT);
    match surface {
        Surface::Open if height < 0 => ("low".to_owned(), "low ground", depth),
        Surface::Open => ("high".to_owned(), "high ground", depth),
        _ => (serde_json::json!(surface).as_str().unwrap_or_default().replace('_', "-"), surface.name(), 1.0),
    }
}
