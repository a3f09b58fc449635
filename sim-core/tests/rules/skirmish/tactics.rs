//! Figures act sensibly.

use sim_core::{Attack, Event, Fate, UnitId};

use super::{ALL_MISS, KNIGHT, only, scene, with};
use crate::support::{battles, watch};

#[test]
fn an_archer_shoots_from_his_full_range_and_stands_there_while_the_enemy_comes_up() {
    let scenario = scene(
        &["bow knife", "sword shield mail closed_helmet"],
        &["a 5 5"],
        &["b 5 13"],
        &with(&ALL_MISS, &["max_steps=11", "constants.concerted=false"]),
    );
    for battle in battles(&scenario) {
        // After a move each they are the bow's 5 steps apart, and the swordsman then comes on by 1 step a turn.
        assert_eq!(battle.track(0)[1..], [(1, 1000, 1400)]);
        assert_eq!(battle.attacks(0), [3, 5, 7, 9, 11].map(|turn| (turn, 1)));
    }
}

#[test]
fn an_archer_goes_as_close_as_he_must_to_pierce() {
    let types = ["bow", &format!("closed_helmet knight_armour, {KNIGHT}")];
    let track =
        watch(&scene(&types, &["a 5 5"], &["b 5 10, algorithm = 'hold'"], &with(&ALL_MISS, &["max_steps=9"])), 0)
            .track(0);
    assert_eq!(track.last(), Some(&(3, 1000, 2000 - 400)));
}

#[test]
fn cavalry_charges() {
    for battle in
        battles(&scene(&["lance sword, mount = 'horse'", "sword"], &["a 5 1"], &["b 5 8, algorithm = 'hold'"], &[]))
    {
        let first = battle
            .pick(|event| if let Event::Attacked { unit, attack, .. } = *event { Some((unit, attack)) } else { None })
            .next();
        assert_eq!(first.unwrap().1, (UnitId(0), Attack::Charge));
    }
}

#[test]
fn nobody_hits_armour_that_he_cannot_pierce_while_another_target_is_at_hand() {
    let iron = format!("closed_helmet knight_armour, {KNIGHT}");
    for weapon in ["knife", "sling"] {
        let blue = ["b 5 7.1, algorithm = 'hold'", "c 8 12, algorithm = 'hold'"];
        for battle in battles(&scene(&[weapon, &iron, ""], &["a 5 6.9"], &blue, &[])) {
            assert!(!battle.attacks(0).is_empty() && battle.attacks(0).iter().all(|attack| attack.1 == 2), "{weapon}");
        }
    }
}

#[test]
fn a_commander_stays_back_while_his_warriors_need_no_help_and_fights_when_he_has_none() {
    let types = ["sword, role = 'commander'", "sword"];
    let attacks = |red: &[&str]| watch(&scene(&types, red, &["b 5 13, algorithm = 'hold'"], &[]), 0).attacks(0).len();
    assert!(attacks(&["a 5 1", "b 1 2, count = 30"]) == 0 && attacks(&["a 5 1"]) > 0);
}

#[test]
fn a_thrown_weapon_is_gone_and_a_man_keeps_one_to_fight_with() {
    for (gear, throws) in [("sword javelin javelin", 2), ("spear", 0), ("spear spear", 1)] {
        let scenario = scene(&[gear, ""], &["a 5 6, algorithm = 'hold'"], &["b 5 7.5, algorithm = 'hold'"], &ALL_MISS);
        assert_eq!(watch(&scenario, 0).attacks(0).len(), throws, "{gear}");
    }
}

#[test]
fn each_of_a_crew_shoots_but_a_machine_shoots_once() {
    for (shooter, shots) in [("bow, mount = 'elephant', crew = 5", 5), ("scorpion, crew = 3", 1), ("machine_gun", 3)] {
        let scenario = scene(&[shooter, ""], &["a 5 5"], &["b 5 8"], &with(&ALL_MISS, &["max_steps=1"]));
        assert_eq!(watch(&scenario, 0).attacks(0).len(), shots, "{shooter}");
    }
}

#[test]
fn a_crowd_spreads_round_its_enemy() {
    for battle in battles(&scene(
        &["sword", ""],
        &["a 5 6, count = 12, front = 1"],
        &["b 5 8, algorithm = 'hold'"],
        &with(&ALL_MISS, &["max_steps=21"]),
    )) {
        assert!((0..12).filter(|&id| !battle.attacks(id).is_empty()).count() >= 4);
    }
}

#[test]
fn a_ride_of_several_turns_ends_in_a_charge_however_short_its_last_leg() {
    // After 1.4 and 3.4 steps, half a step is left.
    let battle =
        watch(&scene(&["lance, mount = 'horse'", ""], &["a 5 1.5"], &["b 5 7.05, algorithm = 'hold'"], &[]), 0);
    assert!(battle.events.iter().any(|event| matches!(event, (5, Event::Attacked { attack: Attack::Charge, .. }))));
}

#[test]
fn a_crossbowman_gives_up_poor_shots_to_go_where_he_pierces() {
    let types = ["crossbow", &format!("closed_helmet knight_armour, {KNIGHT}")];
    let track =
        watch(&scene(&types, &["a 5 5"], &["b 5 10, algorithm = 'hold'"], &with(&ALL_MISS, &["max_steps=9"])), 0)
            .track(0);
    assert_eq!(track.last(), Some(&(1, 1000, 2000 - 600)));
}

#[test]
fn a_commander_does_not_hide_behind_a_ram() {
    let scenario =
        scene(&["sword, role = 'commander'", "ram", ""], &["a 5 1", "b 5 2"], &["c 5 13, algorithm = 'hold'"], &[]);
    assert_eq!(watch(&scenario, 0).outcome.winner, Some(0));
}

#[test]
fn an_archer_on_foot_stands_to_shoot_and_a_rider_gives_ground_by_a_quarter_of_his_move() {
    for (shooter, backing_mm) in [("bow knife", 0), ("bow knife, mount = 'horse'", 680 / 4)] {
        let changes = with(&ALL_MISS, &["max_steps=1"]);
        let battle = watch(&scene(&[shooter, "sword"], &["a 5 5"], &["b 5 7"], &changes), 0);
        assert_eq!((battle.track(0).last().unwrap().2, battle.attacks(0).len()), (1000 - backing_mm, 1), "{shooter}");
    }
}

#[test]
fn swordsmen_corner_archers_and_the_chase_is_short() {
    let changes = ["field.width=6", "field.length=8"];
    let scenario = scene(
        &["bow knife", "sword shield open_helmet mail, stripes = 1"],
        &["a, count = 10"],
        &["b, count = 10"],
        &changes,
    );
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
    let changes = with(&changes, &["constants.wounds_to_heavy=5"]);
    let battle = watch(&scene(&["bow, mount = 'horse'", "sword"], &["a 5 8"], &["b 5 12"], &changes), 0);
    assert_eq!((battle.ending(), battle.departures(Fate::Withdrew)), ((Some(0), "withdrew", 4), vec![(4, 1)]));
}
