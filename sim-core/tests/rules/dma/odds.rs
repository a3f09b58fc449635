//! `odds` against arithmetic, and against the battles that it describes.

use sim_core::Exact;

use super::neutral::scene;
use crate::support::{SEED, assert_chance, assert_duels_agree, assert_near};

const KNIGHT: &str =
    "units.horse={ attack = 4.5, defence = 6, speed = 3, hits = 5, tags = ['mounted'], charge = 4, damage = 2 }";
const PIKE: &str = "units.man={ attack = 2, defence = 7.5, speed = 1, hits = 4, strikes = 2, algorithm = 'hold', \
                    attack_vs.mounted = 2, defence_vs.horse = 1.5 }";

#[test]
fn one_attack_has_every_factor_that_bears_on_it() {
    let changes = [KNIGHT, PIKE, "units.bow.min_range=3", "units.bow.attack_vs.man=3", "units.man.defence_vs.shot=2"];
    let hit = |more: &[&str], attacker, defender, cells: Option<i64>| {
        let scenario = scene(&["man 5 5"], &["man 5 6"], &[&changes, more].concat());
        scenario.odds(attacker, defender, cells.map(Exact::whole)).unwrap().strike["hit"]
    };
    assert_near(hit(&[], "man", "horse", None), 4.0 / (4.0 + 6.0));
    assert_near(hit(&[], "horse", "man", None), 4.5 / (4.5 + 11.25));
    assert_near(hit(&[], "bow", "man", Some(3)), 15.0 / (15.0 + 15.0));
    assert_near(hit(&[], "bow", "man", Some(2)), 0.0);
    assert_near(hit(&["units.bow.ammunition=0"], "bow", "man", Some(3)), 0.0);
    assert_near(hit(&["field.terrain=forest", "constants.wood_cover_factor=0.2"], "bow", "man", Some(3)), 3.0 / 18.0);
}

#[test]
fn a_duel_of_two_strikes_against_one_has_its_closed_form() {
    // In a step one kills with 3/4 and the other with 1/2; if both would, the first to act does.
    let changes = ["units.man.hits=3", "units.man.strikes=2", "units.post.hits=1", "units.post.damage=3"];
    let duel = scene(&["man 5 5"], &["post 5 6"], &changes).odds("man", "post", None).unwrap().duel.unwrap();
    assert_near(duel.attacker, (0.75 * 0.5 + 0.75 * 0.5 / 2.0) / (1.0 - 0.25 * 0.5));
}

#[test]
fn duels_with_traits_agree_with_the_battle() {
    for terrain in ["field.terrain=steppe", "field.terrain=swamp"] {
        assert_duels_agree(&scene(&["horse 5 5"], &["man 5 6"], &[KNIGHT, PIKE, terrain]), "horse", "man");
    }
}

#[test]
fn duels_that_begin_with_a_charge_agree_with_the_battle() {
    const RUNS: u64 = 20_000;
    let mut chances = Vec::new();
    for change in ["field.terrain=steppe", "field.terrain=forest", "units.man.braces=['mounted']"] {
        let scenario = scene(&["horse 5 5"], &["man 5 7"], &[KNIGHT, PIKE, change]);
        let chance = scenario.odds("horse", "man", None).unwrap().duel_charging.unwrap().attacker;
        let wins = (0..RUNS).filter(|&run| scenario.play(SEED, run).winner == Some(0)).count();
        assert_chance(wins as u64, RUNS, chance, change);
        chances.push(chance);
    }
    assert!(chances[0] > chances[1] && chances[1] > chances[2], "{chances:?}");
}

#[test]
fn a_duel_in_the_mud_has_its_closed_form() {
    let stats =
        ["units.man={ attack = 8, defence = 10, speed = 1 }", "units.post={ attack = 4, defence = 2, speed = 2 }"];
    for (terrain, chance) in [("field.terrain=swamp", 67.0 / 107.0), ("field.terrain=steppe", 0.8)] {
        let odds = scene(&["man"], &["post"], &[&stats[..], &[terrain]].concat()).odds("man", "post", None).unwrap();
        assert_near(odds.duel.unwrap().attacker, chance);
        assert_near(odds.strike["hit"], 0.8);
    }
}

#[test]
fn duels_of_several_hits_agree_with_the_battle() {
    let changes = [
        "units.man.hits=3",
        "units.bow={ attack = 2, melee_attack = 9, defence = 4, speed = 2, hits = 2 }",
        "field.terrain=swamp",
    ];
    assert_duels_agree(&scene(&["man 5 5"], &["bow 5 6"], &changes), "man", "bow");
}

#[test]
fn those_who_cannot_strike_draw() {
    let scenario = scene(&["man"], &["man"], &["units.dummy.hits=1"]);
    assert_near(scenario.odds("straw", "dummy", None).unwrap().duel.unwrap().draw, 1.0);
}

#[test]
fn a_shot_uses_attack_and_ends_at_the_range() {
    let scenario = scene(&["man"], &["man"], &["units.bow.melee_attack=15", "units.bow.range=4", "units.man.hits=1"]);
    let hit = |cells| scenario.odds("bow", "man", Some(Exact::whole(cells))).unwrap().strike["hit"];
    assert_eq!([1, 2, 4, 5].map(hit), [0.75, 0.5, 0.5, 0.0]);
    assert!(scenario.odds("man", "bow", Some(Exact::whole(2))).is_err());
}
