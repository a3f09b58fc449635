//! Baselines, meta files, shards and interrupted jobs that a release wrote.

use serde_json::Value;

use super::{Release, Rows};
use crate::support::digest;

/// Each job's folder, with the command that was interrupted there.
fn jobs(release: &Release) -> Vec<(String, Rows)> {
    let with_command = |folder: String| {
        let command = Rows::parse(&release.desk.read(&format!("{folder}/interrupted.txt")));
        (folder, command)
    };
    release.files("jobs", "").into_iter().map(with_command).collect()
}

#[test]
fn baselines_open_and_are_identical_unless_their_rules_were_corrected() {
    for release in Release::all() {
        for file in release.files("baselines", ".json") {
            let baseline: Value = serde_json::from_str(&release.desk.read(&file)).unwrap();
            let rules = baseline["values"]["rules"].as_str().unwrap().trim_matches('"');
            let said = release.desk.run(&format!("check {file} --json"));
            assert!(matches!(said.code, Some(0 | 1)), "{file}: {}{}", said.out, said.err);

            let check = &serde_json::from_str::<Value>(&said.out).unwrap()["checks"][0];
            assert_eq!(check["baseline_runs"], baseline["runs"], "{file}");
            if !release.is_corrected(rules) {
                assert_eq!((said.code, check["status"].as_str()), (Some(0), Some("identical")), "{file}");
            }
        }
    }
}

#[test]
fn the_scenario_in_a_meta_file_still_plays_its_rows() {
    for release in Release::all() {
        for (folder, job) in jobs(&release).into_iter().filter(|(_, job)| job.command.starts_with("run ")) {
            let text = release.desk.read(&format!("{folder}/finished.csv.meta.json"));
            let meta: Value = serde_json::from_str(&text).unwrap();
            release.desk.write("resolved.toml", meta["scenario"].as_str().unwrap());
            let flags = format!("--runs {} --seed {}", meta["runs"], meta["seed"]);
            let rows = release.desk.ok(&format!("run resolved.toml {flags} --out -"));
            if !release.is_corrected(&job.rules) {
                assert_eq!(rows, release.desk.read(&format!("{folder}/finished.csv")), "{folder}");
            }
        }
    }
}

/// Merging plays nothing, so no correction changes its rows.
#[test]
fn shards_merge_to_the_rows_of_the_whole_job() {
    for release in Release::all() {
        for (folder, _) in jobs(&release) {
            let mut parts = release.files(&folder, ".csv");
            parts.retain(|file| file.contains("/part-"));
            let merged = release.desk.ok(&format!("merge {} --out -", parts.join(" ")));
            assert_eq!(merged, release.desk.read(&format!("{folder}/finished.csv")), "{folder}");
        }
    }
}

#[test]
fn a_part_that_is_played_now_merges_with_stored_ones_unless_its_rules_were_corrected() {
    for release in Release::all() {
        let desk = &release.desk;
        for (folder, job) in jobs(&release) {
            let mut parts = release.files(&folder, ".csv");
            parts.retain(|file| file.contains("/part-"));
            if parts.len() < 2 {
                continue;
            }
            let meta: Value = serde_json::from_str(&desk.read(&format!("{folder}/finished.csv.meta.json"))).unwrap();
            let (command, _) = job.command.split_once(" --runs ").unwrap();
            desk.ok(&format!("{command} --runs {} --shard 1/{} --out {folder}/part-1.csv", meta["runs"], parts.len()));
            let merge = format!("merge {} --out -", parts.join(" "));
            if release.is_corrected(&job.rules) {
                desk.refuses(&merge, &["the revision of the rules"]);
            } else {
                assert_eq!(desk.ok(&merge), desk.read(&format!("{folder}/finished.csv")), "{folder}");
            }
        }
    }
}

#[test]
fn an_interrupted_job_resumes_to_the_bytes_of_an_unbroken_one_unless_its_rules_were_corrected() {
    for release in Release::all() {
        let desk = &release.desk;
        for (folder, job) in jobs(&release) {
            let file = format!("{folder}/interrupted.csv");
            let resume = format!("{} --out {file} --resume --json", job.command);
            if release.is_corrected(&job.rules) {
                let before = release.bytes(&format!("{file}.partial"));
                desk.refuses(&resume, &["differs from the interrupted one"]);
                assert!(release.bytes(&format!("{file}.partial")) == before, "{file}");
                continue;
            }
            assert_eq!(desk.ok(&resume), desk.ok(&format!("{} --out unbroken.csv --json", job.command)), "{file}");
            assert_eq!(desk.read(&format!("{file}.meta.json")), desk.read("unbroken.csv.meta.json"), "{file}");
            assert_eq!(digest(desk.read(&file)), job.digest, "{file}");
            assert_eq!(digest(desk.read("unbroken.csv")), job.digest, "{file}");
        }
    }
}

/// Starting again would give the same bytes, so one row is marked: it is given a length that its battle did not have.
#[test]
fn the_rows_of_an_interrupted_job_are_kept_and_not_played_again() {
    for release in Release::all() {
        for (folder, job) in jobs(&release).into_iter().filter(|(_, job)| !release.is_corrected(&job.rules)) {
            let file = format!("{folder}/interrupted.csv");
            let partial = release.desk.read(&format!("{file}.partial"));
            let lines: Vec<_> = partial.lines().collect();
            let column = lines[0].split(',').position(|heading| heading == "unit_steps").unwrap();
            let mut cells: Vec<_> = lines[1].split(',').collect();
            cells[column] = "987654";
            let marked = cells.join(",");
            release.desk.write(&format!("{file}.partial"), partial.replacen(lines[1], &marked, 1));

            release.desk.ok(&format!("{} --out {file} --resume", job.command));
            assert_eq!(release.desk.read(&file).lines().nth(1), Some(marked.as_str()), "{file}");
        }
    }
}
