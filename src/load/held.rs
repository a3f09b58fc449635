//! Scenarios that a meta file holds, which stand in for the files when its analysis is played again.
//!
//! They are looked up wherever a scenario is opened, so an analysis needs no code of its own to be verified.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use sim_core::Problem;

/// A scenario as a command opened it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldScenario {
    /// Its path or its built-in name, as the command gave it.
    pub source: String,
    /// The overrides that were made to it.
    pub set: Vec<String>,
    /// TOML that stands alone, with the roster inlined and those overrides made.
    pub scenario: String,
}

thread_local! {
    static HELD: RefCell<Option<Vec<HeldScenario>>> = const { RefCell::new(None) };
}

/// While `work` is done, opening a scenario gives one of these, and reads no file.
pub fn in_place_of_files<T>(scenarios: Vec<HeldScenario>, work: impl FnOnce() -> T) -> T {
    HELD.set(Some(scenarios));
    let result = work();
    HELD.set(None);
    result
}

/// The text to use for `source` with these overrides; `None` if files are being read as usual.
pub(super) fn find(source: &str, set: &[String]) -> Result<Option<String>, Problem> {
    HELD.with_borrow(|held| {
        let Some(scenarios) = held else { return Ok(None) };
        let found = scenarios.iter().find(|held| held.source == source && held.set == set);
        let missing = || Problem::new(source, "the meta file names this scenario, and does not hold it");
        found.map(|held| Some(held.scenario.clone())).ok_or_else(missing)
    })
}
