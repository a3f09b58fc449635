//! `battlesim schema`. It prints what `sim-core` gives, so it has no task.

use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;

use super::common::command::Command;
use super::common::present;

/// Print a JSON Schema of scenarios, for completion in editors
#[derive(clap::Args)]
pub struct SchemaArgs {}

impl Command for SchemaArgs {
    fn execute(&self, _context: &mut Context<'_>) -> Result<Conclusion, Error> {
        present::print(&format!("{:#}\n", serde_json::json!(sim_core::json_schema())))?;
        Ok(Conclusion::Positive)
    }
}
