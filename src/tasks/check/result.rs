//! What `check` found of each file.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use sim_batch::Error;
use sim_batch::gate::{Bands, CheckStatus, Drift, GameDrift, Gate};

use crate::advice;
use crate::errors::ErrorEntry;
use crate::provenance::{Provenance, RulesUsed};
use crate::render::sides::Sides;
use crate::render::words::{counted, on_one_line, percent};
use crate::tasks::{Conclusion, TaskResult};

pub struct CheckResult {
    pub checks: Vec<Checked>,
    pub(super) exact: bool,
    pub(super) tolerance: f64,
}

/// One file's check.
#[derive(Serialize)]
pub struct Checked {
    pub file: String,
    pub passed: bool,
    #[serde(flatten)]
    pub evidence: Evidence,
    /// Those about its scenario, which are among the result's too.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub duration: Duration,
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
    Scenario {
        #[serde(flatten)]
        rules: RulesUsed,
        status: CheckStatus,
    },
    Error {
        status: &'static str,
        error: String,
        #[serde(skip)]
        entries: Vec<ErrorEntry>,
    },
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
            Self::Scenario { status, .. } => Some(*status),
            Self::Error { .. } => None,
        }
    }
}

impl Checked {
    pub(super) fn new(path: &Path, evidence: Result<Evidence, Error>, exact: bool) -> Self {
        let file = path.display().to_string();
        let evidence = evidence.unwrap_or_else(|error| Evidence::of_error(&error, &file));
        let passed = evidence.status().is_some_and(|status| status.passes(exact));
        Self { file, passed, evidence, warnings: Vec::new(), duration: Duration::ZERO }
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

    /// Why it failed, as a clause.
    fn failure(&self) -> String {
        let why = match (&self.evidence, self.evidence.status()) {
            (_, None) => return format!("{} could not be checked", self.file),
            (Evidence::Baseline { drift, .. }, Some(CheckStatus::Moved)) => what_moved(drift),
            (_, Some(CheckStatus::Undecided)) => "the battles are too few to tell".to_owned(),
            (_, Some(CheckStatus::Missed)) => "an expected band is missed".to_owned(),
            (_, Some(CheckStatus::Worse)) => "the game's balance has become worse".to_owned(),
            _ => "the battles are no longer the same".to_owned(),
        };
        format!("in {}, {why}", self.file)
    }

    fn rules(&self) -> Option<RulesUsed> {
        match &self.evidence {
            Evidence::Baseline { rules, .. }
            | Evidence::Game { rules, .. }
            | Evidence::Expect { rules, .. }
            | Evidence::Scenario { rules, .. } => Some(rules.clone()),
            Evidence::Error { .. } => None,
        }
    }
}

/// The first figure that has moved, as a clause.
fn what_moved(drift: &Drift) -> String {
    let sides = Sides(drift.naming.clone());
    if let Some(rate) = drift.rates.iter().find(|rate| rate.shift.moved) {
        let [then, now] = [rate.shift.baseline, rate.shift.current].map(|own| percent(own.rate));
        let wins = rate.measure.strip_suffix("_win_rate").map(|side| format!("wins of {}", sides.of(side)));
        return format!("the {} went from {then} of the battles to {now}", wins.as_deref().unwrap_or("draws"));
    }
    let moved = drift.distributions.iter().find(|figure| figure.shift.moved);
    match moved.and_then(|figure| figure.measure.strip_suffix("_lost")) {
        Some(side) => format!("the losses of {} have changed", sides.of(side)),
        None => "the length of the battles has changed".to_owned(),
    }
}

impl CheckResult {
    /// The error of each file that could not be checked.
    pub fn errors(&self) -> Vec<&str> {
        self.checks.iter().filter_map(Checked::error).collect()
    }

    pub fn verdict(&self) -> String {
        let all = counted(self.checks.len() as u64, "check");
        let is_unguarded = |check: &&Checked| check.evidence.status() == Some(CheckStatus::Unguarded);
        match (self.failures(), self.checks.iter().filter(is_unguarded).count() as u64) {
            (0, 0) => format!("{all} passed."),
            (0, unguarded) => {
                format!("{all} passed, but nothing holds the outcomes of {}.", counted(unguarded, "scenario"))
            }
            (failures, _) => {
                on_one_line(&format!("{failures} of {all} failed: {}.", self.failures_first()[0].failure()))
            }
        }
    }

    /// The checks, with those that failed first.
    pub fn failures_first(&self) -> Vec<&Checked> {
        let mut checks: Vec<_> = self.checks.iter().collect();
        checks.sort_by_key(|check| check.passed);
        checks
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
