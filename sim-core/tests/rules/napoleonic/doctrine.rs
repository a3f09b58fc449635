//! What each arm does when it has no script.

use sim_core::{Attack, Card, Event, Formation};

use super::{STEADY, action, count, scene};
use crate::support::{Battle, battles, watch};
use crate::tabletop::CONCERTED_OR_NOT;

fn first_formed(battle: &Battle, id: u32, wanted: Formation) -> Option<u32> {
    battle
        .formations(id)
        .into_iter()
        .find(|&(turn, (formation, ..))| turn > 0 && formation == wanted)
        .map(|found| found.0)
}

const WAITING: &str = "foot 500 650, algorithm = 'hold'";

#[test]
fn a_march_column_deploys_before_it_comes_under_fire() {
    for battle in battles(&scene(&["foot 506 500, formation = 'march'"], &[WAITING], &[])) {
        let deployed = first_formed(&battle, 0, Formation::Line).unwrap();
        assert!(deployed > 5 && deployed < battle.attacks(1)[0].0);
    }
}

#[test]
fn infantry_is_in_square_before_cavalry_can_reach_it_and_leaves_it_afterwards() {
    let blue = ["heavy 500 640, orders = ['walk x5', 'retreat x9', 'stand x9']", "foot 900 900, algorithm = 'hold'"];
    // The horse is 40 cm off after five turns, and 60 after seven; it reaches 48, and the margin is 10.
    // The square stands for two turns more.
    let in_and_out = [Some(6), Some(9)];
    // A line trusts to its volley where that should stop the charge. Veteran cuirassiers break militia three times in
    // four, and raw ones break a good line less than once in ten.
    let cases = [('A', 'E', in_and_out), ('D', 'C', [None; 2])];
    for (concerted, (horse, foot, turns)) in CONCERTED_OR_NOT.into_iter().flat_map(|it| cases.map(|case| (it, case))) {
        let changes =
            ["max_steps=12", concerted, &format!("units.heavy.status={horse}"), &format!("units.foot.status={foot}")];
        let battle = watch(&scene(&["foot 500 500, algorithm = 'hold'"], &blue, &changes), 0);
        let formed = [Formation::Square, Formation::Line].map(|it| first_formed(&battle, 0, it));
        assert_eq!(formed, turns, "{changes:?}");
    }
}

#[test]
fn cavalry_with_other_arms_to_wait_for_does_not_charge_a_steady_square() {
    let red = ["heavy 500 500", "foot 5 5, algorithm = 'hold'"];
    let scenario = scene(&red, &["foot 506 600, formation = 'square', algorithm = 'hold'"], &["max_steps=20"]);
    assert_eq!(count(&scenario, 40, |battle| battle.cards(0).iter().any(|card| card.1 == Card::Attack)), 0);
}

#[test]
fn a_battery_unlimbers_fires_shot_and_changes_to_canister() {
    let scenario = scene(&["guns 506 500, formation = 'limbered'"], &["foot 500 650"], &[STEADY]);
    for battle in battles(&scenario) {
        let fired = battle.pick(|event| {
            if let Event::Attacked { unit, attack, .. } = *event
                && unit.0 == 0
            {
                Some(attack)
            } else {
                None
            }
        });
        let mut fired: Vec<_> = fired.map(|(_, attack)| attack).collect();
        fired.dedup();
        assert!(
            first_formed(&battle, 0, Formation::Line).is_some() && fired[..2] == [Attack::RoundShot, Attack::Canister]
        );
    }
}

#[test]
fn a_general_rides_to_the_unit_that_wavers() {
    let red = ["foot 500 500, orders = ['withdraw 0.01 x9']", "foot 540 500, algorithm = 'hold'", "general 545 488"];
    let blue = ["foot 500 505, orders = ['fire', 'retreat x9']"];
    let changes = [super::DEADLY[0], "constants.steady_on=30", "constants.rout_margin=30", "max_steps=2"];
    let (turn, x, y) = *watch(&scene(&red, &blue, &changes), 0).track(2).last().unwrap();
    assert!(turn == 2 && (5016..=5112).contains(&x) && (4944..4994).contains(&y), "{x} {y}");
}

#[test]
fn a_reserve_that_is_not_concerted_stands_until_the_fight_has_told_and_then_goes_in() {
    let blue = [WAITING, "foot 560 760, algorithm = 'hold'"];
    let scenario = scene(&["foot 500 570", "foot 530 500, reserve = true"], &blue, &["sides.red.concerted=false"]);
    for battle in battles(&scenario) {
        assert!(battle.track(1)[1].0 > battle.attacks(2)[0].0);
    }
}

#[test]
fn chains_go_out_as_the_enemy_nears_and_are_back_before_the_lines_close() {
    let blue = ["foot 500 650, orders = ['withdraw 0.01 x99']"];
    // Two figures would often have no whole roll in the turn or two that they have.
    let changes = [STEADY, "max_steps=20", "constants.fire.musket.rolls=0.5"];
    let scenario = scene(&["foot 500 500, chains = 2"], &blue, &changes);
    assert!(battles(&scenario).all(|battle| battle.departures(sim_core::Fate::Rejoined).len() == 2));
    assert!(count(&scenario, 40, |battle| !battle.attacks(2).is_empty()) > 20);
}

#[test]
fn troops_find_the_bridge_and_without_one_it_is_a_prompt_draw() {
    let river = "{ kind = 'river', x = [0, 200], y = [70, 130] }";
    let across = |features: &str| {
        let changes = [
            "field.width=200",
            "field.length=200",
            "constants.stalemate_turns=15",
            &format!("field.features=[{features}]"),
        ];
        scene(&["foot 30 30"], &["foot 30 180, algorithm = 'hold'"], &changes)
    };
    assert!(
        battles(&across(&format!("{river}, {{ kind = 'bridge', x = [150, 156], y = [70, 130] }}")))
            .all(|battle| !battle.attacks(1).is_empty())
    );
    // The battalion sees the last of its progress in the turn after its last move, and it has 40 cm to the bank.
    let battle = watch(&across(river), 0);
    let (last_move, ..) = *battle.track(0).last().unwrap();
    assert!(last_move <= 4);
    assert_eq!(battle.ending(), (None, "stalemate", last_move + 1 + 15));
}

#[test]
fn a_side_that_holds_until_its_turn_wins() {
    let scenario =
        scene(&["foot 500 500, algorithm = 'hold'"], &[WAITING], &["sides.blue.holds_until=7", "max_steps=7"]);
    assert_eq!(watch(&scenario, 0).ending(), (Some(1), "held", 7));
}

#[test]
fn no_length_of_table_leaves_infantry_too_little_time_to_form_square() {
    for concerted in CONCERTED_OR_NOT {
        let wins = (150..=180).step_by(5).map(|length| {
            let changes = [concerted, &format!("field.length={length}")];
            count(&action(&["foot, count = 8"], &["horse, count = 8"], &changes), 200, |it| {
                it.outcome.winner == Some(0)
            })
        });
        let wins: Vec<_> = wins.collect();
        assert!(wins.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 30), "{concerted}: {wins:?}");
    }
}

#[test]
fn a_battery_behind_a_wood_does_not_limber_and_unlimber_turn_after_turn() {
    let wood = "field.features=[{ kind = 'forest', x = [0, 240], y = [80, 100] }]";
    for concerted in CONCERTED_OR_NOT {
        let scenario = action(&["guns, count = 3"], &["foot 115 130, algorithm = 'hold'"], &[concerted, wood]);
        for battle in battles(&scenario) {
            assert_eq!(battle.outcome.end, "broken", "{concerted}");
            assert!((0..3).all(|id| !undoes_its_drill_twice(&battle, id)), "{concerted}");
        }
    }
}

#[test]
fn a_battalion_does_not_go_in_and_out_of_square_turn_after_turn() {
    let army = ["foot, count = 4", "horse, count = 2", "heavy", "guns"];
    for concerted in CONCERTED_OR_NOT {
        for battle in battles(&action(&army, &army, &[concerted])) {
            assert!((0..16).all(|id| !undoes_its_drill_twice(&battle, id)), "{concerted}");
        }
    }
}

/// Whether it goes from one formation to another, back, and there again, in three turns running.
fn undoes_its_drill_twice(battle: &Battle, id: u32) -> bool {
    let mut changes: Vec<_> = battle.formations(id).into_iter().map(|(turn, formed)| (turn, formed.0)).collect();
    // A rout disperses it without an order.
    changes.retain(|change| change.1 != Formation::Dispersed);
    changes.dedup_by_key(|change| change.1);
    changes.windows(4).any(|it| it[0].1 == it[2].1 && it[1].1 == it[3].1 && it[3].0 - it[1].0 <= 2)
}

#[test]
fn cavalry_alone_and_without_the_odds_charges_a_steady_line_but_not_a_steady_square() {
    for (formation, charges) in [("line", 40), ("square", 0)] {
        // The script keeps the battalion in its formation.
        let blue = format!("foot 115 150, formation = '{formation}', orders = ['stand x300']");
        let scenario = action(&["heavy, count = 2, figures = 7"], &[&blue], &["max_steps=40"]);
        let has_charged = |battle: &Battle| (0..2).flat_map(|id| battle.cards(id)).any(|card| card.1 == Card::Attack);
        assert_eq!(count(&scenario, 40, has_charged), charges, "{formation}");
    }
}
