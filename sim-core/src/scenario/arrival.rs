//! `wait`, `arrives` and `from`: groups that move off late, or come on late over any edge.

use super::sides::Edge;
use crate::document::fact::{Facts, facts};
use crate::document::kinds::{Choice, Whole};
use crate::document::reader::Table;
use crate::engine::point::Point;

const LATEST_STEP: u32 = 1_000_000;

pub(crate) fn read_wait(table: &mut Table<'_>) -> u32 {
    table.key("wait", "Steps before the group first moves").read_or(Whole(0..=LATEST_STEP), 0)
}

/// Any of the four edges, clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Border {
    North,
    East,
    South,
    West,
}

impl Border {
    const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }

    /// One step from this edge into the field.
    pub fn inward(self) -> Point {
        let (x, y) = [(0, -1), (-1, 0), (0, 1), (1, 0)][self as usize];
        Point { x, y }
    }

    /// One step along this edge, to the east or the north.
    pub fn along(self) -> Point {
        Point { x: self.inward().y.abs(), y: self.inward().x.abs() }
    }

    /// The point of this edge that is nearest to `at`, on a field whose north-east corner is `corner`.
    pub fn nearest(self, at: Point, corner: Point) -> Point {
        let Point { x, y } = Point { x: at.x.clamp(0, corner.x), y: at.y.clamp(0, corner.y) };
        [Point { x, y: corner.y }, Point { x: corner.x, y }, Point { x, y: 0 }, Point { x: 0, y }][self as usize]
    }

    /// Places for `count` units that come on round `at`, in ranks of `front` or as many as fit. They stand `pitch.x`
    /// apart along the edge, and `pitch.y` apart inward.
    pub fn places(self, at: Point, corner: Point, count: u32, front: Option<u32>, pitch: Point) -> Vec<Point> {
        let along = self.along();
        let length = along.dot(corner) as i32;
        let front = (front.unwrap_or(count).min(count) as i32).clamp(1, length / pitch.x + 1);
        let middle = self.nearest(at, corner);
        let half = (front - 1) * pitch.x / 2;
        let start =
            (along.dot(middle) as i32 - half).min(length - (front - 1) * pitch.x).max(0) - along.dot(middle) as i32;
        let place = |index: i32| {
            middle + along.scaled(start + index % front * pitch.x, 1) + self.inward().scaled(index / front * pitch.y, 1)
        };
        (0..count as i32).map(place).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    /// The group comes on as this step begins.
    pub step: u32,
    /// The edge that the group comes over; `None` for its side's own.
    pub from: Option<Border>,
}

impl Arrival {
    /// Reads `arrives` and `from`; `None` for a group that is there from the start.
    pub fn read(table: &mut Table<'_>) -> Option<Self> {
        let step =
            table.key("arrives", "The step at whose start the group comes onto the field").read(Whole(0..=LATEST_STEP));
        let step = step.filter(|&step| step > 0);
        let borders = Border::ALL.map(|border| (border.name(), border));
        let from =
            table.key("from", "The edge of the field over which the group arrives").read(Choice("edge", &borders));
        (step.is_some() || from.is_some()).then(|| Self { step: step.unwrap_or(1), from })
    }

    /// What `show` says of a group that may arrive.
    pub fn facts(arrival: Option<Self>, own: Edge) -> Facts {
        facts! {
            "arrives" => arrival.map(|arrival| arrival.step),
            "from" => arrival.map(|arrival| arrival.border(own).name()),
        }
    }

    pub fn border(self, own: Edge) -> Border {
        self.from.unwrap_or(if own == Edge::South { Border::South } else { Border::North })
    }
}
