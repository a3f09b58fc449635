//! `FILE.csv.meta.json`: what made a file of rows.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::output::with_suffix;
use crate::{Output, Results};

const FORMAT: u32 = 1;

/// What made a file of rows. It leaves out the time and the thread count, which change no row.
#[derive(Clone, Debug, Serialize)]
pub struct Meta {
    format: u32,
    version: &'static str,
    engine: u32,
    command: &'static str,
    seed: u64,
    runs: u64,
    flags: Flags,
    rows: u64,
    digest: String,
    scenario: String,
}

/// The flags of a job, as they were typed.
#[derive(Clone, Debug, Default, Serialize)]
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
    /// Describes `rows`, to which all of the job behind `results` has been written.
    pub fn new(results: &Results, flags: Flags, rows: &Output) -> Self {
        let job = results.job();
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION"),
            engine: sim_core::ENGINE_REVISION,
            command: if job.sweep.axes.is_empty() { "run" } else { "sweep" },
            seed: job.seed,
            runs: job.effort.runs,
            flags,
            rows: results.battles(),
            digest: rows.digest(),
            scenario: job.first.resolved_toml(),
        }
    }

    /// Where it is kept, for rows at `path`.
    pub fn path_for(path: &Path) -> PathBuf {
        with_suffix(path, ".meta.json")
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it holds only text and numbers") + "\n"
    }
}
