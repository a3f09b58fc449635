//! `battlesim merge`. It shows what `run`, `sweep` or `campaign` would have shown.

use std::path::PathBuf;

use battlesim::tasks::merge::{self, Merged, Request};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;

use super::common::command::Command;
use super::common::flags::{FormatFlag, ThreadsFlag};
use super::{campaign, run, sweep};

/// Join the shards of a job
#[derive(clap::Args)]
pub struct MergeArgs {
    /// Every part, in any order, each with its .meta.json beside it
    #[arg(value_name = "FILE.csv", required = true)]
    parts: Vec<PathBuf>,
    /// Where to write the whole job's rows; - is standard output
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    /// Write the job's table, with a row for each point
    #[arg(long, value_name = "FILE.csv")]
    summary: Option<PathBuf>,
    /// Write the result as one page, with charts
    #[arg(long, value_name = "FILE.html")]
    html: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl Command for MergeArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let request = Request {
            parts: self.parts.clone(),
            rows: self.out.clone(),
            table: self.summary.clone(),
            page: self.html.clone(),
            threads: self.threads.count(),
        };
        match merge::run(&request, context)? {
            Merged::Run(result) => run::finish(context, &result),
            Merged::Sweep(result) => sweep::finish(context, &result),
            Merged::Campaign(result) => campaign::finish(context, &result),
        }
    }
}
