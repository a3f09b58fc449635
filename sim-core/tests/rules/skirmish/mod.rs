//! The rules of `docs/rules-skirmish.md`. Positions in events are millimetres, at 200 to a step.

mod blows;
mod command;
mod concert;
mod deployment;
mod ending;
mod figures;
mod ground;
mod mirrors;
mod orders;
mod piercing;
mod properties;
mod sight;
mod tactics;
mod wounds;

use sim_core::{Exact, Fact, Odds, Scenario};

use crate::support::{compile, sides, try_compile};

const KNIGHT: &str = "stripes = 4, knight = true";
/// Every blow and shot misses, so that a scene runs on unchanged.
const ALL_MISS: [&str; 4] = [
    "constants.blow_chance=0",
    "constants.charge_bonus=0",
    "constants.near_shot_chance=0",
    "constants.far_shot_chance=0",
];
/// Every blow and shot lands, on the man, past any shield.
const ALL_LAND: [&str; 4] = [
    "constants.blow_chance=1",
    "constants.near_shot_chance=1",
    "constants.far_shot_chance=1",
    "constants.shield_chance=0",
];

/// A unit type is written as its gear, and then any further keys after a comma: `sword shield, stripes = 2`.
fn unit(written: &str) -> String {
    let (gear, keys) = written.split_once(',').unwrap_or((written, ""));
    format!("{{ gear = {:?}, {keys} }}", gear.split_whitespace().collect::<Vec<_>>())
}

/// The unit types are called `a`, `b` and so on. Red moves first.
fn text(types: &[&str], red: &[&str], blue: &[&str]) -> String {
    let types: String =
        types.iter().zip('a'..).map(|(written, name)| format!("{name} = {}\n", unit(written))).collect();
    format!("rules = 'skirmish'\nmoves_first = 'red'\n[units]\n{types}{}", sides(red, blue))
}

fn scene(types: &[&str], red: &[&str], blue: &[&str], changes: &[&str]) -> Scenario {
    compile(&text(types, red, blue), changes)
}

fn refusal(written: &str) -> Option<String> {
    try_compile(&text(&[written], &["a"], &["a"]), &[]).err()
}

fn stat(written: &str, key: &str) -> Exact {
    match scene(&[written], &["a"], &["a"], &[]).briefing().units["a"][key] {
        Fact::Number(number) => number,
        ref other => panic!("{key} is {other}"),
    }
}

fn odds(attacker: &str, defender: &str, range: Option<&str>, changes: &[&str]) -> Odds {
    scene(&[attacker, defender], &["a"], &["b"], changes).odds("a", "b", range.map(number)).unwrap()
}

fn number(text: &str) -> Exact {
    Exact::parse(text).unwrap().0
}

/// Changes that make every hit on a man fall on `zone`, and be of `grade` if one is given.
fn only(zone: &str, grade: Option<&str>) -> Vec<String> {
    let zones = ["head", "neck", "torso", "arm", "leg"]
        .map(|other| format!("constants.wound.{other}.share={}", u8::from(other == zone)));
    let grades = ["light", "heavy", "killed"]
        .into_iter()
        .filter_map(|other| Some(format!("constants.wound.{zone}.{other}={}", u8::from(other == grade?))));
    zones.into_iter().chain(grades).chain(ALL_LAND.map(str::to_owned)).collect()
}

fn with<'a>(changes: &'a [impl AsRef<str>], more: &[&'a str]) -> Vec<&'a str> {
    changes.iter().map(AsRef::as_ref).chain(more.iter().copied()).collect()
}
