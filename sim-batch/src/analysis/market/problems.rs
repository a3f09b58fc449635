//! What can be wrong with the unit types or the budget that an analysis is given.

use sim_core::{Amount, Duty, Offer, Problem, Remedy, Setting, suggestion};

use super::Market;
use crate::analysis::lab::Lab;

impl Market {
    /// Refuses a unit type that was overlooked when the others were given factions, or that `is_chosen` and cannot be
    /// bought. Any other of `units` that no faction lists takes no part.
    pub(super) fn check_factions(&self, lab: &mut Lab<'_>, units: &[usize], is_chosen: bool) -> Result<(), Problem> {
        let has_column = self.offers.iter().any(Offer::names_a_faction);
        let mut strays = Vec::new();
        for offer in units.iter().filter(|&&unit| self.factions_of(unit).is_empty()).map(|&unit| &self.offers[unit]) {
            if is_chosen || (has_column && !offer.names_a_faction()) {
                let problem = offer.problem(format!("no faction has `{}`, so no army may buy it", offer.name));
                return Err(problem.fix("give it a `faction`, which may be \"all\", or list it in a faction's `units`"));
            }
            strays.push(format!("`{}`", offer.name));
        }
        if !strays.is_empty() {
            lab.warn(about_units(format!("no faction has {}, so no army does", strays.join(", "))));
        }
        Ok(())
    }

    /// Refuses any of `units` that costs nothing, unless every army may have only so many of it.
    pub fn check_free(&self, units: &[usize]) -> Result<(), Problem> {
        for &unit in units.iter().filter(|&&unit| self.offers[unit].cost.numerator() == 0) {
            let is_limited =
                |faction| matches!(self.limit(faction, unit).and_then(|limit| limit.most), Some(Amount::Units(_)));
            if !matches!(self.offers[unit].duty, Duty::Alone(_)) && !self.factions_of(unit).into_iter().all(is_limited)
            {
                return Err(costs_nothing(self.name(unit)));
            }
        }
        Ok(())
    }
}

pub(in crate::analysis) fn about_units(cause: String) -> Problem {
    Problem::new("the unit types", cause)
}

/// The place of each of `names` among the `offers`.
pub(in crate::analysis) fn find_units(offers: &[Offer], names: &[String]) -> Result<Vec<usize>, Problem> {
    let mut units = Vec::new();
    for name in names {
        let Some(unit) = offers.iter().position(|offer| offer.name == *name) else {
            let advice = suggestion(name, offers.iter().map(|offer| offer.name.as_str()));
            return Err(about_units(format!("there is no unit type `{name}`")).fix(advice));
        };
        if units.contains(&unit) {
            return Err(about_units(format!("`{name}` is named twice")).fix("name it once"));
        }
        units.push(unit);
    }
    Ok(units)
}

fn costs_nothing(name: &str) -> Problem {
    about_units(format!("`{name}` costs nothing and has no `limit` in units, so a budget buys no end of it"))
        .remedy(Remedy::CostOrLeaveOutUnit)
}

pub(in crate::analysis) fn check_budget(budget: f64) -> Result<(), Problem> {
    if budget > 0.0 && budget.is_finite() {
        return Ok(());
    }
    Err(Problem::about(Setting::Budget, budget, "a budget is above 0").fix("give enough for 20 or more units"))
}

pub(in crate::analysis) fn check_budgets(budgets: &[f64]) -> Result<(), Problem> {
    if budgets.is_empty() {
        return Err(Problem::new("the budgets", "there are none").fix("give one or more"));
    }
    budgets.iter().try_for_each(|&budget| check_budget(budget))
}

/// The problem of a `budget` that buys more than the field holds.
pub(in crate::analysis) fn no_room(budget: f64, cause: impl Into<String>) -> Problem {
    Problem::about(Setting::Budget, budget, cause.into()).fix("lower the budget, or enlarge the field")
}
