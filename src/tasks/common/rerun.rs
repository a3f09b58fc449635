//! Playing a baseline's battles again, for `check` and `baseline`.

use std::path::{Path, PathBuf};

use sim_batch::gate::Baseline;
use sim_batch::{Batch, Effort, Error, Job, Runner, Sweep};
use sim_core::{Override, Problem};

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RerunFor {
    Check,
    Refresh,
}

/// A baseline's scenario as it is today, ready to be played.
pub struct Rerun {
    /// The scenario as a command would name it; `None` if the baseline holds it.
    pub scenario: Option<PathBuf>,
    /// The baseline's overrides, then the request's.
    pub set: Vec<String>,
    pub job: Job,
}

impl Rerun {
    /// The scenario's files are added to `files` even if it cannot be played, so that no output replaces them.
    pub fn new(
        path: &Path,
        baseline: &Baseline,
        options: &RerunOptions,
        rerun_for: RerunFor,
        runner: &Runner,
        files: &mut Vec<PathBuf>,
    ) -> Result<(Self, Inputs), Error> {
        files.extend(baselines::scenario_file(path, baseline.origin()));
        let mut set = combine_overrides(baseline.origin().set, &options.set);
        let mut warnings = Vec::new();
        loop {
            let attempt = Self::with_overrides(path, baseline, set.clone(), options, rerun_for, runner, files);
            let unread = attempt.as_ref().err().and_then(|error| column_never_read(error, baseline));
            let Some((problem, skip)) = unread.filter(|(_, skip)| !set.contains(skip)) else {
                let (rerun, mut inputs) = attempt?;
                inputs.warn(warnings);
                return Ok((rerun, inputs));
            };
            let cause = format!("{}, so this column is left out, as it was from the baseline", problem.message());
            warnings.push(Problem::new(problem.place(), cause).fix(format!("add {skip} to the scenario")));
            set.push(skip);
        }
    }

    fn with_overrides(
        path: &Path,
        baseline: &Baseline,
        set: Vec<String>,
        options: &RerunOptions,
        rerun_for: RerunFor,
        runner: &Runner,
        files: &mut Vec<PathBuf>,
    ) -> Result<(Self, Inputs), Error> {
        let (scenario, mut loaded) = baselines::open_scenario(path, baseline.origin(), &set)?;
        files.append(&mut loaded.inputs.files);
        let is_old = loaded.draft.rule_set().is_ok_and(|rules| baseline.revision() < rules.revision);
        // A new override is new input, and so is a file that is recorded again.
        if options.set.is_empty() && (scenario.is_none() || (is_old && rerun_for == RerunFor::Check)) {
            loaded = loaded.stored();
        }
        let effort = Effort::new(options.runs.unwrap_or(baseline.origin().runs), None)?;
        let seed = options.seed.unwrap_or(baseline.origin().seed);
        let job = Job::new(loaded.draft, Sweep::default(), effort, seed, runner)?;
        let mut inputs = loaded.inputs;
        inputs.warn(&job.plan().warnings);
        Ok((Self { scenario, set, job }, inputs))
    }
}

/// A column of the roster that meant nothing to the baseline's rules, and that today's cannot read as a stat: what is
/// wrong with it, and the override that leaves it out.
fn column_never_read<'a>(error: &'a Error, baseline: &Baseline) -> Option<(&'a Problem, String)> {
    let Error::Input(problems) = error else { return None };
    let skippable = |problem| Some((problem, Problem::override_to_skip_column(problem)?));
    problems.iter().find_map(skippable).filter(|_| baseline.predates_traits())
}

/// The `recorded` overrides, then the `new` ones. A new override of a path replaces the recorded one.
pub fn combine_overrides(recorded: &[String], new: &[String]) -> Vec<String> {
    let path_of = |text: &String| Override::parse("--set", text).ok().map(|change| change.path().clone());
    let new_paths: Vec<_> = new.iter().filter_map(path_of).collect();
    let is_replaced = |text: &String| path_of(text).is_some_and(|path| new_paths.contains(&path));
    recorded.iter().filter(|text| !is_replaced(text)).chain(new).cloned().collect()
}
