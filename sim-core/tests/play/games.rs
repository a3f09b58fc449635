//! The shipped games that have rules of their own.

use crate::setup::{Rules, UnitType};

/// The text of a game's scenario, and of its spreadsheet.
fn files(rules: Rules) -> Option<[&'static str; 2]> {
    match rules {
        Rules::Regiments => Some([
            include_str!("../../../scenarios/regiments.toml"),
            include_str!("../../../scenarios/rosters/regiments.csv"),
        ]),
        Rules::Champions => Some([
            include_str!("../../../scenarios/champions.toml"),
            include_str!("../../../scenarios/rosters/champions.csv"),
        ]),
        _ => None,
    }
}

/// A game's `[mechanics]`; nothing for a rule set by itself.
pub fn mechanics(rules: Rules) -> &'static str {
    files(rules).map_or("", |[text, _]| &text[text.find("[mechanics]").unwrap()..text.find("[sides.").unwrap()])
}

/// A game's unit types.
pub fn roster(rules: Rules) -> Vec<UnitType> {
    let mut lines = files(rules).unwrap()[1].lines();
    let keys: Vec<&str> = lines.next().unwrap().to_lowercase().replace(' ', "_").leak().split(',').collect();
    let add = |unit: UnitType, (&key, cell): (&&'static str, &str)| match (key, cell.trim_end_matches('+').parse()) {
        _ if cell.is_empty() || ["name", "faction", "limit", "notes"].contains(&key) => unit,
        ("tags", _) => unit.other(key, format!("['{cell}']")),
        (_, Ok(number)) => unit.number(key, number),
        _ => unit.other(key, cell),
    };
    lines.map(|line| keys.iter().zip(line.split(',')).fold(UnitType::default(), add)).collect()
}
