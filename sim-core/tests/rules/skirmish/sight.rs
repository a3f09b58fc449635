//! Sight, hearing and ambush.

use sim_core::{Condition, Event};

use super::{ALL_MISS, scene, with};
use crate::support::{battles, watch};
use crate::tabletop::ground;

/// Whether a crossbowman who could shoot anywhere sees a man so many steps to the north.
fn sees(steps: f64, features: &[(&str, [f64; 4])]) -> bool {
    let changes = [&ground(features), "constants.gear.crossbow.range_steps=20", "max_steps=1"];
    let scenario =
        scene(&["crossbow", ""], &["a 5 4, algorithm = 'hold'"], &[&format!("b 5 {}", 4.0 + steps)], &changes);
    !watch(&scenario, 0).attacks(0).is_empty()
}

#[test]
fn sight_is_six_steps_in_the_open_and_three_in_town_or_forest() {
    for (kind, steps) in [("open", 6.0), ("town", 3.0), ("forest", 3.0)] {
        let all_over = [(kind, [0.0, 10.0, 0.0, 14.0])];
        assert!(sees(steps, &all_over) && !sees(steps + 0.01, &all_over), "{kind}");
    }
}

#[test]
fn houses_hide_what_is_behind_them() {
    for kind in ["village", "town"] {
        assert!(!sees(2.0, &[(kind, [4.0, 6.0, 4.5, 5.5])]) && sees(2.0, &[(kind, [6.0, 8.0, 4.5, 5.5])]), "{kind}");
    }
}

#[test]
fn hearing_is_four_steps_in_the_open() {
    // Behind a village he can only be heard, and a very fast man strikes at once if he knows where to go.
    for (y, strikes) in [("8", true), ("8.01", false)] {
        let changes =
            [&ground(&[("village", [0.0, 10.0, 5.0, 6.0])]), "constants.light_foot.move_steps=9", "max_steps=1"];
        assert_eq!(
            !watch(&scene(&["sword", ""], &["a 5 4"], &[&format!("b 5 {y}")], &changes), 0).attacks(0).is_empty(),
            strikes
        );
    }
}

#[test]
fn an_ambush_lies_unseen_until_it_can_strike_and_gets_no_answer() {
    for cover in [("village", [0.0, 10.0, 8.5, 9.5]), ("town", [0.0, 10.0, 8.5, 9.5]), ("town", [0.0, 10.0, 9.0, 11.0])]
    {
        let changes = [ground(&[cover]), "max_steps=10".to_owned()];
        let scenario = scene(&["spear", "sword"], &["a 5 2"], &["b 5 10, ambush = true"], &with(&changes, &ALL_MISS));
        let battle = watch(&scenario, 0);
        let risen =
            battle.pick(|event| matches!(event, Event::Recovered { condition: Condition::Hidden, .. }).then_some(()));
        // After three moves the spearman is two steps away.
        assert_eq!(risen.map(|rise| rise.0).collect::<Vec<_>>(), [6]);
        assert_eq!((battle.attacks(1)[0].0, battle.attacks(0)[0].0), (6, 7));
    }
}

#[test]
fn a_town_a_mountain_and_a_wall_hide_an_ambush_behind_them_and_a_gentle_hill_does_not() {
    for (kind, is_hidden) in [("town", true), ("mountain", true), ("wall", true), ("gentle_hill", false)] {
        let changes = [&ground(&[(kind, [0.0, 10.0, 6.5, 7.5])]), "max_steps=1"];
        let blue = ["b 5 7.8, ambush = true, algorithm = 'hold'"];
        let battle = watch(&scene(&["bow", "sword"], &["a 5 5, algorithm = 'hold'"], &blue, &changes), 0);
        assert_eq!(battle.attacks(0).is_empty(), is_hidden, "{kind}");
    }
}

#[test]
fn a_man_does_not_steer_by_an_ambush_that_he_has_not_seen_but_searches_for_it() {
    let village = ground(&[("village", [8.0, 10.0, 11.0, 13.0])]);
    let blue = ["b 9 12, ambush = true, algorithm = 'hold'"];
    for battle in battles(&scene(&["sword", ""], &["a 1 3"], &blue, &[&village])) {
        assert!(battle.track(0).iter().all(|&(step, x, _)| step > 9 || x == 200));
        assert_eq!(battle.outcome.winner, Some(0));
    }
}
