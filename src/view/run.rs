//! The summary of `run`.

use indexmap::IndexMap;
use indicatif::HumanCount;
use sim_batch::{Rate, Results, Summary};
use sim_core::{Column, Scenario};

use super::report::Report;
use super::table::Table;
use super::words::{counted, interval, mean, percent, spaced};

pub fn title(results: &Results) -> String {
    let (scenario, summary) = (results.job().scenario(), results.summary(0));
    format!(
        "{} ({}): {} from seed {}",
        scenario.name(),
        scenario.rules().name,
        counted(summary.runs, "battle"),
        summary.seed
    )
}

pub fn report(results: &Results) -> Report {
    let (scenario, summary) = (results.job().scenario(), results.summary(0));

    let ends: Vec<_> = summary
        .ends
        .iter()
        .map(|(end, &count)| format!("{end} {}", percent(count as f64 / summary.runs as f64)))
        .collect();
    let steps = &summary.steps;
    let report = Report::new(verdict(&summary))
        .table(outcomes(&summary))
        .text(format!(
            "Length in steps: {}, from {} to {}. Ended: {}.",
            mean(steps),
            steps.min,
            steps.max,
            ends.join(", ")
        ))
        .text("Means for a battle, with 95% margins:")
        .table(sides(scenario, &summary))
        .table(unit_types(scenario, &summary));
    results.against_record().iter().fold(report, super::record::add)
}

fn outcomes(summary: &Summary) -> Table {
    let mut table = Table::new(["outcome", "battles", "rate", "95% interval"]);
    let wins = summary.wins.iter().map(|(side, rate)| (format!("{side} wins"), rate));
    for (outcome, rate) in wins.chain([("draw".to_owned(), &summary.draws)]) {
        table.row([outcome, HumanCount(rate.count).to_string(), percent(rate.rate), interval(rate)]);
    }
    table
}

/// A rule set's own figures are left out if they were always 0.
fn sides(scenario: &Scenario, summary: &Summary) -> Table {
    let mut measures = IndexMap::<_, Vec<_>>::new();
    for column in scenario.columns().iter().filter(|column| column.unit_type.is_none()) {
        measures.entry(column.measure).or_default().push(&summary.columns[&column.name]);
    }
    let mut table = Table::new([""].into_iter().chain(scenario.side_names().iter().map(String::as_str)));
    for (measure, means) in measures {
        if measure == "lost" || means.iter().any(|figure| figure.max > 0.0) {
            table.row([spaced(measure)].into_iter().chain(means.into_iter().map(mean)));
        }
    }
    table
}

fn unit_types(scenario: &Scenario, summary: &Summary) -> Table {
    let columns: Vec<_> = scenario.columns().iter().filter(|column| column.unit_type.is_some()).collect();
    let rows: Vec<_> = columns.chunk_by(|a, b| (a.side, &a.unit_type) == (b.side, &b.unit_type)).collect();
    let measures = rows.first().into_iter().flat_map(|row| row.iter().map(|column| column.measure));
    let mut table = Table::new(["side", "unit"].into_iter().chain(measures));
    for row in rows {
        let Column { side, unit_type, .. } = row[0];
        let names = [scenario.side_names()[*side].clone(), unit_type.clone().unwrap_or_default()];
        table.row(names.into_iter().chain(row.iter().map(|column| mean(&summary.columns[&column.name]))));
    }
    table
}

/// The side that wins more often than chance would explain, if either does.
pub(super) fn leader(share_of_decided: Option<Rate>) -> Option<usize> {
    let share = share_of_decided?;
    (share.low > 0.5 || share.high < 0.5).then_some(usize::from(share.high < 0.5))
}

fn verdict(summary: &Summary) -> String {
    let draws = summary.draws.rate;
    let drawn = if draws >= 0.1 { format!("; {} are drawn", percent(draws)) } else { String::new() };
    match leader(summary.share_of_decided()).and_then(|side| summary.wins.get_index(side)) {
        Some((side, rate)) => format!("{side} wins {} of battles ({}){drawn}.", percent(rate.rate), interval(rate)),
        None if summary.draws.count == summary.runs => "Every battle is drawn.".to_owned(),
        None => format!(
            "Neither side is clearly ahead after {}{drawn}; more --runs may tell.",
            counted(summary.runs, "battle")
        ),
    }
}
