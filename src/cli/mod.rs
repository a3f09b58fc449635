//! The command line. Each command is a folder with its arguments, its text and its page, and a line in [`COMMANDS`].

mod baseline;
mod campaign;
mod check;
mod common;
mod compare;
mod completions;
mod list;
mod matchups;
mod merge;
mod new;
mod odds;
mod price;
mod replay;
mod rules;
mod run;
mod schema;
mod sensitivity;
mod show;
mod solve;
mod sweep;

use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::LazyLock;

use battlesim::advice;
use battlesim::provenance::{self, VERSION};
use battlesim::tasks::Conclusion;
use sim_batch::Error;

use self::common::command::{Registered, register};
use self::common::{interrupt, messages};

/// In the order of `--help`.
const COMMANDS: &[Registered] = &[
    register::<run::RunArgs>("run"),
    register::<sweep::SweepArgs>("sweep"),
    register::<compare::CompareArgs>("compare"),
    register::<solve::SolveArgs>("solve"),
    register::<matchups::MatchupsArgs>("matchups"),
    register::<price::PriceArgs>("price"),
    register::<sensitivity::SensitivityArgs>("sensitivity"),
    register::<odds::OddsArgs>("odds"),
    register::<baseline::BaselineArgs>("baseline"),
    register::<check::CheckArgs>("check"),
    register::<replay::ReplayArgs>("replay"),
    register::<campaign::CampaignArgs>("campaign"),
    register::<merge::MergeArgs>("merge"),
    register::<show::ShowArgs>("show"),
    register::<list::ListArgs>("list"),
    register::<new::NewArgs>("new"),
    register::<rules::RulesArgs>("rules"),
    register::<schema::SchemaArgs>("schema"),
    register::<completions::CompletionsArgs>("completions"),
];

const NEGATIVE_ANSWER: u8 = 1;
const BAD_INPUT_OR_IO: u8 = 2;

pub fn main() -> ExitCode {
    interrupt::install_handler();
    let matches = definition().get_matches();
    let (name, arguments) = matches.subcommand().expect("a command is required");
    let registered = COMMANDS.iter().find(|command| command.name == name).expect("only these are parsed");
    let command = (registered.parse)(arguments).unwrap_or_else(|error| error.exit());
    match command.execute(&mut common::context(command.wants_json())) {
        Ok(Conclusion::Positive) => ExitCode::SUCCESS,
        Ok(Conclusion::Negative) => ExitCode::from(NEGATIVE_ANSWER),
        Ok(Conclusion::Incomplete) => ExitCode::from(BAD_INPUT_OR_IO),
        Err(error) => fail(&error),
    }
}

/// Every error that stops a command ends here.
fn fail(error: &Error) -> ExitCode {
    match error {
        Error::Write { source, .. } if source.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Error::Write { .. } => messages::error(&format!("{error}{}", interrupt::resume_advice())),
        _ => messages::error(&advice::error_text(error)),
    }
    ExitCode::from(BAD_INPUT_OR_IO)
}

fn definition() -> clap::Command {
    static LONG_VERSION: LazyLock<String> = LazyLock::new(provenance::version_and_revisions);
    clap::Command::new("battlesim")
        .about("Plays wargames from seeded dice, thousands of times, and says who wins how often")
        .after_help("Start with:\n  battlesim list\n  battlesim run agincourt\n  battlesim new agincourt")
        .version(VERSION)
        .long_version(LONG_VERSION.as_str())
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(COMMANDS.iter().map(Registered::definition))
}
