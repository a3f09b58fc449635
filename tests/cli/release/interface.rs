//! The commands, flags, exit codes, JSON keys and CSV columns that programs were written against.

use serde_json::Value;

use super::Release;
use crate::support::Desk;

/// What lies at `path`, in which `[]` is each item of an array and `*` is each key of an object.
fn values_at<'a>(root: &'a Value, path: &str) -> Vec<&'a Value> {
    let mut values = vec![root];
    for key in path.split('/').skip(1) {
        let children = |value: &'a Value| match (value, key) {
            (Value::Array(items), "[]") => items.iter().collect(),
            (Value::Object(members), "*") => members.values().collect(),
            _ => Vec::from_iter(value.get(key)),
        };
        values = values.into_iter().flat_map(children).collect();
    }
    values
}

/// A key that was null had no type, and need only be there.
fn has_type(value: &Value, name: &str) -> bool {
    match name {
        "null" => true,
        "boolean" => value.is_boolean(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        _ => panic!("`{name}` is no JSON type"),
    }
}

/// Runs the command of one paragraph of `interface.txt`, and returns the lines that are no longer true.
fn broken_lines<'a>(desk: &Desk, command: &str, lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let said = desk.run(command);
    // Lines are about standard output, until a `file` line names something else.
    let mut source = "standard output";
    let mut text = said.out;
    let mut json = serde_json::from_str(&text).unwrap_or(Value::Null);
    let mut broken = Vec::new();
    for line in lines {
        let holds = match line.split_once(' ').unwrap() {
            ("exit", code) => said.code == code.parse().ok(),
            ("file", path) => {
                source = path;
                text = String::from_utf8_lossy(&std::fs::read(desk.path(path)).unwrap_or_default()).into_owned();
                json = serde_json::from_str(&text).unwrap_or(Value::Null);
                !text.is_empty()
            }
            // New columns may follow the released ones.
            ("header", header) => text.strip_prefix(header).is_some_and(|rest| rest.starts_with([',', '\n'])),
            (name, path) => values_at(&json, path).iter().any(|value| has_type(value, name)),
        };
        if !holds {
            broken.push(format!("  {source}: {line}"));
        }
    }
    broken
}

#[test]
fn every_command_keeps_its_exit_code_keys_and_columns() {
    for release in Release::all() {
        let mut report = String::new();
        for paragraph in release.desk.read("interface.txt").trim_end().split("\n\n") {
            let mut lines = paragraph.lines();
            let command = lines.next().unwrap().strip_prefix("$ ").unwrap();
            let broken = broken_lines(&release.desk, command, lines);
            if !broken.is_empty() {
                report += &format!("battlesim {command}\n{}\n", broken.join("\n"));
            }
        }
        assert!(report.is_empty(), "Programs may rely on these, which {} had:\n{report}", release.version);
    }
}

/// `--help` comes last, so it is reached only if the flag before it is known. A hidden alias will do.
#[test]
fn every_command_and_flag_is_still_accepted() {
    for release in Release::all() {
        release.desk.refuses("run --no-such-flag --help", &["--no-such-flag"]);
        for line in release.desk.read("flags.txt").lines() {
            release.desk.ok(&format!("{} --help", line.replace("=VALUE", "=2")));
        }
        for line in ["help", "help run", "-h", "--version", "-V"] {
            release.desk.ok(line);
        }
    }
}

/// `interface.txt` has `*` for a constant's name, and a baseline spells them all out.
#[test]
fn every_constant_is_still_listed() {
    for release in Release::all() {
        for file in release.files("baselines", ".json") {
            let baseline: Value = serde_json::from_str(&release.desk.read(&file)).unwrap();
            let values = baseline["values"].as_object().unwrap();
            let listed = release.desk.json(&format!("rules {}", values["rules"].as_str().unwrap()));
            let names: Vec<_> = values.keys().filter_map(|path| path.strip_prefix("constants.")).collect();
            assert!(!names.is_empty(), "{file}");
            for name in names {
                assert!(listed["constants"].get(name).is_some(), "{file}: {name}");
            }
        }
    }
}
