use sim_core::Fate;

use super::{scene, text};
use crate::support::{SEED, assert_chance, figure, total, try_compile, watch};

fn days(legs: &str, change: &str) -> u64 {
    let scenario = scene(&["man"], &["man"], &[&format!("sides.red.march=[{legs}]"), change]);
    figure(&scenario, &scenario.play(SEED, 0), "red_march_days")
}

/// Who starves in one day when hunger always kills.
fn starved(red: &[&str], terrain: &str, supply: &str) -> Vec<u32> {
    let march = format!("sides.red.march=[{{ terrain = '{terrain}', days = 1 }}]");
    let changes = [&march, &format!("sides.red.supply={supply}"), "constants.unsupplied_death=1", "units.bow.upkeep=3"];
    watch(&scene(red, &["man"], &changes), 0).departures(Fate::DiedOnMarch).into_iter().map(|(_, id)| id).collect()
}

#[test]
fn each_terrain_has_its_march_speed() {
    for (terrain, cells) in [("steppe", 140), ("forest", 110), ("desert", 110), ("swamp", 80), ("pass", 80)] {
        let leg = |cells| format!("{{ terrain = '{terrain}', cells = {cells} }}");
        assert_eq!([cells, cells + 1].map(|cells| days(&leg(cells), "name=x") > 100), [false, true], "{terrain}");
        assert_eq!(days(&leg(cells), "name=x"), 100, "{terrain}");
    }
}

#[test]
fn a_laden_army_is_slower_by_its_factor() {
    assert_eq!(days("{ terrain = 'desert', cells = 11 }", "constants.laden_speed=0.5"), 20);
}

#[test]
fn neighbouring_legs_of_one_terrain_are_rounded_once() {
    let [five, six, forest] =
        ["{ terrain = 'desert', cells = 5 }", "{ terrain = 'desert', cells = 6 }", "{ terrain = 'forest', days = 2 }"];
    assert_eq!(days(&format!("{five}, {six}, {forest}"), "name=x"), 10 + 2);
    assert_eq!(days(&format!("{five}, {forest}, {six}"), "name=x"), 5 + 2 + 6);
}

#[test]
fn mountains_are_refused_and_a_pass_is_suggested() {
    for change in ["field.terrain=mountains", "sides.red.march=[{ terrain = 'Mountain', cells = 1 }]"] {
        let error = try_compile(&text(&["man"], &["man"]), &[change]).err().unwrap();
        assert!(error.contains("cannot enter mountains") && error.contains("pass"), "{error}");
    }
}

#[test]
fn supply_feeds_the_army_first_and_then_the_units_in_order() {
    for terrain in ["steppe", "forest"] {
        assert_eq!(starved(&["man, count = 4"], terrain, "3"), [2, 3]);
        assert!(starved(&["man, count = 4"], terrain, "5").is_empty());
    }
}

#[test]
fn desert_and_swamp_cost_each_unit_and_the_army_one_more() {
    for terrain in ["desert", "swamp"] {
        assert_eq!(starved(&["man, count = 4"], terrain, "9.99"), [3]);
        assert!(starved(&["man, count = 4"], terrain, "10").is_empty());
    }
}

#[test]
fn one_that_cannot_be_fed_in_full_takes_nothing() {
    assert_eq!(starved(&["bow", "man, count = 2"], "steppe", "3"), [0]);
}

#[test]
fn a_pass_is_one_roll_a_day_whether_fed_or_not() {
    for supply in ["sides.red.supply=1000", "sides.red.supply=0"] {
        let changes = ["sides.red.march=[{ terrain = 'pass', days = 4 }]", supply, "max_steps=1"];
        let lost = total(&scene(&["man, count = 20"], &["man"], &changes), 2000, "red_march_lost");
        assert_chance(lost, 20 * 2000, 1.0 - 0.95_f64.powi(4), supply);
    }
}

#[test]
fn the_dead_leave_gaps_in_the_deployment() {
    let changes = ["sides.red.march=[{ terrain = 'pass', days = 1 }]", "constants.unsupplied_death=0.5"];
    let battle = watch(&scene(&["man 0 0, count = 20"], &["man"], &changes), 0);
    let dead: Vec<_> = battle.departures(Fate::DiedOnMarch).into_iter().map(|(_, id)| id).collect();
    assert!((1..20).contains(&dead.len()));
    for id in 0..20 {
        assert_eq!(battle.track(id).first().copied(), (!dead.contains(&id)).then_some((0, id as i32, 0)));
    }
}
