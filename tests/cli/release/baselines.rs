//! Baselines that a release recorded.

use super::{FIRST_RELEASE, Release};
use crate::support::{Desk, assert_says, revision_of};

#[test]
fn every_baseline_is_checked_with_all_its_battles_and_can_be_refreshed() {
    for release in Release::all() {
        for file in release.files("baselines", ".json") {
            let stored = release.stored_json(&file);
            let check = &release.answer(&format!("check {file}"))["checks"][0];
            let first_side_wins = stored["wins"].as_object().unwrap().values().next().unwrap();
            assert_eq!(check["baseline_runs"], stored["runs"], "{file}");
            assert_eq!(&check["rates"][0]["baseline"]["count"], first_side_wins, "{file}");

            let revision = revision_of(check["rules"].as_str().unwrap());
            assert_eq!(check["engine_changed"], stored["revision"] != revision, "{file}");

            release.desk.ok(&format!("baseline --refresh {file}"));
            assert_eq!(release.answer(&format!("check {file} --exact"))["checks"][0]["status"], "identical", "{file}");
            assert!(!release.desk.read(&file).contains("\"edition"), "{file}");
        }
    }
}

#[test]
fn a_retired_key_or_a_new_constant_is_no_change_to_the_scenario() {
    for release in Release::all() {
        for rules in ["dma", "skirmish", "napoleonic"] {
            let check = &release.answer(&format!("check baselines/{rules}.json"))["checks"][0];
            // The changelog names each constant whose default has changed.
            let changes = check["changes"].as_array().unwrap().iter().map(|change| change["path"].as_str().unwrap());
            let new_defaults = "loss_shock rout_shock flank_shock charge_shock leader_shock most_pursuit_chance";
            let is_expected = |path: &&str| new_defaults.split(' ').any(|name| *path == format!("constants.{name}"));
            assert_eq!(changes.filter(|path| !is_expected(path)).count(), 0, "{} {check}", release.version);
        }
    }
}

#[test]
fn check_says_that_the_rules_have_changed_and_how_to_accept_that() {
    let said = Release::open("0.2.0").desk.run("check baselines/built-in-edition-1.json");
    assert_eq!((said.code, said.err.as_str()), (Some(1), ""));
    assert_says(&said.out, &["The rules have changed", "battlesim baseline --refresh"]);
}

#[test]
fn a_column_that_cannot_be_read_is_left_out_only_for_a_baseline_that_never_read_it() {
    let result = Release::open(FIRST_RELEASE).answer("check baselines/dma-roster.json");
    assert_says(&result["warnings"].to_string(), &["cell G3", "is left out"]);
    assert_eq!(result["checks"][0]["set"][1], r#"roster_headings.damage="notes""#);

    let desk = Desk::new();
    desk.write("units.csv", "name,morale\nknight,5\n");
    desk.ok("baseline duel.toml --set roster=units.csv --runs 20 --out b.json");
    desk.write("units.csv", "name,morale\nknight,high\n");
    let said = desk.run("check b.json");
    assert_eq!(said.code, Some(2));
    assert_says(&said.err, &["cell B2", "cannot be the text"]);
}
