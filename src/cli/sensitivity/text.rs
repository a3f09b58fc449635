//! The summary of `sensitivity`.

use battlesim::render::report::Report;
use battlesim::render::table::Table;
use battlesim::render::words::{change, counted, listed, points, score, unsigned_points};
use battlesim::tasks::Findings;
use battlesim::tasks::sensitivity::Sensitivity;
use sim_batch::analysis::{Omission, Ranking, Reason, StatsWorth};

const REASONS: [(Reason, &str); 4] = [
    (Reason::Limit, "at the limit that the rules allow"),
    (Reason::Switch, "switches"),
    (Reason::NoEffect, "changing no trial battle"),
    (Reason::Absent, "not set"),
];

pub fn report(sensitivity: &Sensitivity) -> Report {
    let report = Report::new(sensitivity.verdict());
    let report = match sensitivity {
        Sensitivity::Stats(worth) => {
            report.text(format!("As it is, {} scores {}.", worth.side, score(&worth.baseline))).table(stats(worth))
        }
        Sensitivity::Ranges { ranking, .. } => {
            let introduction = format!(
                "As it is, {} scores {}. Effects on that score, in points over each range, from {}:",
                ranking.side,
                score(&ranking.baseline),
                counted(ranking.trajectories, "Morris walk"),
            );
            report.text(introduction).table(factors(ranking))
        }
    };
    report.lines(omissions(sensitivity.left_out()))
}

fn omissions(left_out: &[Omission]) -> impl Iterator<Item = String> {
    REASONS.into_iter().filter_map(|(reason, words)| {
        let paths = listed(left_out.iter().filter(|omission| omission.why == reason).map(|omission| &omission.path));
        (!paths.is_empty()).then(|| format!("Left out as {words}: {paths}."))
    })
}

fn stats(worth: &StatsWorth) -> Table {
    let mut table = Table::new(["one more point of", "from", "to", &format!("moves the score of {} by", worth.side)]);
    for stat in &worth.stats {
        table.row([stat.path.clone(), stat.value.to_string(), stat.raised.to_string(), change(&stat.change)]);
    }
    table
}

fn factors(ranking: &Ranking) -> Table {
    let mut table = Table::new(["path", "from", "to", "size of effect", "95% interval", "mean", "spread"]);
    for factor in &ranking.ranking {
        table.row([
            factor.path.clone(),
            factor.range[0].to_string(),
            factor.range[1].to_string(),
            unsigned_points(factor.size.estimate),
            format!("{} to {}", unsigned_points(factor.size.low), unsigned_points(factor.size.high)),
            points(factor.mean),
            unsigned_points(factor.sd),
        ]);
    }
    table
}
