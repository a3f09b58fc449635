//! The two rolls of a battle, each as "so many in so many", and the numbers that go into them.

use super::constants::Constants;
use crate::document::exact::{Exact, MILLION};

/// An attack, a defence or a depth, in millionths.
pub(super) type Points = u64;

pub(super) const POINT: Points = MILLION as Points;
/// Multiplying stops here, so that a chance fits 64 bits.
const MOST_POINTS: Points = 500_000 * POINT;
/// No chance between whole stats is out of more than this.
const MOST_WEAKENED_TOTAL: u64 = 1 << 40;

pub(super) fn points(number: Exact) -> Points {
    number.millionths() as Points
}

/// What an attack or a defence is multiplied by, in millionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Factor(u32);

impl Factor {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(POINT as u32);
    /// The most that one key may give.
    pub const MOST: i64 = 100;

    pub fn of(self, amount: Points) -> Points {
        let product = match amount.checked_mul(self.0.into()) {
            Some(product) => product / POINT,
            None => amount / POINT * u64::from(self.0),
        };
        product.min(MOST_POINTS)
    }

    pub fn times(self, other: Self) -> Self {
        Self(u32::try_from(self.of(other.0.into())).unwrap_or(u32::MAX))
    }
}

impl From<Exact> for Factor {
    fn from(number: Exact) -> Self {
        Self(number.millionths() as u32)
    }
}

/// The same ratio in whole numbers if both are whole, so that whole stats roll the smallest dice.
#[inline]
fn whole_if_both(one: Points, other: Points) -> (u64, u64) {
    if one.is_multiple_of(POINT) && other.is_multiple_of(POINT) { (one / POINT, other / POINT) } else { (one, other) }
}

impl Constants {
    /// Rulebook: `defence × depth / (defence × depth + speed × 10)`.
    pub(super) fn stuck_chance(&self, defence: Points, speed: u32, depth: Points) -> (u64, u64) {
        let pull = u64::from(speed) * self.stuck_speed_weight as u64 * POINT;
        let (drag, pull) = whole_if_both(defence * depth / POINT, pull);
        (drag, drag + pull)
    }

    /// House: an unfed unit's attack counts for less.
    pub(super) fn weakened(&self, (force, total): (u64, u64)) -> (u64, u64) {
        let scale = total / MOST_WEAKENED_TOTAL + 1;
        let weakened = force / scale * self.unfed_attack.millionths() as u64 / 1000;
        (weakened, weakened + (total - force) / scale * 1000)
    }

    /// House: `attack × f / (attack × f + defence × 10)`, where
    /// `f = max(1, 10 + height_bonus × levels above the target)`.
    #[inline]
    pub(super) fn hit_chance(&self, attack: Points, defence: Points, levels_above: i32) -> (u64, u64) {
        let (attack, defence) = whole_if_both(attack, defence);
        let weight = (self.attack_weight + self.height_bonus * levels_above).max(self.least_attack_weight);
        let force = attack * weight as u64;
        (force, force + defence * self.defence_weight as u64)
    }
}
