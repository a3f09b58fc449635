//! The rule sets, and the one list of them.
//!
//! Each has the same shape: `constants`, `field`, `campaign`, `setup/` for what is worked out once,
//! and `battle/` for what the dice decide. None imports another; `miniature` is shared by two.

mod dma;
mod miniature;
mod napoleonic;
mod skirmish;

use crate::document::node::Node;
use crate::document::problem::Problems;
use crate::scenario::TopKeys;
use crate::scenario::rule_set::RuleSet;
use crate::scenario::{Draft, survey};

/// A new rule set is a folder and an entry here.
const ALL: &[RuleSet] =
    &[RuleSet::of::<dma::Dma>(), RuleSet::of::<skirmish::Skirmish>(), RuleSet::of::<napoleonic::Napoleonic>()];

/// Every rule set.
// As a static it makes the battles compile in this crate, at its level of optimisation, and not in each that uses them.
#[cfg(not(test))]
pub static RULE_SETS: &[RuleSet] = ALL;
/// The unit tests play no battle, and a constant is compiled only if it is used.
#[cfg(test)]
pub const RULE_SETS: &[RuleSet] = ALL;

/// A JSON Schema for scenarios and campaigns of every rule set, to be serialized as JSON.
pub fn json_schema() -> impl serde::Serialize {
    survey::json_schema(RULE_SETS)
}

impl TopKeys {
    /// The keys that some rule set allows at the top of a scenario.
    pub fn of_every_rule_set() -> Self {
        Self::of(RULE_SETS)
    }
}

impl Draft {
    /// Reads a scenario's TOML. Messages will call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problems> {
        Ok(Self::of_document(RULE_SETS, Node::parse(name, text)?))
    }
}
