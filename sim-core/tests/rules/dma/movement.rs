use super::{relief, scene};
use crate::support::{assert_chance, battles, watch};

#[test]
fn a_unit_moves_its_speed_straight_ahead_and_stops_in_reach() {
    for (strikes_at_once, step) in [(true, 3), (false, 4)] {
        let changes = ["units.man.speed=3", &format!("constants.move_and_strike={strikes_at_once}")];
        for battle in battles(&scene(&["man 5 0"], &["straw 5 9"], &changes)) {
            assert_eq!(battle.track(0), [(0, 5, 0), (1, 5, 3), (2, 5, 6), (3, 5, 8)]);
            assert_eq!(battle.attacks(0), [(step, 1)]);
        }
    }
}

#[test]
fn a_diagonal_step_is_one_cell() {
    assert_eq!(watch(&scene(&["man 0 0"], &["straw 3 3"], &[]), 0).track(0), [(0, 0, 0), (1, 1, 1), (2, 2, 2)]);
}

#[test]
fn a_shooter_stops_once_it_is_in_range() {
    assert_eq!(watch(&scene(&["bow 5 0"], &["straw 5 9"], &["units.bow.speed=9"]), 0).track(0), [(0, 5, 0), (1, 5, 5)]);
}

#[test]
fn a_move_ends_on_a_cell_of_another_height() {
    let battle = watch(&scene(&["man 5 0"], &["straw 5 12"], &["units.man.speed=9", &relief(&[[0, 20, 3, 5, 1]])]), 0);
    assert_eq!(battle.track(0), [(0, 5, 0), (1, 5, 3), (2, 5, 6), (3, 5, 11)]);
}

#[test]
fn a_unit_makes_for_the_nearest_enemy() {
    assert!(
        battles(&scene(&["man 10 10"], &["straw 10 16", "straw 5 7"], &[]))
            .all(|battle| battle.attacks(0)[0] == (4, 2))
    );
}

#[test]
fn ties_favour_no_direction() {
    let scenario = scene(&["man 10 10"], &["straw 5 10", "straw 15 10", "straw 10 5", "straw 10 15"], &["max_steps=5"]);
    let mut first_targets = [0; 4];
    (0..4000).for_each(|run| first_targets[watch(&scenario, run).attacks(0)[0].1 as usize - 1] += 1);
    first_targets.into_iter().for_each(|count| assert_chance(count, 4000, 0.25, "a direction"));
}

#[test]
fn a_unit_takes_the_shortest_way_round_a_wall() {
    // The gap at [20, 10] is entered from [19, 9] and left for [19, 11]: 19 + 2 + 18 moves, the last of which ends in the blow.
    let scenario =
        scene(&["man 0 8"], &["straw 0 12"], &[&relief(&[[0, 19, 10, 10, 9]]), "constants.stalemate_steps=2"]);
    assert!(battles(&scenario).all(|battle| battle.ending() == (Some(0), "destroyed", 39)));
}

#[test]
fn a_soldier_finds_his_way_out_from_behind_friends_who_hold() {
    let cup = ["man 10 5", "post 3 6, count = 15", "post 3 5, count = 4, front = 1", "post 17 5, count = 4, front = 1"];
    assert!(battles(&scene(&cup, &["straw 10 12"], &[])).all(|battle| battle.outcome.winner == Some(0)));
}

#[test]
fn an_enemy_on_a_pillar_is_passed_over_for_one_in_reach() {
    let scenario = scene(&["man 5 5"], &["straw 5 7", "straw 18 18"], &[&relief(&[[5, 5, 7, 7, 9]])]);
    assert!(battles(&scenario).all(|battle| battle.attacks(0) == [(12, 2)]));
}

#[test]
fn a_shooter_walks_into_range_of_an_enemy_that_nobody_can_climb_to() {
    assert_eq!(watch(&scene(&["bow 5 0"], &["straw 5 10"], &[&relief(&[[5, 5, 10, 10, 9]])]), 0).attacks(0), [(6, 1)]);
}

#[test]
fn a_column_spreads_round_its_enemy() {
    for battle in
        battles(&scene(&["bow 10 8, count = 8, front = 1"], &["post 10 14"], &["units.bow.range=1", "max_steps=40"]))
    {
        assert!((0..8).all(|id| battle.attacks(id).last() == Some(&(40, 8))));
    }
}

#[test]
fn a_waiting_group_fights_but_does_not_move() {
    let battle = watch(&scene(&["man 5 5, wait = 70"], &["straw 5 6", "straw 5 9"], &[]), 0);
    assert_eq!((battle.attacks(0)[0], battle.track(0)[1]), ((1, 1), (71, 5, 6)));
}
