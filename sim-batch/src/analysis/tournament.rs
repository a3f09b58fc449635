//! Armies of one unit type against armies of another, from both edges and at varied budgets.

use std::ops::Range;

use sim_core::{Draft, Fact, Problem, Purchase, Purpose, Remedy, Setting, SideIndex, suggestion};

use crate::analysis::lab::Lab;
use crate::analysis::trial::{Trial, Variation, to_exact};
use crate::error::Error;
use crate::job::effort::Effort;
use crate::stats::score::WinCounts;

/// The budget runs from this much below the one given to this much above.
pub(super) const BUDGET_SPREAD: f64 = 0.2;
/// Each budget and edge is a scenario to compile, which is worth it for about this many battles.
const RUNS_PER_BUDGET: u64 = 16;
const MOST_BUDGETS: u64 = 25;
const MOST_UNIT_TYPES: usize = 100;
/// A budget that buys fewer of some unit type than this gets a warning.
const SMALLEST_ARMY: f64 = 5.0;
/// The budget that is suggested buys this many of each.
const ADVISED_ARMY: f64 = 20.0;
/// The run numbers that are set aside for each pair of unit types.
const RUNS_PER_PAIR: u64 = 1 << 44;

/// The unit types that take part, and the ground that they fight on.
pub(super) struct Tournament<'a> {
    draft: &'a Draft,
    pub names: Vec<String>,
    pub costs: Vec<f64>,
    pub budget: f64,
}

/// Some battles between two unit types.
#[derive(Clone)]
pub(super) struct Pairing {
    pub units: [usize; 2],
    /// How many of each the middle budget buys.
    pub sizes: [f64; 2],
    pub runs: Range<u64>,
}

impl<'a> Tournament<'a> {
    /// `chosen` are the unit types to play, or none for all.
    pub fn new(lab: &mut Lab<'_>, draft: &'a Draft, chosen: &[String], budget: f64) -> Result<Self, Error> {
        let units = draft.compile_without_armies()?.briefing().units;
        let names: Vec<String> = if chosen.is_empty() { units.keys().cloned().collect() } else { chosen.to_vec() };
        let problem = |cause: String| Problem::new("the unit types", cause);
        let mut costs = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let Some(facts) = units.get(name) else {
                let advice = suggestion(name, units.keys().map(String::as_str));
                return Err(problem(format!("there is no unit type `{name}`")).fix(advice).into());
            };
            if names[..index].contains(name) {
                return Err(problem(format!("`{name}` is named twice")).fix("name it once").into());
            }
            match facts["cost"] {
                Fact::Number(cost) if cost.to_f64() > 0.0 => costs.push(cost.to_f64()),
                _ => {
                    let cause = format!("`{name}` costs nothing, so a budget buys no end of it");
                    return Err(problem(cause).remedy(Remedy::CostOrLeaveOutUnit).into());
                }
            }
        }
        if !(2..=MOST_UNIT_TYPES).contains(&names.len()) {
            let cause = format!("there are {}, and it takes from 2 to {MOST_UNIT_TYPES}", names.len());
            return Err(problem(cause).remedy(Remedy::ChooseUnits).into());
        }
        let tournament = Self { draft, names, costs, budget };
        tournament.check_budget(lab)?;
        for name in tournament.names.iter().filter(|name| units[*name].get("role").is_some_and(Purchase::is_lone_role))
        {
            let cause = format!("an army has one {} at most, so armies of `{name}` are warriors", units[name]["role"]);
            lab.warn(problem(cause));
        }
        Ok(tournament)
    }

    fn check_budget(&self, lab: &mut Lab<'_>) -> Result<(), Problem> {
        let budget = self.budget;
        if !(budget > 0.0 && budget.is_finite()) {
            let advice = format!("give enough for {ADVISED_ARMY} or more of each unit type");
            return Err(Problem::about(Setting::Budget, budget, "a budget is above 0").fix(advice));
        }
        let (dearest, cost) =
            self.names.iter().zip(&self.costs).max_by(|a, b| a.1.total_cmp(b.1)).expect("there are unit types");
        if budget < SMALLEST_ARMY * cost {
            let cause =
                format!("this buys only {:.1} of `{dearest}`, so the results say little about armies", budget / cost);
            let advice = format!("try {}", (ADVISED_ARMY * cost).ceil());
            lab.warn(Problem::about(Setting::Budget, budget, cause).fix(advice));
        }
        Ok(())
    }

    /// Whether the field holds so many of a unit type on both sides.
    pub fn has_room(&self, unit: usize, size: f64) -> bool {
        self.draft.compile_with_armies([self.army(unit, size); 2]).is_ok()
    }

    fn army(&self, unit: usize, size: f64) -> Purchase<'_> {
        Purchase { unit: &self.names[unit], count: to_exact(size) }
    }

    /// The results of each pairing's first unit type. It has the south edge in half the battles.
    pub fn play(&self, lab: &mut Lab<'_>, purpose: Purpose, pairings: &[Pairing]) -> Result<Vec<WinCounts>, Error> {
        let mut trials = Vec::new();
        // For each trial: its pairing, and the side that the pairing's first unit type is on.
        let mut owners = Vec::new();
        for (index, pairing) in pairings.iter().enumerate() {
            let runs = pairing.runs.end - pairing.runs.start;
            let budgets = (runs / RUNS_PER_BUDGET).clamp(1, MOST_BUDGETS);
            let parts = 2 * budgets;
            // If the battles do not divide evenly, each edge in turn gets the extra one.
            let first_side = (pairing.runs.start + index as u64) % 2;
            for part in 0..parts {
                let side = ((part + first_side) % 2) as SideIndex;
                let [start, end] = [part, part + 1].map(|part| pairing.runs.start + runs * part / parts);
                let trial = self.trial(pairing, side, budget_scale(part / 2, budgets), purpose);
                trials.push(trial.with_runs(start..end));
                owners.push((index, side));
            }
        }
        let mut counts = vec![WinCounts::default(); pairings.len()];
        lab.play(&trials, |trial, battle| {
            let (pairing, side) = owners[trial];
            counts[pairing].add(battle.half_points(side));
        })?;
        Ok(counts)
    }

    /// `pairing` with its first unit type on `side`, and `scale` times the middle budget.
    fn trial(&self, pairing: &Pairing, side: SideIndex, scale: f64, purpose: Purpose) -> Trial<'_> {
        let armies = [side, 1 - side].map(|index| self.army(pairing.units[index], pairing.sizes[index] * scale));
        let label = format!("{} {} against {} {}", armies[0].count, armies[0].unit, armies[1].count, armies[1].unit);
        Trial { label, draft: self.draft, variation: Variation::Armies(armies), purpose, runs: 0..0 }
    }

    /// Plays each pairing for as long as `effort` asks. Its `runs` say only where its dice begin.
    pub fn play_in_full(
        &self,
        lab: &mut Lab<'_>,
        effort: Effort,
        purpose: Purpose,
        pairings: &[Pairing],
    ) -> Result<Vec<WinCounts>, Error> {
        let mut counts = vec![WinCounts::default(); pairings.len()];
        loop {
            let mut indices = Vec::new();
            let mut round = Vec::new();
            for (index, (pairing, own)) in pairings.iter().zip(&counts).enumerate() {
                if let Some(total) = effort.next_total(own.runs(), || own.summary().margin()) {
                    let first = pairing.runs.start;
                    indices.push(index);
                    round.push(Pairing { runs: first + own.runs()..first + total, ..pairing.clone() });
                }
            }
            if round.is_empty() {
                lab.check_precision(counts.iter().map(|own| own.summary().margin()).fold(0.0, f64::max));
                return Ok(counts);
            }
            for (index, more) in indices.into_iter().zip(self.play(lab, purpose, &round)?) {
                counts[index] = counts[index].plus(more);
            }
        }
    }

    /// Each pair has dice of its own, so that the pairs' errors are independent.
    pub fn first_run(&self, units: [usize; 2]) -> u64 {
        (units[0] * self.names.len() + units[1]) as u64 * RUNS_PER_PAIR
    }
}

/// The spread of the budget is cut into `budgets` equal parts. This is the middle of one, as a multiple of the budget.
fn budget_scale(part: u64, budgets: u64) -> f64 {
    1.0 + BUDGET_SPREAD * ((2 * part + 1) as f64 / budgets as f64 - 1.0)
}

/// Every pair of `units`, once.
pub(super) fn pairs(units: &[usize]) -> Vec<[usize; 2]> {
    (0..units.len()).flat_map(|first| units[first + 1..].iter().map(move |&second| [units[first], second])).collect()
}

/// Every pair of the first `count` unit types, once.
pub(super) fn all_pairs(count: usize) -> Vec<[usize; 2]> {
    pairs(&Vec::from_iter(0..count))
}
