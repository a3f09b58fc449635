//! The worth of one more point of each stat.

use serde::Serialize;
use sim_core::{Draft, Exact, Fact, Override, Path, Problem, Scenario};

use crate::analysis::lab::Lab;
use crate::analysis::table::{TableBuilder, Tabular};
use crate::analysis::trial::Trial;
use crate::error::Error;
use crate::files::cells::Cell;
use crate::stats::interval::Estimate;
use crate::stats::score::{PairedDifferences, Score, WinCounts};

/// What one more point of each stat does to the first side's score.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StatsWorth {
    /// The first side.
    pub side: String,
    /// Its score in the scenario as it is.
    pub baseline: Score,
    /// Greatest effect first.
    pub stats: Vec<StatWorth>,
}

/// What one more point of one stat does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StatWorth {
    /// The stat's path.
    pub path: String,
    /// Its value in the scenario.
    pub value: Exact,
    /// The change in the score, on the same dice.
    #[serde(flatten)]
    pub change: Estimate,
}

/// A stat that can be raised by one point.
struct RaisedStat<'a> {
    path: Path,
    /// Before it is raised.
    value: Exact,
    trial: Trial<'a>,
}

/// Tries every stat of every unit type on the field, except where the rules allow no more of it.
pub fn worth_of_stats(lab: &mut Lab<'_>, draft: &Draft) -> Result<StatsWorth, Error> {
    let scenario = draft.compile()?;
    let raised = raise_each_stat(draft, &scenario)?;
    let mut trials = vec![Trial::unchanged(draft)];
    trials.extend(raised.iter().map(|stat| stat.trial.clone()));
    if raised.is_empty() {
        // The scenario's own score is counted from the first pair, so there must be one.
        trials.push(Trial::unchanged(draft));
    }
    let mut baseline = WinCounts::default();
    let mut changes = vec![PairedDifferences::default(); trials.len() - 1];
    while let Some(total) = lab.effort.next_total(baseline.runs(), || widest_margin(&changes)) {
        lab.play_paired(&trials, baseline.runs()..total, |index, before, after| {
            changes[index].add(before.half_points(0), after.half_points(0));
            if index == 0 {
                baseline.add(before.half_points(0));
            }
        })?;
    }
    lab.check_precision(widest_margin(&changes));
    let mut stats = Vec::new();
    for (stat, change) in raised.iter().zip(changes) {
        stats.push(StatWorth { path: stat.path.to_string(), value: stat.value, change: change.estimate() });
    }
    stats.sort_by(|a, b| b.change.estimate.abs().total_cmp(&a.change.estimate.abs()));
    Ok(StatsWorth { side: scenario.side_names()[0].clone(), baseline: baseline.summary(), stats })
}

fn raise_each_stat<'a>(draft: &'a Draft, scenario: &Scenario) -> Result<Vec<RaisedStat<'a>>, Problem> {
    let units = scenario.briefing().units;
    let mut raised = Vec::new();
    for unit in scenario.fielded_types() {
        for &stat in scenario.rules().stats {
            let Some(&Fact::Number(value)) = units[&unit].get(stat) else { continue };
            let path = Path::of(&["units", &unit, stat]);
            let higher = Exact::whole(value.numerator() + 1);
            let trial = Trial::new(format!("{path}={higher}"), draft, vec![Override::new(path.clone(), higher)?]);
            if trial.compile().is_ok() {
                raised.push(RaisedStat { path, value, trial });
            }
        }
    }
    Ok(raised)
}

fn widest_margin(changes: &[PairedDifferences]) -> f64 {
    changes.iter().map(|change| change.estimate().margin()).fold(0.0, f64::max)
}

impl Tabular for StatsWorth {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        TableBuilder::new(&self.stats)
            .column("path", |stat| stat.path.as_str())
            .column("value", |stat| stat.value.to_f64())
            .column("estimate", |stat| stat.change.estimate)
            .column("low", |stat| stat.change.low)
            .column("high", |stat| stat.change.high)
            .finish()
    }
}
