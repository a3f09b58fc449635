//! `rules`: a rule set's constants, with their origins.

use serde_json::{Value, json};
use sim_batch::Error;
use sim_core::{Constant, Problem, RULE_SETS, keyword, suggestion};

use crate::args::RulesArgs;
use crate::terminal;
use crate::view::table::Table;

const ORIGINS: &str = "\
rulebook: stated in the rulebook. reading: our choice where it is unclear. house: ours, where it is silent.
Override any of them under [constants], or with --set constants.NAME=VALUE.";

pub fn run(args: &RulesArgs) -> Result<(), Error> {
    let rules = RULE_SETS.iter().find(|rules| rules.name == keyword(&args.name)).ok_or_else(|| {
        Problem::new(&args.name, "there is no such rule set")
            .fix(suggestion(&args.name, RULE_SETS.iter().map(|rules| rules.name)))
    })?;
    let constants = rules.constants();
    if args.format.json {
        return terminal::print_json("rules", &[], json!({ "rules": rules.name, "constants": to_json(&constants) }));
    }
    let mut table = Table::new(["constant", "value", "origin", "meaning"]);
    for constant in &constants {
        table.row([&constant.name, &constant.value.to_string(), constant.origin.name(), &constant.meaning]);
    }
    terminal::print(&format!("{}: {}\n\n{table}\n{ORIGINS}\n", rules.name, rules.title))
}

pub fn to_json(constants: &[Constant]) -> Value {
    let entry = |constant: &Constant| {
        let entry = json!({
            "value": constant.value,
            "origin": constant.origin_in_force(),
            "default": constant.default,
            "min": constant.bounds.start(),
            "max": constant.bounds.end(),
            "whole": constant.is_whole,
            "meaning": constant.meaning,
        });
        (constant.name.clone(), entry)
    };
    Value::Object(constants.iter().map(entry).collect())
}
