//! Traits in spreadsheets, overrides, `odds`, `show` and `sensitivity`.

use serde_json::{Value, json};

use crate::support::{Desk, assert_says, parse_csv};
use crate::workbook::{sheet, workbook};

const ARENA: &str = "
rules = 'dma'
roster = 'units.csv'
field = { width = 6, length = 6 }
sides.red.groups.foot = { unit = 'pike', count = 3 }
sides.blue.groups.riders = { unit = 'horse', count = 3 }
";
const UNITS: &str = "\
Name,Faction,Attack,Defence,Speed,Tags,Attack vs mounted,defence_vs.shot,Charge,Braces,Morale
pike,north,4,6,1,foot pike,1.5,0.75,,mounted,6
horse,south,6,6,2,mounted,,,3,,
";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("arena.toml", ARENA);
    desk.write("units.csv", UNITS);
    desk
}

fn units(desk: &Desk, flags: &str) -> Value {
    let shown = desk.json(&format!("show arena.toml {flags}"));
    assert_eq!(shown["warnings"], json!([]), "{flags}");
    shown["units"].clone()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-9, "{value} is not {expected}");
}

#[test]
fn a_table_trait_has_a_column_for_each_tag_however_it_is_headed() {
    let desk = desk();
    let read = units(&desk, "");
    let pike = ["tags", "attack_vs", "defence_vs", "braces"].map(|key| &read["pike"][key]);
    assert_eq!(json!(pike), json!([["foot", "pike"], ["mounted ×1.5"], ["shot ×0.75"], ["mounted"]]));
    for heading in ["attack_vs.mounted", "ATTACK VS. MOUNTED", "Attack (vs mounted)", "Attack vs mounted (x)"] {
        desk.write("units.csv", UNITS.replace("Attack vs mounted", heading));
        assert_eq!(units(&desk, ""), read, "{heading}");
    }
    desk.write("units.csv", UNITS.replace("Attack vs mounted", "Anticav"));
    assert_eq!(units(&desk, "--set roster_headings.Anticav=attack_vs.mounted"), read);
    desk.write("units.xlsx", workbook(&[("Units", "visible", sheet(UNITS, "", ""))]));
    assert_eq!(units(&desk, "--set roster=units.xlsx"), read);
}

#[test]
fn a_doubtful_trait_column_is_refused() {
    let desk = desk();
    for (old, new, phrase) in [
        ("Attack vs mounted", "Attack vs", "names no tag"),
        ("defence_vs.shot", "attack_vs.mounted", "two columns of `attack_vs.mounted`"),
        ("1.5", "+50%", "looks like a bonus"),
        ("1.5", "lots", "units.csv:2"),
    ] {
        desk.write("units.csv", UNITS.replace(old, new));
        desk.refuses("show arena.toml", &[phrase]);
    }
}

#[test]
fn a_written_roster_keeps_every_trait() {
    let desk = desk();
    let changes = "--set units.horse.attack_vs.foot=1.25 --set units.pike.tags=foot,mounted --set 'units.horse.tags=[\"heavy horse\"]'";
    let without_costs = |mut units: Value| {
        for unit in units.as_object_mut().unwrap().values_mut() {
            unit["cost"].take();
        }
        units
    };
    let expected = without_costs(units(&desk, changes));
    for file in ["priced.csv", "priced.toml"] {
        desk.ok(&format!("price arena.toml {changes} --budget 3 --runs 2 --write-roster {file}"));
        assert_eq!(without_costs(units(&desk, &format!("--set roster={file}"))), expected, "{file}");
    }
    assert!(desk.read("priced.csv").starts_with(UNITS.lines().next().unwrap()));
    assert_eq!(parse_csv(&desk.read("priced.csv"))[1]["attack_vs.foot"], "1.25");
}

#[test]
fn a_trait_can_be_set_and_varied_even_where_it_is_absent() {
    let desk = desk();
    let rows = desk.rows("sweep arena.toml --vary units.horse.attack_vs.pike=0,1 --runs 20");
    let has_killed = |value: &str| {
        rows.iter().any(|row| row["units.horse.attack_vs.pike"] == value && row["blue_kills_horse"] != "0")
    };
    assert_eq!(["0", "1"].map(has_killed), [false, true]);
}

#[test]
fn odds_give_the_duel_that_a_charge_begins() {
    let desk = desk();
    // Either hits with chance 1/2, so an even duel follows a miss. A charge hits with chance 18/24.
    let unbraced = "odds arena.toml horse pike --set 'units.pike.braces=[]'";
    assert_near(&desk.json(unbraced)["duel"]["attacker"], 0.5);
    let charging = desk.json(unbraced)["duel_charging"]["attacker"].as_f64().unwrap();
    assert!((0.75..=0.875).contains(&charging), "{charging}");
    // A braced pike strikes first, and cancels the charge.
    assert!(desk.json("odds arena.toml horse pike")["duel_charging"]["attacker"].as_f64().unwrap() < 0.5);
    assert_says(&desk.ok(unbraced), &["attacker charges", &format!("{:.2}%", 100.0 * charging)]);
}

#[test]
fn show_gives_traits_in_words() {
    assert_says(
        &desk().ok("show arena.toml"),
        &["pike: tags foot, pike; attack vs mounted ×1.5; defence vs shot ×0.75; braces mounted; morale 6\n"],
    );
}

#[test]
fn sensitivity_raises_a_multiplier_by_a_quarter_and_adds_no_trait() {
    let desk = desk();
    let result = desk.json("sensitivity arena.toml --runs 4");
    let find = |list: &str, path: &str| result[list].as_array().unwrap().iter().find(|it| it["path"] == path).unwrap();
    for (path, raised) in
        [("pike.attack_vs.mounted", 1.75), ("pike.defence_vs.shot", 1.0), ("horse.charge", 3.25), ("pike.morale", 7.0)]
    {
        assert_near(&find("stats", &format!("units.{path}"))["raised"], raised);
    }
    assert_eq!(find("left_out", "units.horse.morale")["why"], "absent");
    let ranked = desk.json("sensitivity arena.toml --house-rules --runs 2 --trajectories 2");
    assert_says(&ranked["ranking"].to_string(), &["units.pike.attack_vs.mounted"]);
}

#[test]
fn the_game_of_three_factions_uses_every_trait() {
    let shown = Desk::new().json("show factions");
    assert_eq!(shown["warnings"], json!([]));
    let traits =
        "tags attack_vs defence_vs charge braces damage strikes min_range reload ammunition splash morale leadership";
    for key in traits.split(' ') {
        let has_it = |unit: &Value| !unit[key].is_null() && unit[key] != json!([]);
        assert!(shown["units"].as_object().unwrap().values().any(has_it), "{key}");
    }
}

#[test]
fn a_tag_of_two_words_is_one_tag_with_or_without_a_comma() {
    let desk = Desk::new();
    desk.write("units.csv", "Name,Attack,Defence,Speed,Tags,Attack vs heavy armour\nP,4,4,1,foot,3\nK,4,4,3,\"mounted, heavy armour\",\nG,4,4,1,heavy armour,\n");
    desk.write("game.toml", "rules = 'dma'\nroster = 'units.csv'\nfield = { width = 9, length = 9 }");
    for target in ["K", "G"] {
        // 4 × 3 against 4.
        assert_eq!(desk.json(&format!("odds game.toml P {target}"))["strike"]["hit"], 0.75);
    }
}
