//! Random ground favours neither side, and keeps nobody from an enemy whom he can reach.

use sim_core::{Dice, Purpose};

use super::{action, text};
use crate::support::{SEED, assert_chance, battles, try_compile, watch};
use crate::tabletop::{CONCERTED_OR_NOT, ground, has_way, wins};

const TABLE_CM: u64 = 240;

/// A kind of ground, and its west, east, south and north edges.
type Feature = (&'static str, [u64; 4]);

/// Rectangles between `south` and `north`.
fn features(dice: &mut Dice, kinds: &[&'static str], count: usize, [south, north]: [u64; 2]) -> Vec<Feature> {
    let mut feature = || {
        let mut span = |least: u64, most: u64, longest: u64| {
            let from = least + dice.below(most - least);
            [from, (from + 4 + dice.below(longest)).min(most)]
        };
        let ([west, east], [south, north]) = (span(0, TABLE_CM, 140), span(south, north, 40));
        (kinds[dice.below(kinds.len() as u64) as usize], [west, east, south, north])
    };
    (0..count).map(|_| feature()).collect()
}

fn mirrored(south: &[Feature]) -> String {
    let both = |&(kind, [w, e, s, n]): &Feature| [(kind, [w, e, s, n]), (kind, [w, e, TABLE_CM - n, TABLE_CM - s])];
    ground(&south.iter().flat_map(both).collect::<Vec<_>>())
}

#[test]
fn batteries_on_the_edges_of_mirrored_woods_and_hills_are_even() {
    let features = mirrored(&[("forest", [0, TABLE_CM, 0, 34]), ("hill", [0, TABLE_CM, 92, 94])]);
    let army = ["horse_guns, count = 2, formation = 'limbered'", "heavy_guns, count = 2, formation = 'limbered'"];
    for concerted in CONCERTED_OR_NOT {
        let (red, decided) = wins(&action(&army, &army, &[concerted, &features]), 0..600);
        assert_chance(red, decided, 0.5, concerted);
    }
}

#[test]
fn mirrored_armies_on_random_mirrored_ground_are_even() {
    let army = ["foot, count = 3", "horse", "guns", "general"];
    let mut dice = Dice::new(SEED, Purpose::Battle, 0);
    for concerted in CONCERTED_OR_NOT {
        let (mut red_in_all, mut decided_in_all) = (0, 0);
        for case in 0..15 {
            let kinds = ["forest", "village", "hill", "swamp", "stream", "river"];
            let features = mirrored(&features(&mut dice, &kinds, 3, [0, TABLE_CM / 2]));
            let changes = [concerted, "field.width=240", "field.length=240", "constants.army_breaks_at=0.3", &features];
            // Water may lie where an army would deploy.
            let Ok(scenario) = try_compile(&text(&army, &army), &changes) else { continue };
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
fn an_enemy_who_can_be_reached_is_reached() {
    let mut dice = Dice::new(SEED, Purpose::Battle, 1);
    for concerted in CONCERTED_OR_NOT {
        let mut reachable = 0;
        for case in 0..150 {
            let features = ground(&features(&mut dice, &["river", "river", "river", "forest"], 7, [30, 210]));
            let attacker = ["foot 110 15", "foot 110 15, formation = 'column'", "horse 110 15"][case % 3];
            let x = 10 + dice.below(210) as i32;
            let blue = format!("horse {x} 225, algorithm = 'hold', status = 'F'");
            let scenario = action(&[attacker], &[&blue], &[concerted, &features]);
            if has_way(&scenario, (1150, 150), (10 * x + 50, 2250)) {
                reachable += 1;
                let battle = watch(&scenario, 0);
                assert!((0..2).any(|id| !battle.attacks(id).is_empty()), "{concerted} {attacker} {blue} {features}");
            }
        }
        assert!(reachable > 75);
    }
}

#[test]
fn an_enemy_on_an_island_does_not_keep_troops_from_the_others() {
    let island = ground(&[("sea", [70, 170, 60, 160]), ("open", [110, 130, 100, 120])]);
    let blue = ["foot 114 110, algorithm = 'hold'", "foot 200 220, algorithm = 'hold'"];
    for concerted in CONCERTED_OR_NOT {
        for battle in battles(&action(&["foot, count = 4"], &blue, &[&island, concerted])) {
            assert!((0..4).flat_map(|id| battle.attacks(id)).any(|(_, target)| target == 5), "{concerted}");
        }
    }
}
