//! `rules`: a rule set's constants, with their origins.

use serde::Serialize;
use serde_json::{Map, Value, json};
use sim_batch::Error;
use sim_core::{Constant, Exact, LATEST_EDITION, Problem, RULE_SETS, RuleSet, keyword, suggestion};

use super::TaskResult;
use crate::provenance::Provenance;

pub struct RulesResult {
    pub rules: &'static RuleSet,
    /// Those of every edition, each as the first that has it gives it.
    pub constants: Vec<Constant>,
    /// Those that each edition can set, from edition 1.
    by_edition: Vec<Vec<Constant>>,
}

impl RulesResult {
    /// Its default in each edition from 1; `None` where it bears on no battle.
    pub fn defaults(&self, constant: &Constant) -> Vec<Option<Exact>> {
        let default_among = |constants: &Vec<Constant>| {
            let own = constants.iter().find(|own| own.name == constant.name);
            own.map(|own| own.default).or(constant.earlier_value)
        };
        self.by_edition.iter().map(default_among).collect()
    }
}

pub fn run(name: &str) -> Result<RulesResult, Error> {
    let Some(rules) = RULE_SETS.iter().find(|rules| rules.name == keyword(name)) else {
        let fix = suggestion(name, RULE_SETS.iter().map(|rules| rules.name));
        return Err(Problem::new(name, "there is no such rule set").fix(fix).into());
    };
    let by_edition: Vec<_> = (1..=LATEST_EDITION).map(|edition| rules.constants_in(edition)).collect();
    let mut constants = Vec::<Constant>::new();
    for constant in by_edition.iter().flatten() {
        if constants.iter().all(|known| known.name != constant.name) {
            constants.push(constant.clone());
        }
    }
    Ok(RulesResult { rules, constants, by_edition })
}

impl TaskResult for RulesResult {
    fn command(&self) -> &'static str {
        "rules"
    }

    fn provenance(&self) -> Provenance {
        Provenance::default()
    }

    fn own_keys(&self) -> impl Serialize {
        let mut constants = constants_json(&self.constants);
        for constant in &self.constants {
            let by_edition = (1..=LATEST_EDITION).zip(self.defaults(constant));
            let defaults = by_edition.map(|(edition, default)| (edition.to_string(), json!(default)));
            constants[&constant.name]["defaults"] = Value::Object(defaults.collect());
        }
        json!({ "rules": self.rules.name, "constants": constants })
    }
}

pub(super) fn constants_json(constants: &[Constant]) -> Value {
    let mut by_name = Map::new();
    for constant in constants {
        let keys = json!({
            "value": constant.value,
            "origin": constant.origin_in_force(),
            "default": constant.default,
            "min": constant.bounds.start(),
            "max": constant.bounds.end(),
            "whole": constant.is_whole,
            "meaning": constant.meaning,
            "edition": constant.edition,
        });
        by_name.insert(constant.name.clone(), keys);
    }
    Value::Object(by_name)
}
