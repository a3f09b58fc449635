//! What shakes a unit and what steadies it; wavering, routing and rallying.

use sim_core::Attack::Blow;
use sim_core::Condition::{Routing, Wavering};
use sim_core::{Event, Fate, Scenario};

use super::neutral::{hits, rows_reached, scene, steps_becoming, steps_recovering, strip};
use crate::support::{assert_chance, battles, figure, watch};

/// Unit 0 of most scenes.
const GUARD: &str = "dummy 10 10, morale = 5";
/// It shoots once, in step 1, at the nearest.
const SLING: &str = "bow 10 16, ammunition = 1";

fn ever_wavers(scenario: &Scenario) -> bool {
    battles(scenario).any(|battle| !steps_becoming(&battle, 0, Wavering).is_empty())
}

/// The shock of `constant` must reach unit 0, whose morale is 5, so many times: found by the least shock that tells.
#[track_caller]
fn assert_shocks(times: u32, constant: &str, red: &[&str], blue: &[&str], changes: &[&str]) {
    let wavers_at = |shock: u32| {
        let shock = format!("constants.{constant}={shock}");
        ever_wavers(&scene(red, blue, &[&["max_steps=5", &shock], changes].concat()))
    };
    match 5_u32.checked_div(times) {
        Some(borne) => assert_eq!([borne, borne + 1].map(wavers_at), [false, true], "{constant}"),
        None => assert!(!wavers_at(1000), "{constant}"),
    }
}

/// Unit 0 must bear one shock of `steadiness`, and waver at one more.
#[track_caller]
fn assert_steadiness(steadiness: u32, red: &[&str], blue: &[&str], changes: &[&str]) {
    let wavers_at = |shock: u32| {
        let shock = format!("constants.shot_shock={shock}");
        ever_wavers(&scene(red, blue, &[&["max_steps=8", &shock], changes].concat()))
    };
    assert_eq!([steadiness, steadiness + 1].map(wavers_at), [false, true], "{red:?} {changes:?}");
}

#[test]
fn each_hit_shakes_and_a_unit_without_morale_never_runs() {
    let bare = "dummy 10 10, morale = 5, defence = 0";
    assert_shocks(1, "hit_shock", &[bare], &[SLING], &[]);
    assert_shocks(2, "hit_shock", &[bare], &["bow 10 16, ammunition = 2"], &[]);
    assert_shocks(0, "hit_shock", &[GUARD], &["bow 10 16, ammunition = 1, attack_vs.dummy = 0"], &[]);
    assert_shocks(0, "hit_shock", &["dummy 10 10, defence = 0"], &[SLING], &[]);
}

#[test]
fn shots_that_it_cannot_answer_shake_once_a_turn() {
    assert_shocks(1, "shot_shock", &[GUARD], &["bow 10 16, ammunition = 3, strikes = 3"], &[]);
    assert_shocks(1, "shot_shock", &["dummy 10 10, morale = 5, range = 5"], &[SLING], &[]);
    assert_shocks(0, "shot_shock", &["dummy 10 10, morale = 5, range = 6"], &[SLING], &[]);
}

#[test]
fn a_charge_shakes_unless_it_is_braced_against() {
    assert_shocks(1, "charge_shock", &[GUARD], &["horse 10 13, charge = 2"], &[]);
    assert_shocks(0, "charge_shock", &[GUARD], &["horse 10 13"], &[]);
    assert_shocks(0, "charge_shock", &[&format!("{GUARD}, braces = ['mounted']")], &["horse 10 13, charge = 2"], &[]);
}

#[test]
fn a_blow_from_the_side_or_the_rear_shakes() {
    for (times, enemy) in [(0, "post 10 11"), (1, "post 11 10"), (1, "post 10 9")] {
        assert_shocks(times, "flank_shock", &[GUARD], &[enemy], &["max_steps=1"]);
    }
}

#[test]
fn a_friends_loss_or_rout_shakes_within_the_radius() {
    for (times, y) in [(1, 12), (0, 13)] {
        assert_shocks(times, "loss_shock", &[GUARD, &format!("straw 12 {y}")], &[SLING], &[]);
        let runner = format!("dummy 12 {y}, morale = 1");
        assert_shocks(times, "rout_shock", &[GUARD, &runner], &[SLING], &["constants.shot_shock=2"]);
    }
    assert_shocks(0, "loss_shock", &[GUARD, "post 10 12"], &["straw 11 12", "dummy 20 20"], &[]);
}

#[test]
fn a_leaders_fall_shakes_the_whole_army_by_his_share_of_its_leaders() {
    let far_guard = "dummy 0 0, morale = 5";
    assert_shocks(1, "leader_shock", &[far_guard, "straw 10 14, leadership = 1"], &[SLING], &[]);
    assert_shocks(0, "leader_shock", &[far_guard, "straw 10 14"], &[SLING], &[]);
    let two_leaders = [far_guard, "straw 10 14, leadership = 1", "dummy 20 0, leadership = 1"];
    let wavers_at = |shock| ever_wavers(&scene(&two_leaders, &[SLING], &[&format!("constants.leader_shock={shock}")]));
    assert_eq!([10, 12].map(wavers_at), [false, true]);
}

#[test]
fn morale_and_adjacent_friends_steady() {
    assert_steadiness(15, &[GUARD], &[SLING], &["constants.morale_weight=3"]);
    let support = ["constants.support_steadiness=2", "constants.most_supporters=2"];
    assert_steadiness(5, &[GUARD, "dummy 10 8"], &[SLING], &support);
    assert_steadiness(7, &[GUARD, "dummy 9 9"], &[SLING], &support);
    assert_steadiness(9, &[GUARD, "dummy 9 9, count = 3"], &[SLING], &support);
}

#[test]
fn good_ground_steadies() {
    for (steadiness, ground) in
        [(8, "kind = 'wood'"), (8, "kind = 'stakes'"), (8, "height = 1"), (5, "kind = 'rough'"), (5, "height = -1")]
    {
        assert_steadiness(steadiness, &[GUARD], &[SLING], &["constants.ground_steadiness=3", &strip(10, 10, ground)]);
    }
}

#[test]
fn a_leader_steadies_within_his_own_radius() {
    let led = ["constants.leader_steadiness=4"];
    assert_steadiness(9, &[GUARD, "dummy 7 7, leadership = 3"], &[SLING], &led);
    assert_steadiness(5, &[GUARD, "dummy 7 6, leadership = 3", "dummy 20 0, leadership = 9"], &[SLING], &led);
    assert_steadiness(5, &[GUARD], &["bow 10 16, ammunition = 1, leadership = 9"], &led);
}

#[test]
fn numbers_steady_up_to_a_limit_and_the_armys_losses_unsteady() {
    // Three against one is a difference of half their sum.
    let three = [GUARD, "dummy 0 0, count = 2"];
    let numbers = |most| ["constants.numbers_steadiness=8", most];
    assert_steadiness(9, &three, &[SLING], &numbers("constants.most_numbers_steadiness=9"));
    assert_steadiness(8, &three, &[SLING], &numbers("constants.most_numbers_steadiness=3"));
    assert_steadiness(2, &[GUARD], &[SLING, "dummy 0 20, count = 2"], &numbers("constants.most_numbers_steadiness=3"));
    let four = [GUARD, "dummy 0 0, count = 2", "straw 20 0"];
    assert_steadiness(3, &four, &[SLING, "post 20 1"], &["constants.army_loss_steadiness=8"]);
}

#[test]
fn hunger_and_surprise_unsteady() {
    let march = ["sides.red.march=[{ terrain = 'steppe', days = 1 }]", "constants.unsupplied_death=0"];
    for (steadiness, supply) in [(3, "sides.red.supply=0"), (5, "sides.red.supply=9")] {
        assert_steadiness(
            steadiness,
            &[GUARD],
            &[SLING],
            &[march[0], march[1], supply, "constants.hunger_steadiness=2"],
        );
    }
    let surprise = ["sides.red.surprised=true", "constants.surprise_steadiness=3", "constants.surprise_steps=4"];
    let late_sling = "bow 10 20, ammunition = 1, arrives = 5";
    assert_steadiness(2, &[GUARD, "dummy 0 0"], &["dummy 0 1", late_sling], &surprise);
    assert_steadiness(5, &[GUARD, "post 0 0"], &["dummy 0 1", late_sling], &surprise);
}

#[test]
fn the_chance_of_getting_worse_is_the_excess_of_strain_over_the_die() {
    let scenario = scene(&[GUARD], &[SLING], &["constants.shot_shock=8", "constants.morale_die=12", "max_steps=60"]);
    let (mut wavered, mut routed_at_once) = (0, 0);
    for battle in (0..2000).map(|run| watch(&scenario, run)) {
        let step = steps_becoming(&battle, 0, Wavering)[0];
        wavered += u64::from(step == 1);
        routed_at_once += u64::from(steps_becoming(&battle, 0, Routing) == [step + 1]);
    }
    assert_chance(wavered, 2000, 0.5 * 3.0 / 12.0, "shot before its first turn, and wavering in it");
    assert_chance(routed_at_once, 2000, 3.0 / 12.0, "routing at the next");
}

#[test]
fn strain_fades_and_a_wavering_unit_steadies_if_it_fades_in_time() {
    for (recovery, routs) in [("constants.strain_recovery=1", true), ("constants.strain_recovery=2", false)] {
        for battle in battles(&scene(&[GUARD], &[SLING], &["constants.shot_shock=7", recovery])) {
            let next = steps_becoming(&battle, 0, Wavering)[0] + 1;
            assert_eq!(steps_recovering(&battle, 0, Wavering), [next]);
            assert_eq!(steps_becoming(&battle, 0, Routing), if routs { vec![next] } else { vec![] });
        }
    }
}

#[test]
fn a_wavering_unit_strikes_weakly_and_a_routing_one_not_at_all() {
    let changes = ["constants.shot_shock=6", "constants.wavering_factor=0", "max_steps=6"];
    let scenario = scene(&["post 10 10, morale = 5", "dummy 0 0"], &[SLING, "straw 10 11, hits = 9"], &changes);
    for run in 0..40 {
        let battle = watch(&scenario, run);
        let wavered = steps_becoming(&battle, 0, Wavering)[0];
        let blows = battle.pick(|event| match *event {
            Event::Attacked { unit, hit, .. } if unit.0 == 0 => Some(hit),
            _ => None,
        });
        assert!(blows.eq((1..=wavered).map(|step| (step, step < wavered))));
    }
    let halved = ["constants.shot_shock=6", "constants.wavering_factor=0.2", "max_steps=1"];
    let (hits, blows) = hits(&scene(&["post 10 10, morale = 5"], &[SLING, "dummy 10 11"], &halved), 4000, 0, Blow);
    assert_chance(hits, blows, (5.0 / 10.0 + 1.0 / 6.0) / 2.0, "steady or wavering, as the turns fall");
}

#[test]
fn a_routing_unit_runs_off_its_own_edge_and_is_not_lost() {
    let red = ["horse 10 10, morale = 1, algorithm = 'hold'", "dummy 20 0"];
    for (bonus, rows) in [("constants.flight_bonus=0", &[7, 4, 1, 0][..]), ("constants.flight_bonus=3", &[4, 0])] {
        let scenario = scene(&red, &[SLING], &["constants.shot_shock=9", bonus]);
        assert_eq!(rows_reached(&scenario).iter().map(|&(_, y)| y).collect::<Vec<_>>(), rows);
        let battle = watch(&scenario, 0);
        assert_eq!(battle.departures(Fate::Fled).len(), 1);
        let figures = ["red_routed", "red_fled", "red_left", "red_lost"];
        assert_eq!(figures.map(|name| figure(&scenario, &battle.outcome, name)), [1, 1, 2, 0]);
    }
}

#[test]
fn a_reserve_takes_the_place_of_one_who_has_fled() {
    // A concerted army would send for its reserve at the first shot.
    let changes = ["constants.shot_shock=9", "sides.red.concerted=false"];
    let battle = watch(&scene(&[GUARD, "dummy 20 0", "dummy, reserve = true"], &[SLING], &changes), 0);
    assert_eq!(battle.track(2)[0].0, battle.departures(Fate::Fled)[0].0);
}

#[test]
fn clear_of_the_enemy_a_unit_rallies_by_its_morale_and_its_leader() {
    // At its first chance to rally it has run one cell, and is 7 from the sling.
    for (friend, distance, chance) in
        [("dummy 20 0", 6, 0.25), ("dummy 20 0, leadership = 10", 6, 0.45), ("dummy 20 0", 7, 0.0)]
    {
        let distance = format!("constants.rally_distance={distance}");
        let rules =
            ["constants.shot_shock=20", "constants.rally_die=20", "constants.leader_steadiness=4", "max_steps=6"];
        let scenario = scene(&[GUARD, friend], &[SLING], &[&rules[..], &[&distance]].concat());
        let mut rallies = 0;
        for battle in (0..2000).map(|run| watch(&scenario, run)) {
            let next = steps_becoming(&battle, 0, Routing)[0] + 1;
            if steps_recovering(&battle, 0, Routing) == [next] {
                assert_eq!(steps_becoming(&battle, 0, Wavering)[1], next);
                assert_eq!(steps_recovering(&battle, 0, Wavering)[1], next + 1);
                assert_eq!(figure(&scenario, &battle.outcome, "red_routed"), 1);
                rallies += 1;
            }
        }
        assert_chance(rallies, 2000, chance, friend);
    }
}

#[test]
fn an_enemys_loss_nearby_sheds_strain() {
    // It is shot at in steps 1 and 3, and kills a straw in step 2.
    let blue = ["bow 10 10, ammunition = 1", "straw 10 20, arrives = 2", "bow 0 20, arrives = 3, ammunition = 1"];
    let red = ["bow 10 18, morale = 5, range = 2, attack_vs.bow = 0"];
    let wavers_at = |relief: u32| {
        let relief = format!("constants.loss_relief={relief}");
        ever_wavers(&scene(&red, &blue, &["max_steps=5", "constants.shot_shock=4", &relief]))
    };
    assert_eq!([2, 3].map(wavers_at), [true, false]);
}
