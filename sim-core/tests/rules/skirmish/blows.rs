//! Who strikes first, how often, and whether duels come out as `odds` says.

use sim_core::{Attack, Event, Fate};

use super::{ALL_MISS, KNIGHT, odds, only, scene, text, with};
use crate::support::{Battle, assert_duels_agree, assert_near, battles, compile, watch};

/// Who struck in the first turn, in order.
fn strikers(battle: &Battle) -> Vec<u32> {
    let blows = battle.pick(|event| if let Event::Attacked { unit, .. } = event { Some(unit.0) } else { None });
    blows.filter(|blow| blow.0 == 1).map(|blow| blow.1).collect()
}

/// The blows when 0 attacks 1 from the front.
fn exchange(attacker: &str, defender: &str, changes: &[&str]) -> Vec<u32> {
    strikers(&watch(&scene(&[attacker, defender], &["a 5 6.9"], &["b 5 7.1"], &with(changes, &["max_steps=1"])), 0))
}

#[test]
fn stripes_give_one_two_and_at_most_three_blows() {
    for (stripes, blows) in [(0, 1), (1, 1), (2, 2), (3, 3), (9, 3)] {
        let warrior = format!("sword, stripes = {stripes}");
        assert_eq!(exchange(&warrior, &warrior, &ALL_MISS), [vec![0; blows], vec![1; blows]].concat());
    }
}

#[test]
fn a_man_without_a_shield_gets_a_second_blow_at_one_with_a_shield_if_the_first_missed() {
    assert_eq!(exchange("sword", "sword shield", &ALL_MISS), [0, 0, 1]);
    assert_eq!(exchange("sword shield", "sword", &ALL_MISS), [0, 1, 1]);
    assert_eq!(exchange("sword shield", "sword shield", &ALL_MISS), [0, 1]);
    assert_eq!(exchange("sword", "sword shield", &with(&only("arm", Some("light")), &[])), [0, 1]);
    assert_eq!(exchange("sword, stripes = 2", "shield", &ALL_MISS), [0, 0]);
    assert_eq!(exchange("sword, stripes = 3", "shield", &ALL_MISS), [0, 0, 0]);
}

#[test]
fn a_spearman_strikes_first_unless_his_attacker_has_a_spear_or_is_a_professional() {
    assert_eq!(exchange("sword", "spear", &ALL_MISS), [1, 0]);
    assert_eq!(exchange("sword", "lance", &ALL_MISS), [1, 0]);
    assert_eq!(exchange("spear", "spear", &ALL_MISS), [0, 1]);
    assert_eq!(exchange("sword, stripes = 3", "spear", &ALL_MISS), [1, 0, 0, 0]);
    assert_eq!(exchange("sword, stripes = 4", "spear", &ALL_MISS), [0, 0, 0, 1]);
    assert_eq!(exchange("sword", "spear", &with(&only("head", Some("killed")), &[])), [1]);
}

#[test]
fn a_spear_strikes_once_whatever_the_stripes_and_even_at_a_shield() {
    assert_eq!(exchange("spear, stripes = 3", "spear shield, stripes = 3", &ALL_MISS), [0, 1]);
}

#[test]
fn a_warrior_answers_one_opponent_and_a_professional_all() {
    for (stripes, answers) in [(3, 3), (4, 2 * 3)] {
        let scenario = scene(
            &["sword", &format!("sword, stripes = {stripes}")],
            &["a 4.88 6.9, count = 2"],
            &["b 5 7.1"],
            &ALL_MISS,
        );
        assert_eq!(strikers(&watch(&scenario, 0)).iter().filter(|&&id| id == 2).count(), answers);
    }
}

#[test]
fn only_a_professional_takes_his_spare_blows_and_the_rest_of_his_move_to_another_opponent() {
    for (stripes, kills) in [(3, 1), (4, 3)] {
        let victims = ["b 5 7.1", "b 5 7.6", "b 5 8.1", "b 5 8.6"];
        let changes = only("head", Some("killed"));
        let scenario = scene(
            &[&format!("sword, stripes = {stripes}"), ""],
            &["a 5 6.5"],
            &victims,
            &with(&changes, &["max_steps=1"]),
        );
        assert!(battles(&scenario).all(|battle| battle.departures(Fate::Killed).len() == kills));
    }
}

#[test]
fn a_shield_guards_the_front_and_the_left_only() {
    // The defender faces south, so his left is to the east.
    for (from, is_caught) in [("5 7.8", true), ("5.2 8", true), ("4.8 8", false), ("5 8.2", false)] {
        let changes = ["constants.blow_chance=1", "constants.shield_chance=1", "max_steps=1"];
        let battle = watch(&scene(&["spear", "shield"], &[&format!("a {from}")], &["b 5 8"], &changes), 0);
        assert_eq!(
            battle
                .events
                .iter()
                .any(|(_, event)| matches!(event, Event::Attacked { place: Some(place), .. } if place == "shield")),
            is_caught,
            "{from}"
        );
    }
}

#[test]
fn a_knight_attacked_from_the_side_drops_his_lance_to_answer() {
    for (knight, from, order, drops) in [
        ("lance sword", "5 7.8", &[1, 0][..], false),
        ("lance sword", "5.2 8", &[0, 1, 1, 1], true),
        ("lance", "5.2 8", &[0], false),
    ] {
        let types = ["sword", &format!("{knight}, {KNIGHT}")];
        let battle = watch(&scene(&types, &[&format!("a {from}")], &["b 5 8"], &with(&ALL_MISS, &["max_steps=1"])), 0);
        assert_eq!(strikers(&battle), order);
        assert_eq!(
            battle.events.iter().any(|(_, event)| matches!(event, Event::Dropped { item, .. } if &**item == "lance")),
            drops
        );
    }
}

#[test]
fn a_lance_pierces_knights_armour_and_plates_only_in_a_charge() {
    for armour in ["closed_helmet knight_armour", "mail plates"] {
        let first_attack = |lancer: &str, y: &str| {
            let types = [lancer, &format!("{armour}, {KNIGHT}")];
            let changes = only("torso", Some("killed"));
            let battle =
                watch(&scene(&types, &[&format!("a 5 {y}")], &["b 5 7.1"], &with(&changes, &["max_steps=1"])), 0);
            battle
                .pick(|event| {
                    if let Event::Attacked { attack, place, .. } = event {
                        Some((*attack, place.clone()))
                    } else {
                        None
                    }
                })
                .next()
        };
        assert_eq!(first_attack("lance, mount = 'horse'", "5.6"), Some((1, (Attack::Charge, Some("torso".into())))));
        assert_eq!([first_attack("lance, mount = 'horse'", "6.9"), first_attack("lance", "5.6")], [None, None]);
    }
}

#[test]
fn a_duel_of_single_killing_blows_has_its_closed_form() {
    // Blows go A B | B A | A B..., each killing with chance 1/2: A wins (1/2 + 1/16) / (1 - 1/16).
    let changes = only("head", Some("killed"));
    let found = odds("sword", "sword", None, &with(&changes, &["constants.blow_chance=0.5"]));
    assert_near(found.duel_attacking_first.unwrap().attacker, 0.6);
    assert_near(found.duel.unwrap().attacker, 0.5);
}

#[test]
fn simulated_duels_agree_with_the_odds() {
    let knight = format!("lance sword shield closed_helmet knight_armour, {KNIGHT}, mount = 'horse'");
    let iron = format!("knife closed_helmet knight_armour, {KNIGHT}");
    for types in [
        ["sword shield open_helmet mail", "axe leather, stripes = 2"],
        ["spear shield", "club open_helmet, stripes = 3"],
        ["halberd mail plates, stripes = 4", &knight],
        ["knife", "stake open_helmet"],
        ["spear, mount = 'elephant', crew = 3", "sword mail, mount = 'chariot', crew = 2, stripes = 2"],
        [&iron, &iron],
    ] {
        let by_lot = text(&types, &["a 5 6.9"], &["b 5 7.1"]).replace("moves_first = 'red'", "");
        assert_duels_agree(&compile(&by_lot, &[]), "a", "b");
    }
}
