//! `schema` and `completions`.

use serde_json::Value;
use sim_core::RULE_SETS;

use crate::support::{Desk, assert_says};

/// The schemas that apply to a scenario of these rules: the common one, and its own.
fn schemas<'a>(schema: &'a Value, rules: &str) -> [&'a Value; 2] {
    let mut cases = schema["allOf"].as_array().unwrap().iter();
    [schema, &cases.find(|case| case["if"]["properties"]["rules"]["const"] == rules).unwrap()["then"]]
}

fn describes(schema: &Value, keys: &[&str]) -> bool {
    let Some((key, rest)) = keys.split_first() else { return schema.is_object() };
    let inner = if key.ends_with(']') {
        &schema["items"]
    } else {
        schema["properties"].get(key).unwrap_or(&schema["additionalProperties"])
    };
    inner.is_object() && describes(inner, rest)
}

#[test]
fn the_schema_has_every_key_that_a_built_in_scenario_uses() {
    let desk = Desk::new();
    let schema: Value = serde_json::from_str(&desk.ok("schema")).unwrap();
    for (name, rules) in desk.built_in() {
        let baseline: Value = serde_json::from_str(&desk.ok(&format!("baseline {name} --runs 1 --out -"))).unwrap();
        // The grid's miniature melee borrows the skirmish's constants.
        let is_borrowed = |path: &str| path.starts_with("constants.") && baseline["values"].get("melee").is_some();
        for path in
            baseline["values"].as_object().unwrap().keys().filter(|path| !path.contains("legend") && !is_borrowed(path))
        {
            let keys: Vec<_> = path.split(['.', '[']).collect();
            assert!(schemas(&schema, &rules).iter().any(|schema| describes(schema, &keys)), "{name}: {path}");
        }
    }
}

#[test]
fn the_reader_knows_every_key_of_units_sides_groups_and_the_field_in_the_schema() {
    let desk = Desk::new();
    let schema: Value = serde_json::from_str(&desk.ok("schema")).unwrap();
    for rules in RULE_SETS {
        let shown = desk.json(&format!("show mirror-{}", rules.name));
        let first = |table: &Value| table.as_object().unwrap().keys().next().unwrap().clone();
        let mut flags = if rules.name == "dma" { "--set melee=skirmish".to_owned() } else { String::new() };
        for schema in schemas(&schema, rules.name).map(|schema| &schema["properties"]) {
            let side = &schema["sides"]["additionalProperties"];
            for (path, table) in [
                ("field".to_owned(), &schema["field"]),
                (format!("units.{}", first(&shown["units"])), &schema["units"]["additionalProperties"]),
                ("sides.red".to_owned(), side),
                (
                    format!("sides.red.groups.{}", first(&shown["sides"]["red"]["groups"])),
                    &side["properties"]["groups"]["additionalProperties"],
                ),
            ] {
                flags.extend(
                    table["properties"]
                        .as_object()
                        .unwrap()
                        .keys()
                        .filter(|key| *key != "groups")
                        .map(|key| format!(" --set {path}.{key}=1")),
                );
            }
        }
        // The values are nonsense, and only the first problems are listed, so each key is tried alone.
        for flag in flags.split(" --set ").skip(1) {
            let said = desk.run(&format!(
                "show mirror-{} {} --set {flag}",
                rules.name,
                flags.split(" --set ").next().unwrap()
            ));
            assert!(!said.err.contains("unknown key"), "{}: {}", rules.name, said.err);
        }
    }
}

#[test]
fn each_shell_has_its_completions() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_says(&desk.ok(&format!("completions {shell}")), &["battlesim", "campaign", "resume"]);
    }
}
