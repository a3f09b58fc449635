//! The JSON Schema against the reader: each key that it lists is tried at its bounds and with each keyword.

use serde_json::Value;
use sim_core::{Draft, Override, RULE_SETS};

/// One entry in each table or list, under the name `x` or at position 0.
fn scenario(rules: &str) -> String {
    let own = match rules {
        "dma" => {
            "melee = 'skirmish'
             field = { width = 1000, length = 3, relief = [{ x = [0, 0], y = [0, 0], height = 1 }] }
             units.x = { defence = 1, speed = 1 }
             sides.x.march = [{ terrain = 'steppe', cells = 1 }]"
        }
        "skirmish" => "field.features = [{ kind = 'forest', x = [0, 1], y = [0, 1] }]\nunits.x = {}",
        _ => "field.features = [{ kind = 'forest', x = [0, 1], y = [0, 1] }]\nunits.x = { arm = 'infantry' }",
    };
    let groups = "sides.x.groups.x = { unit = 'x', count = 1 }\nsides.y.groups.x = { unit = 'x', count = 1 }";
    format!("rules = '{rules}'\nhistory.winner = 'x'\n{own}\n{groups}")
}

/// Every value's path and schema.
fn leaves<'a>(schema: &'a Value, path: String, found: &mut Vec<(String, &'a Value)>) {
    if let Some(properties) = schema["properties"].as_object() {
        for (key, inner) in properties.iter().filter(|(key, _)| !["battles", "campaign"].contains(&key.as_str())) {
            leaves(inner, format!("{path}.{key}"), found);
        }
    } else if schema["type"] == "object" {
        leaves(&schema["additionalProperties"], format!("{path}.x"), found);
    } else if schema["items"]["type"] == "object" {
        leaves(&schema["items"], format!("{path}[0]"), found);
    } else {
        found.push((path[1..].to_owned(), schema));
    }
}

fn errors(draft: &Draft, path: &str, value: impl std::fmt::Display) -> String {
    let change = Override::parse("test", &format!("{path}={value}")).unwrap();
    draft.compile_with(&[change]).err().map(|problems| problems.to_string()).unwrap_or_default()
}

fn for_each_key(check: impl Fn(&Draft, &str, &Value)) {
    let schema = serde_json::to_value(sim_core::json_schema()).unwrap();
    for (rules, branch) in RULE_SETS.iter().zip(schema["anyOf"].as_array().unwrap()) {
        let draft = Draft::parse("test", &scenario(rules.name)).unwrap();
        draft.compile().unwrap();
        let mut found = Vec::new();
        leaves(branch, String::new(), &mut found);
        assert!(found.len() > 50, "{}", rules.name);
        // Each piece of gear has the same constants.
        let is_tried = |path: &str| !path.starts_with("constants.gear.") || path.starts_with("constants.gear.bow.");
        found.iter().filter(|(path, _)| is_tried(path)).for_each(|(path, schema)| check(&draft, path, schema));
    }
}

#[test]
fn the_reader_knows_every_key_and_keyword_of_the_schema() {
    for_each_key(|draft, path, schema| {
        assert!(!errors(draft, path, 1).contains("unknown key"), "{path}");
        for keyword in schema["anyOf"][0]["enum"].as_array().into_iter().flatten() {
            assert!(!errors(draft, path, keyword).contains("unknown"), "{path} = {keyword}");
        }
    });
}

#[test]
fn the_reader_refuses_every_number_that_the_schema_does() {
    for_each_key(|draft, path, schema| {
        for (bound, beyond) in [("minimum", -1.0), ("maximum", 1.0)] {
            if let Some(bound) = schema[bound].as_f64() {
                assert_ne!(errors(draft, path, bound + beyond), "", "{path} beyond {bound}");
            }
        }
    });
}

#[test]
fn the_reader_takes_the_bounds_of_the_schema_unless_other_values_narrow_them() {
    let narrowed = ["field.width", "field.length", "sides.x.groups.x.chain_figures"];
    for_each_key(|draft, path, schema| {
        for bound in ["minimum", "maximum"].map(|bound| &schema[bound]) {
            if bound.is_number() && !narrowed.contains(&path) {
                assert!(!errors(draft, path, bound).contains(&format!("`{path}` cannot be")), "{path} = {bound}");
            }
        }
    });
}
