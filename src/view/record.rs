//! A run beside the record of the real battle.

use indicatif::HumanCount;
use sim_batch::AgainstRecord;

use super::report::Report;
use super::table::Table;
use super::words::{interval, percent, spaced};

pub fn add(report: Report, record: &AgainstRecord) -> Report {
    let result = if record.winner == "draw" { "a draw".to_owned() } else { format!("a win for {}", record.winner) };
    let (same, scale) = (&record.same_winner, record.men_per_unit);
    let opening = format!(
        "The record is {result}, as are {} of these battles ({}). In men, at {scale} to each counted above:",
        percent(same.rate),
        interval(same)
    );
    let mut table =
        Table::new(["", "recorded", "simulated median", "middle 90%", "battles below", "within", "above", ""]);
    for figure in &record.figures {
        let range = |[least, most]: [u64; 2]| {
            if least == most {
                HumanCount(least).to_string()
            } else {
                format!("{}-{}", HumanCount(least), HumanCount(most))
            }
        };
        let men = [
            spaced(&figure.column),
            range(figure.recorded.map(u64::from)),
            HumanCount(figure.median).to_string(),
            range(figure.middle),
        ];
        let shares = [figure.below, figure.within, figure.above].map(|share| percent(share.rate));
        table.row(men.into_iter().chain(shares).chain([if figure.is_plausible() { "" } else { "a miss" }.to_owned()]));
    }
    if table.rows.is_empty() { report.text(opening) } else { report.text(opening).table(table) }
}
