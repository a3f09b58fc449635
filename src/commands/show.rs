//! `show`: a scenario checked, resolved and drawn.

use serde::Serialize;
use serde_json::json;
use sim_batch::Error;
use sim_core::{Briefing, History, Scenario};

use crate::args::ShowArgs;
use crate::load::Loaded;
use crate::{terminal, view};

#[derive(Serialize)]
struct Shown<'a> {
    scenario: &'a str,
    description: Option<&'a str>,
    rules: &'a str,
    max_steps: u32,
    #[serde(flatten)]
    briefing: Briefing,
    scale: serde_json::Value,
    history: Option<serde_json::Value>,
    constants: serde_json::Value,
}

pub fn run(args: &ShowArgs) -> Result<(), Error> {
    let (scenario, warnings) = Loaded::open(&args.scenario)?.compile()?;
    if args.format.json {
        let shown = Shown {
            scenario: scenario.name(),
            description: scenario.description(),
            rules: scenario.rules().name,
            max_steps: scenario.max_steps(),
            briefing: scenario.briefing(),
            scale: json!({ "men": scenario.scale().men, "metres": scenario.scale().metres }),
            history: scenario.history().map(|history| history_json(&scenario, history)),
            constants: super::rules::to_json(scenario.constants()),
        };
        terminal::print_json("show", &warnings, shown)?;
    } else {
        terminal::print(&view::briefing::render(&scenario))?;
    }
    // Last, where a long map cannot push them off the screen.
    terminal::warn(&warnings);
    Ok(())
}

fn history_json(scenario: &Scenario, history: &History) -> serde_json::Value {
    let records = history
        .records
        .iter()
        .map(|record| (scenario.columns()[record.column].name.clone(), json!([record.men.start(), record.men.end()])));
    json!({
    "winner": history.winner.map_or("draw", |side| &scenario.side_names()[side]),
    "recorded": serde_json::Map::from_iter(records),
    "conjecture": history.conjecture,
    "sources": history.sources,
    })
}
