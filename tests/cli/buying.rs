//! Costs, tags, factions and limits take effect as they are written, in every command, or are refused.

use serde_json::json;

use crate::support::{Desk, assert_says, number};

const FIELD: &str = "rules = 'dma'\nroster = 'units.csv'\nfield = { width = 12, length = 10 }\n";
const HEADINGS: &str = "Name,Cost,Attack,Defence,Speed";
const SIDES: &str =
    "sides.red.groups.g = { unit = 'pike', count = 2 }\nsides.blue.groups.g = { unit = 'orc', count = 2 }\n";
const JUDGES: [&str; 3] = ["matchups", "armies", "price"];

/// A game of a pike, an orc and a rider, who have these `cells` under some more `headings`.
fn game(headings: &str, [pike, orc, rider]: [&str; 3], rest: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "units.csv",
        format!("{HEADINGS},{headings}\npike,10,5,7,1,{pike}\norc,8,5,5,1,{orc}\nrider,20,9,9,3,{rider}\n"),
    );
    desk.write("game.toml", format!("{FIELD}{rest}"));
    desk
}

fn judge(command: &str) -> String {
    format!("{command} game.toml --budget 60 --runs 2")
}

fn all_commands() -> Vec<String> {
    JUDGES.map(judge).into_iter().chain(["show game.toml".to_owned(), "odds game.toml pike orc".to_owned()]).collect()
}

#[test]
fn show_gives_a_plan_that_only_some_groups_have() {
    for planner in ["g", "h"] {
        let desk = game("Notes", [""; 3], &format!("{SIDES}sides.red.groups.h = {{ unit = 'orc', count = 1 }}"));
        let shown = desk.ok(&format!("show game.toml --set 'sides.red.groups.{planner}.plan=[{{do=\"withdraw\"}}]'"));
        assert_says(&shown, &["withdraw"]);
    }
}

#[test]
fn a_missing_cost_is_refused_where_it_would_be_spent() {
    for (rules, headings, stats) in [("dma", "Attack,Defence,Speed", "5,5,1"), ("napoleonic", "Arm", "infantry")] {
        let desk = Desk::new();
        desk.write("units.csv", format!("Name,{headings},Cost\npike,{stats},10\norc,{stats},10\nknight,{stats},\n"));
        let size = if rules == "dma" { 12 } else { 300 };
        let game =
            format!("rules = '{rules}'\nroster = 'units.csv'\nfield = {{ width = {size}, length = {size} }}\n{SIDES}");
        desk.write("game.toml", &game);
        assert_eq!(desk.json("run game.toml --runs 1")["warnings"], json!([]));
        let refusal = ["units.csv", "`knight` has no `cost`"];
        desk.refuses("run game.toml --set 'sides.red.groups.g={unit=\"knight\",budget=4}'", &refusal);
        JUDGES.iter().for_each(|command| desk.refuses(&judge(command), &refusal));
        desk.ok(&(judge("matchups") + " --units pike,orc"));
        desk.write("game.toml", game + "expect = { budget = 60, used = true }");
        assert_says(&desk.run("check game.toml --runs 2").err, &refusal);
    }
}

#[test]
fn a_game_without_costs_and_the_price_list_keep_their_defaults() {
    let desk = Desk::new();
    let sides = "sides.red.groups.g = { unit = 'a', budget = 3 }\nsides.blue.groups.g = { unit = 'b', count = 1 }";
    desk.write(
        "plain.toml",
        format!("rules = 'napoleonic'\nunits = {{ a.arm = 'infantry', b.arm = 'infantry' }}\n{sides}"),
    );
    assert_eq!(desk.json("show plain.toml")["sides"]["red"]["groups"]["g"]["count"], 3);
    desk.write(
        "list.toml",
        format!("rules = 'skirmish'\nunits = {{ a.gear = 'axe', b = {{ gear = 'axe', cost = 2 }} }}\n{sides}"),
    );
    desk.ok("show list.toml");
}

#[test]
fn a_mistake_in_a_unit_type_is_refused_by_every_command_with_sides_or_without() {
    for (headings, cells, phrase) in [
        ("Tags,Attack vs mountd", [",3", ",", "mounted,"], "did you mean `mounted`?"),
        ("Tags,Braces", [",mounted", ",", "mountd,"], "did you mean `mountd`?"),
        ("Defence vs shots", ["", "", "2"], "did you mean `shot`?"),
        ("Attack vs shot", ["", "", "2"], "only in `defence_vs`"),
        ("Tags,Attack vs large", [",3", ",", "mounted/large,"], "separate tags with commas"),
        ("Range,Min range", [",", ",", "3,4"], "`min_range` beyond its `range`"),
        ("Ammunition", ["", "", "6"], "has `ammunition` but never shoots"),
    ] {
        for sides in ["", SIDES] {
            let desk = game(headings, cells, sides);
            all_commands().iter().for_each(|line| desk.refuses(line, &["units.csv", phrase]));
        }
    }
    game("Range", ["4", "", ""], SIDES).refuses("run game.toml --set sides.red.groups.g.min_range=5", &["group `g`"]);
    game("Range,Reload", ["4,1", ",", ","], SIDES).ok("sweep game.toml --vary units.pike.range=1..3 --runs 1");
}

#[test]
fn a_tag_that_nobody_has_is_a_warning_unless_its_unit_type_is_judged() {
    let desk = game("Tags,Attack vs cavalry", [",3", ",", "mounted,"], "");
    let phrase = "names the tag `cavalry`, which no unit type has";
    for line in ["show game.toml", "odds game.toml pike orc"] {
        assert_says(&desk.json(line)["warnings"].to_string(), &[phrase]);
    }
    JUDGES.iter().for_each(|command| desk.refuses(&judge(command), &["cannot be judged", phrase]));
    desk.ok(&(judge("matchups") + " --units orc,rider"));
}

#[test]
fn the_spellings_of_a_tag_are_one_tag() {
    let odds = |named: &str, tag: &str| {
        let result = game(&format!("Tags,Attack vs {named}"), [",3", &format!("{tag},"), ","], "")
            .json("odds game.toml pike orc");
        assert_eq!(result["warnings"], json!([]), "{named}");
        result
    };
    let plain = odds("armed", "armed");
    for (named, tag) in [("Arme\u{301}", "armé"), ("armé", "ARME\u{301}"), ("Anglo/Norman", "anglo/norman")] {
        assert_eq!(odds(named, tag), plain, "{named}");
    }
}

#[test]
fn the_spellings_of_a_faction_are_one_faction() {
    for [first, second] in [
        ["Elves", "elves"],
        ["Fée", "Fe\u{301}e"],
        ["Anglo/Norman", "anglo / norman"],
        ["Hill folk", "hill-folk"],
        ["St. Mark's", "St Mark’s."],
        ["Elves", "Ｅｌｖｅｓ"],
    ] {
        let rest = format!(
            "factions.'{second}'.limits.rider = 2\nexpect = {{ budget = 60, factions.'{second}'.HORDE = [0, 1] }}"
        );
        let shown = game("Faction", [first, "Horde", second], &rest).json("show game.toml");
        assert_eq!(shown["factions"], json!({ first: { "pike": null, "rider": "..2" }, "Horde": { "orc": null } }));
    }
    let shown = game("Faction", ["a", "b", "a/b"], "").json("show game.toml");
    assert_eq!(shown["factions"], json!({ "a": { "pike": null, "rider": null }, "b": { "orc": null, "rider": null } }));
}

#[test]
fn a_unit_type_in_no_faction_is_bought_by_no_command() {
    let blank = game("Faction", ["a", "b", ""], "");
    let unlisted = game("Notes", [""; 3], "factions = { a.units = ['pike'], b.units = ['orc'] }");
    for line in JUDGES.map(judge) {
        blank.refuses(&line, &["units.csv", "no faction has `rider`", "\"all\""]);
        unlisted.refuses(&format!("{line} --units pike,rider"), &["no faction has `rider`"]);
        let result = unlisted.json(&line);
        let units = result.get("units").unwrap_or(&result["matrix"]).as_object().unwrap();
        assert_eq!(Vec::from_iter(units.keys()), ["pike", "orc"], "{line}");
    }
}

#[test]
fn a_free_general_is_in_every_army_of_his_faction_under_every_flag() {
    let desk = game("Faction,Limit", ["a,", "b,", "a,1..1"], &format!("units.rider.cost = 0\n{SIDES}"));
    for line in [
        judge("armies"),
        judge("armies") + " --units pike,orc",
        judge("armies") + " --against blue",
        judge("price") + " --units pike,orc",
        judge("price") + " --only orc --whole",
        "price game.toml --budget 60,90 --runs 2 --fields game.toml".to_owned(),
    ] {
        let rows = desk.rows(&line);
        let armies = rows.iter().flat_map(|row| row["trial"].split(" against "));
        let of_a: Vec<_> = armies.filter(|army| army.contains("pike") || army.contains("rider")).collect();
        assert!(
            !of_a.is_empty() && of_a.iter().all(|army| army.split(" + ").any(|lot| lot == "1 rider")),
            "{line}: {of_a:?}"
        );
    }
    let free = desk.json(&(judge("armies") + " --units pike,rider --set units.rider.limit=0..1"));
    let army = &free["units"]["rider"]["best_army"];
    assert_eq!([&army["units"], &army["cost"]], [&json!({ "pike": 6, "rider": 1 }), &json!(60.0)]);
    desk.refuses(&(judge("armies") + " --set units.rider.limit=..50%"), &["costs nothing and has no `limit` in units"]);
}

#[test]
fn matchups_plays_no_army_beyond_its_limit() {
    for limit in ["2", "..50%"] {
        let desk = game("Limit", ["", "", limit], "");
        let result = desk.json(&judge("matchups"));
        assert_eq!(Vec::from_iter(result["matrix"].as_object().unwrap().keys()), ["pike", "orc"]);
        desk.refuses(&(judge("matchups") + " --units pike,rider"), &["no whole army of `rider`"]);
    }
    assert!(game("Limit", ["", "", "4"], "").json(&judge("matchups"))["matrix"]["rider"].is_object());
}

#[test]
fn an_army_that_is_given_must_be_legal() {
    let desk = game("Faction,Limit", ["a,..75%", "b,", "a,1..2"], "");
    let run = |army: &str| format!("run game.toml --runs 1 --set army.blue.orc=3 --set 'army.red={{{army}}}'");
    assert_eq!(number(&desk.rows(&run("pike=3,rider=2"))[0], "red_start"), 5.0);
    desk.refuses(&run("rider=3"), &["it has 3 `rider`, whose limit is 1..2"]);
    desk.refuses(&run("pike=3"), &["it has 0 `rider`"]);
    desk.refuses(&run("orc=3,rider=1"), &["no one faction has `orc` and `rider`"]);
    assert_says(&desk.json(&run("pike=20,rider=1"))["warnings"].to_string(), &["legal only at a far larger budget"]);
    desk.refuses("sweep game.toml --runs 1 --set army.blue.orc=3 --vary army.red.rider=2..3", &["it has 3 `rider`"]);
    JUDGES.iter().for_each(|command| desk.refuses(&(judge(command) + " --set army.red.rider=1"), &["no effect"]));
}

#[test]
fn a_mistake_in_the_sides_is_named_by_commands_that_need_none() {
    for (rest, phrase) in [
        (SIDES.replace("'orc'", "'ork'"), "did you mean `orc`?"),
        (format!("{SIDES}expect.win_rate.rad = [0, 1]"), "did you mean `red`?"),
        ("sides.red.break_att = 0.5".to_owned(), "did you mean `break_at`?"),
        ("expect.win_rate.red = [0, 1]".to_owned(), "two sides"),
    ] {
        let desk = game("Notes", [""; 3], &rest);
        all_commands().iter().for_each(|line| desk.refuses(line, &["game.toml", phrase]));
    }
    game("Notes", [""; 3], &SIDES.replace('2', "500")).ok("odds game.toml pike orc");
    game("Notes", [""; 3], "sides.red.break_at = 0.5").ok(&judge("armies"));
}
