//! `show`: a scenario checked, resolved and drawn.

use serde::Serialize;
use sim_batch::Error;
use sim_core::Briefing;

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
