//! Skirmish chains: going out, wavering and rejoining.

use sim_core::{Card, Condition, Event, Fate, Formation};

use super::{DEADLY, STEADY, drill, refusal, scene};
use crate::support::{Battle, battles};

fn transfers(battle: &Battle) -> Vec<(u32, [u32; 3])> {
    battle
        .pick(
            |event| {
                if let Event::Transferred { unit, to, count } = *event { Some([unit.0, to.0, count]) } else { None }
            },
        )
        .collect()
}

#[test]
fn a_battalion_sends_out_companies_of_two_or_three_figures_each_a_unit_of_its_own() {
    let battle = drill(
        "foot 500 500, chains = 2, chain_figures = 3, orders = ['disperse', 'stand'], chain_orders = ['quick']",
        2,
        &[],
    );
    assert_eq!(transfers(&battle), [(1, [0, 2, 3]), (1, [0, 3, 3])]);
    assert_eq!(battle.formations(0).last(), Some(&(1, (Formation::Line, 80, 6))));
    assert_eq!([0, 2, 3].map(|id| battle.strides(id)), [vec![], vec![(2, 0, 182)], vec![(2, 0, 182)]]);
    for figures in [1, 4] {
        assert!(refusal(&[&format!("foot 9 9, chains = 1, chain_figures = {figures}")], &[]).contains("from 2 to 3"));
    }
    assert!(refusal(&["horse 9 9, chains = 1"], &[]).contains("only a battalion"));
}

#[test]
fn a_chain_acts_only_dispersed() {
    assert!(refusal(&["foot 9 9, chains = 1, chain_orders = ['line']"], &[]).contains("only dispersed"));
    let battle = drill("foot 500 500, chains = 1, orders = ['disperse', 'column']", 6, &[]);
    assert_eq!(battle.formations(2), [(1, (Formation::Dispersed, 50, 6))]);
}

#[test]
fn to_rejoin_it_comes_back_and_spends_the_time_that_the_battalions_order_takes() {
    let group = "foot 500 500, chains = 1, formation = 'column', orders = ['disperse', 'stand x9'], chain_orders = ['walk', 'rejoin x9']";
    let battle = drill(group, 9, &[]);
    assert_eq!(battle.cards(2), [(2, Card::Walk), (3, Card::Quick), (4, Card::Column)]);
    assert_eq!((transfers(&battle)[1], battle.departures(Fate::Rejoined)), ((4, [2, 0, 2]), vec![(4, 2)]));
    // With two turns to form, it is a turn later.
    assert_eq!(drill(group, 9, &["constants.reform_turns=2"]).departures(Fate::Rejoined), [(5, 2)]);
}

/// A chain of three goes forward, and loses `figures` to the enemy in turn 2.
fn mauled(figures: u32, chain_orders: &str) -> sim_core::Scenario {
    let red = format!(
        "foot 500 500, chains = 1, chain_figures = 3, orders = ['disperse', 'withdraw 0.01 x9'], chain_orders = [{chain_orders}]"
    );
    let blue = format!("foot 502 518, figures = {}, orders = ['withdraw 0.01', 'fire', 'retreat x9']", 4 * figures);
    scene(&[&red], &[&blue], &[DEADLY[0], STEADY, "constants.target.dispersed.muskets=1", "max_steps=8"])
}

#[test]
fn a_chain_that_loses_more_than_half_wavers_for_the_rest_of_the_game() {
    let recovery = |figures| {
        battles(&mauled(figures, "'walk', 'withdraw 0.01 x9'"))
            .map(|battle| (battle.became(2, Condition::Wavering), battle.recovered(2, Condition::Wavering)))
            .max()
    };
    assert_eq!([recovery(1), recovery(2)], [Some((Some(2), Some(2))), Some((Some(2), None))]);
}

#[test]
fn so_does_any_unit_but_not_at_exactly_half() {
    let recovers = |figures: u32| {
        let blue = format!("foot 500 505, figures = {}, orders = ['fire', 'retreat x9']", 4 * figures);
        let scenario =
            scene(&["foot 500 500, orders = ['withdraw 0.01 x9']"], &[&blue], &[DEADLY[0], STEADY, "max_steps=8"]);
        battles(&scenario).any(|battle| battle.recovered(0, Condition::Wavering).is_some())
    };
    assert_eq!([recovers(8), recovers(9)], [true, false]);
}

#[test]
fn it_may_rejoin_with_no_penalty_and_fight_on() {
    for battle in battles(&mauled(2, "'walk', 'rejoin x9'")) {
        assert_eq!((transfers(&battle)[1].1, battle.became(0, Condition::Wavering)), ([2, 0, 1], None));
        assert_eq!(battle.formations(0).last().unwrap().1, (Formation::Line, 112, 6));
        assert_eq!(battle.outcome.figures[..3], [16, 14, 2]);
    }
}

#[test]
fn the_chains_of_a_weakened_battalion_are_weakened_from_the_first() {
    let group = "foot 500 100, chains = 1, orders = ['quick x12', 'disperse', 'stand'], chain_orders = ['walk']";
    // Three quarters of 11.6 cm.
    assert_eq!(drill(group, 14, &[]).strides(2), [(14, 0, 87)]);
}
