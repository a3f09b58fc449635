//! Plans: when their entries fire, and the orders that only they can give.

use sim_core::{Event, Fate, Scenario};

use super::neutral::{last_place, scene};
use crate::support::{battles, total, watch};

/// The step and the words of each order that red's first group is given once the battle has begun.
fn orders(scenario: &Scenario) -> Vec<(u32, String)> {
    let order = |event: &Event| match event {
        Event::Instructed { side: 0, group: 0, order } => Some(order.to_string()),
        _ => None,
    };
    watch(scenario, 0).pick(order).filter(|(step, _)| *step > 0).collect()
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
fn each_waypoint_is_reached_before_the_next_is_given() {
    let plan = "plan = [{ do = 'go 2,8' }, { do = 'go 2,14' }, { when = 'arrived', do = 'advance' }]";
    let scenario = scene(&[&format!("man 2 2, {plan}")], &["post 18 18"], &["max_steps=20"]);
    // Each place is six moves on, and the next order comes at the start of the following step.
    assert_eq!(orders(&scenario), [(1, "go 2,8".to_owned()), (7, "go 2,14".to_owned()), (13, "advance".to_owned())]);
}

#[test]
fn a_late_group_has_arrived_once_it_is_on_the_field() {
    let group = "man 2 0, arrives = 4, plan = [{ when = 'arrived', do = 'hold' }]";
    assert_eq!(orders(&scene(&[group, "post 0 0"], &["post 18 18"], &["max_steps=9"])), [(4, "hold".to_owned())]);
}
