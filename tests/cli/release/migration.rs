//! The keys that are gone: `edition`, and the switches between the two editions.

use serde_json::Value;

use crate::support::{DUEL, Desk, assert_says};

const CAMPAIGN: &str = "\n[[battles]]\nrepeat = 2\n";

/// The rows of a command, and its warnings.
fn played(desk: &Desk, line: &str) -> (String, Vec<Value>) {
    let result = desk.json(&format!("{line} --runs 30 --out r.csv"));
    (desk.read("r.csv"), result["warnings"].as_array().unwrap().clone())
}

#[test]
fn a_retired_key_changes_no_row_and_warns_once_if_it_asked_for_other_rules() {
    let desk = Desk::new();
    for (command, ending) in [("run", ""), ("campaign", CAMPAIGN)] {
        desk.write("plain.toml", format!("{DUEL}{ending}"));
        let (rows, _) = played(&desk, &format!("{command} plain.toml"));
        for (assignment, warning) in [
            ("edition=2", None),
            ("edition=1", Some("`edition = 1`")),
            ("constants.tells_orders=1", None),
            ("constants.late_troops_count=false", None),
            ("constants.units_face=0", Some("`units_face` is gone")),
            ("constants.late_troops_count='yes'", Some("`late_troops_count` is gone")),
            ("uncertain.constants.units_face=[0,1]", Some("no longer drawn")),
        ] {
            desk.write("old.toml", format!("{assignment}\n{DUEL}{ending}"));
            let flag = format!("--set \"{assignment}\"");
            for line in ["old.toml".to_owned(), format!("plain.toml {flag}"), format!("old.toml {flag}")] {
                let (today, warnings) = played(&desk, &format!("{command} {line}"));
                assert_eq!(
                    (&today, warnings.len()),
                    (&rows, warning.iter().len()),
                    "{assignment}: {line}: {warnings:?}"
                );
                assert_says(&Value::from(warnings).to_string(), warning.as_slice());
            }
        }
    }
}

#[test]
fn a_scenario_and_its_roster_of_edition_1_earn_one_warning_and_the_traits_count() {
    let desk = Desk::new();
    desk.write("units.toml", "edition = 1\nunits.knight.morale = 3");
    desk.write("old.toml", format!("edition = 1\nroster = 'units.toml'\n{DUEL}"));
    let shown = desk.json("show old.toml");
    assert_eq!((shown["warnings"].as_array().unwrap().len(), &shown["units"]["knight"]["morale"]), (1, &3.into()));
}

#[test]
fn a_switch_in_one_battle_of_a_campaign_is_dropped_too() {
    let desk = Desk::new();
    desk.write("plain.toml", format!("{DUEL}{CAMPAIGN}"));
    desk.write("old.toml", format!("{DUEL}{CAMPAIGN}constants.units_face = true\n"));
    assert_eq!(played(&desk, "campaign old.toml"), played(&desk, "campaign plain.toml"));
}

#[test]
fn nothing_that_is_written_repeats_edition_2() {
    let desk = Desk::new();
    desk.write("old.toml", format!("edition = 2\n{DUEL}"));
    let run = desk.run("run old.toml --set edition=2 --runs 30 --out r.csv");
    assert_eq!(run.code, Some(0));
    desk.ok("baseline old.toml --set edition=2 --runs 30 --out b.json");
    for text in [run.out, run.err, desk.read("r.csv.meta.json"), desk.read("b.json")] {
        assert!(!text.contains("edition"), "{text}");
    }
}

#[test]
fn a_value_that_no_release_took_is_still_an_error() {
    let desk = Desk::new();
    desk.refuses("show duel.toml --set edition=3", &["unknown key `edition`"]);
    desk.refuses("show duel.toml --set constants.units_face=sideways", &["unknown key `units_face`"]);
}
