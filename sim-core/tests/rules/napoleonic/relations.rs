//! The period's known relations, which no rule states.

use sim_core::{Condition, Draft, RosterFile};

use super::{STEADY, count, drill, scene};
use crate::support::{SEED, figure, total};
use crate::tabletop::{CONCERTED_OR_NOT, wins};

const RUNS: u64 = 2000;

/// The share of single charges that rout the target or take it whole.
fn broken_by(cavalry: &str, target: &str) -> f64 {
    let scenario = scene(
        &[&format!("{cavalry} 498 470, orders = ['attack']")],
        &[&format!("{target}, orders = ['fire']")],
        &["max_steps=1"],
    );
    count(&scenario, RUNS, |battle| battle.became(1, Condition::Routing).is_some() || battle.outcome.winner == Some(0))
        as f64
        / RUNS as f64
}

#[test]
fn a_steady_square_beats_cavalry_nearly_always() {
    for cavalry in ["heavy", "horse"] {
        assert!(broken_by(cavalry, "foot 504 500, formation = 'square'") < 0.03, "{cavalry}");
        // Cavalry must be ordered to go on charging a steady square.
        let red = format!("{cavalry} 498 430, orders = ['attack x300']");
        let to_the_end = scene(&[&red], &["foot 504 500, formation = 'square', algorithm = 'hold'"], &[]);
        let (broken, decided) = wins(&to_the_end, 0..8000);
        assert!(decided - broken > 7200, "{cavalry}: {broken} of {decided}");
    }
}

#[test]
fn cavalry_usually_breaks_a_line_that_it_takes_in_flank_or_skirmishers() {
    for cavalry in ["heavy", "horse"] {
        let [front, flank, open] =
            ["foot 500 500", "foot 500 500, facing = 'east'", "foot 500 500, figures = 3, formation = 'dispersed'"]
                .map(|target| broken_by(cavalry, target));
        assert!(flank > 0.7 && open > 0.7 && front < flank - 0.2, "{cavalry}: {front} {flank} {open}");
    }
}

#[test]
fn a_line_outshoots_a_column_and_a_column_moves_faster() {
    let scenario = scene(
        &["foot 500 500, orders = ['fire']"],
        &["foot 504 510, formation = 'column', orders = ['fire']"],
        &["max_steps=1"],
    );
    assert!(total(&scenario, RUNS, "blue_lost") > 2 * total(&scenario, RUNS, "red_lost"));
    for pace in ["walk", "quick"] {
        let [line, column] = ["line", "column"].map(|formation| {
            drill(&format!("foot 500 500, formation = '{formation}', orders = ['{pace}']"), 1, &[]).strides(0)[0].2
        });
        assert!(column > line);
    }
}

#[test]
fn guns_hurt_squares_and_columns_more_than_lines_and_canister_more_than_shot() {
    for guns in ["guns", "heavy_guns"] {
        let hits = |ammunition: &str, formation: &str| {
            let (red, blue) = (
                format!("{guns} 500 500, orders = ['fire {ammunition}']"),
                format!("foot 502 522, formation = '{formation}', orders = ['withdraw 0.01']"),
            );
            total(&scene(&[&red], &[&blue], &["max_steps=1", STEADY]), RUNS, "blue_lost") as f64
        };
        for ammunition in ["shot", "canister"] {
            assert!(["square", "column"].iter().all(|dense| hits(ammunition, dense) > 1.3 * hits(ammunition, "line")));
        }
        assert!(hits("canister", "line") > 2.0 * hits("shot", "line"));
    }
}

#[test]
fn better_status_wins_an_otherwise_equal_fight() {
    for concerted in CONCERTED_OR_NOT {
        for arm in ["foot", "horse", "guns"] {
            for [better, worse] in ["A", "B", "C", "D", "E", "F"].array_windows() {
                let red = format!("{arm} 500 500, status = '{better}'");
                let blue = format!("{arm} 500 560, status = '{worse}'");
                let (won, decided) = wins(&scene(&[&red], &[&blue], &[concerted]), 0..8000);
                let lead_in_errors = (2.0 * won as f64 - decided as f64) / (decided as f64).sqrt();
                assert!(lead_in_errors > 4.0, "{concerted}, {arm}, {better} against {worse}: {won} of {decided}");
            }
        }
    }
}

#[test]
fn the_all_arms_battle_ends_by_morale_with_median_losses_within_the_historical_quartiles() {
    let mut draft = Draft::parse("division", include_str!("../../../../scenarios/division.toml")).unwrap();
    let roster = include_str!("../../../../scenarios/rosters/napoleonic.toml").to_owned();
    draft.load_roster(&[], |name| Ok(RosterFile::Toml { name: name.to_owned(), text: roster })).unwrap();
    let scenario = draft.compile().unwrap();
    let outcomes: Vec<_> = (0..1000).map(|run| scenario.play(SEED, run)).collect();
    let decided: Vec<_> =
        outcomes.iter().filter(|outcome| outcome.end == "broken" && outcome.winner.is_some()).collect();
    let [winner, loser] = [0, 1].map(|is_loser| {
        let share = |outcome: &&sim_core::Outcome| {
            let side = &scenario.side_names()[outcome.winner.unwrap() ^ is_loser];
            let [lost, start] =
                ["lost", "start"].map(|measure| figure(&scenario, outcome, &format!("{side}_{measure}")) as f64);
            lost / start
        };
        let mut shares: Vec<_> = decided.iter().map(share).collect();
        shares.sort_by(f64::total_cmp);
        shares[shares.len() / 2]
    });
    assert!(
        decided.len() > 950 && (0.050..=0.148).contains(&winner) && (0.126..=0.333).contains(&loser),
        "{} {winner} {loser}",
        decided.len()
    );
}

#[test]
fn a_third_of_a_broken_armys_routers_are_taken() {
    let changes = [super::DEADLY[0], "constants.steady_on=30", "constants.taken_in_pursuit_on=5"];
    let scenario = scene(&["foot 500 500, orders = ['fire']"], &["foot 500 505, orders = ['withdraw 0.01']"], &changes);
    crate::support::assert_chance(total(&scenario, RUNS, "blue_prisoners"), 12 * RUNS, 1.0 / 3.0, "of the twelve left");
}
