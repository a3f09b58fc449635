//! `battlesim schema`.

use battlesim::tasks::{Conclusion, Context, schema};
use sim_batch::Error;

use super::common::command::Command;
use super::common::present;

/// Print a JSON Schema of scenarios, for completion in editors
#[derive(clap::Args)]
pub struct SchemaArgs {}

impl Command for SchemaArgs {
    fn execute(&self, _context: &mut Context<'_>) -> Result<Conclusion, Error> {
        present::print(&format!("{:#}\n", schema::run()))?;
        Ok(Conclusion::Positive)
    }
}
