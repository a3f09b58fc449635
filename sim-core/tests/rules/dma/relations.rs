//! What is known of such battles, which no rule states: with the default constants, deployment and tactics.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use sim_core::{Outcome, Scenario};

use super::shipped::{RUNS, battle, outcomes, score};
use crate::support::{compile, figure, sides};

/// Red must win four battles in five.
#[track_caller]
fn assert_usually_wins(scenario: &Scenario, what: &str) {
    let score = score(scenario);
    assert!(score >= 0.8, "{what}: {score}");
}

/// Red must lose four battles in five.
#[track_caller]
fn assert_usually_loses(scenario: &Scenario, what: &str) {
    let score = score(scenario);
    assert!(score <= 0.2, "{what}: {score}");
}

const PIKES: &str = "pikeman 10 10, count = 60, front = 20, algorithm = 'hold'";
const ARCHERS: &str = "longbowman 10 10, count = 60, front = 20, algorithm = 'hold'";

#[test]
fn steady_pikes_stop_as_many_knights_from_the_front() {
    // The knights cannot ride round a line that fills the field.
    let pikes = "pikeman 0 10, count = 60, algorithm = 'hold'";
    assert_usually_wins(&battle(&[pikes], &["knight 0 24, count = 60"], &["field.width=20"]), "with safe flanks");
    assert_usually_wins(&battle(&[PIKES], &["knight 10 24, count = 60, front = 20"], &[]), "in the open");
}

#[test]
fn pikes_lose_to_as_many_knights_who_take_them_in_flank() {
    let knights =
        ["knight 10 20, count = 20, front = 20", "knight 0 5, count = 20, front = 4", "knight 36 5, count = 20"];
    assert_usually_loses(&battle(&[PIKES], &knights, &[]), "in front and on both flanks");
}

#[test]
fn pikes_that_are_first_shot_to_pieces_lose_to_as_many_knights() {
    let pikes = "pikeman 0 10, count = 60, algorithm = 'hold'";
    let blue = ["longbowman 0 16, count = 20, algorithm = 'hold'", "knight 0 24, count = 60, wait = 30"];
    assert_usually_loses(&battle(&[pikes], &blue, &["field.width=20"]), "after 30 shots from each of 20 bows");
}

#[test]
fn knights_ride_down_archers_in_the_open_and_not_behind_stakes() {
    let knights = ["knight 10 24, count = 40, front = 20"];
    assert_usually_loses(&battle(&[ARCHERS], &knights, &[]), "in the open");
    let stakes = "field.relief=[{ x = [0, 39], y = [11, 11], kind = 'stakes' }]";
    let line = "longbowman 0 10, count = 60, algorithm = 'hold'";
    assert_usually_loses(&battle(&[line], &knights, &[]), "in a long line in the open");
    assert_usually_wins(&battle(&[line], &knights, &[stakes]), "behind stakes");
}

#[test]
fn a_third_more_of_the_same_troops_win() {
    for unit in ["peasant", "spearman", "pikeman", "man_at_arms", "knight", "light_horse", "longbowman"] {
        assert_usually_wins(&battle(&[&format!("{unit}, count = 80")], &[&format!("{unit}, count = 60")], &[]), unit);
    }
}

/// The lower quartile, the median and the upper quartile.
fn quartiles(mut shares: Vec<f64>) -> [f64; 3] {
    shares.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| shares[shares.len() * quarter / 4])
}

/// In 47 battles of 1600-1699 in the CDB90 data set, the quartiles of the losers' losses are 21.5% and 49%.
#[test]
fn between_like_armies_the_winner_loses_little_and_the_loser_twice_that_mostly_after_the_break() {
    let all_arms = ["knight, count = 16", "spearman, count = 72", "light_horse, count = 12", "longbowman, count = 28"];
    for army in [&all_arms[..], &["spearman, count = 120"], &["man_at_arms, count = 80", "knight, count = 20"]] {
        let scenario = battle(army, army, &[]);
        let decided: Vec<_> = outcomes(&scenario).filter(|outcome| outcome.winner.is_some()).collect();
        let shares = |is_loser: usize, part: &str, whole: &str| {
            let share = |outcome: &Outcome| {
                let side = &scenario.side_names()[outcome.winner.unwrap() ^ is_loser];
                let [part, whole] =
                    [part, whole].map(|measure| figure(&scenario, outcome, &format!("{side}_{measure}")));
                part as f64 / whole.max(1) as f64
            };
            quartiles(decided.iter().map(share).collect())
        };
        let [winner, loser] = [0, 1].map(|is_loser| shares(is_loser, "lost", "start"));
        let pursued = shares(1, "pursuit_lost", "lost");
        let found = format!("{army:?}: winner {winner:.3?}, loser {loser:.3?}, of which in the pursuit {pursued:.2?}");
        assert!(decided.len() as u64 >= RUNS * 9 / 10, "{found}");
        assert!((0.05..=0.15).contains(&winner[1]) && loser[1] >= 2.0 * winner[1], "{found}");
        assert!(pursued[1] > 0.5 && loser[2] >= 1.3 * loser[0], "{found}");
    }
}

/// Twenty against twenty, of a type that each side has for itself.
fn like_armies(stats: &str, changes: &[&str]) -> Scenario {
    let head = "rules = 'dma'\nfield = { width = 30, length = 30 }";
    let armies = sides(&["a, count = 20"], &["b, count = 20"]);
    compile(&format!("{head}\nunits.a = {{ {stats} }}\nunits.b = {{ {stats} }}\n{armies}"), changes)
}

/// Four standard errors of the difference between two scores, at their widest.
fn sampling_error() -> f64 {
    4.0 * (0.5 / RUNS as f64).sqrt()
}

#[test]
fn more_of_a_stat_is_never_a_handicap() {
    const STATS: [&str; 5] = ["attack", "defence", "hits", "speed", "morale"];
    let mut runner = TestRunner::deterministic();
    let mut handicaps = Vec::new();
    for _ in 0..16 {
        let army = ([1..12, 1..12, 1..5, 1..5, 2..9], -6..8, 20..32);
        let (values, range, length): ([i32; 5], i32, i32) = army.new_tree(&mut runner).unwrap().current();
        let keys: String = STATS.iter().zip(values).map(|(stat, value)| format!("{stat} = {value}, ")).collect();
        let stats = format!("{keys}range = {}", range.max(1));
        let length = format!("field.length={length}");
        let before = score(&like_armies(&stats, &[&length]));
        for (stat, value) in STATS.iter().zip(values) {
            let after = score(&like_armies(&stats, &[&length, &format!("units.a.{stat}={}", value + 1)]));
            if after < before - sampling_error() {
                handicaps.push(format!("{stats}, {length}: one more {stat} takes {before} to {after}"));
            }
        }
    }
    assert!(handicaps.is_empty(), "{handicaps:#?}");
}

#[test]
fn speed_is_no_handicap_on_a_field_of_any_length() {
    let mut handicaps = Vec::new();
    for length in 26..32 {
        let scores = [0, 1, 2, 3].map(|speed| {
            let changes = [&*format!("field.length={length}"), &format!("units.a.speed={speed}")];
            score(&like_armies("attack = 5, defence = 5, speed = 1", &changes))
        });
        if (1..4).any(|speed| scores[..speed].iter().any(|slower| scores[speed] < slower - sampling_error())) {
            handicaps.push(format!("at a length of {length}, speeds 0 to 3 score {scores:?}"));
        }
    }
    assert!(handicaps.is_empty(), "{handicaps:#?}");
}
