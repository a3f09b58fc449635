//! What the first release stored of a built-in scenario still finds that scenario as it was.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{FIRST_RELEASE, Release};
use crate::support::{Desk, assert_says, project_file};

/// Leaves a JSON file as the release wrote it, which knew no editions.
fn forget_edition(desk: &Desk, file: &str, change: impl FnOnce(&mut Value)) {
    let mut stored: Value = serde_json::from_str(&desk.read(file)).unwrap();
    stored.as_object_mut().unwrap().remove("edition").unwrap();
    change(&mut stored);
    desk.write(file, stored.to_string());
}

#[test]
fn the_embedded_texts_are_the_released_ones() {
    let released = Path::new(&project_file("tests/formats")).join(FIRST_RELEASE).join("scenarios");
    let embedded = project_file("scenarios/edition-1");
    for entry in walkdir::WalkDir::new(&released) {
        let path = entry.unwrap().into_path();
        let copy = Path::new(&embedded).join(path.strip_prefix(&released).unwrap());
        assert!(path.is_dir() || fs::read(&path).unwrap() == fs::read(&copy).unwrap(), "{}", copy.display());
    }
}

#[test]
fn edition_1_of_a_built_in_scenario_is_the_released_file() {
    let release = Release::open(FIRST_RELEASE);
    for (command, folder) in [("run", "scenarios"), ("campaign", "scenarios/campaigns")] {
        for file in release.files(folder, ".toml") {
            let name = Path::new(&file).file_stem().unwrap().to_str().unwrap();
            let rows = |scenario: &str| release.desk.ok(&format!("{command} {scenario} --runs 3 --out -"));
            assert_eq!(rows(&format!("{name} --set edition=1")), rows(&file), "{name}");
        }
    }
}

#[test]
fn a_released_baseline_of_a_built_in_scenario_stays_in_edition_1_until_it_is_told_otherwise() {
    let desk = Release::open(FIRST_RELEASE).desk;
    desk.ok("baseline scenarios/courtrai.toml --runs 20 --out b.json");
    forget_edition(&desk, "b.json", |baseline| baseline["scenario"] = json!({ "built_in": "courtrai" }));
    let check = |flags: &str| desk.json(&format!("check b.json --exact {flags}"))["checks"][0].clone();
    assert_eq!(json!([check("")["status"], check("")["changes"]]), json!(["identical", []]));

    let refresh = |flags: &str| desk.json(&format!("baseline --refresh b.json {flags}"))["baselines"][0].clone();
    assert_eq!(refresh("")["status"], "identical");
    assert_eq!(refresh("--set edition=2")["edition"], 2);
    assert_eq!(json!([check("")["status"], check("")["edition"]]), json!(["identical", 2]));
}

#[test]
fn a_released_job_of_a_built_in_scenario_resumes_in_edition_1() {
    let desk = Release::open(FIRST_RELEASE).desk;
    desk.ok("run scenarios/courtrai.toml --runs 20 --out r.csv");
    forget_edition(&desk, "r.csv.meta.json", |_| ());
    let rows = desk.read("r.csv");
    desk.write("r.csv.partial", &rows[..rows.len() / 2]);
    fs::rename(desk.path("r.csv.meta.json"), desk.path("r.csv.job.partial")).unwrap();
    fs::remove_file(desk.path("r.csv")).unwrap();
    // The second time, the job has finished.
    for _ in 0..2 {
        assert_says(&desk.ok("run courtrai --runs 20 --out r.csv --resume"), &["--set edition=1"]);
        assert_eq!(desk.read("r.csv"), rows);
    }
    assert_eq!(desk.json("run courtrai --runs 20 --seed 1 --out r.csv --resume")["edition"], 2);
}

#[test]
fn a_released_part_of_a_built_in_scenario_merges_with_one_played_in_edition_1() {
    let desk = Release::open(FIRST_RELEASE).desk;
    desk.ok("run scenarios/courtrai.toml --runs 20 --shard 1/2 --out a.csv");
    forget_edition(&desk, "a.csv.meta.json", |meta| meta["shard"]["argument"] = "courtrai".into());
    desk.ok("run courtrai --set edition=1 --runs 20 --shard 2/2 --out b.csv");
    assert_says(&desk.ok("merge a.csv b.csv --out all.csv"), &["battlesim replay courtrai --set edition=1"]);
    assert_eq!(desk.read("all.csv"), desk.ok("run scenarios/courtrai.toml --runs 20 --out -"));
}

#[test]
fn a_released_scenario_keeps_its_rows_with_todays_roster() {
    let desk = Release::open(FIRST_RELEASE).desk;
    let command = "run scenarios/courtrai.toml --runs 20 --out -";
    let rows = desk.ok(command);
    desk.write("scenarios/rosters/medieval.toml", fs::read(project_file("scenarios/rosters/medieval.toml")).unwrap());
    let said = desk.run(command);
    assert_eq!(said.out, rows);
    assert_says(&said.err, &["courtrai.toml:6", "it ignores `tags`, `morale`", "add `edition = 2`"]);
}
