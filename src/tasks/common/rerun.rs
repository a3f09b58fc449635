//! Playing a baseline's battles again, for `check` and `baseline`.

use std::path::{Path, PathBuf};

use sim_batch::gate::Baseline;
use sim_batch::{Effort, Error, Job, Runner, Sweep};
use sim_core::Override;

use crate::load::{Inputs, baselines};

/// What may differ from the baseline. Whatever is `None` stays as it was recorded.
#[derive(Clone, Debug, Default)]
pub struct RerunOptions {
    /// Overrides, each `PATH=VALUE`, which follow the baseline's own.
    pub set: Vec<String>,
    pub runs: Option<u64>,
    pub seed: Option<u64>,
    /// `None` for all cores.
    pub threads: Option<usize>,
}

/// A baseline's scenario as it is today, ready to be played.
pub struct Rerun {
    /// As a command would name it; `None` if the baseline holds it.
    pub scenario: Option<PathBuf>,
    /// The baseline's overrides, then the request's.
    pub set: Vec<String>,
    pub job: Job,
}

impl Rerun {
    pub fn new(
        path: &Path,
        baseline: &Baseline,
        options: &RerunOptions,
        runner: &Runner,
    ) -> Result<(Self, Inputs), Error> {
        let set = combine_overrides(&baseline.set, &options.set);
        let (scenario, loaded) = baselines::open_scenario(path, baseline, &set)?;
        let effort = Effort::new(options.runs.unwrap_or(baseline.runs()), None)?;
        let seed = options.seed.unwrap_or(baseline.seed());
        let job = Job::new(loaded.draft, Sweep::default(), effort, seed, runner)?;
        let mut inputs = loaded.inputs;
        inputs.warn(job.warnings());
        Ok((Self { scenario, set, job }, inputs))
    }
}

/// A new override of a path replaces the recorded one.
fn combine_overrides(recorded: &[String], new: &[String]) -> Vec<String> {
    let path_of = |text: &String| Override::parse("--set", text).ok().map(|change| change.path().clone());
    let new_paths: Vec<_> = new.iter().filter_map(path_of).collect();
    let is_replaced = |text: &String| path_of(text).is_some_and(|path| new_paths.contains(&path));
    recorded.iter().filter(|text| !is_replaced(text)).chain(new).cloned().collect()
}
