//! A baseline, and its file.

use std::io;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sim_core::{Problem, Remedy, composed, migrate};

use crate::error::Error;
use crate::files::output::Output;
use crate::job::batch::BatchResults;
use crate::job::battles::Job;
use crate::job::effort::Effort;
use crate::job::results::Results;
use crate::job::runner::Runner;
use crate::stats::histogram::Histogram;

const FORMAT: u32 = 1;
const KIND: &str = "battlesim baseline";

/// Where a baseline's scenario is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BaselineScenario {
    /// A path from the baseline's own folder, with `/` between its parts.
    File(String),
    /// The name of a scenario in the binary.
    BuiltIn(String),
}

/// The battles of one scenario, with the digest of their rows.
pub struct Measurement {
    pub(super) results: Results,
    pub(super) digest: String,
}

impl Measurement {
    /// Plays a job that varies nothing.
    pub fn play(job: Job, runner: &Runner, progress: impl FnMut(u64) + Send) -> Result<Self, Error> {
        if !job.sweep().axes().is_empty() {
            return Err(Problem::new("the baseline", "it records one scenario, not a sweep").into());
        }
        let mut rows = Output::stream("the digest", io::sink());
        let results = job.play(runner, Some(&mut rows), progress)?;
        Ok(Self { results, digest: rows.digest() })
    }

    /// What was played.
    pub fn results(&self) -> &Results {
        &self.results
    }
}

/// A scenario's outcomes at one time, and what made them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    format: u32,
    kind: String,
    version: String,
    /// The revision of the scenario's rule set.
    #[serde(default = "migrate::unstated_revision")]
    pub(super) revision: u32,
    /// Where the scenario is.
    pub scenario: BaselineScenario,
    /// The overrides that are made to the scenario, as `PATH=VALUE`.
    pub set: Vec<String>,
    pub(super) seed: u64,
    pub(super) runs: u64,
    /// The scenario's values. They come before the counts, so that a diff gives the cause before its effects.
    pub(super) values: IndexMap<String, String>,
    pub(super) digest: String,
    pub(super) wins: IndexMap<String, u64>,
    pub(super) draws: u64,
    pub(super) steps: Histogram,
    pub(super) lost: IndexMap<String, Histogram>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    held_scenario: Option<String>,
}

impl Baseline {
    /// Records `measurement`, which was played from `scenario` with the overrides in `set`.
    pub fn new(measurement: &Measurement, scenario: BaselineScenario, set: Vec<String>) -> Self {
        let job = measurement.results.job();
        let [first, second, draws] = measurement.results.outcomes();
        let [steps, lost @ ..] = measurement.results.histograms();
        let sides = || job.scenario().side_names().iter().cloned();
        Self {
            format: FORMAT,
            kind: KIND.to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            revision: job.scenario().rules().revision,
            scenario,
            set,
            seed: job.plan.seed,
            runs: measurement.results.battles(),
            digest: measurement.digest.clone(),
            wins: sides().zip([first, second]).collect(),
            draws,
            steps,
            lost: sides().zip(lost).collect(),
            values: job.scenario().values(),
            held_scenario: None,
        }
    }

    /// Makes the baseline hold the `text` of a scenario that has no file, if one is given.
    #[must_use]
    pub fn holding(self, text: Option<String>) -> Self {
        Self { held_scenario: text, ..self }
    }

    /// The scenario as TOML that stands alone, if it had no file.
    pub fn held_scenario(&self) -> Option<&str> {
        self.held_scenario.as_deref()
    }

    /// Reads a baseline's file, which messages will call `name`. JSON of some other kind gives `None`.
    pub fn parse(name: &str, text: &str) -> Result<Option<Self>, Problem> {
        let damaged = |place: String, cause: &str| {
            Problem::new(place, format!("this baseline is damaged: {cause}")).remedy(Remedy::RecordBaselineAgain)
        };
        let unreadable = |error: serde_json::Error| {
            if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
                let place = format!("{name}:{}", index + 1);
                return Problem::new(place, "this baseline holds a merge conflict")
                    .fix("take either side whole, and then refresh it with `battlesim baseline --refresh`");
            }
            let message = error.to_string();
            damaged(format!("{name}:{}", error.line()), message.split(" at line ").next().unwrap_or_default())
        };
        let json: Value = serde_json::from_str(text).map_err(unreadable)?;
        // A baseline whose `kind` is damaged is still known by two of its keys, and must not be passed over.
        let has_our_keys = ["digest", "values", "lost"].iter().filter(|key| json.get(key).is_some()).count() > 1;
        if json["kind"] != KIND && !has_our_keys {
            return Ok(None);
        }
        if let Some(newer) = json["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            let cause = format!("this baseline is in format {newer}, and this version reads format {FORMAT}");
            return Err(Problem::new(name, cause).fix("use a newer battlesim"));
        }
        let mut baseline: Self = serde_json::from_str(text).map_err(unreadable)?;
        baseline.set.retain(|change| !migrate::names_retired_key(change));
        baseline.values.retain(|path, _| !migrate::names_retired_key(path));
        // Earlier versions kept each name as it was saved.
        baseline.wins = baseline.wins.into_iter().map(|(side, wins)| (composed(&side), wins)).collect();
        baseline.lost = baseline.lost.into_iter().map(|(side, lost)| (composed(&side), lost)).collect();
        baseline.values = baseline.values.iter().map(|(path, value)| (composed(path), composed(value))).collect();
        match baseline.flaw() {
            Some(flaw) => Err(damaged(name.to_owned(), &flaw)),
            None => Ok(Some(baseline)),
        }
    }

    /// The file's text, with a line for each count and each value.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it holds only text and numbers") + "\n"
    }

    /// The master seed of the recorded battles.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The number of battles recorded.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// The digest of the battles' rows, as `FILE.csv.meta.json` gives it.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// The revision of the rules that played the recorded battles.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Whether the rules that played the recorded battles ignored a roster's columns of traits, whatever those held.
    pub fn predates_traits(&self) -> bool {
        migrate::predates_traits(&self.values)
    }

    /// The first way in which the baseline's keys contradict each other.
    fn flaw(&self) -> Option<String> {
        if self.format != FORMAT || self.kind != KIND {
            return Some(format!("`format` must be {FORMAT}, and `kind` \"{KIND}\""));
        }
        if Effort::new(self.runs, None).is_err() {
            return Some(format!("`runs` cannot be {}", self.runs));
        }
        if self.wins.len() != 2 || self.lost.len() != 2 || self.wins.keys().any(|side| !self.lost.contains_key(side)) {
            return Some("`wins` and `lost` must name the same two sides".to_owned());
        }
        let outcomes = self.wins.values().fold(self.draws, |sum, &wins| sum.saturating_add(wins));
        let totals = [("`wins` and `draws`", outcomes), ("`steps`", self.steps.total())];
        let mut totals = totals.into_iter().chain(self.lost.values().map(|lost| ("`lost`", lost.total())));
        let (keys, total) = totals.find(|&(_, total)| total != self.runs)?;
        Some(format!("the counts of {keys} add up to {total}, and `runs` is {}", self.runs))
    }
}
