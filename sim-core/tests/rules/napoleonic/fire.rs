//! Fire by zones, and what status and morale count for.

use sim_core::{Attack, Condition, Event, Scenario};

use super::{DEADLY, STEADY, count, scene};
use crate::support::{assert_chance, battles, total, watch};

const RUNS: u64 = 4000;
const MUTE: &str = "orders = ['walk 0.1 x99']";

/// One turn of red's fire at a target `cm` before it.
fn volley(firer: &str, target: &str, cm: f64, changes: &[&str]) -> Scenario {
    let [(firer, own), (target, theirs)] = [firer, target]
        .map(|group| group.split_once(',').map_or((group, String::new()), |(unit, keys)| (unit, format!(",{keys}"))));
    let (red, blue) =
        (format!("{firer} 500 500, orders = ['fire']{own}"), format!("{target} 500 {}, {MUTE}{theirs}", 500.1 + cm));
    scene(&[&red], &[&blue], &[&["max_steps=1", STEADY], changes].concat())
}

#[test]
fn a_battalion_rolls_four_dice_that_hit_by_the_zone() {
    for (cm, chance) in
        [(7.0, 1.0 / 2.0), (7.1, 1.0 / 3.0), (15.0, 1.0 / 3.0), (22.0, 1.0 / 6.0), (29.0, 1.0 / 12.0), (29.1, 0.0)]
    {
        assert_chance(
            total(&volley("foot", "foot", cm, &[]), RUNS, "blue_lost"),
            4 * RUNS,
            chance,
            &format!("{cm} cm"),
        );
    }
}

#[test]
fn status_counts_for_fire_and_morale_does_not() {
    // Four dice times the status, to the nearest sixth.
    for (keys, sixths) in [("status = 'A'", 31), ("status = 'C', morale = 1", 24), ("status = 'F', morale = 6", 13)] {
        let hits = total(&volley(&format!("foot, {keys}"), "foot", 5.0, &DEADLY), RUNS, "blue_lost");
        assert_chance(hits - sixths / 6 * RUNS, RUNS, (sixths % 6) as f64 / 6.0, keys);
    }
}

#[test]
fn morale_counts_for_the_wavering_test_and_status_does_where_there_is_none() {
    // Four figures of sixteen take 2 from the roll, and it needs 9.
    for (keys, passes) in [
        ("status = 'A'", 30.0),
        ("status = 'F'", 6.0),
        ("status = 'F', morale = 6", 30.0),
        ("status = 'A', morale = 3", 15.0),
    ] {
        let scenario = volley("foot", &format!("foot, {keys}"), 5.0, &[DEADLY[0], "constants.steady_on=9"]);
        let is_steady = |battle: &crate::support::Battle| {
            battle.recovered(1, Condition::Wavering).is_some() && battle.became(1, Condition::Routing).is_none()
        };
        assert_chance(count(&scenario, RUNS, is_steady), RUNS, passes / 36.0, keys);
    }
}

#[test]
fn morale_counts_for_the_test_on_entering_a_melee() {
    // The attacker adds 1 to its morale, and needs 8. A column on the march gives no fire.
    for (keys, closes) in
        [("status = 'A', morale = 1", 26.0), ("status = 'F', morale = 3", 33.0), ("status = 'E'", 30.0)]
    {
        let red = format!("foot 500 500, orders = ['attack'], {keys}");
        let scenario = scene(&[&red], &[&format!("foot 506 505, formation = 'march', {MUTE}")], &["max_steps=1"]);
        assert_chance(count(&scenario, RUNS, |battle| !battle.attacks(0).is_empty()), RUNS, closes / 36.0, keys);
    }
}

#[test]
fn a_unit_fires_only_to_its_front_and_not_through_friends_or_woods() {
    let fires = |red: &[&str], changes: &[&str]| {
        let scenario = scene(red, &[&format!("foot 500 520, {MUTE}")], &[&["max_steps=1"], changes].concat());
        !watch(&scenario, 0).attacks(0).is_empty()
    };
    let firer = "foot 500 500, orders = ['fire']";
    assert!(
        fires(&[firer], &[]) && fires(&[firer, "foot 495 510, formation = 'dispersed', orders = ['walk 0.1']"], &[])
    );
    assert!(
        !fires(&[&format!("{firer}, facing = 'south'")], &[])
            && fires(&[&format!("{firer}, facing = 'south', formation = 'square'")], &[])
    );
    assert!(!fires(&[firer, "foot 500 510, orders = ['walk 0.1']"], &[]));
    assert!(!fires(&[firer], &["field.features=[{ kind = 'forest', x = [490, 520], y = [508, 512] }]"]));
}

#[test]
fn routers_count_as_dispersed_but_to_guns_as_cavalry_or_limbered_artillery() {
    // Blue's first unit breaks in turn 1. In turn 2 only the named kind of target can be hit at all.
    let is_hit = |runner: &str, firer: &str, mark: &str| {
        let marks = ["line", "column", "square", "dispersed", "cavalry", "battery", "limbered"];
        let weapon = if firer == "guns" { "guns" } else { "muskets" };
        let mut changes: Vec<_> = marks
            .iter()
            .map(|it| format!("constants.target.{it}.{weapon}={}", if *it == mark { 3 } else { 0 }))
            .collect();
        changes.extend(
            [
                "max_steps=2",
                "constants.closes_on=0",
                "constants.rout_pace=0.1",
                "constants.light_cavalry_shock=20",
                "constants.winner_hits_on=8",
            ]
            .map(str::to_owned),
        );
        let red = [
            &format!("{firer} 485 498, orders = ['walk 0.1', 'fire']"),
            "horse 500 500, orders = ['attack', 'withdraw']",
        ];
        let blue = [&format!("{runner}, {MUTE}"), "foot 900 900, algorithm = 'hold'"];
        let battle = watch(&scene(&red, &blue, &changes.iter().map(String::as_str).collect::<Vec<_>>()), 0);
        assert_eq!(battle.became(2, Condition::Routing), Some(1), "{runner}");
        battle.attacks(0) == [(2, 2)]
    };
    let (formed, open) = ("foot 500 515", "foot 488 515, formation = 'dispersed'");
    let (limbered, unlimbered) = ("guns 501 515, formation = 'limbered'", "guns 500 515");
    for (runner, to_guns) in [
        (formed, "cavalry"),
        (open, "dispersed"),
        (limbered, "limbered"),
        (unlimbered, "dispersed"),
        ("horse 500 515", "dispersed"),
    ] {
        assert!(is_hit(runner, "foot", "dispersed") && is_hit(runner, "guns", to_guns), "{runner}");
        assert!(
            !is_hit(runner, "foot", "cavalry") && (to_guns == "dispersed" || !is_hit(runner, "guns", "dispersed")),
            "{runner}"
        );
    }
}

#[test]
fn a_battery_loads_canister_within_its_range_unless_its_card_says_shot() {
    let ammunition = |cm, changes: &[&str]| {
        let battle = watch(&volley("guns", "foot", cm, changes), 0);
        battle
            .pick(|event| if let Event::Attacked { attack, .. } = *event { Some(attack) } else { None })
            .next()
            .map(|found| found.1)
    };
    assert_eq!(
        [40.0, 40.1, 120.1].map(|cm| ammunition(cm, &[])),
        [Some(Attack::Canister), Some(Attack::RoundShot), None]
    );
    assert_eq!(ammunition(10.0, &["sides.red.groups.a.orders=['fire shot']"]), Some(Attack::RoundShot));
}

#[test]
fn both_sides_fire_before_either_takes_its_losses() {
    let scenario =
        scene(&["foot 500 500, orders = ['fire']"], &["foot 500 505, orders = ['fire']"], &[DEADLY[0], "max_steps=1"]);
    assert!(battles(&scenario).all(|battle| [0, 1].map(|id| battle.lost(id, 1)) == [4, 4]));
}
