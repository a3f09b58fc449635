use sim_core::{Event, Fate, Surface};

use super::{relief, scene};
use crate::support::{Battle, battles, figure, total, warnings, watch};

const ASSAULT: &str = "field.assault=true";

/// The step, x, y, height and surface of everything built.
fn works(battle: &Battle) -> Vec<(u32, i32, i32, i32, Surface)> {
    let built = battle.pick(|event| if let Event::Reshaped { at, tile } = *event { Some((at, tile)) } else { None });
    built.map(|(step, (at, tile))| (step, at.x, at.y, tile.height, tile.surface)).collect()
}

#[test]
fn a_tower_enters_a_ditch_of_any_depth_and_bridges_it_at_height_zero_without_sticking() {
    for depth in [-1, -50] {
        let scenario =
            scene(&["tower 5 5", "straw 0 0"], &["straw 5 15"], &[ASSAULT, &relief(&[[0, 20, 7, 7, depth]])]);
        for battle in battles(&scenario) {
            assert_eq!(works(&battle), [(2 + 3, 5, 7, 0, Surface::Bridge)]);
            assert_eq!(battle.departures(Fate::UsedUp), [(5, 0)]);
            assert_eq!(
                ["red_stuck", "red_lost", "red_left"].map(|name| figure(&scenario, &battle.outcome, name)),
                [0, 0, 2]
            );
        }
    }
}

#[test]
fn a_ramp_joins_both_its_ends_to_their_neighbours() {
    let changes = [ASSAULT, "constants.build_steps=5", &relief(&[[0, 20, 7, 7, 9]])];
    for battle in battles(&scene(&["tower 5 5", "man 15 0"], &["straw 5 15"], &changes)) {
        assert_eq!(works(&battle), [(1 + 5, 5, 6, 0, Surface::Ramp), (6, 5, 7, 9, Surface::Ramp)]);
        assert_eq!(battle.outcome.winner, Some(0));
        assert!(battle.track(1).iter().all(|&(_, x, y)| y != 7 || (4..=6).contains(&x)));
    }
}

#[test]
fn a_second_tower_crosses_the_first_ones_bridge_to_ramp_the_wall() {
    let changes = [ASSAULT, &relief(&[[0, 20, 7, 7, -5], [0, 20, 8, 8, 9]])];
    for battle in battles(&scene(&["tower 5 5, count = 2, front = 2", "man 15 0"], &["straw 5 15"], &changes)) {
        assert_eq!(
            works(&battle).iter().map(|work| work.4).collect::<Vec<_>>(),
            [Surface::Bridge, Surface::Ramp, Surface::Ramp]
        );
        assert_eq!(battle.outcome.winner, Some(0));
    }
}

#[test]
fn building_comes_before_waiting_and_fighting() {
    let changes = [ASSAULT, "units.tower.attack=5", &relief(&[[5, 5, 5, 5, -1]])];
    let battle = watch(&scene(&["tower 5 5, wait = 9"], &["straw 5 6"], &changes), 0);
    assert_eq!((battle.attacks(0), battle.ending()), (vec![], (Some(1), "destroyed", 3)));
}

#[test]
fn outside_an_assault_a_tower_builds_nothing_and_gets_stuck() {
    let scenario = scene(&["tower 5 5", "straw 0 0"], &["straw 5 15"], &["field.terrain=swamp"]);
    assert!(battles(&scenario).all(|battle| works(&battle).is_empty()));
    assert!(total(&scenario, 5, "red_stuck") > 0);
    assert!(warnings(&scenario).contains("outside an assault"));
}

#[test]
fn towers_in_a_swamp_assault_bridge_their_first_cell_and_earn_a_warning() {
    let scenario = scene(&["tower 5 5", "man 0 0"], &["straw 5 15"], &[ASSAULT, "field.terrain=swamp"]);
    assert_eq!(works(&watch(&scenario, 0)), [(3, 5, 5, 0, Surface::Bridge)]);
    assert!(warnings(&scenario).contains("bridge its first cell"));
}

#[test]
fn towers_in_file_ramp_both_faces_of_a_thick_wall() {
    let changes = [ASSAULT, &relief(&[[0, 20, 7, 8, 9]])];
    let scenario = scene(&["tower 5 5, count = 2, front = 1", "man 15 0"], &["straw 5 15"], &changes);
    assert!(battles(&scenario).all(|battle| battle.outcome.winner == Some(0)));
}

#[test]
fn infantry_with_nowhere_to_go_lets_a_tower_through() {
    let changes = [ASSAULT, &relief(&[[0, 20, 9, 9, 9]])];
    let scenario = scene(&["tower 5 1", "man 0 3, count = 21"], &["straw 5 15"], &changes);
    assert!(battles(&scenario).all(|battle| battle.outcome.winner == Some(0)));
}
