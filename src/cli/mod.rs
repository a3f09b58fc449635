//! The command line. Each command is a folder with its arguments, its text and its page, and a line in [`COMMANDS`].

mod armies;
mod balance;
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
use battlesim::tasks::Conclusion;

use self::common::command::{Command, Registered, register};
use self::common::{failure, flags, interrupt, invocation, present};

/// Each heading of `--help`, with its commands.
const COMMANDS: &[(&str, &[Registered])] = &[
    (
        "Set up a scenario",
        &[
            register::<list::ListArgs>("list"),
            register::<new::NewArgs>("new"),
            register::<show::ShowArgs>("show"),
            register::<rules::RulesArgs>("rules"),
        ],
    ),
    (
        "Play it",
        &[
            register::<run::RunArgs>("run"),
            register::<sweep::SweepArgs>("sweep"),
            register::<campaign::CampaignArgs>("campaign"),
            register::<replay::ReplayArgs>("replay"),
            register::<merge::MergeArgs>("merge"),
        ],
    ),
    (
        "Find out what matters",
        &[
            register::<compare::CompareArgs>("compare"),
            register::<solve::SolveArgs>("solve"),
            register::<sensitivity::SensitivityArgs>("sensitivity"),
            register::<tactics::TacticsArgs>("tactics"),
            register::<fit::FitArgs>("fit"),
        ],
    ),
    (
        "Balance a game",
        &[
            register::<odds::OddsArgs>("odds"),
            register::<matchups::MatchupsArgs>("matchups"),
            register::<armies::ArmiesArgs>("armies"),
            register::<price::PriceArgs>("price"),
            register::<balance::BalanceArgs>("balance"),
        ],
    ),
    (
        "Guard the results",
        &[
            register::<baseline::BaselineArgs>("baseline"),
            register::<check::CheckArgs>("check"),
            register::<verify::VerifyArgs>("verify"),
        ],
    ),
    (
        "Fit out an editor or a shell",
        &[register::<schema::SchemaArgs>("schema"), register::<completions::CompletionsArgs>("completions")],
    ),
];

const FIRST_STEPS: &str = "\
Start with:
  battlesim list
  battlesim run agincourt
  battlesim new agincourt

`battlesim help COMMAND` gives a command's flags.";

const NEGATIVE_ANSWER: u8 = 1;
const BAD_INPUT_OR_IO: u8 = 2;

pub fn main() -> ExitCode {
    interrupt::install_handler();
    let Parsed { name, command, changes, wants_json, is_forced } = match parse(invocation::words()) {
        Ok(parsed) => parsed,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            let first_word = std::env::args_os().nth(1).unwrap_or_default();
            failure::report_usage(commands().map(|command| command.name).find(|&name| first_word == name), &error);
            return ExitCode::from(BAD_INPUT_OR_IO);
        }
    };
    let mut context = common::context(wants_json);
    context.outputs.is_forced = is_forced;
    context.changes = flags::without_idle(&changes);
    match command.execute(&mut context) {
        Ok(Conclusion::Positive) => ExitCode::SUCCESS,
        Ok(Conclusion::Negative) => ExitCode::from(NEGATIVE_ANSWER),
        Ok(Conclusion::Incomplete) => ExitCode::from(BAD_INPUT_OR_IO),
        // A closed pipe gets this far only from a command with nothing else to write, and no verdict to give.
        Err(error) if present::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            failure::report(name, &error, &context);
            ExitCode::from(BAD_INPUT_OR_IO)
        }
    }
}

struct Parsed {
    name: &'static str,
    command: Box<dyn Command>,
    /// The values of `--set`, for any command that has it.
    changes: Vec<String>,
    wants_json: bool,
    is_forced: bool,
}

fn parse(words: Vec<OsString>) -> Result<Parsed, clap::Error> {
    let matches = definition().try_get_matches_from(words)?;
    let (name, arguments) = matches.subcommand().expect("a command is required");
    let registered = commands().find(|command| command.name == name).expect("only these are parsed");
    let changes = arguments.try_get_many("set").ok().flatten().into_iter().flatten().cloned().collect();
    let [wants_json, is_forced] =
        ["json", "force"].map(|flag| arguments.try_get_one(flag).ok().flatten() == Some(&true));
    Ok(Parsed { name: registered.name, command: (registered.parse)(arguments)?, changes, wants_json, is_forced })
}

fn definition() -> clap::Command {
    static LONG_VERSION: LazyLock<String> = LazyLock::new(provenance::version_and_revisions);
    clap::Command::new("battlesim")
        .about("Plays wargames from seeded dice, thousands of times, and says who wins how often")
        .after_help(FIRST_STEPS)
        .help_template(help_template())
        .version(VERSION)
        .long_version(LONG_VERSION.as_str())
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands().map(Registered::definition))
}

fn commands() -> impl Iterator<Item = &'static Registered> {
    COMMANDS.iter().flat_map(|(_, commands)| *commands)
}

/// The layout of `--help`. clap can list commands only under one heading, so the list is written here.
fn help_template() -> String {
    let styles = clap::builder::Styles::default();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let width = commands().map(|command| command.name.len()).max().unwrap_or_default();
    let mut template = "{about}\n\n{usage-heading} {usage}\n\n".to_owned();
    for (heading, commands) in COMMANDS {
        template += &format!("{header}{heading}:{header:#}\n");
        for command in *commands {
            let about = command.definition().get_about().expect("each command has a doc comment").to_string();
            template += &format!("  {literal}{:width$}{literal:#}  {about}\n", command.name);
        }
        template.push('\n');
    }
    template + &format!("{header}Options:{header:#}\n{{options}}{{after-help}}")
}
