//! `balance`, on games whose answers are planted, and its guide. `scripts/judge_balance.py` tries larger games.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, assert_says, project_file};
use crate::workbook::{sheet, workbook};

const FIELD: &str = "rules = 'dma'\nroster = 'units.csv'\nfield = { width = 12, length = 8 }\n";
/// Two factions of twins, so the game is even just when the twins cost the same.
const TWINS: &str = "\
name,faction,cost,attack,defence,speed,hits
spear,north,30,5,5,1,2
axe,north,30,8,3,1,2
pike,south,30,5,5,1,2
club,south,30,8,3,1,2
";
const BALANCE: &str = "balance game.toml --budget 450 --runs 200";

fn game(units: &str) -> Desk {
    let desk = Desk::new();
    desk.write("game.toml", FIELD);
    desk.write("units.csv", units);
    desk
}

fn float(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The result of a command that must exit 1.
fn failed(desk: &Desk, line: &str) -> Value {
    let said = desk.run(&format!("{line} --json"));
    assert_eq!(said.code, Some(1), "{line}: {}{}", said.out, said.err);
    serde_json::from_str(&said.out).unwrap()
}

#[test]
fn an_even_game_is_left_alone() {
    let desk = game(TWINS);
    let found = desk.json(&format!("{BALANCE} --write-roster same.csv"));
    assert_eq!(json!([found["balanced"], found["set"], desk.read("same.csv")]), json!([true, [], TWINS]));
    assert_ne!(found["before"]["factions"], found["after"]["factions"]);
}

#[test]
fn a_cost_that_is_a_third_too_low_is_raised_and_the_game_then_passes_its_check() {
    let desk = game(&TWINS.replace("pike,south,30", "pike,south,20"));
    let found = desk.json(&format!("{BALANCE} --write-roster new.csv --html page.html"));
    let new_cost = float(&found["units"]["pike"]["new_cost"]);
    assert!((28.0..=32.0).contains(&new_cost) && found["set"].as_array().unwrap().len() == 1, "{found}");
    assert!(float(&found["before"]["factions"]["south"]["north"]["low"]) > 0.8, "{found}");
    assert_eq!(desk.read("new.csv"), TWINS.replace("pike,south,30", &format!("pike,south,{new_cost}")));
    assert_says(
        &desk.read("page.html"),
        &["What changed, and why", "was a must-take", "The factions after", "battlesim replay"],
    );
    desk.ok(found["after"]["armies"][0]["replay"].as_str().unwrap().strip_prefix("battlesim ").unwrap());
    desk.ok("check game.toml --runs 200 --seed 5 --set roster=new.csv --set 'expect={budget=450,factions=[0.4,0.6],used=true}'");
}

#[test]
fn a_circle_of_counters_exits_1_with_the_reason_and_writes_no_roster() {
    let desk = Desk::new();
    let line = format!(
        "balance {} --budget 100 --runs 100 --write-roster new.csv",
        project_file("tests/cases/armies/circle.toml")
    );
    let found = failed(&desk, &line);
    assert_eq!(
        json!([found["balanced"], found["obstacles"][0]["kind"], found["helps"][0]["kind"]]),
        json!([false, "matchup", "stat"])
    );
    assert_says(
        &desk.run(&line).out,
        &["could not be made even", "spoils another", "--tune units.", "No roster is written"],
    );
    assert!(!desk.path("new.csv").exists() && !desk.path("new.csv.meta.json").exists());
}

#[test]
fn a_coarse_scale_or_a_kept_cost_is_named_when_it_stands_in_the_way() {
    // The guard is worth about one and a half spears.
    let desk = game("name,faction,cost,attack,defence,speed,hits\nspear,north,1,5,5,1,2\nguard,south,1,5,5,1,3\n");
    let line = "balance game.toml --budget 24 --runs 100 --keep spear";
    let found = failed(&desk, line);
    assert_eq!(found["helps"], json!([{ "kind": "finer_scale", "step": 0.1 }, { "kind": "kept_costs" }]), "{found}");
    let guard = float(&desk.json(&format!("{line} --step 0.05"))["units"]["guard"]["new_cost"]);
    assert!(1.2 < guard && guard < 1.8 && ((guard / 0.05).round() * 0.05 - guard).abs() < 1e-9, "{guard}");
}

#[test]
fn with_every_cost_kept_a_stat_is_tuned_back_to_its_twins() {
    let desk = game(&TWINS.replace("pike,south,30,5,5,1,2", "pike,south,30,5,5,1,4"));
    let found = desk.json(&format!("{BALANCE} --keep all --tune units.pike.hits=1..6 --write-roster new.csv"));
    assert_eq!(json!([found["set"], desk.read("new.csv")]), json!([["units.pike.hits=2"], TWINS]));
}

#[test]
fn a_value_of_a_games_own_rules_is_tuned() {
    let desk = game("name,faction,cost,speed,hits,blessed\nspear,north,10,1,3,0\npike,south,10,1,3,1\n");
    let rules = "mechanics = { stats.blessed = 0, values.blessing = 3, blow.damage = 'd6 + blessed * blessing >= 5' }";
    desk.write("game.toml", format!("{FIELD}{rules}"));
    let line = "balance game.toml --budget 100 --runs 100 --keep all --tune mechanics.values.blessing=-2..4";
    let found = desk.json(&format!("{line} --write-roster new.csv"));
    assert_eq!(found["set"], json!(["mechanics.values.blessing=0"]));
    assert_says(&found["warnings"].to_string(), &["the roster alone does not make"]);
}

#[test]
fn the_target_is_the_scenarios_own_at_every_budget() {
    let desk = game("name,faction,cost,attack,defence,speed,hits\nspear,north,50,5,5,1,2\npike,south,50,5,5,1,2\n");
    let found =
        desk.json("balance game.toml --budget 600,800 --runs 200 --set 'expect={budget=1,factions.north=[0.75,1]}'");
    for after in [&found["after"], &found["other_budgets"][0]["after"]] {
        assert!(float(&after["factions"]["north"]["south"]["score"]) >= 0.75, "{found}");
    }
}

#[test]
fn without_factions_an_unwanted_unit_type_is_made_worth_taking_in_every_rule_set() {
    let desk = Desk::new();
    for (rules, field, stats) in [
        ("dma", "width = 12, length = 8", "attack = 5, defence = 5, speed = 1"),
        ("skirmish", "width = 6, length = 3", "gear = ['sword']"),
        ("napoleonic", "width = 200, length = 60", "arm = 'infantry'"),
    ] {
        let units = format!("units.plain = {{ {stats}, cost = 10 }}\nunits.dear = {{ {stats}, cost = 40 }}");
        desk.write("game.toml", format!("rules = '{rules}'\nfield = {{ {field} }}\n{units}"));
        let found = desk.json("balance game.toml --budget 80 --runs 60 --keep plain");
        assert!(
            found["before"]["units"]["dear"]["status"] == "unwanted"
                && float(&found["units"]["dear"]["new_cost"]) <= 20.0,
            "{found}"
        );
    }
}

#[test]
fn the_bytes_are_the_same_at_any_thread_count() {
    let desk = game(&TWINS.replace("pike,south,30", "pike,south,20"));
    let [one, three] = [1, 3].map(|threads| {
        let line = format!("balance game.toml --budget 300 --runs 30 --tune units.axe.attack=6..9 --threads {threads} --json --out r.csv");
        (desk.run(&line).out, desk.read("r.csv"))
    });
    assert!(one == three && one.0.contains("new_cost"));
    desk.ok("verify r.csv");
}

/// The pike is far too good, and only its `hits` may change, to the spear's 2.
const MEND_HITS: &str = "balance game.toml --budget 100 --runs 60 --keep all --tune units.pike.hits=2..6:4";

#[test]
fn a_csv_file_comes_back_byte_for_byte_but_for_the_changed_cell() {
    let utf16 = |text: String| [0xff, 0xfe].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let latin = |text: String| text.chars().map(|letter| letter as u8).collect();
    type Encoder<'a> = &'a dyn Fn(String) -> Vec<u8>;
    let cases: [(&str, Encoder); 4] = [
        (
            "\u{feff}sep=;\r\nMy game\r\n\r\nName;Notes;Faction;Cost;Attack;Defence;Speed;Hits\r\nspear;\"a;\r\nb\";n;10;5,0;5;1;2\r\npike;;s;10;5;5;1;\"@\"",
            &String::into_bytes,
        ),
        (
            "name\tspear\tpike\nfaction\tn\ts\ncost\t10\t10\nattack\t5\t5\ndefence\t5\t5\nhits\t2\t @ \nspeed\t1\t1\n",
            &utf16,
        ),
        (
            "name,faction,cost,attack,defence,speed,hits,notes\rspear,n,10,5,5,1,2,très fière épée\rpike,s,10,5,5,1,@,déjà\r",
            &latin,
        ),
        (
            "name,faction,cost,attack,defence,speed,hits\nspear,n,10,5,5,1,2\npike,s,10,5,5,1,@\n\n,,,,,,\n",
            &String::into_bytes,
        ),
    ];
    for (text, encode) in cases {
        let desk = game("");
        desk.write("units.csv", encode(text.replace('@', "6")));
        desk.ok(&format!("{MEND_HITS} --write-roster new.csv"));
        assert_eq!(fs::read(desk.path("new.csv")).unwrap(), encode(text.replace('@', "2")), "{text}");
    }
}

#[test]
fn an_empty_cell_is_filled_and_a_value_from_the_command_line_is_written() {
    let text = "name,faction,cost,attack,defence,speed,range,hits\nspear,n,10,5,5,1,,2\npike,s,10,4,5,1";
    let desk = game(text);
    desk.ok(&format!("{MEND_HITS} --set units.pike.attack=5 --set units.pike.range=1 --write-roster new.csv"));
    assert_eq!(desk.read("new.csv"), text.replace("4,5,1", "5,5,1,1,2"));
}

#[test]
fn a_toml_roster_keeps_its_comments_and_its_scale() {
    let text = "# Mine\r\nroster_scale.men = 40\r\n[units]\r\nspear = { faction = 'n', cost = 10, attack = 5, defence = 5, speed = 1, hits = 2 }\r\n\
        [units.pike]\r\nfaction = 's'\r\ncost = 10\r\nattack = 5\r\ndefence = 5\r\nspeed = 1\r\nhits  =  6 # too many\r\n";
    let desk = game("");
    desk.write("units.toml", text);
    desk.ok(&format!("{MEND_HITS} --set roster=units.toml --write-roster new.toml"));
    assert_eq!(desk.read("new.toml"), text.replace("  6 #", "  2 #"));
    desk.ok("price game.toml --budget 100 --runs 2 --set roster=units.toml --write-roster fair.toml");
    assert!(desk.read("fair.toml").starts_with("roster_scale.men = 40\n"));
}

#[test]
fn a_number_that_could_be_thousands_is_written_so_that_it_cannot() {
    let desk = game("name;faction;cost;attack;defence;speed;hits\nspear;n;10;5;5;1;2\npike;s;10;5;5;1;6\n");
    desk.ok(&format!("{MEND_HITS} --set units.pike.attack=5.125 --write-roster new.csv"));
    assert_eq!(desk.json("show game.toml --set roster=new.csv")["units"]["pike"]["attack"], 5.125);
}

#[test]
fn too_few_runs_confirm_nothing_and_useless_changes_are_dropped() {
    let desk = game(TWINS);
    let found = failed(&desk, "balance game.toml --budget 450 --runs 1 --write-roster new.csv");
    assert!(found["roster"].is_null() && !desk.path("new.csv").exists(), "{found}");
    // Only the club may change, and the south wins without it.
    desk.write("units.csv", TWINS.replace("pike,south,30", "pike,south,10"));
    let found = failed(&desk, &format!("{BALANCE} --keep spear,axe,pike"));
    assert_eq!(
        json!([found["set"], found["obstacles"][0]["mainstay"], found["helps"][0]["kind"]]),
        json!([[], "pike", "kept_costs"])
    );
}

#[test]
fn a_workbook_comes_back_with_its_other_sheets_and_formulas() {
    let units = "name,faction,cost,attack,defence,speed,hits,notes\nspear,n,10,5,5,1,2,C2*2=20\npike,s,10,5,5,1,@,x";
    let book = |hits: &str| {
        workbook(&[
            ("Story", "visible", sheet("Once upon a time", "", "")),
            ("Units", "visible", sheet(&units.replace('@', hits), "", "")),
        ])
    };
    let parts = |bytes: Vec<u8>| {
        let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
        let text = |index| std::io::read_to_string(zip.by_index(index).unwrap()).unwrap().replace(['"', '\'', ' '], "");
        Vec::from_iter((0..6).map(text))
    };
    let (desk, line) = (game(""), format!("{MEND_HITS} --set roster=units.xlsx --write-roster new.xlsx"));
    desk.write("units.xlsx", book("6"));
    desk.ok(&line);
    assert_eq!(parts(fs::read(desk.path("new.xlsx")).unwrap()), parts(book("2")));
    desk.write("units.xlsx", book("G2*3=6"));
    desk.refuses(&line, &["cell G3 has a formula", "write a .csv file"]);
}

#[test]
fn bad_requests_are_refused() {
    let desk = game(TWINS);
    for (flags, phrase) in [
        ("--step 0", "--step 0"),
        ("--step 1000", "within the budget"),
        ("--keep spaer", "did you mean `spear`?"),
        ("--keep all", "nothing can change"),
        ("--tune units.pike.hist=1..3", "did you mean `hits`?"),
        ("--tune units.pike.hits=3..1", "runs backwards"),
        ("--tune units.pike.hits=1..3:0.5", "whole number"),
        ("--tune units.pike.hits=1..3:0", "the step"),
        ("--tune units.pike.hits=1..3 --tune units.pike.hits=1..4", "twice"),
        ("--tune units.pike.cost=1..3", "a cost is not tuned"),
        ("--write-roster units.csv", "already"),
        ("--write-roster new.xlsx", "only as a copy"),
        ("--write-roster new.json", "TOML or CSV"),
    ] {
        desk.refuses(&format!("{BALANCE} {flags}"), &[phrase]);
    }
}

#[test]
fn a_games_baseline_holds_it_to_no_worse() {
    // The south is ahead from the start.
    let uneven = TWINS.replace("south,30", "south,28");
    let desk = game(&uneven);
    desk.ok("baseline game.toml --budget 450 --runs 100 --out game.json");
    let status = |flags: &str| {
        let said = desk.run(&format!("check game.json --json {flags}"));
        (said.code.unwrap(), serde_json::from_str::<Value>(&said.out).unwrap()["checks"][0]["status"].clone())
    };
    assert_eq!(status("--exact"), (0, json!("identical")));
    assert_eq!(status("--seed 1"), (0, json!("no_worse")));
    desk.write("units.csv", TWINS);
    assert_eq!([status(""), status("--exact")], [(0, json!("no_worse")), (1, json!("no_worse"))]);

    desk.write("units.csv", uneven.replace("pike,south,28", "pike,south,20"));
    let said = desk.run("check . --markdown c.md --junit c.xml --html c.html");
    assert_eq!(said.code, Some(1));
    for report in [said.out, desk.read("c.md"), desk.read("c.xml"), desk.read("c.html")] {
        assert_says(
            &report,
            &[
                "units.pike.cost was 28, and is 20",
                "north against south was",
                "pike was used, and is must-take: worse",
                "battlesim replay",
            ],
        );
    }
    desk.refuses("baseline duel.toml --out game.json", &["another scenario"]);
    assert_says(&desk.ok("baseline --refresh game.json"), &["Against the old one: worse"]);
    assert_eq!(status(""), (0, json!("identical")));
    desk.write("game.json", desk.read("game.json").replace("\"budget\"", "\"budge\""));
    assert_says(&desk.run("check .").err, &["game.json", "damaged"]);
}

/// Each TOML block is added to `game.toml`, each command must succeed, and each line of text must be in what it said.
#[test]
#[ignore = "slow"]
fn the_guide_quotes_what_its_commands_say() {
    let (desk, guide) = (Desk::new(), fs::read_to_string(project_file("docs/balancing.md")).unwrap());
    desk.write("factions.csv", fs::read(project_file("scenarios/rosters/factions.csv")).unwrap());
    let (mut game, mut said) = (String::new(), String::new());
    for (kind, block) in guide.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        match kind {
            "toml" => {
                game += block;
                desk.write("game.toml", &game);
            }
            "sh" => said = desk.ok(block.trim().strip_prefix("battlesim ").unwrap()),
            _ => assert_says(&said, &block.lines().collect::<Vec<_>>()),
        }
    }
    assert_says(&desk.read("balanced.csv"), &["Name,Faction,Cost", "Never runs; shrugs off arrows"]);
}
