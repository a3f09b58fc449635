//! No valid scenario makes a command panic. `.ci/extended random` tries many more than `cargo test` does.

mod generator;

use std::cell::RefCell;
use std::ops::Range;

use serde_json::Value;
use sim_core::RULE_SETS;

use self::generator::{Generator, Key, as_toml, keys};
use crate::support::Desk;

/// They may refuse a scenario or find nothing in it. Each scenario gets one, in turn.
const ANALYSES: [&str; 9] = [
    "compare s.toml --with max_steps=9 --runs 2 --html page.html",
    "matchups s.toml --budget 30 --runs 2 --html page.html",
    "odds s.toml foot gun",
    "sweep s.toml --vary max_steps=5,9 --runs 2 --html page.html",
    "armies s.toml --budget 30 --runs 1 --html page.html",
    "sensitivity s.toml --runs 2 --html page.html",
    "fit s.toml --runs 4 --html page.html",
    "price s.toml --budget 40 --runs 1 --whole --html page.html",
    "check s.toml --runs 2 --html page.html",
];

/// What went wrong with the first command that failed.
fn failure(text: &str, is_campaign: bool, number: u64) -> Option<String> {
    let desk = Desk::new();
    desk.write("s.toml", text);
    let replay = format!("replay s.toml --run {number}{}", if is_campaign { " --battle 2" } else { "" });
    let lines = [
        "show s.toml".to_owned(),
        "show s.toml --json".to_owned(),
        replay.clone(),
        format!("{replay} --verbose --html watch.html --save s.replay"),
        format!("{replay} --json"),
        "replay s.replay --html saved.html".to_owned(),
        "replay s.replay --verify".to_owned(),
        format!("{} s.toml --runs 3 --threads 1 --html run.html", if is_campaign { "campaign" } else { "run" }),
    ];
    let check = |line: &str, codes: &[i32]| {
        let said = desk.run(line);
        let is_fine = said.code.is_some_and(|code| codes.contains(&code)) && !said.err.contains("Usage:");
        (!is_fine).then(|| format!("`{line}` gave {:?}:\n{}\non:\n{text}", said.code, said.err))
    };
    let analysis = ANALYSES[number as usize % ANALYSES.len()];
    lines.iter().find_map(|line| check(line, &[0])).or_else(|| check(analysis, &[0, 1, 2]))
}

/// Tries a scenario for each of the `numbers`. Until a key has been in one, it is drawn into every one.
fn try_scenarios(rules: &str, numbers: Range<u64>) {
    let desk = Desk::new();
    let schema: Value = serde_json::from_str(&desk.ok("schema")).unwrap();
    let keys = keys(&schema, RULE_SETS.iter().position(|rule_set| rule_set.name == rules).unwrap());
    let columns = match rules {
        "dma" => "attack,defence,speed\nextra,1,a note,5,5,1",
        "skirmish" => "gear\nextra,1,a note,club",
        _ => "arm\nextra,1,a note,general",
    };
    desk.write("units.csv", format!("name,cost,notes,{columns}\n"));
    let roster = desk.path("units.csv").display().to_string();
    // Only a workbook has sheets, and no command plays by them.
    let is_needed = |key: &&Key| !key.is_rare && key.path != ["roster_sheet"];
    let unseen = RefCell::new(keys.iter().filter(is_needed).collect::<Vec<_>>());
    let mut failures = Vec::new();
    let [mut draws, mut valid_draws] = [0, 0];
    for (index, number) in numbers.enumerate() {
        let is_campaign = number % 4 == 3;
        let is_wanted = |key: &Key| index >= 4 && unseen.borrow().iter().any(|unseen| unseen.path == key.path);
        let mut generator = Generator::new(number, &roster);
        let scenario = generator.scenario(rules, is_campaign, &keys, is_wanted);
        unseen.borrow_mut().retain(|key| !key.is_in(&scenario));
        draws += generator.draws;
        valid_draws += generator.valid_draws;
        failures.extend(failure(&as_toml(&scenario), is_campaign, number));
    }
    assert!(failures.is_empty(), "{} scenarios failed:\n\n{}", failures.len(), failures.join("\n\n"));
    let unseen: Vec<_> = unseen.take().iter().map(|key| key.path.join(".")).collect();
    assert!(unseen.is_empty(), "no valid scenario had {unseen:?}: give `Generator::text` some values for them");
    assert!(5 * valid_draws > draws, "only {valid_draws} of {draws} draws were valid");
}

#[test]
fn on_the_grid() {
    try_scenarios("dma", 0..12);
}

#[test]
fn in_the_skirmish() {
    try_scenarios("skirmish", 0..12);
}

#[test]
fn in_the_napoleonic_game() {
    try_scenarios("napoleonic", 0..12);
}

#[test]
#[ignore = "takes minutes"]
fn many_more_in_every_rule_set() {
    let count = std::env::var("RANDOM_SCENARIOS").map_or(1000, |count| count.parse().unwrap());
    std::thread::scope(|scope| {
        for rules in RULE_SETS {
            scope.spawn(move || try_scenarios(rules.name, 100..100 + count));
        }
    });
}
