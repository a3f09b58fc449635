//! `defend`, plans, a side's strength, and groups that make room.

use std::collections::BTreeSet;

use sim_core::{Event, Fate, Scenario};

use super::{scene, strip};
use crate::support::{Battle, assert_chance, battles, total, warnings, watch};

fn last_place(battle: &Battle, id: u32) -> (i32, i32) {
    battle.track(id).last().map(|&(_, x, y)| (x, y)).unwrap()
}

/// The step and the words of each order that red's first group is given once the battle has begun.
fn orders(scenario: &Scenario) -> Vec<(u32, String)> {
    let order = |event: &Event| match event {
        Event::Instructed { side: 0, group: 0, order } => Some(order.to_string()),
        _ => None,
    };
    watch(scenario, 0).pick(order).filter(|(step, _)| *step > 0).collect()
}

#[test]
fn a_defender_keeps_its_post_while_nobody_is_attacked() {
    let scenario = scene(&["man 8 5, count = 5, algorithm = 'defend'"], &["post 10 8"], &[]);
    let battle = watch(&scenario, 0);
    assert!((0..5).all(|id| battle.track(id).len() == 1));
    assert_eq!(battle.outcome.end, "stalemate");
}

#[test]
fn a_defender_helps_a_neighbour_and_one_that_holds_does_not() {
    let strikers = |algorithm: &str| {
        let line = format!("man 8 5, count = 5, algorithm = '{algorithm}'");
        let battle = watch(&scene(&[&line], &["post 7 6"], &["max_steps=12"]), 0);
        (0..5).filter(|&id| !battle.attacks(id).is_empty()).count()
    };
    assert_eq!(strikers("hold"), 1);
    assert!(strikers("defend") >= 3);
}

#[test]
fn a_defender_does_not_leave_its_hill_to_help() {
    let hill = strip(0, 5, "height = 2");
    let scenario = scene(&["man 8 5, count = 5, algorithm = 'defend'"], &["post 7 6"], &[&hill, "max_steps=20"]);
    for battle in battles(&scenario) {
        assert!((0..5).flat_map(|id| battle.track(id)).all(|(_, _, y)| y <= 5));
    }
}

#[test]
fn a_defender_closes_a_gap_in_the_rank_before_it() {
    let red = ["straw 10 5", "man 10 4, algorithm = 'defend'"];
    let battle = watch(&scene(&red, &["post 10 6"], &["max_steps=6"]), 0);
    assert_eq!(last_place(&battle, 1).1, 5);
    assert!(!battle.attacks(1).is_empty());
}

#[test]
fn entries_fire_once_each_in_order_when_their_conditions_hold() {
    let plan = "plan = [{ when = 'step 4', do = 'advance' }, { when = 'enemy within 5', do = 'hold' }]";
    let scenario = scene(&[&format!("man 10 2, algorithm = 'hold', {plan}")], &["post 10 12"], &["max_steps=20"]);
    // It is 5 cells from the post after the moves of steps 4 to 8.
    assert_eq!(orders(&scenario), [(4, "advance".to_owned()), (9, "hold".to_owned())]);
    assert_eq!(last_place(&watch(&scenario, 0), 0), (10, 7));
}

#[test]
fn a_plan_sees_losses_and_what_other_groups_do() {
    let fires_in = |when: &str, blue: &[&str]| {
        let group = format!("straw 10 5, count = 2, plan = [{{ when = '{when}', do = 'defend' }}]");
        orders(&scene(&[&group, "post 0 0"], blue, &["max_steps=12"])).first().map(|(step, _)| *step)
    };
    let sling = ["bow 10 20, arrives = 3, ammunition = 1", "post 20 20"];
    assert_eq!([fires_in("lost 50%", &sling), fires_in("lost 51%", &sling)], [Some(4), None]);
    assert_eq!(fires_in("blue.a advances", &["man 10 20, wait = 5"]), Some(7));
    assert_eq!(fires_in("red.b is engaged", &["man 0 4"]), Some(4));
}

#[test]
fn a_group_that_is_sent_to_a_bridge_takes_it_and_stays() {
    let river =
        "field.relief=[{ x = [0, 14], y = [10, 10], kind = 'water' }, { x = [16, 20], y = [10, 10], kind = 'water' }]";
    let scenario = scene(&["man 2 2, count = 3, front = 1, plan = [{ do = 'go 15,10' }]"], &["post 2 18"], &[river]);
    for battle in battles(&scenario) {
        let places = [0, 1, 2].map(|id| last_place(&battle, id));
        assert!(
            places.contains(&(15, 10)) && places.iter().all(|&(x, y)| (x - 15).abs() <= 2 && y <= 10),
            "{places:?}"
        );
    }
}

#[test]
fn a_group_that_withdraws_leaves_unharmed_and_an_army_that_does_gives_up_the_field() {
    let scenario = scene(&["man 10 3, count = 2, plan = [{ do = 'withdraw' }]"], &["post 10 18"], &[]);
    let battle = watch(&scenario, 0);
    assert_eq!((battle.departures(Fate::Withdrew).len(), battle.ending()), (2, (Some(1), "withdrew", 4)));
    assert_eq!(total(&scenario, 1, "red_lost"), 0);
}

#[test]
fn a_feigned_flight_draws_a_defender_unless_he_holds_or_has_a_leader() {
    let leaves_post = |defender: &str| {
        let horse = "horse 10 12, plan = [{ when = 'blue.a is engaged', do = 'feign' }]";
        let battle = watch(&scene(&[horse], &[defender], &["constants.lure_chance=1", "max_steps=12"]), 0);
        assert!(last_place(&battle, 0).1 < 8, "the horse has run");
        last_place(&battle, 1).1 < 13
    };
    assert!(leaves_post("man 10 16, algorithm = 'defend'"));
    assert!(!leaves_post("man 10 16, algorithm = 'hold'"));
    assert!(!leaves_post("man 10 16, algorithm = 'defend', leadership = 2"));
}

#[test]
fn strength_multiplies_every_group_and_is_right_on_average() {
    let red = ["man 0 5, count = 10", "horse 0 2, count = 3"];
    let scenario = scene(&red, &["post 10 18"], &["sides.red.strength=1.2", "max_steps=1"]);
    assert_eq!(total(&scenario, 2000, "red_start_man"), 12 * 2000);
    assert_chance(total(&scenario, 2000, "red_start_horse") - 3 * 2000, 2000, 0.6, "a fourth horse");
}

#[test]
fn a_group_that_grows_makes_room_and_leaves_the_others_their_front() {
    let red = ["man 8 5, count = 40, front = 5", "horse 8 3, count = 5"];
    let scenario = scene(&red, &["post 10 18"], &["max_steps=1"]);
    let battle = watch(&scenario, 0);
    let places: Vec<_> = (0..45).map(|id| battle.track(id)[0]).map(|(_, x, y)| (x, y)).collect();
    assert_eq!(places.iter().collect::<BTreeSet<_>>().len(), 45);
    assert_eq!(places[40..], [(8, 3), (9, 3), (10, 3), (11, 3), (12, 3)]);
    assert!(places.iter().all(|&(_, y)| y <= 5) && warnings(&scenario).is_empty());
}
