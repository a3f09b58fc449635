//! Writing a roster with new costs.

use indexmap::IndexMap;
use sim_core::{Fact, Path, RosterColumn, Scenario, WrittenValue, keyword};

use super::result::Prices;
use crate::error::Error;
use crate::files::cells::{self, Cell};
use crate::files::output::Output;
use crate::stats::math::to_exact;

/// Each unit type's values, by key.
type Units = IndexMap<String, IndexMap<String, WrittenValue>>;

/// Writes the scenario's unit types, as CSV or else as TOML, with the whole or the fair cost of each that has one.
/// If they came from a spreadsheet, its columns keep their headings and their order.
pub fn write_roster(scenario: &Scenario, prices: &Prices, as_csv: bool, out: &mut Output) -> Result<(), Error> {
    let mut units = scenario.written_units();
    for (name, price) in &prices.units {
        // The anchor keeps its cost as it was written, which may be a fraction that no decimal holds.
        let fair_cost = price.confirmed_cost().filter(|_| *name != prices.anchor);
        if let Some(cost) =
            price.whole_cost.filter(|_| !price.is_unconfirmed()).map(|cost| cost as f64).or(fair_cost).map(to_exact)
        {
            units[name].insert("cost".to_owned(), WrittenValue { toml: cost.to_string(), cell: Fact::Number(cost) });
        }
    }
    write(&units, scenario, as_csv, out)
}

/// Writes the scenario's unit types as they are, in the same way.
pub fn write_units(scenario: &Scenario, as_csv: bool, out: &mut Output) -> Result<(), Error> {
    write(&scenario.written_units(), scenario, as_csv, out)
}

fn write(units: &Units, scenario: &Scenario, as_csv: bool, out: &mut Output) -> Result<(), Error> {
    if as_csv {
        return out.write(&to_csv(units, scenario));
    }
    let of_scale =
        |key| Some(format!("roster_scale.{key} = {}\n", scenario.written_value(&Path::of(&["roster_scale", key]))?));
    let scale = String::from_iter(["men", "metres"].into_iter().filter_map(of_scale));
    out.write((scale + &to_toml(units, scenario.roster_columns())).as_bytes())
}

/// The scenario's unit types as TOML tables.
pub fn units_as_toml(scenario: &Scenario) -> String {
    to_toml(&scenario.written_units(), scenario.roster_columns())
}

/// The author's other columns become comments, since TOML has no other place for them.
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

fn to_csv(units: &Units, scenario: &Scenario) -> Vec<u8> {
    let columns = all_columns(units, scenario);
    let mut text = cells::line(columns.iter().map(|(heading, _)| heading.as_str()));
    for (name, values) in units {
        text.extend(cells::line(columns.iter().map(|(_, column)| match column {
            RosterColumn::Names => Cell::from(name.as_str()),
            RosterColumn::Key(key) => values.get(key).map_or_else(Cell::empty, |value| key_cell(&value.cell)),
            RosterColumn::Entry(key, entry) => {
                let number = scenario.written_entries(name, key).and_then(|entries| entries.get(entry).copied());
                number.map_or_else(Cell::empty, |number| Cell::fact(&Fact::Number(number)))
            }
            RosterColumn::Other(cells) => cells.get(name).map_or_else(Cell::empty, Cell::fact),
        })));
    }
    text
}

/// A value as a cell. The words of a list's only item are joined, since no comma shows that they belong together.
fn key_cell(value: &Fact) -> Cell {
    match value {
        Fact::List(items) if items.len() == 1 && items[0].to_string().contains(' ') => {
            Cell::from(keyword(&items[0].to_string()).as_str())
        }
        _ => Cell::fact(value),
    }
}

/// The author's columns, and then one for each value that they lack.
fn all_columns(units: &Units, scenario: &Scenario) -> Vec<(String, RosterColumn)> {
    let mut columns = scenario.roster_columns().to_vec();
    if columns.is_empty() {
        columns.push(("name".to_owned(), RosterColumn::Names));
    }
    let mut add = |column: RosterColumn| {
        let heading = plain_heading(&column);
        if !columns.iter().any(|(_, known)| plain_heading(known) == heading) {
            columns.extend(heading.map(|heading| (heading, column)));
        }
    };
    for (name, values) in units {
        for key in values.keys() {
            let Some(entries) = scenario.written_entries(name, key) else {
                add(RosterColumn::Key(key.clone()));
                continue;
            };
            for entry in entries.into_keys() {
                add(RosterColumn::Entry(key.clone(), entry));
            }
        }
    }
    columns
}

fn plain_heading(column: &RosterColumn) -> Option<String> {
    match column {
        RosterColumn::Key(key) => Some(key.clone()),
        RosterColumn::Entry(key, entry) => Some(format!("{key}.{entry}")),
        RosterColumn::Names | RosterColumn::Other(_) => None,
    }
}
