//! `matchups`, and `price` on the same unit types.

use serde_json::{Value, json};

use crate::support::Desk;

const ROSTER: &str = "
    rules = 'dma'
    field = { width = 16, length = 16 }
    [units]
    spear = { attack = 5, defence = 5, speed = 1, hits = 2, cost = 10 }
    twin = { attack = 5, defence = 5, speed = 1, hits = 2, cost = 14 }
    guard = { attack = 8, defence = 8, speed = 1, hits = 2, cost = 11 }
    bow = { attack = 1, melee_attack = 3, defence = 3, speed = 1, hits = 2, range = 5, cost = 12 }
    cart = { attack = 0, defence = 9, speed = 1, cost = 10 }
";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("units.toml", ROSTER);
    desk
}

fn float(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn matchups_name_the_dominant_and_the_dominated() {
    let result = desk().json("matchups units.toml --budget 200 --runs 200");
    assert_eq!(json!([result["dominant"], result["dominated"], result["cycles"]]), json!([["guard"], ["cart"], []]));
    assert_eq!(result["equilibrium"]["guard"]["estimate"], 1.0);
    assert!(
        (float(&result["matrix"]["bow"]["spear"]["score"]) + float(&result["matrix"]["spear"]["bow"]["score"]) - 1.0)
            .abs()
            < 1e-12
    );
}

#[test]
fn matchups_play_both_edges_and_vary_the_budget() {
    // The hill is in the south, so twins are even only over both edges.
    let flags = "--units spear,twin --budget 100 --set units.twin.cost=10 --set 'field.relief=[{x=[0,15],y=[0,7],height=3}]' --runs 800";
    let (desk, line) = (desk(), format!("matchups units.toml {flags}"));
    assert!((float(&desk.json(&line)["matrix"]["spear"]["twin"]["score"]) - 0.5).abs() < 0.07);
    let rows = desk.rows(&line);
    assert!(rows.iter().filter(|row| row["winner"] == "red").count() * 10 > rows.len() * 7);
    let sizes: std::collections::BTreeSet<_> =
        rows.iter().map(|row| row["first_start"].parse::<u32>().unwrap()).collect();
    assert_eq!(Vec::from_iter(sizes), [8, 9, 10, 11, 12]);
}

#[test]
fn matchups_find_a_counter_cycle() {
    // Each is armoured all over, and has a weapon that pierces just one other.
    let desk = Desk::new();
    let mut text = "rules = 'skirmish'\nfield.length = 4\n".to_owned();
    for (name, armour, pierces) in
        [("rock", "leather", "mail"), ("scissors", "mail", "helmet"), ("paper", "closed_helmet", "leather")]
    {
        text += &format!("units.{name} = {{ gear = ['{name}', '{armour}'], cost = 1 }}\n");
        text += &format!("constants.gear.{name} = {{ like = 'knife', blow_pierces.{pierces} = true }}\n");
        text += &format!("constants.gear.{armour}.covers = {{ head = 6, neck = 6, torso = 6, arm = 6, leg = 6 }}\n");
    }
    desk.write("cycle.toml", text);
    let result = desk.json("matchups cycle.toml --budget 6 --runs 60");
    assert_eq!(result["cycles"], json!([["rock", "scissors", "paper"]]));
    assert!(
        ["rock", "paper", "scissors"]
            .iter()
            .all(|&unit| (float(&result["equilibrium"][unit]["estimate"]) - 1.0 / 3.0).abs() < 0.05)
    );
    let prices = desk.json("price cycle.toml --budget 6 --runs 60");
    let has_no_sure_price = |unit: &Value| unit["status"] == "unpriceable" || unit["status"] == "plateau";
    assert!(prices["units"].as_object().unwrap().values().all(has_no_sure_price));
}

#[test]
fn twins_get_the_same_price_whatever_they_start_from_and_a_cart_gets_none() {
    let desk = desk();
    // A sturdy cart that keeps up with the army would be worth a little as a shield.
    let line = "price units.toml --budget 300 --runs 400 --set units.cart.speed=0 --set units.cart.defence=1";
    let prices = |flags: &str| desk.json(&format!("{line} {flags}"))["units"].clone();
    let found = prices("--write-roster fair.csv");
    assert_eq!(
        json!([found["spear"]["fair_cost"], found["cart"]["status"], found["cart"]["fair_cost"]]),
        json!([10.0, "unpriceable", null])
    );
    assert!((float(&found["twin"]["fair_cost"]) / 10.0 - 1.0).abs() < 0.05, "{found}");
    for other in [prices("--seed 1 --set units.guard.cost=22"), prices("--seed 2 --set units.bow.cost=6")] {
        assert!(
            ["twin", "guard", "bow"].iter().all(|&unit| (float(&other[unit]["fair_cost"])
                / float(&found[unit]["fair_cost"])
                - 1.0)
                .abs()
                < 0.1)
        );
    }
    for unit in ["spear", "twin", "guard", "bow"].map(|unit| &found[unit]) {
        assert!(float(&unit["low"]) <= float(&unit["fair_cost"]) && float(&unit["fair_cost"]) <= float(&unit["high"]));
        assert!((float(&unit["after"]["score"]) - 0.5).abs() < 0.07, "{unit}");
    }
    desk.write("fair.toml", "rules = 'dma'\nroster = 'fair.csv'\nfield = { width = 9, length = 9 }\nsides.a.groups.g = { unit = 'bow', count = 1 }\nsides.b.groups.g = { unit = 'bow', count = 1 }");
    let written = &desk.json("show fair.toml")["units"];
    assert_eq!(
        [float(&written["bow"]["cost"]), float(&written["bow"]["range"]), float(&written["cart"]["cost"])],
        [float(&found["bow"]["fair_cost"]), 5.0, 10.0]
    );
}

#[test]
fn bad_requests_are_refused() {
    let desk = desk();
    desk.refuses("matchups units.toml --budget 0", &["--budget 0"]);
    desk.refuses("matchups units.toml --budget 1e9", &["more than the scenario allows"]);
    desk.refuses("matchups units.toml --budget 100 --units spear,bwo", &["did you mean `bow`?"]);
    desk.refuses("matchups units.toml --budget 100 --units spear", &["from 2"]);
    desk.refuses("price units.toml --budget 100 --anchor cart", &["cannot anchor"]);
    desk.refuses("price units.toml --budget 100 --write-roster units.toml", &["already"]);
}
