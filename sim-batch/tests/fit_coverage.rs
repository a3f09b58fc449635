//! How often the 90% ranges of a fit hold the values that a simulated battle was played with.

use sim_batch::analysis::{Lab, fit};
use sim_batch::{Effort, Runner};
use sim_core::{Draft, Override, Path};

/// The seed of the battles that stand for real ones. The fits have others.
const SEED_OF_RECORDS: u64 = u64::MAX;

/// The first value of each bears strongly on the losses, and the second less.
const GRID: &str = "
    rules = 'dma'
    field = { width = 16, length = 6 }
    units.a = { attack = 5, defence = 7, speed = 1, hits = 2 }
    units.b = { attack = 5, defence = 7, speed = 1, hits = 2 }
    sides.red.groups.line = { unit = 'a', count = 8 }
    sides.blue.groups.line = { unit = 'b', count = 8 }
    uncertain = { 'sides.blue.strength' = [0.3, 2], 'units.a.attack' = [1, 5, 20] }
";
const SKIRMISH: &str = "
    rules = 'skirmish'
    field = { width = 10, length = 4 }
    units.a = { gear = ['sword', 'shield'], cost = 1 }
    sides.red.groups.line = { unit = 'a', count = 8 }
    sides.blue.groups.line = { unit = 'a' }
    uncertain = { 'sides.blue.groups.line.budget' = [2, 16], 'sides.red.break_at' = [0.2, 1] }
";
const NAPOLEONIC: &str = "
    rules = 'napoleonic'
    field = { width = 160, length = 60 }
    units.a = { arm = 'infantry', figures = 12, cost = 1 }
    sides.red.groups.line = { unit = 'a', count = 3 }
    sides.blue.groups.line = { unit = 'a' }
    uncertain = { 'sides.blue.groups.line.budget' = [1, 6], 'sides.red.break_at' = [0.1, 1] }
";

/// For each uncertain value.
#[derive(Debug, Default)]
struct Measured {
    covered: [f64; 2],
    /// The mean width of the range after, as a share of that before.
    width: [f64; 2],
    /// The share of the records that were said not to be reproduced.
    refused: f64,
}

/// The winner and the exact losses of battle `run`, and the values that it drew.
fn record(draft: &Draft, run: u64) -> (Vec<Override>, Vec<f64>) {
    let scenario = draft.compile().unwrap();
    let outcome = scenario.play(SEED_OF_RECORDS, run);
    let winner = outcome.winner.map_or("draw", |side| &scenario.side_names()[side]);
    let mut history = vec![Override::new(Path::of(&["history", "winner"]), winner).unwrap()];
    for (column, &lost) in scenario.columns().iter().zip(&outcome.figures) {
        if column.measure == "lost" && column.unit_type.is_none() {
            let men = lost as u32 * scenario.scale().men;
            let path = Path::of(&["history", "lost", &scenario.side_names()[column.side]]);
            history.push(Override::new(path, vec![men, men]).unwrap());
        }
    }
    (history, outcome.drawn.iter().map(|value| value.to_f64()).collect())
}

fn measure(text: &str, records: u64, runs: u64) -> Measured {
    let runner = Runner::new(Some(1)).unwrap();
    let draft = Draft::parse("case", text).unwrap();
    let share = 1.0 / records as f64;
    let mut measured = Measured::default();
    for run in 0..records {
        let (history, truths) = record(&draft, run);
        let mut recorded = draft.clone();
        for change in history {
            recorded.set(change);
        }
        let mut lab = Lab::new(&runner, run, Effort::new(runs, None).unwrap(), None, |_| ()).unwrap();
        let fit = fit(&mut lab, &recorded).unwrap();
        measured.refused += if fit.reproduced { 0.0 } else { share };
        for (index, (value, truth)) in fit.values.values().zip(truths).enumerate() {
            measured.covered[index] += if (value.after.low..=value.after.high).contains(&truth) { share } else { 0.0 };
            measured.width[index] +=
                share * (value.after.high - value.after.low) / (value.before.high - value.before.low);
        }
    }
    println!("{} at {runs} runs, over {records} records: {measured:.3?}", text.trim().lines().next().unwrap());
    measured
}

#[test]
fn the_ranges_mostly_hold_the_truth_and_are_narrower_than_those_given() {
    let Measured { covered, width, .. } = measure(GRID, 100, 300);
    // Four standard errors of the mean of the two, if they were independent.
    assert!((covered[0] + covered[1]) / 2.0 > 0.9 - 4.0 * (0.9 * 0.1 / 200_f64).sqrt(), "{covered:?}");
    assert!(width[0] < 0.6 && width[1] < 1.0, "{width:?}");
}

fn assert_covers(text: &str) {
    let Measured { covered, width, refused } = measure(text, 500, 1000);
    assert!(covered.iter().all(|share| (0.85..=0.95).contains(share)), "{covered:?}");
    assert!(width.iter().all(|&share| share < 1.0) && refused < 0.02, "{width:?}, {refused}");
}

#[test]
#[ignore = "slow; run by .ci/extended fit"]
fn over_500_records_on_the_grid() {
    assert_covers(GRID);
}

#[test]
#[ignore = "slow; run by .ci/extended fit"]
fn over_500_records_of_skirmishes() {
    assert_covers(SKIRMISH);
}

#[test]
#[ignore = "slow; run by .ci/extended fit"]
fn over_500_records_of_napoleonic_battles() {
    assert_covers(NAPOLEONIC);
}
