//! `baseline`: recording one, or renewing many.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sim_batch::gate::{Baseline, Gate, Sample, Source, Status};
use sim_batch::{Effort, Error, Job, Output, Runner, Sweep};
use sim_core::Problem;

use super::common::rerun::Rerun;
use super::{Context, RerunOptions, TaskResult};
use crate::advice;
use crate::load::baselines::{self, Contents, Found, Search};
use crate::load::{Loaded, ScenarioSource, has_extension, read_text};
use crate::outputs::{FileKind, Outputs, STANDARD_OUTPUT};
use crate::provenance::{Provenance, RulesUsed};
use crate::render::words::counted;

const BASELINE: FileKind = FileKind::new("--out");
const DEFAULT_RUNS: u64 = 10_000;
/// A baseline of fewer battles earns a warning.
const FEWEST_RUNS: u64 = 100;
const NO_TOLERANCE: f64 = 0.0;

pub struct Request {
    pub action: Action,
    pub options: RerunOptions,
}

pub enum Action {
    Record {
        scenario: PathBuf,
        out: PathBuf,
    },
    /// Record again these baselines, and those in these folders.
    Refresh(Vec<PathBuf>),
}

#[derive(Serialize)]
pub struct BaselineResult {
    pub baselines: Vec<Recorded>,
}

#[derive(Serialize)]
pub struct Recorded {
    pub file: String,
    pub scenario: String,
    #[serde(flatten)]
    pub rules: RulesUsed,
    pub runs: u64,
    pub seed: u64,
    pub digest: String,
    /// How the new baseline compares with the one that it refreshed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
}

impl Recorded {
    fn new(path: &Path, sample: &Sample, baseline: &Baseline, status: Option<Status>) -> Self {
        let scenario = sample.results().job().scenario();
        Self {
            file: path.display().to_string(),
            scenario: scenario.name().to_owned(),
            rules: RulesUsed::by_scenario(scenario),
            runs: baseline.runs(),
            seed: baseline.seed(),
            digest: baseline.digest().to_owned(),
            status,
        }
    }
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<BaselineResult, Error> {
    let runner = Runner::new(request.options.threads)?;
    let baselines = match &request.action {
        Action::Record { scenario, out } => vec![record(scenario, out, &request.options, &runner, context)?],
        Action::Refresh(paths) => refresh(paths, &request.options, &runner, context)?,
    };
    for recorded in &baselines {
        if recorded.runs < FEWEST_RUNS {
            let cause = format!("with {} it can catch only the very largest shifts", counted(recorded.runs, "battle"));
            context.warn([Problem::new(&recorded.file, cause).fix("raise --runs")]);
        }
    }
    Ok(BaselineResult { baselines })
}

fn record(
    scenario: &Path,
    out: &Path,
    options: &RerunOptions,
    runner: &Runner,
    context: &mut Context<'_>,
) -> Result<Recorded, Error> {
    let loaded = Loaded::open(&ScenarioSource { path: scenario.to_owned(), set: options.set.clone() })?;
    check_replaceable(out, &loaded.inputs.files, &context.outputs)?;
    let is_built_in = loaded.is_built_in();
    let effort = Effort::new(options.runs.unwrap_or(DEFAULT_RUNS), None)?;
    let job = Job::new(loaded.draft, Sweep::default(), effort, options.seed.unwrap_or_default(), runner)?;
    context.warn(loaded.inputs.warnings);
    context.warn(job.warnings());

    let is_file = context.outputs.open_unchecked(BASELINE, out)?.is_file();
    if is_file && !has_extension(out, &["json"]) {
        let cause = "a baseline is found in a folder only if its name ends in .json";
        context.warn([Problem::new(out.display().to_string(), cause)]);
    }
    let source = if is_built_in {
        Source::BuiltIn(scenario.to_string_lossy().to_lowercase())
    } else {
        // A stream has no folder, so its path starts from the current one.
        baselines::source_of(scenario, if is_file { out } else { Path::new(STANDARD_OUTPUT) })?
    };

    let progress = context.start_battles(job.battles());
    let sample = Sample::play(job, runner, progress)?;
    context.warn(advice::warning_texts(sample.results().typed_warnings()));
    let baseline = Baseline::new(&sample, source, options.set.clone());
    context.outputs.write(BASELINE, || baseline.to_json())?;
    Ok(Recorded::new(out, &sample, &baseline, None))
}

/// A baseline may replace a baseline, but no other JSON.
fn check_replaceable(out: &Path, inputs: &[PathBuf], outputs: &Outputs) -> Result<(), Problem> {
    if out.is_file()
        && let Ok(file) = read_text(out)
        && let Ok(old) = Baseline::parse("", &file.text)
    {
        if old.is_some() {
            return Ok(());
        }
        let problem = Problem::new(format!("--out {}", out.display()), "this JSON is not a baseline");
        return Err(problem.fix("name another file, or delete that one first"));
    }
    outputs.refuse_clashes(&[(BASELINE, Some(out))], inputs)
}

/// A baseline that is to be recorded again.
struct Outdated {
    path: PathBuf,
    baseline: Box<Baseline>,
    rerun: Rerun,
}

/// No file is touched until all have been read and played.
fn refresh(
    paths: &[PathBuf],
    options: &RerunOptions,
    runner: &Runner,
    context: &mut Context<'_>,
) -> Result<Vec<Recorded>, Error> {
    let all_outdated = find_outdated(paths, options, runner, context)?;
    let gate = Gate::new(all_outdated.len(), NO_TOLERANCE)?;
    let mut progress = context.start_battles(all_outdated.iter().map(|old| old.rerun.job.battles()).sum());
    let mut recorded = Vec::new();
    let mut new_files = Vec::new();
    for old in all_outdated {
        let sample = Sample::play(old.rerun.job, runner, &mut progress)?;
        let new = Baseline::new(&sample, old.baseline.scenario.clone(), old.rerun.set);
        let status = gate.compare(&old.baseline, &sample).status;
        recorded.push(Recorded::new(&old.path, &sample, &new, Some(status)));
        new_files.push((old.path, new));
    }
    // One at a time, since there may be more than can be open at once.
    for (path, baseline) in new_files {
        let mut file = Output::create(&path)?;
        file.write(baseline.to_json().as_bytes())?;
        file.finish()?;
    }
    Ok(recorded)
}

fn find_outdated(
    paths: &[PathBuf],
    options: &RerunOptions,
    runner: &Runner,
    context: &mut Context<'_>,
) -> Result<Vec<Outdated>, Error> {
    let mut warnings = Vec::new();
    let found = baselines::find(paths, Search::Baselines, &mut warnings);
    context.warn(warnings);
    let mut outdated = Vec::new();
    for Found { path, contents } in found {
        let Contents::Baseline(baseline) = contents? else {
            let problem = Problem::new(path.display().to_string(), "this is not a baseline");
            return Err(problem.fix("name a .json file or a folder").into());
        };
        let (rerun, inputs) = Rerun::new(&path, &baseline, options, runner)?;
        context.warn(inputs.warnings);
        outdated.push(Outdated { path, baseline, rerun });
    }
    Ok(outdated)
}

impl TaskResult for BaselineResult {
    fn command(&self) -> &'static str {
        "baseline"
    }

    fn provenance(&self) -> Provenance {
        Provenance::new(self.baselines.iter().map(|recorded| recorded.rules.clone()))
    }

    fn own_keys(&self) -> impl Serialize {
        self
    }
}
