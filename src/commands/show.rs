//! `show`: a scenario checked, resolved and drawn.

use serde::Serialize;
use serde_json::json;
use sim_batch::Error;
use sim_core::{Briefing, History, Problem, Scenario};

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

impl<'a> Shown<'a> {
    fn of(scenario: &'a Scenario) -> Self {
        Self {
            scenario: scenario.name(),
            description: scenario.description(),
            rules: scenario.rules().name,
            max_steps: scenario.max_steps(),
            briefing: scenario.briefing(),
            scale: json!({ "men": scenario.scale().men, "metres": scenario.scale().metres }),
            history: scenario.history().map(|history| history_json(scenario, history)),
            constants: super::rules::to_json(scenario.constants()),
        }
    }
}

pub fn run(args: &ShowArgs) -> Result<(), Error> {
    let loaded = Loaded::open(&args.scenario)?;
    if loaded.draft.is_campaign() {
        return show_campaign(loaded, args.format.json);
    }
    let (scenario, warnings) = loaded.compile()?;
    if args.format.json {
        terminal::print_json("show", &warnings, Shown::of(&scenario))?;
    } else {
        terminal::print(&view::briefing::render(&scenario))?;
    }
    // Last, where a long map cannot push them off the screen.
    terminal::warn(&warnings);
    Ok(())
}

fn show_campaign(Loaded { draft, inputs, .. }: Loaded, prints_json: bool) -> Result<(), Error> {
    let (campaign, battles, mut warnings) = (draft.compile_campaign(&[])?, draft.compile_battles()?, inputs.warnings);
    warnings.extend(campaign.warnings().iter().map(Problem::to_string));
    if prints_json {
        let battles: Vec<_> = battles.iter().map(Shown::of).collect();
        let body = json!({ "campaign": campaign.name(), "rules": campaign.rules().name, "battles": battles });
        terminal::print_json("show", &warnings, body)?;
    } else {
        terminal::print(&format!("{}: each battle, with the armies as written and no losses\n", campaign.name()))?;
        for (index, battle) in battles.iter().enumerate() {
            terminal::print(&format!("\nbattles[{index}]: {}", view::briefing::render(battle)))?;
        }
    }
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
