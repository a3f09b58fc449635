//! The summary of `run`.

use battlesim::render::report::{Report, Watch};
use battlesim::render::sides::{Sides, measure_name};
use battlesim::render::table::Table;
use battlesim::render::words::{counted, grouped, interval, mean, percent, whole_percent};
use battlesim::render::{record, uncertain};
use battlesim::tasks::run::{Highlight, HighlightKind, RunResult};
use indexmap::IndexMap;
use sim_batch::{Explained, Rate, Spread, Summary};
use sim_core::{Column, Scenario};

const SPREAD_HEADING: &str =
    "How much of the spread in each result each value accounts for alone; - is none beyond chance:";

pub fn title(result: &RunResult) -> String {
    let scenario = result.results.job().scenario();
    let summary = result.results.summary(0);
    let battles = counted(summary.runs, "battle");
    format!("{} ({}): {battles} from seed {}", scenario.name(), scenario.rules().name, summary.seed)
}

pub fn report(result: &RunResult) -> Report {
    let scenario = result.results.job().scenario();
    let (summary, sides) = (result.results.summary(0), Sides(scenario.naming()));
    let men = if sides.is_in_men() { " and troops counted in men" } else { "" };
    let mut report = Report::default()
        .table(outcomes(&summary, &sides))
        .text(length_and_ends(&summary))
        .text(format!("Means for a battle, with 95% margins{men}:"))
        .table(figures_of_sides(scenario, &summary, &sides))
        .table(unit_types(scenario, &summary, &sides));
    if let Some(real) = result.results.against_record() {
        report = record::with_tables(report, &real, &record::names(scenario));
    }
    if let Some(spread) = result.results.spread() {
        report = report.text(SPREAD_HEADING).table(uncertain_values(&spread, &sides));
    }
    let watch = |highlight: &Highlight| Some(Watch::new(describe(highlight, &sides), highlight.replay.as_ref()?));
    report.watch(result.worth_watching.iter().filter_map(watch), result.is_from_standard_input)
}

/// The mean of a column, in men if it counts them.
fn mean_of(column: &Column, summary: &Summary, sides: &Sides) -> String {
    mean(&summary.columns[&column.name].times(sides.each_of(column.measure)))
}

fn uncertain_values(spread: &Spread, sides: &Sides) -> Table {
    let [first, second] = [0, 1].map(|side| format!("losses of {}", sides.name(side)));
    let mut table = Table::new(["uncertain", "drawn from", "who wins", &first, &second]);
    let share = |found: &Explained| if found.clear { whole_percent(found.share) + "%" } else { "-".to_owned() };
    for (path, value) in &spread.values {
        let range = uncertain::range(value.least, value.likeliest, value.most);
        table.row([path.clone(), range].into_iter().chain(value.explains.values().map(share)));
    }
    table
}

fn outcomes(summary: &Summary, sides: &Sides) -> Table {
    let cells = |outcome: String, rate: &Rate| [outcome, grouped(rate.count), percent(rate.rate), interval(rate)];
    let mut table = Table::new(["outcome", "battles", "rate", "95% interval"]);
    for (side, wins) in summary.wins.values().enumerate() {
        table.row(cells(format!("{} won", sides.name(side)), wins));
    }
    table.row(cells("draw".to_owned(), &summary.draws));
    table
}

fn length_and_ends(summary: &Summary) -> String {
    let share = |count: u64| percent(count as f64 / summary.runs as f64);
    let ends: Vec<_> = summary.ends.iter().map(|(end, &count)| format!("{end} {}", share(count))).collect();
    let steps = &summary.steps;
    format!("Length in steps: {}, from {} to {}. Ended: {}.", mean(steps), steps.min, steps.max, ends.join(", "))
}

/// Each side's figures. Those that were always 0 are left out, apart from the losses.
fn figures_of_sides(scenario: &Scenario, summary: &Summary, sides: &Sides) -> Table {
    let mut by_measure = IndexMap::<_, Vec<_>>::new();
    for column in scenario.columns().iter().filter(|column| column.unit_type.is_none() && !column.is_of_course()) {
        // Merged rows of an earlier version may lack a column.
        if summary.columns.contains_key(&column.name) {
            by_measure.entry(column.measure).or_default().push(column);
        }
    }
    let mut table = Table::new(["", sides.name(0), sides.name(1)]);
    for (measure, columns) in by_measure {
        if measure == "lost" || columns.iter().any(|column| summary.columns[&column.name].max > 0.0) {
            let mut cells = vec![measure_name(measure)];
            cells.extend(columns.into_iter().map(|column| mean_of(column, summary, sides)));
            table.row(cells);
        }
    }
    table
}

fn unit_types(scenario: &Scenario, summary: &Summary, sides: &Sides) -> Table {
    let columns: Vec<_> = scenario.columns().iter().filter(|column| column.unit_type.is_some()).collect();
    let rows: Vec<_> = columns.chunk_by(|one, next| one.side == next.side && one.unit_type == next.unit_type).collect();
    let mut headings = vec!["side", "unit"];
    if let Some(row) = rows.first() {
        headings.extend(row.iter().map(|column| column.measure));
    }
    let mut table = Table { name_columns: 2, ..Table::new(headings) };
    for row in rows {
        let Column { side, unit_type, .. } = row[0];
        let mut cells = vec![sides.name(*side).to_owned(), unit_type.clone().unwrap_or_default()];
        cells.extend(row.iter().map(|column| mean_of(column, summary, sides)));
        table.row(cells);
    }
    table
}

fn describe(highlight: &Highlight, sides: &Sides) -> String {
    let battle = &highlight.battle;
    let title = match highlight.kind {
        HighlightKind::Typical => "A typical one",
        HighlightKind::Closest => "The closest",
        HighlightKind::Upset => "The greatest upset",
    };
    let winner = battle.winner.map_or("a draw".to_owned(), |side| format!("{} won", sides.name(side)));
    let [first, second] = [0, 1].map(|side| {
        format!("{} lost {} of {}", sides.name(side), sides.number(battle.lost[side]), sides.amount(battle.start[side]))
    });
    format!("{title}: {winner} after {}; {first}, and {second}", counted(battle.steps.into(), "step"))
}
