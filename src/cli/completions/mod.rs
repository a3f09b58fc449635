//! `battlesim completions`. It is about the command line itself, so it has no task.

use battlesim::tasks::{Conclusion, Context};
use clap_complete::Shell;
use sim_batch::Error;

use super::common::command::Command;
use super::common::present;

/// Print a script of completions for a shell
#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: Shell,
}

impl Command for CompletionsArgs {
    fn execute(&self, _context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::definition(), "battlesim", &mut script);
        present::print(&String::from_utf8_lossy(&script))?;
        Ok(Conclusion::Positive)
    }
}
