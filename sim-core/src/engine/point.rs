//! Places and directions on the table, in whole millimetres.
//!
//! Division rounds toward zero throughout, so that north and south are treated alike.

use std::ops::{Add, Sub};

use super::ground::Position;

/// What stands for 1 in [`TURNS`].
const ONE: i32 = 1024;
/// The cosine and sine of 0°, 30°, 60° and 90°.
const TURNS: [(i32, i32); 4] = [(ONE, 0), (887, 512), (512, 887), (0, ONE)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    #[inline]
    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    /// The cross product, which is positive if `other` lies to the left.
    #[inline]
    pub fn cross(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.y) - i64::from(self.y) * i64::from(other.x)
    }

    #[inline]
    pub fn is_within(self, distance: i32, other: Self) -> bool {
        (self - other).dot(self - other) <= i64::from(distance) * i64::from(distance)
    }

    /// The length, rounded up so that it is within a distance exactly when [`Self::is_within`] says so.
    #[inline]
    pub fn length(self) -> i32 {
        match u32::try_from(self.dot(self)) {
            Ok(0) => 0,
            Ok(square) => square_root(square - 1) as i32 + 1,
            Err(_) => (self.dot(self) - 1).isqrt() as i32 + 1,
        }
    }

    /// This vector times `part / whole`.
    #[inline]
    pub fn scaled(self, part: i32, whole: i32) -> Self {
        let scale = |value: i32| match value.checked_mul(part) {
            Some(product) => product / whole.max(1),
            None => (i64::from(value) * i64::from(part) / i64::from(whole.max(1))) as i32,
        };
        Self { x: scale(self.x), y: scale(self.y) }
    }

    pub fn with_length(self, length: i32) -> Self {
        self.scaled(length, self.length())
    }

    /// This direction, then its turns by 30°, 60° and 90° each way: left first if `hand` is 1, right first if -1.
    pub fn fan(self, hand: i32) -> impl Iterator<Item = Self> {
        [(0, 1), (1, 1), (1, -1), (2, 1), (2, -1), (3, 1), (3, -1)].into_iter().map(move |(turn, way)| {
            let cos = TURNS[turn].0;
            let sin = TURNS[turn].1 * way * hand;
            Self { x: (self.x * cos - self.y * sin) / ONE, y: (self.x * sin + self.y * cos) / ONE }
        })
    }

    pub fn pair(self) -> (i64, i64) {
        (self.x.into(), self.y.into())
    }
}

/// `u32::isqrt` without its three divisions, which would take a fifth of a battle's time.
#[inline]
fn square_root(square: u32) -> u32 {
    const ROOTS: [u32; 257] = {
        let mut roots = [0; 257];
        let mut index = 0;
        while index < roots.len() {
            roots[index] = ((index as u64) << 24).isqrt() as u32;
            index += 1;
        }
        roots
    };
    let shift = square.leading_zeros().min(30) & !1;
    let index = (square << shift >> 24) as usize;
    let between = square << shift >> 8 & 0xffff;
    // The chord lies below the curve, so the interpolated root is never too large.
    let mut root = (ROOTS[index] + (((ROOTS[index + 1] - ROOTS[index]) * between) >> 16)) >> (shift / 2);
    while u64::from(root + 1).pow(2) <= square.into() {
        root += 1;
    }
    root
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl From<Position> for Point {
    fn from(Position { x, y }: Position) -> Self {
        Self { x, y }
    }
}

impl From<Point> for Position {
    fn from(Point { x, y }: Point) -> Self {
        Self { x, y }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_square_root_is_exact_on_both_sides_of_every_square() {
        for root in 1..=u32::from(u16::MAX) {
            assert_eq!([root * root - 1, root * root, root * root + 2 * root].map(square_root), [root - 1, root, root]);
        }
    }
}
