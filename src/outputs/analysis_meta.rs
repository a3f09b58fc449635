//! `FILE.csv.meta.json` beside a table of an analysis: its request and its scenarios, so that it can be played again.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sim_batch::Output;

use crate::load::HeldScenario;

/// What made an analysis's table. It leaves out the time, the threads and the files' names, which change no row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AnalysisMeta {
    pub format: u32,
    pub version: String,
    pub revision: u32,
    pub command: String,
    /// The flag that wrote the file.
    pub written_by: String,
    pub seed: u64,
    pub runs: u64,
    /// All that the analysis was asked. Only the revision that wrote it is sure to understand it.
    #[serde(default)]
    pub request: Value,
    pub battles: u64,
    pub digest: String,
    /// The first scenario that the command opened.
    #[serde(flatten)]
    pub scenario: HeldScenario,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_scenarios: Vec<HeldScenario>,
}

impl AnalysisMeta {
    pub const FORMAT: u32 = 1;

    /// The text of the meta file beside `file`, which `flag` asked for.
    pub(super) fn to_json(&self, flag: &str, file: &Output) -> String {
        let meta = Self { written_by: flag.to_owned(), digest: file.digest(), ..self.clone() };
        serde_json::to_string_pretty(&meta).expect("it holds only text and numbers") + "\n"
    }

    pub fn scenarios(&self) -> Vec<HeldScenario> {
        [std::slice::from_ref(&self.scenario), &self.other_scenarios].concat()
    }
}
