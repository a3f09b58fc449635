//! The algorithm `defend`.

use super::neutral::{last_place, scene, strip};
use crate::support::{battles, watch};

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
