//! `battlesim new`.

use std::path::PathBuf;

use battlesim::shell;
use battlesim::tasks::new::{self, Copied, Request};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;

use super::common::command::Command;
use super::common::present;

/// Copy a built-in scenario to a file that you can edit
#[derive(clap::Args)]
pub struct NewArgs {
    /// The built-in scenario to copy
    name: String,
    /// Where to write it [default: NAME.toml]
    #[arg(long, value_name = "FILE.toml")]
    out: Option<PathBuf>,
}

impl Command for NewArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let text = match new::run(&Request { name: self.name.clone(), out: self.out.clone() }, context)? {
            Copied::Text(text) => text,
            Copied::File { path, spreadsheet, is_campaign } => {
                let file = path.display().to_string()
                    + &spreadsheet.map_or(String::new(), |sheet| format!(" and {}", sheet.display()));
                let (action, command) = if is_campaign { ("play it", "campaign") } else { ("look at it", "show") };
                let command = shell::command(&[command.to_owned(), shell::path_argument(&path)]);
                format!("Wrote {file}. Edit it, then {action} with `{command}`.\n")
            }
        };
        context.outputs.finish()?;
        present::print(&text)?;
        Ok(Conclusion::Positive)
    }
}
