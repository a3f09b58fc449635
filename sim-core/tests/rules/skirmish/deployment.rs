//! How many figures take the field, and where they stand.

use sim_core::Scenario;

use super::scene;
use crate::support::{assert_chance, total, warnings};

#[test]
fn a_sides_strength_multiplies_its_groups_and_the_dice_round_them() {
    let scenario = scene(&["sword"], &["a, count = 10"], &["a"], &["sides.red.strength=1.13", "max_steps=1"]);
    assert_chance(total(&scenario, 1000, "red_start") - 11_000, 1000, 0.3, "a twelfth man");
}

fn assert_all_stand_clear(scenario: &Scenario, count: usize) {
    let places: Vec<_> = scenario.briefing().deployment.into_iter().map(|placed| placed.at).collect();
    assert_eq!(places.len(), count);
    for (index, one) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| (one.x - other.x).pow(2) + (one.y - other.y).pow(2) >= 40 * 40));
    }
}

#[test]
fn groups_that_grow_make_room_for_each_other() {
    let red = ["a 4 3, count = 60, front = 6", "a 4 2.5, count = 60, front = 6"];
    assert_all_stand_clear(&scene(&["sword"], &red, &["a"], &[]), 121);
}

#[test]
fn the_most_figures_that_a_side_may_have_can_be_deployed() {
    let army = ["a, count = 1500", "b, count = 500"];
    let scenario = scene(&["sword", "bow"], &army, &army, &[]);
    assert_all_stand_clear(&scenario, 4000);
    assert!(warnings(&scenario).contains("widened"));
}
