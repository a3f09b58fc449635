//! Writing a roster with new costs.

use indexmap::{IndexMap, IndexSet};
use sim_core::{Fact, Path, Scenario, WrittenValue};

use crate::analysis::price::Prices;
use crate::analysis::trial::to_exact;
use crate::error::Error;
use crate::files::cells::{self, Cell};
use crate::files::output::Output;

/// Each unit type's values, by key.
type Units = IndexMap<String, IndexMap<String, WrittenValue>>;

/// Writes the scenario's unit types, as CSV or else as TOML, with the fair cost of each that has one.
pub fn write_roster(scenario: &Scenario, prices: &Prices, as_csv: bool, out: &mut Output) -> Result<(), Error> {
    let mut units = scenario.written_units();
    // The anchor keeps its cost as it was written, which may be a fraction that no decimal holds.
    for (name, price) in prices.units.iter().filter(|(name, _)| **name != prices.anchor) {
        if let Some(cost) = price.confirmed_cost().map(to_exact) {
            units[name].insert("cost".to_owned(), WrittenValue { toml: cost.to_string(), cell: Fact::Number(cost) });
        }
    }
    out.write(&if as_csv { to_csv(&units) } else { to_toml(&units).into_bytes() })
}

fn to_toml(units: &Units) -> String {
    let mut tables = Vec::new();
    for (name, values) in units {
        let lines: String = values.iter().map(|(key, value)| format!("{key} = {}\n", value.toml)).collect();
        tables.push(format!("[{}]\n{lines}", Path::of(&["units", name])));
    }
    tables.join("\n")
}

fn to_csv(units: &Units) -> Vec<u8> {
    let keys: IndexSet<_> = units.values().flat_map(|values| values.keys().map(String::as_str)).collect();
    let mut text = cells::line(["name"].into_iter().chain(keys.iter().copied()));
    for (name, values) in units {
        let row = keys.iter().map(|&key| values.get(key).map_or_else(Cell::empty, |value| Cell::fact(&value.cell)));
        text.extend(cells::line([Cell::from(name.as_str())].into_iter().chain(row)));
    }
    text
}
