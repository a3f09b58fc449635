//! Random armies on random ground, watched by a plain referee.

use proptest::prelude::*;
use sim_core::{Event, Fate, Position, Surface};

use super::text;
use crate::support::{SEED, figure, surfaces_touching, try_compile, watch};

const ARMS: [&str; 7] = ["foot", "horse", "heavy", "guns", "horse_guns", "heavy_guns", "general"];
const CARDS: [&str; 12] = [
    "walk",
    "quick",
    "right 50 + quick",
    "left + fire",
    "line",
    "march + retreat",
    "withdraw",
    "retreat toward 10",
    "fire",
    "doctrine",
    "attack",
    "disperse",
];

fn group() -> impl Strategy<Value = String> {
    (0..10_usize, 20..100, 45..100, 0..360, 0..6_usize, prop::collection::vec(0..CARDS.len(), 0..5)).prop_map(
        |(arm, x, y, facing, kind, cards)| {
            let arm = arm.saturating_sub(3);
            let is_allowed = |card: &&str| {
                (arm < 3 || !["attack", "disperse"].contains(card))
                    && (arm < 6 || !card.contains("line") && !card.contains("march"))
            };
            let cards: Vec<_> = cards.into_iter().map(|card| CARDS[card]).filter(is_allowed).collect();
            let keys = [
                [
                    "chains = 2",
                    "formation = 'square'",
                    "formation = 'column'",
                    "arrives = 3",
                    "reserve = true",
                    "figures = 1",
                ],
                [
                    "formation = 'dispersed'",
                    "formation = 'march'",
                    "formation = 'column'",
                    "arrives = 3",
                    "status = 'F'",
                    "figures = 1",
                ],
                [
                    "aims_at_generals = true",
                    "formation = 'limbered'",
                    "wait = 2",
                    "arrives = 3",
                    "algorithm = 'hold'",
                    "figures = 1",
                ],
                ["wait = 1"; 6],
            ][[0, 1, 1, 2, 2, 2, 3][arm]][kind];
            format!("{} {x} {y}, facing = {facing}, {keys}, orders = {cards:?}", ARMS[arm])
        },
    )
}

fn feature() -> impl Strategy<Value = String> {
    (
        prop::sample::select(&["forest", "village", "hill", "stream", "river", "bridge"][..]),
        0..110,
        0..110,
        2..30,
        2..30,
    )
        .prop_map(|(kind, x, y, width, length)| {
            format!("{{ kind = '{kind}', x = [{x}, {}], y = [{y}, {}] }}", x + width, y + length)
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_figure_is_accounted_for_and_nobody_stands_where_he_cannot(
        red in prop::collection::vec(group(), 1..7),
        blue in prop::collection::vec(group(), 1..7),
        features in prop::collection::vec(feature(), 0..5),
    ) {
        let [red, blue] = [&red, &blue].map(|groups| groups.iter().map(String::as_str).collect::<Vec<_>>());
        let changes = ["field.width=140", "field.length=140", "constants.stalemate_turns=15", "max_steps=80", &format!("field.features=[{}]", features.join(","))];
        let scenario = try_compile(&text(&red, &blue), &changes);
        prop_assume!(!scenario.as_ref().is_err_and(|error| error.contains("in the water") || error.contains("on top of")));
        let scenario = scenario.unwrap();
        let (battle, ground) = (watch(&scenario, 0), scenario.ground());
        prop_assert_eq!(&battle.outcome, &scenario.play(SEED, 0));
        // Each unit's side, its figures, and whether it has left.
        let (mut units, mut lost) = (Vec::<(usize, u32, bool)>::new(), [0; 2]);
        for (_, event) in &battle.events {
            match *event {
                Event::Mustered { side, .. } => units.push((side, 0, false)),
                Event::Enrolled { unit, strength, .. } => units[unit.index()].1 = strength,
                Event::Transferred { unit, to, count } => (units[unit.index()].1, units[to.index()].1) = (units[unit.index()].1 - count, units[to.index()].1 + count),
                Event::Lost { unit, count, .. } => (units[unit.index()].1, lost[units[unit.index()].0]) = (units[unit.index()].1 - count, lost[units[unit.index()].0] + count),
                Event::Left { unit, fate } => {
                    let (side, figures, has_left) = &mut units[unit.index()];
                    prop_assert!(!std::mem::replace(has_left, true) && (fate != Fate::Rejoined || *figures == 0));
                    lost[*side] += if fate.is_loss() { std::mem::take(figures) } else { 0 };
                }
                Event::Moved { unit, to: at @ Position { x, y } } | Event::Entered { unit, at: at @ Position { x, y } } => {
                    prop_assert!(!units[unit.index()].2 && (0..=1400).contains(&x) && (0..=1400).contains(&y));
                    prop_assert_ne!(surfaces_touching(&ground, at), [Surface::Water; 4]);
                }
                Event::Attacked { unit, target, .. } => prop_assert!(units[unit.index()].0 != units[target.index()].0 && !units[unit.index()].2 && !units[target.index()].2),
                _ => {}
            }
        }
        for (side, name) in ["red", "blue"].into_iter().enumerate() {
            let left: u32 = units.iter().filter(|unit| unit.0 == side).map(|unit| unit.1).sum();
            prop_assert_eq!(["left", "lost"].map(|measure| figure(&scenario, &battle.outcome, &format!("{name}_{measure}"))), [left, lost[side]].map(u64::from));
        }
    }
}
