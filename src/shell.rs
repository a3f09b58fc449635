//! Commands that a user can paste into a shell.

use std::borrow::Cow;
use std::path::Path;

/// The command that replays one battle.
pub fn replay(scenario: &Path, set: &[String], seed: u64, run: u64) -> String {
    let mut scenario = scenario.display().to_string();
    if scenario.starts_with('-') && scenario != "-" {
        // It would be taken for a flag.
        scenario.insert_str(0, "./");
    }
    let mut arguments = vec!["replay".to_owned(), scenario];
    for change in set {
        arguments.extend(["--set".to_owned(), change.clone()]);
    }
    arguments.extend(["--seed".to_owned(), seed.to_string(), "--run".to_owned(), run.to_string()]);
    command(&arguments)
}

/// `battlesim` with these arguments, each quoted if it needs to be.
pub fn command(arguments: &[String]) -> String {
    let mut line = "battlesim".to_owned();
    for argument in arguments {
        line.push(' ');
        line += &quoted(argument);
    }
    line
}

fn quoted(word: &str) -> Cow<'_, str> {
    // shlex also quotes `=` and `,`, which are safe in an argument and are in nearly every one.
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-+=.,/:".contains(c));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or(word.into()) }
}
