//! Mud, wood, rough going, stakes and water.

use sim_core::Attack::{Blow, Charge, Shot};
use sim_core::{Condition, Event, Fate, Surface};

use super::neutral::{assert_hits_as, attack_kinds, rows_reached, scene, steps_becoming, strip};
use crate::support::{assert_chance, battles, total, warnings, watch};

#[test]
fn mud_is_the_depth_in_the_stuck_roll_and_gives_no_height() {
    for (ground, depth) in
        [("mud = 0.5", 0.5), ("mud = 6", 6.0), ("mud = 1, height = -3", 1.0), ("mud = 0, height = -3", 0.0)]
    {
        let scenario = scene(&["man 5 5"], &["dummy 5 6"], &[&strip(5, 6, ground)]);
        assert_chance(total(&scenario, 4, "red_stuck"), 4000, 5.0 * depth / (5.0 * depth + 10.0), ground);
    }
    assert_hits_as(&scene(&["man 5 5"], &["dummy 5 6"], &[&strip(5, 5, "mud = 3")]), Blow, 5.0, 5.0);
}

#[test]
fn no_rider_clears_a_strip_of_mud_and_none_is_a_wall() {
    for y in 3..6 {
        let scenario = scene(&[&format!("horse 5 {y}, defence = 0")], &["dummy 5 12"], &[&strip(6, 6, "mud = 50")]);
        assert_eq!(rows_reached(&scenario), [(1, 6), (2, 9), (3, 11)]);
        assert_eq!(warnings(&scenario), "");
    }
}

#[test]
fn a_cell_of_wood_or_rough_going_costs_several_of_a_move() {
    for ground in ["kind = 'wood'", "kind = 'rough'"] {
        let rows = |red, cost| {
            let changes = [&strip(0, 20, ground), &format!("constants.slow_cost={cost}"), "max_steps=6"];
            rows_reached(&scene(&[red], &["dummy 5 20"], &changes))
        };
        assert_eq!(rows("man 5 0", 2), [(1, 1), (3, 2), (5, 3)]);
        assert_eq!(rows("man 5 0", 3), [(1, 1), (4, 2)]);
        assert_eq!(rows("horse 5 0", 2), [(1, 2), (2, 3), (3, 5), (4, 6), (5, 8), (6, 9)]);
    }
}

#[test]
fn a_wood_is_cover_from_shots_into_it_and_from_nothing_else() {
    let with = |red, blue, ground: String| scene(&[red], &[blue], &[&ground, "constants.wood_cover_factor=0.25"]);
    assert_hits_as(&with("bow 5 5", "dummy 5 9", strip(9, 9, "kind = 'wood'")), Shot, 1.25, 5.0);
    assert_hits_as(&with("bow 5 5", "dummy 5 9", "field.terrain=forest".into()), Shot, 1.25, 5.0);
    assert_hits_as(&with("bow 5 5", "dummy 5 9", strip(5, 8, "kind = 'wood'")), Shot, 5.0, 5.0);
    assert_hits_as(&with("bow 5 5", "dummy 5 9", strip(9, 9, "kind = 'rough'")), Shot, 5.0, 5.0);
    assert_hits_as(&with("post 5 8", "dummy 5 9", strip(9, 9, "kind = 'wood'")), Blow, 5.0, 5.0);
}

#[test]
fn there_is_no_charge_across_or_into_wood_rough_going_or_stakes() {
    for (kind, crossed) in [("wood", 7), ("rough", 7), ("stakes", 8)] {
        for (row, attack) in [(crossed, Blow), (9, Blow), (10, Charge)] {
            let ground = strip(row, row, &format!("kind = '{kind}'"));
            let battle = watch(&scene(&["horse 5 5, speed = 5, charge = 2"], &["dummy 5 9"], &[&ground]), 0);
            assert_eq!(attack_kinds(&battle, 0)[0], (1, attack), "{kind} on row {row}");
        }
    }
}

#[test]
fn stakes_stop_a_rider_and_may_hit_him_but_not_a_man_on_foot() {
    let changes = [&strip(6, 6, "kind = 'stakes'"), "constants.stakes_chance=0.3", "max_steps=3"];
    assert_eq!(rows_reached(&scene(&["horse 5 5"], &["dummy 5 20"], &changes)), [(1, 6), (2, 9), (3, 12)]);
    let frail = scene(&["horse 5 5, hits = 1"], &["dummy 5 20"], &changes);
    assert_chance(total(&frail, 2000, "red_lost"), 2000, 0.3, "riders lost");
    assert_eq!(total(&frail, 100, "blue_kills_dummy"), 0);
    let on_foot = scene(&["man 5 5, speed = 3"], &["dummy 5 20"], &changes);
    assert_eq!(rows_reached(&on_foot), [(1, 8), (2, 11), (3, 14)]);
    assert!(!watch(&on_foot, 0).events.iter().any(|(_, event)| matches!(event, Event::Staked { .. })));
}

#[test]
fn a_rider_strikes_weakly_from_stakes_or_into_them_and_is_an_easy_target_there() {
    let with = |red, blue, row| {
        let factors = ["constants.stakes_factor=0.2", "constants.staked_target_factor=3"];
        scene(&[red], &[blue], &[&strip(row, row, "kind = 'stakes'"), factors[0], factors[1]])
    };
    assert_hits_as(&with("horse 5 5", "dummy 5 6", 5), Blow, 1.0, 5.0);
    assert_hits_as(&with("horse 5 5", "dummy 5 6", 6), Blow, 1.0, 5.0);
    assert_hits_as(&with("man 5 5", "dummy 5 6", 6), Blow, 5.0, 5.0);
    assert_hits_as(&with("man 5 5", "dummy 5 6, tags = ['mounted']", 6), Blow, 15.0, 5.0);
    assert_hits_as(&with("bow 5 2", "dummy 5 6, tags = ['mounted']", 6), Shot, 15.0, 5.0);
}

#[test]
fn water_is_shot_over_and_walked_round() {
    let river = strip(7, 7, "kind = 'water'");
    let cut_off = scene(&["man 5 5"], &["man 5 9"], &[&river]);
    assert_eq!(watch(&cut_off, 0).outcome.end, "stalemate");
    assert!(warnings(&cut_off).contains("can never meet"));
    assert_hits_as(&scene(&["bow 5 5"], &["dummy 5 9"], &[&river]), Shot, 5.0, 5.0);
    let ford =
        "field.relief=[{ x = [0, 20], y = [7, 7], kind = 'water' }, { x = [15, 15], y = [7, 7], kind = 'open' }]";
    for battle in battles(&scene(&["man 5 5"], &["straw 5 9"], &[ford])) {
        assert!(battle.track(0).iter().all(|&(_, x, y)| y != 7 || x == 15));
        assert_eq!(battle.departures(Fate::Killed), [(19, 1)]);
    }
}

#[test]
fn a_legend_gives_kinds_of_ground_and_a_forest_is_all_wood() {
    let legend = "field.legend={ m = { mud = 0.5 }, w = { kind = 'wood', height = 1 }, s = { kind = 'stakes' }, \
                  r = { kind = 'rough' }, x = { kind = 'water' }, h = 2 }";
    let field = ["field={ map = \"\"\"\n......\nmwsrxh\n......\n\"\"\" }", legend];
    let tiles = scene(&["man 0 0"], &["man 0 2"], &field).ground().tiles;
    let surfaces = [Surface::Mud, Surface::Forest, Surface::Stakes, Surface::Rough, Surface::Water, Surface::Open];
    assert!(
        tiles[6..12].iter().map(|tile| (tile.surface, tile.height)).eq(surfaces.into_iter().zip([0, 1, 0, 0, 0, 2]))
    );
    let forest = scene(&["man 0 0"], &["man 0 2"], &["field.terrain=forest"]).ground().tiles;
    assert!(forest.iter().all(|tile| tile.surface == Surface::Forest));
}

#[test]
fn a_depth_that_makes_a_wall_earns_a_warning_except_in_an_assault() {
    let is_warned = |height, assault| {
        let changes = [strip(7, 7, &format!("height = {height}")), format!("field.assault={assault}")];
        warnings(&scene(&["bow 5 5"], &["man 5 9"], &[&changes[0], &changes[1]])).contains("{ mud = 4 }")
    };
    assert_eq!([is_warned(-3, false), is_warned(-4, false), is_warned(-4, true)], [false, true, false]);
}

#[test]
fn a_tower_that_runs_leaves_its_work() {
    let changes = [
        &strip(16, 20, "height = 9"),
        "field.assault=true",
        "constants.build_steps=6",
        "constants.wound_shock=90",
        "constants.rally_distance=0",
        "constants.rally_die=10",
    ];
    let red = ["man 5 15, algorithm = 'siege_tower', morale = 2, defence = 0", "dummy 0 0"];
    let mut ramps = 0;
    for battle in battles(&scene(&red, &["bow 5 18, ammunition = 1, damage = 1000"], &changes)) {
        assert!(!steps_becoming(&battle, 0, Condition::Routing).is_empty());
        for (_, row) in battle.pick(|event| if let Event::Reshaped { at, .. } = event { Some(at.y) } else { None }) {
            assert!(row == 15 || row == 16, "a ramp on row {row}");
            ramps += 1;
        }
    }
    assert!(ramps > 0);
}
