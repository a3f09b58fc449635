//! The reports of `check` for CI systems.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::check::{Checked, advice, verdict};

pub fn junit(checks: &[Checked]) -> String {
    let case = |check: &Checked| {
        let evidence = check.lines().join("\n");
        let mut status = match check.error() {
            _ if check.passed => TestCaseStatus::success(),
            Some(_) => TestCaseStatus::non_success(NonSuccessKind::Error),
            None => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        status.set_message(check.result()).set_description(evidence.as_str());
        let mut case = TestCase::new(check.file.as_str(), status);
        case.set_classname("battlesim.check");
        if check.passed {
            case.set_system_out(format!("{}\n{evidence}", check.result()));
        }
        case
    };
    let mut suite = TestSuite::new("battlesim check");
    suite.add_test_cases(checks.iter().map(case));
    Report::new("battlesim").add_test_suite(suite).to_string().expect("a report in memory can be written")
}

/// Failures come first, and are open. A pass's evidence is folded away.
pub fn markdown(checks: &[Checked]) -> String {
    let opening = [Some(verdict(checks).as_str()), advice(checks)].into_iter().flatten().collect::<Vec<_>>().join(" ");
    let mut text = format!("## battlesim check\n\n{opening}\n\n| Check | Passed | Result |\n|---|---|---|\n");
    for check in checks {
        let passed = if check.passed { "yes" } else { "**no**" };
        text += &format!("| {} | {passed} | {} |\n", escaped(&check.file), check.result());
    }
    text.extend(checks.iter().filter(|check| !check.passed).map(section));
    let passes: String = checks.iter().filter(|check| check.passed).map(section).collect();
    if passes.is_empty() { text } else { format!("{text}\n<details><summary>Passes</summary>\n{passes}\n</details>\n") }
}

fn section(check: &Checked) -> String {
    let details: String = check.details().iter().map(|line| format!("- {}\n", escaped(line.trim()))).collect();
    // An indented block has no fence that a name could close.
    let replay =
        check.replay().map(|command| format!("\nA telling battle:\n\n    {}\n", command.replace('\n', "\n    ")));
    format!("\n### {}: {}\n\n{details}{}", escaped(&check.file), check.result(), replay.unwrap_or_default())
}

/// Text that Markdown shows as it is.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    let characters: Vec<_> = text.chars().collect();
    for (at, &character) in characters.iter().enumerate() {
        let is_in_word =
            at > 0 && characters[at - 1..].iter().step_by(2).take(2).filter(|c| c.is_alphanumeric()).count() == 2;
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '_' if is_in_word => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' | '@' => escaped.extend(['\\', character]),
            '-' | '+' if at == 0 => escaped.extend(['\\', character]),
            _ => escaped.push(if character.is_control() { ' ' } else { character }),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_markdown() {
        assert_eq!(
            escaped("red_lost _a_ *b* [c](d) </script> x|y"),
            r"red_lost \_a\_ \*b\* \[c\](d) &lt;/script&gt; x\|y"
        );
    }
}
