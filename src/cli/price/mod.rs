//! `battlesim price`.

mod page;
mod text;

use std::path::PathBuf;

use battlesim::tasks::price::{self, Request};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;

use super::common::command::Command;
use super::common::present;
use super::matchups::MatchupsArgs;

/// What should each unit cost?
#[derive(clap::Args)]
pub struct PriceArgs {
    /// The unit type whose cost is kept [default: the first that can be priced]
    #[arg(long, value_name = "UNIT")]
    anchor: Option<String>,
    /// Write the unit types with their fair costs, as TOML or CSV
    #[arg(long, value_name = "FILE")]
    write_roster: Option<PathBuf>,
    #[command(flatten)]
    matchups: MatchupsArgs,
}

impl Command for PriceArgs {
    fn wants_json(&self) -> bool {
        self.matchups.wants_json()
    }

    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let request = Request {
            matchups: self.matchups.request(),
            anchor: self.anchor.clone(),
            roster: self.write_roster.clone(),
        };
        let analysis = price::run(&request, context)?;
        present::finish_analysis(context, &analysis, text::report, page::sections)
    }
}
