//! The summary of `sweep`.

use battlesim::render::report::Report;
use battlesim::render::table::Table;
use battlesim::render::uncertain::over_uncertain;
use battlesim::render::words::{counted, grouped, interval, mean, percent};
use battlesim::tasks::sweep::SweepResult;
use sim_batch::{BatchResults, Mean, Rate, Results};

/// The most points that the table lists. A longer one belongs in a file.
const MOST_ROWS: usize = 500;

pub fn title(results: &Results) -> String {
    let scenario = results.job().scenario();
    format!(
        "{} ({}): {} at {} from seed {}, with 95% intervals",
        scenario.name(),
        scenario.rules().name,
        counted(results.battles(), "battle"),
        counted(results.job().sweep().points() as u64, "point"),
        results.summary(0).seed,
    )
}

pub fn report(result: &SweepResult) -> Report {
    let uncertain = result.results.job().scenario().uncertain().iter().map(|value| &value.name);
    let report = Report::new(result.verdict()).lines(over_uncertain(uncertain)).table(points(&result.results));
    match result.results.job().sweep().points().saturating_sub(MOST_ROWS) {
        0 => report,
        unlisted => report.text(format!("  and {unlisted} more; --summary FILE.csv holds them all")),
    }
}

fn points(results: &Results) -> Table {
    let sweep = results.job().sweep();
    let sides = results.job().scenario().side_names();
    let mut headings: Vec<_> = sweep.values(0).map(|(path, _)| path.to_owned()).collect();
    headings.extend(sides.iter().map(|side| format!("{side} wins")));
    headings.extend(["draws".to_owned(), "steps".to_owned()]);
    headings.extend(sides.iter().map(|side| format!("{side} lost")));
    if results.men_lost(0).is_some() {
        headings.extend(sides.iter().map(|side| format!("{side} men lost")));
    }
    let mut table = Table { name_columns: sweep.axes().len().max(1), ..Table::new(headings) };
    for (point, summary) in results.summaries().enumerate().take(MOST_ROWS) {
        let mut cells: Vec<_> = sweep.values(point).map(|(_, value)| value.to_string()).collect();
        cells.extend(summary.wins.values().map(narrow_rate));
        cells.extend([narrow_rate(&summary.draws), mean(&summary.steps)]);
        cells.extend(sides.iter().map(|side| mean(&summary.columns[&format!("{side}_lost")])));
        cells.extend(results.men_lost(point).iter().flat_map(|lost| lost.values()).map(men));
        table.row(cells);
    }
    table
}

/// `5,600 ± 120`.
fn men(lost: &Mean) -> String {
    let whole = |men: f64| grouped(men.round() as u64);
    match lost.high {
        Some(high) => format!("{} ± {}", whole(lost.mean), whole((high - lost.mean).ceil())),
        None => whole(lost.mean),
    }
}

/// `62.6% (59.6-65.6)`.
fn narrow_rate(rate: &Rate) -> String {
    format!("{} ({})", percent(rate.rate), interval(rate).replace("% to ", "-").replace('%', ""))
}
