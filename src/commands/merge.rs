//! `merge`: the parts of a job, joined into what one job would have given.

use sim_batch::{Error, Meta, Parts};

use super::batch::{Finished, conclude};
use super::result_files::ResultFiles;
use crate::args::{MergeArgs, ScenarioArgs};
use crate::terminal;

pub fn run(args: &MergeArgs) -> Result<(), Error> {
    let parts = Parts::gather(&args.parts)?;
    let inputs: Vec<_> = args.parts.iter().flat_map(|path| [path.clone(), Meta::path_for(path)]).collect();
    let (runner, meta) = (args.threads.start()?, parts.meta());
    let mut files =
        ResultFiles::create([&Some(args.out.clone()), &args.summary, &args.html], args.format.json, &inputs)?;
    let (argument, warnings) = meta.origin().expect("a part knows its job");
    terminal::warn(warnings);
    let bar = terminal::progress_bar(None);
    let results = parts.merge(&runner, files.rows().expect("--out is required"), move |battles| bar.inc(battles))?;
    let scenario = ScenarioArgs { scenario: argument.into(), set: meta.flags().set.clone() };
    conclude(
        Finished { results, meta: meta.without_shard(), warnings: warnings.to_vec() },
        &scenario,
        files,
        args.format.json,
    )
}
