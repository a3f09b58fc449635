//! A general's move, his help and his death.

use sim_core::{Condition, Fate};

use super::{DEADLY, STEADY, count, drill, refusal, scene};
use crate::support::{Battle, assert_chance, battles};

const RUNS: u64 = 6000;

fn is_killed(general: u32) -> impl Fn(&Battle) -> bool {
    move |battle| battle.departures(Fate::Killed).iter().any(|&(_, id)| id == general)
}

/// Blue takes exactly `figures` from red's battalion in one turn. Its rear is at y = 499.4, and a general's centre 0.3 behind his `at`.
fn under_fire(figures: u32, generals: &[&str], changes: &[&str]) -> sim_core::Scenario {
    let red = [&["foot 500 500, orders = ['withdraw 0.01']"], generals].concat();
    let blue = format!("foot 500 505, figures = {}, orders = ['fire']", 4 * figures);
    scene(&red, &[&blue], &[&[DEADLY[0], "max_steps=1"], changes].concat())
}

#[test]
fn a_general_moves_50_cm_and_40_across_obstacles() {
    let strides = |changes: &[&str]| {
        let scenario = scene(
            &["general 500 500, orders = ['walk']", "foot 5 5"],
            &[super::FAR_OFF],
            &[&["max_steps=1"], changes].concat(),
        );
        crate::support::watch(&scenario, 0).strides(0)
    };
    assert_eq!(strides(&[]), [(1, 0, 500)]);
    assert_eq!(strides(&["field.features=[{ kind = 'stream', x = [0, 1000], y = [520, 522] }]"]), [(1, 0, 400)]);
    assert_eq!(drill("general 500 500", 1, &[]).ending(), (Some(1), "destroyed", 0));
}

#[test]
fn a_general_with_a_unit_dies_on_two_dice_and_its_losses() {
    for (figures, deaths) in [(1, 10.0), (2, 15.0), (3, 21.0), (7, 35.0), (8, 36.0)] {
        let scenario = under_fire(figures, &["general 505 499, algorithm = 'hold'"], &[]);
        assert_chance(count(&scenario, RUNS, is_killed(1)), RUNS, deaths / 36.0, &format!("{figures} figures"));
    }
}

#[test]
fn the_danger_reaches_5_cm_and_no_farther() {
    let dies =
        |y: f64| count(&under_fire(8, &[&format!("general 505 {y}, algorithm = 'hold'")], &[]), 40, is_killed(1));
    assert_eq!([dies(494.7), dies(494.6)], [40, 0]);
}

#[test]
fn he_rolls_once_for_each_unit_on_its_total_losses() {
    // Two units lose two figures each: one to each of two firers, and one to a single firer.
    let red = [
        "foot 490 500, orders = ['withdraw 0.01']",
        "foot 505 500, orders = ['withdraw 0.01']",
        "general 503 499, algorithm = 'hold'",
    ];
    let blue = [
        "foot 490 505, figures = 4, orders = ['fire']",
        "foot 495 505, figures = 4, orders = ['fire']",
        "foot 510 505, figures = 8, orders = ['fire']",
    ];
    let scenario = scene(&red, &blue, &[DEADLY[0], "max_steps=1"]);
    assert_chance(count(&scenario, RUNS, is_killed(2)), RUNS, 1.0 - (21.0_f64 / 36.0).powi(2), "two rolls");
}

#[test]
fn it_is_where_he_stands_at_the_moment_of_the_loss_that_counts() {
    // The attack loses eight figures beside him, and is thrown back out of his reach before he rolls.
    let red = ["foot 500 490, orders = ['attack']", "general 505 503, algorithm = 'hold'"];
    let changes =
        [DEADLY[0], "max_steps=1", "constants.closing_fire=2", "constants.closes_on=30", "constants.foot_recoil_cm=20"];
    assert!(
        battles(&scene(&red, &["foot 500 502, orders = ['withdraw 0.01']"], &changes)).all(|battle| is_killed(1)(
            &battle
        ) && battle
            .strides(0)[0]
            .2
            < 0)
    );
}

#[test]
fn a_general_helps_only_his_own_wavering_troops_and_only_from_beside_them() {
    // Two figures of sixteen take 1 from morale 4, so it passes on 6, or on 4 with his help.
    let passes = |generals: &[&str]| {
        let scenario = under_fire(2, generals, &["constants.general_dies_with_unit_on=120"]);
        count(&scenario, RUNS, |battle| {
            battle.recovered(0, Condition::Wavering).is_some() && battle.became(0, Condition::Routing).is_none()
        })
    };
    let (near, far) = ("general 505 497, algorithm = 'hold'", "general 505 480, algorithm = 'hold'");
    assert_chance(passes(&[near]), RUNS, 33.0 / 36.0, "his own");
    assert_chance(passes(&[far]), RUNS, 26.0 / 36.0, "too far");
    assert_chance(passes(&[near, &format!("{far}, commands = ['a']")]), RUNS, 26.0 / 36.0, "another's");
    assert_chance(passes(&["general 505 480, orders = ['walk 17']"]), RUNS, 33.0 / 36.0, "at the end of the turn");
    assert_chance(passes(&["general 505 497, orders = ['retreat']"]), RUNS, 26.0 / 36.0, "only at its start");
    let rivals = ["foot 9 9", "general 50 9, commands = ['a']", "general 60 9, commands = ['a']"];
    assert!(refusal(&rivals, &[]).contains("two generals"));
}

fn aimed_at(firer: &str, cm: f64, others: &[&str], changes: &[&str]) -> sim_core::Scenario {
    let general = format!("general 503 {}, algorithm = 'hold'", 500.0 + cm);
    let blue = [&[general.as_str(), super::FAR_OFF], others].concat();
    scene(&[&format!("{firer}, aims_at_generals = true")], &blue, &[&["max_steps=1", STEADY], changes].concat())
}

#[test]
fn an_aimed_hit_kills_a_general_on_9_or_under_canister_on_8() {
    let deaths = |firer, cm| count(&aimed_at(firer, cm, &[], &[]), 4 * RUNS, is_killed(1));
    assert_chance(deaths("foot 500 500, orders = ['fire']", 5.0), 4 * RUNS, 1.0 / 2.0 * 10.0 / 36.0, "muskets");
    assert_chance(deaths("guns 500 500, orders = ['fire shot']", 5.0), 4 * RUNS, 1.0 / 3.0 * 10.0 / 36.0, "shot");
    assert_chance(deaths("guns 500 500, orders = ['fire']", 5.0), 4 * RUNS, 2.0 / 3.0 * 15.0 / 36.0, "canister");
}

#[test]
fn he_can_be_aimed_at_to_the_end_of_the_third_zone_of_the_weapon_or_ammunition() {
    for (firer, end) in [
        ("foot 500 500, orders = ['fire']", 22.0),
        ("guns 500 500, orders = ['fire canister']", 30.0),
        ("guns 500 500, orders = ['fire shot']", 90.0),
    ] {
        let is_aimed_at = |cm| count(&aimed_at(firer, cm, &[], &[]), 1, |battle| battle.attacks(0) == [(1, 1)]) == 1;
        assert!(is_aimed_at(end) && !is_aimed_at(end + 0.1), "{firer}");
    }
}

#[test]
fn the_firer_gives_up_one_of_its_rolls_to_aim() {
    let scenario =
        aimed_at("foot 500 500, orders = ['fire']", 14.0, &["foot 500 505, orders = ['withdraw 0.01']"], &DEADLY);
    assert!(battles(&scenario).all(|battle| battle.attacks(0) == [(1, 1), (1, 3)] && battle.lost(3, 1) == 3));
}
