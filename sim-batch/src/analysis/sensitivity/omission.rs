//! What an analysis did not try, so that its verdict can say so.

use serde::Serialize;

/// A value that was not varied.
#[derive(Clone, Debug, Serialize)]
pub struct Omission {
    /// The value's path.
    pub path: String,
    /// Why the value was not varied.
    pub why: Reason,
}

/// Why a value was not varied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The rules allow none of the values that would be tried.
    Limit,
    /// The unit type has no number for the stat.
    Absent,
    /// The value is only on or off.
    Switch,
    /// Neither end of the value's range changed any of a few battles.
    NoEffect,
}

impl Omission {
    pub(super) fn new(path: &impl ToString, why: Reason) -> Self {
        Self { path: path.to_string(), why }
    }
}
