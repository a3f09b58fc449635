//! The summary of `price`.

use battlesim::render::report::Report;
use battlesim::render::table::Table;
use battlesim::render::words::{cost, listed, percent, score, unsigned_points};
use battlesim::tasks::Findings;
use sim_batch::analysis::{Prices, Score, Status};

/// More counters than this are left to `--json`.
const MOST_COUNTERS: usize = 8;
const NO_VALUE: &str = "-";

pub fn report(prices: &Prices) -> Report {
    let introduction = format!(
        "Costs at which each scores one half against the rest, at budgets round {}, keeping that of {}.",
        prices.budget, prices.anchor
    );
    Report::new(prices.verdict())
        .text(introduction)
        .table(costs(prices))
        .lines(counters(prices))
        .lines(never_even(prices))
}

fn costs(prices: &Prices) -> Table {
    let found = |found: Option<f64>| found.map_or(NO_VALUE.to_owned(), cost);
    let mut table =
        Table::new(["unit", "cost", "fair cost", "even from", "to", "status", "score before", "score after"]);
    for (name, price) in &prices.units {
        table.row([
            name.clone(),
            cost(price.cost),
            found(price.fair_cost),
            found(price.low),
            found(price.high),
            price.status_name.to_owned(),
            score_with_margin(price.before),
            score_with_margin(price.after),
        ]);
    }
    table
}

fn score_with_margin(score: Option<Score>) -> String {
    match score {
        Some(score) => format!("{} ± {}", percent(score.score), unsigned_points(score.margin())),
        None => NO_VALUE.to_owned(),
    }
}

fn counters(prices: &Prices) -> Vec<String> {
    if prices.counters.is_empty() {
        return Vec::new();
    }
    let mut lines = vec!["No one set of prices evens out these matchups:".to_owned()];
    for counter in prices.counters.iter().take(MOST_COUNTERS) {
        lines.push(format!("  {} beats {}: {}", counter.unit, counter.beats, score(&counter.score)));
    }
    if prices.counters.len() > MOST_COUNTERS {
        lines.push(format!("  and {} more", prices.counters.len() - MOST_COUNTERS));
    }
    lines
}

/// Pairs with a unit type that has no price are left out, since the verdict names it.
fn never_even(prices: &Prices) -> Option<String> {
    let is_priceable = |name: &String| prices.units[name].status != Status::Unpriceable;
    let pairs = prices.never_even.iter().filter(|pair| pair.iter().all(is_priceable));
    let pairs: Vec<_> = pairs.map(|pair| pair.join(" against ")).collect();
    if pairs.is_empty() { None } else { Some(format!("No price at all evens out: {}.", listed(pairs))) }
}
