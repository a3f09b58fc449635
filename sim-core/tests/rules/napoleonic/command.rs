//! An army's plan, and the choices of its units.

use sim_core::{Card, Formation, Position, Surface};

use super::{STEADY, action, count, scene};
use crate::support::{Battle, battles, surfaces_touching, watch};
use crate::tabletop::{CONCERTED_OR_NOT, ground};

fn start(battle: &Battle, id: u32) -> (i32, i32) {
    let (_, x, y) = battle.track(id)[0];
    (x, y)
}

#[test]
fn each_battle_draws_its_deployment_but_a_written_place_is_kept() {
    let scenario = action(&["foot, count = 3", "horse", "guns 20 30"], &["foot, count = 3"], &["max_steps=1"]);
    let is_horse_west = |battle: &Battle| start(battle, 3).0 < start(battle, 0).0;
    crate::support::assert_chance(count(&scenario, 400, is_horse_west), 400, 0.5, "either wing");
    assert!(battles(&scenario).all(|battle| start(&battle, 4) == (240, 285)));
}

#[test]
fn an_army_forms_opposite_an_enemy_who_has_been_placed() {
    for west in [30, 190] {
        let scenario = action(&["foot, count = 3"], &[&format!("foot {west} 200")], &["max_steps=1"]);
        // The middle of three battalions, against that of one. It may be 10 cm to either side.
        assert!(battles(&scenario).all(|battle| (start(&battle, 1).0 - (10 * west + 64)).abs() <= 100), "{west}");
    }
}

#[test]
fn poor_troops_do_not_take_the_middle_of_the_line() {
    let red = ["foot, status = 'F', count = 2", "foot, count = 2", "foot, status = 'F'"];
    for battle in battles(&action(&red, &["foot"], &["max_steps=1"])) {
        let [west, east] = [2, 3].map(|id| start(&battle, id).0);
        assert_eq!((east - west).abs(), 128 + 20);
    }
}

#[test]
fn nobody_is_deployed_on_an_island() {
    let moat = ground(&[("river", [96, 144, 0, 60]), ("open", [102, 138, 0, 54])]);
    for concerted in CONCERTED_OR_NOT {
        for battle in battles(&action(&["foot, count = 2"], &["foot"], &[&moat, concerted, "max_steps=1"])) {
            assert!((0..2).all(|id| !(960..=1440).contains(&start(&battle, id).0)), "{concerted}");
        }
    }
}

#[test]
fn riders_go_round_a_bog_only_where_that_is_quicker() {
    // The bog is 60 cm deep, and so costs 60 cm more to cross. The narrow one is passed for under 20.
    for (bog, goes_round) in [([100, 140, 70, 130], true), ([10, 230, 70, 130], false)] {
        for order in ["algorithm = 'advance'", "plan = [{ do = 'go 120,170' }]"] {
            let blue = ["horse 112 230, algorithm = 'hold'"];
            let scenario = action(&[&format!("horse 112 20, {order}")], &blue, &[&ground(&[("swamp", bog)])]);
            let (track, ground) = (watch(&scenario, 0).track(0), scenario.ground());
            let is_dry = |&(_, x, y): &_| !surfaces_touching(&ground, Position { x, y }).contains(&Surface::Swamp);
            assert!(track.iter().any(|place| place.2 > 1600), "{order}");
            assert_eq!(track.iter().all(is_dry), goes_round, "{order}: {track:?}");
        }
    }
}

#[test]
fn guns_answer_the_guns_that_threaten_them_before_a_nearer_line() {
    let target = |battery_y: u32| {
        let blue = ["foot 480 555, orders = ['withdraw 0.01']", &format!("guns 505 {battery_y}, orders = ['left 1']")];
        watch(
            &scene(&["guns 500 500, orders = ['fire']"], &blue, &["max_steps=1", "constants.fire.light_shot.rolls=3"]),
            0,
        )
        .attacks(0)
    };
    // At 110 cm a shot hits a sixth as often as at 55.
    assert_eq!([target(565), target(610)], [[(1, 2)], [(1, 1)]]);
}

#[test]
fn a_battery_turns_from_its_target_only_for_cavalry_that_could_soon_reach_it() {
    // A charge reaches 48 cm. The horse is 44 or 74 off, on the flank, and the enemy's guns are 85 ahead.
    for (west, turns) in [(444, true), (414, false)] {
        let blue = ["guns 500 585, algorithm = 'hold'", &format!("horse {west} 500, algorithm = 'hold'")];
        let cards = watch(&scene(&["guns 500 500, algorithm = 'hold'"], &blue, &["max_steps=1"]), 0).cards(0);
        assert_eq!(cards.contains(&(1, Card::Left)), turns, "{west}");
    }
}

#[test]
fn a_battery_that_is_to_wait_stays_limbered_until_it_has_driven_up() {
    for concerted in CONCERTED_OR_NOT {
        let red = ["horse_guns 100 20, formation = 'limbered', wait = 4"];
        let battle = watch(&action(&red, &["foot 100 130, algorithm = 'hold'"], &[concerted]), 0);
        let unlimbered = battle.formations(0).into_iter().find(|(_, formed)| formed.0 == Formation::Line).unwrap().0;
        assert!(battle.track(0)[1].0 == 5 && unlimbered > 5, "{concerted}");
    }
}

#[test]
fn an_attack_brings_its_guns_into_action_and_then_goes_in() {
    // The enemy cannot break, so the guns do not settle it alone.
    let changes = [STEADY, "sides.blue.break_at=1"];
    let blue = ["foot 90 220, count = 4, algorithm = 'hold'"];
    for battle in battles(&action(&["guns", "foot, count = 4"], &blue, &changes)) {
        let first_volley = (1..5).flat_map(|id| battle.attacks(id)).map(|attack| attack.0).min().unwrap();
        assert!(battle.attacks(0).iter().filter(|attack| attack.0 < first_volley).count() >= 10);
    }
}

#[test]
fn nobody_waits_for_guns_that_can_see_nothing() {
    let wood = ground(&[("forest", [0, 240, 190, 210])]);
    let scenario = action(&["guns", "foot, count = 4"], &["foot 90 220, count = 4, algorithm = 'hold'"], &[&wood]);
    for battle in battles(&scenario) {
        // The march takes under 25 turns, and the shortest bombardment would add 30.
        assert!((1..9).flat_map(|id| battle.attacks(id)).any(|attack| attack.0 < 40));
    }
}

#[test]
fn standing_still_is_not_worth_three_tenths_of_the_army() {
    let army = ["foot, count = 5", "foot, count = 2, status = 'A'", "heavy", "guns, count = 2", "general"];
    let standing = army.map(|group| format!("{group}, algorithm = 'hold'"));
    let standing = standing.each_ref().map(String::as_str);
    let scenario = action(&standing, &army, &["units.foot.ranks=2", "sides.blue.strength=1.3"]);
    // Of 400 even battles, more than 240 is four standard errors.
    assert!(count(&scenario, 400, |battle| battle.outcome.winner == Some(1)) > 240);
}

#[test]
fn six_regiments_do_not_stand_idle_before_one_square_of_militia() {
    let blue = ["foot 90 100, status = 'E', formation = 'square', algorithm = 'hold'"];
    for battle in battles(&action(&["heavy 60 30, count = 6, status = 'B'"], &blue, &[])) {
        let has_charged = (0..6).flat_map(|id| battle.cards(id)).any(|card| card.1 == Card::Attack);
        assert!(has_charged && battle.outcome.winner.is_some());
    }
}

#[test]
fn cavalry_alone_does_not_stand_and_be_shot_by_squares() {
    for battle in battles(&action(&["heavy, count = 4"], &["foot, count = 3"], &[])) {
        assert!((0..4).flat_map(|id| battle.cards(id)).any(|card| card.1 == Card::Attack));
    }
}

#[test]
fn neither_its_own_horse_nor_infantry_that_cannot_cross_a_river_silences_a_battery() {
    let blue = ["foot 90 155, count = 2, formation = 'square', algorithm = 'hold'"];
    let river = ground(&[("river", [0, 240, 116, 124])]);
    for (others, changes) in [("heavy, count = 4", &[][..]), ("foot, count = 4", &[&*river])] {
        let scenario = action(&["guns", others], &blue, changes);
        assert!(battles(&scenario).all(|battle| !battle.attacks(0).is_empty()), "{others}");
    }
}
