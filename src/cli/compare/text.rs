//! The summary of `compare`.

use battlesim::render::report::Report;
use battlesim::render::sides::Sides;
use battlesim::render::table::Table;
use battlesim::render::words::{counted, percent, points, spaced};
use battlesim::tasks::compare::Compared;

pub fn report(compared: &Compared, sides: &Sides) -> Report {
    let comparison = &compared.comparison;
    let mut table = Table::new(["", "original", "changed", "difference", "95% interval"]);
    for (name, is_rate, [original, changed], shift) in comparison.lines() {
        let (winner, loser) = (name.strip_suffix("_win_rate"), name.strip_suffix("_lost"));
        let (each, places) = sides.each_and_places(&name);
        let value = |value: f64| if is_rate { percent(value) } else { format!("{:.places$}", value * each) };
        let difference = |change: f64| if is_rate { points(change) } else { format!("{:+.places$}", change * each) };
        let label = match (winner, loser) {
            (Some(side), _) => format!("{} won", sides.of(side)),
            (_, Some(side)) => format!("{}lost by {}", if sides.is_in_men() { "men " } else { "" }, sides.of(side)),
            _ => spaced(&name),
        };
        let interval = match (shift.low, shift.high) {
            (Some(low), Some(high)) => format!("{} to {}", difference(low), difference(high)),
            _ => String::new(),
        };
        table.row([label, value(original), value(changed), difference(shift.estimate), interval]);
    }
    Report::default()
        .text(format!("Each variant played the same dice, {}.", counted(comparison.runs, "time")))
        .table(table)
}
