//! `melee = "skirmish"` on the grid.

use sim_core::{Attack, Condition, Event, Exact, Fate, Scenario, UnitId};

use super::relief;
use crate::support::{
    SEED, assert_chance, assert_duels_agree, assert_near, battles, compile, figure, sides, try_compile, watch,
};

const START: &str = r#"
    rules = "dma"
    melee = "skirmish"
    field = { width = 21, length = 21 }
    [units]
    swordsman = { gear = ["sword", "shield", "mail"], defence = 5, speed = 1 }
    spearman = { gear = ["spear", "open_helmet"], defence = 3, speed = 2 }
    halberdier = { gear = ["halberd"], stripes = 2, defence = 3, speed = 1, hits = 2 }
    knight = { gear = ["lance", "sword", "closed_helmet", "knight_armour"], stripes = 4, knight = true, mount = "horse", defence = 12, speed = 3 }
    iron = { gear = ["closed_helmet", "knight_armour"], stripes = 4, knight = true, attack = 1, defence = 5, speed = 0, hits = 10000 }
    cutthroat = { gear = ["knife"], defence = 5, speed = 1 }
    archer = { gear = ["bow"], attack = 5, range = 10, defence = 5, speed = 0 }
"#;

fn scene(red: &[&str], blue: &[&str], changes: &[&str]) -> Scenario {
    compile(&format!("{START}{}", sides(red, blue)), changes)
}

#[test]
fn duels_agree_with_the_odds_on_dry_ground_and_in_a_swamp() {
    for terrain in ["field.terrain=steppe", "field.terrain=swamp"] {
        for (one, other) in [("swordsman", "spearman"), ("halberdier", "knight")] {
            assert_duels_agree(&scene(&[&format!("{one} 5 5")], &[&format!("{other} 5 6")], &[terrain]), one, other);
        }
    }
}

#[test]
fn a_knight_stuck_in_a_ditch_does_not_answer_and_a_free_one_does() {
    let scenario =
        scene(&["halberdier 5 5"], &["knight 5 6"], &[&relief(&[[0, 20, 6, 6, -3]]), "units.halberdier.hits=9"]);
    let (mut blows_while_stuck, mut answers) = (0, 0);
    for battle in battles(&scenario) {
        let mut is_stuck = false;
        for (_, event) in &battle.events {
            match *event {
                Event::Became { condition: Condition::Stuck, .. } => is_stuck = true,
                Event::Recovered { condition: Condition::Stuck, .. } => is_stuck = false,
                Event::Attacked { unit: UnitId(0), .. } => blows_while_stuck += u32::from(is_stuck),
                Event::Attacked { .. } => answers += if is_stuck { panic!("a stuck knight struck") } else { 1 },
                _ => {}
            }
        }
    }
    assert!(blows_while_stuck > 0 && answers > 0);
}

#[test]
fn height_shifts_the_chance_that_a_blow_lands() {
    for (height, chance) in [(3, 0.65), (0, 0.5), (-3, 0.35)] {
        let changes = [&relief(&[[0, 20, 0, 20, 3], [5, 5, 5, 5, 3 + height]]), "max_steps=20000"];
        let battle = watch(&scene(&["halberdier 5 5"], &["iron 5 6"], &changes), 0);
        let hits: Vec<_> =
            battle.pick(|event| if let Event::Attacked { hit, .. } = event { Some(*hit) } else { None }).collect();
        assert_chance(hits.iter().filter(|hit| hit.1).count() as u64, hits.len() as u64, chance, "blows");
    }
}

#[test]
fn a_unit_does_not_stop_for_armour_that_it_cannot_pierce() {
    for battle in battles(&scene(&["cutthroat 5 5"], &["iron 5 6", "archer 12 12"], &["units.archer.range=1"])) {
        assert!(!battle.attacks(0).is_empty() && battle.attacks(0).iter().all(|attack| attack.1 == 2));
    }
}

#[test]
fn a_heavy_wound_takes_a_unit_off_the_field_as_a_loss() {
    let scenario = scene(&["swordsman 5 5"], &["archer 5 6"], &[]);
    let battle = battles(&scenario).find(|battle| !battle.departures(Fate::HeavilyWounded).is_empty()).unwrap();
    assert_eq!((battle.outcome.winner, figure(&scenario, &battle.outcome, "blue_lost")), (Some(0), 1));
}

#[test]
fn a_rider_charges_with_the_first_blow_after_a_move() {
    for (strikes_at_once, step) in [(true, 1), (false, 2)] {
        let changes = ["max_steps=3", &format!("constants.move_and_strike={strikes_at_once}")];
        let first_attack = |y| {
            let battle = watch(&scene(&["knight 5 5"], &[&format!("iron 5 {y}")], &changes), SEED);
            battle.pick(|event| if let Event::Attacked { attack, .. } = event { Some(*attack) } else { None }).next()
        };
        assert_eq!([6, 9].map(first_attack), [Some((1, Attack::Blow)), Some((step, Attack::Charge))]);
    }
}

#[test]
fn a_shot_lands_by_the_grid_and_pierces_by_its_share_of_the_range() {
    // 4 of 10 cells stand for 2 of a bow's 5 steps. From farther, only the helmet (2 of 12) can be pierced.
    let scenario = scene(&["archer"], &["iron"], &["units.iron.hits=1"]);
    let killed = |cells| scenario.odds("archer", "iron", Some(Exact::whole(cells))).unwrap().strike["killed"];
    assert_near(killed(5), 0.5 * 2.0 / 12.0 * 4.0 / 6.0 * 0.4);
    assert_near(killed(4) - killed(5), 0.5 / 12.0 * 4.0 / 6.0 * 0.25);
}

#[test]
fn gear_without_miniature_melee_is_refused() {
    let text = format!("{}{}", START.replace("melee = \"skirmish\"", ""), sides(&["archer"], &["archer"]));
    assert!(try_compile(&text, &[]).err().unwrap().contains("add `melee = \"skirmish\"`"));
}

#[test]
fn a_shooter_passes_over_armour_that_it_cannot_pierce() {
    let scenario =
        scene(&["archer 5 5"], &["iron 5 7", "cutthroat 5 12, algorithm = 'hold'"], &["units.archer.gear=['sling']"]);
    assert!(
        battles(&scenario)
            .all(|battle| battle.attacks(0).iter().all(|attack| attack.1 == 2) && battle.outcome.end == "stalemate")
    );
}
