//! Replacing a scenario's armies, for analyses that buy their own.

use std::collections::BTreeSet;

use toml_writer::{ToTomlKey, ToTomlValue};

use super::{Draft, Scenario};
use crate::document::exact::Exact;
use crate::document::node::Node;
use crate::document::problem::Problems;

/// What messages call the sides that are put in.
const STAND_INS: &str = "the armies of this analysis";

/// An army of one unit type.
#[derive(Clone, Copy, Debug)]
pub struct Purchase<'a> {
    /// The unit type.
    pub unit: &'a str,
    /// How many there are on average; the dice round it.
    pub count: Exact,
}

impl Draft {
    /// Like [`Self::compile`], but a scenario with no `[sides]` is given two empty ones.
    pub fn compile_without_armies(&self) -> Result<Scenario, Problems> {
        let document = self.resolve(&[])?;
        let table = |key| document.entries().and_then(|entries| entries.get(key)?.entries());
        match (table("sides"), table("units").and_then(|units| units.keys().next())) {
            (None, Some(unit)) => self.compile_with_armies([Purchase { unit, count: Exact::whole(0) }; 2]),
            _ => self.compile(),
        }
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
        document.overlay(Node::parse(STAND_INS, &text)?);
        let mut scenario = self.check(document, Default::default())?;
        scenario.warnings.retain(|warning| warning.place.source.name != STAND_INS);
        Ok(scenario)
    }
}
