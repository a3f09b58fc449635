//! `FILE.csv.meta.json`: what made a file of rows.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sim_core::Problem;

use crate::output::with_suffix;
use crate::sweep::WrittenSweep;
use crate::{Job, Output, Shard, Sweep};

const FORMAT: u32 = 1;
const MOST_BYTES: u64 = 256 << 20;

/// What made a file of rows. It leaves out the time and the thread count, which change no row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Meta {
    format: u32,
    version: String,
    engine: u32,
    command: String,
    seed: u64,
    runs: u64,
    flags: Flags,
    rows: u64,
    digest: String,
    /// A hash of the scenario at every point.
    plan: String,
    scenario: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<Part>,
}

/// What `merge` needs to know of the job, with none of its files at hand.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Part {
    #[serde(flatten)]
    shard: Shard,
    /// The scenario as the command named it, and as the results do.
    argument: String,
    name: String,
    warnings: Vec<String>,
    sweep: WrittenSweep,
}

/// The flags of a job, as they were typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flags {
    /// Each `--set`.
    pub set: Vec<String>,
    /// Each `--vary`.
    pub vary: Vec<String>,
    /// `--sample`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<usize>,
    /// `--design`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub design: Option<String>,
    /// `--precision`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<f64>,
}

impl Meta {
    /// Describes a job that is yet to write its rows.
    pub fn new(job: &Job, flags: Flags) -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            engine: sim_core::ENGINE_REVISION,
            command: if job.sweep.axes.is_empty() { "run" } else { "sweep" }.to_owned(),
            seed: job.seed,
            runs: job.effort.runs,
            flags,
            rows: 0,
            digest: String::new(),
            plan: format!("{:016x}", job.plan),
            scenario: job.first.resolved_toml(),
            shard: None,
        }
    }

    /// The same for one part of `job`, whose scenario the command named as `argument`, with all the `warnings` about it.
    pub fn for_shard(self, job: &Job, shard: Shard, argument: &str, warnings: &[String]) -> Result<Self, Problem> {
        let (argument, name) = (argument.to_owned(), job.first.name().to_owned());
        Ok(Self {
            shard: Some(Part { shard, argument, name, warnings: warnings.to_vec(), sweep: job.sweep.written()? }),
            ..self
        })
    }

    /// The same for the whole job.
    pub fn without_shard(&self) -> Self {
        Self { shard: None, ..self.clone() }
    }

    /// Once so many battles have been written to `rows`.
    pub fn completed(self, battles: u64, rows: &Output) -> Self {
        Self { rows: battles, digest: rows.digest(), ..self }
    }

    /// Where it is kept, for rows at `path`.
    pub fn path_for(path: &Path) -> PathBuf {
        with_suffix(path, ".meta.json")
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it holds only text and numbers") + "\n"
    }

    /// The flags that were typed.
    pub fn flags(&self) -> &Flags {
        &self.flags
    }

    /// For a part: the scenario as its command named it, and the warnings about it.
    pub fn origin(&self) -> Option<(&str, &[String])> {
        self.shard.as_ref().map(|part| (part.argument.as_str(), &part.warnings[..]))
    }

    pub(crate) fn beside(rows: &Path) -> Result<Self, Problem> {
        if let Err(error) = rows.metadata() {
            return Err(Problem::new(rows.display().to_string(), format!("cannot read this part: {error}")));
        }
        Self::read(&Self::path_for(rows))
            .map_err(|problem| problem.fix("a part is a finished CSV with its .meta.json beside it"))
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Problem> {
        let problem = |cause: String| Problem::new(path.display().to_string(), cause);
        let file = File::open(path).map_err(|error| problem(format!("cannot read what made the rows: {error}")))?;
        let meta: Self = serde_json::from_reader(BufReader::new(file.take(MOST_BYTES)))
            .map_err(|error| problem(format!("this file is damaged: {error}")))?;
        match meta.format {
            FORMAT if meta.shard().is_none_or(Shard::is_sound) => Ok(meta),
            FORMAT => Err(problem("this file is damaged: it names no part of a job".to_owned())),
            format => Err(problem(format!("this file is in format {format}, and this version reads format {FORMAT}"))),
        }
    }

    /// The first thing in which two jobs differ, other than which part they are.
    pub(crate) fn difference(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.flags, &other.flags);
        let differences = [
            (self.engine != other.engine, "the engine"),
            (self.seed != other.seed, "--seed"),
            (self.runs != other.runs, "--runs"),
            (ours.precision != theirs.precision, "--precision"),
            (ours.set != theirs.set, "--set"),
            ((&ours.vary, ours.sample) != (&theirs.vary, theirs.sample), "--vary or --sample"),
            (self.scenario != other.scenario || self.plan != other.plan, "the scenario, its roster or the design"),
        ];
        differences.into_iter().find(|difference| difference.0).map(|difference| difference.1)
    }

    pub(crate) fn shard(&self) -> Option<Shard> {
        self.shard.as_ref().map(|part| part.shard)
    }

    pub(crate) fn sweep(&self) -> Result<Sweep, Problem> {
        self.shard.as_ref().map_or(Ok(Sweep::default()), |part| part.sweep.read())
    }

    /// Gives a job that has been made from this file the name that it first had.
    pub(crate) fn restore(&self, job: &mut Job) {
        self.shard.iter().for_each(|part| job.first.rename(&part.name));
    }

    pub(crate) fn scenario(&self) -> &str {
        &self.scenario
    }

    pub(crate) fn digest(&self) -> &str {
        &self.digest
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn runs(&self) -> u64 {
        self.runs
    }
}
