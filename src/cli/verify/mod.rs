//! `battlesim verify`.

mod text;

use std::path::PathBuf;

use battlesim::outputs::Outputs;
use battlesim::tasks::verify::{self, Request};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;
use sim_core::Problem;

use super::common::command::Command;
use super::common::flags::{FormatFlag, ThreadsFlag};
use super::common::{checking_context, present};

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
    fn wants_json(&self) -> bool {
        self.format.json
    }

    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let request = Request { file: self.file.clone(), threads: self.threads.count() };
        let result = verify::run(&request, context, &|arguments, outputs| self.analyse(arguments, outputs))?;
        present::finish(context, &result, || text::render(&result))
    }
}

impl VerifyArgs {
    fn analyse(&self, arguments: &[String], outputs: Outputs) -> Result<(), Error> {
        let analysis = super::parse_analysis(arguments).map_err(|cause| {
            Problem::new(self.file.display().to_string(), format!("its meta file's command cannot be played: {cause}"))
        })?;
        analysis.execute(&mut checking_context(outputs)).map(drop)
    }
}
