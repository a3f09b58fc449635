//! `defend`, plans and `strength`.

use sim_core::{Event, Fate};

use super::{action, count};
use crate::support::{Battle, assert_chance, battles, total, watch};

const FAR_OFF: &str = "foot 220 235, algorithm = 'hold'";

/// The turn and the word of each order that a side was given after the start.
fn orders(battle: &Battle, wanted: usize) -> Vec<(u32, String)> {
    let told = battle.pick(|event| match event {
        Event::Instructed { side, order, .. } if *side == wanted => Some(order.to_string()),
        _ => None,
    });
    told.filter(|order| order.0 > 0).collect()
}

#[test]
fn a_defender_helps_a_neighbour_but_not_a_friend_far_off_and_one_who_holds_helps_nobody() {
    for (algorithm, x, helps) in [("defend", 138, true), ("defend", 200, false), ("hold", 138, false)] {
        let red = ["foot 100 100, algorithm = 'hold'", &format!("foot {x} 100, algorithm = '{algorithm}'")];
        let battle = watch(&action(&red, &["foot 100 160"], &["max_steps=9", super::STEADY]), 0);
        assert_eq!(battle.track(1).len() > 1, helps, "{algorithm} at {x}");
    }
}

#[test]
fn a_group_that_is_sent_to_a_place_goes_there_and_stays() {
    let battle =
        watch(&action(&["foot 20 20, plan = [{ when = 'step 3', do = 'go 80,90' }], wait = 9"], &[FAR_OFF], &[]), 0);
    let (_, x, y) = *battle.track(0).last().unwrap();
    assert!((x - 800).abs() <= 30 && (y - 900).abs() <= 30, "{x} {y}");
    assert_eq!(orders(&battle, 0), [(3, "go 80,90".to_owned())]);
}

#[test]
fn each_waypoint_is_reached_in_turn() {
    for arm in ["foot", "horse", "guns", "general"] {
        let red = [
            &format!("{arm} 60 20, plan = [{{ do = 'go 20,60' }}, {{ do = 'go 70,110' }}, {{ do = 'hold' }}]"),
            "foot 200 5, algorithm = 'hold'",
        ];
        let battle = watch(&action(&red, &[FAR_OFF], &[]), 0);
        let given = orders(&battle, 0);
        assert_eq!(given.len(), 3, "{arm}");
        for (next, place) in given[1..].iter().zip([(200, 600), (700, 1100)]) {
            let (turn, x, y) = battle.track(0).into_iter().rfind(|place| place.0 < next.0).unwrap();
            assert!(turn + 1 == next.0 && (x - place.0).abs() <= 30 && (y - place.1).abs() <= 30, "{arm}: {x} {y}");
        }
    }
}

#[test]
fn a_group_has_arrived_when_it_has_come_as_near_as_it_can_or_onto_the_field() {
    let river = "field.features=[{ kind = 'river', x = [0, 240], y = [60, 70] }]";
    let battle =
        watch(&action(&["foot 20 20, plan = [{ do = 'go 26,100' }, { do = 'hold' }]"], &[FAR_OFF], &[river]), 0);
    // The bank is 40 cm off, which is four turns.
    assert_eq!(orders(&battle, 0)[1], (5, "hold".to_owned()));
    let late = ["foot 20 20, arrives = 6, plan = [{ when = 'arrived', do = 'hold' }]"];
    assert_eq!(orders(&watch(&action(&late, &[FAR_OFF], &[]), 0), 0), [(6, "hold".to_owned())]);
}

#[test]
fn a_group_that_withdraws_survives_and_gives_up_the_field() {
    let battle = watch(&action(&["foot 20 20, plan = [{ do = 'withdraw' }]"], &[FAR_OFF], &[]), 0);
    assert_eq!((battle.ending().0, battle.ending().1), (Some(1), "withdrew"));
    assert_eq!(battle.departures(Fate::Withdrew).len(), 1);
}

#[test]
fn an_entry_waits_for_what_another_group_does() {
    let red = ["foot 20 20, algorithm = 'hold', plan = [{ when = 'blue.a advances', do = 'advance' }]"];
    for battle in battles(&action(&red, &["foot 20 220, wait = 5"], &[])) {
        let first_move = battle.track(1)[1].0;
        assert_eq!(orders(&battle, 0), [(first_move + 1, "advance".to_owned())]);
    }
}

#[test]
fn a_feigned_flight_draws_defenders_as_often_as_the_constant_says() {
    let red = ["horse 100 100, plan = [{ do = 'feign' }]"];
    let scenario = action(&red, &["foot 100 120, algorithm = 'defend'"], &["max_steps=2"]);
    assert_chance(count(&scenario, 1000, |battle| !orders(battle, 1).is_empty()), 1000, 0.3, "drawn after one turn");
}

#[test]
fn strength_multiplies_the_figures() {
    let scenario = action(&["foot, count = 5"], &[FAR_OFF], &["sides.red.strength=1.25", "max_steps=1"]);
    // Six battalions share 100 figures, so each has 16, and one more two times in three.
    assert_chance(total(&scenario, 500, "red_start") - 500 * 6 * 16, 500 * 6, 2.0 / 3.0, "seventeenth figures");
}
