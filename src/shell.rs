//! Commands that a user can paste into a shell.

use std::borrow::Cow;
use std::path::Path;

/// The command that replays one battle.
pub fn replay(scenario: &Path, set: &[String], seed: u64, run: u64) -> String {
    let scenario = scenario.display().to_string();
    let scenario = if scenario.starts_with('-') { format!("./{scenario}") } else { scenario };
    let overrides = set.iter().flat_map(|change| ["--set".to_owned(), change.clone()]);
    let battle = ["--seed".to_owned(), seed.to_string(), "--run".to_owned(), run.to_string()];
    line(["replay".to_owned(), scenario].into_iter().chain(overrides).chain(battle))
}

/// The command that is running, less `--threads` and `--resume`, which change no result.
pub fn this_command() -> String {
    let mut arguments = own_arguments();
    if let Some(flag) = arguments.iter().position(|word| word == "--threads") {
        arguments.drain(flag..=flag + 1);
    }
    line(arguments.into_iter().filter(|word| !word.starts_with("--threads=")))
}

pub fn this_command_resumed() -> String {
    line(own_arguments().into_iter().chain(["--resume".to_owned()]))
}

fn own_arguments() -> Vec<String> {
    std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .filter(|word| word != "--resume")
        .collect()
}

fn line(arguments: impl IntoIterator<Item = String>) -> String {
    arguments.into_iter().fold("battlesim".to_owned(), |line, argument| format!("{line} {}", quoted(&argument)))
}

fn quoted(word: &str) -> Cow<'_, str> {
    // The library also quotes `=` and `,`, which are safe in an argument and are in nearly every one.
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-+=.,/:".contains(c));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or(word.into()) }
}
