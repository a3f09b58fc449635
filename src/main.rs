//! The `battlesim` command: arguments, files and terminal output. No rules and no statistics.

mod args;
mod builtin;
mod commands;
mod decode;
mod load;
mod terminal;
mod view;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use sim_batch::Error;

use crate::args::{Args, Command};

const BAD_INPUT_OR_IO: u8 = 2;

fn main() -> ExitCode {
    let result = match Args::parse().command {
        Command::Run(args) => commands::batch::run(&args, &[]),
        Command::Sweep(args) => commands::batch::run(&args.batch, &args.vary),
        Command::Odds(args) => commands::odds::run(&args),
        Command::Replay(args) => commands::replay::run(&args),
        Command::Show(args) => commands::show::run(&args),
        Command::List(format) => commands::list::run(&format),
        Command::New(args) => commands::new::run(&args),
        Command::Rules(args) => commands::rules::run(&args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Write { source, .. }) if source.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            terminal::message(&format!("error: {error}"));
            ExitCode::from(BAD_INPUT_OR_IO)
        }
    }
}
