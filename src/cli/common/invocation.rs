//! The command that is running, as a user could type it again.

use std::ffi::OsString;

use battlesim::shell;
use glob::MatchOptions;

/// The program's name and its arguments. Windows' shells leave `parts/*.csv` for the program to expand.
pub fn words() -> Vec<OsString> {
    let words = std::env::args_os();
    if cfg!(windows) { words.flat_map(with_wildcards_expanded).collect() } else { words.collect() }
}

/// The files that `word` matches, or else itself.
fn with_wildcards_expanded(word: OsString) -> Vec<OsString> {
    let Some(pattern) = word.to_str().filter(|text| text.contains(['*', '?'])) else { return vec![word] };
    // On Windows a bracket is an ordinary character, and case does not count.
    let matches =
        glob::glob_with(&pattern.replace('[', "[[]"), MatchOptions { case_sensitive: false, ..MatchOptions::new() });
    let files: Vec<_> = matches.into_iter().flatten().flatten().map(OsString::from).collect();
    if files.is_empty() { vec![word] } else { files }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_becomes_the_files_that_it_matches_and_any_other_word_stays() {
        let folder = tempfile::Builder::new().prefix("parts [old]").tempdir().unwrap();
        let path = |name| OsString::from(folder.path().join(name));
        for name in ["1.csv", "2.CSV", "1.csv.meta.json"] {
            std::fs::write(path(name), "").unwrap();
        }
        assert_eq!(with_wildcards_expanded(path("*.csv")), [path("1.csv"), path("2.CSV")]);
        for word in ["name=Who wins?", "name=a**b", "at=[1,2]"] {
            assert_eq!(with_wildcards_expanded(word.into()), [word]);
        }
    }
}
