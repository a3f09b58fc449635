//! The chance of each result, in integers.
//!
//! True fractions would need hundreds of digits for a handful of dice. So a chance is a whole number of 2⁻⁶², and each
//! product is rounded up: what can happen never becomes impossible, and the error stays far below 10⁻¹².

use super::fault::FaultKind;
use super::term::{Binary, ONE, ZERO};
use crate::document::exact::Exact;

/// The weight of a certainty.
pub(crate) const CERTAIN: u64 = 1 << 62;

/// Each possible result, from the least, with its weight. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Distribution(Vec<(Exact, u64)>);

/// The weight of two independent things both happening.
pub(super) fn both(one: u64, other: u64) -> u64 {
    (u128::from(one) * u128::from(other)).div_ceil(CERTAIN.into()) as u64
}

impl Distribution {
    /// Of results in any order, which may repeat.
    pub(super) fn of(mut results: Vec<(Exact, u64)>) -> Self {
        results.sort_by_key(|&(value, _)| value);
        results.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        Self(results)
    }

    pub(super) fn certain(value: Exact) -> Self {
        Self(vec![(value, CERTAIN)])
    }

    /// A die with no faces gives 0.
    pub(super) fn die(faces: i64) -> Self {
        match faces {
            ..=0 => Self::certain(ZERO),
            _ => Self((1..=faces).map(|face| (Exact::whole(face), CERTAIN.div_ceil(faces as u64))).collect()),
        }
    }

    pub(super) fn chance(chance: Exact) -> Self {
        let chance = chance.clamp(ZERO, ONE);
        let weight = (chance.numerator() as u128 * u128::from(CERTAIN) / chance.denominator() as u128) as u64;
        Self([(ZERO, CERTAIN - weight), (ONE, weight)].into_iter().filter(|&(_, weight)| weight > 0).collect())
    }

    pub fn results(&self) -> &[(Exact, u64)] {
        &self.0
    }

    /// The results, given that something else with this `weight` has happened.
    pub(super) fn weighted(&self, weight: u64) -> impl Iterator<Item = (Exact, u64)> {
        self.0.iter().map(move |&(value, own)| (value, both(own, weight)))
    }

    pub(super) fn combined(&self, operation: Binary, right: &Self) -> Result<Self, FaultKind> {
        let mut results = Vec::with_capacity(self.0.len() * right.0.len());
        for &(right, weight) in &right.0 {
            for (left, weight) in self.weighted(weight) {
                results.push((operation.apply(left, right)?, weight));
            }
        }
        Ok(Self::of(results))
    }

    pub(super) fn rerolled(&self, limit: Exact) -> Self {
        let (low, kept) = self.0.split_at(self.0.partition_point(|&(value, _)| value <= limit));
        let again = self.weighted(low.iter().map(|&(_, weight)| weight).sum()).filter(|_| !low.is_empty());
        Self::of(again.chain(kept.iter().copied()).collect())
    }

    /// This roll, with `another` added to its top face.
    pub(super) fn exploded(&self, another: &Self) -> Result<Self, FaultKind> {
        let (lower, top) = self.0.split_at(self.0.len() - 1);
        let added = another.combined(Binary::Add, &Self(top.to_vec()))?;
        Ok(Self::of([lower, &added.0].concat()))
    }
}
