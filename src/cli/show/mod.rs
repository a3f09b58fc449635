//! `battlesim show`.

mod text;

use battlesim::tasks::{Conclusion, Context, show};
use sim_batch::Error;

use super::common::command::Command;
use super::common::flags::{FormatFlag, ScenarioFlags};
use super::common::present;

/// Check a scenario, and draw its field and deployment
#[derive(clap::Args)]
pub struct ShowArgs {
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Command for ShowArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let shown = show::run(&self.scenario.source(), context)?;
        present::print_result(context, &shown, || text::render(&shown))?;
        // The warnings come last, where a long map cannot push them off the screen.
        context.announce_warnings();
        Ok(Conclusion::Positive)
    }
}
