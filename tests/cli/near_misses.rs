//! Input that is one step from a mistake which is already caught.

use serde_json::{Value, json};

use crate::support::{DUEL, Desk};

const SHOW: &str = "show arena.toml --set roster=units.csv";

fn desk_with(headings: &str, rows: [&str; 2]) -> Desk {
    let desk = Desk::new();
    desk.write("arena.toml", "rules = 'dma'\nfield = { width = 9, length = 9 }");
    desk.write(
        "units.csv",
        format!("name,attack,defence,speed,{headings}\na,1,1,1,{}\nb,1,1,1,{}\n", rows[0], rows[1]),
    );
    desk
}

#[test]
fn a_stat_under_a_longer_heading_is_not_taken_for_a_note() {
    for (heading, key) in [
        ("Wounds per model", "hits"),
        ("Wounds/model", "hits"),
        ("Max HP", "hits"),
        ("Range inches", "range"),
        ("vs mounted", "attack_vs.mounted"),
        ("Bonus vs mounted", "attack_vs.mounted"),
        ("Def (vs shot)", "defence_vs.shot"),
        ("Leadership", "morale"),
    ] {
        desk_with(heading, ["2", "3"]).refuses(SHOW, &["cell E1", &format!("= \"{key}\"")]);
    }
    for heading in ["Painted", "Total owned", "Base size", "Page"] {
        desk_with(heading, ["2", "3"]).ok(SHOW);
    }
    assert_eq!(desk_with("Leadership", ["2", ""]).json(SHOW)["units"]["a"]["leadership"], 2);
}

#[test]
fn no_ammunition_is_refused_only_for_a_shooter() {
    desk_with("range,ammunition", ["1,0", "5,0"]).refuses(SHOW, &["`b` has a range and 0 `ammunition`"]);
    desk_with("range,ammunition", ["1,0", "5,9"]).ok(SHOW);
    Desk::new().ok("sweep duel.toml --set units.knight.range=4 --vary units.knight.ammunition=0,3 --runs 2");
}

#[test]
fn a_numbered_tag_is_no_slip_for_its_neighbour() {
    let warnings = &desk_with("tags,attack vs tier3", ["tier1,2", "tier2,"]).json(SHOW)["warnings"];
    assert_eq!(warnings.as_array().unwrap().len(), 1);
}

#[test]
fn an_empty_group_does_not_excuse_a_hidden_value() {
    let desk = Desk::new();
    let hiding = DUEL.replacen("count = 1", "count = 1\nattack = 3", 1);
    desk.write("duel.toml", hiding + "\n[sides.red.groups.none]\nunit = 'knight'\ncount = 0");
    desk.refuses("run duel.toml --set units.knight.attack=50", &["sides.red.groups.one.attack"]);
}

#[test]
fn refreshing_a_baseline_drops_no_note_unasked() {
    let desk = Desk::new();
    desk.ok("baseline duel.toml --runs 20 --out b.json");
    let mut baseline: Value = serde_json::from_str(&desk.read("b.json")).unwrap();
    baseline["why"] = json!("the patch of May");
    desk.write("b.json", baseline.to_string());
    desk.refuses("baseline --refresh b.json", &["`why`", "--force"]);
    assert_eq!(desk.read("b.json"), baseline.to_string());
    desk.ok("baseline --refresh b.json --force");
    assert!(!desk.read("b.json").contains("May"));
}
