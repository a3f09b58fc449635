//! `list`: the built-in scenarios.

use serde_json::json;
use sim_batch::Error;

use crate::args::Format;
use crate::load::Loaded;
use crate::view::table::Table;
use crate::{builtin, terminal};

pub fn run(format: &Format) -> Result<(), Error> {
    let compile = |&(name, text)| Ok((name, Loaded::built_in(name, text, &[])?.compile()?.0));
    let scenarios: Vec<_> = builtin::SCENARIOS.iter().map(compile).collect::<Result<_, Error>>()?;
    if format.json {
        let entries = scenarios.iter().map(|(name, scenario)| {
            let entry = json!({ "title": scenario.name(), "rules": scenario.rules().name, "description": scenario.description() });
            ((*name).to_owned(), entry)
        });
        return terminal::print_json("list", &[], json!({ "scenarios": entries.collect::<serde_json::Map<_, _>>() }));
    }
    let mut table = Table::new(["name", "rules", "what it is"]);
    for (name, scenario) in &scenarios {
        table.row([name, scenario.rules().name, scenario.description().unwrap_or(scenario.name())]);
    }
    terminal::print(&format!("{table}\nPlay one with `battlesim run NAME`, or copy it with `battlesim new NAME`.\n"))
}
