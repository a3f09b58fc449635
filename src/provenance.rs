//! What made a result. JSON results, page footers and `--version` all say it from here.

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use sim_batch::Batch;
use sim_core::{RULE_SETS, RuleSet};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The rules by which some battles were played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RulesUsed {
    #[serde(rename = "rules")]
    pub name: &'static str,
    pub revision: u32,
}

impl RulesUsed {
    /// Today's revision of `rules`.
    pub fn of(rules: &RuleSet) -> Self {
        Self { name: rules.name, revision: rules.revision }
    }
}

/// The program's version, and the rules of any battles behind a result. The default has no battles.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// Each rule set and revision once.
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

    pub fn of_job(job: &impl Batch) -> Self {
        Self::new([RulesUsed { name: job.plan().rules.name, revision: job.plan().revision }])
    }

    /// The revision, if all the rules have the same.
    fn common_revision(&self) -> Option<u32> {
        let first = self.rules.first()?.revision;
        self.rules.iter().all(|rules| rules.revision == first).then_some(first)
    }
}

/// `version`, then `revision` if one value is true of every battle.
impl Serialize for Provenance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_map(None)?;
        keys.serialize_entry("version", VERSION)?;
        if let Some(revision) = self.common_revision() {
            keys.serialize_entry("revision", &revision)?;
        }
        keys.end()
    }
}

/// `battlesim 0.3.0 (dma, revision 2)`.
impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "battlesim {VERSION}")?;
        if self.rules.is_empty() {
            return Ok(());
        }
        let describe = |rules: &RulesUsed| format!("{}, revision {}", rules.name, rules.revision);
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
        let grid = RulesUsed { name: "dma", revision: 1 };
        let skirmish = RulesUsed { name: "skirmish", revision: 3 };
        let mixed = Provenance::new([grid.clone(), skirmish, grid]);
        assert_eq!(json!(mixed), json!({ "version": VERSION }));
        assert_eq!(mixed.to_string(), format!("battlesim {VERSION} (dma, revision 1; skirmish, revision 3)"));
    }
}
