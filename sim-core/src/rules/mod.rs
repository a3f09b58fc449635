//! The rule sets, and the one list of them.
//!
//! Each has the same shape: `constants`, `field`, `campaign`, `setup/` for what is worked out once,
//! and `battle/` for what the dice decide. None imports another; `miniature` is shared by two.

mod dma;
mod miniature;
mod napoleonic;
mod skirmish;

use crate::document::problem::Problems;
use crate::scenario::TopKeys;
use crate::scenario::rule_set::RuleSet;
use crate::scenario::{Draft, survey};

/// A new rule set is a folder and an entry here.
///
/// The arguments are public fields that a program can read without running anything, so they must be constants.
/// They describe edition 1, whose keys never change, and a test holds them to the declarations.
const ALL: &[RuleSet] = &[
    RuleSet::of::<dma::Dma>(
        &["attack", "melee_attack", "defence", "speed", "hits", "range", "stripes"],
        include_str!("generated/dma.json"),
    ),
    RuleSet::of::<skirmish::Skirmish>(&["stripes", "crew"], include_str!("generated/skirmish.json")),
    RuleSet::of::<napoleonic::Napoleonic>(&["figures", "morale"], include_str!("generated/napoleonic.json")),
];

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

/// A JSON Schema for scenarios and campaigns of every rule set, to be serialized as JSON.
pub fn json_schema() -> impl serde::Serialize {
    survey::json_schema(RULE_SETS)
}

impl TopKeys {
    /// Those of any rule set.
    pub fn of_every_rule_set() -> Self {
        Self::of(RULE_SETS)
    }
}

impl Draft {
    /// Reads a scenario's TOML. Messages will call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problems> {
        Self::parse_for(RULE_SETS, name, text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constant_stats_and_schemas_are_what_the_keys_declare() {
        for rules in RULE_SETS {
            let keys = survey::RuleSetKeys::of(rules);
            assert_eq!(keys.stats(), rules.stats, "{}", rules.name);
            let declared = serde_json::to_string(&keys.schema_without_constants()).unwrap() + "\n";
            if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
                std::fs::write(format!("src/rules/generated/{}.json", rules.name), &declared).unwrap();
            } else {
                assert!(declared == rules.schema, "renew {}.json with `INSTA_UPDATE=always cargo test`", rules.name);
            }
        }
    }
}
