//! The summary of `price`.

use battlesim::render::report::Report;
use battlesim::render::table::Table;
use battlesim::render::words::{cost, listed, score, score_with_margin};
use battlesim::tasks::Findings;
use sim_batch::analysis::{Price, Prices, Status};

use super::mixed;

/// More counters than this are left to `--json`.
const MOST_COUNTERS: usize = 8;
const NO_VALUE: &str = "-";

pub fn report(prices: &Prices) -> Report {
    let mut report = Report::new(prices.verdict());
    if let Some(mixed) = &prices.mixed {
        report = report.lines(mixed::introduction(prices, mixed)).table(costs(prices));
        report = report.table_unless_empty(mixed::by_ground(prices, mixed));
        if let Some(good) = &mixed.good_armies {
            report = mixed::with_good_armies(report, good);
        }
    } else {
        let introduction = format!(
            "Costs at which each scores one half against the rest, at budgets round {}, keeping that of {}.",
            prices.budget, prices.anchor
        );
        report = report.text(introduction).table(costs(prices)).lines(counters(prices)).lines(never_even(prices));
    }
    report.lines(mixed::rounding(prices)).lines(mixed::formula(prices))
}

/// A column's heading, and its cell for a price.
type Column = (&'static str, fn(&Price) -> String);

fn costs(prices: &Prices) -> Table {
    let mut columns: Vec<Column> =
        vec![("cost", |price| cost(price.cost)), ("fair cost", |price| found(price.fair_cost))];
    if prices.mixed.is_some() {
        columns.push(("from the dice", |price| range(price.low, price.high)));
        columns.push(("spread", |price| range(price.spread_low, price.spread_high)));
    } else {
        columns.push(("even from", |price| found(price.low)));
        columns.push(("to", |price| found(price.high)));
    }
    if prices.rounding.is_some() {
        columns.push(("whole", |price| found(price.whole_cost.map(|cost| cost as f64))));
    }
    if prices.formula.is_some() {
        columns.push(("formula", |price| found(price.formula_cost)));
    }
    columns.push(("status", |price| price.status_name.to_owned()));
    columns.push(("score before", |price| score_with_margin(price.before)));
    columns.push(("score after", |price| score_with_margin(price.after)));
    let mut table = Table::new(["unit"].into_iter().chain(columns.iter().map(|(heading, _)| *heading)));
    for (name, price) in &prices.units {
        table.row([name.clone()].into_iter().chain(columns.iter().map(|(_, cell)| cell(price))));
    }
    table
}

fn found(found: Option<f64>) -> String {
    found.map_or(NO_VALUE.to_owned(), cost)
}

fn range(low: Option<f64>, high: Option<f64>) -> String {
    low.zip(high).map_or(NO_VALUE.to_owned(), |(low, high)| format!("{} - {}", cost(low), cost(high)))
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
