use sim_core::Exact;

use super::scene;
use crate::support::{assert_duels_agree, assert_near};

#[test]
fn a_duel_in_the_mud_has_its_closed_form() {
    let stats = ["units.man.attack=8", "units.man.defence=10", "units.post={ attack = 4, defence = 2, speed = 2 }"];
    for (terrain, chance) in [("field.terrain=swamp", 67.0 / 107.0), ("field.terrain=steppe", 0.8)] {
        let odds = scene(&["man"], &["post"], &[&stats[..], &[terrain]].concat()).odds("man", "post", None).unwrap();
        assert_near(odds.duel.attacker, chance);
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
    assert_near(scene(&["man"], &["man"], &[]).odds("straw", "cart", None).unwrap().duel.draw, 1.0);
}

#[test]
fn a_shot_uses_attack_and_ends_at_the_range() {
    let scenario = scene(&["man"], &["man"], &["units.bow.melee_attack=15"]);
    let hit = |cells| scenario.odds("bow", "man", Some(Exact::whole(cells))).unwrap().strike["hit"];
    assert_eq!([1, 2, 4, 5].map(hit), [0.75, 0.5, 0.5, 0.0]);
    assert!(scenario.odds("man", "bow", Some(Exact::whole(2))).is_err());
}
