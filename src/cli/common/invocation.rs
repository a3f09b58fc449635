//! The command that is running, as a user could type it again.

use std::ffi::OsString;

use battlesim::outputs::is_standard_output;
use battlesim::shell;
use glob::MatchOptions;

/// The flags with which an analysis names a file to write.
const FILE_FLAGS: [&str; 5] = ["--out", "--summary", "--html", "--kept", "--write-roster"];

/// The program's name and its arguments. Windows' shells leave `parts/*.csv` for the program to expand.
pub fn words() -> Vec<OsString> {
    let words = std::env::args_os();
    if cfg!(windows) { words.flat_map(with_wildcards_expanded).collect() } else { words.collect() }
}

/// The files that `word` matches, or else the word itself.
fn with_wildcards_expanded(word: OsString) -> Vec<OsString> {
    let Some(pattern) = word.to_str().filter(|text| text.contains(['*', '?'])) else { return vec![word] };
    // On Windows a bracket is an ordinary character, and case does not count.
    let matches =
        glob::glob_with(&pattern.replace('[', "[[]"), MatchOptions { case_sensitive: false, ..MatchOptions::new() });
    let files: Vec<_> = matches.into_iter().flatten().flatten().map(OsString::from).collect();
    if files.is_empty() { vec![word] } else { files }
}

/// The command without `--threads`, `--resume` and `--force`, which change no result.
pub fn to_repeat() -> String {
    let (mut arguments, _) = without_flags(arguments_without_resume(), &["--threads"]);
    arguments.retain(|word| word != "--force");
    shell::command(&arguments)
}

pub fn to_resume() -> String {
    let mut arguments = arguments_without_resume();
    arguments.push("--resume".to_owned());
    shell::command(&arguments)
}

fn arguments_without_resume() -> Vec<String> {
    arguments().into_iter().filter(|word| word != "--resume").collect()
}

/// The arguments as they were typed, from the command's name on.
pub fn arguments() -> Vec<String> {
    std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect()
}

pub fn asks_for_json() -> bool {
    arguments().iter().take_while(|word| *word != "--").any(|word| word == "--json")
}

pub fn sends_a_file_to_standard_output() -> bool {
    let (_, values) = without_flags(arguments(), &FILE_FLAGS);
    values.iter().any(|path| is_standard_output(path.as_ref()))
}

/// The arguments without `flags`, and the values that those flags had. Each flag takes one value.
fn without_flags(arguments: Vec<String>, flags: &[&str]) -> (Vec<String>, Vec<String>) {
    let mut others = Vec::new();
    let mut values = Vec::new();
    let mut words = arguments.into_iter();
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((flag, value)) if flags.contains(&flag) => values.push(value.to_owned()),
            None if flags.contains(&word.as_str()) => values.extend(words.next()),
            _ => others.push(word),
        }
    }
    (others, values)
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
