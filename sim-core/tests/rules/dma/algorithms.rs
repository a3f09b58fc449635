use sim_core::Event;

use super::{relief, scene};
use crate::support::{battles, warnings, watch};

const SKIRMISHER: &str = "bow 10 10, algorithm = 'skirmish'";

#[test]
fn a_group_overrides_its_types_algorithm() {
    let scenario = scene(&["man 0 0", "man 9 0, algorithm = 'advance'"], &["straw 5 9"], &["units.man.algorithm=hold"]);
    let battle = watch(&scenario, 0);
    assert_eq!((battle.track(0).len(), battle.outcome.winner), (1, Some(0)));
}

#[test]
fn a_faster_skirmisher_shoots_and_is_never_caught_by_a_man_who_cannot_move_and_strike() {
    let changes = ["units.bow.speed=3", "units.man.hits=10000", "max_steps=200", "constants.move_and_strike=false"];
    for battle in battles(&scene(&[SKIRMISHER], &["man 10 16"], &changes)) {
        assert!(battle.attacks(1).is_empty() && battle.attacks(0).len() > 50);
    }
}

#[test]
fn a_faster_skirmisher_is_struck_only_by_a_man_who_has_two_turns_in_a_row() {
    // In a concerted army it would first march straight ahead, heedless of the man's reach.
    let changes = ["units.bow.speed=3", "units.man.hits=10000", "max_steps=200", "sides.red.concerted=false"];
    for battle in battles(&scene(&[SKIRMISHER], &["man 10 16"], &changes)) {
        // The man's moves since the skirmisher last moved or shot.
        let mut moves = 0;
        for (_, event) in &battle.events {
            match *event {
                Event::Moved { unit, .. } | Event::Attacked { unit, .. } if unit.0 == 0 => moves = 0,
                Event::Moved { .. } => moves += 1,
                Event::Attacked { .. } => assert_eq!(moves, 2),
                _ => {}
            }
        }
        assert!(!battle.attacks(1).is_empty() && battle.attacks(0).len() > 50);
    }
}

#[test]
fn a_skirmisher_that_cannot_escape_stands_and_shoots() {
    for battle in battles(&scene(&[SKIRMISHER], &["man 10 14"], &["units.man.hits=10000", "max_steps=20"])) {
        assert_eq!((battle.track(0).len(), battle.attacks(0).len()), (1, 20));
    }
}

#[test]
fn a_skirmisher_does_not_run_from_a_man_behind_a_wall() {
    let changes = ["units.bow.speed=3", "units.man.hits=10000", "max_steps=20", &relief(&[[0, 20, 11, 11, 9]])];
    assert_eq!(watch(&scene(&[SKIRMISHER], &["man 10 12"], &changes), 0).attacks(0).len(), 20);
}

#[test]
fn a_flanker_gets_behind_the_line_before_it_strikes() {
    for battle in battles(&scene(
        &["man 10 2, algorithm = 'flank'"],
        &["post 6 12, count = 9"],
        &["max_steps=40", "units.man.hits=99"],
    )) {
        let track = battle.track(0);
        assert!(track.iter().any(|&(_, x, y)| y == 12 && !(4..=16).contains(&x)), "{track:?}");
        assert!(track.iter().any(|&(step, _, y)| y == 13 && step < battle.attacks(0)[0].0), "{track:?}");
    }
}

#[test]
fn a_flanker_with_no_open_flank_advances() {
    let battle = watch(&scene(&["man 10 2, algorithm = 'flank'"], &["post 0 12, count = 21"], &[]), 0);
    assert_eq!(battle.attacks(0)[0].0, 9);
}

#[test]
fn a_hunter_goes_for_its_prey_first_and_then_for_the_rest() {
    let scenario = scene(&["man 5 5, algorithm = 'hunt', prey = 'cart'"], &["straw 2 5", "cart 15 15"], &[]);
    assert!(battles(&scenario).all(|battle| battle.attacks(0).iter().map(|attack| attack.1).eq([2, 1])));
}

#[test]
fn a_hunter_prefers_its_prey_among_those_in_reach() {
    for (hunter, prey) in [("man", "cart 6 6"), ("bow", "cart 5 9")] {
        let near = if hunter == "man" { "straw 5 6" } else { "straw 5 7" };
        let scenario = scene(&[&format!("{hunter} 5 5, algorithm = 'hunt', prey = 'cart'")], &[near, prey], &[]);
        assert!(battles(&scenario).all(|battle| battle.attacks(0)[0] == (1, 2)));
    }
}

#[test]
fn a_skirmisher_whose_range_is_too_short_earns_a_warning() {
    for (range, is_warned) in [(2, true), (3, false)] {
        let scenario = scene(&[SKIRMISHER], &["man"], &["units.bow.speed=3", &format!("units.bow.range={range}")]);
        assert_eq!(warnings(&scenario).contains("a range of 3"), is_warned);
    }
}
