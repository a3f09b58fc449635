//! The house rules that edition 2 turns on: sight, giving ground, the clock, latecomers and room.

use sim_core::{Attack, Event, Fate, Scenario};

use super::ground::ground;
use super::{ALL_MISS, EDITION_2, only, scene, text, with};
use crate::support::{SEED, assert_chance, battles, figure, total, try_compile, warnings, watch};

const MAILED: &str = "sword shield open_helmet mail, stripes = 1";

#[test]
fn a_town_hides_an_ambush_behind_it_and_in_edition_2_so_do_a_mountain_and_a_wall() {
    for kind in ["town", "mountain", "wall", "gentle_hill"] {
        for edition in ["edition=1", EDITION_2] {
            let changes = [&ground(&[(kind, [0.0, 10.0, 6.5, 7.5])]), edition, "max_steps=1"];
            let blue = ["b 5 7.8, ambush = true, algorithm = 'hold'"];
            let battle = watch(&scene(&["bow", "sword"], &["a 5 5, algorithm = 'hold'"], &blue, &changes), 0);
            let is_hidden = kind == "town" || (edition == EDITION_2 && kind != "gentle_hill");
            assert_eq!(battle.attacks(0).is_empty(), is_hidden, "{kind} {edition}");
        }
    }
}

#[test]
fn a_man_does_not_steer_by_an_ambush_that_he_has_not_seen_but_searches_for_it() {
    let village = ground(&[("village", [8.0, 10.0, 11.0, 13.0])]);
    let blue = ["b 9 12, ambush = true, algorithm = 'hold'"];
    for battle in battles(&scene(&["sword", ""], &["a 1 3"], &blue, &[&village, EDITION_2])) {
        assert!(battle.track(0).iter().all(|&(step, x, _)| step > 9 || x == 200));
        assert_eq!(battle.outcome.winner, Some(0));
    }
}

#[test]
fn an_archer_on_foot_stands_to_shoot_and_a_rider_gives_ground_by_a_quarter_of_his_move() {
    for (shooter, backing_mm) in [("bow knife", 0), ("bow knife, mount = 'horse'", 680 / 4)] {
        let changes = with(&ALL_MISS, &[EDITION_2, "max_steps=1"]);
        let battle = watch(&scene(&[shooter, "sword"], &["a 5 5"], &["b 5 7"], &changes), 0);
        assert_eq!((battle.track(0).last().unwrap().2, battle.attacks(0).len()), (1000 - backing_mm, 1), "{shooter}");
    }
}

#[test]
fn swordsmen_corner_archers_and_the_chase_is_short() {
    let changes = [EDITION_2, "field.width=6", "field.length=8"];
    let scenario = scene(&["bow knife", MAILED], &["a, count = 10"], &["b, count = 10"], &changes);
    let (mut wins, mut chase, mut steps) = (0, 0, 0);
    for battle in (0..200).map(|run| watch(&scenario, run)) {
        let is_blow = |event: &Event| matches!(event, Event::Attacked { attack: Attack::Blow, .. }).then_some(());
        let last_blow = battle.pick(is_blow).last().map_or(0, |(step, ())| step);
        wins += u32::from(battle.outcome.winner == Some(1));
        chase += battle.outcome.steps - last_blow;
        steps += battle.outcome.steps;
    }
    assert!(wins > 50 && 4 * chase < steps, "{wins} wins; {chase} of {steps} steps");
}

#[test]
fn a_wounded_man_who_could_catch_nobody_leaves_the_field() {
    let changes = only("leg", Some("light"));
    let changes = with(&changes, &[EDITION_2, "constants.wounds_to_heavy=5"]);
    let battle = watch(&scene(&["bow, mount = 'horse'", "sword"], &["a 5 8"], &["b 5 12"], &changes), 0);
    assert_eq!((battle.ending(), battle.departures(Fate::Withdrew)), ((Some(0), "withdrew", 4), vec![(4, 1)]));
}

#[test]
fn under_a_clock_the_armies_meet_and_the_side_that_is_nearer_to_breaking_loses() {
    let scenario = scene(&["sword"], &["a, count = 10"], &["a, count = 10"], &[EDITION_2, "engagement=battle"]);
    let mut outfought = 0;
    for outcome in (0..200).map(|run| scenario.play(SEED, run)) {
        let [red, blue] = ["red_lost", "blue_lost"].map(|name| figure(&scenario, &outcome, name));
        assert!(red + blue > 0 && outcome.steps <= 6);
        assert_eq!(outcome.winner, (red != blue).then_some(usize::from(red > blue)));
        outfought += u32::from(outcome.end == "outfought");
    }
    assert!(outfought > 0);
}

#[test]
fn a_garrison_that_holds_out_wins() {
    for (attacker, garrison) in [("attacker=red", 1), ("attacker=blue", 0)] {
        let changes = with(&ALL_MISS, &[EDITION_2, "engagement=siege", attacker]);
        assert_eq!(watch(&scene(&["sword"], &["a"], &["a"], &changes), 0).ending(), (Some(garrison), "held", 8));
    }
}

#[test]
fn a_group_that_comes_after_the_battle_changes_nothing() {
    let red_wins = |late: u32| {
        let red = ["a, count = 10", &format!("a, count = {late}, arrives = 900")];
        let changes = [EDITION_2, "sides.red.break_at=0.4", "sides.blue.break_at=0.4"];
        let scenario = scene(&["sword"], &red, &["a, count = 10"], &changes);
        (0..200).map(|run| scenario.play(SEED, run).winner).collect::<Vec<_>>()
    };
    assert_eq!(red_wins(0), red_wins(20));
}

#[test]
fn a_sides_strength_multiplies_its_groups_and_the_dice_round_them() {
    let scenario =
        scene(&["sword"], &["a, count = 10"], &["a"], &[EDITION_2, "sides.red.strength=1.13", "max_steps=1"]);
    assert_chance(total(&scenario, 1000, "red_start") - 11_000, 1000, 0.3, "a twelfth man");
}

fn assert_all_stand_clear(scenario: &Scenario, count: usize) {
    let places: Vec<_> = scenario.briefing().deployment.into_iter().map(|placed| placed.at).collect();
    assert_eq!(places.len(), count);
    for (index, one) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| (one.x - other.x).pow(2) + (one.y - other.y).pow(2) >= 40 * 40));
    }
}

#[test]
fn groups_that_grow_make_room_for_each_other() {
    let grown = text(&["sword"], &["a 4 3, count = 60, front = 6", "a 4 2.5, count = 60, front = 6"], &["a"]);
    assert!(try_compile(&grown, &[]).err().unwrap().contains("overlaps"));
    assert_all_stand_clear(&try_compile(&grown, &[EDITION_2]).unwrap(), 121);
}

#[test]
fn the_most_figures_that_a_side_may_have_can_be_deployed() {
    let army = ["a, count = 1500", "b, count = 500"];
    let scenario = scene(&["sword", "bow"], &army, &army, &[EDITION_2]);
    assert_all_stand_clear(&scenario, 4000);
    assert!(warnings(&scenario).contains("widened"));
}
