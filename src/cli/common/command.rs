//! What a command must provide, and how it is registered.

use battlesim::tasks::{Conclusion, Context};
use clap::{Arg, ArgAction, ArgMatches};
use sim_batch::Error;

const FORCE_HELP: &str =
    "Replace a file that battlesim did not write, one that was edited since, or another job's interrupted rows";

/// Implemented by a command's arguments, whose doc comment is its line in `--help`.
pub trait Command {
    /// Makes the request, runs the task, and presents its result.
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error>;
}

type ParsedCommand = Result<Box<dyn Command>, clap::Error>;

pub struct Registered {
    pub name: &'static str,
    pub parse: fn(&ArgMatches) -> ParsedCommand,
    add_arguments: fn(clap::Command) -> clap::Command,
}

pub const fn register<A: clap::Args + Command + 'static>(name: &'static str) -> Registered {
    Registered { name, parse: |matches| Ok(Box::new(A::from_arg_matches(matches)?)), add_arguments: A::augment_args }
}

impl Registered {
    pub fn definition(&self) -> clap::Command {
        let command = (self.add_arguments)(clap::Command::new(self.name));
        let writes_files = command.get_arguments().any(|flag| matches!(flag.get_long(), Some("out" | "html")));
        command.args(writes_files.then(|| Arg::new("force").long("force").action(ArgAction::SetTrue).help(FORCE_HELP)))
    }
}
