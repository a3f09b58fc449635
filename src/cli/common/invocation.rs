//! The command that is running, as a user could type it again.

use battlesim::shell;

/// Without `--threads` and `--resume`, which change no result.
pub fn to_repeat() -> String {
    let mut arguments = arguments_without_resume();
    if let Some(flag) = arguments.iter().position(|word| word == "--threads") {
        arguments.drain(flag..=flag + 1);
    }
    arguments.retain(|word| !word.starts_with("--threads="));
    shell::command(&arguments)
}

pub fn to_resume() -> String {
    let mut arguments = arguments_without_resume();
    arguments.push("--resume".to_owned());
    shell::command(&arguments)
}

fn arguments_without_resume() -> Vec<String> {
    let arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    arguments.filter(|word| word != "--resume").collect()
}
