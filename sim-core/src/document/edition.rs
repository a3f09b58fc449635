//! Editions. New rules come only to a scenario that asks for them, so that a stored one keeps its battles.
//!
//! An edition is a list of allowed keys and a table of defaults. Battles never ask which they are of.

use super::reader::Item;

/// The newest edition of the rules. A scenario that names none is of edition 1.
pub const LATEST_EDITION: u32 = 2;

impl Item<'_> {
    /// Refuses a value that only `edition` and later ones allow. `what` says what is new about it.
    pub fn refuse_before<T>(&self, edition: u32, what: &str) -> Option<T> {
        let cause = format!("`{}` {what} edition {edition}", self.path());
        self.refuse(cause, format!("add `edition = {edition}` at the top of the scenario"))
    }
}
