//! The command line. Each command is a folder with its arguments, its text and its page, and a line in [`COMMANDS`].

mod armies;
mod baseline;
mod campaign;
mod check;
mod common;
mod compare;
mod completions;
mod fit;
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
mod tactics;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::LazyLock;

use battlesim::provenance::{self, VERSION};
use battlesim::tasks::{Conclusion, JOB_COMMANDS};

use self::common::command::{Command, Registered, register};
use self::common::{failure, flags, interrupt, invocation, present};

/// In the order of `--help`.
const COMMANDS: &[Registered] = &[
    register::<run::RunArgs>("run"),
    register::<sweep::SweepArgs>("sweep"),
    register::<compare::CompareArgs>("compare"),
    register::<solve::SolveArgs>("solve"),
    register::<matchups::MatchupsArgs>("matchups"),
    register::<armies::ArmiesArgs>("armies"),
    register::<price::PriceArgs>("price"),
    register::<sensitivity::SensitivityArgs>("sensitivity"),
    register::<tactics::TacticsArgs>("tactics"),
    register::<fit::FitArgs>("fit"),
    register::<odds::OddsArgs>("odds"),
    register::<baseline::BaselineArgs>("baseline"),
    register::<check::CheckArgs>("check"),
    register::<replay::ReplayArgs>("replay"),
    register::<campaign::CampaignArgs>("campaign"),
    register::<merge::MergeArgs>("merge"),
    register::<verify::VerifyArgs>("verify"),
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
    let Parsed { name, command, changes } = match parse(invocation::words()) {
        Ok(parsed) => parsed,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            let first_word = std::env::args_os().nth(1).unwrap_or_default();
            failure::report_usage(COMMANDS.iter().map(|command| command.name).find(|&name| first_word == name), &error);
            return ExitCode::from(BAD_INPUT_OR_IO);
        }
    };
    let mut context = common::context(command.wants_json());
    context.changes = flags::without_idle(&changes);
    match command.execute(&mut context) {
        Ok(Conclusion::Positive) => ExitCode::SUCCESS,
        Ok(Conclusion::Negative) => ExitCode::from(NEGATIVE_ANSWER),
        Ok(Conclusion::Incomplete) => ExitCode::from(BAD_INPUT_OR_IO),
        // Only a command with nothing else to write, and no verdict to give, lets this stop it.
        Err(error) if present::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            failure::report(name, &error, &context);
            ExitCode::from(BAD_INPUT_OR_IO)
        }
    }
}

/// The analysis that `arguments` ask for, from its name on. An analysis takes a seed and writes a table, and is no job.
fn parse_analysis(arguments: &[String]) -> Result<Box<dyn Command>, String> {
    let name = &arguments[0];
    let definition = definition();
    let has_flag =
        |flag| definition.find_subcommand(name).is_some_and(|own| own.get_arguments().any(|arg| arg.get_id() == flag));
    if !(has_flag("seed") && has_flag("summary")) || JOB_COMMANDS.contains(&name.as_str()) {
        return Err(format!("`{name}` is no analysis that this version has"));
    }
    let words = ["battlesim"].into_iter().chain(arguments.iter().map(String::as_str)).map(OsString::from);
    parse(words.collect()).map(|parsed| parsed.command).map_err(|error| failure::usage_message(&error))
}

struct Parsed {
    name: &'static str,
    command: Box<dyn Command>,
    /// The values of `--set`, for any command that has it.
    changes: Vec<String>,
}

fn parse(words: Vec<OsString>) -> Result<Parsed, clap::Error> {
    let matches = definition().try_get_matches_from(words)?;
    let (name, arguments) = matches.subcommand().expect("a command is required");
    let registered = COMMANDS.iter().find(|command| command.name == name).expect("only these are parsed");
    let changes = arguments.try_get_many("set").ok().flatten().into_iter().flatten().cloned().collect();
    Ok(Parsed { name: registered.name, command: (registered.parse)(arguments)?, changes })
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
