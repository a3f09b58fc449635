//! `battlesim odds`.

mod text;

use battlesim::tasks::odds::{self, Request};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;
use sim_core::{Exact, Situation};

use super::common::command::Command;
use super::common::flags::{FormatFlag, ScenarioFlags, name};
use super::common::present;

const LONGEST_RANGE: i64 = 10_000;

/// What are the exact chances between two unit types?
#[derive(clap::Args)]
pub struct OddsArgs {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// The unit type that strikes or shoots
    #[arg(value_parser = name)]
    attacker: String,
    /// The unit type that it attacks
    #[arg(value_parser = name)]
    defender: String,
    /// Give the chances of a shot from this far, in steps or cells, and not of a blow
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = distance)]
    range: Option<Exact>,
    /// What holds of the attack on the grid: charging, moved, side, rear, cover, wavering, alive=N, height=N and so on
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    when: Vec<String>,
    /// Give the mean of each step of the game's own formula too
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    format: FormatFlag,
}

impl Command for OddsArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let request = Request {
            scenario: self.scenario.source(),
            attacker: self.attacker.clone(),
            defender: self.defender.clone(),
            situation: Situation { range: self.range, when: self.when.clone() },
        };
        let result = odds::run(&request, context)?;
        present::finish(context, &result, || text::render(&result, self.steps))
    }
}

fn distance(text: &str) -> Result<Exact, String> {
    match Exact::parse(text) {
        Some((distance, _)) if (Exact::whole(0)..=Exact::whole(LONGEST_RANGE)).contains(&distance) => Ok(distance),
        _ => Err(format!("give a number from 0 to {LONGEST_RANGE}")),
    }
}
