//! `baseline`: recording one, or renewing many.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value, json};
use sim_batch::gate::{
    AnyBaseline, Baseline, BaselineScenario, CheckStatus, Drift, GameDrift, Gate, Measurement, Origin,
};
use sim_batch::{Batch, BatchResults, Effort, Error, Job, Runner, Sweep};
use sim_core::{Problem, Scenario, migrate};

use super::common::game::GameSearch;
use super::common::rerun::{Rerun, RerunFor};
use super::{Context, Progress, RerunOptions, TaskResult};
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
/// A baseline of fewer runs earns a warning.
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
        /// What each army costs, if the baseline is of the whole game and not of the scenario's battle.
        budget: Option<f64>,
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
    /// Of a battle's rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// Of a whole game's armies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<f64>,
    /// How the new baseline compares with the one that it refreshed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<CheckStatus>,
    /// The figures behind the `status`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift: Option<AnyDrift>,
    /// The file's text.
    #[serde(skip)]
    text: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum AnyDrift {
    Battle(Box<Drift>),
    Game(GameDrift),
}

/// What is to be played for a baseline.
enum Subject {
    /// With its overrides.
    Battle(Box<Job>, Vec<String>),
    Game(Box<GameSearch>),
}

/// A baseline that is to be recorded.
struct Pending {
    path: PathBuf,
    subject: Subject,
    scenario: BaselineScenario,
    held_scenario: Option<String>,
    /// The one that it refreshes.
    old: Option<Box<AnyBaseline>>,
}

impl Subject {
    fn scenario(&self) -> &Scenario {
        match self {
            Self::Battle(job, _) => job.scenario(),
            Self::Game(search) => &search.game,
        }
    }

    fn expected_battles(&self) -> Option<u64> {
        if let Self::Battle(job, _) = self { job.expected_battles(None) } else { None }
    }
}

impl Pending {
    fn play(
        self,
        gate: &Gate,
        runner: &Runner,
        progress: &mut Progress,
        context: &mut Context<'_>,
    ) -> Result<Recorded, Error> {
        let (file, scenario) = (self.path.display().to_string(), self.subject.scenario());
        let (scenario, rules) = (scenario.name().to_owned(), RulesUsed::of(scenario.rules()));
        let recorded = |Origin { runs, seed, .. }: Origin<'_>, text| Recorded {
            file,
            scenario,
            rules,
            runs,
            seed,
            digest: None,
            budget: None,
            status: None,
            drift: None,
            text,
        };
        Ok(match self.subject {
            Subject::Battle(job, set) => {
                let measurement = Measurement::play(*job, runner, progress)?;
                context.warn(advice::warning_texts(measurement.results().warnings()));
                let new = Baseline::new(&measurement, self.scenario, set).holding(self.held_scenario);
                let drift = if let Some(AnyBaseline::Battle(old)) = self.old.as_deref() {
                    Some(gate.compare(old, &measurement))
                } else {
                    None
                };
                let (digest, status) = (Some(new.digest().to_owned()), drift.as_ref().map(|drift| drift.status));
                Recorded {
                    digest,
                    status,
                    drift: drift.map(|drift| AnyDrift::Battle(drift.into())),
                    ..recorded(new.origin(), new.to_json())
                }
            }
            Subject::Game(search) => {
                let found = search.play(&self.scenario, self.held_scenario.as_deref(), runner, progress)?;
                context.warn(advice::warning_texts(found.warnings));
                let new = found.baseline;
                let drift = if let Some(AnyBaseline::Game(old)) = self.old.as_deref() {
                    Some(gate.compare_games(old, &new, &search.game))
                } else {
                    None
                };
                let (budget, status) = (Some(new.budget), drift.as_ref().map(|drift| drift.status));
                Recorded { budget, status, drift: drift.map(AnyDrift::Game), ..recorded(new.origin(), new.to_json()) }
            }
        })
    }
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<BaselineResult, Error> {
    let (options, runner) = (&request.options, Runner::new(request.options.threads)?);
    let all_pending = match &request.action {
        Action::Record { scenario, out, budget } => vec![prepare(scenario, out, *budget, options, &runner, context)?],
        Action::Refresh(paths) => find_outdated(paths, options, &runner, context)?,
    };
    let gate = Gate::new(all_pending.len(), NO_TOLERANCE)?;
    let paths: Vec<_> = all_pending.iter().map(|pending| pending.path.clone()).collect();
    let mut progress =
        context.start_battles(all_pending.iter().map(|pending| pending.subject.expected_battles()).sum());
    // No file is touched until all have been played.
    let baselines: Vec<_> = all_pending
        .into_iter()
        .map(|pending| pending.play(&gate, &runner, &mut progress, context))
        .collect::<Result<_, _>>()?;
    for (recorded, path) in baselines.iter().zip(paths) {
        if matches!(request.action, Action::Refresh(_)) {
            // The files are written one at a time, since there may be more than can be open at once.
            context.open_outputs(&[(REFRESHED, Some(&path))], &[])?;
            context.outputs.write(REFRESHED, || &recorded.text)?;
            context.outputs.finish()?;
        } else {
            context.outputs.write(BASELINE, || &recorded.text)?;
        }
        if recorded.runs < FEWEST_RUNS {
            let runs = counted(recorded.runs, if recorded.budget.is_some() { "run" } else { "battle" });
            let cause = format!("with {runs} it can catch only the very largest shifts");
            context.warn([Problem::new(&recorded.file, cause).fix("raise --runs")]);
        }
    }
    Ok(BaselineResult { baselines })
}

/// Reads the `scenario`, and opens `out` for its baseline.
fn prepare(
    scenario: &Path,
    out: &Path,
    budget: Option<f64>,
    options: &RerunOptions,
    runner: &Runner,
    context: &mut Context<'_>,
) -> Result<Pending, Error> {
    let source = ScenarioSource { path: scenario.to_owned(), set: options.set.clone() };
    let loaded = Loaded::open(&source)?;
    let held_scenario = is_standard_input(scenario).then(|| loaded.draft.resolved_toml()).transpose()?;
    // A scenario that is held has its overrides made already.
    let set = if held_scenario.is_some() { Vec::new() } else { options.set.clone() };
    let (subject, inputs) = match budget {
        Some(budget) => {
            let (search, inputs) = GameSearch::new(None, loaded, budget, &RerunOptions { set, ..options.clone() })?;
            (Subject::Game(search.into()), inputs)
        }
        None => {
            let effort = Effort::new(options.runs.unwrap_or(DEFAULT_RUNS), None)?;
            let job = Job::new(loaded.draft, Sweep::default(), effort, options.seed.unwrap_or_default(), runner)?;
            let mut inputs = loaded.inputs;
            inputs.warn(&job.plan().warnings);
            (Subject::Battle(job.into(), set), inputs)
        }
    };
    // A battle's is spelt out, with every constant.
    let held_scenario =
        held_scenario.map(|text| if budget.is_some() { text } else { subject.scenario().resolved_toml() });
    context.warn(&inputs.warnings);

    context.open_outputs(&[(BASELINE, Some(out))], &inputs.files)?;
    let is_file = context.outputs.file(BASELINE).is_some_and(|file| file.is_file());
    if is_file && !has_extension(out, &["json"]) {
        let cause = "a baseline is found in a folder only if its name ends in .json";
        context.warn([Problem::new(out.display().to_string(), cause)]);
    }
    let scenario = if held_scenario.is_some() {
        let cause = "the scenario has no file, so this baseline holds a copy, and `check` will see no edit to it";
        context.warn([Problem::new(out.display().to_string(), cause)]);
        BaselineScenario::File(STANDARD_INPUT.to_owned())
    } else if source.is_built_in() {
        BaselineScenario::BuiltIn(scenario.to_string_lossy().to_lowercase())
    } else {
        // A stream has no folder, so its path starts from the current one.
        baselines::source_of(scenario, if is_file { out } else { Path::new(STANDARD_OUTPUT) })?
    };
    if is_file && !context.outputs.is_forced {
        check_is_of(&scenario, budget.is_some(), out)?;
    }
    Ok(Pending { path: out.to_owned(), subject, scenario, held_scenario, old: None })
}

/// Checks that any baseline at `out` names the same `scenario`, and is of the same kind.
fn check_is_of(scenario: &BaselineScenario, is_of_game: bool, out: &Path) -> Result<(), Problem> {
    let Some(old) = read_text(out).ok().and_then(|file| AnyBaseline::parse("", &file.text).ok()?) else {
        return Ok(());
    };
    let what = match (&old, old.origin().scenario) {
        (_, other @ (BaselineScenario::File(name) | BaselineScenario::BuiltIn(name))) if other != scenario => {
            format!("another scenario, `{name}`")
        }
        (AnyBaseline::Battle(_), _) if is_of_game => "the scenario's own battle".to_owned(),
        (AnyBaseline::Game(_), _) if !is_of_game => "the whole game".to_owned(),
        _ => return Ok(()),
    };
    Err(Problem::new(format!("--out {}", out.display()), format!("this would replace a baseline of {what}"))
        .fix(CHOOSE_ANOTHER))
}

fn find_outdated(
    paths: &[PathBuf],
    options: &RerunOptions,
    runner: &Runner,
    context: &mut Context<'_>,
) -> Result<Vec<Pending>, Error> {
    let mut warnings = Vec::new();
    let found = baselines::find(paths, Sought::Baselines, &mut warnings);
    context.warn(warnings);
    let mut outdated = Vec::new();
    for FoundFile { path, contents } in found {
        let Checkable::Baseline(old) = contents? else {
            let problem = Problem::new(path.display().to_string(), "this is not a baseline");
            return Err(problem.fix("name a .json file or a folder").into());
        };
        if let Some(key) = added_key(&path, &old).filter(|_| !context.outputs.is_forced) {
            let cause = format!("somebody has added `{key}` to this baseline, and refreshing it would lose that");
            return Err(Problem::new(path.display().to_string(), cause)
                .fix("move it elsewhere, or give --force")
                .into());
        }
        let mut files = Vec::new();
        let (subject, inputs) = match &*old {
            AnyBaseline::Battle(old) => {
                let (Rerun { job, set, .. }, inputs) =
                    Rerun::new(&path, old, options, RerunFor::Refresh, runner, &mut files)?;
                (Subject::Battle(job.into(), set), inputs)
            }
            AnyBaseline::Game(old) => {
                let (search, inputs) = GameSearch::again(&path, old, options, &mut files)?;
                (Subject::Game(search.into()), inputs)
            }
        };
        context.warn(&inputs.warnings);
        // The file is opened now only so that one that cannot be written is found before any battle.
        context.open_outputs(&[(REFRESHED, Some(&path))], &files)?;
        context.outputs.discard();
        let (scenario, held_scenario) = (old.origin().scenario.clone(), old.origin().held_scenario.map(str::to_owned));
        outdated.push(Pending { path, subject, scenario, held_scenario, old: Some(old) });
    }
    Ok(outdated)
}

/// A key of the file at `path` that is no part of its `baseline`.
fn added_key(path: &Path, baseline: &AnyBaseline) -> Option<String> {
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
