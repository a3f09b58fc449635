//! Factions, limits and bought armies, as a scenario and a roster give them.

use serde_json::json;

use crate::support::{Desk, assert_says};

const FIELD: &str = "rules = 'dma'\nroster = 'units.csv'\nfield = { width = 12, length = 10 }\n";
const UNITS: &str = "\
Name,Faction,Limit,Attack,Defence,Speed,Cost,Action
,Elves,,,,,,
glaive,Elves,2..,5,5,1,10,a note
rider,Elves,25%,5,5,3,15,
orc,\"Horde, Hill folk\",0..6,4,4,1,8,
mule,all,1,0,4,1,3,
";

fn desk(rest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("units.csv", UNITS);
    desk.write("game.toml", format!("{FIELD}{rest}"));
    desk
}

#[test]
fn a_roster_gives_factions_and_limits_and_the_scenario_may_change_them() {
    let horde = json!({ "orc": "0..6", "mule": "..1" });
    assert_eq!(
        desk("").json("show game.toml")["factions"],
        json!({ "Elves": { "glaive": "2..", "rider": "..25%", "mule": "..1" }, "Horde": horde, "Hill folk": horde })
    );
    let desk = desk("[factions]\nHorde.limits = { orc = '10%..' }\nAllies.units = ['orc', 'glaive']\n");
    let factions = &desk.json("show game.toml --set factions.Allies.limits.glaive=3")["factions"];
    assert_eq!(factions["Horde"], json!({ "orc": "10%..", "mule": "..1" }));
    assert_eq!(factions["Allies"], json!({ "glaive": "..3", "orc": "0..6" }));
    assert_says(&desk.ok("show game.toml"), &["Faction Elves: glaive (2..), rider (..25%), mule (..1)."]);
}

#[test]
fn bad_factions_and_limits_are_refused_with_their_place() {
    for (written, phrases) in [
        ("factions.a.units = ['orcs']", &["game.toml:4", "did you mean `orc`?"][..]),
        ("factions.a.limits.orc = 2", &["add it to the faction's `units`"]),
        ("factions.Horde.limits.rider = 2", &["`rider` is not a unit type of the faction `Horde`"]),
        ("factions.Horde.limits.orc = '6..2'", &["runs backwards"]),
        ("factions.Horde.limits.orc = 'few'", &["is not a limit", "\"..25%\""]),
        ("factions.Horde.limits.orc = '..150%'", &["is not a limit"]),
        ("expect.factions = [0.4, 0.6]", &["needs `budget`"]),
        ("expect = { budget = 9, factions.Elfs = [0, 1] }", &["did you mean `Elves`?"]),
        ("expect = { budget = 9, used = ['ork'] }", &["did you mean `orc`?"]),
    ] {
        desk(written).refuses("show game.toml", phrases);
    }
}

#[test]
fn a_bought_army_plays_as_groups_that_were_written_by_hand() {
    let sides = "sides.red.groups = { glaive = { unit = 'glaive', count = 5 }, rider = { unit = 'rider', count = 2 } }
        sides.blue.groups.orc = { unit = 'orc', count = 6 }";
    let bought = "run game.toml --runs 20 --set 'army.red={glaive=5,rider=2}' --set army.blue.orc=6";
    assert_eq!(desk("").rows(bought), desk(sides).rows("run game.toml --runs 20"));
    desk(sides).refuses("run game.toml --set army.rad.orc=1", &["did you mean `red`?"]);
    desk(sides).refuses("run game.toml --set army.red=7", &["an army cannot be 7"]);
}

#[test]
fn one_bought_side_keeps_its_situation_and_two_keep_only_their_rules() {
    let desk = desk(
        "sides.red = { break_at = 0.5, surprised = true, strength = 2, groups.g = { unit = 'orc', count = 1 } }
        sides.blue.groups.g = { unit = 'orc', count = 1 }",
    );
    for (flags, is_surprised) in [("", true), ("--set army.blue.orc=1", false)] {
        let red = &desk.json(&format!("show game.toml --set army.red.glaive=3 {flags}"))["sides"]["red"];
        let found = json!([red["break_at"], red["surprised"] == true, red["groups"]["glaive"]["count"]]);
        assert_eq!(found, json!([0.5, is_surprised, 3]));
    }
}
