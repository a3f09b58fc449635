//! How often the intervals of `price` hold the true cost, and how its battles grow with the roster.

use sim_batch::analysis::{Lab, PriceRequest, Prices, price};
use sim_batch::{Effort, Runner};
use sim_core::Draft;

const LEAST_COVERAGE: f64 = 0.93;
/// The top of an interval over its bottom. The manual's ±5% at 1,000 runs is ±11% at 200.
const WIDEST_AT_200_RUNS: f64 = 1.25;
const FIELD: &str = "rules = 'dma'\nfield = { width = 14, length = 10 }\n";
const SMALL_GAME: &str = "
    units.spear = { attack = 5, defence = 5, speed = 1, hits = 2, cost = 10 }
    units.twin = { attack = 5, defence = 5, speed = 1, hits = 2, cost = 1 }
    units.rider = { attack = 7, defence = 6, speed = 3, hits = 2, charge = 2, cost = 1 }
    units.bow = { attack = 2, melee_attack = 2, defence = 3, speed = 1, hits = 2, range = 4, cost = 1 }
    units.levy = { attack = 4, defence = 3, speed = 1, cost = 1 }
";

fn prices(units: &str, budget: f64, seed: u64, runs: u64) -> (Prices, u64) {
    let draft = Draft::parse("test", &format!("{FIELD}{units}")).unwrap();
    let runner = Runner::new(None).unwrap();
    let mut lab = Lab::new(&runner, seed, Effort::new(runs, None).unwrap(), None, |_| ()).unwrap();
    let request = PriceRequest {
        budgets: &[budget],
        fields: &[],
        units: &[],
        anchor: None,
        only: &[],
        whole: false,
        replay: &|_| String::new(),
    };
    (price(&mut lab, &draft, &request).unwrap(), lab.finish().0)
}

/// The share of intervals that hold the value of a run of `long_runs`. The twin's is 10 by symmetry.
fn coverage(runs: u64, seeds: u64, long_runs: u64) -> f64 {
    const BUDGET: f64 = 100.0;
    let (long, _) = prices(SMALL_GAME, BUDGET, u64::MAX, long_runs);
    let mut held = Vec::new();
    for seed in 0..seeds {
        for (name, price) in prices(SMALL_GAME, BUDGET, seed, runs).0.units.iter().skip(1) {
            let truth = if name == "twin" { 10.0 } else { long.units[name].fair_cost.unwrap() };
            held.push(price.low.zip(price.high).is_some_and(|(low, high)| (low..=high).contains(&truth)));
        }
    }
    let share = held.iter().filter(|&&is_held| is_held).count() as f64 / held.len() as f64;
    println!("{runs} runs: {:.1}% of {} intervals hold the long run's value", 100.0 * share, held.len());
    share
}

/// Alike unit types are worth the same by symmetry, however few there are and however small their armies.
fn assert_copies_are_priced_alike(seeds: u64, least_coverage: f64) {
    let copy = |(name, cost): &(&str, u32)| {
        format!("units.{name} = {{ attack = 5, defence = 5, speed = 1, cost = {cost} }}\n")
    };
    for (copies, budget) in [(2, 200.0), (3, 50.0)] {
        let units: String = [("a", 10), ("b", 13), ("c", 7)][..copies].iter().map(copy).collect();
        let found: Vec<_> = (0..seeds).map(|seed| prices(&units, budget, seed, 200).0.units["b"].clone()).collect();
        let covered = found.iter().filter(|price| (price.low.unwrap()..=price.high.unwrap()).contains(&10.0)).count();
        let narrow = found.iter().filter(|price| price.high.unwrap() < WIDEST_AT_200_RUNS * price.low.unwrap()).count();
        println!("{copies} copies: of {seeds} intervals, {covered} hold the true cost and {narrow} are narrow");
        assert!(covered as f64 >= least_coverage * seeds as f64 && narrow as f64 >= 0.9 * seeds as f64);
    }
}

#[test]
fn twins_and_triplets_are_priced_alike() {
    // At a true 95%, fewer than 25 of 30 has a chance of 0.3%.
    assert_copies_are_priced_alike(30, 0.83);
}

#[test]
#[ignore = "slow; run by .ci/extended price"]
fn twins_and_triplets_are_priced_alike_over_many_seeds() {
    assert_copies_are_priced_alike(400, LEAST_COVERAGE);
}

#[test]
fn intervals_hold_a_long_runs_value() {
    // Four standard errors below 95%, for 30 seeds whose four prices share the anchor's error.
    assert!(coverage(100, 30, 4000) > 0.83);
}

#[test]
#[ignore = "slow; run by .ci/extended price"]
fn intervals_hold_a_long_runs_value_over_many_seeds() {
    for (runs, seeds) in [(200, 300), (1000, 150)] {
        assert!(coverage(runs, seeds, 60_000) >= LEAST_COVERAGE);
    }
}

#[test]
#[ignore = "slow; run by .ci/extended price"]
fn a_hundred_unit_types_cost_at_most_twelve_times_the_battles_of_ten() {
    let unit = |n: u32| {
        let [attack, defence, hits, speed] = [3 + n * 7 % 8, 3 + n * 5 % 9, 2 + n % 3, 1 + n % 7 / 5];
        let shot = if n % 5 == 4 { "2, range = 5, melee_attack = " } else { "" };
        format!(
            "units.u{n} = {{ attack = {shot}{attack}, defence = {defence}, hits = {hits}, speed = {speed}, cost = 5 }}\n"
        )
    };
    let [few, many] = [10, 100].map(|types| prices(&String::from_iter((0..types).map(unit)), 200.0, 0, 1000).1);
    println!("10 unit types took {few} battles, and 100 took {many}");
    assert!(many <= 12 * few);
}
