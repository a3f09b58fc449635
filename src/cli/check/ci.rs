//! The reports of `check` for CI systems.

use battlesim::render::words::on_one_line;
use battlesim::tasks::check::{CheckResult, Checked};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::text::{advice, battles, details, full_details, headline, win_rates};

pub fn junit(result: &CheckResult, warnings: &[String]) -> String {
    let mut suite = TestSuite::new("battlesim check");
    suite.add_test_cases(result.checks.iter().map(test_case));
    if !warnings.is_empty() {
        suite.set_system_err(warnings.iter().map(|warning| format!("warning: {warning}\n")).collect::<String>());
    }
    let time = result.checks.iter().map(|check| check.duration).sum();
    suite.set_time(time);
    let xml = Report::new("battlesim")
        .set_time(time)
        .add_test_suite(suite)
        .to_string()
        .expect("a report in memory can be written");
    // Jenkins's schema has no `skipped` on the outermost element, and XML has no way to write these two characters.
    xml.replacen(" skipped=\"0\"", "", 1).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn test_case(check: &Checked) -> TestCase {
    let evidence = full_details(check).join("\n");
    let mut status = if check.passed {
        TestCaseStatus::success()
    } else if check.error().is_some() {
        TestCaseStatus::non_success(NonSuccessKind::Error)
    } else {
        TestCaseStatus::non_success(NonSuccessKind::Failure)
    };
    status.set_message(headline(check)).set_description(evidence.as_str());
    let mut case = TestCase::new(check.file.as_str(), status);
    case.set_classname("battlesim.check").set_time(check.duration);
    if check.passed {
        case.set_system_out(format!("{}\n{evidence}", headline(check)));
    }
    case
}

/// The report in Markdown. Warnings and failures come first, and a pass's evidence is folded away.
pub fn markdown(result: &CheckResult, warnings: &[String]) -> String {
    let mut text = format!("## battlesim check\n\n{}", escaped(&result.verdict()));
    if let Some(advice) = advice(result) {
        text += &format!(" {advice}");
    }
    text.push('\n');
    if !warnings.is_empty() {
        text.push('\n');
        text.extend(warnings.iter().map(|warning| format!("- **Warning:** {}\n", escaped(&on_one_line(warning)))));
    }
    text.extend(result.checks.iter().filter(|check| !check.passed).map(section));
    text += "\n| Check | Passed | Result | Wins, before and after |\n|---|---|---|---|\n";
    for check in result.failures_first() {
        let passed = if check.passed { "yes" } else { "**no**" };
        let [file, result, wins] = [&check.file, &headline(check), &win_rates(check)].map(|cell| escaped(cell));
        text += &format!("| {file} | {passed} | {result} | {wins} |\n");
    }
    let passes: String = result.checks.iter().filter(|check| check.passed).map(section).collect();
    if !passes.is_empty() {
        text += &format!("\n<details><summary>Passes</summary>\n{passes}\n</details>\n");
    }
    text
}

fn section(check: &Checked) -> String {
    let mut text = format!("\n### {}: {}\n\n", escaped(&check.file), headline(check));
    for line in details(check) {
        text += &format!("- {}\n", escaped(line.trim()));
    }
    for battle in battles(check) {
        // An indented block has no fence that a name could close.
        text += &format!("\n{}:\n\n    {}\n", escaped(&battle.label), battle.command.replace('\n', "\n    "));
    }
    text
}

/// `text` in a form that Markdown shows as it is.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    let characters: Vec<_> = text.chars().collect();
    let is_alphanumeric = |at: usize| characters.get(at).is_some_and(|character| character.is_alphanumeric());
    for (at, &character) in characters.iter().enumerate() {
        let is_in_word = at > 0 && is_alphanumeric(at - 1) && is_alphanumeric(at + 1);
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '_' if is_in_word => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' | '@' => escaped.extend(['\\', character]),
            '-' | '+' if at == 0 => escaped.extend(['\\', character]),
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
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
