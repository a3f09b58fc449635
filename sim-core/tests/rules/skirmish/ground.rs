//! Movement, cover and siege.

use sim_core::{Event, Surface};

use super::{only, scene, text, with};
use crate::support::{assert_chance, battles, try_compile, warnings, watch};
use crate::tabletop::ground;

const RIDER: &str = "sword, mount = 'horse'";
const STILL: &str = "b 5 14, algorithm = 'hold'";

/// How many millimetres north a figure goes in each of its first three turns.
fn strides(figure: &str, kind: &str) -> Vec<i32> {
    let track = watch(
        &scene(&[figure, ""], &["a 5 1"], &[STILL], &[&ground(&[(kind, [0.0, 10.0, 0.0, 13.0])]), "max_steps=5"]),
        0,
    )
    .track(0);
    track.windows(2).map(|pair| pair[1].2 - pair[0].2).collect()
}

#[test]
fn the_ground_sets_the_pace() {
    for (figure, kind, expected) in [
        ("sword", "open", [400; 3]),
        ("sword", "village", [400; 3]),
        ("sword", "town", [400; 3]),
        ("sword", "forest", [200; 3]),
        ("sword", "gentle_hill", [200; 3]),
        ("sword mail shield", "gentle_hill", [200; 3]),
        ("sword", "steep_hill", [80; 3]),
        ("sword", "mountain", [80; 3]),
        (RIDER, "gentle_hill", [140, 340, 340]),
    ] {
        assert_eq!(strides(figure, kind), expected, "{figure} on {kind}");
    }
}

#[test]
fn an_animal_takes_a_run_up_but_never_above_its_own_speed() {
    assert_eq!(strides(RIDER, "open"), [280, 680, 680]);
    assert_eq!(strides("sword, mount = 'elephant'", "open"), [280, 400, 400]);
    assert_eq!(strides("sword, mount = 'ox'", "open"), [200; 3]);
}

#[test]
fn a_rider_brought_to_a_stand_takes_a_run_up_again() {
    let changes = only("head", Some("killed"));
    let track = watch(&scene(&[RIDER, ""], &["a 5 1"], &["b 5 2", STILL], &with(&changes, &[])), 0).track(0);
    assert_eq!((track[2].0, track[2].2 - track[1].2), (3, 280));
}

#[test]
fn water_swamp_and_walls_stop_everybody_and_steep_hills_stop_cavalry() {
    for (figure, kind, gets_across) in [
        ("sword", "river", false),
        ("sword", "sea", false),
        ("sword", "swamp", false),
        ("sword", "wall", false),
        (RIDER, "steep_hill", false),
        ("sword", "steep_hill", true),
    ] {
        let battle =
            watch(&scene(&[figure, ""], &["a 5 1"], &[STILL], &[&ground(&[(kind, [0.0, 10.0, 7.0, 7.25])])]), 0);
        assert_eq!(battle.outcome.end, if gets_across { "destroyed" } else { "stalemate" }, "{figure} and {kind}");
        assert!(gets_across || battle.outcome.steps < 40);
    }
}

#[test]
fn a_river_is_crossed_by_a_bridge_a_ford_or_a_ship_however_far_off() {
    let river = ("river", [0.0, 10.0, 7.0, 8.0]);
    assert!(warnings(&scene(&["sword", ""], &["a 5 1"], &[STILL], &[&ground(&[river])])).contains("never meet"));
    for crossing in ["bridge", "ford", "ship"] {
        let scenario = scene(
            &["sword mail", ""],
            &["a 5 1, count = 6"],
            &[STILL],
            &[&ground(&[river, (crossing, [0.0, 0.5, 7.0, 8.0])])],
        );
        assert!(battles(&scenario).all(|battle| battle.outcome.winner == Some(0)), "{crossing}");
    }
}

#[test]
fn a_wall_gives_cover_to_those_behind_it() {
    for (kind, chance) in [("open", 1.0), ("wall", 0.5)] {
        let changes = only("head", None);
        let wall = ground(&[(kind, [0.0, 10.0, 7.0, 7.25])]);
        let scenario = scene(&["crossbow", ""], &["a 5 4"], &["b 5 7.4"], &with(&changes, &[&wall, "max_steps=1"]));
        let hits = (0..2000).filter(|&run| {
            watch(&scenario, run).events.iter().any(|(_, event)| matches!(event, Event::Attacked { hit: true, .. }))
        });
        assert_chance(hits.count() as u64, 2000, chance, kind);
    }
}

#[test]
fn rams_and_catapults_break_gates_and_walls_and_the_infantry_goes_in() {
    let wall = ("wall", [0.0, 10.0, 7.0, 7.25]);
    for (machine, features, hits) in
        [("ram", &[wall, ("gate", [7.0, 8.0, 7.0, 7.25])][..], 2), ("ram", &[wall], 4), ("catapult", &[wall], 4)]
    {
        let scenario = scene(&[machine, "", "sword"], &["a 5 3", "c 3 4, count = 12"], &[STILL], &[&ground(features)]);
        for battle in battles(&scenario) {
            assert_eq!(
                battle.pick(|event| matches!(event, Event::Battered { hit: true, .. }).then_some(())).count(),
                hits
            );
            assert!(
                battle
                    .events
                    .iter()
                    .any(|(_, event)| matches!(event, Event::Reshaped { tile, .. } if tile.surface == Surface::Rubble))
            );
            assert_eq!(battle.outcome.winner, Some(0), "{machine}");
        }
    }
}

#[test]
fn the_field_is_at_most_ten_by_fourteen_and_each_side_has_one_half() {
    let compiles = |change: &str| try_compile(&text(&["sword"], &["a"], &["a"]), &[change]).is_ok();
    assert_eq!(
        ["field.width=10", "field.width=10.1", "field.length=14", "field.length=14.1"].map(compiles),
        [true, false, true, false]
    );
    let is_warned =
        |y: &str| warnings(&scene(&["sword"], &[&format!("a 5 {y}")], &["a"], &[])).contains("enemy's half");
    assert_eq!(["7", "7.01"].map(is_warned), [false, true]);
}

#[test]
fn a_siege_engine_breaches_only_where_that_leads_in() {
    let wall = ("wall", [0.0, 10.0, 8.0, 8.25]);
    let moat =
        [wall, ("gate", [5.0, 6.0, 8.0, 8.25]), ("river", [0.0, 10.0, 7.0, 8.0]), ("bridge", [0.0, 1.0, 7.0, 8.0])];
    let two_walls = [wall, ("wall", [0.0, 10.0, 10.0, 10.25])];
    for (machine, features, breaches) in [("ram", &moat[..], 1), ("catapult", &moat, 1), ("ram", &two_walls, 2)] {
        for battle in battles(&scene(&[machine, "", "sword"], &["a 5 3", "c 3 4"], &[STILL], &[&ground(features)])) {
            let hits = battle.pick(|event| matches!(event, Event::Battered { hit: true, .. }).then_some(())).count();
            assert_eq!((hits, battle.outcome.winner), (4 * breaches, Some(0)), "{machine}");
        }
    }
}
