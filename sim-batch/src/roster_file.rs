//! Writing a roster with new costs.

use indexmap::IndexSet;
use sim_core::{Fact, Path, Scenario, WrittenValue};

use crate::analysis::{Prices, exact};
use crate::{Error, Output, cells};

/// Writes the scenario's unit types, as CSV or else as TOML, with the fair cost of each that has one.
pub fn write_roster(scenario: &Scenario, prices: &Prices, as_csv: bool, out: &mut Output) -> Result<(), Error> {
    let mut units = scenario.written_units();
    // The anchor keeps its cost as it was written, which may be a fraction that no decimal holds.
    for (name, price) in prices.units.iter().filter(|(name, _)| **name != prices.anchor) {
        if let Some(cost) = price.fair_cost.map(exact) {
            units[name].insert("cost".to_owned(), WrittenValue { toml: cost.to_string(), cell: Fact::Number(cost) });
        }
    }
    if !as_csv {
        let table = |(name, keys): (&String, &indexmap::IndexMap<String, WrittenValue>)| {
            let lines: String = keys.iter().map(|(key, value)| format!("{key} = {}\n", value.toml)).collect();
            format!("[{}]\n{lines}", Path::of(&["units", name]))
        };
        return out.write(units.iter().map(table).collect::<Vec<_>>().join("\n").as_bytes());
    }
    let headings: IndexSet<_> = units.values().flat_map(|keys| keys.keys().map(String::as_str)).collect();
    out.write(&cells::line(["name"].iter().chain(&headings)))?;
    units.iter().try_for_each(|(name, keys)| {
        let values =
            headings.iter().map(|&key| keys.get(key).map(|value| cells::fact(&value.cell)).unwrap_or_default());
        out.write(&cells::line([cells::text(name)].into_iter().chain(values)))
    })
}
