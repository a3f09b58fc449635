//! What made a result. JSON results, page footers and `--version` all say it from here.

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use sim_batch::{Plan, Results};
use sim_core::{Campaign, RULE_SETS, Scenario};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The rules by which some battles were played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RulesUsed {
    #[serde(rename = "rules")]
    pub name: &'static str,
    pub edition: u32,
    pub revision: u32,
}

impl RulesUsed {
    pub fn by_scenario(scenario: &Scenario) -> Self {
        let rules = scenario.rules();
        Self { name: rules.name, edition: scenario.edition(), revision: rules.revision }
    }

    pub fn by_plan(plan: &Plan) -> Self {
        Self { name: plan.rules.name, edition: plan.edition, revision: plan.rules.revision }
    }

    pub fn by_campaign(campaign: &Campaign) -> Self {
        let rules = campaign.rules();
        Self { name: rules.name, edition: campaign.edition(), revision: rules.revision }
    }
}

/// The program's version, and the rules of any battles behind a result. The default has no battles.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// No two are the same.
    rules: Vec<RulesUsed>,
}

impl Provenance {
    pub fn new(all_rules: impl IntoIterator<Item = RulesUsed>) -> Self {
        let mut rules = Vec::new();
        for used in all_rules {
            if !rules.contains(&used) {
                rules.push(used);
            }
        }
        Self { rules }
    }

    pub fn of_scenario(scenario: &Scenario) -> Self {
        Self::new([RulesUsed::by_scenario(scenario)])
    }

    pub fn of_results(results: &Results) -> Self {
        Self::new([RulesUsed { revision: results.revision(), ..RulesUsed::by_scenario(results.job().scenario()) }])
    }

    /// The value that all the rules have in common, if they do.
    fn common(&self, value: fn(&RulesUsed) -> u32) -> Option<u32> {
        let first = value(self.rules.first()?);
        self.rules.iter().all(|rules| value(rules) == first).then_some(first)
    }
}

/// `version`, then `edition` and `revision` where one value is true of every battle.
impl Serialize for Provenance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_map(None)?;
        keys.serialize_entry("version", VERSION)?;
        if let Some(edition) = self.common(|rules| rules.edition) {
            keys.serialize_entry("edition", &edition)?;
        }
        if let Some(revision) = self.common(|rules| rules.revision) {
            keys.serialize_entry("revision", &revision)?;
        }
        keys.end()
    }
}

/// `battlesim 0.1.0 (dma, edition 1, revision 1)`.
impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "battlesim {VERSION}")?;
        if self.rules.is_empty() {
            return Ok(());
        }
        let describe =
            |rules: &RulesUsed| format!("{}, edition {}, revision {}", rules.name, rules.edition, rules.revision);
        let described: Vec<_> = self.rules.iter().map(describe).collect();
        write!(f, " ({})", described.join("; "))
    }
}

/// The version, then a line for each rule set with its revision.
pub fn version_and_revisions() -> String {
    let mut text = VERSION.to_owned();
    for rules in RULE_SETS {
        text += &format!("\n{} revision {}", rules.name, rules.revision);
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn json_claims_only_what_is_true_of_every_battle_and_the_words_list_it_all() {
        let grid = RulesUsed { name: "dma", edition: 2, revision: 1 };
        let skirmish = RulesUsed { name: "skirmish", edition: 2, revision: 3 };
        let mixed = Provenance::new([grid.clone(), skirmish, grid]);
        assert_eq!(json!(mixed), json!({ "version": VERSION, "edition": 2 }));
        assert_eq!(
            mixed.to_string(),
            format!("battlesim {VERSION} (dma, edition 2, revision 1; skirmish, edition 2, revision 3)")
        );
    }
}
