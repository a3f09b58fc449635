//! `schema` and `completions`: support for editors and shells.

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::{Value, json};
use sim_batch::Error;
use sim_core::{Constant, RULE_SETS, RuleSet};

use crate::args::Args;
use crate::terminal;

const COMMON_KEYS: &str = include_str!("../schema.json");

pub fn completions(shell: Shell) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "battlesim", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))
}

/// The keys of every rule set, and each one's own where `rules` names it.
pub fn schema() -> Result<(), Error> {
    let mut schema = parsed(COMMON_KEYS);
    schema["properties"]["rules"]["enum"] = RULE_SETS.iter().map(|rules| rules.name).collect();
    let own_keys = |rules: &RuleSet| {
        let mut own = parsed(rules.schema);
        rules.constants().iter().for_each(|constant| add_constant(&mut own, constant));
        json!({ "if": { "properties": { "rules": { "const": rules.name } }, "required": ["rules"] }, "then": own })
    };
    schema["allOf"] = RULE_SETS.iter().map(own_keys).collect();
    terminal::print(&format!("{schema:#}\n"))
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).expect("the schemas are JSON")
}

fn add_constant(schema: &mut Value, constant: &Constant) {
    let keys = ["constants"].into_iter().chain(constant.name.split('.'));
    // A fraction is text, and a constant of 0 or 1 may be a flag.
    let kinds = if constant.is_whole { ["integer", "boolean"] } else { ["number", "string"] };
    *keys.fold(schema, |table, key| &mut table["properties"][key]) = json!({
        "description": format!("{} ({})", constant.meaning, constant.origin.name()),
        "type": kinds,
        "default": constant.default,
        "minimum": constant.bounds.start(),
        "maximum": constant.bounds.end(),
    });
}
