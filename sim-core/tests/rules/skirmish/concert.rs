//! An army acts as one, and no plain order does much better.

use sim_core::{Dice, Event, Purpose, Scenario};

use super::{ALL_MISS, scene, text, with};
use crate::support::{SEED, battles, compile, watch};

const SWORDSMAN: &str = "sword shield open_helmet mail, stripes = 1";
const SPEARMAN: &str = "spear shield open_helmet leather";
const ARCHER: &str = "bow knife open_helmet";
const RIDER: &str = "lance sword open_helmet leather, stripes = 2, mount = 'horse'";
const FOOT: [&str; 4] = [SWORDSMAN, SPEARMAN, "halberd open_helmet mail, stripes = 1", "axe shield open_helmet"];
const SHOOTERS: [&str; 4] = [ARCHER, "crossbow sword open_helmet leather", "sling knife", "bow knife, mount = 'horse'"];
const HORSE: [&str; 2] = [RIDER, "lance mace shield open_helmet mail, stripes = 1, mount = 'horse'"];
const RUNS: u64 = 120;

/// Unit types, with the number of each.
type Army = Vec<(&'static str, u64)>;

/// The army of `mirror-skirmish`, and then random ones of all arms.
fn armies() -> Vec<Army> {
    let mut dice = Dice::new(SEED, Purpose::Battle, 3);
    let mut group = |types: &[&'static str], fewest: u64| {
        (types[dice.below(types.len() as u64) as usize], fewest + dice.below(2 * fewest))
    };
    let random = (0..5).map(|_| vec![group(&FOOT, 4), group(&FOOT, 3), group(&SHOOTERS, 3), group(&HORSE, 2)]);
    [vec![(RIDER, 4), (SWORDSMAN, 10), (SPEARMAN, 10), (ARCHER, 6)]].into_iter().chain(random).collect()
}

/// The army on both sides. Who moves first is drawn by lot.
fn mirror(army: &Army, changes: &[impl AsRef<str>]) -> Scenario {
    let types: Vec<_> = army.iter().map(|&(unit, _)| unit).collect();
    let groups: Vec<_> = army.iter().zip('a'..).map(|((_, count), unit)| format!("{unit}, count = {count}")).collect();
    let groups: Vec<_> = groups.iter().map(String::as_str).collect();
    compile(&text(&types, &groups, &groups).replace("moves_first = 'red'", ""), &with(changes, &[]))
}

/// Red's score, and the share of draws.
fn score_and_draws(scenario: &Scenario, runs: u64) -> (f64, f64) {
    let winners: Vec<_> = (0..runs).map(|run| scenario.play(SEED, run).winner).collect();
    let share = |winner| winners.iter().filter(|&&found| found == winner).count() as f64 / runs as f64;
    (share(Some(0)) + share(None) / 2.0, share(None))
}

fn four_errors(runs: u64) -> f64 {
    4.0 * (0.25 / runs as f64).sqrt()
}

#[test]
fn a_twentieth_more_troops_undo_any_plain_order_and_few_battles_are_drawn() {
    for army in armies() {
        for groups in ["abcd", "a", "b", "c", "d"] {
            for order in ["algorithm=hold", "algorithm=defend", "wait=4", "wait=14"] {
                let orders = groups.chars().map(|group| format!("sides.red.groups.{group}.{order}"));
                let changes: Vec<_> = orders.chain(["sides.blue.strength=1.05".to_owned()]).collect();
                let (score, draws) = score_and_draws(&mirror(&army, &changes), RUNS);
                assert!(score <= 0.5 + four_errors(RUNS) && draws <= 0.1, "{army:?} {changes:?}: {score}, {draws}");
            }
        }
    }
}

#[test]
fn an_army_that_acts_as_one_beats_one_that_does_not() {
    for army in armies() {
        let (score, _) = score_and_draws(&mirror(&army, &["sides.blue.concerted=false"]), 600);
        assert!(score > 0.5 + four_errors(600), "{army:?}: {score}");
    }
}

#[test]
fn five_centimetres_more_of_table_never_move_a_score_by_fifteen_points() {
    let army = &armies()[0];
    for red in ["sides.red.strength=1.05", "sides.red.groups.b.unit=c", "sides.red.groups.a.wait=2"] {
        let lengths = (48..=56).map(|quarters| format!("field.length={}", f64::from(quarters) / 4.0));
        let scores: Vec<_> = lengths.map(|length| score_and_draws(&mirror(army, &[red, &length]), 500).0).collect();
        assert!(scores.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= 0.15), "{red}: {scores:?}");
    }
}

/// Where each of red's figures of one unit type starts, from west to east.
fn starts(scenario: &Scenario, unit_type: usize) -> Vec<(i32, i32)> {
    let placements = scenario.briefing().deployment.into_iter();
    let of_type = placements.filter(|placed| (placed.side, placed.unit_type) == (0, unit_type));
    let mut places: Vec<_> = of_type.map(|placed| (placed.at.x, placed.at.y)).collect();
    places.sort_unstable();
    places
}

#[test]
fn an_army_deploys_by_role_whatever_the_order_of_the_file() {
    let types = [SWORDSMAN, ARCHER, RIDER];
    let [written, reversed] =
        [["a, count = 6", "b, count = 4", "c, count = 2"], ["c, count = 2", "b, count = 4", "a, count = 6"]]
            .map(|red| scene(&types, &red, &["a"], &[]));
    let [foot, shooters, riders] = [0, 1, 2].map(|unit_type| starts(&written, unit_type));
    assert_eq!([0, 1, 2].map(|unit_type| starts(&reversed, unit_type)), [&foot, &shooters, &riders].map(Vec::clone));
    assert!(foot.iter().chain(&riders).all(|place| place.1 == foot[0].1));
    assert!(shooters.iter().all(|place| place.1 < foot[0].1));
    assert!(riders[0].0 < foot[0].0 && foot[5].0 < riders[1].0);
}

#[test]
fn riders_strike_in_the_same_turn_as_the_foot_unless_each_is_for_himself() {
    for is_concerted in [true, false] {
        let concert = format!("sides.red.concerted={is_concerted}");
        let red = ["a, count = 4", "b, count = 2"];
        let changes = with(&ALL_MISS, &[&concert, "max_steps=40"]);
        for battle in battles(&scene(&[SWORDSMAN, RIDER, ""], &red, &["c, count = 8, algorithm = 'hold'"], &changes)) {
            let [foot, rider] = [0, 4].map(|id| battle.attacks(id)[0].0);
            assert!(if is_concerted { rider == foot } else { rider < foot }, "{rider} and {foot}");
        }
    }
}

#[test]
fn an_army_that_is_outshot_closes_without_a_halt_and_one_that_outshoots_stands() {
    let types = [SWORDSMAN, ARCHER];
    let shooting = ["a, count = 6", "b, count = 6"];
    let scenario = scene(&types, &shooting, &["a, count = 12"], &with(&ALL_MISS, &["max_steps=30"]));
    for battle in battles(&scenario) {
        let first_blow = (12..24).flat_map(|id| battle.attacks(id)).map(|(step, _)| step).min().unwrap();
        let moves = |id: u32| {
            let of_unit =
                battle.pick(move |event| matches!(event, Event::Moved { unit, .. } if unit.0 == id).then_some(()));
            of_unit.filter(|&(step, ())| step < first_blow).count() as u32
        };
        // Red has the odd turns, and blue the even ones.
        assert_eq!(moves(12), (first_blow - 1) / 2);
        assert!(moves(0) < first_blow / 2);
    }
}

#[test]
fn shooters_shoot_at_the_enemys_shooters_behind_his_line() {
    let blue = ["b 5 8, algorithm = 'hold'", "a 5 9, algorithm = 'hold'"];
    let scenario = scene(&[ARCHER, SWORDSMAN], &["a 5 5, algorithm = 'hold'"], &blue, &["max_steps=1"]);
    assert_eq!(watch(&scenario, 0).attacks(0), [(1, 2)]);
}
