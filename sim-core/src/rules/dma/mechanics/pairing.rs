//! What the tags of two units mean for an attack of one on the other, worked out once.

use indexmap::IndexMap;

use crate::document::exact::Exact;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::keys::traits::SHOT;
use crate::rules::dma::multiplier::Multiplier;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pairing {
    pub attack: Multiplier,
    pub defence_against_blow: Multiplier,
    pub defence_against_shot: Multiplier,
    /// The target braces against the attacker.
    pub is_braced: bool,
}

impl Pairing {
    pub const PLAIN: Self = Self {
        attack: Multiplier::ONE,
        defence_against_blow: Multiplier::ONE,
        defence_against_shot: Multiplier::ONE,
        is_braced: false,
    };

    /// House: the factors of several tags multiply together.
    pub fn between(attacker: &Stats, target: &Stats) -> Self {
        let defence_vs = &target.traits.defence_vs;
        Self {
            attack: product(&attacker.traits.attack_vs, |tag| target.has_tag(tag)),
            defence_against_blow: product(defence_vs, |tag| tag != SHOT && attacker.has_tag(tag)),
            defence_against_shot: product(defence_vs, |tag| tag == SHOT || attacker.has_tag(tag)),
            is_braced: target.traits.braces.iter().any(|tag| attacker.is_braced_by(tag)),
        }
    }
}

fn product(factors: &IndexMap<String, Exact>, applies: impl Fn(&str) -> bool) -> Multiplier {
    factors
        .iter()
        .filter(|(tag, _)| applies(tag))
        .fold(Multiplier::ONE, |product, (_, &factor)| product.times(factor.into()))
}

/// A pairing for each two kinds of unit. A kind is a unit type, or a group's own version of one.
#[derive(Debug, Default)]
pub(crate) struct Pairings {
    kinds: usize,
    /// A row for each attacker; empty if no unit names a tag.
    table: Vec<Pairing>,
}

impl Pairings {
    pub fn new(kinds: &[&Stats]) -> Self {
        let names_tags = |stats: &&Stats| stats.named_tags().next().is_some();
        if !kinds.iter().any(names_tags) {
            return Self::default();
        }
        let row = |attacker| kinds.iter().map(move |target| Pairing::between(attacker, target));
        Self { kinds: kinds.len(), table: kinds.iter().copied().flat_map(row).collect() }
    }

    pub fn are_all_plain(&self) -> bool {
        self.table.is_empty()
    }

    #[inline]
    pub fn get(&self, attacker: usize, target: usize) -> Pairing {
        self.table.get(attacker * self.kinds + target).copied().unwrap_or(Pairing::PLAIN)
    }
}
