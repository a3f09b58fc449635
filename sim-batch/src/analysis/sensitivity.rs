//! The worth of one more point of each stat.

use serde::Serialize;
use sim_core::{Draft, Exact, Fact, Override, Path};

use super::lab::{Lab, Trial};
use super::score::{Estimate, Paired, Record, Score};
use super::{Cell, Tabular, row};
use crate::Error;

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

/// Tries every stat of every unit type on the field, except where the rules allow no more of it.
pub fn worth_of_stats(lab: &mut Lab<'_>, draft: &Draft) -> Result<StatsWorth, Error> {
    let scenario = draft.compile()?;
    let units = scenario.briefing().units;
    let (mut trials, mut stats) = (vec![Trial::new("as it is", draft, Vec::new(), 0..0)], Vec::new());
    for unit in scenario.fielded_types() {
        for &stat in scenario.rules().stats {
            let Some(&Fact::Number(value)) = units[&unit].get(stat) else { continue };
            let path = Path::of(&["units", &unit, stat]).to_string();
            let label = format!("{path}={}", value.numerator() + 1);
            let trial = Trial::new(&label, draft, vec![Override::parse("--set", &label)?], 0..0);
            if trial.compile().is_ok() {
                trials.push(trial);
                stats.push((path, value));
            }
        }
    }
    // The scenario is also paired with itself, so that its own score is known even with no stats to try.
    trials.extend((stats.is_empty()).then(|| trials[0].clone()));
    let (mut baseline, mut changes) = (Record::default(), vec![Paired::default(); trials.len() - 1]);
    let margin = |changes: &[Paired]| changes.iter().map(|paired| paired.estimate().margin()).fold(0.0, f64::max);
    while let Some(total) = lab.effort.next_total(baseline.runs(), || margin(&changes)) {
        lab.play_paired(&trials, baseline.runs()..total, |index, before, after| {
            changes[index].add(before.half_points(0), after.half_points(0));
            if index == 0 {
                baseline.add(before.half_points(0));
            }
        })?;
    }
    lab.warnings.extend(lab.effort.shortfall(margin(&changes)));
    let mut stats: Vec<_> = stats
        .into_iter()
        .zip(changes)
        .map(|((path, value), paired)| StatWorth { path, value, change: paired.estimate() })
        .collect();
    stats.sort_by(|a, b| b.change.estimate.abs().total_cmp(&a.change.estimate.abs()));
    Ok(StatsWorth { side: scenario.side_names()[0].clone(), baseline: baseline.summary(), stats })
}

impl Tabular for StatsWorth {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let line = |stat: &StatWorth| {
            row![stat.path.as_str(), stat.value.to_f64(), stat.change.estimate, stat.change.low, stat.change.high]
        };
        (vec!["path", "value", "estimate", "low", "high"], self.stats.iter().map(line).collect())
    }
}
