//! What can be wrong with the unit types or the budget that an analysis is given.

use sim_core::{Offer, Problem, Remedy, Setting, suggestion};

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

pub(in crate::analysis) fn costs_nothing(name: &str) -> Problem {
    about_units(format!("`{name}` costs nothing, so a budget buys no end of it")).remedy(Remedy::CostOrLeaveOutUnit)
}

pub(in crate::analysis) fn check_budget(budget: f64) -> Result<(), Problem> {
    if budget > 0.0 && budget.is_finite() {
        return Ok(());
    }
    Err(Problem::about(Setting::Budget, budget, "a budget is above 0").fix("give enough for 20 or more units"))
}

/// The problem of a `budget` that buys more than the field holds.
pub(in crate::analysis) fn no_room(budget: f64, cause: impl Into<String>) -> Problem {
    Problem::about(Setting::Budget, budget, cause.into()).fix("lower the budget, or enlarge the field")
}
