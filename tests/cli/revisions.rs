//! Stored jobs and baselines go by the revision of their own rule set.

use std::fs;

use serde_json::Value;

use crate::support::{DUEL, Desk, assert_says};

const JOB: &str = "run duel.toml --runs 40";

fn stored(desk: &Desk, file: &str) -> Value {
    serde_json::from_str(&desk.read(file)).unwrap()
}

/// Sets one number of a JSON file, and returns the file as it was.
fn set_key(desk: &Desk, file: &str, key: &str, number: u32) -> String {
    let before = desk.read(file);
    let mut json = stored(desk, file);
    json[key] = number.into();
    desk.write(file, json.to_string());
    before
}

#[test]
fn meta_files_and_baselines_record_the_revision() {
    let desk = Desk::new();
    desk.ok(&format!("{JOB} --out r.csv"));
    desk.ok("baseline duel.toml --runs 40 --out b.json");
    let revision = sim_core::RULE_SETS.iter().find(|rules| rules.name == "dma").unwrap().revision;
    for json in ["r.csv.meta.json", "b.json"].map(|file| stored(&desk, file)) {
        assert_eq!([&json["format"], &json["revision"]], [1, revision]);
    }
}

#[test]
fn another_revision_stops_a_job_from_resuming() {
    let desk = Desk::new();
    desk.ok(&format!("{JOB} --out r.csv"));
    // Marked, to tell them from rows that are played again.
    let rows = desk.read("r.csv").replacen(",destroyed,", ",timeout,", 1);
    desk.write("r.csv.partial", &rows[..rows.len() / 2]);
    fs::remove_file(desk.path("r.csv")).unwrap();
    fs::rename(desk.path("r.csv.meta.json"), desk.path("r.csv.job.partial")).unwrap();
    let resume = format!("{JOB} --out r.csv --resume");
    let before = set_key(&desk, "r.csv.job.partial", "revision", 99);
    desk.refuses(&resume, &["differs from the interrupted one in the revision of the rules"]);
    desk.write("r.csv.job.partial", before);
    desk.ok(&resume);
    assert_eq!(desk.read("r.csv"), rows);
}

#[test]
fn another_revision_stops_parts_from_merging() {
    let desk = Desk::new();
    desk.ok(&format!("{JOB} --shard 1/2 --out a.csv"));
    desk.ok(&format!("{JOB} --shard 2/2 --out b.csv"));
    let merge = "merge a.csv b.csv --out -";
    let before = set_key(&desk, "b.csv.meta.json", "revision", 99);
    desk.refuses(merge, &["they differ in the revision of the rules"]);
    desk.write("b.csv.meta.json", before);
    assert_eq!(desk.ok(merge), desk.ok(&format!("{JOB} --out -")));
}

#[test]
fn merged_parts_keep_the_revision_that_played_them() {
    let desk = Desk::new();
    desk.ok(&format!("{JOB} --shard 1/1 --out a.csv"));
    set_key(&desk, "a.csv.meta.json", "revision", 99);
    assert_eq!(desk.json("merge a.csv --out m.csv")["revision"], 99);
    assert_eq!(stored(&desk, "m.csv.meta.json")["revision"], 99);
}

#[test]
fn the_gate_reports_another_revision() {
    let desk = Desk::new();
    desk.ok("baseline duel.toml --runs 40 --out b.json");
    assert_eq!(desk.json("check b.json")["checks"][0]["engine_changed"], false);
    set_key(&desk, "b.json", "revision", 99);
    let check = &desk.json("check b.json")["checks"][0];
    assert_eq!((&check["engine_changed"], check["changes"].to_string()), (&true.into(), "[]".to_owned()));
}

#[test]
fn merging_prints_no_command_that_would_replay_another_battle() {
    let desk = Desk::new();
    desk.ok(&format!("{JOB} --shard 1/1 --out a.csv"));
    let merge = "merge a.csv --out m.csv --html page.html";
    assert_says(&desk.ok(merge), &["battlesim replay"]);
    let assert_warns = |cause: &str| {
        let said = desk.run(merge);
        assert_says(&said.err, &[cause, "replay other battles"]);
        assert!(said.code == Some(0) && !(said.out + &desk.read("page.html")).contains("battlesim replay"));
        assert_eq!(desk.json(merge)["watch"]["typical"].get("replay"), None);
    };
    let before = set_key(&desk, "a.csv.meta.json", "revision", 99);
    assert_warns("played by revision 99 of `dma`");
    desk.write("a.csv.meta.json", before);
    desk.write("duel.toml", DUEL.replace("swamp", "steppe"));
    assert_warns("duel.toml: this has changed");
}
