//! `defend`, and the orders of a plan.

use sim_core::{Condition, Event, Fate};

use super::{ALL_MISS, only, scene, with};
use crate::support::{Battle, assert_chance, battles, figure, watch};
use crate::tabletop::ground;

const FAR_OFF: &str = "a 9 13, algorithm = 'hold'";

fn last_place(battle: &Battle, id: u32) -> (i32, i32) {
    battle.track(id).last().map(|&(_, x, y)| (x, y)).unwrap()
}

#[test]
fn a_defender_helps_a_neighbour_but_not_a_friend_far_off_and_one_who_holds_helps_nobody() {
    for (algorithm, x, helps) in [("defend", 6, true), ("defend", 8, false), ("hold", 6, false)] {
        let blue = ["a 5 7.1, algorithm = 'hold'", &format!("a {x} 7.1, algorithm = '{algorithm}'")];
        let changes = with(&ALL_MISS, &["max_steps=6"]);
        for battle in battles(&scene(&["sword"], &["a 5 6.9, algorithm = 'hold'"], &blue, &changes)) {
            assert_eq!((!battle.attacks(2).is_empty(), battle.track(2).len() > 1), (helps, helps), "{algorithm} {x}");
        }
    }
}

#[test]
fn a_defender_goes_back_to_his_post() {
    let changes = only("head", Some("killed"));
    let red = ["b 5 6.9, algorithm = 'hold'", "b 1 1, algorithm = 'hold'"];
    let blue = ["b 5 7.1, algorithm = 'hold'", "a 6 7.1, algorithm = 'defend'"];
    let battle = watch(&scene(&["sword", ""], &red, &blue, &with(&changes, &[])), 0);
    assert_eq!((battle.attacks(3), last_place(&battle, 3)), (vec![(2, 0)], (1200, 1420)));
}

#[test]
fn a_man_from_the_second_rank_takes_the_post_of_one_who_falls() {
    let changes = only("head", Some("killed"));
    let blue = ["b 5 8, count = 2, front = 1, algorithm = 'defend'"];
    let changes = with(&changes, &["max_steps=2"]);
    let battle = watch(&scene(&["bow", ""], &["a 5 5, algorithm = 'hold'"], &blue, &changes), 0);
    assert_eq!((battle.departures(Fate::Killed), last_place(&battle, 2)), (vec![(1, 1)], (1000, 1600)));
}

#[test]
fn a_group_goes_round_by_a_ford_to_seize_a_place_and_stays_there() {
    let river = ground(&[("river", [0.0, 10.0, 4.0, 5.0]), ("ford", [0.0, 1.0, 4.0, 5.0])]);
    let scenario = scene(&["sword"], &["a 8 1, count = 3, plan = [{ do = 'go 5,7' }]"], &[FAR_OFF], &[&river]);
    for battle in battles(&scenario) {
        assert_eq!([0, 1, 2].map(|id| last_place(&battle, id)), [(950, 1400), (1000, 1400), (1050, 1400)]);
    }
}

#[test]
fn a_recalled_group_leaves_over_its_own_edge_and_is_not_lost() {
    let red = ["a 5 1, count = 3, plan = [{ when = 'step 5', do = 'withdraw' }]"];
    let scenario = scene(&["sword"], &red, &[FAR_OFF], &["sides.red.concerted=false"]);
    let battle = watch(&scenario, 0);
    // It goes 2 steps in each of turns 1 and 3, and so has nearly 5 to go back.
    assert_eq!((battle.ending(), battle.departures(Fate::Withdrew).len()), ((Some(1), "withdrew", 9), 3));
    assert_eq!(["red_left", "red_lost"].map(|name| figure(&scenario, &battle.outcome, name)), [3, 0]);
}

#[test]
fn a_feigned_flight_draws_half_of_those_who_defend_and_none_who_hold() {
    let feint =
        "a 5 6, plan = [{ when = 'enemy within 3', do = 'feign' }, { when = 'blue.a advances', do = 'advance' }]";
    for (algorithm, chance) in [("defend", 0.5), ("hold", 0.0)] {
        let changes = with(&ALL_MISS, &["max_steps=12"]);
        let blue = format!("a 5 7.5, algorithm = '{algorithm}'");
        let scenario = scene(&["sword"], &[feint], &[&blue], &changes);
        let mut drawn = 0;
        for battle in (0..400).map(|run| watch(&scenario, run)) {
            let is_turning = |event: &Event| matches!(event, Event::Recovered { condition: Condition::Routing, .. });
            let has_followed = battle.track(1).len() > 1;
            assert_eq!(battle.events.iter().any(|(_, event)| is_turning(event)), has_followed);
            drawn += u64::from(has_followed);
        }
        assert_chance(drawn, 400, chance, algorithm);
    }
}

#[test]
fn a_reserve_comes_up_once_the_front_is_engaged() {
    let reserve = "a 5 2, algorithm = 'hold', plan = [{ when = 'red.a is engaged', do = 'advance' }]";
    let changes = with(&ALL_MISS, &["max_steps=30"]);
    let battle = watch(&scene(&["sword"], &["a 5 5, algorithm = 'hold'", reserve], &["a 5 12"], &changes), 0);
    assert_eq!(battle.track(1)[1].0, battle.attacks(2)[0].0 + 1);
    assert!(!battle.attacks(1).is_empty());
}

#[test]
fn a_group_reaches_each_waypoint_in_turn() {
    let red = ["a 5 1, plan = [{ do = 'go 1,4' }, { do = 'go 1,10' }, { do = 'advance' }]"];
    let battle = watch(&scene(&["sword"], &red, &[FAR_OFF], &[]), 0);
    // The legs are 5 and 6 steps long, and so take three of red's turns each.
    let track = battle.track(0);
    assert!(track.contains(&(5, 200, 800)) && track.contains(&(11, 200, 2000)), "{track:?}");
    assert!(!battle.attacks(0).is_empty());
}

#[test]
fn a_group_has_arrived_once_it_is_on_the_field_and_as_near_as_it_can_come() {
    let sea = ground(&[("sea", [0.0, 10.0, 6.0, 8.0])]);
    let red = ["a 5 1, arrives = 5, plan = [{ do = 'go 5,10' }, { do = 'withdraw' }]"];
    let battle = watch(&scene(&["sword"], &red, &[FAR_OFF], &[&sea]), 0);
    assert!(battle.track(0).iter().any(|&(_, _, y)| y >= 1000));
    assert_eq!(battle.outcome.end, "withdrew");
}
