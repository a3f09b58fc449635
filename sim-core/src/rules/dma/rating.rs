//! The fractional numbers that go into a roll.

use crate::document::exact::{Exact, MILLION};

/// An attack, a defence or a depth of mud, in millionths of a point.
pub(super) type Rating = u64;

pub(super) const POINT: Rating = MILLION as Rating;

pub(super) fn rating(number: Exact) -> Rating {
    number.millionths() as Rating
}

/// The ratio of two ratings, in whole points if both are whole, so that whole stats roll the smallest dice.
#[inline]
pub(super) fn whole_if_both(one: Rating, other: Rating) -> (u64, u64) {
    if one.is_multiple_of(POINT) && other.is_multiple_of(POINT) { (one / POINT, other / POINT) } else { (one, other) }
}
