//! `rules`: a rule set's constants, with their origins.

use serde::Serialize;
use serde_json::{Map, Value, json};
use sim_batch::Error;
use sim_core::{Constant, Problem, RULE_SETS, RuleSet, keyword, suggestion};

use super::TaskResult;

pub struct RulesResult {
    pub rules: &'static RuleSet,
    pub constants: Vec<Constant>,
}

pub fn run(name: &str) -> Result<RulesResult, Error> {
    let Some(rules) = RULE_SETS.iter().find(|rules| rules.name == keyword(name)) else {
        let fix = suggestion(name, RULE_SETS.iter().map(|rules| rules.name));
        return Err(Problem::new(name, "there is no such rule set").fix(fix).into());
    };
    Ok(RulesResult { rules, constants: rules.constants() })
}

impl TaskResult for RulesResult {
    fn command(&self) -> &'static str {
        "rules"
    }

    fn own_keys(&self) -> impl Serialize {
        json!({ "rules": self.rules.name, "constants": constants_json(&self.constants) })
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
        });
        by_name.insert(constant.name.clone(), keys);
    }
    Value::Object(by_name)
}
