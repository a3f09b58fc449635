//! Stored jobs and baselines go by the revision and edition of their own rule set, and not by the engine's number.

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
fn meta_files_and_baselines_record_the_revision_and_the_edition() {
    let desk = Desk::new();
    desk.ok(&format!("{JOB} --out r.csv"));
    desk.ok("baseline duel.toml --runs 40 --out b.json");
    let revision = sim_core::RULE_SETS.iter().find(|rules| rules.name == "dma").unwrap().revision;
    for json in ["r.csv.meta.json", "b.json"].map(|file| stored(&desk, file)) {
        let numbers = ["format", "engine", "revision", "edition"].map(|key| json[key].clone());
        assert_eq!(numbers, [1, sim_core::ENGINE_REVISION, revision, 1].map(Value::from));
    }
}

#[test]
fn only_a_change_to_its_own_rules_stops_a_job_from_resuming() {
    let desk = Desk::new();
    desk.ok(&format!("{JOB} --out r.csv"));
    // Marked, to tell them from rows that are played again.
    let rows = desk.read("r.csv").replacen(",destroyed,", ",timeout,", 1);
    desk.write("r.csv.partial", &rows[..rows.len() / 2]);
    fs::rename(desk.path("r.csv.meta.json"), desk.path("r.csv.job.partial")).unwrap();
    let resume = format!("{JOB} --out r.csv --resume");
    for key in ["revision", "edition"] {
        let before = set_key(&desk, "r.csv.job.partial", key, 99);
        desk.refuses(&resume, &[&format!("differs from the interrupted one in the {key} of the rules")]);
        desk.write("r.csv.job.partial", before);
    }
    set_key(&desk, "r.csv.job.partial", "engine", 99);
    desk.ok(&resume);
    assert_eq!(desk.read("r.csv"), rows);
}

#[test]
fn only_a_change_to_their_own_rules_stops_parts_from_merging() {
    let desk = Desk::new();
    desk.ok(&format!("{JOB} --shard 1/2 --out a.csv"));
    desk.ok(&format!("{JOB} --shard 2/2 --out b.csv"));
    let merge = "merge a.csv b.csv --out -";
    for key in ["revision", "edition"] {
        let before = set_key(&desk, "b.csv.meta.json", key, 99);
        desk.refuses(merge, &[&format!("they differ in the {key} of the rules")]);
        desk.write("b.csv.meta.json", before);
    }
    set_key(&desk, "b.csv.meta.json", "engine", 99);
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
fn the_gate_reports_a_change_to_the_baselines_own_rules_alone() {
    let desk = Desk::new();
    desk.ok("baseline duel.toml --runs 40 --out b.json");
    let check_with = |key: &str| {
        let before = set_key(&desk, "b.json", key, 99);
        let check = desk.json("check b.json")["checks"][0].clone();
        desk.write("b.json", before);
        (check["engine_changed"].as_bool().unwrap(), check["changes"].to_string())
    };
    assert_eq!(check_with("engine"), (false, "[]".to_owned()));
    assert_eq!(check_with("revision"), (true, "[]".to_owned()));
    assert_eq!(check_with("edition"), (false, r#"[{"path":"edition","baseline":"99","current":"1"}]"#.to_owned()));
}

#[test]
fn merging_prints_no_command_that_would_replay_another_battle() {
    let desk = Desk::new();
    desk.ok(&format!("{JOB} --shard 1/1 --out a.csv"));
    let merge = "merge a.csv --out m.csv --html page.html";
    assert_says(&desk.ok(merge), &["battlesim replay"]);
    let assert_warns = |cause: &str| {
        let said = desk.run(merge);
        assert_says(&said.err, &[cause, "would replay other battles"]);
        assert!(said.code == Some(0) && !(said.out + &desk.read("page.html")).contains("battlesim replay"));
        assert_eq!(desk.json(merge)["watch"]["typical"].get("replay"), None);
    };
    let before = set_key(&desk, "a.csv.meta.json", "revision", 99);
    assert_warns("played by revision 99 of `dma`");
    desk.write("a.csv.meta.json", before);
    desk.write("duel.toml", DUEL.replace("swamp", "steppe"));
    assert_warns("duel.toml: this has changed");
}
