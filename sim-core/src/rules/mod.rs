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
/// They describe edition 1, whose keys never change; the schemas were made from the declarations.
const ALL: &[RuleSet] = &[
    RuleSet::of::<dma::Dma>(
        &["attack", "melee_attack", "defence", "speed", "hits", "range", "stripes"],
        include_str!("edition_1/dma.json"),
    ),
    RuleSet::of::<skirmish::Skirmish>(&["stripes", "crew"], include_str!("edition_1/skirmish.json")),
    RuleSet::of::<napoleonic::Napoleonic>(&["figures", "morale"], include_str!("edition_1/napoleonic.json")),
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
    use serde_json::Value;

    use super::*;

    /// Whether every key of the `part` is in the `whole`, and is not said there to need a later edition.
    fn is_within(part: &Value, whole: &Value) -> bool {
        if let Some(choices) = whole["anyOf"].as_array().filter(|_| part["anyOf"].is_null()) {
            return choices.iter().any(|choice| is_within(part, choice));
        }
        let keys = part["properties"].as_object().into_iter().flatten();
        let mut inner = keys.map(|(key, schema)| (schema, &whole["properties"][key])).chain(
            ["items", "additionalProperties"]
                .map(|key| (&part[key], &whole[key]))
                .into_iter()
                .filter(|pair| pair.0.is_object()),
        );
        let is_later = whole["description"].as_str().is_some_and(|text| text.contains("edition"));
        whole.is_object() && !is_later && inner.all(|(part, whole)| is_within(part, whole))
    }

    #[test]
    fn the_constant_stats_and_schemas_are_of_keys_that_edition_1_declares() {
        let declared = serde_json::to_value(json_schema()).unwrap();
        for (index, rules) in RULE_SETS.iter().enumerate() {
            let keys = survey::RuleSetKeys::of(rules).of_unit(1);
            let stats: Vec<_> = keys.iter().filter(|key| key.is_stat).map(|key| key.name).collect();
            assert_eq!(stats, rules.stats, "{}", rules.name);
            assert!(
                is_within(&serde_json::from_str(rules.schema).unwrap(), &declared["anyOf"][index]),
                "{}",
                rules.name
            );
        }
    }
}
