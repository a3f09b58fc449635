//! `merge`: the parts of a job, joined into what one job would have given.

use std::path::PathBuf;

use sim_batch::{Error, Meta, Parts, Runner};

use super::common::job;
use super::run::RunResult;
use super::sweep::SweepResult;
use super::{Context, ResultPaths};
use crate::load::ScenarioSource;
use crate::outputs::FileKind;

pub struct Request {
    /// The rows of each part, in any order.
    pub parts: Vec<PathBuf>,
    pub rows: PathBuf,
    pub table: Option<PathBuf>,
    pub page: Option<PathBuf>,
    /// `None` for all cores.
    pub threads: Option<usize>,
}

pub enum Merged {
    Run(RunResult),
    Sweep(SweepResult),
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Merged, Error> {
    let parts = Parts::gather(&request.parts)?;
    let runner = Runner::new(request.threads)?;
    let inputs: Vec<_> = request.parts.iter().flat_map(|path| [path.clone(), Meta::path_for(path)]).collect();
    let files =
        ResultPaths { rows: Some(request.rows.clone()), table: request.table.clone(), page: request.page.clone() };
    context.open_outputs(&files.wanted(), &inputs)?;
    let meta = parts.meta();
    let (scenario, warnings) = meta.origin().expect("a part knows its job");
    context.warn(warnings);

    let progress = context.start_battles(None);
    let rows = context.outputs.file(FileKind::ROWS).expect("the rows were opened above");
    let results = parts.merge(&runner, rows, progress)?;
    job::write_results(&results, meta.without_shard(), context)?;
    if results.job().sweep().axes().is_empty() {
        let source = ScenarioSource { path: scenario.into(), set: meta.flags().set.clone() };
        Ok(Merged::Run(RunResult::new(results, &source)))
    } else {
        Ok(Merged::Sweep(SweepResult { results }))
    }
}
