//! What the commands say and do about a scenario's edition.

use serde_json::json;

use crate::support::{DUEL, Desk, assert_says, number};

fn in_edition(edition: u32, scenario: &str) -> String {
    format!("edition = {edition}\n{scenario}")
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_file_without_an_edition_earns_a_hint_and_only_on_a_terminal() {
    const HINT: &str = "plays edition 1; add `edition = 2`";
    let desk = Desk::new();
    desk.write("first.toml", in_edition(1, DUEL));
    let hints_on_terminal = |line: &str| {
        let mut terminal = std::process::Command::new("script");
        let line = format!("{} {line}", shlex::try_quote(env!("CARGO_BIN_EXE_battlesim")).unwrap());
        terminal.args(["-qec", &line, "/dev/null"]).current_dir(desk.path(""));
        let said = crate::support::Said::by(terminal);
        assert_eq!(said.code, Some(0), "{said:?}");
        said.out.matches(HINT).count()
    };
    for line in ["show duel.toml", "run duel.toml --runs 2", "compare duel.toml duel.toml --runs 2"] {
        assert_eq!(hints_on_terminal(line), 1, "{line}");
    }
    for line in ["show first.toml", "show duel.toml --set edition=2", "show swamp --set edition=1"] {
        assert_eq!(hints_on_terminal(line), 0, "{line}");
    }
    assert!(!desk.run("show duel.toml").err.contains(HINT));
}

#[test]
fn rules_gives_each_constants_default_in_both_editions() {
    let desk = Desk::new();
    let constants = &desk.json("rules dma")["constants"];
    let defaults = |name: &str| ["1", "2"].map(|edition| constants[name]["defaults"][edition].as_f64());
    assert_eq!(defaults("pass_width"), [Some(31.0); 2]);
    assert_eq!(defaults("move_and_strike"), [Some(0.0), Some(1.0)]);
    assert_eq!(defaults("rear_factor"), [None, constants["rear_factor"]["default"].as_f64()]);
    assert_eq!(json!([constants["pass_width"]["edition"], constants["rear_factor"]["edition"]]), json!([1, 2]));
    let words = desk.ok("rules dma").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_says(&words, &["constant edition 1 edition 2", "pass_width 31 31 rulebook", "move_and_strike (0) 1 house"]);
}

#[test]
fn results_pages_and_meta_files_name_edition_2() {
    let desk = Desk::new();
    assert_eq!(desk.json("run duel.toml --set edition=2 --runs 2 --out r.csv --html page.html")["edition"], 2);
    assert_says(&desk.read("r.csv.meta.json"), &["\"edition\": 2"]);
    assert_says(&desk.read("page.html"), &["dma, edition 2"]);
    assert_says(&desk.ok("show duel.toml --set edition=2"), &["dma, edition 2"]);
}

#[test]
fn check_blames_a_new_edition_and_not_the_constants_that_come_with_it() {
    let desk = Desk::new();
    desk.ok("baseline duel.toml --runs 100 --out b.json");
    desk.write("duel.toml", in_edition(2, DUEL));
    let said = desk.run("check b.json --exact");
    assert_eq!(said.code, Some(1));
    assert_says(&said.out, &["another edition of the rules"]);
    let said = desk.run("check b.json --set constants.rear_factor=7 --json");
    let changes = &serde_json::from_str::<serde_json::Value>(&said.out).unwrap()["checks"][0]["changes"];
    let paths: Vec<_> = changes.as_array().unwrap().iter().map(|change| &change["path"]).collect();
    assert_eq!(paths, ["edition", "constants.rear_factor"]);
}

#[test]
fn a_roster_of_a_newer_edition_or_one_with_traits_and_no_edition_is_refused() {
    let desk = Desk::new();
    desk.write("arena.toml", "rules = 'dma'\nroster = 'units.toml'\nfield = { width = 5, length = 5 }");
    let units = "[units.pike]\nattack = 1\ndefence = 1\nspeed = 1\nmorale = 5";
    desk.write("units.toml", units);
    desk.refuses("show arena.toml", &["units.toml:5", "is a rule of edition 2"]);
    desk.write("units.toml", in_edition(99, units));
    desk.refuses("show arena.toml", &["units.toml:1", "this roster is of edition 99"]);
}

#[test]
fn a_battle_of_a_campaign_may_override_a_groups_stats_for_itself_alone() {
    let desk = Desk::new();
    let campaign = "rules = 'dma'
        field = { width = 5, length = 5 }
        units.man = { attack = 5, defence = 5, speed = 1 }
        sides.red.groups.host = { unit = 'man', count = 3 }
        sides.blue.groups.host = { unit = 'man', count = 3 }
        [[battles]]
        [[battles]]
        sides.red.groups.host = { attack = 0, morale = 2 }
        [[battles]]";
    desk.write("war.toml", in_edition(2, campaign));
    let shown = desk.json("show war.toml");
    let morale = [0, 1, 2].map(|battle| shown["battles"][battle]["sides"]["red"]["groups"]["host"]["morale"].as_f64());
    assert_eq!(morale, [None, Some(2.0), None]);
    let rows = desk.rows("campaign war.toml --runs 10");
    assert!(rows.iter().filter(|row| row["battle"] == "2").all(|row| number(row, "red_kills_man") == 0.0));
    assert!(rows[0].contains_key("red_routed"));
}
