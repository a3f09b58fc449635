//! Interrupting and resuming a job; cutting one into shards and merging them.

use std::fs;
use std::process::{Child, Command, Stdio};

use crate::support::{DUEL, Desk, assert_chance, assert_says};

/// The rows, what made them, and the summary.
fn results(desk: &Desk, line: &str) -> [String; 3] {
    let summary = desk.ok(&format!("{line} --out r.csv --json"));
    [desk.read("r.csv"), desk.read("r.csv.meta.json"), summary]
}

/// A job that has begun to write `r.csv`.
fn started(desk: &Desk, line: &str) -> Child {
    let job =
        desk.command(&format!("{line} --out r.csv")).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while !desk.path("r.csv.partial").metadata().is_ok_and(|file| file.len() > 0) {
        std::thread::yield_now();
    }
    job
}

/// Leaves `r.csv` as a job would that had been killed after writing `bytes` of it.
fn break_off(desk: &Desk, whole: &[String; 3], bytes: usize) {
    _ = fs::remove_file(desk.path("r.csv"));
    desk.write("r.csv.partial", &whole[0].as_bytes()[..bytes]);
    desk.write("r.csv.job.partial", &whole[1]);
}

#[cfg(unix)]
#[test]
fn after_any_signal_the_job_is_resumed_to_the_same_bytes() {
    use std::os::unix::process::ExitStatusExt;
    let (desk, job) = (Desk::new(), "run duel.toml --runs 400000 --threads 1 --summary s.csv");
    let whole = results(&desk, job);
    // A shell goes on with its loop unless the command died of SIGINT.
    for (signal, died_of, code) in [("INT", Some(2), None), ("TERM", None, Some(130)), ("KILL", Some(9), None)] {
        fs::remove_file(desk.path("r.csv")).unwrap();
        let running = started(&desk, job);
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", running.id())]).status().unwrap();
        let stopped = running.wait_with_output().unwrap();
        assert!(!desk.path("r.csv").exists());
        assert_eq!((stopped.status.signal(), stopped.status.code()), (died_of, code));
        if signal != "KILL" {
            assert!(!desk.path("s.csv.partial").exists());
            assert_says(&String::from_utf8_lossy(&stopped.stderr), &[&format!("battlesim {job} --out r.csv --resume")]);
        }
        assert!(results(&desk, &format!("{job} --resume")) == whole, "{signal}");
        assert!(["r.csv.partial", "r.csv.job.partial", "s.csv.partial"].iter().all(|name| !desk.path(name).exists()));
    }
}

#[cfg(unix)]
#[test]
fn after_a_full_disk_the_job_is_resumed_to_the_same_bytes() {
    let (desk, job) = (Desk::new(), "run duel.toml --runs 20000");
    let limited = format!("trap '' XFSZ; ulimit -f 200; exec '{}' {job} --out r.csv", env!("CARGO_BIN_EXE_battlesim"));
    let failed = Command::new("sh").args(["-c", &limited]).current_dir(desk.path("")).output().unwrap();
    assert_eq!(failed.status.code(), Some(2));
    assert_says(&String::from_utf8_lossy(&failed.stderr), &["cannot write r.csv", "--resume"]);
    assert!(results(&desk, &format!("{job} --resume")) == results(&desk, job));
}

#[test]
fn a_job_is_resumed_from_any_byte_with_a_sweep_a_precision_or_odd_names() {
    let desk = Desk::new();
    desk.write(
        "odd.toml",
        DUEL.replace("sides.red", "sides.'=a,\"b\"'")
            .replace("speed = 1", "speed = 1\ncost = '1/3'")
            .replace("speed = 2", "speed = 2\ncost = 0.000001"),
    );
    for job in [
        "sweep odd.toml --vary 'name=\"a\\nb\",c' --vary sides.blue.groups.one.unit=knight,peasant --runs 7",
        "sweep duel.toml --vary units.knight.attack=1,9 --precision 0.06",
        "run maida --runs 9",
        "run thirty --runs 9",
    ] {
        let whole = results(&desk, job);
        for bytes in (0..=whole[0].len()).rev().step_by(whole[0].len() / 11) {
            break_off(&desk, &whole, bytes);
            assert!(results(&desk, &format!("{job} --resume")) == whole, "{job}, from byte {bytes}");
        }
        assert!(results(&desk, &format!("{job} --resume")) == whole, "a finished job");
    }
}

#[test]
fn the_rows_that_are_there_are_read_and_not_played_again_but_rubbish_is_dropped() {
    let (desk, job) = (Desk::new(), "run duel.toml --runs 50 --resume");
    let whole = results(&desk, job);
    let altered = [whole[0].replacen(",destroyed,", ",timeout,", 1), whole[1].clone(), String::new()];
    break_off(&desk, &altered, altered[0].len() / 2);
    assert_eq!(results(&desk, job)[0], altered[0]);
    let torn = [whole[0].replacen("\n20,0,", "\n\0\0\0\0,", 1), whole[1].clone(), String::new()];
    break_off(&desk, &torn, torn[0].len());
    assert_eq!(results(&desk, job), whole);
}

#[test]
fn a_finished_file_that_has_been_changed_is_played_again_only_by_force() {
    let (desk, job) = (Desk::new(), "run duel.toml --runs 50 --shard 1/2 --resume");
    let whole = results(&desk, job);
    desk.write("r.csv", whole[0].replacen(",destroyed,", ",timeout,", 1));
    desk.refuses(&format!("{job} --out r.csv"), &["--force"]);
    assert_eq!(results(&desk, &format!("{job} --force")), whole);
}

#[test]
fn interrupted_rows_outlive_a_forgotten_flag_and_a_lost_note() {
    let (desk, job) = (Desk::new(), "run duel.toml --runs 50");
    let whole = results(&desk, job);
    // Marked, to tell them from rows played again.
    let marked = [whole[0].replacen(",destroyed,", ",timeout,", 1), whole[1].clone(), String::new()];
    break_off(&desk, &marked, 900);
    assert_says(&desk.run(&format!("{job} --out r.csv")).err, &["carrying on"]);
    assert_eq!(desk.read("r.csv"), marked[0]);

    break_off(&desk, &marked, 900);
    fs::remove_file(desk.path("r.csv.job.partial")).unwrap();
    desk.refuses(&format!("{job} --out r.csv --resume"), &["r.csv.job.partial"]);
    assert_eq!(desk.read("r.csv.partial"), marked[0][..900]);
    assert_eq!(results(&desk, &format!("{job} --force")), whole);
}

#[test]
fn a_changed_job_is_not_resumed_and_the_interrupted_one_is_not_lost() {
    let (desk, job) = (Desk::new(), "sweep duel.toml --design d.csv --runs 50");
    desk.write("d.csv", "units.knight.attack\n3\n4\n");
    let whole = results(&desk, job);
    break_off(&desk, &whole, 900);
    let refuses = |line: &str, cause| {
        desk.refuses(&format!("{line} --out r.csv --resume"), &["differs from the interrupted one", cause])
    };
    refuses(&format!("{job} --seed 1"), "--seed");
    refuses(&format!("{job}0"), "--runs");
    refuses(&format!("{job} --set max_steps=9"), "--set");
    refuses(&format!("{job} --shard 1/2"), "--shard");
    for (file, changed, cause) in [
        ("d.csv", "units.knight.attack\n3\n5\n".to_owned(), "the design"),
        ("duel.toml", DUEL.replace("swamp", "steppe"), "the scenario"),
        ("r.csv.job.partial", whole[1].replace("\"revision\": ", "\"revision\": 99"), "the revision"),
    ] {
        let before = desk.read(file);
        desk.write(file, changed);
        refuses(job, cause);
        desk.write(file, before);
    }
    assert_eq!(desk.read("r.csv.partial"), whole[0][..900]);
    desk.refuses("run duel.toml --out - --resume", &["rows in a file"]);
}

#[test]
fn two_jobs_cannot_write_one_file() {
    let desk = Desk::new();
    let mut first = started(&desk, "run duel.toml --runs 100000000 --threads 1");
    desk.refuses("run duel.toml --runs 100000000 --out r.csv --resume", &["another job is writing it"]);
    assert!(desk.path("r.csv.partial").exists() && desk.path("r.csv.job.partial").exists());
    first.kill().unwrap();
    first.wait().unwrap();
}

#[test]
fn shards_merge_in_any_order_into_the_same_bytes_and_summary_without_the_scenario() {
    let desk = Desk::new();
    desk.write("d.csv", "units.knight.attack,field.terrain\n3,steppe\n4,swamp\n5,forest\n");
    desk.write("nameless.toml", DUEL.replace("name =", "# "));
    for (job, parts) in [
        ("run nameless.toml --runs 1001 --seed 3 --set units.knight.cost=0.3", 4),
        ("run duel.toml --runs 2", 5),
        ("run courtrai --runs 10", 3),
        ("sweep duel.toml --design d.csv --runs 10", 4),
        ("sweep duel.toml --vary constants.unsupplied_death=0..1 --vary max_steps=1..9 --sample 7 --runs 1", 3),
        ("sweep mirror-napoleonic --vary sides.red.groups.reserve.unit=line,militia --vary name=a,b --runs 3", 5),
    ] {
        let (whole, text) = (results(&desk, job), desk.ok(&format!("{job} --summary s.csv")));
        let elsewhere = Desk::new();
        fs::remove_file(elsewhere.path("duel.toml")).unwrap();
        (1..=parts).for_each(|part| {
            _ = desk
                .ok(&format!("{job} --shard {part}/{parts} --out {}", elsewhere.path(&format!("{part}.csv")).display()))
        });
        let merge = (1..=parts).rev().fold("merge".to_owned(), |line, part| format!("{line} {part}.csv"));
        assert_eq!(results(&elsewhere, &merge), whole, "{job}");
        assert_eq!(
            (elsewhere.ok(&format!("{merge} --out r.csv --summary s.csv")), elsewhere.read("s.csv")),
            (text, desk.read("s.csv"))
        );
    }
}

#[test]
fn missing_doubled_foreign_and_damaged_parts_are_refused() {
    let desk = Desk::new();
    for (name, flags) in
        [("a", "1/3"), ("b", "2/3"), ("c", "3/3"), ("twin", "2/3"), ("seed", "2/3 --seed 1"), ("half", "2/2")]
    {
        desk.ok(&format!("run duel.toml --runs 30 --out {name}.csv --shard {flags}"));
    }
    desk.ok("run duel.toml --runs 30 --out whole.csv");
    let refuses = |parts: &str, phrases: &[&str]| {
        desk.refuses(&format!("merge {} --out m.csv", parts.replace(' ', ".csv ") + ".csv"), phrases);
        assert!(!desk.path("m.csv").exists() && !desk.path("m.csv.partial").exists());
    };
    refuses("a c", &["1 of the 3 parts missing: 2"]);
    refuses("a b twin c", &["this is part 2 of 3, and so is b.csv"]);
    refuses("a seed c", &["another job", "--seed"]);
    refuses("a half c", &["another job", "the number of parts"]);
    refuses("a whole", &["a whole job"]);
    refuses("a b nothing", &["nothing.csv", "cannot read"]);
    let rows = desk.read("b.csv");
    for damaged in [
        rows[..rows.len() - 9].to_owned(),
        rows.replacen("destroyed", "timeout", 1),
        rows.clone() + "x",
        desk.read("a.csv"),
    ] {
        desk.write("b.csv", damaged);
        refuses("a b c", &["b.csv", "cut short or changed"]);
    }
    desk.refuses("merge a.csv twin.csv c.csv --out a.csv", &["a file that the command reads"]);
    for shard in ["0/3", "4/3", "3", "1/0"] {
        desk.refuses(&format!("run duel.toml --shard {shard}"), &["no such part"]);
    }
    desk.refuses("run duel.toml --shard 1/2 --precision 0.1", &["cannot be used with"]);
}

const CAMPAIGN: &str = "campaign c.toml --vary units.knight.attack=4,8";

fn desk_with_campaign() -> Desk {
    let desk = Desk::new();
    desk.write("c.toml", format!("{DUEL}\n[uncertain]\nunits.knight.cost = [1, 2]\n[[battles]]\nrepeat = 3"));
    desk
}

#[test]
fn a_campaign_is_resumed_from_the_middle_of_a_run() {
    let desk = desk_with_campaign();
    for effort in ["--runs 20", "--precision 0.09"] {
        let job = format!("{CAMPAIGN} {effort}");
        let whole = results(&desk, &job);
        let row_ends: Vec<_> = whole[0].match_indices('\n').map(|(end, _)| end + 1).collect();
        for bytes in [row_ends[1], row_ends[3], row_ends[5] - 9, row_ends[65], whole[0].len()] {
            break_off(&desk, &whole, bytes);
            assert!(results(&desk, &format!("{job} --resume")) == whole, "{job}: {bytes}");
        }
    }
    // Rows that are there are read, and not played again.
    let job = format!("{CAMPAIGN} --runs 20");
    let mut whole = results(&desk, &job);
    whole[0] = whole[0].replacen("destroyed", "timeout", 1);
    break_off(&desk, &whole, whole[0].len() / 2);
    assert_eq!(results(&desk, &format!("{job} --resume"))[0], whole[0]);
    break_off(&desk, &whole, whole[0].len() / 2);
    desk.refuses(&format!("{job} --seed 1 --out r.csv --resume"), &["differs from the interrupted one in the seed"]);
}

#[test]
fn a_campaigns_parts_merge_into_the_whole() {
    let desk = desk_with_campaign();
    let job = format!("{CAMPAIGN} --runs 10");
    let whole = results(&desk, &format!("{job} --summary whole.csv"));
    let battles = |part| desk.json(&format!("{job} --shard {part}/3 --out {part}.csv"))["battles"].clone();
    assert_eq!([1, 2, 3].map(battles), [6 * 3, 7 * 3, 7 * 3]);
    fs::remove_file(desk.path("c.toml")).unwrap();
    assert_eq!(results(&desk, "merge 3.csv 1.csv 2.csv --summary merged.csv"), whole);
    assert_eq!(desk.read("merged.csv"), desk.read("whole.csv"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_analysis_prints_what_it_has_so_far_and_leaves_no_file() {
    let desk = Desk::new();
    let interrupted = |line: &str| {
        let mut command = desk.command(&format!("{line} --out r.csv --threads 1"));
        let running = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // The header alone is shorter.
        while !desk.path("r.csv.partial").metadata().is_ok_and(|file| file.len() > 50_000) {
            std::thread::yield_now();
        }
        Command::new("sh").args(["-c", &format!("kill -TERM {}", running.id())]).status().unwrap();
        let stopped = running.wait_with_output().unwrap();
        assert_eq!((stopped.status.code(), fs::read_dir(desk.path("")).unwrap().count()), (Some(130), 1));
        String::from_utf8(stopped.stdout).unwrap()
    };
    let compare = interrupted("compare duel.toml --with units.knight.attack=9 --runs 100000000000 --json");
    let original = &serde_json::from_str::<serde_json::Value>(&compare).unwrap()["trials"]["original"];
    let [score, runs] = ["score", "runs"].map(|key| original[key].as_f64().unwrap());
    assert_chance(score * runs, runs, 67.0 / 107.0);
    let fit = "fit duel.toml --set history.winner=red --set uncertain.units.knight.attack=[1,9] --runs 1000000";
    assert_says(&interrupted(fit), &["Interrupted after", "median and middle 90%", "units.knight.attack"]);
}
