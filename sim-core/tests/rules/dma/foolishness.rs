//! What no wargamer would do or believe, with the default constants.

use sim_core::{Attack, Condition, Event, Scenario};

use super::shipped::{RUNS, battle, outcomes, score};
use crate::support::{battles, figure, total, watch};

/// Three standard errors of the difference between two scores, at their widest.
fn sampling_error() -> f64 {
    3.0 * (0.5 / RUNS as f64).sqrt()
}

#[track_caller]
fn assert_no_worse(before: &Scenario, after: &Scenario) {
    let [before, after] = [before, after].map(score);
    assert!(after >= before - sampling_error(), "{before} to {after}");
}

#[test]
fn a_free_mob_does_not_lose_a_battle() {
    for troops in ["spearman, count = 20", "knight, count = 12"] {
        let with_mob = battle(&[troops, "peasant, count = 20"], &[troops], &[]);
        assert_no_worse(&battle(&[troops], &[troops], &[]), &with_mob);
    }
}

#[test]
fn a_mob_does_not_push_its_archers_out_of_range_on_a_narrow_field() {
    let [line, bows] = ["man_at_arms, count = 40", "longbowman, count = 15"];
    let with_mob = battle(&[line, bows, "peasant, count = 60, hits = 1"], &[line, bows], &["field.width=12"]);
    assert_no_worse(&battle(&[line, bows], &[line, bows], &["field.width=12"]), &with_mob);
}

#[test]
fn a_mob_does_not_crowd_onto_a_bridge_among_better_troops() {
    let banks = ["[0, 18]", "[22, 39]"].map(|x| format!("{{ x = {x}, y = [14, 15], kind = 'water' }}"));
    let changes = [&format!("field.relief=[{}]", banks.join(", ")), "max_steps=16"];
    let line = "man_at_arms, count = 40";
    for battle in battles(&battle(&[line, "peasant, count = 60, hits = 1"], &[line], &changes)) {
        assert!((40..100).all(|id| battle.track(id).iter().all(|place| place.2 < 13)));
    }
}

#[test]
fn spearmen_who_cannot_cross_a_river_let_their_archers_through() {
    let red = ["spearman, count = 40", "longbowman, count = 15"];
    let river = "field.relief=[{ x = [0, 39], y = [14, 15], kind = 'water' }]";
    assert!(total(&battle(&red, &["peasant 0 17, count = 30"], &[river]), 20, "blue_lost") > 20);
}

#[test]
fn the_death_of_a_mob_does_not_bring_an_army_to_its_breaking_point() {
    let red = ["man_at_arms 10 2, count = 20, algorithm = 'hold'", "peasant 10 20, count = 20"];
    let scenario = battle(&red, &["man_at_arms 10 24, count = 20"], &["sides.red.break_at=0.4", "max_steps=14"]);
    assert!(total(&scenario, 20, "red_lost") > 20 * 16, "most of the mob must fall");
    assert!(outcomes(&scenario).all(|outcome| outcome.end == "timeout"));
}

#[test]
fn men_at_arms_do_not_flee_because_their_screen_did() {
    let main = "man_at_arms 5 5, count = 60, front = 20, wait = 25";
    let enemy = ["man_at_arms 5 38, count = 40, front = 20, algorithm = 'defend'"];
    let changes = ["field.length=50", "sides.red.concerted=false"];
    let screened = battle(&[main, "peasant 2 30, count = 25, front = 25"], &enemy, &changes);
    assert_no_worse(&battle(&[main], &enemy, &changes), &screened);
}

#[test]
fn a_wing_can_break_while_the_rest_wins() {
    let red = ["spearman 0 12, count = 16, front = 8", "man_at_arms 24 12, count = 32, front = 16"];
    let blue = ["knight 0 16, count = 16, front = 8", "spearman 24 16, count = 32, front = 16"];
    let scenario = battle(&red, &blue, &[]);
    let has_lost_wing = |battle: &crate::support::Battle| {
        let routs = |event: &Event| match *event {
            Event::Became { unit, condition: Condition::Routing } if unit.0 < 16 => Some(()),
            _ => None,
        };
        battle.pick(routs).count() >= 8
    };
    let wins_without_it = battles(&scenario).filter(|battle| has_lost_wing(battle) && battle.outcome.winner == Some(0));
    assert!(wins_without_it.count() >= 20);
}

#[test]
fn a_deep_line_on_a_hill_hardly_ever_routs_from_a_few_bolts() {
    let blue =
        ["man_at_arms 0 16, count = 24, algorithm = 'defend'", "spearman 0 17, count = 72, algorithm = 'defend'"];
    let changes = ["field.width=24", "field.length=24", "field.relief=[{ x = [0, 23], y = [16, 23], height = 2 }]"];
    let scenario = battle(&["crossbowman 0 9, count = 24, algorithm = 'hold'"], &blue, &changes);
    assert!(outcomes(&scenario).filter(|outcome| outcome.winner == Some(0)).count() as u64 <= RUNS / 50);
}

#[test]
fn how_an_army_is_cut_into_groups_does_not_change_where_it_stands() {
    let places = |red: &[&str]| {
        let scenario = battle(red, &["spearman, count = 30"], &[]);
        let mut places: Vec<_> =
            scenario.briefing().deployment.iter().map(|it| (it.at.x, it.at.y, it.unit_type)).collect();
        places.sort_unstable();
        places
    };
    let split = ["spearman, count = 30", "knight, count = 3", "spearman, count = 20", "knight, count = 4"];
    assert_eq!(places(&["spearman, count = 50", "knight, count = 7"]), places(&split));
}

#[test]
fn nobody_is_deployed_on_a_crag_that_he_cannot_leave() {
    let crag = "field.relief=[{ x = [16, 23], y = [0, 3], height = 5 }]";
    for concerted in ["sides.red.concerted=true", "sides.red.concerted=false"] {
        for battle in battles(&battle(&["spearman, count = 12"], &["spearman, count = 12"], &[crag, concerted])) {
            assert!((0..12).map(|id| battle.track(id)[0]).all(|(_, x, y)| !(16..=23).contains(&x) || y > 3));
        }
    }
}

#[test]
fn an_army_deploys_opposite_an_enemy_whom_the_scenario_has_placed() {
    let blue = ["knight 0 26, count = 6, front = 6", "spearman 6 26, count = 8, front = 8"];
    for battle in battles(&battle(&["knight, count = 6", "spearman, count = 8"], &blue, &[])) {
        let [knights, spears] = [0..6, 6..14].map(|ids| ids.map(|id| battle.track(id)[0].1).collect::<Vec<_>>());
        assert!(knights.iter().chain(&spears).all(|&x| x < 16), "{knights:?} {spears:?}");
    }
}

#[test]
fn an_army_stands_deep_against_a_column_although_a_few_of_the_enemy_are_far_out() {
    let blue = ["spearman 0 24, count = 48, front = 8", "spearman 39 24"];
    for battle in battles(&battle(&["spearman, count = 48"], &blue, &[])) {
        assert!((0..48).all(|id| battle.track(id)[0].1 < 14));
    }
}

#[test]
fn archers_come_within_range_of_the_line_behind_a_screen() {
    let red = ["pikeman, count = 30", "longbowman, count = 10"];
    let blue = ["pikeman 5 27, count = 30, algorithm = 'hold'", "peasant 5 25, count = 30, algorithm = 'hold'"];
    for battle in battles(&battle(&red, &blue, &[])) {
        let shots = battle.pick(|event| match *event {
            Event::Attacked { attack: Attack::Shot, target, .. } => Some(target.0),
            _ => None,
        });
        let first_shots: Vec<_> = shots.take(50).map(|(_, target)| target).collect();
        assert!(first_shots.iter().filter(|target| (40..70).contains(*target)).count() >= 20, "{first_shots:?}");
    }
}

#[test]
fn fresh_troops_can_restore_a_battle() {
    let [line, enemy] = ["spearman 10 4, count = 20, algorithm = 'hold'", "man_at_arms 10 7, count = 20"];
    let alone = battle(&[line], &[enemy], &[]);
    assert!(score(&alone) < 0.02);
    // They come when the line has been fighting for two steps.
    assert!(score(&battle(&[line, "man_at_arms 10 0, count = 30, front = 20, arrives = 4"], &[enemy], &[])) > 0.8);
}

#[test]
fn a_few_go_round_a_bog_and_a_host_does_not_queue_for_a_lane_beside_it() {
    let bog = "field.relief=[{ x = [2, 39], y = [12, 17], mud = 2 }]";
    let enemy = ["peasant 0 28, count = 10, algorithm = 'hold'"];
    // In crossing it, each would be stuck 1.4 times for each of its six rows. One may cut its corner.
    assert!(total(&battle(&["spearman 4 2, count = 3, front = 3"], &enemy, &[bog]), 20, "red_stuck") < 20);
    let host = watch(&battle(&["spearman 4 2, count = 60, front = 20"], &enemy, &[bog, "max_steps=9"]), 0);
    assert!((0..60).all(|id| host.track(id).iter().all(|place| place.1 > 1)));
}

#[test]
fn flankers_take_the_firm_ground_between_the_enemy_and_a_bog() {
    let red = ["knight 16 5, count = 6, front = 3, algorithm = 'flank'"];
    let changes = ["field.width=26", "field.relief=[{ x = [19, 25], y = [10, 24], mud = 2 }]", "max_steps=9"];
    let scenario = battle(&red, &["spearman 0 18, count = 17, front = 17, algorithm = 'hold'"], &changes);
    // All ride up the lane. Only when its head is beside the enemy may those behind spill into the bog.
    for battle in battles(&scenario) {
        let places: Vec<_> = (0..6).flat_map(|id| battle.track(id)).collect();
        let lane_is_full = places.iter().filter(|place| place.2 >= 17).map(|place| place.0).min().unwrap();
        assert!(places.iter().all(|&(step, x, y)| step >= lane_is_full || x < 19 || y < 10), "{places:?}");
    }
}

#[test]
fn a_gun_holds_its_fire_where_friends_would_suffer_more() {
    let gun = "longbowman 10 2, algorithm = 'hold', attack = 6, splash = 2";
    let shots = |friends: &str| {
        let scenario = battle(&[gun, friends], &["man_at_arms 10 10, algorithm = 'hold'"], &["max_steps=1"]);
        watch(&scenario, 0).attacks(0).len()
    };
    let [near, far] = ["8 8", "8 7"].map(|place| shots(&format!("man_at_arms {place}, count = 5, algorithm = 'hold'")));
    assert_eq!([near, far], [0, 1]);
}

#[test]
fn losses_to_a_sides_own_shots_have_a_column() {
    let red =
        ["longbowman 10 2, algorithm = 'hold', splash = 2", "peasant 10 8, defence = 0, hits = 1, algorithm = 'hold'"];
    let scenario = battle(&red, &["peasant 8 10, count = 5, defence = 0, algorithm = 'hold'"], &["max_steps=1"]);
    let outcome = watch(&scenario, 0).outcome;
    assert_eq!(["red_friendly_lost", "blue_friendly_lost"].map(|name| figure(&scenario, &outcome, name)), [1, 0]);
}

#[test]
fn scarce_bolts_are_not_spent_on_a_tower_that_they_cannot_destroy() {
    let blue = ["siege_tower 10 8, algorithm = 'hold'", "spearman 30 28, algorithm = 'hold'"];
    let shots = |changes: &[&str]| {
        let battle = watch(&battle(&["crossbowman 10 4, algorithm = 'hold'"], &blue, changes), 0);
        battle.pick(|event| matches!(event, Event::Attacked { attack: Attack::Shot, .. }).then_some(())).count()
    };
    // It takes 12 × 31 bolts on average.
    assert_eq!([shots(&["max_steps=9"]), shots(&["max_steps=9", "units.crossbowman.ammunition=400"])], [0, 9]);
}

#[test]
fn a_shooter_picks_the_enemy_who_can_reach_it_and_not_one_who_stands_behind_another() {
    let first_target = |blue: &[&str]| {
        watch(&battle(&["longbowman 10 5, algorithm = 'hold'"], blue, &["max_steps=1"]), 0).attacks(0)[0].1
    };
    // The two differ only in that the farther can shoot back.
    let harmless = "crossbowman 8 11, algorithm = 'hold', range = 5";
    assert_eq!(first_target(&[harmless, "crossbowman 13 12, algorithm = 'hold'"]), 2);
    assert_eq!(first_target(&[harmless, "crossbowman 8 12, algorithm = 'hold'"]), 1);
}
