//! `tactics`, as a user meets it. `sim-batch/tests/tactics.rs` tries its statistics.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Desk, assert_says, parse_csv, project_file};

fn released(name: &str) -> String {
    shlex::try_quote(&project_file(&format!("tests/formats/0.1.0/scenarios/{name}.toml"))).unwrap().into_owned()
}

fn float(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn set_flags(set: &Value) -> String {
    let flag = |value: &Value| format!(" --set {}", shlex::try_quote(value.as_str().unwrap()).unwrap());
    set.as_array().unwrap().iter().map(flag).collect()
}

#[test]
fn waiting_is_worth_about_an_eighth_of_the_released_mirror_army_and_the_printed_orders_show_it() {
    let desk = Desk::new();
    let mirror = released("mirror-dma");
    let result = desk.json(&format!("tactics {mirror} --side red --only waits --runs 200 --seed 3"));
    let worth = &result["worth"];
    assert!(float(&worth["low"]) > 0.08 && float(&worth["high"]) < 0.25, "{worth}");
    assert_says(result["verdict"].as_str().unwrap(), &["The result hangs on the orders", "Only waits were tried"]);

    for (flags, score) in [(String::new(), &result["before"]), (set_flags(&result["set"]), &result["after"])] {
        let rows = desk.rows(&format!("run {mirror} --runs 200 --seed 3{flags}"));
        let count = |winner: &str| rows.iter().filter(|row| row["winner"] == winner).count() as f64;
        assert_eq!((count("red") + count("draw") / 2.0) / 200.0, float(&score["score"]));
    }
    let replay = result["replay"].as_str().unwrap().strip_prefix("battlesim ").unwrap();
    assert_says(&desk.ok(replay), &["red wins"]);
}

#[test]
fn every_rule_set_and_edition_is_searched_alike_at_any_thread_count() {
    let desk = Desk::new();
    for (rules, edition, side) in
        [("dma", 2, "blue"), ("skirmish", 1, "blue"), ("napoleonic", 1, "red"), ("napoleonic", 2, "blue")]
    {
        let scenario = format!("{} --set edition={edition}", released(&format!("mirror-{rules}")));
        let line = format!("tactics {scenario} --side {side} --runs 10 --only frontage,places --json --summary s.csv");
        let [one, five] = [1, 5].map(|threads| [desk.ok(&format!("{line} --threads {threads}")), desk.read("s.csv")]);
        assert!(one == five && parse_csv(&one[1])[0]["stage"] == "before", "{line}");
        let result: Value = serde_json::from_str(&one[0]).unwrap();
        let tried = result["tried"].as_array().unwrap();
        let kinds: BTreeSet<_> = tried.iter().map(|attempt| attempt["kind"].as_str().unwrap()).collect();
        assert_eq!(kinds, BTreeSet::from(["frontage", "places"]), "{line}");
        assert!(tried.iter().any(|attempt| attempt["change"].as_str().unwrap().ends_with("change places")), "{line}");
        desk.ok(&format!("show {scenario}{}", set_flags(&tried[0]["set"])));
    }
}

#[test]
fn it_says_when_orders_change_nothing_and_refuses_an_unknown_side() {
    let desk = Desk::new();
    let rooted = "duel.toml --set field.terrain=steppe --set units.knight.speed=0";
    let said = desk.ok(&format!("tactics {rooted} --side red --only waits --runs 50"));
    assert_says(&said, &["None of the orders that red could be given changed any battle"]);
    desk.refuses("tactics duel.toml --side rad", &["did you mean `red`?"]);
    desk.refuses("tactics duel.toml --side red --only tricks", &["stances, waits, frontage, places, plans"]);
}
