//! Random ground favours neither side, and keeps nobody from an enemy whom he can reach.

use sim_core::{Dice, Purpose, Scenario};

use super::{ALL_MISS, scene, text, with};
use crate::support::{SEED, assert_chance, try_compile, watch};
use crate::tabletop::{CONCERTED_OR_NOT, ground, has_way, wins};

const KINDS: [&str; 8] = ["forest", "village", "town", "gentle_hill", "mountain", "river", "ford", "wall"];

type Feature = (&'static str, [f64; 4]);

/// Rectangles on a table of 6 by 8 steps, between `south` and `north`. Their edges are at eighths of a step.
fn features(dice: &mut Dice, kinds: &[&'static str], count: usize, [south, north]: [u64; 2]) -> Vec<Feature> {
    let mut feature = || {
        let mut span = |least: u64, most: u64, longest: u64| {
            let from = least * 8 + dice.below((most - least) * 8);
            [from, (from + dice.below(longest * 8)).min(most * 8)].map(|eighths| eighths as f64 / 8.0)
        };
        let ([west, east], [south, north]) = (span(0, 6, 4), span(south, north, 2));
        (kinds[dice.below(kinds.len() as u64) as usize], [west, east, south, north])
    };
    (0..count).map(|_| feature()).collect()
}

fn on_small_table(types: &[&str], red: &[&str], blue: &[&str], changes: &[&str]) -> Option<Scenario> {
    let text = text(types, red, blue).replace("moves_first = 'red'", "field = { width = 6, length = 8 }");
    try_compile(&text, changes).ok()
}

#[test]
fn archers_on_the_edges_of_mirrored_forests_are_even() {
    let forests = ground(&[("forest", [0.0, 6.0, 0.0, 3.0]), ("forest", [0.0, 6.0, 5.0, 8.0])]);
    for step in ["constants.step_cm=20", "constants.step_cm=15", "constants.step_cm=23"] {
        let types = ["bow, algorithm = 'hold'"];
        let scenario = on_small_table(&types, &["a 2 3, count = 5"], &["a 2 5, count = 5"], &[&forests, step]);
        let (red, all) = wins(&scenario.unwrap(), 0..600);
        assert_chance(red, all, 0.5, step);
    }
}

#[test]
fn mirrored_armies_on_random_mirrored_ground_are_even() {
    let types = ["sword shield", "bow knife", "lance sword, mount = 'horse'"];
    let army = ["a, count = 4", "b, count = 3", "c, count = 1"];
    let mut dice = Dice::new(SEED, Purpose::Battle, 0);
    for concerted in CONCERTED_OR_NOT {
        let (mut red_in_all, mut decided_in_all) = (0, 0);
        for case in 0..15 {
            let south = features(&mut dice, &KINDS, 3, [0, 4]);
            let mirrored =
                south.iter().flat_map(|&(kind, [w, e, s, n])| [(kind, [w, e, s, n]), (kind, [w, e, 8.0 - n, 8.0 - s])]);
            let features = ground(&mirrored.collect::<Vec<_>>());
            let Some(scenario) = on_small_table(&types, &army, &army, &[&features, concerted]) else { continue };
            // Each case has dice of its own, so that the cases can be added up.
            let (red, decided) = wins(&scenario, 120 * case..120 * (case + 1));
            if decided > 0 {
                assert_chance(red, decided, 0.5, &format!("{concerted} {features}"));
            }
            red_in_all += red;
            decided_in_all += decided;
        }
        assert!(decided_in_all > 1000);
        assert_chance(red_in_all, decided_in_all, 0.5, concerted);
    }
}

#[test]
fn whoever_is_seen_sees() {
    let mut dice = Dice::new(SEED, Purpose::Battle, 1);
    for concerted in CONCERTED_OR_NOT {
        let mut seen = [0; 2];
        for _ in 0..300 {
            let features = ground(&features(&mut dice, &KINDS, 4, [2, 6]));
            let mut place =
                |south: u64| format!("a {} {}", dice.below(25) as f64 / 4.0, south as f64 + dice.below(8) as f64 / 4.0);
            let changes = with(&ALL_MISS, &[&features, concerted, "max_steps=2"]);
            let Some(scenario) =
                on_small_table(&["crossbow, algorithm = 'hold'"], &[&place(2)], &[&place(4)], &changes)
            else {
                continue;
            };
            let battle = watch(&scenario, 0);
            assert_eq!(battle.attacks(0).len(), battle.attacks(1).len(), "{changes:?}");
            seen[battle.attacks(0).len()] += 1;
        }
        assert!(seen.iter().all(|&cases| cases > 30), "{seen:?}");
    }
}

#[test]
fn an_enemy_who_can_be_reached_is_reached() {
    let mut dice = Dice::new(SEED, Purpose::Battle, 2);
    for concerted in CONCERTED_OR_NOT {
        let mut reachable = 0;
        for case in 0..300 {
            let features = ground(&features(&mut dice, &["river", "wall", "river", "forest", "village"], 7, [1, 7]));
            let attacker = ["sword", "sword, mount = 'horse'", "bow", "sword shield mail"][case % 4];
            let x = dice.below(24) as i32 * 50 + 25;
            let blue = format!("b {} 7.625, algorithm = 'hold'", f64::from(x) / 200.0);
            let scenario =
                on_small_table(&[attacker, ""], &["a 3.125 0.375, count = 3"], &[&blue], &[&features, concerted])
                    .unwrap();
            if has_way(&scenario, (625, 75), (x, 1525)) {
                reachable += 1;
                assert_eq!(scenario.play(SEED, 0).winner, Some(0), "{concerted} {attacker} {blue} {features}");
            }
        }
        assert!(reachable > 150);
    }
}

#[test]
fn an_enemy_on_an_island_does_not_keep_a_man_from_the_others() {
    let island = ground(&[("sea", [3.0, 7.0, 4.0, 9.0]), ("open", [4.5, 5.5, 7.0, 8.0])]);
    for concerted in CONCERTED_OR_NOT {
        let blue = ["b 5 7.5, algorithm = 'hold'", "b 9.5 13.5, algorithm = 'hold'"];
        let battle = watch(&scene(&["sword", ""], &["a 5 1, count = 3"], &blue, &[&island, concerted]), 0);
        assert!((0..3).flat_map(|id| battle.attacks(id)).any(|(_, target)| target == 4), "{concerted}");
    }
}
