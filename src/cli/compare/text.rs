//! The summary of `compare`.

use battlesim::render::report::Report;
use battlesim::render::table::Table;
use battlesim::render::words::{counted, percent, points, spaced};
use battlesim::tasks::Findings;
use battlesim::tasks::compare::Compared;

pub fn report(compared: &Compared) -> Report {
    let comparison = &compared.comparison;
    let mut table = Table::new(["", "original", "changed", "difference", "95% interval"]);
    for (name, is_rate, [original, changed], shift) in comparison.lines() {
        let value = |value: f64| if is_rate { percent(value) } else { format!("{value:.2}") };
        let difference = |change: f64| if is_rate { points(change) } else { format!("{change:+.2}") };
        let interval = match (shift.low, shift.high) {
            (Some(low), Some(high)) => format!("{} to {}", difference(low), difference(high)),
            _ => String::new(),
        };
        table.row([spaced(&name), value(original), value(changed), difference(shift.estimate), interval]);
    }
    Report::new(compared.verdict())
        .text(format!("Each variant played the same dice, {}.", counted(comparison.runs, "time")))
        .table(table)
}
