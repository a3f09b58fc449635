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
