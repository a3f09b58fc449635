//! Tags, charges, bracing, damage, strikes and a group's own stats.

use sim_core::Attack::{Blow, Charge, FirstStrike, Shot};
use sim_core::{Attack, Condition, Event, Fate, Scenario};

use super::neutral::{assert_hits_as, attack_kinds, hits, scene, steps_becoming, strip};
use super::text;
use crate::support::{assert_chance, battles, try_compile, warnings, watch};

#[test]
fn attack_vs_multiplies_for_each_tag_of_the_target_and_for_its_name() {
    for (factors, attack) in [
        ("{ armoured = 3 }", 15.0),
        ("{ armoured = 3, foot = 0.5 }", 7.5),
        ("{ dummy = 0.25 }", 1.25),
        ("{ Armoured = 2 }", 10.0),
        ("{ mounted = 3 }", 5.0),
    ] {
        let changes = [&format!("units.post.attack_vs={factors}"), "units.dummy.tags=['foot', 'armoured']"];
        assert_hits_as(&scene(&["post 5 5"], &["dummy 5 6"], &changes), Blow, attack, 5.0);
    }
    assert_hits_as(&scene(&["bow 5 5, attack_vs.dummy = 3"], &["dummy 5 9"], &[]), Shot, 15.0, 5.0);
}

#[test]
fn defence_vs_multiplies_for_the_attackers_tags_and_shot_is_any_missile() {
    let armour = ["units.dummy.defence_vs={ post = 2, bow = 4, shot = 0.5, mounted = 9 }"];
    assert_hits_as(&scene(&["post 5 5"], &["dummy 5 6"], &armour), Blow, 5.0, 10.0);
    assert_hits_as(&scene(&["bow 5 5"], &["dummy 5 9"], &armour), Shot, 5.0, 10.0);
    assert_hits_as(&scene(&["post 5 5, range = 4"], &["dummy 5 9"], &armour), Shot, 5.0, 5.0);
    assert_hits_as(&scene(&["bow 5 5, melee_attack = 5"], &["dummy 5 6"], &armour), Blow, 5.0, 20.0);
}

#[test]
fn a_unit_passes_by_an_enemy_on_whom_its_attack_is_nothing() {
    let scenario = scene(&["man 5 5, attack_vs.dummy = 0"], &["dummy 5 6", "straw 5 12"], &["max_steps=30"]);
    assert!(battles(&scenario).all(|battle| matches!(battle.attacks(0)[..], [(_, 2)])));
}

#[test]
fn stats_may_be_fractional() {
    let changes = ["units.post.attack=1.5", "units.dummy.defence=0.5"];
    assert_hits_as(&scene(&["post 5 5"], &["dummy 5 6"], &changes), Blow, 1.5, 0.5);
    assert_hits_as(&scene(&["post 5 5, melee_attack = 0.25"], &["dummy 5 6"], &changes), Blow, 0.25, 0.5);
}

#[test]
fn a_group_overrides_its_type_for_itself_alone() {
    let blue = ["dummy 5 6", "dummy 15 6"];
    let factors = ["units.post.attack_vs={ dummy = 2 }", "units.dummy.tags=['foot']"];
    assert_hits_as(&scene(&["post 5 5, attack = 10", "post 15 5"], &blue, &factors), Blow, 20.0, 5.0);
    assert_hits_as(&scene(&["post 5 5", "post 15 5, attack = 10"], &blue, &factors), Blow, 10.0, 5.0);
    assert_hits_as(&scene(&["post 5 5, attack_vs.foot = 3", "post 15 5"], &blue, &factors), Blow, 30.0, 5.0);
    let own_tags = ["dummy 5 6, tags = ['mounted']", "dummy 15 6"];
    assert_hits_as(&scene(&["post 5 5, attack_vs.foot = 3"], &own_tags, &factors), Blow, 10.0, 5.0);
}

#[test]
fn a_hit_takes_as_many_hits_as_its_damage() {
    for (damage, step) in [(1, 7), (2, 4), (3, 3), (7, 1), (10_000, 1)] {
        let scenario = scene(&[&format!("post 5 5, damage = {damage}")], &["straw 5 6, hits = 7"], &[]);
        assert_eq!(watch(&scenario, 0).departures(Fate::Killed), [(step, 1)], "{damage}");
    }
}

#[test]
fn each_of_a_turns_strikes_finds_a_living_target() {
    let battle = watch(&scene(&["post 5 5, strikes = 3"], &["straw 5 6, hits = 7"], &[]), 0);
    assert_eq!(battle.attacks(0).iter().map(|attack| attack.0).collect::<Vec<_>>(), [1, 1, 1, 2, 2, 2, 3]);
    let scenario = scene(&["post 5 5, strikes = 3"], &["straw 4 6, count = 2", "dummy 20 20"], &[]);
    for battle in battles(&scenario) {
        assert_eq!(battle.attacks(0).len(), 2);
        assert!(matches!(battle.departures(Fate::Killed)[..], [(1, _), (1, _)]));
    }
}

#[test]
fn only_the_blow_that_ends_a_move_is_a_charge() {
    let rider = ["horse 5 5, charge = 3, strikes = 2"];
    let kinds = |target| attack_kinds(&watch(&scene(&rider, &[target], &["max_steps=2"]), 0), 0);
    assert_eq!(kinds("dummy 5 9"), [(1, Charge), (1, Blow), (2, Blow), (2, Blow)]);
    assert_eq!(kinds("dummy 5 6"), [(1, Blow), (1, Blow), (2, Blow), (2, Blow)]);
    let scenario = scene(&rider, &["dummy 5 9"], &["max_steps=1"]);
    assert_hits_as(&scenario, Charge, 15.0, 5.0);
    assert_hits_as(&scenario, Blow, 5.0, 5.0);
}

const RIDER: &str = "horse 5 5, charge = 3";
const PIKE: &str = "post 5 9, braces = ['mounted']";

/// What the rider, unit 0, first does in each battle, and whether unit 1 ever strikes first.
#[track_caller]
fn assert_meeting(scenario: &Scenario, first_attack: Attack, strikes_first: bool) {
    for battle in battles(scenario) {
        assert_eq!(attack_kinds(&battle, 0)[0].1, first_attack);
        assert_eq!(attack_kinds(&battle, 1).iter().any(|attack| attack.1 == FirstStrike), strikes_first);
    }
}

#[test]
fn a_braced_unit_cancels_the_charge_and_strikes_first() {
    let scenario = scene(&[RIDER], &[&format!("{PIKE}, attack = 15")], &["max_steps=1"]);
    assert_meeting(&scenario, Blow, true);
    assert_hits_as(&scenario, Blow, 5.0, 5.0);
    let (hits, first_strikes) = hits(&scenario, 2000, 1, FirstStrike);
    assert_eq!(first_strikes, 2000);
    assert_chance(hits, first_strikes, 0.75, "first strikes");
    let frail = scene(&["horse 5 5, defence = 0, hits = 1"], &[PIKE], &[]);
    assert!(battles(&frail).all(|battle| battle.attacks(0).is_empty() && battle.ending() == (Some(1), "destroyed", 1)));
}

#[test]
fn a_unit_braces_only_to_its_front_and_against_the_tags_that_it_names() {
    assert_meeting(&scene(&[RIDER], &["post 5 9, braces = ['man']"], &["max_steps=1"]), Charge, false);
    for place in ["1 9", "5 13"] {
        assert_meeting(&scene(&[&format!("horse {place}, charge = 3")], &[PIKE], &["max_steps=1"]), Charge, false);
    }
}

#[test]
fn a_braced_unit_strikes_first_once_a_step_and_cancels_every_charge() {
    let scenario = scene(&["horse 4 5, charge = 3", "horse 6 5, charge = 3"], &[PIKE], &["max_steps=1"]);
    for battle in battles(&scenario) {
        assert_eq!([0, 1].map(|id| attack_kinds(&battle, id)), [[(1, Blow)], [(1, Blow)]]);
        assert_eq!(attack_kinds(&battle, 2).iter().filter(|attack| attack.1 == FirstStrike).count(), 1);
    }
}

#[test]
fn a_unit_that_is_stuck_or_wavering_cannot_brace() {
    let late_rider = format!("{RIDER}, wait = 2");
    assert_meeting(&scene(&[&late_rider], &[PIKE], &["max_steps=3", &strip(9, 9, "mud = 1")]), Charge, false);
    // A strain of 2 on a morale of 1, with a die of 8, leaves some wavering and some steady when the rider comes.
    let changes = ["max_steps=9", "constants.wound_shock=20", "constants.morale_die=8"];
    let red = [&format!("{RIDER}, wait = 8"), "bow 20 0, ammunition = 1, damage = 1000"];
    let mut seen = [false; 2];
    for battle in battles(&scene(&red, &[&format!("{PIKE}, morale = 1, defence_vs.shot = 0")], &changes)) {
        let wavered = steps_becoming(&battle, 2, Condition::Wavering);
        if steps_becoming(&battle, 2, Condition::Routing).is_empty() && wavered != [9] {
            assert_eq!(attack_kinds(&battle, 0), [(9, if wavered.is_empty() { Blow } else { Charge })]);
            seen[wavered.len()] = true;
        }
    }
    assert_eq!(seen, [true; 2]);
}

#[test]
fn a_surprised_group_or_side_cannot_brace_until_its_surprise_is_over() {
    let one_step = ["max_steps=1", "sides.blue.surprised=true"];
    assert_meeting(&scene(&[RIDER], &[PIKE], &one_step), Charge, false);
    assert_meeting(&scene(&[RIDER], &[&format!("{PIKE}, surprised = true")], &one_step[..1]), Charge, false);
    assert_meeting(&scene(&[RIDER], &[&format!("{PIKE}, surprised = false")], &one_step), Blow, true);
    // The bow makes the first attack in step 1, so a surprise of 3 steps is over in step 4.
    let changes = ["max_steps=4", "sides.blue.surprised=true", "constants.surprise_steps=3"];
    for (wait, attack) in [(2, Charge), (3, Blow)] {
        let scenario = scene(&[&format!("{RIDER}, wait = {wait}"), "bow 20 0"], &[PIKE], &changes);
        assert!(battles(&scenario).all(|battle| attack_kinds(&battle, 0)[0] == (wait + 1, attack)));
    }
}

#[test]
fn a_miniature_who_falls_in_his_own_first_strike_is_not_struck_again() {
    let changes = [
        "melee=skirmish",
        "units.horse.gear=['sword']",
        "units.post.gear=['sword']",
        "units.horse.hits=3",
        "units.post.hits=1",
    ];
    let scenario = scene(&["horse 5 5"], &[PIKE, "dummy 20 20"], &changes);
    for run in 0..300 {
        let battle = watch(&scenario, run);
        assert!(
            battle.pick(|event| matches!(event, Event::Left { unit, .. } if unit.0 == 1).then_some(())).count() <= 1
        );
    }
}

#[test]
fn traits_that_can_do_nothing_earn_a_warning() {
    for (keys, warning) in [
        ("attack_vs.dragon = 2", "names the tag `dragon`, which no unit type has"),
        ("range = 1, reload = 2", "has `reload` but never shoots"),
        ("leadership = 3", "has a leader, but none of its units has `morale`"),
        ("surprised = true", "is surprised, but none of its units has `morale`"),
    ] {
        let said = warnings(&scene(&[&format!("man 5 5, {keys}")], &["man 5 9"], &[]));
        assert!(said.contains(warning), "{keys}: {said}");
    }
    assert_eq!(warnings(&scene(&["man 5 5, attack_vs.man = 2, defence_vs.shot = 2"], &["man 5 9"], &[])), "");
}

#[test]
fn a_trait_out_of_bounds_is_refused_by_name() {
    for (key, value) in [
        ("morale", "0"),
        ("morale", "11"),
        ("strikes", "0"),
        ("damage", "1.5"),
        ("charge", "-1"),
        ("attack_vs.man", "101"),
        ("splash", "11"),
    ] {
        let refusal = try_compile(&text(&["man 5 5"], &["man 5 9"]), &[&format!("units.man.{key}={value}")]).err();
        assert!(refusal.as_ref().is_some_and(|refusal| refusal.contains(key)), "{key} = {value}: {refusal:?}");
    }
}
