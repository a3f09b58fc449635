//! Troops count by their worth, and a harmless change costs an army nothing.

use std::collections::BTreeSet;

use sim_core::{Condition, Fate, Scenario};

use super::{DEADLY, action, count, scene};
use crate::support::{assert_chance, battles, watch};
use crate::tabletop::wins;

const RUNS: u64 = 1000;
/// Four standard errors of the difference between two counts of wins in `RUNS` even battles.
const CLEARLY: u64 = 90;

/// Red's first battalion routs in the first turn, beside its second.
fn rout_beside(runner: &str, neighbour: &str, changes: &[&str]) -> Scenario {
    let red = [
        &format!("foot 500 500, {runner}, orders = ['withdraw 0.01']"),
        &format!("foot 484 500, {neighbour}, orders = ['withdraw 0.01 x2']"),
    ];
    let blue = ["foot 505 505, orders = ['fire', 'withdraw 0.01']"];
    scene(&red.map(String::as_str), &blue, &[&[DEADLY[0], "constants.steady_on=30", "max_steps=2"], changes].concat())
}

#[test]
fn an_army_breaks_by_the_worth_of_those_who_have_run() {
    // Half of the heads are gone either way, but a fifth of the worth or four fifths.
    for (runner, neighbour, breaks) in [("status = 'F'", "status = 'C'", false), ("status = 'C'", "status = 'F'", true)]
    {
        let battle = watch(&rout_beside(runner, neighbour, &["constants.army_breaks_at=0.3", "max_steps=1"]), 0);
        assert_eq!((battle.became(0, Condition::Routing), battle.outcome.end == "broken"), (Some(1), breaks));
    }
}

#[test]
fn a_rout_shakes_a_neighbour_by_its_worth_against_his() {
    for (runner, chance) in [("status = 'F'", 0.25), ("status = 'C', figures = 8", 0.5), ("status = 'B'", 1.0)] {
        let scenario = rout_beside(runner, "status = 'C'", &[]);
        let shaken = count(&scenario, RUNS, |battle| battle.became(1, Condition::Wavering).is_some());
        assert_chance(shaken, RUNS, chance, runner);
    }
}

#[test]
fn a_generals_death_shakes_only_those_who_are_near() {
    let red = ["foot 500 500", "foot 500 493", "foot 500 470", "general 505 499"];
    let red = red.map(|group| format!("{group}, orders = ['withdraw 0.01']"));
    let changes = [DEADLY[0], "max_steps=1", "constants.general_dies_with_unit_on=2"];
    for battle in battles(&scene(&red.each_ref().map(String::as_str), &["foot 500 505, orders = ['fire']"], &changes)) {
        assert_eq!(battle.departures(Fate::Killed), [(1, 3)]);
        assert_eq!([1, 2].map(|id| battle.became(id, Condition::Wavering)), [Some(1), None]);
    }
}

fn red_wins(red: &[&str], blue: &[&str], changes: &[&str]) -> u64 {
    wins(&action(red, blue, &[&["field.length=220"], changes].concat()), 0..RUNS).0
}

#[test]
fn a_general_does_no_harm() {
    let army = ["foot, count = 3", "heavy, count = 2", "heavy", "general"];
    let [without, with] = [&army[..3], &army]
        .map(|red| red_wins(red, &["foot, count = 3, status = 'B'"], &["field.width=300", "sides.blue.strength=1.7"]));
    assert!(without > 3 * CLEARLY && with + CLEARLY > without, "{without} to {with}");
}

#[test]
fn a_sixth_battalion_or_a_mob_does_no_harm() {
    let blue = ["foot, count = 5", "heavy_guns, count = 2, status = 'D'"];
    let with = |more: &[&str]| {
        red_wins(&[&["foot, count = 5", "horse", "heavy_guns"], more].concat(), &blue, &["field.width=200"])
    };
    let [five, six, mob] = [&[][..], &["foot"], &["foot, count = 2, status = 'F', figures = 12"]].map(with);
    assert!(five > 2 * CLEARLY && six.min(mob) + CLEARLY > five, "{five}, {six} and {mob}");
}

#[test]
fn a_poor_battery_does_no_harm() {
    let army = ["foot, count = 11, status = 'B'", "guns, status = 'F', figures = 3"];
    let blue = ["foot, count = 6, status = 'E'", "guns, count = 2", "horse_guns"];
    let [without, with] = [&army[..1], &army].map(|red| red_wins(red, &blue, &[]));
    assert!(without > 2 * CLEARLY && with + CLEARLY > without, "{without} to {with}");
}

#[test]
fn the_length_of_the_table_hardly_matters() {
    let red = ["foot, count = 4, status = 'E'", "heavy, count = 2, status = 'D'", "foot, count = 3, figures = 12"];
    let wins = [220, 222, 224, 226]
        .map(|cm| red_wins(&red, &["foot, count = 5, status = 'B'"], &[&format!("field.length={cm}")]));
    assert!(
        wins.iter().all(|count| (CLEARLY..RUNS - CLEARLY).contains(count) && count.abs_diff(wins[0]) < CLEARLY),
        "{wins:?}"
    );
}

#[test]
fn splitting_a_group_changes_no_deployment() {
    let blue = ["foot, count = 5", "heavy, count = 2", "horse_guns"];
    let whole = action(&["foot, count = 6", "horse, count = 2", "guns"], &blue, &[]);
    let split = action(&["foot, count = 2", "foot, count = 4", "horse", "horse", "guns"], &blue, &[]);
    let places = |scenario: &Scenario, run| {
        let battle = watch(scenario, run);
        [0..6, 6..8, 8..9].map(|ids| ids.map(|id| battle.track(id)[0]).collect::<BTreeSet<_>>())
    };
    assert!((0..100).all(|run| places(&whole, run) == places(&split, run)));
}
