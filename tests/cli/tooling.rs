//! `schema` and `completions`.

use serde_json::Value;

use crate::support::{Desk, assert_says};

fn branch<'a>(schema: &'a Value, rules: &str) -> &'a Value {
    schema["anyOf"].as_array().unwrap().iter().find(|branch| branch["properties"]["rules"]["const"] == rules).unwrap()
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
        let has_own_keys = |path: &&String| !path.contains("legend") && !path.starts_with("uncertain.");
        for path in baseline["values"].as_object().unwrap().keys().filter(has_own_keys) {
            let keys: Vec<_> = path.split(['.', '[']).collect();
            let is_own_stat = baseline["values"].get(format!("mechanics.stats.{}", keys[keys.len() - 1])).is_some();
            assert!(is_own_stat || describes(branch(&schema, &rules), &keys), "{name}: {path}");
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
