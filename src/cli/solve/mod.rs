//! `battlesim solve`.

mod page;
mod text;

use battlesim::render::words::EVEN_SCORE;
use battlesim::tasks::solve::{self, Request};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;

use super::common::command::Command;
use super::common::flags::{BatchFlags, name};
use super::common::present;

/// Which value makes it even?
#[derive(clap::Args)]
pub struct SolveArgs {
    /// The value to find, and where to look
    #[arg(long = "for", value_name = "PATH=LOW..HIGH")]
    span: String,
    /// The side whose score it is
    #[arg(long, value_name = "NAME", value_parser = name)]
    side: String,
    /// The target: wins plus half the draws, as a share of the battles
    #[arg(long, default_value_t = EVEN_SCORE, allow_negative_numbers = true)]
    score: f64,
    #[command(flatten)]
    batch: BatchFlags,
}

impl Command for SolveArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let request = Request {
            batch: self.batch.request(),
            span: self.span.clone(),
            side: self.side.clone(),
            target_score: self.score,
        };
        let analysis = solve::run(&request, context)?;
        present::finish_analysis(context, &analysis, text::report, page::sections)
    }
}
