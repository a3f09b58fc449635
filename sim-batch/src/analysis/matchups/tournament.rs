//! Armies of one unit type against armies of another, from both edges and at varied budgets.

use std::ops::Range;

use sim_core::{Draft, Duty, Offer, Problem, Purchase, Purpose, Remedy, Scenario, Setting, SideIndex};

use crate::analysis::lab::{Lab, Trial, Variation};
use crate::analysis::market::{Market, Purse, about_units, check_budget, find_units, no_room};
use crate::error::Error;
use crate::stats::math::to_exact;
use crate::stats::score::WinCounts;

/// The budgets that are played run from this share below the one given to this share above.
const BUDGET_SPREAD: f64 = 0.2;
/// A fixture gets one more budget for each this many battles, since every budget is a scenario to compile.
const RUNS_PER_BUDGET: u64 = 16;
const MOST_BUDGETS: u64 = 25;
const MOST_UNIT_TYPES: usize = 100;
/// A budget that buys fewer of some unit type than this gets a warning.
const SMALLEST_ARMY: f64 = 5.0;
/// The budget that a warning suggests buys this many of the dearest unit type.
const ADVISED_ARMY: f64 = 20.0;
/// The run numbers that are set aside for each pair of unit types.
const RUNS_PER_PAIR: u64 = 1 << 44;

/// The unit types that take part, and the ground that they fight on.
pub(super) struct Tournament<'a> {
    draft: &'a Draft,
    pub names: Vec<String>,
    costs: Vec<f64>,
    budget: f64,
}

/// Some battles between two unit types.
struct Fixture {
    units: [usize; 2],
    runs: Range<u64>,
}

impl<'a> Tournament<'a> {
    /// `chosen` are the unit types to play, or none for all.
    pub fn new(lab: &mut Lab<'_>, draft: &'a Draft, chosen: &[String], budget: f64) -> Result<Self, Error> {
        check_budget(budget)?;
        let offers = entrants(lab, &draft.compile_without_armies()?, chosen, budget)?;
        if !(2..=MOST_UNIT_TYPES).contains(&offers.len()) {
            let cause = format!("there are {}, and it takes from 2 to {MOST_UNIT_TYPES}", offers.len());
            return Err(about_units(cause).remedy(Remedy::ChooseUnits).into());
        }
        let (names, costs) = offers.iter().map(|offer| (offer.name.clone(), offer.cost.to_f64())).unzip();
        let tournament = Self { draft, names, costs, budget };
        tournament.check_room()?;
        tournament.warn_of_small_armies(lab);
        for Offer { name, duty, .. } in &offers {
            if let Duty::Alone(role) = duty {
                lab.warn(about_units(format!("an army has one {role} at most, so armies of `{name}` are warriors")));
            }
        }
        Ok(tournament)
    }

    fn warn_of_small_armies(&self, lab: &mut Lab<'_>) {
        let budget = self.budget;
        let (dearest, cost) =
            self.names.iter().zip(&self.costs).max_by(|a, b| a.1.total_cmp(b.1)).expect("there are unit types");
        if budget < SMALLEST_ARMY * cost {
            let cause =
                format!("this buys only {:.1} of `{dearest}`, so the results say little about armies", budget / cost);
            let advice = format!("try {}", (ADVISED_ARMY * cost).ceil());
            lab.warn(Problem::about(Setting::Budget, budget, cause).fix(advice));
        }
    }

    /// The field must hold the largest army of each unit type, on both sides.
    fn check_room(&self) -> Result<(), Problem> {
        for unit in 0..self.names.len() {
            let largest = self.army(unit, 1.0 + BUDGET_SPREAD);
            if self.draft.compile_with_armies([largest; 2]).is_err() {
                let (count, name) = (largest.count.to_f64(), largest.unit);
                let cause =
                    format!("this buys up to {count:.0} of `{name}`, which is more than the scenario allows a side");
                return Err(no_room(self.budget, cause));
            }
        }
        Ok(())
    }

    /// What `scale` times the middle budget buys of one unit type.
    fn army(&self, unit: usize, scale: f64) -> Purchase<'_> {
        Purchase { unit: &self.names[unit], count: to_exact(self.budget / self.costs[unit] * scale) }
    }

    /// The results of each fixture's first unit type, which has the south edge in half the battles.
    fn play(&self, lab: &mut Lab<'_>, fixtures: &[Fixture]) -> Result<Vec<WinCounts>, Error> {
        let mut trials = Vec::new();
        // For each trial: its fixture, and the side that the fixture's first unit type is on.
        let mut owners = Vec::new();
        for (index, fixture) in fixtures.iter().enumerate() {
            let runs = fixture.runs.end - fixture.runs.start;
            let budgets = (runs / RUNS_PER_BUDGET).clamp(1, MOST_BUDGETS);
            let parts = 2 * budgets;
            // If the battles do not divide evenly, each edge in turn gets the extra one.
            let first_side = (fixture.runs.start + index as u64) % 2;
            for part in 0..parts {
                let side = ((part + first_side) % 2) as SideIndex;
                let [start, end] = [part, part + 1].map(|part| fixture.runs.start + runs * part / parts);
                let trial = self.trial(fixture, side, budget_scale(part / 2, budgets));
                trials.push(trial.with_runs(start..end));
                owners.push((index, side));
            }
        }
        let mut counts = vec![WinCounts::default(); fixtures.len()];
        lab.play(&trials, |trial, battle| {
            let (fixture, side) = owners[trial];
            counts[fixture].add(battle.half_points(side));
        })?;
        Ok(counts)
    }

    /// The trial of `fixture` with its first unit type on `side`, at `scale` times the middle budget.
    fn trial(&self, fixture: &Fixture, side: SideIndex, scale: f64) -> Trial<'_> {
        let armies = [side, 1 - side].map(|index| self.army(fixture.units[index], scale));
        let label = format!("{} {} against {} {}", armies[0].count, armies[0].unit, armies[1].count, armies[1].unit);
        Trial { label, draft: self.draft, variation: Variation::Armies(armies), purpose: Purpose::Battle, runs: 0..0 }
    }

    /// The results of each pair's first unit type, from as many battles as the lab's effort asks.
    pub fn play_in_full(&self, lab: &mut Lab<'_>, pairs: &[[usize; 2]]) -> Result<Vec<WinCounts>, Error> {
        let mut counts = vec![WinCounts::default(); pairs.len()];
        loop {
            let mut indices = Vec::new();
            let mut round = Vec::new();
            for (index, (&units, own)) in pairs.iter().zip(&counts).enumerate() {
                if let Some(total) = lab.effort.next_total(own.runs(), || own.summary().margin()) {
                    let first = self.first_run(units);
                    indices.push(index);
                    round.push(Fixture { units, runs: first + own.runs()..first + total });
                }
            }
            if round.is_empty() {
                lab.check_precision(counts.iter().map(|own| own.summary().margin()).fold(0.0, f64::max));
                return Ok(counts);
            }
            for (index, more) in indices.into_iter().zip(self.play(lab, &round)?) {
                counts[index] = counts[index].plus(more);
            }
        }
    }

    /// Where a pair's run numbers begin. Each pair has dice of its own, so that the pairs' errors are independent.
    fn first_run(&self, units: [usize; 2]) -> u64 {
        (units[0] * self.names.len() + units[1]) as u64 * RUNS_PER_PAIR
    }
}

/// The unit types of which some faction may buy a whole army. It is an error to choose any other.
fn entrants(lab: &mut Lab<'_>, scenario: &Scenario, chosen: &[String], budget: f64) -> Result<Vec<Offer>, Problem> {
    let market = Market::new(lab, scenario, chosen)?;
    let mut units = if chosen.is_empty() { market.units() } else { find_units(&market.offers, chosen)? };
    market.check_free(&units)?;
    let costs = market.written_costs();
    let purse = Purse { costs: &costs, budget: budget * (1.0 + BUDGET_SPREAD) };
    let is_limited = |unit: &usize| !market.allows_whole_army(*unit, purse);
    let in_words =
        |units: Vec<usize>| units.iter().map(|&unit| format!("`{}`", market.name(unit))).collect::<Vec<_>>().join(", ");
    let limited = in_words(units.extract_if(.., |unit| is_limited(unit)).collect());
    if !limited.is_empty() {
        let cause = format!("the limits allow no whole army of {limited}");
        if !chosen.is_empty() || units.len() < 2 {
            return Err(about_units(cause).fix("`armies` judges unit types within their limits"));
        }
        lab.warn(about_units(format!("{cause}, so only the others are compared")));
    }
    let compulsory = in_words(market.units().into_iter().filter(|&unit| market.is_compulsory(unit)).collect());
    if !compulsory.is_empty() {
        let cause = format!("each unit type fights alone, without the {compulsory} that an army must have");
        lab.warn(about_units(cause).fix("`armies` plays whole armies"));
    }
    Ok(units.into_iter().map(|unit| market.offers[unit].clone()).collect())
}

/// The middle of one of `budgets` equal parts of the budget's spread, as a multiple of the budget.
fn budget_scale(part: u64, budgets: u64) -> f64 {
    1.0 + BUDGET_SPREAD * ((2 * part + 1) as f64 / budgets as f64 - 1.0)
}
