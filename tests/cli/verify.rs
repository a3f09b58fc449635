//! `verify`, and the meta files that it needs.

use std::fs;

use serde_json::{Value, json};

use crate::support::{DUEL, Desk, assert_says, digest};

const ROSTER: &str = "name,attack,defence,speed,cost\nknight,8,10,1,2\npeasant,4,2,2,1\n";
const ARENA: &str = "
    rules = 'dma'
    roster = 'units.csv'
    field = { width = 12, length = 8 }
    sides.red.groups.one = { unit = 'knight', count = 1 }
    sides.blue.groups.one = { unit = 'peasant', count = 3 }
    history = { winner = 'red', lost.blue = [3, 3] }
    uncertain.'units.peasant.attack' = [3, 5]
";

/// Writes the files that the commands read, or deletes them.
fn set_inputs(desk: &Desk, are_there: bool) {
    let campaign = format!("{ARENA}\n[[battles]]\nrepeat = 2");
    let strong = ROSTER.replace("8,10", "9,30");
    let design = "units.knight.attack,max_steps\n3,50\n9,60\n";
    for (name, text) in [
        ("a.toml", ARENA),
        ("c.toml", &campaign),
        ("units.csv", ROSTER),
        ("strong.csv", &strong),
        ("design.csv", design),
    ] {
        if are_there { desk.write(name, text) } else { fs::remove_file(desk.path(name)).unwrap() }
    }
}

fn edit_meta(desk: &Desk, table: &str, edit: impl FnOnce(&mut Value)) {
    let name = format!("{table}.meta.json");
    let mut meta = serde_json::from_str(&desk.read(&name)).unwrap();
    edit(&mut meta);
    desk.write(&name, meta.to_string());
}

/// An analysis is played from its request.
fn seed_of(meta: &mut Value) -> &mut Value {
    if meta.get("request").is_some() { &mut meta["request"]["seed"] } else { &mut meta["seed"] }
}

#[track_caller]
fn assert_differs(desk: &Desk, table: &str, phrases: &[&str]) {
    let said = desk.run(&format!("verify {table}"));
    assert_eq!(said.code, Some(1), "{}", said.err);
    assert_says(&said.out, phrases);
}

#[test]
fn the_tables_of_every_command_are_verified_without_its_files_and_not_with_another_seed() {
    let desk = Desk::new();
    for command in [
        "run a.toml --set units.knight.hits=2 --precision 0.2",
        "sweep a.toml --vary units.knight.attack=3,9",
        "sweep a.toml --vary units.knight.attack=3..9 --sample 3",
        "sweep a.toml --design design.csv",
        "campaign c.toml --vary units.knight.attack=3,9",
        "compare a.toml --with roster=strong.csv",
        "compare a.toml duel.toml",
        "solve a.toml --for units.knight.defence=1..40 --side red",
        "matchups a.toml --budget 8",
        "price a.toml --budget 8 --write-roster fair.toml",
        "price a.toml --budget 8 --fields duel.toml --set field.width=9",
        "armies a.toml --budget 8",
        "sensitivity a.toml --on steps",
        "tactics a.toml --side blue",
        "fit a.toml --kept kept.csv",
    ] {
        set_inputs(&desk, true);
        desk.ok(&format!("{command} --runs 40 --seed=5 --threads 2 --out rows.csv --summary table.csv --force"));
        set_inputs(&desk, false);
        for table in ["rows.csv", "table.csv"] {
            let result = desk.json(&format!("verify {table} --threads 1"));
            assert_eq!(result["rows"], desk.read(table).lines().count() - 1, "{command}");
            edit_meta(&desk, table, |meta| *seed_of(meta) = json!(6));
            assert_differs(&desk, table, &["first differs at line", "The file is as battlesim"]);
        }
    }
    desk.ok("verify kept.csv.meta.json");
}

#[test]
fn parts_merged_rows_and_rows_with_other_line_breaks_are_verified() {
    let desk = Desk::new();
    for part in 1..=2 {
        desk.ok(&format!("sweep duel.toml --vary units.knight.attack=3,9 --runs 9 --shard {part}/2 --out {part}.csv"));
    }
    desk.ok("merge 1.csv 2.csv --out all.csv --summary table.csv");
    desk.write("all.csv", format!("\u{feff}{}", desk.read("all.csv").replace('\n', "\r\n")));
    assert_eq!(
        ["2.csv", "all.csv", "table.csv"].map(|table| desk.json(&format!("verify {table}"))["rows"].clone()),
        [9, 18, 2]
    );
}

#[test]
fn a_changed_cell_a_lost_row_and_an_added_row_are_each_found() {
    let desk = Desk::new();
    desk.ok("run duel.toml --runs 5 --out r.csv");
    let rows = desk.read("r.csv");
    let last = rows.lines().last().unwrap();
    let changed = rows.replace("\n2,0,", "\n2,7,");
    for (text, phrases) in [
        (&changed, ["line 4, in seed:", "stored: 7"]),
        (&rows.replace(&format!("{last}\n"), ""), ["line 6:", "stored: no more rows"]),
        (&format!("{rows}{last}\n"), ["line 7:", "today:  no more rows"]),
    ] {
        desk.write("r.csv", text);
        assert_differs(&desk, "r.csv", &[phrases[0], phrases[1], "has been changed since it was written"]);
    }
    // A digest that agrees with the file does not spare it the battles.
    desk.write("r.csv", &changed);
    edit_meta(&desk, "r.csv", |meta| {
        meta["digest"] = json!(digest(&changed));
        meta["revision"] = json!(0);
    });
    assert_differs(&desk, "r.csv", &["line 4", "by revision 0 of `dma`"]);
    let result: Value = serde_json::from_str(&desk.run("verify r.csv --json").out).unwrap();
    assert_eq!(result["difference"], json!({ "line": 4, "column": "seed", "stored": "7", "played": "0" }));
}

#[test]
fn a_sweep_of_rosters_is_played_from_its_files() {
    let desk = Desk::new();
    set_inputs(&desk, true);
    desk.ok("sweep a.toml --vary roster=units.csv,strong.csv --runs 20 --out r.csv");
    assert_says(&desk.json("verify r.csv")["warnings"].to_string(), &["played from a.toml"]);
    desk.write("strong.csv", ROSTER);
    assert_differs(&desk, "r.csv", &["first differs"]);
    edit_meta(&desk, "r.csv", |meta| meta["source"] = Value::Null);
    desk.refuses("verify r.csv", &["only those of the first point"]);
}

#[test]
fn verifying_writes_no_file_and_plays_only_an_analysis_whatever_the_meta_file_says() {
    let desk = Desk::new();
    desk.ok("matchups duel.toml --budget 2 --runs 30 --summary t.csv");
    edit_meta(&desk, "t.csv", |meta| meta["request"]["files"] = json!({ "page": "p.html" }));
    desk.ok("verify t.csv");
    assert!(!desk.path("p.html").exists());
    desk.write("other.toml", DUEL);
    edit_meta(&desk, "t.csv", |meta| meta["request"]["scenario"]["path"] = json!("other.toml"));
    desk.refuses("verify t.csv", &["other.toml", "does not hold it"]);
    edit_meta(&desk, "t.csv", |meta| meta["command"] = json!("baseline"));
    desk.refuses("verify t.csv", &["`baseline` is no analysis"]);
    desk.write("t.csv.meta.json", "{");
    desk.refuses("verify t.csv", &["t.csv.meta.json", "damaged"]);
    desk.refuses("verify duel.toml", &["duel.toml.meta.json", "cannot read what made the rows"]);
    desk.refuses("verify none.csv", &["none.csv: cannot read"]);
}
