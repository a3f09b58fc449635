//! Ways round slow ground. A unit goes by the corners of an obstacle where that takes less time than crossing it.

use super::tiles::Tiles;
use super::{Field, is_obstacle};
use crate::engine::point::Point;
use crate::rules::napoleonic::{CM, WHOLE};

/// How far a way keeps from the outermost tiles of an obstacle, and how near to a corner a unit counts as there.
const CLEARANCE_MM: i32 = 3 * CM;

/// The rectangle round one piece of slow ground.
pub(super) struct Outline {
    south_west: Point,
    north_east: Point,
}

impl Outline {
    pub fn of_all(tiles: &Tiles) -> Vec<Self> {
        let (pieces, count) = tiles.pieces(is_obstacle, |_, _| true);
        let mut outlines = Vec::with_capacity(count as usize);
        for (tile, &piece) in pieces.iter().enumerate().filter(|&(_, &piece)| piece < count) {
            let clearance = Point { x: CLEARANCE_MM, y: CLEARANCE_MM };
            let own = Self { south_west: tiles.centre(tile) - clearance, north_east: tiles.centre(tile) + clearance };
            match outlines.get_mut(piece as usize) {
                Some(outline) => *outline = own.joined(outline),
                None => outlines.push(own),
            }
        }
        outlines
    }

    fn joined(&self, other: &Self) -> Self {
        let [a, b, c, d] = [self.south_west, other.south_west, self.north_east, other.north_east];
        Self {
            south_west: Point { x: a.x.min(b.x), y: a.y.min(b.y) },
            north_east: Point { x: c.x.max(d.x), y: c.y.max(d.y) },
        }
    }

    /// Whether the outline meets the rectangle that has these two corners.
    fn is_between(&self, one: Point, other: Point) -> bool {
        let Self { south_west, north_east } = self;
        (one.x.min(other.x) <= north_east.x && south_west.x <= one.x.max(other.x))
            && (one.y.min(other.y) <= north_east.y && south_west.y <= one.y.max(other.y))
    }

    /// The corners to go by: each alone, given twice, and each with either neighbour.
    fn ways_round(&self) -> impl Iterator<Item = [Point; 2]> {
        let Self { south_west, north_east } = *self;
        let corners =
            [south_west, Point { x: south_west.x, ..north_east }, north_east, Point { x: north_east.x, ..south_west }];
        (0..4).flat_map(move |first| [0, 1, 3].map(|next| [corners[first], corners[(first + next) % 4]]))
    }
}

impl Field {
    /// The corner to make for on the quickest way to `goal`. `None` unless that saves more than `least_mm` of open
    /// ground over the straight way.
    pub fn way_round(&self, from: Point, goal: Point, obstacle_pace: i32, least_mm: i32) -> Option<Point> {
        let mut outlines = self.obstacles.iter().filter(|outline| outline.is_between(from, goal)).peekable();
        outlines.peek()?;
        // Of two ways as quick, the one nearer to the middle of the table is the same way to both sides.
        let rank = |cost: i64, corner: Point| (cost, (2 * corner.x - self.size.x).abs());
        let mut best = ((self.cost_mm(from, goal, obstacle_pace) - i64::from(least_mm), 0), None);
        for [first, second] in outlines.flat_map(Outline::ways_round) {
            let legs = [(from, first), (first, second), (second, goal)];
            let is_short = || legs.iter().map(|&(from, to)| i64::from((to - from).length())).sum::<i64>() <= best.0.0;
            if self.contains(first) && self.contains(second) && !from.is_within(CLEARANCE_MM, first) && is_short() {
                let cost = legs.iter().map(|&(from, to)| self.cost_mm(from, to, obstacle_pace)).sum();
                if rank(cost, first) < best.0 && legs.iter().all(|&(from, to)| self.is_dry(from, to)) {
                    best = (rank(cost, first), Some(first));
                }
            }
        }
        best.1
    }

    /// How much open ground could be covered in the time that a straight way takes.
    fn cost_mm(&self, from: Point, to: Point, obstacle_pace: i32) -> i64 {
        let (slow, all) =
            self.along(from, to).fold((0, 0), |(slow, all), surface| (slow + i64::from(is_obstacle(surface)), all + 1));
        let mm = i64::from((to - from).length());
        mm + mm * slow * i64::from(WHOLE - obstacle_pace) / (all * i64::from(obstacle_pace.max(1)))
    }
}
