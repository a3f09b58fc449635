//! Tables with their meta files, shards and interrupted jobs that a release wrote.

use serde_json::{Value, json};

use super::{Release, Rows};
use crate::support::{assert_says, digest, number, parse_csv};

/// Each job's folder, with the command that was interrupted there.
fn jobs(release: &Release) -> Vec<(String, Rows)> {
    let with_command = |folder: String| {
        let command = Rows::parse(&release.desk.read(&format!("{folder}/interrupted.txt")));
        (folder, command)
    };
    release.files("jobs", "").into_iter().map(with_command).collect()
}

fn parts(release: &Release, folder: &str) -> Vec<String> {
    release.files(folder, ".csv").into_iter().filter(|file| file.contains("/part-")).collect()
}

/// Merging plays nothing, so no revision changes its rows.
#[test]
fn shards_merge_to_the_rows_of_the_whole_job_and_to_a_summary_of_just_those() {
    for release in Release::all() {
        for (folder, job) in jobs(&release) {
            let merge = format!("merge {} --out all.csv --summary table.csv", parts(&release, &folder).join(" "));
            release.desk.ok(&format!("{merge} --html page.html"));
            let result = release.desk.json(&merge);
            let finished = release.desk.read(&format!("{folder}/finished.csv"));
            assert_eq!(release.desk.read("all.csv"), finished, "{folder}");
            assert_eq!(result["revision"], job.revision, "{folder}");
            assert_eq!(result.to_string().contains("_routed"), finished.contains("_routed"), "{folder}");

            let rows = parse_csv(&finished);
            for (column, summary) in result["columns"].as_object().into_iter().flatten() {
                let mean = rows.iter().map(|row| number(row, column)).sum::<f64>() / rows.len() as f64;
                assert!((summary["mean"].as_f64().unwrap() - mean).abs() < 1e-6, "{folder}: {column}");
            }
        }
    }
}

#[test]
fn a_part_that_is_played_now_merges_only_with_those_of_the_same_revision() {
    for release in Release::all() {
        let desk = &release.desk;
        for (folder, job) in jobs(&release) {
            let parts = parts(&release, &folder);
            if parts.len() < 2 {
                continue;
            }
            let runs = &release.stored_json(&format!("{folder}/finished.csv.meta.json"))["runs"];
            let (command, _) = job.command.split_once(" --runs ").unwrap();
            desk.ok(&format!("{command} --runs {runs} --shard 1/{} --out {folder}/part-1.csv", parts.len()));
            let merge = format!("merge {} --out -", parts.join(" "));
            if job.are_of_todays_rules() {
                assert_eq!(desk.ok(&merge), desk.read(&format!("{folder}/finished.csv")), "{folder}");
            } else {
                desk.refuses(&merge, &["the revision of the rules"]);
            }
        }
    }
}

#[test]
fn an_interrupted_job_resumes_at_its_own_revision_and_is_otherwise_left_whole() {
    for release in Release::all() {
        for (folder, job) in jobs(&release) {
            let file = format!("{folder}/interrupted.csv");
            let resume = format!("{} --out {file} --resume", job.command);
            if job.are_of_todays_rules() {
                release.desk.ok(&resume);
                assert_eq!(digest(release.desk.read(&file)), job.digest, "{file}");
                continue;
            }
            let left = || ["partial", "job.partial"].map(|ending| release.bytes(&format!("{file}.{ending}")));
            let before = left();
            release.desk.refuses(&resume, &["differs from the interrupted one in the revision of the rules"]);
            assert!(left() == before, "{file}");
        }
    }
}

#[test]
fn a_jobs_table_is_known_to_be_unedited_and_is_played_again_from_its_meta_file() {
    for release in Release::all() {
        for (folder, job) in jobs(&release) {
            for file in release.files(&folder, ".csv") {
                let result = release.answer(&format!("verify {file}"));
                let found = json!([result["changed"], result["played"], result["made_by"]["revision"]]);
                assert_eq!(found, json!([false, true, job.revision]), "{file}");
                assert!(result["verified"] == true || !job.are_of_todays_rules(), "{file}");
            }
        }
    }
}

#[test]
fn an_analysis_of_another_revision_is_not_played_again_but_an_edit_is_still_found() {
    let release = Release::open("0.2.0");
    for file in release.files("analyses", ".csv") {
        let verify = format!("verify {file}");
        let keys = |result: Value| json!([result["verified"], result["played"], result["changed"]]);
        assert_eq!(keys(release.answer(&verify)), json!([false, false, false]), "{file}");
        assert_says(&release.desk.run(&verify).out, &["as battlesim 0.2.0 wrote it, by revision 1 of `dma`"]);
        release.desk.write(&file, release.desk.read(&file) + "a note\n");
        assert_eq!(keys(release.answer(&verify)), json!([false, false, true]), "{file}");
    }
}

#[test]
fn a_table_is_replaced_without_force_until_it_is_edited() {
    for release in Release::all() {
        let (folder, _) = &jobs(&release)[0];
        let line = |file| format!("run duel.toml --runs 2 --out {folder}/{file}");
        release.desk.ok(&line("finished.csv"));
        let part = format!("{folder}/part-1.csv");
        release.desk.write(&part, release.desk.read(&part) + "a note\n");
        release.desk.refuses(&line("part-1.csv"), &["--force"]);
    }
}
