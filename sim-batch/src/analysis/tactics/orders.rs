//! Orders, as the values that they give a scenario's keys.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Fact, Override, Path, SideOrders};

/// A kind of change that the search can try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderKind {
    /// Another `algorithm`, or the side's `concerted`.
    Stances,
    /// Another `wait`.
    Waits,
    /// Another `front`.
    Frontage,
    /// Another `at`.
    Places,
    /// A `plan`.
    Plans,
}

impl OrderKind {
    /// Every kind, the simplest first.
    pub const ALL: [Self; 5] = [Self::Stances, Self::Waits, Self::Frontage, Self::Places, Self::Plans];

    /// The kind's name in results.
    pub fn name(self) -> &'static str {
        ["stances", "waits", "frontage", "places", "plans"][self as usize]
    }
}

/// Values by their paths, both as a user would type them.
pub(super) type KeyValues = IndexMap<String, String>;

/// One thing that a commander could do otherwise.
pub(super) struct OrderChange {
    pub kind: OrderKind,
    pub words: String,
    /// The ways of writing the change. The first that the scenario can take is used.
    pub ways: Vec<KeyValues>,
}

/// Some changes, made one after another. With none, the scenario is as it was written.
#[derive(Clone, Debug, Default)]
pub(super) struct OrderSet {
    /// Each change in words, with the values that it gave.
    changes: Vec<(String, KeyValues)>,
    values: KeyValues,
}

impl OrderChange {
    pub fn new(kind: OrderKind, words: String, values: impl IntoIterator<Item = (String, String)>) -> Self {
        Self { kind, words, ways: vec![values.into_iter().collect()] }
    }
}

impl OrderSet {
    pub fn with(&self, words: &str, values: &KeyValues) -> Self {
        let mut orders = self.clone();
        orders.changes.push((words.to_owned(), values.clone()));
        orders.values.extend(values.clone());
        orders
    }

    /// These orders, with the last change of `other` as well.
    pub fn with_last_of(&self, other: &Self) -> Self {
        other.changes.last().map_or_else(|| self.clone(), |(words, values)| self.with(words, values))
    }

    pub fn without(&self, path: &str) -> Self {
        let mut orders = self.clone();
        orders.values.shift_remove(path);
        orders
    }

    pub fn paths(&self) -> Vec<String> {
        self.values.keys().cloned().collect()
    }

    /// The values that the orders give, each `PATH=VALUE`.
    pub fn assignments(&self) -> Vec<String> {
        self.values.iter().map(|(path, value)| format!("{path}={value}")).collect()
    }

    /// The orders as overrides. They are parsed from the very text that a user is given, so that it plays the same
    /// battles.
    pub fn overrides(&self) -> Vec<Override> {
        let read = |text: &String| Override::parse("the orders", text).expect("orders are written as TOML");
        self.assignments().iter().map(read).collect()
    }

    /// The changes in the order in which they were made, but for those whose every key has been taken out again.
    pub fn in_words(&self) -> Vec<String> {
        let is_in_force = |values: &KeyValues| values.keys().any(|path| self.values.contains_key(path));
        self.changes.iter().filter(|(_, values)| is_in_force(values)).map(|(words, _)| words.clone()).collect()
    }

    pub fn label(&self) -> String {
        if self.values.is_empty() { "as written".to_owned() } else { self.in_words().join("; ") }
    }
}

/// The path to a key of the group with this index.
pub(super) fn group_path(side_orders: &SideOrders, group: usize, key: &str) -> String {
    Path::of(&["sides", &side_orders.side, "groups", &side_orders.groups[group].name, key]).to_string()
}

/// A value as a user would type it after `=`: as TOML, except that a plain word needs no quotes.
pub(super) fn written(value: impl Into<Fact>) -> String {
    match value.into() {
        Fact::Text(word) if is_plain_word(&word) => word,
        value => toml(value),
    }
}

pub(super) fn toml(value: impl Into<Fact>) -> String {
    Override::new(Path::of(&["key"]), value).expect("there is a value").toml()
}

fn is_plain_word(word: &str) -> bool {
    word.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_')
        && !["true", "false", "inf", "nan"].contains(&word)
}
