//! The text and the one-line verdict of `matchups` and `price`.

use sim_batch::analysis::{Counter, Matchups, Price, Prices, Score, Status};

use super::analyses::score;
use super::report::Report;
use super::table::Table;
use super::words::{decimal, percent};

/// More counters than this are left to `--json`.
const LISTED_COUNTERS: usize = 8;

pub fn matchups(found: &Matchups) -> Report {
    let numbers = (1..=found.matrix.len()).map(|number| number.to_string());
    let mut matrix = Table::new([String::new()].into_iter().chain(numbers));
    let mut overall = Table::new(["unit", "score against the rest", "share in equilibrium"]);
    for ((name, row), number) in found.matrix.iter().zip(1..) {
        let cell = |(other, it): (&String, &Score)| {
            let margin = (100.0 * it.margin()).ceil();
            format!("{:.0} ±{margin}{}", 100.0 * it.score, if found.beats[name].contains(other) { "*" } else { " " })
        };
        matrix.row([format!("{number} {name}")].into_iter().chain(row.iter().map(cell)));
        let share = found
            .equilibrium
            .get(name)
            .map(|it| format!("{} ({} to {})", percent(it.estimate), percent(it.low), percent(it.high)));
        overall.row([name.clone(), score(&found.overall[name]), share.unwrap_or_default()]);
    }
    let cycles =
        found.cycles.iter().map(|cycle| format!("Counter cycle: {} beats {}", cycle.join(" beats "), cycle[0]));
    let text = format!(
        "The row's score against the column, in percent, at budgets round {}. * is a win that is beyond chance.",
        found.budget,
    );
    let unbought: Vec<_> =
        found.equilibrium.iter().filter(|(_, share)| share.high < 0.01).map(|(name, _)| name.as_str()).collect();
    let findings = [
        found.dominant.first().map(|name| format!("{name} is dominant, beating every other")),
        found.dominated.first().map(|name| format!("{name} is dominated, losing to every other")),
        (found.dominant.is_empty() && !unbought.is_empty())
            .then(|| format!("nobody would buy {}", unbought.join(", "))),
    ];
    let findings: Vec<_> = findings.into_iter().flatten().collect();
    let verdict = match findings.is_empty() {
        true => "No unit type dominates, and each may be worth buying.".to_owned(),
        false => findings.join("; ") + ".",
    };
    Report::new(verdict).text(text).table(matrix).table(overall).lines(cycles)
}

pub fn prices(found: &Prices) -> Report {
    let mut table =
        Table::new(["unit", "cost", "fair cost", "even from", "to", "status", "score before", "score after"]);
    let brief = |score: Option<Score>| score.map(|it| format!("{} ± {:.1}", percent(it.score), 100.0 * it.margin()));
    for (name, price) in &found.units {
        let costs = [Some(price.cost), price.fair_cost, price.low, price.high].map(|cost| cost.map(decimal));
        let rest = [Some(price.status.name().to_owned()), brief(price.before), brief(price.after)];
        table.row(
            [name.clone()].into_iter().chain(costs.into_iter().chain(rest).map(|cell| cell.unwrap_or("-".to_owned()))),
        );
    }
    let text = format!(
        "Costs at which each scores one half against the rest, at budgets round {}, keeping that of {}.",
        found.budget, found.anchor
    );
    let line = |it: &Counter| format!("  {} beats {}: {}", it.unit, it.beats, score(&it.score));
    let counters =
        (found.counters.first().map(|_| "No one set of prices evens out these matchups:".to_owned()).into_iter())
            .chain(found.counters.iter().take(LISTED_COUNTERS).map(line))
            .chain(
                found.counters.len().checked_sub(LISTED_COUNTERS + 1).map(|more| format!("  and {} more", more + 1)),
            );
    let is_priceable = |name: &String| found.units[name].status != Status::Unpriceable;
    let never_even: Vec<_> = found
        .never_even
        .iter()
        .filter(|pair| pair.iter().all(is_priceable))
        .map(|pair| pair.join(" against "))
        .collect();
    let never_even = (!never_even.is_empty()).then(|| format!("No price at all evens out: {}.", never_even.join("; ")));
    Report::new(price_verdict(found)).text(text).table(table).lines(counters).lines(never_even)
}

fn price_verdict(found: &Prices) -> String {
    let unpriceable: Vec<_> = found
        .units
        .iter()
        .filter(|(_, price)| price.status == Status::Unpriceable)
        .map(|(name, _)| name.as_str())
        .collect();
    if unpriceable.len() == found.units.len() {
        return "None of these unit types can be priced against the others.".to_owned();
    }
    // How far a cost lies outside its even range.
    let error =
        |price: &Price| price.low.zip(price.high).map_or(1.0, |(low, high)| (low / price.cost).max(price.cost / high));
    let worst =
        found.units.iter().filter(|(_, price)| error(price) > 1.0).max_by(|a, b| error(a.1).total_cmp(&error(b.1)));
    let main = match worst.and_then(|(name, price)| Some((name, price.cost, price.fair_cost?))) {
        Some((name, cost, fair)) => format!("{name} is the most mispriced: it costs {cost} and is worth {fair}"),
        None => "Every cost is consistent with an even score".to_owned(),
    };
    if unpriceable.is_empty() {
        format!("{main}.")
    } else {
        format!("{main}; no price exists for {}.", unpriceable.join(", "))
    }
}
