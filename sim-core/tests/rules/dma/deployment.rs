use std::collections::BTreeSet;

use sim_core::Scenario;

use super::{scene, text};
use crate::support::{SEED, assert_chance, figure, total, try_compile, warnings, watch};

fn places(scenario: &Scenario, units: u32) -> Vec<(i32, i32)> {
    let battle = watch(scenario, 0);
    (0..units).map(|id| battle.track(id)[0]).map(|(_, x, y)| (x, y)).collect()
}

#[test]
fn further_ranks_stand_toward_the_own_edge_and_a_short_one_is_centred() {
    let scenario = scene(&["man 4 5, count = 4, front = 3"], &["man 19 15, count = 3"], &[]);
    assert_eq!(places(&scenario, 7), [(4, 5), (5, 5), (6, 5), (5, 4), (19, 15), (20, 15), (19, 16)]);
}

#[test]
fn groups_without_a_place_are_centred_near_their_edge_with_shooters_behind() {
    for concerted in ["constants.concerted=true", "constants.concerted=false"] {
        let scenario = scene(
            &["bow, hits = 1", "man, count = 3"],
            &["bow, hits = 1", "man"],
            &["sides.red.edge=north", concerted],
        );
        assert_eq!(places(&scenario, 6), [(10, 19), (9, 18), (10, 18), (11, 18), (10, 1), (10, 2)], "{concerted}");
    }
}

#[test]
fn groups_without_a_place_keep_clear_of_those_with_one() {
    // A unit takes the nearest free cell that is not ahead of it.
    for concerted in ["sides.red.concerted=true", "sides.red.concerted=false"] {
        assert_eq!(places(&scene(&["man, hits = 10000", "post 10 1"], &["man"], &[concerted]), 2), [(9, 1), (10, 1)]);
    }
}

#[test]
fn a_group_that_starts_off_the_field_or_has_no_room_is_refused() {
    for concerted in ["constants.concerted=true", "constants.concerted=false"] {
        for (red, cause) in [
            ("man 21 5", "off the field"),
            ("man, count = 441", "no room"),
            ("man, count = 22, front = 22", "a front of 22 on a field 21 wide"),
        ] {
            let error = try_compile(&text(&[red], &["man 6 5"]), &[concerted]).err().unwrap();
            assert!(error.contains(cause), "{error}");
        }
    }
}

#[test]
fn units_that_overlap_or_overhang_stand_nearby_and_a_front_rank_that_moves_earns_a_warning() {
    for (red, expected, is_warned) in [
        ("man 5 5, count = 2", &[(5, 5), (6, 5), (7, 5)][..], true),
        ("man 19 5, count = 3, front = 3", &[(19, 5), (20, 5), (18, 5), (6, 5)], true),
        ("man 0 0, count = 3, front = 2", &[(0, 0), (1, 0), (2, 0), (6, 5)], false),
    ] {
        let scenario = scene(&[red], &["man 6 5"], &[]);
        assert_eq!(places(&scenario, expected.len() as u32), expected);
        assert_eq!(warnings(&scenario).contains("the front rank of group `a`"), is_warned, "{red}");
    }
}

#[test]
fn a_budget_is_right_on_average() {
    let scenario = scene(&["man, budget = 10"], &["cart"], &["units.man.cost=3.2"]);
    assert_chance(total(&scenario, 8000, "red_start") - 3 * 8000, 8000, 0.125, "a fourth man");
}

#[test]
fn fractional_costs_are_kept_exactly() {
    let scenario = scene(&["man"], &["straw, budget = 0.3"], &["units.straw.cost=0.1"]);
    let denominator = scenario.columns().iter().find(|column| column.name == "blue_cost_lost").unwrap().denominator;
    assert_eq!(total(&scenario, 100, "blue_start"), 300);
    assert_eq!(figure(&scenario, &scenario.play(SEED, 0), "blue_cost_lost") * 10, 3 * denominator);
}

#[test]
fn strength_multiplies_every_group_and_is_right_on_average() {
    let red = ["man 0 5, count = 10", "bow 0 2, count = 3"];
    let scenario = scene(&red, &["post 10 18"], &["sides.red.strength=1.2", "max_steps=1"]);
    assert_eq!(total(&scenario, 2000, "red_start_man"), 12 * 2000);
    assert_chance(total(&scenario, 2000, "red_start_bow") - 3 * 2000, 2000, 0.6, "a fourth bow");
}

#[test]
fn a_group_that_grows_makes_room_and_leaves_the_others_their_front() {
    let red = ["man 8 5, count = 40, front = 5", "bow 8 3, count = 5"];
    let scenario = scene(&red, &["post 10 18"], &["max_steps=1"]);
    let places = places(&scenario, 45);
    assert_eq!(places.iter().collect::<BTreeSet<_>>().len(), 45);
    assert_eq!(places[40..], [(8, 3), (9, 3), (10, 3), (11, 3), (12, 3)]);
    assert!(places.iter().all(|&(_, y)| y <= 5) && warnings(&scenario).is_empty());
}
