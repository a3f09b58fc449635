//! What every task's result can say of itself.

use serde::Serialize;
use serde_json::{Value, json};

use crate::errors::ErrorEntry;
use crate::provenance::Provenance;

pub const JSON_FORMAT: u32 = 1;

/// Whether a task that did its work has good news.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Positive,
    /// A check failed, a replay differs, or there is no answer.
    Negative,
    /// Some of the input was bad, and the result says which.
    Incomplete,
}

pub trait TaskResult {
    /// The `command` key of the JSON.
    fn command(&self) -> &'static str;

    /// What made the result. By default no battle is behind it.
    fn provenance(&self) -> Provenance {
        Provenance::default()
    }

    /// The JSON keys that are this task's own.
    fn own_keys(&self) -> impl Serialize;

    fn conclusion(&self) -> Conclusion {
        Conclusion::Positive
    }

    /// The whole JSON result: the keys that every task has, and then its own.
    fn json(&self, warnings: &[String]) -> impl Serialize {
        Envelope {
            format: JSON_FORMAT,
            command: Some(self.command()),
            provenance: self.provenance(),
            warnings,
            own_keys: self.own_keys(),
        }
    }
}

/// What stands in place of a result when a task cannot do its work. `command` is `None` if none was named.
pub fn failure_json(command: Option<&str>, warnings: &[String], errors: &[ErrorEntry]) -> Value {
    let own_keys = json!({ "errors": errors });
    json!(Envelope { format: JSON_FORMAT, command, provenance: Provenance::default(), warnings, own_keys })
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    format: u32,
    command: Option<&'a str>,
    #[serde(flatten)]
    provenance: Provenance,
    warnings: &'a [String],
    #[serde(flatten)]
    own_keys: T,
}
