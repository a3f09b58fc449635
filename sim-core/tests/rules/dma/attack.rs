use sim_core::{Attack, Event, Fate, Scenario};

use super::{relief, scene};
use crate::support::{SEED, assert_chance, battles, watch};

/// The hits and the attacks of unit 0, all of which must be of `kind`.
fn hits(scenario: &Scenario, kind: Attack) -> (u64, u64) {
    let (mut hits, mut attacks) = (0, 0);
    for run in 0..10 {
        scenario.watch(SEED, run, |event| {
            if let Event::Attacked { unit: sim_core::UnitId(0), attack, hit, .. } = event {
                assert_eq!(attack, kind);
                (hits, attacks) = (hits + u64::from(hit), attacks + 1);
            }
        });
    }
    (hits, attacks)
}

#[test]
fn the_chance_to_hit_follows_attack_defence_and_height() {
    // Attack, defence, own height, target's height, and f.
    for (attack, defence, own, target, f) in
        [(8, 2, 0, 0, 10), (4, 10, 3, 0, 16), (4, 10, 1, 3, 6), (9, 1, 0, 7, 1), (1, 0, 0, 0, 10)]
    {
        let changes = [
            &format!("units.bow.attack={attack}"),
            &format!("units.post.defence={defence}"),
            &relief(&[[5, 5, 5, 5, own], [5, 5, 8, 8, target]]),
        ];
        let (hits, shots) = hits(&scene(&["bow 5 5"], &["post 5 8"], &changes.map(String::as_str)), Attack::Shot);
        assert_chance(
            hits,
            shots,
            f64::from(attack * f) / f64::from(attack * f + defence * 10),
            &format!("{changes:?}"),
        );
    }
}

#[test]
fn depth_counts_as_height_on_top_of_the_stuck_roll() {
    let changes = ["units.post.defence=5", &relief(&[[5, 5, 5, 5, -2]])];
    let (hits, blows) = hits(&scene(&["bow 5 5"], &["post 5 6"], &changes), Attack::Blow);
    assert_chance(blows, 10_000, 10.0 / (5.0 * 2.0 + 10.0), "turns not lost");
    assert_chance(hits, blows, 30.0 / (30.0 + 50.0), "blows from below");
}

#[test]
fn an_adjacent_enemy_is_struck_with_melee_attack_before_anybody_is_shot() {
    let changes = ["units.bow.melee_attack=1", "units.post.defence=3"];
    let (hits, blows) = hits(&scene(&["bow 5 5"], &["post 6 6", "straw 5 7"], &changes), Attack::Blow);
    assert_chance(hits, blows, 0.25, "blows");
}

#[test]
fn range_ends_at_its_last_cell_and_passes_over_units_and_walls() {
    for (x, y, shoots) in [(9, 9, true), (5, 9, true), (5, 10, false), (10, 9, false)] {
        let red = ["bow 5 5, algorithm = 'hold'", "post 5 6"];
        let battle = watch(&scene(&red, &[&format!("straw {x} {y}")], &[&relief(&[[0, 20, 7, 7, 9]])]), 0);
        assert_eq!(!battle.attacks(0).is_empty(), shoots, "[{x}, {y}]");
    }
}

#[test]
fn the_nearest_is_shot_and_ties_are_drawn_by_lot() {
    let scenario = scene(&["bow 5 5"], &["post 2 5", "post 8 8", "post 5 2", "post 5 9"], &["max_steps=6000"]);
    assert_targets(&scenario, [1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0]);
}

#[test]
fn adjacent_enemies_in_front_are_drawn_by_lot() {
    let scenario = scene(&["bow 5 5"], &["post 4 6", "post 5 6", "post 6 6", "post 6 5"], &["max_steps=6000"]);
    assert_targets(&scenario, [1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0]);
}

#[test]
fn with_none_in_front_any_adjacent_enemy_is_drawn_by_lot() {
    let scenario = scene(&["bow 5 5"], &["post 4 5", "post 6 5", "post 5 4", "post 4 4"], &["max_steps=1"]);
    let mut counts = [0; 4];
    (0..4000).for_each(|run| counts[watch(&scenario, run).attacks(0)[0].1 as usize - 1] += 1);
    counts.into_iter().for_each(|count| assert_chance(count, 4000, 0.25, "a target"));
}

fn assert_targets(scenario: &Scenario, chances: [f64; 4]) {
    let attacks = watch(scenario, 0).attacks(0);
    for (target, chance) in (1..).zip(chances) {
        assert_chance(attacks.iter().filter(|attack| attack.1 == target).count() as u64, 6000, chance, "a target");
    }
}

#[test]
fn each_hit_takes_one_of_the_targets_hits() {
    let battle = watch(&scene(&["man 5 5"], &["straw 5 6"], &["units.straw.hits=3"]), 0);
    assert_eq!(battle.departures(Fate::Killed), [(3, 1)]);
}

#[test]
fn nobody_stops_for_an_enemy_that_he_cannot_hurt() {
    let scenario = scene(&["bow 5 5"], &["post 5 6", "straw 5 8"], &["units.bow.melee_attack=0"]);
    assert!(battles(&scenario).all(|battle| battle.attacks(0) == [(1, 2)]));
    assert!(watch(&scene(&["cart 5 5", "straw 0 0"], &["straw 5 6"], &[]), 0).attacks(0).is_empty());
}
