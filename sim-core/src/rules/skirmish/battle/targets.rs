//! The enemy as a side sees him in one turn. A man weighs only the nearest of each kind,
//! since the others are armed alike, so choosing costs little more in a large battle than in a small one.

use crate::engine::event::UnitId;
use crate::engine::point::Point;

/// A large group is cut from west to east into strips of this many men, so that a search can pass over whole strips.
const STRIP_MEN: usize = 16;

/// How open an enemy is to attack, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Open,
    /// An attacker has found no room beside this enemy.
    Crowded,
    Gone,
}

struct Quarry {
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
    fn of(targets: &[Quarry]) -> Self {
        let first = Self { south_west: targets[0].at, north_east: targets[0].at };
        targets.iter().fold(first, |Self { south_west, north_east }, Quarry { at, .. }| Self {
            south_west: Point { x: south_west.x.min(at.x), y: south_west.y.min(at.y) },
            north_east: Point { x: north_east.x.max(at.x), y: north_east.y.max(at.y) },
        })
    }

    /// The shortest way from `at` into the rectangle.
    #[inline]
    fn way_from(self, at: Point) -> Point {
        let x = at.x.max(self.south_west.x).min(self.north_east.x);
        let y = at.y.max(self.south_west.y).min(self.north_east.y);
        Point { x, y } - at
    }
}

/// The figures of one of the enemy's kinds that were in the fight, and not in ambush, as the turn began.
#[derive(Default)]
pub(super) struct TargetGroup {
    targets: Vec<Quarry>,
    strips: Vec<Bounds>,
    /// The rectangle round the whole group; `None` if the group is empty.
    whole: Option<Bounds>,
}

impl TargetGroup {
    pub fn clear(&mut self) {
        self.targets.clear();
    }

    pub fn add(&mut self, id: UnitId, at: Point) {
        self.targets.push(Quarry { at, id, access: Access::Open });
    }

    /// Makes the group ready for searches, once all its figures have been added.
    pub fn cut_into_strips(&mut self) {
        if self.targets.len() > STRIP_MEN {
            self.targets.sort_unstable_by_key(|target| (target.at.x, target.id.0));
        }
        self.strips.clear();
        self.strips.extend(self.targets.chunks(STRIP_MEN).map(Bounds::of));
        self.whole = (!self.targets.is_empty()).then(|| Bounds::of(&self.targets));
    }

    /// Marks a figure as no more open to attack than `access`.
    pub fn restrict(&mut self, id: UnitId, access: Access) {
        if let Some(target) = self.targets.iter_mut().find(|target| target.id == id) {
            target.access = target.access.max(access);
        }
    }

    /// The figure nearest to `at` and within `distance`. With `needs_room`, those marked as crowded are passed over.
    pub fn nearest(&self, at: Point, distance: i32, needs_room: bool) -> Option<UnitId> {
        let to_whole = self.whole?.way_from(at);
        let mut least_square = i64::from(distance).pow(2) + 1;
        if to_whole.dot(to_whole) >= least_square {
            return None;
        }
        let worst_access = if needs_room { Access::Open } else { Access::Crowded };
        let mut nearest = None;
        // Searches one strip, and returns whether a strip beyond it could hold a nearer man.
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

    /// About `count` of the group's figures, evenly spread. `own_turns` shifts the choice, so that all are seen in
    /// time.
    pub fn sample(&self, count: usize, own_turns: u32) -> impl Iterator<Item = UnitId> {
        let stride = self.targets.len().div_ceil(count).max(1);
        let spread = self.targets.iter().skip(own_turns as usize % stride).step_by(stride);
        spread.filter(|target| target.access != Access::Gone).map(|target| target.id)
    }
}
