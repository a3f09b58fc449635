//! What weakens troops, and what that does to them.

use sim_core::Condition;

use super::{STEADY, drill, scene};
use crate::support::total;

fn weakened_in(group: &str, orders: &str) -> Option<u32> {
    let limbered = if group.ends_with("guns") { "formation = 'limbered'," } else { "" };
    let (unit, keys) = group.split_once(',').map_or((group, String::new()), |(unit, keys)| (unit, format!("{keys},")));
    drill(&format!("{unit} 100 20, {limbered}{keys} orders = [{orders}, 'stand x40']"), 40, &[])
        .became(0, Condition::Weakened)
}

#[test]
fn each_arm_is_weakened_by_its_turns_of_fast_movement_and_not_by_one_fewer() {
    for (arm, turns) in
        [("foot", 12), ("heavy", 15), ("horse", 20), ("guns", 10), ("horse_guns", 10), ("heavy_guns", 7)]
    {
        assert_eq!(weakened_in(arm, &format!("'quick x{turns}'")), Some(turns), "{arm}");
        assert_eq!(weakened_in(arm, &format!("'quick x{}', 'walk x9'", turns - 1)), None, "{arm}");
    }
}

#[test]
fn a_regular_attack_counts_as_two_turns_and_an_irregular_one_as_three() {
    for (group, attacks, rest) in [
        ("foot", 5, 2),
        ("heavy", 7, 1),
        ("horse", 9, 2),
        ("horse, formation = 'dispersed'", 6, 2),
        ("foot, formation = 'dispersed'", 5, 2),
    ] {
        let orders = |quick: u32| format!("'attack x{attacks}'{}", ", 'quick'".repeat(quick as usize));
        assert_eq!(
            [weakened_in(group, &orders(rest - 1)), weakened_in(group, &orders(rest))],
            [None, Some(attacks + rest)],
            "{group}"
        );
    }
}

#[test]
fn artillery_counts_parts_of_a_turn_pro_rata_and_infantry_counts_them_whole() {
    assert_eq!(weakened_in("horse_guns", "'quick 20 x19'"), None);
    assert_eq!(weakened_in("horse_guns", "'quick 20 x20'"), Some(20));
    assert_eq!(weakened_in("foot", "'quick 1 x12'"), Some(12));
}

#[test]
fn weakened_troops_move_a_quarter_slower_from_then_on() {
    let strides = drill("horse 100 20, orders = ['quick x21', 'stand x9', 'walk', 'attack']", 32, &[]).strides(0);
    assert_eq!(strides[19..], [(20, 0, 400), (21, 0, 300), (31, 0, 150), (32, 0, 360)]);
}

#[test]
fn weakening_does_not_affect_the_fire_of_horse_artillery_but_does_that_of_foot() {
    let hits = |arm: &str| {
        let red = format!("{arm} 500 500, formation = 'limbered', orders = ['quick', 'line', 'fire']");
        let changes = [
            "constants.light_artillery_tires_after=1",
            "constants.fire.light_canister.zone_1_hits_on=1",
            "constants.pace.foot_artillery.quick_cm=40",
            STEADY,
            "max_steps=3",
        ];
        total(&scene(&[&red], &["foot 495 543, orders = ['withdraw 0.01 x3']"], &changes), 10, "blue_lost")
    };
    assert_eq!([hits("horse_guns"), hits("guns")], [40, 30]);
}
