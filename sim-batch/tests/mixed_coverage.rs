//! How often the intervals of mixed prices hold a long run's value, and how their battles grow with the roster.

use sim_batch::analysis::{Lab, MixedRequest, Prices, price_mixed};
use sim_batch::{Effort, Runner};
use sim_core::Draft;

const LEAST_COVERAGE: f64 = 0.93;
const FIELD: &str = "rules = 'dma'\nedition = 2\nfield = { width = 14, length = 10 }\n";
const SMALL_GAME: &str = "
    units.spear = { attack = 5, defence = 5, speed = 1, hits = 2, cost = 10 }
    units.twin = { attack = 5, defence = 5, speed = 1, hits = 2 }
    units.rider = { attack = 7, defence = 6, speed = 3, hits = 2, charge = 2 }
    units.bow = { attack = 2, melee_attack = 2, defence = 3, speed = 1, hits = 2, range = 4 }
    units.levy = { attack = 4, defence = 3, speed = 1 }
";

fn prices(units: &str, budget: f64, seed: u64, runs: u64) -> (Prices, u64) {
    let draft = Draft::parse("test", &format!("{FIELD}{units}")).unwrap();
    let runner = Runner::new(None).unwrap();
    let mut lab = Lab::new(&runner, seed, Effort::new(runs, None).unwrap(), None, |_| ()).unwrap();
    let request = MixedRequest {
        budgets: &[budget],
        fields: &[],
        units: &[],
        anchor: None,
        only: &[],
        whole: false,
        replay: &|_| String::new(),
    };
    (price_mixed(&mut lab, &draft, &request).unwrap(), lab.finish().0)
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

#[test]
fn intervals_hold_a_long_runs_value() {
    // Four standard errors below 95%, for 30 seeds whose four prices share the anchor's error.
    assert!(coverage(100, 30, 4000) > 0.83);
}

#[test]
#[ignore = "slow"]
fn intervals_hold_a_long_runs_value_over_many_seeds() {
    for (runs, seeds) in [(200, 300), (1000, 150)] {
        assert!(coverage(runs, seeds, 60_000) >= LEAST_COVERAGE);
    }
}

#[test]
#[ignore = "slow"]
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
