//! What a checked scenario says of its own text: its values as they were written, and where they came from.

use indexmap::IndexMap;

use super::Scenario;
use super::own_rules::MECHANICS;
use super::roster_scale::SCALE_KEY;
use super::sides::{NAME, written_groups};
use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::node::Node;
use crate::document::path::Path;
use crate::document::write::{as_cell, inline};
use crate::sheets::roster::{FACTION, LIMIT, RosterCell, RosterColumn};

/// One value of a unit type, ready to be written to a roster.
#[derive(Clone, Debug)]
pub struct WrittenValue {
    /// The value as a TOML file holds it.
    pub toml: String,
    /// The value as a spreadsheet's cell holds it.
    pub cell: Fact,
}

impl Scenario {
    /// TOML that stands alone and plays the same battles: the roster is inlined,
    /// the overrides are made, and every constant is spelt out.
    pub fn resolved_toml(&self) -> String {
        self.document.to_toml()
    }

    /// The numbers under `mechanics.values`, by their paths.
    pub fn own_values(&self) -> Vec<(Path, Exact)> {
        let values = self.document.find(&[MECHANICS, "values"]).and_then(Node::entries).into_iter().flatten();
        let number = |(name, node): (&String, &Node)| match as_cell(node) {
            Fact::Number(number) => Some((Path::of(&[MECHANICS, "values", name]), number)),
            _ => None,
        };
        values.filter_map(number).collect()
    }

    /// Every value of [`Self::resolved_toml`] that can bear on a battle, as TOML by its path.
    pub fn values(&self) -> IndexMap<String, String> {
        let mut values = IndexMap::new();
        for (key, node) in self.document.entries().into_iter().flatten() {
            if !["format", "name", "description", "expect", "history", "factions", SCALE_KEY].contains(&key.as_str()) {
                node.flatten(&Path::of(&[key]), &mut values);
            }
        }
        for side in self.side_names() {
            values.shift_remove(&Path::of(&["sides", side, NAME]).to_string());
        }
        for (side, group, _) in written_groups(&self.document) {
            values.shift_remove(&Path::of(&["sides", side, "groups", group, NAME]).to_string());
        }
        for unit in self.offers() {
            for key in [FACTION, LIMIT] {
                values.shift_remove(&Path::of(&["units", &unit.name, key]).to_string());
            }
        }
        values
    }

    /// Each value of `[mechanics]`, by its path within that table.
    pub fn mechanics(&self) -> Vec<(Path, Fact)> {
        let mut values = Vec::new();
        for (key, node) in self.document.get(MECHANICS).and_then(Node::entries).into_iter().flatten() {
            match node.entries() {
                Some(inner) => values.extend(inner.iter().map(|(name, node)| (Path::of(&[key, name]), as_cell(node)))),
                None => values.push((Path::of(&[key]), as_cell(node))),
            }
        }
        values
    }

    /// Whether the value that the file or an override gives at `path` must be a whole number.
    pub fn is_whole(&self, path: &Path) -> bool {
        self.whole_paths.contains(path)
    }

    /// The unit types as they were written, with any overrides made.
    pub fn written_units(&self) -> IndexMap<String, IndexMap<String, WrittenValue>> {
        let entries = |node: &'_ Node| node.entries().cloned().unwrap_or_default();
        let value = |node: Node| WrittenValue { toml: inline(&node), cell: as_cell(&node) };
        let units = entries(&self.document).get("units").map(entries).unwrap_or_default();
        units
            .into_iter()
            .map(|(name, unit)| (name, entries(&unit).into_iter().map(|(key, node)| (key, value(node))).collect()))
            .collect()
    }

    /// The entries of a unit type's table, such as its `attack_vs`; `None` if that key is not written as a table.
    pub fn written_entries(&self, unit: &str, key: &str) -> Option<IndexMap<String, Exact>> {
        let table = self.document.find(&["units", unit, key])?;
        let number = |node: &Node| {
            let text = as_cell(node).to_string();
            Exact::parse(&text).or_else(|| Exact::parse_fraction(&text)).map(|(number, _)| number)
        };
        table.entries()?.iter().map(|(name, node)| Some((name.clone(), number(node)?))).collect()
    }

    /// The row, from 1, and the column, from 0, of the cell that gave `unit` its value under `keys`, or else its name.
    pub fn roster_cell(&self, unit: &str, keys: &[&str]) -> Option<(u64, usize)> {
        let (_, row, column) = self.document.find(&["units", unit])?.find(keys)?.place.source.cell?;
        Some((row, column))
    }

    /// The cell of the roster's spreadsheet for what `unit` has under `keys`, even if it is empty or overridden.
    pub fn sheet_cell(&self, unit: &str, keys: &[&str]) -> Option<RosterCell> {
        self.roster_layout.as_ref()?.cells.get(&(unit.to_owned(), keys.join("."))).copied()
    }

    /// The value that the file, its roster or an override gives at `path`.
    pub fn written_value(&self, path: &Path) -> Option<Fact> {
        self.document.find(&path.keys()).map(as_cell)
    }

    /// The columns of the roster, if that is a spreadsheet.
    pub fn roster_columns(&self) -> &[(String, RosterColumn)] {
        self.roster_layout.as_ref().map_or(&[], |layout| &layout.columns)
    }

    /// A likely reason why changing the value at `path` changed no battle.
    pub fn why_no_effect(&self, path: &Path) -> String {
        let muster = &self.compiled.muster;
        match path.keys()[..] {
            ["units", unit, ..] if !muster.fielded_types.contains(unit) => {
                format!("no group has `{unit}` for its unit")
            }
            ["units", unit, "cost"] if !muster.bought_types.contains(unit) => {
                format!("a cost matters only to a group with a `budget`, and every group of `{unit}` has a `count`")
            }
            ["constants", ..] => {
                "the rule that uses it may never come into play on this ground, with these units".to_owned()
            }
            ["max_steps"] => "every battle may end sooner".to_owned(),
            ["name" | "description" | "expect" | "history" | "factions", ..] | ["units", _, "faction" | "limit"] => {
                "it is not part of the battle".to_owned()
            }
            _ => "the rule that uses it may never come into play, or the values may be too close for so few runs"
                .to_owned(),
        }
    }
}
