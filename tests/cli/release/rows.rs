//! A stored scenario, roster, campaign or design keeps its rows, unless a listed correction changes them.

use std::fs;

use sim_core::RULE_SETS;

use super::{Release, Rows};
use crate::support::{digest, project_file, revision_of};

const CORRECTIONS: &str = "tests/formats/corrections.txt";

/// The digests that corrections have given to the commands of `release`.
fn corrections(release: &Release) -> Vec<Rows> {
    let text = fs::read_to_string(project_file(CORRECTIONS)).unwrap();
    let prefix = format!("{} ", release.version);
    text.lines().filter_map(|line| line.strip_prefix(&prefix)).map(Rows::parse).collect()
}

fn advice_on_changed_rows(release: &Release, rules: &str) -> String {
    if release.allows_corrections(rules) {
        format!(
            "If this is a correction, raise the revision of `{rules}` and list it in docs/upgrading.md. \
             Otherwise undo the change, or put it in a new edition."
        )
    } else {
        "These rows never change. Undo the change, or put it in a new edition.".to_owned()
    }
}

#[test]
fn released_scenarios_keep_their_rows_until_a_revision_rises() {
    let mut changed = String::new();
    let mut unrecorded = String::new();
    for release in Release::all() {
        let corrections = corrections(&release);
        let version = &release.version;
        for released in release.rows() {
            let Rows { rules, command, .. } = &released;
            let revision = revision_of(rules);
            assert!(revision >= released.revision, "the revision of `{rules}` is lower than in {version}");

            let expected = if release.is_corrected(rules) {
                corrections.iter().find(|rows| rows.revision == revision && rows.command == *command)
            } else {
                Some(&released)
            };
            let today = digest(release.desk.ok(&format!("{command} --out -")));
            match expected {
                Some(expected) if expected.digest == today => {}
                Some(_) => changed += &format!("{version}: {command}\n  {}\n", advice_on_changed_rows(&release, rules)),
                None => unrecorded += &format!("{version} {rules} {revision} {today} {command}\n"),
            }
        }
    }
    assert!(changed.is_empty(), "These commands now write other rows:\n{changed}");
    assert!(unrecorded.is_empty(), "A revision has risen. Add these lines to {CORRECTIONS}:\n{unrecorded}");
}

#[test]
fn every_released_scenario_and_campaign_plays_in_edition_2() {
    for release in Release::all() {
        for (command, folder) in [("run", "scenarios"), ("run", "scenes"), ("campaign", "scenarios/campaigns")] {
            for file in release.files(folder, ".toml") {
                assert_eq!(release.desk.json(&format!("{command} {file} --set edition=2 --runs 1"))["edition"], 2);
            }
        }
    }
}

#[test]
fn the_manual_lists_every_revision() {
    let page = fs::read_to_string(project_file("docs/upgrading.md")).unwrap();
    for rules in RULE_SETS {
        for revision in 1..=revision_of(rules.name) {
            let row = format!("| `{}` | {revision} |", rules.name);
            assert!(page.contains(&row), "Add a row `{row} ...` to docs/upgrading.md, saying which battles change.");
        }
    }
}
