//! `odds` against arithmetic, and against the battles that it describes.

use sim_core::Exact;

use super::scene;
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
    let duel = scene(&["man 5 5"], &["post 5 6"], &changes).odds("man", "post", None).unwrap().duel;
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
