//! Armies of one unit type against armies of another, from both edges and at varied budgets.

use std::ops::Range;

use sim_core::{Draft, Fact, Problem, Purchase, Purpose, suggestion};

use super::lab::{Lab, Recipe, Trial, exact};
use super::score::Record;
use crate::{Effort, Error};

/// The budget runs from this much below the one given to this much above.
pub(super) const BUDGET_SPREAD: f64 = 0.2;
/// Each budget and edge is a scenario to compile, which is worth it for about this many battles.
const RUNS_PER_BUDGET: u64 = 16;
const MOST_BUDGETS: u64 = 25;
const MOST_UNIT_TYPES: usize = 100;

/// The unit types that take part, and the ground that they fight on.
pub(super) struct Tournament<'a> {
    draft: &'a Draft,
    pub names: Vec<String>,
    pub costs: Vec<f64>,
    pub budget: f64,
}

/// Some battles between two unit types.
#[derive(Clone)]
pub(super) struct Bout {
    pub units: [usize; 2],
    /// How many of each the middle budget buys.
    pub counts: [f64; 2],
    pub runs: Range<u64>,
}

impl<'a> Tournament<'a> {
    /// `chosen` are the unit types to play, or none for all.
    pub fn new(lab: &mut Lab<'_>, draft: &'a Draft, chosen: &[String], budget: f64) -> Result<Self, Error> {
        let units = draft.compile_without_armies()?.briefing().units;
        let names: Vec<String> = if chosen.is_empty() { units.keys().cloned().collect() } else { chosen.to_vec() };
        let refuse = |cause: String, fix: &str| Err(Problem::new("the unit types", cause).fix(fix).into());
        let mut costs = Vec::new();
        for (index, name) in names.iter().enumerate() {
            match units.get(name).map(|facts| &facts["cost"]) {
                None => {
                    return refuse(
                        format!("there is no unit type `{name}`"),
                        &suggestion(name, units.keys().map(String::as_str)),
                    );
                }
                Some(_) if names[..index].contains(name) => {
                    return refuse(format!("`{name}` is named twice"), "name it once");
                }
                Some(Fact::Number(cost)) if cost.to_f64() > 0.0 => costs.push(cost.to_f64()),
                Some(_) => {
                    return refuse(
                        format!("`{name}` costs nothing, so a budget buys no end of it"),
                        "give it a cost, or leave it out with --units",
                    );
                }
            }
        }
        if !(2..=MOST_UNIT_TYPES).contains(&names.len()) {
            return refuse(
                format!("there are {}, and it takes from 2 to {MOST_UNIT_TYPES}", names.len()),
                "choose them with --units",
            );
        }
        let flag = format!("--budget {budget}");
        if !(budget > 0.0 && budget.is_finite()) {
            return Err(Problem::new(flag, "a budget is above 0")
                .fix("give enough for 20 or more of each unit type")
                .into());
        }
        let (dearest, cost) = names.iter().zip(&costs).max_by(|a, b| a.1.total_cmp(b.1)).expect("there are unit types");
        if budget < 5.0 * cost {
            let cause =
                format!("this buys only {:.1} of `{dearest}`, so the results say little about armies", budget / cost);
            lab.warnings.push(Problem::new(flag, cause).fix(format!("try {}", (20.0 * cost).ceil())).to_string());
        }
        Ok(Self { draft, names, costs, budget })
    }

    /// Whether the field holds so many of a unit type on both sides.
    pub fn has_room(&self, unit: usize, count: f64) -> bool {
        self.draft.compile_with_armies([Purchase { unit: &self.names[unit], count: exact(count) }; 2]).is_ok()
    }

    /// The record of each bout's first unit type. It has the south edge in half the battles.
    pub fn play(&self, lab: &mut Lab<'_>, purpose: Purpose, bouts: &[Bout]) -> Result<Vec<Record>, Error> {
        let (mut trials, mut owners) = (Vec::new(), Vec::new());
        for (index, bout) in bouts.iter().enumerate() {
            let runs = bout.runs.end - bout.runs.start;
            let budgets = (runs / RUNS_PER_BUDGET).clamp(1, MOST_BUDGETS);
            // An odd battle goes to either edge in turn.
            let first_side = (bout.runs.start + index as u64) % 2;
            for part in 0..2 * budgets {
                let scale = 1.0 + BUDGET_SPREAD * ((2 * (part / 2) + 1) as f64 / budgets as f64 - 1.0);
                let side = ((part + first_side) % 2) as usize;
                let army =
                    |at: usize| Purchase { unit: &self.names[bout.units[at]], count: exact(bout.counts[at] * scale) };
                let armies = [army(side), army(1 - side)];
                let label =
                    format!("{} {} against {} {}", armies[0].count, armies[0].unit, armies[1].count, armies[1].unit);
                let [first, end] = [part, part + 1].map(|part| bout.runs.start + runs * part / (2 * budgets));
                trials.push(Trial {
                    label,
                    draft: self.draft,
                    recipe: Recipe::Armies(armies),
                    purpose,
                    runs: first..end,
                });
                owners.push((index, side));
            }
        }
        let mut records = vec![Record::default(); bouts.len()];
        lab.play(&trials, |trial, brief| records[owners[trial].0].add(brief.half_points(owners[trial].1)))?;
        Ok(records)
    }

    /// Plays each bout for as long as `effort` asks. Its `runs` say where its dice begin.
    pub fn play_in_full(
        &self,
        lab: &mut Lab<'_>,
        effort: Effort,
        purpose: Purpose,
        bouts: &[Bout],
    ) -> Result<Vec<Record>, Error> {
        let mut records = vec![Record::default(); bouts.len()];
        loop {
            let next = |index: usize| {
                let (record, first) = (&records[index], bouts[index].runs.start);
                let total = effort.next_total(record.runs(), || record.summary().margin())?;
                Some((index, Bout { runs: first + record.runs()..first + total, ..bouts[index].clone() }))
            };
            let (indices, round): (Vec<_>, Vec<_>) = (0..bouts.len()).filter_map(next).unzip();
            if round.is_empty() {
                let widest = records.iter().map(|record| record.summary().margin()).fold(0.0, f64::max);
                lab.warnings.extend(effort.shortfall(widest).filter(|warning| !lab.warnings.contains(warning)));
                return Ok(records);
            }
            for (index, more) in indices.into_iter().zip(self.play(lab, purpose, &round)?) {
                records[index] = records[index].plus(more);
            }
        }
    }

    /// Each pair has dice of its own, so that the pairs' errors are independent.
    pub fn first_run(&self, units: [usize; 2]) -> u64 {
        ((units[0] * self.names.len() + units[1]) as u64) << 44
    }
}

/// Every pair of `units`, once.
pub(super) fn pairs(units: &[usize]) -> Vec<[usize; 2]> {
    (0..units.len()).flat_map(|first| units[first + 1..].iter().map(move |&second| [units[first], second])).collect()
}
