//! The enemy as a concerted side sees him in one turn. A man weighs only the nearest of each group,
//! since the others are armed alike, so choosing costs little more in a large battle than in a small one.

use crate::engine::event::UnitId;
use crate::engine::point::Point;

/// A large group is cut from west to east into strips of so many men, and a search passes over whole strips.
const STRIP_MEN: usize = 16;

/// From the most open to attack to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Open,
    /// He has been found to have no room beside him.
    Crowded,
    Gone,
}

struct Target {
    at: Point,
    id: UnitId,
    access: Access,
}

/// The least rectangle round some men.
#[derive(Clone, Copy)]
struct Bounds {
    south_west: Point,
    north_east: Point,
}

impl Bounds {
    fn of(targets: &[Target]) -> Self {
        let first = Self { south_west: targets[0].at, north_east: targets[0].at };
        targets.iter().fold(first, |Self { south_west, north_east }, Target { at, .. }| Self {
            south_west: Point { x: south_west.x.min(at.x), y: south_west.y.min(at.y) },
            north_east: Point { x: north_east.x.max(at.x), y: north_east.y.max(at.y) },
        })
    }

    /// The shortest way from `at` into it.
    #[inline]
    fn way_from(self, at: Point) -> Point {
        let x = at.x.max(self.south_west.x).min(self.north_east.x);
        let y = at.y.max(self.south_west.y).min(self.north_east.y);
        Point { x, y } - at
    }
}

/// Those of one enemy group who are in the fight and not in ambush.
#[derive(Default)]
pub(super) struct TargetGroup {
    targets: Vec<Target>,
    strips: Vec<Bounds>,
    /// `None` if it is empty.
    whole: Option<Bounds>,
}

impl TargetGroup {
    pub fn clear(&mut self) {
        self.targets.clear();
    }

    pub fn add(&mut self, id: UnitId, at: Point) {
        self.targets.push(Target { at, id, access: Access::Open });
    }

    /// Makes it ready for searches, once all have been added.
    pub fn cut_into_strips(&mut self) {
        if self.targets.len() > STRIP_MEN {
            self.targets.sort_unstable_by_key(|target| (target.at.x, target.id.0));
        }
        self.strips.clear();
        self.strips.extend(self.targets.chunks(STRIP_MEN).map(Bounds::of));
        self.whole = (!self.targets.is_empty()).then(|| Bounds::of(&self.targets));
    }

    pub fn remove(&mut self, id: UnitId) {
        self.restrict(id, Access::Gone);
    }

    pub fn mark_crowded(&mut self, id: UnitId) {
        self.restrict(id, Access::Crowded);
    }

    fn restrict(&mut self, id: UnitId, access: Access) {
        if let Some(target) = self.targets.iter_mut().find(|target| target.id == id) {
            target.access = target.access.max(access);
        }
    }

    /// The nearest to `at`, if he is within `distance`.
    pub fn nearest(&self, at: Point, distance: i32, needs_room: bool) -> Option<UnitId> {
        let to_whole = self.whole?.way_from(at);
        let mut least_square = i64::from(distance).pow(2) + 1;
        if to_whole.dot(to_whole) >= least_square {
            return None;
        }
        let worst_access = if needs_room { Access::Open } else { Access::Crowded };
        let mut nearest = None;
        // False if neither this strip nor any beyond it can hold a nearer man.
        let mut look_at = |strip: usize| {
            let way = self.strips[strip].way_from(at);
            if way.dot(way) < least_square {
                for target in self.targets[strip * STRIP_MEN..].iter().take(STRIP_MEN) {
                    let square = (target.at - at).dot(target.at - at);
                    if square < least_square && target.access <= worst_access {
                        least_square = square;
                        nearest = Some(target.id);
                    }
                }
            }
            let shortest_way = Point { x: way.x, y: to_whole.y };
            shortest_way.dot(shortest_way) < least_square
        };
        let first_east = self.strips.partition_point(|strip| strip.north_east.x < at.x);
        (first_east..self.strips.len()).all(&mut look_at);
        (0..first_east).rev().all(look_at);
        nearest
    }

    /// About `count` of them, evenly spread. They change from one of a side's turns to the next.
    pub fn sample(&self, count: usize, own_turns: u32) -> impl Iterator<Item = UnitId> {
        let stride = self.targets.len().div_ceil(count).max(1);
        let spread = self.targets.iter().skip(own_turns as usize % stride).step_by(stride);
        spread.filter(|target| target.access != Access::Gone).map(|target| target.id)
    }
}
