//! What the unit types of all rule sets have: a name, a cost and the factions that may buy them.

use std::sync::Arc;

use super::factions::{Availability, Duty, Offer};
use super::revision::{Holder, Revision, Setter};
use crate::document::exact::Exact;
use crate::document::fact::{Fact, Facts};
use crate::document::kinds::{Decimal, Keys, Named};
use crate::document::problem::{Place, Problem};
use crate::document::reader::Table;

pub(super) const MOST_UNIT_TYPES: usize = 1000;
const MOST_COST: i64 = 1_000_000;
/// What every unit costs in a game that gives no costs.
const USUAL_COST: Exact = Exact::whole(1);

/// A unit type, with the rule set's `stats`.
#[derive(Debug)]
pub(crate) struct UnitType<U> {
    pub name: String,
    pub place: Place,
    pub cost: Exact,
    /// Whether the cost was left out, though other unit types have theirs.
    lacks_cost: bool,
    pub stats: U,
    availability: Availability,
    /// The type's keys, for `show`.
    pub facts: Facts,
}

impl<U> UnitType<U> {
    pub fn offer(&self, duty: Duty) -> Offer {
        let Availability { factions, limit } = &self.availability;
        Offer {
            name: self.name.clone(),
            cost: self.cost,
            duty,
            limit: *limit,
            flaw: self.missing_cost("it cannot be bought or priced"),
            factions: factions.clone(),
            place: self.place.clone(),
        }
    }

    pub fn missing_cost(&self, consequence: &str) -> Option<Problem> {
        let cause = || format!("`{}` has no `cost`, though other unit types have, so {consequence}", self.name);
        self.lacks_cost.then(|| self.place.problem(cause()).fix("give it one, if only a guess"))
    }
}

/// The unit types with a revision's costs, and with the stats that `set` gives them.
pub(crate) fn revised_units<U: Clone>(
    units: &Arc<[UnitType<U>]>,
    revision: Revision<'_>,
    set: impl Fn(&mut U, &str, Exact),
) -> Arc<[UnitType<U>]> {
    if !revision.values.iter().any(|value| matches!(value.0, Setter::Cost(_) | Setter::Stat(..))) {
        return units.clone();
    }
    let revised = |(index, unit): (usize, &UnitType<U>)| {
        let mut stats = unit.stats.clone();
        revision.stats_of(Holder::UnitType(index)).for_each(|(key, value)| set(&mut stats, key, value));
        UnitType {
            name: unit.name.clone(),
            place: unit.place.clone(),
            cost: revision.value(&Setter::Cost(index)).unwrap_or(unit.cost),
            stats,
            availability: unit.availability.clone(),
            facts: Facts::new(),
            ..*unit
        }
    };
    units.iter().enumerate().map(revised).collect()
}

/// Reads `[units]`. `read_stats` is given every type's name, and returns the stats and what [`read_cost`] gave.
pub(crate) fn read_units<U>(
    root: &mut Table<'_>,
    read_stats: impl Fn(&mut Table<'_>, &[&str]) -> (U, Option<Exact>),
) -> Arc<[UnitType<U>]> {
    let names = root.keys_under("units");
    let read = |table: &mut Table<'_>| {
        let (stats, cost) = read_stats(table, &names);
        let availability = Availability::read(table);
        Some(UnitType {
            name: table.name().to_owned(),
            place: table.place.clone(),
            cost: cost.unwrap_or(USUAL_COST),
            lacks_cost: cost.is_none(),
            stats,
            availability,
            facts: table.take_facts(),
        })
    };
    let units = root.key("units", "The unit types, by name").read(Named(Keys(read), MOST_UNIT_TYPES));
    let units = units.unwrap_or_default();
    let has_costs = units.iter().any(|(_, unit)| !unit.lacks_cost);
    let settled = |(_, mut unit): (_, UnitType<U>)| {
        unit.lacks_cost &= has_costs;
        if unit.lacks_cost {
            unit.facts.insert("cost", Fact::None);
        }
        unit
    };
    units.into_iter().map(settled).collect()
}

/// The cost that is written, or else the one that the rule set has `listed`, if it has a price list.
pub(crate) fn read_cost(table: &mut Table<'_>, listed: Option<Exact>) -> Option<Exact> {
    let cost = table.key("cost", "What one unit of this type costs");
    let cost = cost.read_or(Decimal::between(0, MOST_COST), listed.unwrap_or(USUAL_COST));
    table.has("cost").then_some(cost).or(listed)
}
