//! Games with rules of their own, through the commands.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, assert_says, number, project_file};

fn guide() -> String {
    fs::read_to_string(project_file("docs/own-rules.md")).unwrap()
}

/// Each file is saved, each command is run, and each line of text must be in what it said.
#[test]
fn the_guide_does_what_it_says() {
    let (desk, guide) = (Desk::new(), guide());
    let (mut tables, mut said) = (["units.csv", "tests.csv"].into_iter(), String::new());
    for (kind, block) in guide.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        match kind {
            "csv" => desk.write(tables.next().unwrap(), block),
            "toml" => desk.write("game.toml", block),
            "sh" => {
                let answer = desk.run(block.trim().strip_prefix("battlesim ").unwrap());
                assert_eq!(answer.code, Some(if block.contains("skil)") { 2 } else { 0 }), "{block}{}", answer.err);
                said = answer.out + &answer.err;
            }
            _ => assert_says(&said, &block.lines().collect::<Vec<_>>()),
        }
    }
    assert_eq!(desk.json("show game.toml --set roster=fair.csv")["units"]["lancers"]["save"], 4);
}

#[test]
fn each_recipe_has_the_mean_that_the_guide_gives() {
    let (desk, guide) = (Desk::new(), guide());
    let recipes = guide.lines().filter_map(|line| line.strip_suffix(" |")?.split_once(" | `")?.1.split_once("` | "));
    assert!(recipes.clone().count() > 15);
    for (formula, mean) in recipes {
        let game = "rules = 'dma'\nfield = { width = 5, length = 9 }\nunits.a = { speed = 1, models = 3 }\nunits.b = { speed = 1, models = 8 }\n\
                    mechanics.stats = { attacks = 2, skill = 4, strength = 5, save = 5, toughness = 4 }";
        desk.write("game.toml", format!("{game}\nmechanics.blow.damage = '{formula}'"));
        let found = desk.json("odds game.toml a b")["mean"].as_f64().unwrap();
        assert!((found - mean.parse::<f64>().unwrap()).abs() < 0.0005, "{formula}: {found}");
    }
}

#[test]
fn new_copies_a_game_with_its_spreadsheet_and_keeps_an_edited_one() {
    let desk = Desk::new();
    for name in ["regiments", "champions"] {
        desk.ok(&format!("new {name} --out \"it's mine.toml\""));
        assert_eq!(
            desk.read("it's mine.csv"),
            fs::read_to_string(project_file(&format!("scenarios/rosters/{name}.csv"))).unwrap()
        );
        assert_eq!(desk.rows("run \"it's mine.toml\" --runs 20"), desk.rows(&format!("run {name} --runs 20")));
    }
    desk.write("it's mine.csv", "name,speed\nmine,1\n");
    desk.refuses("new champions --out \"it's mine.toml\"", &["it's mine.csv", "--force"]);
}

#[test]
fn an_own_stat_is_a_stat_like_any_other() {
    let desk = Desk::new();
    let shown = desk.json("show regiments --set sides.clans.groups.axes.skill=3");
    assert_eq!([&shown["units"]["ogres"]["attacks"], &shown["sides"]["clans"]["groups"]["axes"]["skill"]], [4, 3]);
    assert_eq!(shown["mechanics"]["values"], json!({ "long_range": 4 }));
    let rows = desk.rows("sweep regiments --vary units.halberdiers.skill=2,6 --runs 30");
    let wins = |skill: &str| {
        rows.iter().filter(|row| row["units.halberdiers.skill"] == skill && row["winner"] == "league").count()
    };
    assert!(wins("2") > wins("6") + 10, "{} and {}", wins("2"), wins("6"));
    let stats = desk.json("sensitivity champions --runs 20")["stats"].to_string();
    assert!(stats.contains("units.guard.armour") && !stats.contains("defence"), "{stats}");
    desk.refuses("run regiments --set units.axemen.skil=3", &["did you mean `skill`?"]);
}

#[test]
fn a_points_formula_finds_an_own_stat() {
    let desk = Desk::new();
    let units =
        (1..=6).map(|power| format!("units.u{power} = {{ speed = 1, hits = 30, cost = 10, power = {power} }}\n"));
    let game = "rules = 'dma'\nfield = { width = 24, length = 12 }\nmechanics = { stats.power = 1, blow.damage = 'power * d3' }\n";
    desk.write("game.toml", game.to_owned() + &String::from_iter(units));
    assert_says(
        desk.json("price game.toml --budget 200 --runs 200 --formula")["formula"].as_str().unwrap(),
        &["power^0."],
    );
}

#[test]
fn a_number_that_is_whole_everywhere_is_drawn_whole() {
    let desk = Desk::new();
    let drawn = |path: &str| {
        let rows = desk.rows(&format!("run regiments --set 'uncertain.{path}=[1, 3]' --runs 30"));
        BTreeSet::from_iter(rows.iter().map(|row| (number(row, path) * 1000.0) as u32))
    };
    assert_eq!(drawn("mechanics.values.long_range"), [1000, 2000, 3000].into());
    assert_eq!(drawn("units.axemen.pierce"), [1000, 2000, 3000].into());
    // The slingers have half an attack.
    assert!(drawn("units.axemen.attacks").len() > 20);
}

#[test]
fn a_baseline_names_the_formula_that_changed() {
    let desk = Desk::new();
    desk.ok("new champions");
    desk.ok("baseline champions.toml --runs 200 --out base.json");
    desk.write(
        "champions.toml",
        desk.read("champions.toml").replace("heal = \"regrowth\"", "heal = \"20 * regrowth\""),
    );
    let said = desk.run("check base.json");
    assert_eq!(said.code, Some(1));
    assert_says(&said.out, &["mechanics.recovery.heal", "20 * regrowth"]);
}

#[test]
fn a_saved_battle_has_its_damage_and_plays_again() {
    let desk = Desk::new();
    desk.ok("replay champions --save one.replay");
    desk.ok("replay one.replay --verify");
    let events: Vec<Value> =
        desk.ok("replay one.replay --json").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let attacks = || events.iter().filter(|event| event["event"] == "attacked");
    assert!(attacks().all(|attack| attack["hit"] == (attack["damage"].as_u64().unwrap() > 0)));
    assert!(attacks().any(|attack| attack["attack"] == "answer"));
    assert_says(&desk.ok("replay one.replay --verbose"), &["strikes back at", "and hits for ", "regains"]);
}

#[test]
fn an_error_in_a_formula_has_its_column_in_json() {
    let desk = Desk::new();
    desk.write(
        "game.toml",
        "rules = 'dma'\nfield = { width = 5, length = 9 }\nunits.a.speed = 1\nmechanics.blow.damage = 'd6 + sped'",
    );
    let error = &serde_json::from_str::<Value>(&desk.run("show game.toml --json").out).unwrap()["errors"][0];
    assert_eq!(
        [&error["line"], &error["column"], &error["help"]],
        [&json!(4), &json!(31), &json!("did you mean `speed`?")]
    );
}

/// `big` always beats `middle`, which always beats `small`.
const LADDER: &str = "rules = 'dma'\nfield = { width = 9, length = 9 }\nmechanics.stats.rank = 1\n\
    mechanics.blow.damage = 'rank >= target.rank'\nunits = { big = { speed = 1, rank = 3 }, middle = { speed = 1, rank = 2 }, 'Small fry' = { speed = 1 } }";

#[test]
fn matchups_are_compared_with_a_table_however_it_is_written() {
    let desk = Desk::new();
    desk.write("game.toml", LADDER);
    for table in [
        "unit,big,middle,Small fry\nbig,0.5,0.9,1\nmiddle,0.1,0.5,0.4\nSmall fry,0,0.6,0.5\n",
        "Play-tests;;;\n;MIDDLE;small_fry;Notes\nBig;90,0;100;easy\nmiddle;-;40;\n",
        ",big,middle\nmiddle,10%,\nSmall fry,0%,60%\n",
        "middle,unit,Small fry\n0.9,big,1\n,middle,0.4\n",
    ] {
        desk.write("tests.csv", table);
        let against = &desk.json("matchups game.toml --budget 5 --runs 20 --against tests.csv")["against"];
        // Less one half, ours are all 0.5, and the table's 0.4, 0.5 and -0.1.
        let correlation = 0.5 * 0.8 / (0.75_f64 * 0.42).sqrt();
        for (key, expected) in [("correlation", correlation), ("mean_error", 0.7 / 3.0), ("pairs", 3.0)] {
            assert!((against[key].as_f64().unwrap() - expected).abs() < 1e-9, "{table}{against}");
        }
        assert_eq!(
            [&against["differences"][0]["unit"], &against["differences"][0]["opponent"]],
            ["middle", "Small fry"]
        );
    }
    for (table, phrases) in [
        (",big,midle\nbig,,0.5\n", &["cell C1", "did you mean `middle`?"][..]),
        (",big,middle\nbig,,3-1\n", &["cell C2", "is no score"]),
        (",big,middle\nbig,0.5,\n", &["no score between two"]),
    ] {
        desk.write("tests.csv", table);
        desk.refuses("matchups game.toml --budget 5 --against tests.csv", phrases);
    }
}
