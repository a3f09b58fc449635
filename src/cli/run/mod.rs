//! `battlesim run`.

mod maps;
mod page;
mod text;

use battlesim::render::words::counted;
use battlesim::tasks::run::{self, RunResult};
use battlesim::tasks::{Conclusion, Context, JobRequest, Played, ShardResult};
use sim_batch::{Error, Shard};

use super::common::command::Command;
use super::common::flags::BatchFlags;
use super::common::present;

/// Who wins, how often, and at what loss?
#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    batch: BatchFlags,
    /// Play only part I of N, counted from 1, for `merge` to join
    #[arg(long, value_name = "I/N", conflicts_with_all = ["precision", "summary", "html"])]
    shard: Option<String>,
    /// Carry on from the rows that this job has already written to --out
    #[arg(long, requires = "out")]
    resume: bool,
}

impl RunArgs {
    pub fn request(&self) -> Result<JobRequest, Error> {
        let shard = self.shard.as_deref().map(Shard::parse).transpose()?;
        Ok(JobRequest { batch: self.batch.request(), shard, resume: self.resume })
    }
}

impl Command for RunArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        match run::run(&self.request()?, context)? {
            Played::Whole(result) => finish(context, &result),
            Played::Shard(part) => finish_shard(context, &part),
        }
    }
}

pub fn finish(context: &mut Context<'_>, result: &RunResult) -> Result<Conclusion, Error> {
    let title = text::title(result);
    let report = text::report(result);
    present::write_page(context, result, &title, &report, || page::sections(result))?;
    present::finish(context, result, || format!("{title}\n\n{report}{}", text::worth_watching(result)))
}

pub fn finish_shard(context: &mut Context<'_>, part: &ShardResult) -> Result<Conclusion, Error> {
    let ShardResult { scenario, shard, .. } = part;
    let battles = counted(part.battles, "battle");
    present::finish(context, part, || {
        format!("{scenario}: played {shard}, {battles}. `battlesim merge` joins the parts and sums them up.\n")
    })
}
