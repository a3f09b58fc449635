//! Withdrawals, retreats and routs.

use sim_core::{Condition, Fate};

use super::{DEADLY, drill, refusal, scene};
use crate::support::{Battle, battles, figure, watch};

/// Red's first unit fails every test, and blue's battalion 5 cm before it breaks it in the first turn.
fn rout(red: &[&str], blue: &[&str], changes: &[&str]) -> sim_core::Scenario {
    let red = [&["foot 500 500, orders = ['walk 0.1']"], red, &["foot 5 5, algorithm = 'hold'"]].concat();
    let blue = [&["foot 500 505, algorithm = 'hold', orders = ['fire', 'withdraw 0.01 x99']"], blue].concat();
    scene(&red, &blue, &[&["constants.steady_on=30", "max_steps=12"], &DEADLY[..], changes].concat())
}

fn rout_ends(battle: &Battle) -> Option<u32> {
    assert_eq!(battle.became(0, Condition::Routing), Some(1));
    battle.recovered(0, Condition::Routing)
}

#[test]
fn infantry_and_batteries_withdraw_only_at_right_angles_to_their_front() {
    assert_eq!(drill("foot 500 500, facing = 'east', orders = ['withdraw']", 1, &[]).strides(0), [(1, -50, 0)]);
    assert_eq!(drill("guns 500 500, orders = ['withdraw']", 1, &[]).strides(0), [(1, 0, -15)]);
    for arm in ["foot", "guns"] {
        assert!(refusal(&[&format!("{arm} 9 9, orders = ['withdraw toward west']")], &[]).contains("right angles"));
    }
    assert_eq!(drill("horse 500 500, orders = ['withdraw toward west']", 1, &[]).strides(0), [(1, -100, 0)]);
}

#[test]
fn a_retreat_goes_any_way_and_pays_for_a_change_of_direction_as_a_change_of_front() {
    let retreat =
        drill("foot 500 500, orders = ['retreat', 'retreat toward 225', 'retreat toward 225']", 3, &[]).strides(0);
    let advance = drill("foot 500 500, orders = ['walk', 'right 45 + walk', 'walk']", 3, &[]).strides(0);
    assert_eq!(retreat, advance.iter().map(|&(turn, x, y)| (turn, -x, -y)).collect::<Vec<_>>());
    assert!(retreat[1].1 > retreat[2].1 * 6 / 10 && retreat[2] == (3, -70, -70));
}

#[test]
fn going_back_lasts_part_of_a_turn_or_many_turns() {
    let battle = drill("foot 500 500, orders = ['withdraw 2 + walk', 'retreat x3', 'retreat 4']", 5, &[]);
    // Two of its five centimetres leave three fifths of the turn, for six forward.
    assert_eq!(battle.strides(0), [(1, 0, 40), (2, 0, -100), (3, 0, -100), (4, 0, -100), (5, 0, -40)]);
}

#[test]
fn a_unit_that_goes_back_over_the_edge_has_withdrawn_and_is_not_lost() {
    let battle = drill("foot 500 15, orders = ['retreat x9']", 9, &[]);
    assert_eq!((battle.departures(Fate::Withdrew), battle.ending()), (vec![(2, 0)], (Some(1), "withdrew", 2)));
    assert_eq!(battle.outcome.figures[..3], [16, 16, 0]);
}

#[test]
fn a_router_runs_straight_away_from_the_enemy_that_broke_it() {
    // 18.2 cm and a quarter.
    assert!(battles(&rout(&[], &[], &[])).all(|battle| battle.strides(0)[1] == (2, 0, -227)));
}

#[test]
fn a_router_also_keeps_away_from_an_enemy_on_its_flank_in_one_straight_line() {
    for battle in
        battles(&rout(&[], &["horse 510 492, algorithm = 'hold', facing = 'west', orders = ['stand x99']"], &[]))
    {
        let (_, x, y) = battle.strides(0)[1];
        assert!(x < -50 && y < -50 && (x * x + y * y - 227 * 227).abs() < 700, "{x} {y}");
        assert_eq!(battle.track(0).iter().filter(|place| place.0 == 2).count(), 1);
    }
}

#[test]
fn a_turn_forced_by_the_enemy_costs_a_router_no_time() {
    // Guns keep it running, and horse that come on in its path turn it aside.
    let blue =
        ["heavy_guns 500 600, orders = ['withdraw 0.01 x99']", "horse 498 462, arrives = 3, orders = ['stand x99']"];
    let strides = watch(&rout(&[], &blue, &[]), 0).strides(0);
    let (_, x, y) = strides[2];
    assert!(strides[1] == (2, 0, -227) && x.abs() > 150 && (x * x + y * y - 227 * 227).abs() < 700, "{strides:?}");
}

#[test]
fn a_rout_ends_beyond_the_enemys_reach_guns_included() {
    // From 5.3 cm, one run leaves it within the muskets' 29, and two do not.
    assert_eq!(rout_ends(&watch(&rout(&[], &[], &[]), 0)), Some(3));
    // The guns are 10.3 cm off and reach 120: that is five runs.
    assert_eq!(rout_ends(&watch(&rout(&[], &["guns 502 510, orders = ['withdraw 0.01 x99']"], &[]), 0)), Some(6));
}

#[test]
fn a_rout_ends_behind_cover_or_behind_friends() {
    let guns = ["guns 502 510, orders = ['withdraw 0.01 x99']"];
    let wood = "field.features=[{ kind = 'forest', x = [480, 540], y = [460, 466] }]";
    assert_eq!(rout_ends(&watch(&rout(&[], &guns, &[wood]), 0)), Some(3));
    assert_eq!(rout_ends(&watch(&rout(&["foot 500 464, algorithm = 'hold'"], &guns, &[]), 0)), Some(3));
}

#[test]
fn a_rout_ends_at_a_river_and_those_caught_there_surrender() {
    let river = "field.features=[{ kind = 'river', x = [0, 1000], y = [480, 490] }]";
    let scenario = rout(&[], &["horse 498 530, orders = ['withdraw 0.01 x2', 'attack']"], &[river, "max_steps=3"]);
    for battle in battles(&scenario) {
        assert_eq!((rout_ends(&battle), battle.departures(Fate::Surrendered)), (Some(2), vec![(3, 0)]));
        assert_eq!(figure(&scenario, &battle.outcome, "red_prisoners"), 12);
    }
}

#[test]
fn routers_surrender_to_an_attack_only_if_they_have_nowhere_to_run() {
    let horse = "horse 498 512, orders = ['stand', 'attack']";
    let fence = |at: &str| format!("foot {at}, formation = 'dispersed', orders = ['withdraw 0.01 x99']");
    let fences = ["486 490", "486 508", "496 499, facing = 'east'", "476 499, facing = 'east'"].map(fence);
    let ring: Vec<_> = [horse].into_iter().chain(fences.iter().map(String::as_str)).collect();
    assert!(
        battles(&rout(&[], &ring, &["max_steps=2"])).all(|battle| battle.departures(Fate::Surrendered) == [(2, 0)])
    );
    let open = rout(&[], &[horse], &["max_steps=2"]);
    assert!(
        battles(&open).all(|battle| battle.attacks(3) == [(2, 0)] && battle.departures(Fate::Surrendered).is_empty())
    );
}
