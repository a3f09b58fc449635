//! The scenarios of an analysis, which its meta file holds so that it can be played again without their files.

use serde::{Deserialize, Serialize};

/// A scenario as an analysis opened it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldScenario {
    /// The scenario's path or its built-in name, as the request gave it.
    pub source: String,
    /// The overrides that were made to the scenario.
    pub set: Vec<String>,
    /// TOML that stands alone, with the roster inlined and those overrides made.
    pub scenario: String,
}
