//! Baselines as files: what they hold, moving them, renewing them, and damage.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::gate::{desk_with_baseline, fails};
use crate::support::{DUEL, Desk, assert_says, project_file};

fn parsed(desk: &Desk, name: &str) -> Value {
    serde_json::from_str(&desk.read(name)).unwrap()
}

#[test]
fn a_baseline_holds_the_counts_and_the_digest_of_the_rows() {
    let desk = Desk::new();
    desk.ok("baseline duel.toml --out a/b/duel.json --runs 500 --seed 9 --threads 7");
    desk.ok("run duel.toml --runs 500 --seed 9 --out r.csv");
    let (baseline, rows) = (parsed(&desk, "a/b/duel.json"), crate::support::parse_csv(&desk.read("r.csv")));
    let counts = |column: &str| {
        let mut counts = BTreeMap::<_, u64>::new();
        rows.iter().for_each(|row| *counts.entry(&row[column]).or_default() += 1);
        json!(counts)
    };
    assert_eq!(
        ["winner", "steps", "red_lost"].map(counts).each_ref(),
        [&baseline["wins"], &baseline["steps"], &baseline["lost"]["red"]]
    );
    assert_eq!(baseline["digest"], parsed(&desk, "r.csv.meta.json")["digest"]);
    assert_eq!(baseline["scenario"], json!({ "file": "../../duel.toml" }));
    let printed = desk.ok("baseline duel.toml --out - --runs 500 --seed 9 --threads 1");
    let stored = desk.read("a/b/duel.json").replace("../../", "");
    assert_eq!(printed.split("\"checksum\"").next(), stored.split("\"checksum\"").next());
}

#[test]
fn a_checkout_can_move_and_be_checked_from_anywhere() {
    let desk = Desk::new();
    desk.write("here/s/duel.toml", DUEL);
    desk.ok(&format!("baseline {} --out here/b/duel.json --runs 200", desk.path("here/s/duel.toml").display()));
    fs::rename(desk.path("here"), desk.path("there")).unwrap();
    desk.ok("check there --exact");
    assert!(
        desk.command("check duel.json --exact").current_dir(desk.path("there/b")).output().unwrap().status.success()
    );
    fs::remove_file(desk.path("there/s/duel.toml")).unwrap();
    desk.refuses("check there", &["duel.json: its scenario is not at"]);
}

#[test]
fn a_built_in_scenario_stays_the_built_in_one() {
    let desk = Desk::new();
    desk.ok("baseline swamp --out b.json --runs 20");
    desk.write("swamp", DUEL);
    desk.ok("check b.json --exact");
}

#[test]
fn refreshing_keeps_the_job_and_changes_nothing_needlessly() {
    let desk = Desk::new();
    desk.ok("baseline duel.toml --out base/deep/duel.json --runs 3000 --seed 2 --set units.peasant.attack=5");
    desk.ok("run duel.toml --runs 2 --out base/rows.csv");
    let before = desk.read("base/deep/duel.json");
    assert_says(&desk.ok("baseline --refresh base"), &["identical"]);
    assert_eq!(desk.read("base/deep/duel.json"), before);
    desk.write("duel.toml", DUEL.replace("swamp", "steppe"));
    fails(&desk, "check base");
    desk.write("base/z.json", "{");
    desk.refuses("baseline --refresh base", &["z.json"]);
    assert_eq!(desk.read("base/deep/duel.json"), before, "one bad file leaves all as they were");
    fs::remove_file(desk.path("base/z.json")).unwrap();
    assert_says(&desk.ok("baseline --refresh base"), &["3,000 battles", "seed 2", "moved"]);
    assert_eq!(parsed(&desk, "base/deep/duel.json")["set"], json!(["units.peasant.attack=5"]));
    assert_eq!(desk.json("check base --exact")["warnings"], json!([]));
}

#[test]
fn a_damaged_or_newer_baseline_is_refused_with_its_cause() {
    let desk = desk_with_baseline();
    let whole = desk.read("base/duel.json");
    for (text, cause) in [
        (whole[..200].to_owned(), "damaged"),
        (String::new(), "damaged"),
        (whole.replace("\"format\": 1", "\"format\": 2"), "use a newer battlesim"),
        (whole.replace("\"runs\": 10000", "\"runs\": 9"), "add up to 10000, and `runs` is 9"),
        (whole.replace("\"draws\": 0", "\"draws\": -1"), "duel.json:"),
        (whole.replacen("\"red\"", "\"rouge\"", 1), "the same two sides"),
        (whole.replace("\"kind\"", "\"sort\""), "missing field `kind`"),
        (whole.replace("  \"seed\"", "<<<<<<< ours\n  \"seed\""), "merge conflict"),
    ] {
        desk.write("base/duel.json", text);
        desk.refuses("check base", &["duel.json", cause]);
    }
    desk.write("base/duel.json", format!("\u{feff}{}", whole.replace('\n', "\r\n")));
    desk.write("base/package.json", "{}");
    assert_says(&desk.json("check base --exact")["warnings"].to_string(), &["package.json", "left out"]);
    desk.refuses("baseline duel.toml --out duel.toml", &["a file that the command reads"]);
}

#[test]
fn every_shipped_scenario_has_a_baseline() {
    for (name, _) in Desk::new().built_in() {
        let text = fs::read_to_string(project_file(&format!("results/baselines/{name}.json"))).unwrap();
        assert_says(&text, &[&format!("../../scenarios/{name}.toml")]);
    }
}

#[test]
fn a_baseline_of_format_1_still_opens() {
    let desk = Desk::new();
    desk.write("b.json", include_str!("../formats/baseline-1.json"));
    assert_eq!(desk.json("check b.json")["checks"][0]["baseline_runs"], 1000);
}

#[test]
fn no_report_replaces_a_scenario_or_a_baseline_and_a_refusal_leaves_nothing_behind() {
    let desk = desk_with_baseline();
    desk.write("base/other.json", desk.read("base/duel.json"));
    desk.write("package.json", "{}");
    desk.refuses("check --junit base/duel.json base/other.json", &["would replace a baseline"]);
    desk.refuses("check base --set units.knight.atack=3 --markdown duel.toml", &["a file that the command reads"]);
    desk.refuses("baseline duel.toml --out package.json", &["would replace"]);
    desk.refuses("check base --junit j.xml --html base", &["it is a folder"]);
    assert!(!desk.path("j.xml.partial").exists() && desk.read("duel.toml") == DUEL);
    desk.ok("baseline duel.toml --out base/duel.json --set max_steps=5");
    desk.ok("baseline --refresh base/duel.json --set max_steps=7");
    assert_says(&desk.ok("check base/duel.json"), &["Overridden: max_steps=7."]);
    desk.write("base/typo.toml", format!("{DUEL}\n[expects]\ndraw_rate = [0, 0]"));
    assert_says(&desk.run("check base").err, &["did you mean `expect`"]);
}

#[test]
fn a_merge_conflict_is_settled_by_a_refresh_that_gives_the_cause_and_the_figures() {
    let desk = desk_with_baseline();
    let ours = desk.read("base/duel.json");
    desk.write("base/duel.json", format!("\n<<<<<<< ours\n{ours}=======\n{ours}>>>>>>> theirs\n"));
    for line in ["check base", "baseline --refresh base"] {
        desk.refuses(line, &["duel.json:2", "take either side", "--refresh"]);
    }
    desk.write("base/duel.json", &ours);
    desk.write("duel.toml", DUEL.replace("attack = 4", "attack = 0"));
    let said = desk.ok("baseline --refresh base");
    assert_eq!(said.lines().nth(1), Some("  units.peasant.attack was 4, and is 0."));
    assert_says(&said, &["red_win_rate: from ", " to 100.0%"]);
    let refreshed = desk.read("base/duel.json");
    let (_, first_change) = ours.lines().zip(refreshed.lines()).find(|(old, new)| old != new).unwrap();
    assert_says(first_change, &["units.peasant.attack"]);
}

#[test]
fn a_check_names_a_change_of_order() {
    let lines = [
        "units.a = { attack = 9, defence = 2, speed = 1 }",
        "units.b = { attack = 2, defence = 9, speed = 1 }",
        "sides.red.groups.x = { unit = 'a', count = 10 }",
        "sides.red.groups.y = { unit = 'b', count = 10 }",
        "sides.blue.groups.x = { unit = 'a', count = 10 }",
    ];
    let desk = Desk::new();
    let write = |order: [usize; 5]| {
        let body = order.map(|line| lines[line]).join("\n");
        desk.write("order.toml", format!("rules = 'dma'\nfield = {{ width = 10, length = 20 }}\n{body}"));
    };
    write([0, 1, 2, 3, 4]);
    desk.ok("baseline order.toml --runs 200 --out b.json");
    for (order, change) in [
        ([0, 1, 3, 2, 4], "the order of the groups of red was [x, y], and is [y, x]"),
        ([0, 1, 4, 2, 3], "the order of the sides was [red, blue], and is [blue, red]"),
    ] {
        write(order);
        let said = desk.run("check b.json").out;
        assert_says(&said, &[change]);
        assert!(said.matches("the order of").count() == 1 && !said.contains("No value"), "{said}");
    }
    write([1, 0, 2, 3, 4]);
    assert_eq!(desk.json("check b.json --exact")["checks"][0]["changes"], json!([]));
}
