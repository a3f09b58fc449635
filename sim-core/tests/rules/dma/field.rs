use sim_core::{Fate, Surface};

use super::{relief, scene};
use crate::support::{assert_chance, battles, figure, total, watch};

#[test]
fn a_pass_keeps_its_middle_31_columns() {
    for (width, first, last) in [(31, 0, 30), (32, 0, 30), (33, 1, 31), (40, 4, 34)] {
        let changes = ["field.terrain=pass", &format!("field.width={width}")];
        let scenario = scene(&[&format!("man 0 0, count = {width}")], &["man, count = 60"], &changes);
        let outside: Vec<_> = (0..width).filter(|x| !(first..=last).contains(x)).map(|x| (0, x)).collect();
        for battle in battles(&scenario) {
            assert_eq!(battle.departures(Fate::Excluded), outside);
            assert!(
                (0..width + 60).flat_map(|id| battle.track(id)).all(|(_, x, _)| (first..=last).contains(&(x as u32)))
            );
        }
        assert_eq!(scenario.ground().tiles.iter().filter(|tile| tile.surface == Surface::Open).count(), 31 * 21);
    }
}

#[test]
fn units_outside_a_pass_survive_but_do_not_keep_their_side_in_the_fight() {
    let scenario =
        scene(&["man 0 0, count = 5", "straw 20 5"], &["man 20 6"], &["field.terrain=pass", "field.width=41"]);
    let battle = watch(&scenario, 0);
    assert_eq!(battle.ending(), (Some(1), "destroyed", 1));
    assert_eq!(
        ["red_left", "red_excluded", "red_lost"].map(|name| figure(&scenario, &battle.outcome, name)),
        [5, 5, 1]
    );
}

#[test]
fn a_swamp_is_at_minus_one_wherever_no_height_is_given_and_later_entries_win() {
    let ground =
        scene(&["man"], &["man"], &["field.terrain=swamp", &relief(&[[0, 2, 0, 0, 0], [2, 3, 0, 0, 2]])]).ground();
    assert_eq!(ground.tiles[..5].iter().map(|tile| tile.height).collect::<Vec<_>>(), [0, 0, 2, 2, -1]);
    assert!(ground.tiles[5..].iter().all(|tile| tile.height == -1));
}

#[test]
fn the_stuck_rate_follows_the_rulebook_over_defence_speed_and_depth() {
    let (steps, runs) = (1000, 10);
    for defence in [0, 1, 3, 10, 40, 10_000] {
        for speed in [0, 1, 2, 5] {
            for depth in [0, 1, 2, 7, 1000] {
                let changes = [
                    &format!("units.man.defence={defence}"),
                    &format!("units.man.speed={speed}"),
                    &relief(&[[5, 5, 5, 5, -depth]]),
                    "constants.stalemate_steps=1000",
                ];
                let scenario = scene(&["man 5 5, algorithm = 'hold'"], &["post"], &changes);
                let drag = f64::from(defence * depth);
                let chance = if drag == 0.0 { 0.0 } else { drag / (drag + f64::from(speed * 10)) };
                assert_chance(total(&scenario, runs, "red_stuck"), steps * runs, chance, &changes.join(" "));
            }
        }
    }
}

#[test]
fn a_stuck_unit_neither_attacks_nor_moves() {
    let scenario = scene(&["man 5 5"], &["straw 5 9"], &["field.terrain=swamp"]);
    for battle in battles(&scenario) {
        let lost_steps = figure(&scenario, &battle.outcome, "red_stuck") as u32;
        assert_eq!(battle.outcome.steps, 3 + lost_steps);
    }
}

#[test]
fn a_difference_above_three_is_a_wall() {
    for (height, is_wall) in [(3, false), (4, true), (-3, false), (-4, true)] {
        let battle = watch(&scene(&["man 5 5"], &["straw 5 6"], &[&relief(&[[0, 20, 6, 20, height]])]), 0);
        assert_eq!(battle.attacks(0).is_empty(), is_wall, "{height}");
    }
}

#[test]
fn cells_diagonally_between_two_wall_cells_are_not_adjacent() {
    let strikes =
        |walls: &[[i32; 5]]| !watch(&scene(&["post 5 5"], &["straw 6 6"], &[&relief(walls)]), 0).attacks(0).is_empty();
    assert!(strikes(&[[5, 5, 6, 6, 9]]));
    assert!(!strikes(&[[5, 5, 6, 6, 9], [6, 6, 5, 5, 9]]));
}
