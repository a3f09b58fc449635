//! Commands that a user can paste into a shell.

use std::borrow::Cow;
use std::path::Path;

use crate::portable::with_forward_slashes;

/// The command that replays one battle.
pub fn replay(scenario: &Path, set: &[String], seed: u64, run: u64) -> String {
    let mut arguments = vec!["replay".to_owned(), path_argument(scenario)];
    for change in set {
        arguments.extend(["--set".to_owned(), change.clone()]);
    }
    arguments.extend(["--seed".to_owned(), seed.to_string(), "--run".to_owned(), run.to_string()]);
    command(&arguments)
}

/// `path` in a form that cannot be taken for a flag.
pub fn path_argument(path: &Path) -> String {
    let path = with_forward_slashes(path);
    if path.starts_with('-') && path != "-" { format!("./{path}") } else { path }
}

/// `battlesim` with these arguments, each quoted for this platform's shells if it needs to be.
pub fn command(arguments: &[String]) -> String {
    let mut line = "battlesim".to_owned();
    for argument in arguments {
        line.push(' ');
        line += &quoted(argument);
    }
    line
}

/// One argument, quoted for this platform's shells if it needs to be.
pub fn quoted(word: &str) -> Cow<'_, str> {
    if cfg!(windows) { quoted_for_windows(word) } else { quoted_for_posix(word) }
}

fn quoted_for_posix(word: &str) -> Cow<'_, str> {
    // shlex also quotes `=` and `,`, which are safe in an argument and are in nearly every one.
    if is_plain(word, "_-+=.,/:") { word.into() } else { shlex::try_quote(word).unwrap_or(word.into()) }
}

/// `word` in double quotes, which cmd and PowerShell read alike. Where no form suits both, it gets PowerShell's.
fn quoted_for_windows(word: &str) -> Cow<'_, str> {
    // To PowerShell a bare comma makes a list.
    if is_plain(word, "_-+=./:") {
        return word.into();
    }
    // PowerShell acts on these even between double quotes.
    if word.contains(['$', '`', '“', '”', '„']) {
        let doubled = |text: String, quote: &str| text.replace(quote, &quote.repeat(2));
        return format!("'{}'", ["'", "‘", "’", "‚", "‛"].into_iter().fold(word.to_owned(), doubled)).into();
    }
    // A backslash is doubled only before a quote, which it would otherwise escape.
    let closed = |part: &str| format!("{part}{}\"", &part[part.trim_end_matches('\\').len()..]);
    format!("\"{}", word.split('"').map(closed).collect::<Vec<_>>().join("\"")).into()
}

fn is_plain(word: &str, safe_marks: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || safe_marks.contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_quoted_for_cmd_and_powershell() {
        for (word, quoted) in [
            ("units.Łucznik.cost=3..5", "units.Łucznik.cost=3..5"),
            ("", r#""""#),
            ("cost=3,4", r#""cost=3,4""#),
            (r"C:\My games\a.toml", r#""C:\My games\a.toml""#),
            (r"My games\", r#""My games\\""#),
            ("name=Hal's R&D", r#""name=Hal's R&D""#),
            (r#"name="a b""#, r#""name=""a b""""#),
            ("name=Hal's $5", "'name=Hal''s $5'"),
        ] {
            assert_eq!(quoted_for_windows(word), quoted);
        }
    }
}
