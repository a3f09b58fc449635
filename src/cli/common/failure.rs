//! What a command that cannot do its work says: a message for people and, under `--json`, the errors for programs.

use std::io::Write;

use battlesim::advice;
use battlesim::errors::ErrorEntry;
use battlesim::tasks::{Context, failure_json};
use sim_batch::Error;

use super::{interrupt, invocation, messages, present};

pub fn report(command: &str, error: &Error, context: &Context<'_>) {
    match error {
        Error::Write { .. } => messages::error(&format!("{error}{}", interrupt::lock_cleanup().resume_advice())),
        _ => messages::error(&advice::error_text(error)),
    }
    if context.outputs.prints_json() {
        print_json(Some(command), context.warnings(), &ErrorEntry::list(error));
    }
}

/// Reports arguments that could not be parsed. `command` is `None` if they name none.
pub fn report_usage(command: Option<&str>, error: &clap::Error) {
    _ = error.print();
    if invocation::asks_for_json() {
        let text = error.render().to_string();
        let help = text.lines().find_map(|line| line.trim().strip_prefix("tip: ")).map(str::to_owned);
        print_json(command, &[], &[ErrorEntry { help, ..ErrorEntry::without_place(usage_message(error)) }]);
    }
}

/// What is wrong with some arguments, on one line.
fn usage_message(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let first_paragraph: Vec<_> = text.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    first_paragraph.join(" ").trim_start_matches("error: ").to_owned()
}

/// Prints the errors on one line, so that they also suit a reader of JSON Lines.
fn print_json(command: Option<&str>, warnings: &[String], errors: &[ErrorEntry]) {
    // The message and the exit code tell of the failure already.
    _ = present::print_buffered(|out| writeln!(out, "{}", failure_json(command, warnings, errors)));
}
