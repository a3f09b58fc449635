//! Replacing a scenario's armies, for analyses that buy their own.

use super::arena::{STAND_INS, side_names};
use super::enlist::{drop_expectations, group, has_bands_of_sides};
use super::own_rules::is_won_on_points;
use super::{Draft, Scenario, uncertain};
use crate::document::exact::{Exact, MILLION};
use crate::document::node::{Node, Value};
use crate::document::path::Path;
use crate::document::problem::{Place, Problems};
use crate::document::spelling::keyword;
use crate::document::write::as_cell;

/// The roles of which an army has one at most, since his death loses the battle.
const LONE_ROLES: [&str; 2] = ["commander", "king"];

/// An army of one unit type. Commanders and kings are bought as warriors.
#[derive(Clone, Copy, Debug)]
pub struct Purchase<'a> {
    /// The unit type.
    pub unit: &'a str,
    /// The number of units on average; the dice round it.
    pub count: Exact,
}

/// Whether a unit type with this `role` is bought as a warrior.
fn is_lone_role(role: &Node) -> bool {
    LONE_ROLES.contains(&keyword(&as_cell(role).to_string()).as_str())
}

/// Whether some side passes `test`. Anything under `sides` that is no table does, so that it is checked and refused.
fn has_any_side(document: &Node, test: impl Fn(&Node) -> bool) -> bool {
    document.get("sides").is_some_and(|sides| sides.entries().is_none_or(|sides| sides.values().any(test)))
}

/// Gives `side` a `group` that stands in for its army.
fn add_stand_in(document: &mut Node, side: &str, group: Node) {
    document.overlay(["army", "groups", side, "sides"].into_iter().fold(group, Node::under));
}

impl Draft {
    /// Whether anything is written under `[sides]`.
    pub fn has_sides(&self) -> Result<bool, Problems> {
        Ok(has_any_side(&self.resolve(&[])?, |_| true))
    }

    /// Whether `[expect]` has any bands on a battle between the sides.
    pub fn has_bands_of_sides(&self) -> Result<bool, Problems> {
        Ok(has_bands_of_sides(&self.resolve(&[])?))
    }

    /// Compiles the scenario. Armies that are missing, or that do not fit the field, are replaced by two empty ones.
    /// Any other mistake in the sides is an error, as it is for a battle.
    pub fn compile_without_armies(&self) -> Result<Scenario, Problems> {
        let document = self.resolve(&[])?;
        let Some(unit) = document.get("units").and_then(|units| units.entries()?.keys().next()) else {
            return self.compile();
        };
        let has_army = |side: &Node| side.entries().is_none_or(|keys| keys.contains_key("groups"));
        if has_bands_of_sides(&document) || has_any_side(&document, has_army) {
            match self.compile_for_bought_armies() {
                Err(problems) if problems.iter().all(|problem| problem.is_of_room) => {}
                compiled => return compiled,
            }
        } else if document.get("sides").is_some() {
            self.check_keys_of_sides(document.clone(), unit)?;
        }
        self.compile_with_armies([Purchase { unit, count: Exact::whole(0) }; 2])
    }

    /// As [`Self::compile`], but a value that no written group takes is accepted, since a bought army would take it.
    fn compile_for_bought_armies(&self) -> Result<Scenario, Problems> {
        let scenario = self.scenario_with_armies_checked(&[])?;
        self.refuse_unmeant(&scenario.warnings, &[]).map(|()| scenario)
    }

    /// Checks the keys of sides that have no groups, such as `break_at`.
    fn check_keys_of_sides(&self, mut document: Node, unit: &str) -> Result<(), Problems> {
        let none = Node { value: Value::Number("0".to_owned()), place: Place::named(STAND_INS) };
        for name in &side_names(&document) {
            add_stand_in(&mut document, name, group(unit, "count", none.clone()));
        }
        // These sides are empty on purpose, so only what cannot be read counts.
        self.clone().as_stored().check(document, Default::default()).map(drop)
    }

    /// The scenario's ground, rules and side names, with nothing else of its sides:
    /// each has one group, placed near its edge, the first in the south.
    pub fn compile_with_armies(&self, armies: [Purchase<'_>; 2]) -> Result<Scenario, Problems> {
        let mut document = self.resolve(&[])?;
        let names = side_names(&document);
        if let Some(top) = document.entries_mut() {
            drop_expectations(top);
            top.shift_remove("sides");
        }
        let place = Place::named(STAND_INS);
        let node = |value| Node { value, place: place.clone() };
        for (name, Purchase { unit, count }) in names.iter().zip(armies) {
            let is_bought = count > Exact::whole(0);
            // At a cost of 1, a budget is a count that may be fractional. But where points decide, the cost must stay.
            let cost = written_cost(&document, unit).filter(|_| is_won_on_points(&document)).unwrap_or(Exact::whole(1));
            let size = Exact::from_millionths((count.millionths() * cost.millionths() / i128::from(MILLION)) as i64);
            let army = group(unit, if is_bought { "budget" } else { "count" }, node(size.into()));
            add_stand_in(&mut document, name, army);
            if !is_bought {
                continue;
            }
            let mut stats = node(cost.into()).under("cost");
            if document.find(&["units", unit, "role"]).is_some_and(is_lone_role) {
                stats.overlay(node(Value::Text("warrior".to_owned())).under("role"));
            }
            document.overlay(stats.under(unit).under("units"));
        }
        uncertain::table::forget(&mut document, |path| match path.keys()[..] {
            ["sides", ..] => true,
            ["units", unit, "cost"] => armies.iter().any(|army| army.unit == unit && army.count > Exact::whole(0)),
            _ => false,
        });
        let mut scenario = self.check(document, Default::default())?;
        scenario.warnings.retain(|warning| warning.place.source.name != STAND_INS);
        self.refuse_unmeant(&scenario.warnings, &[]).map(|()| scenario)
    }

    /// This draft on the `[field]` of `other`, which need hold nothing else.
    pub fn on_field_of(&self, other: &Self) -> Result<Self, Problems> {
        let rules = |draft: &Self| draft.root.get("rules").map(|rules| keyword(&as_cell(rules).to_string()));
        if let Some((own, theirs)) = rules(self).zip(rules(other)).filter(|(own, theirs)| own != theirs) {
            let cause = format!("this is a field for `{theirs}`, and the unit types are for `{own}`");
            return Err(other.root.place.problem(cause).fix("name fields of the same rule set").into());
        }
        let field = other.resolve(&[])?.get("field").cloned();
        let field = field.or_else(|| rules(other).map(|_| Node::empty_table(&other.root.place)));
        let field = field.ok_or_else(|| other.root.place.problem("this file has no [field]"))?;
        let mut draft = self.clone();
        let is_of_field = |path: &Path| path.keys().first() == Some(&"field");
        draft.overrides.retain(|change| !is_of_field(change.path()));
        uncertain::table::forget(&mut draft.root, is_of_field);
        if let Some(top) = draft.root.entries_mut() {
            top.insert("field".to_owned(), field);
        }
        Ok(draft)
    }
}

/// The cost of a unit type, if it is a number above 0.
fn written_cost(document: &Node, unit: &str) -> Option<Exact> {
    let text = as_cell(document.find(&["units", unit, "cost"])?).to_string();
    let (cost, _) = Exact::parse(&text).or_else(|| Exact::parse_fraction(&text))?;
    (cost > Exact::whole(0)).then_some(cost)
}
