//! A concerted army acts as one.

use super::{action, count};
use crate::support::{Battle, SEED, battles, watch};

const BRIGADE: [&str; 5] =
    ["horse", "foot, count = 3, chains = 1", "guns", "foot, formation = 'column', reserve = true", "general"];
const STANDING: &str = "foot 90 220, count = 4, algorithm = 'hold'";

/// Where a unit is at the end of a turn.
fn place(battle: &Battle, id: u32, turn: u32) -> (i32, i32) {
    let (_, x, y) = battle.track(id).into_iter().rfind(|place| place.0 <= turn).unwrap();
    (x, y)
}

#[test]
fn cavalry_has_the_wings_and_the_guns_stand_together_whatever_the_order_of_the_file() {
    let [horse, guns, foot] = ["horse, count = 2", "guns, count = 2", "foot, count = 2"];
    for (red, [first_horse, first_guns]) in [([horse, guns, foot], [0, 2]), ([foot, horse, guns], [2, 4])] {
        for battle in battles(&action(&red, &[STANDING], &["max_steps=1"])) {
            let mut line: Vec<_> = (0..6).collect();
            line.sort_by_key(|&id| place(&battle, id, 0).0);
            let place_of = |id| line.iter().position(|&other| other == id).unwrap();
            let squadrons = [first_horse, first_horse + 1].map(place_of);
            assert!([[0, 1], [0, 5], [4, 5]].contains(&squadrons), "{line:?}");
            assert_eq!(place_of(first_guns) + 1, place_of(first_guns + 1));
        }
    }
}

#[test]
fn a_battalion_that_begins_ahead_waits_for_its_neighbour() {
    let red = ["foot 100 50", "foot 120 20"];
    for (concerted, is_level) in [("true", true), ("false", false)] {
        let battle = watch(&action(&red, &[STANDING], &[&format!("sides.red.concerted={concerted}")]), 0);
        let lead_mm = place(&battle, 0, 8).1 - place(&battle, 1, 8).1;
        assert_eq!(lead_mm.abs() < 150, is_level, "{lead_mm}");
    }
}

#[test]
fn the_infantry_waits_while_the_guns_work_unless_the_enemy_has_the_clock() {
    let turns_of_gunfire = |changes: &[&str]| {
        let battle = watch(&action(&["guns, count = 2", "foot, count = 4"], &[STANDING], changes), 0);
        let first_volley = (2..6).flat_map(|id| battle.attacks(id)).map(|attack| attack.0).min();
        first_volley.unwrap_or(battle.outcome.steps) - battle.attacks(0)[0].0
    };
    let no_hits = (1..=4).map(|zone| format!("constants.fire.light_shot.zone_{zone}_hits_on=8")).collect::<Vec<_>>();
    let no_hits: Vec<_> = no_hits.iter().map(String::as_str).collect();
    assert!(turns_of_gunfire(&no_hits) >= 15);
    assert!(turns_of_gunfire(&[&no_hits[..], &["sides.blue.holds_until=200"]].concat()) < 10);
}

#[test]
fn a_reserve_follows_twelve_centimetres_behind_the_line() {
    let blue = ["foot 100 220, count = 3, algorithm = 'hold'"];
    let battle = watch(&action(&["foot 100 50", "foot 115 50, reserve = true"], &blue, &[]), 0);
    // By the tenth turn the line is at the quick step, which is the stride that the reserve allows for.
    let [line, reserve] = [0, 1].map(|id| place(&battle, id, 10).1);
    assert!((line - reserve - 120).abs() <= 5, "{line} and {reserve}");
}

#[test]
fn a_general_stays_with_his_infantry() {
    for battle in battles(&action(&BRIGADE, &BRIGADE, &[])) {
        for (turn, x, y) in battle.track(6) {
            let gap = |id| {
                let (east, north) = place(&battle, id, turn);
                f64::from(east - x).hypot(f64::from(north - y))
            };
            // His ride in a turn, and the distance at which he follows.
            assert!([1, 2, 3, 5].into_iter().any(|id| gap(id) <= 620.0), "turn {turn}");
        }
    }
}

#[test]
fn an_army_that_acts_as_one_beats_an_equal_one_that_does_not() {
    let scenario = action(&BRIGADE, &BRIGADE, &["sides.blue.concerted=false"]);
    // Of 600 even battles, more than 349 is four standard errors.
    assert!(count(&scenario, 600, |battle| battle.outcome.winner == Some(0)) > 349);
}

#[test]
fn troops_who_never_arrive_change_nothing() {
    let [without, with] = [&BRIGADE[..], &[&BRIGADE[..], &["foot 100 10, count = 3, arrives = 290"]].concat()]
        .map(|red| action(red, &BRIGADE, &[]));
    for run in 0..100 {
        let [without, with] = [&without, &with].map(|scenario| scenario.play(SEED, run));
        assert_eq!((without.winner, without.steps), (with.winner, with.steps));
    }
}

#[test]
fn cavalry_that_stands_in_the_way_is_shot_at() {
    let red = ["foot, count = 6, algorithm = 'hold'", "horse 110 100, count = 2, algorithm = 'hold'"];
    for battle in battles(&action(&red, &["foot, count = 6", "horse, count = 2"], &[])) {
        assert_eq!(battle.outcome.end, "broken");
    }
}
