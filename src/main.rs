//! The `battlesim` command: arguments, files and terminal output. No rules and no statistics.

mod args;
mod baselines;
mod battle;
mod builtin;
mod commands;
mod decode;
mod interrupt;
mod load;
mod page;
mod sheets;
mod shell;
mod terminal;
mod view;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use sim_batch::Error;

use crate::args::{Args, Command};
use crate::commands::{Answer, analyses};

const NEGATIVE_ANSWER: u8 = 1;
const BAD_INPUT_OR_IO: u8 = 2;

fn main() -> ExitCode {
    interrupt::handle();
    match run(Args::parse().command) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(NEGATIVE_ANSWER),
        Ok(Answer::Incomplete) => ExitCode::from(BAD_INPUT_OR_IO),
        Err(Error::Write { source, .. }) if source.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            let advice = if matches!(error, Error::Write { .. }) { interrupt::advice() } else { String::new() };
            terminal::message(&format!("error: {error}{advice}"));
            ExitCode::from(BAD_INPUT_OR_IO)
        }
    }
}

fn run(command: Command) -> Result<Answer, Error> {
    match command {
        Command::Solve(args) => return analyses::solve(&args),
        Command::Check(args) => return commands::check::run(&args),
        Command::Replay(args) => return commands::replay::run(&args),
        Command::Baseline(args) => commands::baseline::run(&args),
        Command::Run(args) => commands::batch::run(&args, None),
        Command::Sweep(args) => commands::batch::run(&args.run, Some(&args.points)),
        Command::Merge(args) => commands::merge::run(&args),
        Command::Schema => commands::tooling::schema(),
        Command::Completions { shell } => commands::tooling::completions(shell),
        Command::Compare(args) => analyses::compare(&args),
        Command::Matchups(args) => analyses::matchups(&args),
        Command::Price(args) => analyses::price(&args),
        Command::Sensitivity(args) => analyses::sensitivity(&args),
        Command::Campaign(args) => commands::campaign::run(&args),
        Command::Odds(args) => commands::odds::run(&args),

        Command::Show(args) => commands::show::run(&args),
        Command::List(format) => commands::list::run(&format),
        Command::New(args) => commands::new::run(&args),
        Command::Rules(args) => commands::rules::run(&args),
    }
    .map(|()| Answer::Yes)
}
