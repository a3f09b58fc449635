//! `baseline`: recording one, or renewing many.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value, json};
use sim_batch::gate::{Baseline, BaselineScenario, CheckStatus, Drift, Gate, Measurement};
use sim_batch::{Batch, BatchResults, Effort, Error, Job, Runner, Sweep};
use sim_core::{Problem, migrate};

use super::common::rerun::{Rerun, RerunFor};
use super::{Context, RerunOptions, TaskResult};
use crate::advice;
use crate::load::baselines::{self, Checkable, FoundFile, Sought};
use crate::load::{Loaded, STANDARD_INPUT, ScenarioSource, has_extension, is_standard_input, read_text};
use crate::outputs::{CHOOSE_ANOTHER, Contents, FileKind, STANDARD_OUTPUT};
use crate::provenance::{Provenance, RulesUsed};
use crate::render::words::counted;

const BASELINE: FileKind = FileKind::new("--out", Contents::Baseline);
/// Whoever asks for this wants any baseline renewed, even one that is edited or has no checksum.
const REFRESHED: FileKind = FileKind::new("--refresh", Contents::Baseline).cleared();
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
    pub status: Option<CheckStatus>,
    /// The figures behind the `status`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift: Option<Drift>,
}

impl Recorded {
    fn new(path: &Path, measurement: &Measurement, baseline: &Baseline, drift: Option<Drift>) -> Self {
        let scenario = measurement.results().job().scenario();
        Self {
            file: path.display().to_string(),
            scenario: scenario.name().to_owned(),
            rules: RulesUsed::of(scenario.rules()),
            runs: baseline.runs(),
            seed: baseline.seed(),
            digest: baseline.digest().to_owned(),
            status: drift.as_ref().map(|drift| drift.status),
            drift,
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
    let source = ScenarioSource { path: scenario.to_owned(), set: options.set.clone() };
    let loaded = Loaded::open(&source)?;
    let is_built_in = source.is_built_in();
    let effort = Effort::new(options.runs.unwrap_or(DEFAULT_RUNS), None)?;
    let job = Job::new(loaded.draft, Sweep::default(), effort, options.seed.unwrap_or_default(), runner)?;
    context.warn(&loaded.inputs.warnings);
    context.warn(&job.plan().warnings);

    context.open_outputs(&[(BASELINE, Some(out))], &loaded.inputs.files)?;
    let is_file = context.outputs.file(BASELINE).is_some_and(|file| file.is_file());
    if is_file && !has_extension(out, &["json"]) {
        let cause = "a baseline is found in a folder only if its name ends in .json";
        context.warn([Problem::new(out.display().to_string(), cause)]);
    }
    let held_scenario = is_standard_input(scenario).then(|| job.scenario().resolved_toml());
    // A scenario that is held has its overrides made already.
    let set = if held_scenario.is_some() { Vec::new() } else { options.set.clone() };
    let source = if held_scenario.is_some() {
        let cause = "the scenario has no file, so this baseline holds a copy, and `check` will see no edit to it";
        context.warn([Problem::new(out.display().to_string(), cause)]);
        BaselineScenario::File(STANDARD_INPUT.to_owned())
    } else if is_built_in {
        BaselineScenario::BuiltIn(scenario.to_string_lossy().to_lowercase())
    } else {
        // A stream has no folder, so its path starts from the current one.
        baselines::source_of(scenario, if is_file { out } else { Path::new(STANDARD_OUTPUT) })?
    };
    if is_file && !context.outputs.is_forced {
        check_is_of(&source, out)?;
    }

    let progress = context.start_battles(job.expected_battles(None));
    let measurement = Measurement::play(job, runner, progress)?;
    context.warn(advice::warning_texts(measurement.results().warnings()));
    let baseline = Baseline::new(&measurement, source, set).holding(held_scenario);
    context.outputs.write(BASELINE, || baseline.to_json())?;
    Ok(Recorded::new(out, &measurement, &baseline, None))
}

/// Checks that any baseline at `out` names the same `scenario`.
fn check_is_of(scenario: &BaselineScenario, out: &Path) -> Result<(), Problem> {
    let old = read_text(out).ok().and_then(|file| Baseline::parse("", &file.text).ok()?);
    let Some(old) = old.filter(|old| old.scenario != *scenario) else { return Ok(()) };
    let (BaselineScenario::File(name) | BaselineScenario::BuiltIn(name)) = old.scenario;
    let cause = format!("this would replace a baseline of another scenario, `{name}`");
    Err(Problem::new(format!("--out {}", out.display()), cause).fix(CHOOSE_ANOTHER))
}

/// A baseline that is to be recorded again.
struct Outdated {
    path: PathBuf,
    baseline: Box<Baseline>,
    rerun: Rerun,
}

/// Records the baselines at `paths` again. No file is touched until all have been read and played.
fn refresh(
    paths: &[PathBuf],
    options: &RerunOptions,
    runner: &Runner,
    context: &mut Context<'_>,
) -> Result<Vec<Recorded>, Error> {
    let all_outdated = find_outdated(paths, options, runner, context)?;
    let gate = Gate::new(all_outdated.len(), NO_TOLERANCE)?;
    let mut progress = context.start_battles(all_outdated.iter().map(|old| old.rerun.job.expected_battles(None)).sum());
    let mut recorded = Vec::new();
    let mut new_files = Vec::new();
    for old in all_outdated {
        let measurement = Measurement::play(old.rerun.job, runner, &mut progress)?;
        let new = Baseline::new(&measurement, old.baseline.scenario.clone(), old.rerun.set)
            .holding(old.baseline.held_scenario().map(str::to_owned));
        recorded.push(Recorded::new(&old.path, &measurement, &new, Some(gate.compare(&old.baseline, &measurement))));
        new_files.push((old.path, new));
    }
    // The files are written one at a time, since there may be more than can be open at once.
    for (path, baseline) in new_files {
        context.open_outputs(&[(REFRESHED, Some(&path))], &[])?;
        context.outputs.write(REFRESHED, || baseline.to_json())?;
        context.outputs.finish()?;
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
    let found = baselines::find(paths, Sought::Baselines, &mut warnings);
    context.warn(warnings);
    let mut outdated = Vec::new();
    for FoundFile { path, contents } in found {
        let Checkable::Baseline(baseline) = contents? else {
            let problem = Problem::new(path.display().to_string(), "this is not a baseline");
            return Err(problem.fix("name a .json file or a folder").into());
        };
        if let Some(key) = added_key(&path, &baseline).filter(|_| !context.outputs.is_forced) {
            let cause = format!("somebody has added `{key}` to this baseline, and refreshing it would lose that");
            return Err(Problem::new(path.display().to_string(), cause)
                .fix("move it elsewhere, or give --force")
                .into());
        }
        let mut files = Vec::new();
        let (rerun, inputs) = Rerun::new(&path, &baseline, options, RerunFor::Refresh, runner, &mut files)?;
        context.warn(&inputs.warnings);
        // The file is opened now only so that one that cannot be written is found before any battle.
        context.open_outputs(&[(REFRESHED, Some(&path))], &files)?;
        context.outputs.discard();
        outdated.push(Outdated { path, baseline, rerun });
    }
    Ok(outdated)
}

/// A key of the file at `path` that is no part of its `baseline`.
fn added_key(path: &Path, baseline: &Baseline) -> Option<String> {
    let written: Map<String, Value> = serde_json::from_str(&read_text(path).ok()?.text).ok()?;
    let own = json!(baseline);
    let is_ours = |key: &str| own.get(key).is_some() || key == "checksum" || migrate::is_retired_from_results(key);
    written.into_iter().map(|(key, _)| key).find(|key| !is_ours(key))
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
