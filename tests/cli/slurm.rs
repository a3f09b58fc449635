//! What `cluster/slurm.sh` hands to `sbatch`, and what it refuses first. `.ci/slurm` tries it on a real Slurm.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{DUEL, Desk, Said, assert_says, project_file};

/// Runs the script with an `sbatch` that only adds its arguments to `queued`.
fn submit(desk: &Desk, line: &str) -> Said {
    desk.write("bin/sbatch", "#!/bin/sh\necho \"$@\" >>queued\necho 7\n");
    fs::set_permissions(desk.path("bin/sbatch"), Permissions::from_mode(0o755)).unwrap();
    let mut command = Command::new(project_file("cluster/slurm.sh"));
    command.args(shlex::split(line).unwrap()).current_dir(desk.path(""));
    command.env("BATTLESIM", env!("CARGO_BIN_EXE_battlesim"));
    command.env("PATH", format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap()));
    Said::by(command)
}

#[track_caller]
fn assert_refused(desk: &Desk, line: &str, phrases: &[&str]) {
    let said = submit(desk, line);
    assert_eq!(said.code, Some(2), "{line}: {}", said.err);
    assert_says(&said.err, phrases);
    assert!(!desk.path("queued").exists());
}

#[test]
fn a_job_that_cannot_start_or_be_merged_is_not_queued() {
    let desk = Desk::new();
    desk.write("left.csv.partial", "run\n0\n");
    for (line, cause) in [
        ("r.csv run missing.toml", "no such file"),
        ("r.csv run duel.toml --set units.knight.atack=1", "atack"),
        ("r.csv run duel.toml --precision 0.1", "--precision"),
        ("r.csv run duel.toml --out other.csv", "--out"),
        ("duel.toml run duel.toml", "not an earlier result"),
        ("results/ run duel.toml", "is a folder"),
        ("left.csv run duel.toml", "--resume"),
    ] {
        assert_refused(&desk, &format!("2 {line}"), &[cause]);
    }
    assert!(!desk.path("r.csv.parts-2").exists() && desk.read("duel.toml") == DUEL);
}

#[test]
fn a_percent_sign_is_escaped_in_the_names_of_the_logs() {
    let desk = Desk::new();
    assert_eq!(submit(&desk, "2 5%a.csv run duel.toml").code, Some(0));
    assert_says(&desk.read("queued"), &["--output 5%%a.csv.parts-2/%a.log", "--output 5%%a.csv.log"]);
}

#[test]
fn another_jobs_interrupted_parts_are_named_and_the_same_jobs_are_resumed() {
    let desk = Desk::new();
    let part = |suffix| desk.path(&format!("my r.csv.parts-2/2.csv{suffix}"));
    desk.ok("run duel.toml --shard 2/2 --out 'my r.csv.parts-2/2.csv'");
    fs::rename(part(""), part(".partial")).unwrap();
    fs::rename(part(".meta.json"), part(".job.partial")).unwrap();
    assert_refused(&desk, "2 'my r.csv' run duel.toml --seed 1", &["another job", r"rm -r my\ r.csv.parts-2"]);
    assert_eq!(submit(&desk, "2 'my r.csv' run duel.toml").code, Some(0));
    assert!(part(".partial").exists());
    desk.write("my r.csv", "notes");
    assert_eq!(submit(&desk, "2 'my r.csv' run duel.toml --seed 1 --force").code, Some(0));
    assert!(desk.read("queued").ends_with(" --force\n"), "the merge is forced too");
}
