//! Every cell of the table of what pierces what, and every range.

use super::{KNIGHT, odds, only, with};
use crate::support::assert_near;

const HAND_WEAPONS: [&str; 10] =
    ["sword", "axe", "mace", "spear", "lance", "halberd", "poleaxe", "knife", "club", "stake"];
const FIREARMS: &str = "pistol musket assault_rifle sniper_rifle machine_gun";
const RANGES: [(&str, &str); 7] = [
    ("crossbow sniper_rifle scorpion siege_crossbow catapult", "6"),
    ("bow sling musket machine_gun", "5"),
    ("javelin assault_rifle", "3"),
    ("spear pistol", "2"),
    ("axe halberd", "1.4"),
    ("knife", "1"),
    ("poleaxe", "1"),
];

/// Whether an attack that meets `protection` for certain can do any harm.
fn hurts(attacker: &str, protection: &str, range: Option<&str>) -> bool {
    let changes = only(if protection.contains("helmet") { "head" } else { "torso" }, Some("killed"));
    let changes = with(&changes, &["constants.shield_chance=1", "constants.mount.barded_horse.hit_share=1"]);
    if protection == "barding" {
        return odds(attacker, ", stripes = 4, mount = 'barded_horse'", range, &changes).mount.values().sum::<f64>()
            > 0.0;
    }
    odds(attacker, &format!("{protection}, {KNIGHT}"), range, &changes).strike["none"] < 1.0 - 1e-9
}

fn has(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

#[test]
fn each_protection_stops_the_blows_that_the_rulebook_lists() {
    for (protection, stopped) in [
        ("shield", "sword axe mace spear lance halberd poleaxe knife club stake"),
        ("closed_helmet", "knife"),
        ("leather", "knife stake club"),
        ("mail", "knife club"),
        ("leather plates", "knife spear lance stake club"),
        ("mail plates", "knife spear lance club"),
        ("knight_armour", "knife spear lance"),
        ("barding", "knife spear lance"),
        ("", ""),
    ] {
        for weapon in HAND_WEAPONS {
            assert_eq!(hurts(weapon, protection, None), !has(stopped, weapon), "{weapon} against {protection}");
        }
    }
}

#[test]
fn each_protection_is_pierced_by_the_missiles_that_the_rulebook_lists() {
    let machines = "scorpion siege_crossbow catapult";
    for (protection, pierced_by, by_machines) in [
        ("shield", "", "scorpion siege_crossbow"),
        ("closed_helmet", "bow crossbow", machines),
        ("leather", "bow crossbow javelin spear axe halberd poleaxe", machines),
        ("mail", "bow crossbow axe", machines),
        ("leather plates", "bow crossbow halberd", machines),
        ("mail plates", "bow crossbow halberd", machines),
        ("knight_armour", "bow crossbow", machines),
        ("barding", "bow crossbow", machines),
    ] {
        for missile in RANGES.iter().flat_map(|range| range.0.split(' ')) {
            let pierces = [pierced_by, by_machines, FIREARMS].iter().any(|list| has(list, missile));
            assert_eq!(hurts(missile, protection, Some("1")), pierces, "{missile} against {protection}");
        }
    }
}

#[test]
fn plates_and_knights_armour_are_pierced_only_from_close_by() {
    for (missile, protection, steps) in [
        ("bow", "mail plates", "4"),
        ("crossbow", "leather plates", "4"),
        ("bow", "knight_armour", "2"),
        ("crossbow", "knight_armour", "3"),
        ("bow", "barding", "2"),
        ("crossbow", "barding", "3"),
    ] {
        let from = |steps: &str| hurts(missile, protection, Some(steps));
        assert!(from(steps) && !from(&format!("{steps}.005")), "{missile} against {protection}");
    }
}

#[test]
fn each_range_ends_where_the_rulebook_says() {
    for (missiles, steps) in RANGES {
        let beyond = format!("{}", steps.parse::<f64>().unwrap() + 0.005);
        for missile in missiles.split(' ') {
            assert!(hurts(missile, "", Some(steps)) && !hurts(missile, "", Some(&beyond)), "{missile}");
        }
    }
}

#[test]
fn a_halberd_or_poleaxe_needs_both_hands_for_knights_armour_or_mail_with_plates() {
    for weapon in ["halberd shield", "poleaxe shield"] {
        let pierced = ["knight_armour", "barding", "mail plates", "leather plates", "mail"]
            .map(|protection| hurts(weapon, protection, None));
        assert_eq!(pierced, [false, false, false, true, true], "{weapon}");
    }
}

#[test]
fn a_club_or_stake_on_a_helmet_stuns_and_a_mace_does_not() {
    let stuns = |weapon, helmet| odds(weapon, helmet, None, &with(&only("head", None), &[])).strike["stunned"];
    assert_near(stuns("club", "closed_helmet"), 1.0);
    assert_near(stuns("stake", "open_helmet"), 4.0 / 6.0);
    assert_eq!([stuns("mace", "closed_helmet"), stuns("club", "")], [0.0; 2]);
}
