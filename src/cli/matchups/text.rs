//! The summary of `matchups`.

use battlesim::render::report::Report;
use battlesim::render::table::Table;
use battlesim::render::words::{in_percent, percent, score, whole_percent};
use battlesim::tasks::Findings;
use sim_batch::analysis::Matchups;

/// The report names this many cycles, and leaves the rest to `--json`.
const MOST_CYCLES: usize = 3;

pub fn report(matchups: &Matchups) -> Report {
    let introduction = format!(
        "The row's score against the column, in percent, at budgets round {}. * is a win that is beyond chance.",
        matchups.budget,
    );
    let report = Report::new(matchups.verdict()).text(introduction);
    report.table(matrix(matchups)).table(overall(matchups)).lines(cycles(&matchups.cycles))
}

fn cycles(cycles: &[Vec<String>]) -> Vec<String> {
    let line = |cycle: &Vec<String>| format!("Counter cycle: {} beats {}", cycle.join(" beats "), cycle[0]);
    let mut lines: Vec<_> = cycles.iter().take(MOST_CYCLES).map(line).collect();
    if cycles.len() > MOST_CYCLES {
        lines.push(format!("and {} more, which --json lists", cycles.len() - MOST_CYCLES));
    }
    lines
}

/// The columns are headed by the rows' numbers, since names would make them too wide.
fn matrix(matchups: &Matchups) -> Table {
    let mut headings = vec![String::new()];
    headings.extend((1..=matchups.matrix.len()).map(|number| number.to_string()));
    let mut table = Table::new(headings);
    for (index, (name, row)) in matchups.matrix.iter().enumerate() {
        let mut cells = vec![format!("{} {name}", index + 1)];
        for (other, against) in row {
            let margin = in_percent(against.margin()).ceil();
            let star = if matchups.beats[name].contains(other) { '*' } else { ' ' };
            cells.push(format!("{} ±{margin}{star}", whole_percent(against.score)));
        }
        table.row(cells);
    }
    table
}

fn overall(matchups: &Matchups) -> Table {
    let mut table = Table::new(["unit", "score against the rest", "share in equilibrium"]);
    for name in matchups.matrix.keys() {
        let share = match matchups.equilibrium.get(name) {
            Some(share) => format!("{} ({} to {})", percent(share.estimate), percent(share.low), percent(share.high)),
            None => String::new(),
        };
        table.row([name.clone(), score(&matchups.overall[name]), share]);
    }
    table
}

#[cfg(test)]
mod tests {
    #[test]
    fn many_cycles_are_summarised() {
        let lines = super::cycles(&vec![["a", "b", "c"].map(String::from).to_vec(); 20]);
        assert_eq!(lines[2..], ["Counter cycle: a beats b beats c beats a", "and 17 more, which --json lists"]);
    }
}
