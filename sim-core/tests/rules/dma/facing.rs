//! Moving and striking in one turn, and blows from the side and the rear.

use sim_core::Attack::{Blow, Shot};
use sim_core::{Event, Position};

use super::neutral::{assert_hits_as, attack_kinds, scene};
use crate::support::{Battle, battles, watch};

const FACTORS: [&str; 2] = ["constants.side_factor=2", "constants.rear_factor=4"];

/// Where each blow of a unit fell.
fn places(battle: &Battle, id: u32) -> Vec<String> {
    let place = |event: &Event| match event {
        Event::Attacked { unit, place, .. } if unit.0 == id => Some(place.as_deref().unwrap_or("front").to_owned()),
        _ => None,
    };
    battle.pick(place).map(|(_, place)| place).collect()
}

#[test]
fn a_move_may_end_in_a_blow_or_a_shot() {
    let first_attack = |red, y: i32, changes: &[&str]| {
        attack_kinds(&watch(&scene(&[red], &[&format!("dummy 5 {y}")], changes), 0), 0)[0]
    };
    assert_eq!([7, 8, 9, 10, 12, 13].map(|y| first_attack("horse 5 5", y, &[]).0), [1, 1, 1, 2, 2, 3]);
    assert_eq!(first_attack("man 5 5, range = 4", 10, &[]), (1, Shot));
    assert_eq!(first_attack("horse 5 5", 7, &["constants.move_and_strike=false"]), (2, Blow));
}

#[test]
fn three_neighbours_are_in_front_two_at_the_sides_and_three_behind() {
    // The target, at [5, 5], faces south.
    for (place, attack, cells) in [
        ("front", 5.0, &["4 4", "5 4", "6 4"][..]),
        ("side", 10.0, &["4 5", "6 5"]),
        ("rear", 20.0, &["4 6", "5 6", "6 6"]),
    ] {
        for cell in cells {
            let scenario = scene(&[&format!("post {cell}")], &["dummy 5 5"], &FACTORS);
            assert_eq!(places(&watch(&scenario, 0), 0)[0], place, "{cell}");
            assert_hits_as(&scenario, Blow, attack, 5.0);
        }
    }
}

#[test]
fn facing_does_not_count_for_a_shot() {
    assert_hits_as(&scene(&["bow 5 9"], &["dummy 5 5"], &FACTORS), Shot, 5.0, 5.0);
}

#[test]
fn a_unit_turns_to_strike_unless_it_has_an_enemy_in_front() {
    for battle in battles(&scene(&["post 5 6"], &["post 5 5"], &["max_steps=3"])) {
        assert_eq!(places(&battle, 0)[1..], ["front", "front"]);
    }
    for battle in battles(&scene(&["post 5 6", "post 5 4"], &["post 5 5"], &["max_steps=3"])) {
        assert_eq!(places(&battle, 0), ["rear"; 3]);
        assert_eq!(battle.attacks(2), [(1, 1), (2, 1), (3, 1)]);
    }
}

#[test]
fn a_unit_faces_the_way_that_it_moves_or_comes_on() {
    let first_facing = |red| {
        let battle = watch(&scene(&["dummy 0 0", red], &["dummy 15 10"], &["max_steps=1"]), 0);
        battle.pick(|event| if let Event::Turned { facing, .. } = *event { Some(facing) } else { None }).next()
    };
    assert_eq!(first_facing("man 5 10"), Some((1, Position { x: 1, y: 0 })));
    assert_eq!(first_facing("post 20 3, from = 'east'"), Some((1, Position { x: -1, y: 0 })));
    assert_eq!(first_facing("post 5 10"), None);
}
