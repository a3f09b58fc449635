use sim_core::Scenario;

use super::{scene, text};
use crate::support::{SEED, assert_chance, figure, total, try_compile, watch};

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
    let scenario = scene(&["bow", "man, count = 3"], &["bow", "man"], &["sides.red.edge=north"]);
    assert_eq!(places(&scenario, 6), [(10, 19), (9, 18), (10, 18), (11, 18), (10, 1), (10, 2)]);
}

#[test]
fn groups_without_a_place_keep_clear_of_those_with_one() {
    assert_eq!(places(&scene(&["man", "post 10 1"], &["man"], &[]), 2), [(10, 2), (10, 1)]);
}

#[test]
fn overlaps_and_overhangs_are_refused() {
    for (red, cause) in [
        ("man 5 5, count = 2", "overlaps group `a` of `red` at [6, 5]"),
        ("man 21 5", "off the field"),
        ("man 19 5, count = 3, front = 3", "would reach [21, 5]"),
        ("man 0 0, count = 3, front = 2", "would reach [0, -1]"),
        ("man, count = 441", "no room"),
    ] {
        let error = try_compile(&text(&[red], &["man 6 5"]), &[]).err().unwrap();
        assert!(error.contains(cause), "{error}");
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
