//! The summary of `sweep`.

use sim_batch::{Rate, Results};

use super::report::Report;
use super::run::leader;
use super::table::Table;
use super::words::{counted, interval, mean, percent};

/// A longer table belongs in a file.
const MOST_ROWS: usize = 500;

pub fn title(results: &Results) -> String {
    let (scenario, seed) = (results.job().scenario(), results.summary(0).seed);
    let (points, battles) =
        (counted(results.job().sweep().points() as u64, "point"), counted(results.battles(), "battle"));
    format!(
        "{} ({}): {battles} at {points} from seed {seed}, with 95% intervals",
        scenario.name(),
        scenario.rules().name
    )
}

pub fn report(results: &Results) -> Report {
    let (scenario, sweep) = (results.job().scenario(), results.job().sweep());
    let [one, other] = scenario.side_names();
    let paths = sweep.values(0).map(|(path, _)| path.to_owned());
    let figures = [format!("{one} wins"), format!("{other} wins"), "draws".to_owned(), "steps".to_owned()];
    let mut table = Table::new(paths.chain(figures).chain([one, other].map(|side| format!("{side} lost"))));
    let rate =
        |rate: &Rate| format!("{} ({})", percent(rate.rate), interval(rate).replace("% to ", "-").replace('%', ""));
    for (point, summary) in results.summaries().enumerate().take(MOST_ROWS) {
        let values = sweep.values(point).map(|(_, value)| value.to_string());
        let rates = summary.wins.values().chain([&summary.draws]).map(rate);
        let losses = [one, other].map(|side| &summary.columns[&format!("{side}_lost")]);
        table.row(values.chain(rates).chain([&summary.steps].into_iter().chain(losses).map(mean)));
    }
    let (mut leads, mut least, mut most) = ([0; 2], 1_f64, 0_f64);
    for (wins, share_of_decided) in results.standings() {
        leader(share_of_decided).into_iter().for_each(|side| leads[side] += 1);
        (least, most) = (least.min(wins.rate), most.max(wins.rate));
    }
    let (points, [least, most], [ahead, behind]) =
        (counted(sweep.points() as u64, "point"), [least, most].map(percent), leads);
    let unlisted = sweep.points().checked_sub(MOST_ROWS + 1);
    Report::new(format!(
        "{one} wins from {least} to {most}: clearly ahead at {ahead} of {points}, and {other} at {behind}."
    ))
    .table(table)
    .lines(unlisted.map(|more| format!("  and {} more; --summary FILE.csv holds them all", more + 1)))
}
