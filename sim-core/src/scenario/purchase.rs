//! Replacing a scenario's armies, for analyses that buy their own.

use std::collections::BTreeSet;

use toml_writer::{ToTomlKey, ToTomlValue};

use super::{Draft, Scenario, uncertain};
use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::node::Node;
use crate::document::problem::Problems;
use crate::document::spelling::keyword;
use crate::document::write::as_cell;

/// What messages call the sides that are put in.
const STAND_INS: &str = "the armies of this analysis";
/// The roles of which an army has one at most, since his death loses the battle.
const LONE_ROLES: [&str; 2] = ["commander", "king"];

/// An army of one unit type. Commanders and kings are bought as warriors.
#[derive(Clone, Copy, Debug)]
pub struct Purchase<'a> {
    /// The unit type.
    pub unit: &'a str,
    /// How many there are on average; the dice round it.
    pub count: Exact,
}

impl Purchase<'_> {
    /// Whether a unit type with this `role` is bought as a warrior.
    #[doc(hidden)]
    pub fn is_lone_role(role: &Fact) -> bool {
        LONE_ROLES.contains(&keyword(&role.to_string()).as_str())
    }
}

/// What a document holds under these keys.
fn find<'a>(document: &'a Node, keys: &[&str]) -> Option<&'a Node> {
    keys.iter().try_fold(document, |node, &key| node.entries()?.get(key))
}

impl Draft {
    /// Whether anything is written under `[sides]`.
    pub fn has_sides(&self) -> Result<bool, Problems> {
        let document = self.resolve(&[])?;
        Ok(find(&document, &["sides"]).is_some_and(|sides| sides.entries().is_none_or(|sides| !sides.is_empty())))
    }

    /// Like [`Self::compile`], but sides that are missing, or that cannot be played, are replaced by two empty ones.
    pub fn compile_without_armies(&self) -> Result<Scenario, Problems> {
        self.compile().or_else(|problems| self.compile_with_empty_armies()?.ok_or(problems))
    }

    /// `None` if there is no unit type to make them of.
    fn compile_with_empty_armies(&self) -> Result<Option<Scenario>, Problems> {
        let document = self.resolve(&[])?;
        let unit = find(&document, &["units"]).and_then(|units| units.entries()?.keys().next());
        unit.map(|unit| self.compile_with_armies([Purchase { unit, count: Exact::whole(0) }; 2])).transpose()
    }

    /// The scenario's ground, rules and side names, with nothing else of its sides:
    /// each has one group, placed near its edge, the first in the south.
    pub fn compile_with_armies(&self, armies: [Purchase<'_>; 2]) -> Result<Scenario, Problems> {
        let mut document = self.resolve(&[])?;
        let old_sides = document.entries_mut().and_then(|entries| {
            entries.shift_remove("expect");
            entries.shift_remove("history");
            entries.shift_remove("sides")
        });
        let old_names = old_sides.as_ref().and_then(Node::entries).filter(|sides| sides.len() == 2);
        let names = old_names.map_or(vec!["red", "blue"], |sides| sides.keys().map(String::as_str).collect());
        let is_bought = |army: &Purchase<'_>| army.count > Exact::whole(0);
        let side = |(name, army): (&str, Purchase<'_>)| {
            let (unit, size) = (army.unit.to_toml_value(), if is_bought(&army) { "budget" } else { "count" });
            format!("sides.{}.groups.army = {{ unit = {unit}, {size} = {} }}\n", name.to_toml_key(), army.count)
        };
        let mut text: String = names.into_iter().zip(armies).map(side).collect();
        // At a cost of 1, a budget is a count that may be fractional.
        let bought: BTreeSet<_> = armies.iter().filter(|army| is_bought(army)).map(|army| army.unit).collect();
        text.extend(bought.iter().map(|unit| format!("units.{}.cost = 1\n", unit.to_toml_key())));
        let is_lone = |unit: &&&str| {
            find(&document, &["units", unit, "role"]).is_some_and(|role| Purchase::is_lone_role(&as_cell(role)))
        };
        text.extend(
            bought.iter().filter(is_lone).map(|unit| format!("units.{}.role = 'warrior'\n", unit.to_toml_key())),
        );
        uncertain::table::forget(&mut document, |path| match path.keys()[..] {
            ["sides", ..] => true,
            ["units", unit, "cost"] => bought.contains(unit),
            _ => false,
        });
        document.overlay(Node::parse(STAND_INS, &text)?);
        let mut scenario = self.check(document, Default::default())?;
        scenario.warnings.retain(|warning| warning.place.source.name != STAND_INS);
        Ok(scenario)
    }
}
