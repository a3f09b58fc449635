//! Scenarios, campaigns, rosters and designs that a release read.

use std::fs;

use sim_core::RULE_SETS;

use super::{FIRST_RELEASE, Release, Rows};
use crate::support::{Desk, assert_says, digest, project_file};

const WITH_ROSTER: &str = "run rosters/dma.toml --runs 20 --out - --set roster=";

#[test]
fn every_scenario_and_campaign_plays() {
    for release in Release::all() {
        for folder in [".", "scenarios", "scenarios/campaigns", "scenes"] {
            for file in release.files(folder, ".toml") {
                let is_campaign = release.desk.read(&file).contains("[[battles]]");
                let command = if is_campaign { "campaign" } else { "run" };
                assert!(!release.desk.rows(&format!("{command} {file} --runs 1")).is_empty(), "{file}");
            }
        }
        assert_eq!(release.desk.rows("sweep scenes/dma-duel.toml --design design.csv --runs 2").len(), 3 * 2);
    }
}

#[test]
fn every_roster_gives_its_unit_types() {
    for release in Release::all() {
        let desk = &release.desk;
        let clean = desk.ok(&format!("{WITH_ROSTER}clean.csv"));
        for file in release.files("rosters", "-marked.csv").into_iter().chain(["rosters/workbook.xlsx".to_owned()]) {
            assert_eq!(desk.ok(&format!("{WITH_ROSTER}../{file}")), clean, "{file}");
        }
        for (file, side, renamed) in [("windows-1251", "blue", "лучник"), ("windows-1252", "red", "Écuyer")] {
            let rows = desk.ok(&format!("{WITH_ROSTER}{file}.csv --set sides.{side}.groups.a.unit={renamed}"));
            assert!(rows.lines().skip(1).eq(clean.lines().skip(1)), "{file}");
        }
        for file in ["saved-by-price.csv", "saved-by-price.toml"] {
            let units = &desk.json(&format!("show rosters/dma.toml --set roster={file}"))["units"];
            assert_eq!([&units["рыцарь"]["defence"], &units["Légère"]["speed"]], [10, 2], "{file}");
        }
        for rules in ["skirmish", "napoleonic"] {
            assert!(desk.rows(&format!("run rosters/{rules}.toml --runs 1"))[0].contains_key("red_start_рыцарь"));
        }
    }
}

#[test]
fn columns_of_traits_now_count_and_one_that_holds_something_else_is_named_with_its_upgrade_step() {
    let desk = Release::open(FIRST_RELEASE).desk;
    let show = "show rosters/dma.toml --set roster=ignored-columns.csv";
    desk.refuses(show, &["ignored-columns.csv:3, cell G3", r#"add roster_headings.damage="notes""#]);
    let units = &desk.json(&format!("{show} --set roster_headings.damage=notes"))["units"];
    assert_eq!([&units["рыцарь"]["morale"], &units["Légère"]["morale"]], [1, 9]);
}

#[test]
fn utf_16_without_its_mark_is_refused_with_its_upgrade_step() {
    let release = Release::open(FIRST_RELEASE);
    for file in release.files("rosters", ".txt") {
        release.desk.refuses(&format!("{WITH_ROSTER}../{file}"), &[&file, "save it as UTF-8"]);
    }
}

/// The fingerprints can be renewed by hand, but what the latest release wrote cannot.
#[test]
fn the_latest_releases_rows_stay_unless_the_revision_has_risen_by_one_and_the_changelog_says_so() {
    let release = Release::all().pop().unwrap();
    let released: Vec<_> = release.desk.read("rows.txt").lines().map(Rows::parse).collect();
    let changelog = fs::read_to_string(project_file("CHANGELOG.md")).unwrap();
    for rules in RULE_SETS {
        let Some(before) = released.iter().find(|rows| rows.rules == rules.name) else { continue };
        assert!((before.revision..=before.revision + 1).contains(&rules.revision), "it rises once for a release");
        let row = format!("| `{}` | {} |", rules.name, rules.revision);
        assert!(changelog.contains(&row), "Add a row `{row} ...` to CHANGELOG.md, saying which battles change.");
    }
    for rows in &released {
        let today = digest(release.desk.ok(&format!("{} --out -", rows.command)));
        let Rows { command, rules, .. } = rows;
        assert!(today == rows.digest || !rows.are_of_todays_rules(), "`{command}`: raise the revision of `{rules}`");
    }
}

#[test]
fn a_skirmish_whose_riders_can_stand_only_in_the_enemys_half_still_plays() {
    let desk = Desk::new();
    let scenario = "rules = 'skirmish'
        field.features = [{ kind = 'steep_hill', x = [0, 10], y = [0, 8] }]
        units.rider = { gear = ['lance'], mount = 'horse' }
        sides.red.groups.g = { unit = 'rider', count = 2 }
        sides.blue.groups.g = { unit = 'rider', count = 1 }";
    desk.write("hill.toml", scenario);
    let result = desk.json("run hill.toml --runs 2");
    assert_eq!(result["columns"]["red_start"]["mean"], 2.0);
    assert_says(&result["warnings"].to_string(), &["starts in the enemy's half"]);
}
