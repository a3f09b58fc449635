//! Random scenarios, refereed from their events.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sim_core::{Attack, Event, Fact, Fate, Position, Surface};

use super::{text, with};
use crate::support::{SEED, compile, figure, surfaces_touching, watch};

fn unit_type() -> impl Strategy<Value = String> {
    let weapons = [
        "",
        "sword",
        "spear axe",
        "lance mace",
        "bow knife",
        "crossbow",
        "javelin",
        "club",
        "halberd",
        "musket",
        "ram",
        "catapult",
    ];
    let armour = ["", "shield", "leather open_helmet", "mail plates closed_helmet"];
    let mount = ["", "", "", "mount = 'horse',", "mount = 'elephant', crew = 3,"];
    let role = ["warrior", "warrior", "warrior", "warrior", "commander", "king"];
    (select(weapons.to_vec()), select(armour.to_vec()), select(mount.to_vec()), select(role.to_vec()), 0..6).prop_map(
        |(weapons, armour, mount, role, stripes)| {
            format!("{weapons} {armour}, {mount} role = '{role}', stripes = {stripes}")
        },
    )
}

fn group() -> impl Strategy<Value = String> {
    (select(vec!["a", "b", "c"]), 0..9, 0..6, 0..6).prop_map(|(unit, count, hold, ambush)| {
        format!(
            "{unit}, count = {count}, algorithm = '{}', ambush = {}",
            if hold == 0 { "hold" } else { "advance" },
            ambush == 0
        )
    })
}

/// Whether each side is concerted, and half of the time an order for its first group.
fn orders() -> impl Strategy<Value = Vec<String>> {
    let order = || select(vec!["advance", "defend", "go 5,7", "withdraw", "feign"]);
    let plans = (order(), order(), 1..12).prop_map(|(red, blue, step)| {
        vec![
            format!("sides.red.groups.a.plan=[{{ when = 'step {step}', do = '{red}' }}]"),
            format!("sides.blue.groups.a.plan=[{{ when = 'enemy within {step}', do = '{blue}' }}]"),
        ]
    });
    (prop_oneof![Just(Vec::new()), plans], any::<[bool; 2]>()).prop_map(|(plans, [red, blue])| {
        [plans, vec![format!("sides.red.concerted={red}"), format!("sides.blue.concerted={blue}")]].concat()
    })
}

fn features() -> impl Strategy<Value = String> {
    let kinds = vec!["forest", "gentle_hill", "steep_hill", "village", "town", "river", "ford", "wall", "gate"];
    let feature =
        (select(kinds), 0..8, 0..11, 4..9, 0..2).prop_map(|(kind, x, across, y, deep): (_, i32, i32, i32, i32)| {
            format!("{{ kind = '{kind}', x = [{x}, {}], y = [{y}, {}] }}", (x + across).min(10), y + deep)
        });
    prop::collection::vec(feature, 0..4).prop_map(|features| format!("field.features=[{}]", features.join(", ")))
}

fn distance(a: Position, b: Position) -> f64 {
    f64::from(a.x - b.x).hypot(f64::from(a.y - b.y))
}

struct Figure {
    side: usize,
    move_mm: f64,
    at: Option<Position>,
    moved_mm: f64,
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1200, rng_seed: RngSeed::Fixed(SEED), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_deed_is_legal_and_the_row_counts_the_events(
        types in [unit_type(), unit_type(), unit_type()],
        groups in [group(), group(), group(), group()],
        features in features(),
        orders in orders(),
    ) {
        let [types, groups] = [&types[..], &groups[..]].map(|texts| texts.iter().map(String::as_str).collect::<Vec<_>>());
        let scenario = compile(&text(&types, &groups[..2], &groups[2..]), &with(&orders, &[&features, "max_steps=300"]));
        let (battle, units, mut ground) = (watch(&scenario, 0), scenario.briefing().units, scenario.ground());
        let (mut figures, mut lost, mut withdrawn) = (Vec::<Figure>::new(), [0; 2], [0; 2]);
        for (turn, event) in &battle.events {
            match *event {
                Event::Mustered { side, unit_type, .. } => {
                    let Fact::Number(move_cm) = units[unit_type]["move_cm"] else { panic!("a move is a number") };
                    figures.push(Figure { side, move_mm: 10.0 * move_cm.to_f64(), at: None, moved_mm: 0.0 });
                }
                Event::Step { .. } => figures.iter_mut().for_each(|figure| figure.moved_mm = 0.0),
                Event::Entered { unit, at } => figures[unit.index()].at = Some(at),
                Event::Moved { unit, to } => {
                    let from = figures[unit.index()].at.take().expect("only those in the fight move");
                    prop_assert!(figures.iter().filter_map(|other| other.at).all(|other| distance(other, to) > 39.0), "bases overlap");
                    prop_assert!((0..=2000).contains(&to.x) && (0..=2800).contains(&to.y));
                    prop_assert!(surfaces_touching(&ground, to).iter().any(|surface| ![Surface::Water, Surface::Wall, Surface::Gate].contains(surface)));
                    let figure = &mut figures[unit.index()];
                    (figure.at, figure.moved_mm) = (Some(to), figure.moved_mm + distance(from, to));
                    prop_assert!(figure.moved_mm <= figure.move_mm + 2.0, "{} mm in a turn", figure.moved_mm);
                    prop_assert_eq!(figure.side, (*turn as usize + 1) % 2, "only the side whose turn it is moves");
                }
                Event::Attacked { unit, target, attack, .. } => {
                    let [ours, theirs] = [unit, target].map(|id| &figures[id.index()]);
                    let reach_mm = if attack == Attack::Shot { 1200.0 } else { 50.0 };
                    prop_assert!(ours.side != theirs.side && distance(ours.at.unwrap(), theirs.at.unwrap()) <= reach_mm);
                }
                Event::Left { unit, fate } => {
                    prop_assert!(figures[unit.index()].at.take().is_some());
                    let counts = if fate == Fate::Withdrew { &mut withdrawn } else { &mut lost };
                    counts[figures[unit.index()].side] += 1;
                }
                Event::Reshaped { at, tile } => {
                    let index = ground.index_of(at);
                    ground.tiles[index] = tile;
                }
                _ => {}
            }
        }
        for (index, side) in ["red", "blue"].into_iter().enumerate() {
            let left = figures.iter().filter(|figure| figure.side == index && figure.at.is_some()).count() as u64 + withdrawn[index];
            let reported = ["start", "left", "lost"].map(|measure| figure(&scenario, &battle.outcome, &format!("{side}_{measure}")));
            prop_assert_eq!(reported, [left + lost[index], left, lost[index]]);
        }
        prop_assert_eq!(&compile(&scenario.resolved_toml(), &[]).play(SEED, 0), &battle.outcome);
    }
}
