//! Every JSON result, every page and `--version` says what made it.

use serde_json::{Value, json};

use crate::support::{DUEL, Desk, assert_says, revision_of};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Commands that take both `--json` and `--html`, each with the rule set that it plays. They run in this order.
const WITH_PAGES: [(&str, &str); 14] = [
    ("run mirror-napoleonic --runs 2", "napoleonic"),
    ("sweep duel.toml --vary max_steps=5,6 --runs 2", "dma"),
    ("merge part.csv --out whole.csv", "dma"),
    ("compare duel.toml --with max_steps=5 --runs 2", "dma"),
    ("solve duel.toml --for max_steps=5..6 --side red --runs 2", "dma"),
    ("matchups mirror-dma --budget 30 --runs 2", "dma"),
    ("armies mirror-dma --budget 30 --runs 2", "dma"),
    ("balance mirror-dma --budget 30 --runs 2 --units spearman", "dma"),
    ("price mirror-dma --budget 30 --runs 2", "dma"),
    ("sensitivity duel.toml --runs 2", "dma"),
    ("tactics duel.toml --side red --runs 2", "dma"),
    ("campaign border-war --runs 1", "skirmish"),
    ("check duel.json", "dma"),
    ("replay mirror-skirmish", "skirmish"),
];

/// The result, or the first line of a replay's events.
fn first_json(desk: &Desk, line: &str) -> Value {
    let said = desk.run(&format!("{line} --json"));
    let first = serde_json::Deserializer::from_str(&said.out).into_iter().next();
    first.unwrap_or_else(|| panic!("{line}: {}", said.err)).unwrap()
}

#[track_caller]
fn assert_made_by(result: &Value, rules: &str) {
    let keys = json!([result["version"], result["revision"]]);
    assert_eq!(keys, json!([VERSION, revision_of(rules)]), "{}", result["command"]);
}

#[test]
fn results_and_pages_of_battles_give_the_version_and_the_revision() {
    let desk = Desk::new();
    for line in [
        "run duel.toml --runs 2 --shard 1/1 --out part.csv",
        "baseline duel.toml --runs 2 --out duel.json",
        "replay duel.toml --save duel.replay",
        "replay duel.replay",
        "replay duel.replay --verify",
        "show duel.toml",
        "odds duel.toml knight peasant",
    ] {
        assert_made_by(&first_json(&desk, line), "dma");
    }
    for (line, rules) in WITH_PAGES {
        assert_made_by(&first_json(&desk, &format!("{line} --html page.html")), rules);
        let footer = format!("battlesim {VERSION} ({rules}, revision {})", revision_of(rules));
        assert_says(&desk.read("page.html"), &[&footer]);
    }
}

#[test]
fn results_about_no_scenario_give_the_version_alone() {
    let desk = Desk::new();
    for line in ["list", "rules dma"] {
        let result = desk.json(line);
        assert_eq!(result["version"], VERSION);
        assert_eq!(result.get("revision"), None);
    }
}

#[test]
fn a_check_of_several_rule_sets_gives_those_of_each_file() {
    let desk = Desk::new();
    desk.write("gate/bands.toml", format!("{DUEL}\n[expect]\nwin_rate.red = [0, 1]\n"));
    let recorded = desk.json("baseline mirror-skirmish --runs 2 --out gate/skirmish.json");
    let checked = first_json(&desk, "check gate --html page.html");
    for (entry, rules) in
        [(&recorded["baselines"][0], "skirmish"), (&checked["checks"][0], "dma"), (&checked["checks"][1], "skirmish")]
    {
        let keys = json!([entry["rules"], entry["revision"]]);
        assert_eq!(keys, json!([rules, revision_of(rules)]), "{entry}");
        assert_says(&desk.read("page.html"), &[&format!("{rules}, revision {}", revision_of(rules))]);
    }
}

#[test]
fn the_version_keeps_its_first_line_and_lists_each_revision() {
    let desk = Desk::new();
    let first_line = format!("battlesim {VERSION}\n");
    let revisions = ["dma", "skirmish", "napoleonic"].map(|name| format!("{name} revision {}\n", revision_of(name)));
    assert_eq!(desk.ok("--version"), format!("{first_line}{}", revisions.concat()));
    assert_eq!(desk.ok("-V"), first_line);
}
