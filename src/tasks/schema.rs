//! `schema`: a JSON Schema of scenarios, for completion in editors.

use serde_json::{Value, json};

pub fn run() -> Value {
    json!(sim_core::json_schema())
}
