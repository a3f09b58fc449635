//! `battlesim verify`.

mod text;

use std::path::PathBuf;

use battlesim::tasks::verify::{self, Request};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;

use super::common::command::Command;
use super::common::flags::{FormatFlag, ThreadsFlag};
use super::common::present;

/// Does this program still play these rows?
#[derive(clap::Args)]
pub struct VerifyArgs {
    /// Rows or a table that a command wrote, with its .meta.json beside it
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl Command for VerifyArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let request = Request { file: self.file.clone(), threads: self.threads.count() };
        let result = verify::run(&request, context)?;
        present::finish(context, &result, || text::render(&result))
    }
}
