//! Writing a roster with new costs.

use indexmap::{IndexMap, IndexSet};
use sim_core::{Fact, Path, RosterColumn, Scenario, WrittenValue};

use crate::analysis::price::Prices;
use crate::analysis::trial::to_exact;
use crate::error::Error;
use crate::files::cells::{self, Cell};
use crate::files::output::Output;

/// Each unit type's values, by key.
type Units = IndexMap<String, IndexMap<String, WrittenValue>>;

/// Writes the scenario's unit types, as CSV or else as TOML, with the fair cost of each that has one.
/// If they came from a spreadsheet, its columns keep their headings and their order.
pub fn write_roster(scenario: &Scenario, prices: &Prices, as_csv: bool, out: &mut Output) -> Result<(), Error> {
    let mut units = scenario.written_units();
    // The anchor keeps its cost as it was written, which may be a fraction that no decimal holds.
    for (name, price) in prices.units.iter().filter(|(name, _)| **name != prices.anchor) {
        if let Some(cost) = price.confirmed_cost().map(to_exact) {
            units[name].insert("cost".to_owned(), WrittenValue { toml: cost.to_string(), cell: Fact::Number(cost) });
        }
    }
    let columns = scenario.roster_columns();
    out.write(&if as_csv { to_csv(&units, columns) } else { to_toml(&units, columns).into_bytes() })
}

/// TOML has no place for the author's other columns but comments.
fn to_toml(units: &Units, columns: &[(String, RosterColumn)]) -> String {
    let mut tables = Vec::new();
    for (name, values) in units {
        let mut lines: String = values.iter().map(|(key, value)| format!("{key} = {}\n", value.toml)).collect();
        for (heading, column) in columns {
            if let RosterColumn::Other(cells) = column
                && let Some(cell) = cells.get(name)
            {
                lines += &format!("# {heading}: {cell}").replace(char::is_control, " ");
                lines.push('\n');
            }
        }
        tables.push(format!("[{}]\n{lines}", Path::of(&["units", name])));
    }
    tables.join("\n")
}

fn to_csv(units: &Units, own_columns: &[(String, RosterColumn)]) -> Vec<u8> {
    let mut columns = own_columns.to_vec();
    if columns.is_empty() {
        columns.push(("name".to_owned(), RosterColumn::Names));
    }
    let keys: IndexSet<_> = units.values().flat_map(IndexMap::keys).collect();
    for key in keys {
        if !columns.iter().any(|(_, column)| matches!(column, RosterColumn::Key(own) if own == key)) {
            columns.push((key.clone(), RosterColumn::Key(key.clone())));
        }
    }
    let mut text = cells::line(columns.iter().map(|(heading, _)| heading.as_str()));
    for (name, values) in units {
        text.extend(cells::line(columns.iter().map(|(_, column)| match column {
            RosterColumn::Names => Cell::from(name.as_str()),
            RosterColumn::Key(key) => values.get(key).map_or_else(Cell::empty, |value| Cell::fact(&value.cell)),
            RosterColumn::Other(cells) => cells.get(name).map_or_else(Cell::empty, Cell::fact),
        })));
    }
    text
}
