//! Writing a document back as TOML.

use indexmap::IndexMap;
use toml_writer::{ToTomlKey, ToTomlValue};

use super::exact::Exact;
use super::fact::Fact;
use super::node::{Entries, Node, Value};
use super::path::Path;

impl Node {
    /// TOML that reads back as this table, with its keys in the same order.
    pub fn to_toml(&self) -> String {
        let mut text = String::new();
        if let Some(entries) = self.entries() {
            write_table(&mut text, &Path::default(), entries);
        }
        text
    }

    /// Adds each value at or beneath `path` to `values`, as TOML by its path.
    pub fn flatten(&self, path: &Path, values: &mut IndexMap<String, String>) {
        match &self.value {
            Value::Table(entries) => entries.iter().for_each(|(key, node)| node.flatten(&path.key(key), values)),
            Value::List(items) if items.iter().any(|item| item.entries().is_some()) => {
                items.iter().enumerate().for_each(|(index, item)| item.flatten(&path.index(index), values));
            }
            _ => drop(values.insert(path.to_string(), inline(self))),
        }
    }
}

fn write_table(text: &mut String, path: &Path, entries: &Entries) {
    let values: Vec<_> = entries.iter().filter(|(_, node)| node.entries().is_none()).map(assignment).collect();
    if !path.0.is_empty() && (entries.is_empty() || !values.is_empty()) {
        *text += &format!("\n[{path}]\n");
    }
    text.extend(values.into_iter().map(|line| line + "\n"));
    for (key, node) in entries {
        if let Some(inner) = node.entries() {
            write_table(text, &path.key(key), inner);
        }
    }
}

fn assignment((key, node): (&String, &Node)) -> String {
    format!("{} = {}", key.to_toml_key(), inline(node))
}

pub(crate) fn inline(node: &Node) -> String {
    match &node.value {
        Value::Text(text) => text.to_toml_value(),
        Value::Number(number) => Exact::parse(number).map_or(number.clone(), |(exact, _)| exact.to_string()),
        Value::Flag(flag) => flag.to_string(),
        Value::List(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Table(entries) => format!("{{ {} }}", entries.iter().map(assignment).collect::<Vec<_>>().join(", ")),
    }
}

/// The value as a spreadsheet's cell would hold it.
pub(crate) fn as_cell(node: &Node) -> Fact {
    match &node.value {
        Value::Text(text) => Fact::Text(text.clone()),
        Value::Flag(flag) => Fact::Flag(*flag),
        Value::Number(text) => Exact::parse(text).map_or(Fact::Text(text.clone()), |(number, _)| Fact::Number(number)),
        Value::List(items) => Fact::List(items.iter().map(as_cell).collect()),
        Value::Table(_) => Fact::Text(inline(node)),
    }
}
