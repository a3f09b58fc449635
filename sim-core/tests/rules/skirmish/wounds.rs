//! Where a hit falls and what it does, to men and to animals.

use sim_core::{Condition, Event, Fate, UnitId};

use super::{KNIGHT, odds, only, scene, with};
use crate::support::{assert_near, battles, figure, watch};

/// The one result of a hit of `grade` on `zone`.
fn result(attacker: &str, defender: &str, range: Option<&str>, zone: &str, grade: &str) -> &'static str {
    let strike = odds(attacker, defender, range, &with(&only(zone, Some(grade)), &[])).strike;
    strike.into_iter().find(|(_, chance)| *chance > 1.0 - 1e-9).unwrap().0
}

#[test]
fn one_blow_has_the_chances_of_the_house_tables() {
    // Half land. Of 12: 2 head, 1 neck, 5 torso, 2 arm, 2 leg. Each place has its wounds in sixths.
    let strike = odds("sword", "", None, &[]).strike;
    for (result, in_144) in [
        ("none", 72),
        ("light", 2 + 10 + 10 + 8),
        ("heavy", 2 + 2 + 10 + 2 + 4),
        ("stunned", 0),
        ("killed", 8 + 4 + 10),
    ] {
        assert_near(strike[result], f64::from(in_144) / 144.0);
    }
    assert_near(odds("sword", "shield", None, &[]).strike["none"], 0.75);
}

#[test]
fn a_shots_chance_falls_evenly_with_distance() {
    for (steps, lands) in [("0", 0.6), ("2.5", 0.375), ("5", 0.15)] {
        assert_near(odds("bow", "", Some(steps), &[]).strike["none"], 1.0 - lands);
    }
}

#[test]
fn a_blow_kills_a_professional_only_on_the_head_or_neck_and_otherwise_does_one_grade_less() {
    for (zone, grade, less) in [
        ("head", "killed", "killed"),
        ("neck", "killed", "killed"),
        ("torso", "killed", "heavy"),
        ("head", "heavy", "light"),
        ("leg", "heavy", "light"),
        ("arm", "light", "none"),
    ] {
        let knight = format!(", {KNIGHT}");
        assert_eq!(result("sword", ", stripes = 3", None, zone, grade), grade);
        assert_eq!(result("sword", ", stripes = 4", None, zone, grade), less);
        assert_eq!(
            result("bow", ", stripes = 4", Some("1"), zone, grade),
            grade,
            "missiles hurt a professional as usual"
        );
        assert_eq!(
            [result("sword", &knight, None, zone, grade), result("bow", &knight, Some("1"), zone, grade)],
            [less; 2]
        );
    }
}

#[test]
fn a_sniper_shoots_again_after_a_miss() {
    assert_near(odds("bow, sniper = true", "", Some("5"), &[]).strike["none"], 0.85 * 0.85);
}

#[test]
fn armour_shields_and_stripes_are_each_worth_having() {
    for better in
        ["sword open_helmet", "sword leather", "sword mail", "sword shield", "sword, stripes = 2", "sword greaves"]
    {
        assert!(odds(better, "sword", None, &[]).duel.unwrap().attacker > 0.5, "{better}");
    }
    assert!(odds("sword, stripes = 4", "sword, stripes = 3", None, &[]).duel.unwrap().attacker > 0.5);
}

#[test]
fn an_animal_dies_of_a_hit_to_the_head_and_only_an_elephant_shrugs_off_the_rest() {
    for mount in ["horse", "ox", "camel", "elephant"] {
        let changes =
            [format!("constants.mount.{mount}.hit_share=1"), format!("constants.mount.{mount}.vital_share=0.25")];
        let found =
            odds("sword", &format!(", mount = '{mount}'"), None, &with(&changes, &["constants.blow_chance=1"])).mount;
        assert_near(found["killed"], 0.25);
        assert_near(found["wounded"], if mount == "elephant" { 0.0 } else { 0.75 });
    }
}

#[test]
fn a_horse_hit_in_the_body_falls_on_the_next_turn() {
    for (vital_share, turn) in [("constants.mount.horse.vital_share=0", 2), ("constants.mount.horse.vital_share=1", 1)]
    {
        let changes = ["constants.blow_chance=1", "constants.mount.horse.hit_share=1", vital_share, "max_steps=2"];
        let scenario = scene(&["sword", ", mount = 'horse'"], &["a 5 6.9"], &["b 5 7.1"], &changes);
        let battle = watch(&scenario, 0);
        let falls =
            battle.pick(|event| matches!(event, Event::Became { condition: Condition::Dismounted, .. }).then_some(()));
        assert_eq!(falls.map(|fall| fall.0).collect::<Vec<_>>(), [turn]);
        assert_eq!(figure(&scenario, &battle.outcome, "blue_mounts_lost"), 1);
    }
}

#[test]
fn a_helmet_that_is_torn_off_stays_off() {
    // The knife can hurt the arms too rarely to matter, but must have some reason to strike.
    let changes = only("head", Some("killed"));
    let changes = with(
        &changes,
        &[
            "constants.gear.closed_helmet.tear_chance=1",
            "constants.wound.head.share=1000",
            "constants.wound.arm.share=1",
        ],
    );
    let battle =
        watch(&scene(&["knife", "closed_helmet"], &["a 5 6.9"], &["b 5 7.1, algorithm = 'hold'"], &changes), 0);
    assert_eq!(
        battle
            .pick(|event| matches!(event, Event::Dropped { .. }).then_some(()))
            .map(|torn| torn.0)
            .collect::<Vec<_>>(),
        [1]
    );
    assert_eq!(battle.departures(Fate::Killed), [(3, 1)]);
}

#[test]
fn two_light_wounds_make_a_heavy_one() {
    let changes = only("arm", Some("light"));
    let battle = watch(&scene(&["sword", ""], &["a 5 6.9"], &["b 5 7.1, algorithm = 'hold'"], &with(&changes, &[])), 0);
    assert_eq!(battle.departures(Fate::HeavilyWounded), [(3, 1)]);
}

#[test]
fn a_lightly_wounded_man_moves_one_step_and_strikes_only_when_standing() {
    // Shot once in the first turn, he has a step and a half to go to be within reach.
    let changes = only("arm", Some("light"));
    let battle =
        watch(&scene(&["javelin", "sword"], &["a 5 6, algorithm = 'hold'"], &["b 5 7.75"], &with(&changes, &[])), 0);
    assert_eq!(battle.track(1)[..2], [(0, 1000, 1550), (2, 1000, 1350)]);
    assert_eq!((battle.track(1)[2].0, battle.attacks(1)[0].0), (4, 6));
}

#[test]
fn the_heavily_wounded_crawl_a_finger_a_turn_and_riders_leave_at_full_speed() {
    for (victim, pace_mm) in [("", 80), (", mount = 'horse'", 680)] {
        let changes = only("torso", Some("heavy"));
        let changes = with(&changes, &["constants.mount.horse.hit_share=0", "max_steps=4"]);
        let scenario = scene(&["sword", victim], &["a 5 6.9, algorithm = 'hold'"], &["b 5 7.1", "b 1 13"], &changes);
        for battle in battles(&scenario) {
            let crawls =
                battle.pick(|event| if let Event::Crawled { unit: UnitId(1), to } = event { Some(to.y) } else { None });
            assert_eq!(crawls.collect::<Vec<_>>(), [(2, 1420 + pace_mm), (4, 1420 + 2 * pace_mm)]);
        }
    }
}

#[test]
fn a_crew_fights_on_until_its_last_man_is_out() {
    let changes = only("torso", Some("killed"));
    let changes = with(&changes, &["constants.mount.elephant.hit_share=0"]);
    let scenario =
        scene(&["sword", ", mount = 'elephant', crew = 3"], &["a 5 6.9"], &["b 5 7.1, algorithm = 'hold'"], &changes);
    let battle = watch(&scenario, 0);
    assert_eq!(battle.departures(Fate::Killed), [(5, 1)]);
    assert_eq!(["blue_lost", "blue_crew_lost"].map(|name| figure(&scenario, &battle.outcome, name)), [1, 2]);
}

#[test]
fn a_rider_is_no_longer_on_a_wounded_mount_once_it_has_fallen() {
    let scenario = scene(&["sword, mount = 'horse'", "bow sword"], &["a, count = 10"], &["b, count = 15"], &[]);
    let mut falls = 0;
    for run in 0..40 {
        let mut hurt = std::collections::BTreeSet::new();
        let mut dismounted = std::collections::BTreeSet::new();
        for (_, event) in watch(&scenario, run).events {
            match event {
                Event::Became { unit, condition: Condition::MountHurt } => assert!(hurt.insert(unit)),
                Event::Became { unit, condition: Condition::Dismounted } => assert!(dismounted.insert(unit)),
                Event::Recovered { unit, condition: Condition::MountHurt } => falls += u32::from(hurt.remove(&unit)),
                _ => {}
            }
        }
        assert!(hurt.is_disjoint(&dismounted));
    }
    assert!(falls > 0);
}
