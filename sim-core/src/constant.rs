//! Named numbers of a rule set, each with its origin.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::Exact;
use crate::text::reader::Table;

/// Where a rule or a number comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// Stated in the rulebook.
    Rulebook,
    /// Our choice where the rulebook is unclear.
    Reading,
    /// Ours, because the rulebook is silent.
    House,
}

impl Origin {
    /// The origin in one word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rulebook => "rulebook",
            Self::Reading => "reading",
            Self::House => "house",
        }
    }
}

/// A number that a scenario can override under `[constants]`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constant {
    /// Its key.
    pub name: String,
    /// The value in force.
    pub value: Exact,
    /// The rule set's own value.
    pub default: Exact,
    /// Where the default comes from.
    pub origin: Origin,
    /// The values that it may take.
    pub bounds: RangeInclusive<Exact>,
    /// Whether it must be a whole number.
    pub is_whole: bool,
    /// What it means.
    pub meaning: String,
}

impl Constant {
    /// Where the value in force comes from: one that a scenario has changed is a house rule.
    pub fn origin_in_force(&self) -> Origin {
        if self.value == self.default { self.origin } else { Origin::House }
    }
}

/// Reads `[constants]`, and keeps a list of those it was asked for. A rule set
/// thus declares each constant once, at the place where it reads it.
pub(crate) struct ConstantReader<'a> {
    table: Table<'a>,
    read: Vec<Constant>,
}

impl<'a> ConstantReader<'a> {
    pub fn new(table: Table<'a>) -> Self {
        Self { table, read: Vec::new() }
    }

    pub fn whole(
        &mut self,
        origin: Origin,
        name: &str,
        default: i32,
        bounds: RangeInclusive<i32>,
        meaning: &str,
    ) -> i32 {
        let value = self.table.whole(name, bounds.clone()).unwrap_or(default);
        let exact = |number: i32| Exact::whole(number.into());
        self.read.push(Constant {
            name: name.to_owned(),
            value: exact(value),
            default: exact(default),
            origin,
            bounds: exact(*bounds.start())..=exact(*bounds.end()),
            is_whole: true,
            meaning: meaning.to_owned(),
        });
        value
    }

    /// The default and the bounds are written as decimals, as in a scenario.
    pub fn decimal(
        &mut self,
        origin: Origin,
        name: &str,
        default: &str,
        bounds: RangeInclusive<&str>,
        meaning: &str,
    ) -> Exact {
        let exact = |text| Exact::parse(text).expect("a rule set's own numbers are decimals").0;
        let (default, bounds) = (exact(default), exact(bounds.start())..=exact(bounds.end()));
        let value = self.table.get(name).and_then(|item| item.decimal(bounds.clone())).unwrap_or(default);
        let (name, meaning) = (name.to_owned(), meaning.to_owned());
        self.read.push(Constant { name, value, default, origin, bounds, is_whole: false, meaning });
        value
    }

    pub fn finish(self) -> Vec<Constant> {
        self.read
    }
}
