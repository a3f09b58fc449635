//! `FILE.csv.meta.json`: what made a file of rows.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sim_core::{Problem, Setting, migrate};

use crate::files::output::{Output, with_suffix};
use crate::sweep::shard::Shard;
use crate::sweep::stored::StoredSweep;

pub(crate) const FORMAT: u32 = 1;
const MOST_BYTES: u64 = 256 << 20;

/// What made a file of rows. It leaves out the time and the thread count, which change no row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Meta {
    pub(crate) format: u32,
    /// The version of battlesim that wrote the file.
    pub version: String,
    /// The revision of the scenario's rule set.
    #[serde(default = "migrate::unstated_revision")]
    pub revision: u32,
    /// The command that played the job: `run`, `sweep` or `campaign`.
    pub command: String,
    /// The flag that wrote the file, unless it holds the job's rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_by: Option<String>,
    /// The master seed.
    pub seed: u64,
    /// The runs at each point; with a precision, the most.
    pub runs: u64,
    /// The flags that were typed.
    pub flags: Flags,
    pub(crate) rows: u64,
    /// The file's [digest](Output::digest).
    pub digest: String,
    /// A hash of the scenario at every point.
    pub(crate) plan: String,
    /// The scenario at the first point, as TOML that stands alone.
    pub scenario: String,
    /// The scenario as the command named it, if `scenario` is too little to make the other points from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The points that a design gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) design: Option<StoredSweep>,
    #[serde(rename = "shard", default, skip_serializing_if = "Option::is_none")]
    pub(crate) part: Option<StoredShard>,
}

/// What merging needs to know of the job, with none of its files at hand.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredShard {
    #[serde(flatten)]
    pub shard: Shard,
    /// The scenario as the command named it.
    pub argument: String,
    /// The scenario as the results name it.
    pub name: String,
    pub warnings: Vec<String>,
    pub sweep: StoredSweep,
}

/// Something in which two jobs differ.
#[derive(Clone, Copy)]
pub(crate) struct Difference {
    pub what: &'static str,
    /// The setting that decides the difference, if one does.
    pub setting: Option<Setting>,
}

/// The flags of a job, as they were typed. They are stored and compared, and never acted on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// `--sheet`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// `--precision`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<f64>,
}

impl Flags {
    fn overrides_in_force(&self) -> impl Iterator<Item = &String> {
        self.set.iter().filter(|text| !migrate::names_retired_key(text))
    }
}

impl Meta {
    /// The `command` of a job of campaigns.
    pub const CAMPAIGN: &str = "campaign";

    /// What made the whole job of which this is a part.
    pub fn without_shard(&self) -> Self {
        Self { part: None, ..self.clone() }
    }

    /// Adds the number of `battles` and the digest of `rows`, once they have all been written.
    pub fn completed(self, battles: u64, rows: &Output) -> Self {
        Self { rows: battles, digest: rows.digest(), ..self }
    }

    /// The path of the meta file for rows at `path`.
    pub fn path_for(path: &Path) -> PathBuf {
        with_suffix(path, ".meta.json")
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it holds only text and numbers") + "\n"
    }

    /// For a part: the scenario as its command named it, and the warnings about it.
    pub fn origin(&self) -> Option<(&str, &[String])> {
        self.part.as_ref().map(|part| (part.argument.as_str(), &part.warnings[..]))
    }

    /// Reads the meta file at `path`.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let problem = |cause: String| Problem::new(path.display().to_string(), cause);
        let file = File::open(path).map_err(|error| problem(format!("cannot read what made the rows: {error}")))?;
        let meta: Self = serde_json::from_reader(BufReader::new(file.take(MOST_BYTES)))
            .map_err(|error| problem(format!("this file is damaged: {error}")))?;
        match meta.format {
            FORMAT if meta.shard().is_none_or(Shard::is_valid) => Ok(meta),
            FORMAT => Err(problem("this file is damaged: it names no part of a job".to_owned())),
            format => Err(problem(format!("this file is in format {format}, and this version reads format {FORMAT}"))),
        }
    }

    /// The first thing in which two jobs differ, other than which part each is.
    pub(crate) fn difference(&self, other: &Self) -> Option<Difference> {
        let ours = &self.flags;
        let theirs = &other.flags;
        let (what, setting) = if self.revision != other.revision {
            ("the revision of the rules", None)
        } else if self.seed != other.seed {
            ("the seed", Some(Setting::Seed))
        } else if self.runs != other.runs {
            ("the number of runs", Some(Setting::Runs))
        } else if ours.precision != theirs.precision {
            ("the precision", Some(Setting::Precision))
        } else if ours.overrides_in_force().ne(theirs.overrides_in_force()) {
            ("the overrides", Some(Setting::Overrides))
        } else if ours.vary != theirs.vary {
            ("the varied values", Some(Setting::Axes))
        } else if ours.sample != theirs.sample {
            ("the size of the sample", Some(Setting::Sample))
        } else if self.scenario != other.scenario || self.plan != other.plan {
            ("the scenario, its roster or the design", None)
        } else {
            return None;
        };
        Some(Difference { what, setting })
    }

    /// The first thing that keeps this job from carrying on with the rows of an `earlier` one.
    pub(crate) fn obstacle_to_resuming(&self, earlier: &Self) -> Option<Difference> {
        let other_part = Difference { what: "which part it is", setting: Some(Setting::Shard) };
        self.difference(earlier).or((self.shard() != earlier.shard()).then_some(other_part))
    }

    /// Which part of its job the file holds; `None` for a whole job.
    pub fn shard(&self) -> Option<Shard> {
        self.part.as_ref().map(|part| part.shard)
    }
}
