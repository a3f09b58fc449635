//! `check`: baselines and `[expect]` bands. One bad file does not keep the others from being checked.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sim_batch::analysis::{self, Lab};
use sim_batch::gate::{AnyBaseline, Bands, Baseline, CheckStatus, Drift, GameBaseline, GameDrift, Gate, Measurement};
use sim_batch::{Effort, Error, Runner};
use sim_core::{Draft, Scenario};

use super::common::game::{GameSearch, SEARCH_RUNS};
use super::common::purchases::replay_command;
use super::common::rerun::{Rerun, RerunFor};
use super::{Conclusion, Context, Progress, RerunOptions, TaskResult};
use crate::advice;
use crate::errors::ErrorEntry;
use crate::load::baselines::{self, Checkable, FoundFile, Sought};
use crate::load::{Inputs, Loaded, ScenarioSource};
use crate::outputs::{Contents, FileKind};
use crate::provenance::{Provenance, RulesUsed};
use crate::render::words::counted;
use crate::shell;

pub const JUNIT: FileKind = FileKind::new("--junit", Contents::Report);
pub const MARKDOWN: FileKind = FileKind::new("--markdown", Contents::Report);

/// What to check. The task opens the three reports, and the caller writes them.
pub struct Request {
    /// Baselines, scenarios with bands, and folders of either.
    pub paths: Vec<PathBuf>,
    /// Whether only a baseline's very rows pass.
    pub exact: bool,
    /// The share of battles by which an outcome may shift.
    pub tolerance: f64,
    pub options: RerunOptions,
    pub junit: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
    pub page: Option<PathBuf>,
}

pub struct CheckResult {
    pub checks: Vec<Checked>,
    exact: bool,
    tolerance: f64,
}

/// One file's check.
#[derive(Serialize)]
pub struct Checked {
    pub file: String,
    pub passed: bool,
    #[serde(flatten)]
    pub evidence: Evidence,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Evidence {
    Baseline {
        #[serde(flatten)]
        rules: RulesUsed,
        #[serde(flatten)]
        drift: Box<Drift>,
        /// The overrides in force.
        set: Vec<String>,
        /// The command that replays a telling battle.
        replay: Option<String>,
    },
    Game {
        #[serde(flatten)]
        rules: RulesUsed,
        #[serde(flatten)]
        drift: GameDrift,
        battles: u64,
        /// The overrides in force.
        set: Vec<String>,
        /// The command that replays an army behind what has become worse.
        replay: Option<String>,
    },
    Expect {
        #[serde(flatten)]
        rules: RulesUsed,
        #[serde(flatten)]
        bands: Bands,
    },
    Error {
        status: &'static str,
        error: String,
        #[serde(skip)]
        entries: Vec<ErrorEntry>,
    },
}

/// A check that is ready to be played.
enum Prepared {
    Baseline(Box<Baseline>, Box<Rerun>),
    Game(Box<GameBaseline>, Box<GameSearch>),
    Expect(Box<Expecting>),
}

/// A scenario with `[expect]` bands.
struct Expecting {
    source: ScenarioSource,
    draft: Draft,
    scenario: Scenario,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<CheckResult, Error> {
    let options = &request.options;
    let runner = Runner::new(options.threads)?;
    if let Some(runs) = options.runs {
        // A bad number is refused once, and not for every file.
        Effort::new(runs, None)?;
    }
    let mut inputs = Inputs::default();
    let found = baselines::find(&request.paths, Sought::BaselinesAndBands, &mut inputs.warnings);
    let gate = Gate::new(found.len(), request.tolerance)?;
    let mut all_prepared = Vec::new();
    for file in found {
        all_prepared.push((file.path.clone(), prepare(file, options, &runner, &mut inputs)));
    }
    let reports = [
        (JUNIT, request.junit.as_deref()),
        (MARKDOWN, request.markdown.as_deref()),
        (FileKind::PAGE, request.page.as_deref()),
    ];
    context.open_outputs(&reports, &inputs.files)?;
    context.warn(&inputs.warnings);

    let mut progress = context.start_battles(None);
    let mut checks = Vec::new();
    for (path, prepared) in all_prepared {
        let evidence = prepared.and_then(|prepared| play(prepared, options, &gate, &runner, &mut progress));
        checks.push(Checked::new(&path, evidence, request.exact));
    }
    Ok(CheckResult { checks, exact: request.exact, tolerance: request.tolerance })
}

fn prepare(
    file: FoundFile,
    options: &RerunOptions,
    runner: &Runner,
    all_inputs: &mut Inputs,
) -> Result<Prepared, Error> {
    all_inputs.files.push(file.path.clone());
    match file.contents? {
        Checkable::Baseline(baseline) => match *baseline {
            AnyBaseline::Battle(baseline) => {
                let (rerun, inputs) =
                    Rerun::new(&file.path, &baseline, options, RerunFor::Check, runner, &mut all_inputs.files)?;
                all_inputs.merge(inputs);
                Ok(Prepared::Baseline(baseline.into(), rerun.into()))
            }
            AnyBaseline::Game(baseline) => {
                let (search, inputs) = GameSearch::again(&file.path, &baseline, options, &mut all_inputs.files)?;
                all_inputs.merge(inputs);
                Ok(Prepared::Game(baseline.into(), search.into()))
            }
        },
        Checkable::Scenario => {
            let source = ScenarioSource { path: file.path, set: options.set.clone() };
            let mut loaded = Loaded::open(&source)?;
            // Even those of a scenario that fails are inputs, which no report may replace.
            all_inputs.files.append(&mut loaded.inputs.files);
            let needs_sides = loaded.draft.has_sides()? || loaded.draft.has_bands_of_sides()?;
            let scenario = if needs_sides { loaded.compile()? } else { loaded.compile_without_armies()? };
            all_inputs.merge(loaded.inputs);
            Ok(Prepared::Expect(Box::new(Expecting { source, draft: loaded.draft, scenario })))
        }
    }
}

fn play(
    prepared: Prepared,
    options: &RerunOptions,
    gate: &Gate,
    runner: &Runner,
    progress: &mut Progress,
) -> Result<Evidence, Error> {
    match prepared {
        Prepared::Baseline(baseline, rerun) => {
            let Rerun { scenario, set, job } = *rerun;
            let rules = RulesUsed::of(job.scenario().rules());
            let drift = gate.compare(&baseline, &Measurement::play(job, runner, progress)?);
            let replay =
                scenario.zip(drift.telling).map(|(path, battle)| shell::replay(&path, &set, drift.seed, battle.run));
            Ok(Evidence::Baseline { rules, drift: Box::new(drift), set, replay })
        }
        Prepared::Game(baseline, search) => {
            let found = search.play(baseline.origin().scenario, None, runner, progress)?;
            let drift = gate.compare_games(&baseline, &found.baseline, &search.game);
            let (rules, replay) = (RulesUsed::of(search.game.rules()), found.telling_battle(&drift));
            Ok(Evidence::Game { rules, drift, battles: found.battles, set: search.set, replay })
        }
        Prepared::Expect(expecting) => {
            let bands = expecting.check(options, gate, runner, progress)?;
            Ok(Evidence::Expect { rules: RulesUsed::of(expecting.scenario.rules()), bands })
        }
    }
}

impl Expecting {
    /// Checks the bands on the sides' battle, and then those on the whole game.
    fn check(
        &self,
        options: &RerunOptions,
        gate: &Gate,
        runner: &Runner,
        progress: &mut Progress,
    ) -> Result<Bands, Error> {
        let seed = options.seed.unwrap_or_default();
        let Some(balance) = self.scenario.balance() else {
            return gate.expect(&self.draft, seed, options.runs, runner, progress);
        };
        let has_both_kinds = !self.scenario.expectations().is_empty();
        let gate = gate.shared_among(1 + usize::from(has_both_kinds));
        let (z, confidence) = gate.certainty(balance.factions.len() + balance.used.len());
        let mut bands = Bands { status: CheckStatus::Met, runs: 0, seed, confidence, bands: Vec::new() };
        if has_both_kinds {
            bands = gate.expect(&self.draft, seed, options.runs, runner, &mut *progress)?;
            bands.confidence = bands.confidence.min(confidence);
        }
        let mut lab = Lab::new(runner, seed, Effort::new(options.runs.unwrap_or(SEARCH_RUNS), None)?, None, progress)?;
        for found in analysis::expected_scores(&mut lab, &self.draft, balance, z, &replay_command(&self.source, seed))?
        {
            bands.add_score(found);
        }
        bands.runs += lab.finish().0;
        Ok(bands)
    }
}

impl Evidence {
    fn of_error(error: &Error, file: &str) -> Self {
        let mut entries = ErrorEntry::list(error);
        for entry in entries.iter_mut().filter(|entry| entry.file.is_none()) {
            entry.file = Some(file.to_owned());
            entry.message = entry.message.trim_start_matches(&format!("{file}: ")).to_owned();
        }
        let mut error = advice::error_text(error);
        if !error.contains(file) {
            error += &format!("\n  note: this is for {file}");
        }
        Self::Error { status: "error", error, entries }
    }

    /// What the check found; `None` if the file could not be checked.
    pub fn status(&self) -> Option<CheckStatus> {
        match self {
            Self::Baseline { drift, .. } => Some(drift.status),
            Self::Game { drift, .. } => Some(drift.status),
            Self::Expect { bands, .. } => Some(bands.status),
            Self::Error { .. } => None,
        }
    }
}

impl Checked {
    fn new(path: &Path, evidence: Result<Evidence, Error>, exact: bool) -> Self {
        let file = path.display().to_string();
        let evidence = evidence.unwrap_or_else(|error| Evidence::of_error(&error, &file));
        Self { file, passed: evidence.status().is_some_and(|status| status.passes(exact)), evidence }
    }

    pub fn error(&self) -> Option<&str> {
        if let Evidence::Error { error, .. } = &self.evidence { Some(error) } else { None }
    }

    pub fn replay(&self) -> Option<&str> {
        if let Evidence::Baseline { replay, .. } | Evidence::Game { replay, .. } = &self.evidence {
            replay.as_deref()
        } else {
            None
        }
    }

    fn rules(&self) -> Option<RulesUsed> {
        match &self.evidence {
            Evidence::Baseline { rules, .. } | Evidence::Game { rules, .. } | Evidence::Expect { rules, .. } => {
                Some(rules.clone())
            }
            Evidence::Error { .. } => None,
        }
    }
}

impl CheckResult {
    /// The error of each file that could not be checked.
    pub fn errors(&self) -> Vec<&str> {
        self.checks.iter().filter_map(Checked::error).collect()
    }

    pub fn verdict(&self) -> String {
        let all = counted(self.checks.len() as u64, "check");
        match self.failures() {
            0 => format!("{all} passed."),
            failures => format!("{failures} of {all} failed."),
        }
    }

    fn error_entries(&self) -> Vec<&ErrorEntry> {
        let entries = self.checks.iter().flat_map(|check| match &check.evidence {
            Evidence::Error { entries, .. } => &entries[..],
            _ => &[],
        });
        entries.collect()
    }

    fn failures(&self) -> usize {
        self.checks.iter().filter(|check| !check.passed).count()
    }
}

impl TaskResult for CheckResult {
    fn command(&self) -> &'static str {
        "check"
    }

    fn provenance(&self) -> Provenance {
        Provenance::new(self.checks.iter().filter_map(Checked::rules))
    }

    fn own_keys(&self) -> impl Serialize {
        CheckKeys {
            passed: self.failures() == 0,
            verdict: self.verdict(),
            level: Gate::FAMILY_LEVEL,
            tolerance: self.tolerance,
            exact: self.exact,
            checks: &self.checks,
            errors: self.error_entries(),
        }
    }

    fn conclusion(&self) -> Conclusion {
        if !self.errors().is_empty() {
            Conclusion::Incomplete
        } else if self.failures() > 0 {
            Conclusion::Negative
        } else {
            Conclusion::Positive
        }
    }
}

#[derive(Serialize)]
struct CheckKeys<'a> {
    passed: bool,
    verdict: String,
    level: f64,
    tolerance: f64,
    exact: bool,
    checks: &'a [Checked],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<&'a ErrorEntry>,
}
