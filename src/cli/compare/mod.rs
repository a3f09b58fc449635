//! `battlesim compare`.

mod page;
mod text;

use std::path::PathBuf;

use battlesim::load::ScenarioSource;
use battlesim::tasks::compare::{self, Request};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;

use super::common::command::Command;
use super::common::flags::BatchFlags;
use super::common::present;

/// Did this change matter?
#[derive(clap::Args)]
pub struct CompareArgs {
    #[command(flatten)]
    batch: BatchFlags,
    /// The changed scenario, if it is another file
    #[arg(required_unless_present = "with")]
    other: Option<PathBuf>,
    /// A change to try; --set applies to both variants
    #[arg(long, value_name = "PATH=VALUE")]
    with: Vec<String>,
}

impl Command for CompareArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let batch = self.batch.request();
        let other = self.other.clone().map(|path| ScenarioSource { path, set: batch.scenario.set.clone() });
        let request = Request { batch, other, changes: self.with.clone() };
        let analysis = compare::run(&request, context)?;
        present::finish_analysis(context, &analysis, text::report, page::sections)
    }
}
