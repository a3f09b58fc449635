//! `battlesim sweep`.

mod page;
mod text;

use std::path::PathBuf;

use battlesim::load::SweepPoints;
use battlesim::tasks::sweep::{self, Request, SweepResult};
use battlesim::tasks::{Conclusion, Context, Played};
use sim_batch::Error;

use super::common::command::Command;
use super::common::present;
use super::run::{RunArgs, finish_shard};

/// How does that change across these values?
#[derive(clap::Args)]
pub struct SweepArgs {
    /// Values for a path: 4..12, 0.2..0.3:0.025 or steppe,swamp; several make a grid
    #[arg(long, value_name = "PATH=VALUES", required_unless_present = "design")]
    vary: Vec<String>,
    /// Try a Latin hypercube of N points in place of the whole grid
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Try the points in a table, with a path above each column
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["vary", "sample"])]
    design: Option<PathBuf>,
    /// The sheet of the design's workbook
    #[arg(long, value_name = "NAME", requires = "design", conflicts_with_all = ["vary", "sample"])]
    sheet: Option<String>,
    #[command(flatten)]
    run: RunArgs,
}

impl SweepArgs {
    fn points(&self) -> SweepPoints {
        match (&self.design, self.sample) {
            (Some(path), _) => SweepPoints::Design { path: path.clone(), sheet: self.sheet.clone() },
            (None, Some(size)) => SweepPoints::Sample { vary: self.vary.clone(), size },
            (None, None) => SweepPoints::Grid { vary: self.vary.clone() },
        }
    }
}

impl Command for SweepArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let request = Request { job: self.run.request()?, points: self.points() };
        match sweep::run(&request, context)? {
            Played::Whole(result) => finish(context, &result),
            Played::Shard(part) => finish_shard(context, &part),
        }
    }
}

pub fn finish(context: &mut Context<'_>, result: &SweepResult) -> Result<Conclusion, Error> {
    let title = text::title(&result.results);
    present::finish_with_report(context, result, &title, &text::report(result), || page::sections(result))
}
