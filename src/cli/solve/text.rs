//! The summary of `solve`.

use battlesim::render::report::Report;
use battlesim::render::table::Table;
use battlesim::render::words::score;
use battlesim::tasks::Findings;
use sim_batch::analysis::Solution;

pub fn report(solution: &Solution) -> Report {
    let mut table = Table::new([&solution.path, "battles", &format!("score of {}", solution.side)]);
    for tried in &solution.tried {
        table.row([tried.value.to_string(), tried.score.runs.to_string(), score(&tried.score)]);
    }
    let report = Report::new(solution.verdict()).table(table);
    if !solution.solved {
        return report;
    }
    let verb = if solution.confirmed.admits(solution.target) { "meets" } else { "crosses" };
    report.text(format!("The score {verb} the target between {} and {}.", solution.value_low, solution.value_high))
}
