//! `FILE.csv.meta.json`: what made a file of rows.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::output::with_suffix;
use crate::{Job, Output};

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

#[derive(Clone, Debug, Serialize)]
struct Flags {
    set: Vec<String>,
    vary: Vec<String>,
}

impl Meta {
    /// Describes `rows`, to which all of `job` has been written. `set` and `vary` are the flags as typed.
    pub fn new(job: &Job, set: &[String], vary: &[String], rows: &Output) -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION"),
            engine: sim_core::ENGINE_REVISION,
            command: if vary.is_empty() { "run" } else { "sweep" },
            seed: job.seed,
            runs: job.runs,
            flags: Flags { set: set.to_vec(), vary: vary.to_vec() },
            rows: job.battles(),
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
