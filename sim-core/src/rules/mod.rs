//! The rule sets, and the one list of them.
//!
//! Each has the same shape: `constants`, `field`, `campaign`, `setup/` for what is worked out once,
//! and `battle/` for what the dice decide. None imports another; `miniature` is shared by two.

mod dma;
mod miniature;
mod napoleonic;
mod skirmish;

use crate::document::problem::Problems;
use crate::scenario::Draft;
use crate::scenario::rule_set::RuleSet;

/// A new rule set is a folder and an entry here.
const ALL: &[RuleSet] =
    &[RuleSet::of::<dma::Dma>(), RuleSet::of::<skirmish::Skirmish>(), RuleSet::of::<napoleonic::Napoleonic>()];

/// Every rule set.
pub static RULE_SETS: &[RuleSet] = ALL;

/// Rises whenever any [`RuleSet::revision`] does.
pub const ENGINE_REVISION: u32 = {
    let mut revision = 1;
    let mut index = 0;
    while index < ALL.len() {
        revision += ALL[index].revision - 1;
        index += 1;
    }
    revision
};

impl Draft {
    /// Reads a scenario's TOML. Messages will call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problems> {
        Self::parse_for(RULE_SETS, name, text)
    }
}
