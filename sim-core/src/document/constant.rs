//! Named numbers of a rule set, each with its origin.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::exact::Exact;
use super::key::Shape;
use super::reader::Table;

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
pub struct Constant {
    /// The constant's path under `[constants]`.
    pub name: String,
    /// The value in force.
    pub value: Exact,
    /// The rule set's own value.
    pub default: Exact,
    /// Where the default comes from.
    pub origin: Origin,
    /// The values that a scenario may give it.
    pub bounds: RangeInclusive<Exact>,
    /// Whether the value must be a whole number.
    pub is_whole: bool,
    /// What the constant does, in words that stand alone.
    pub meaning: String,
    is_flag: bool,
}

impl Constant {
    /// Where the value in force comes from: one that a scenario has changed is a house rule.
    pub fn origin_in_force(&self) -> Origin {
        if self.value == self.default { self.origin } else { Origin::House }
    }

    pub(super) fn shape(&self) -> Shape {
        let (least, most) = self.bounds.clone().into_inner();
        if self.is_flag {
            Shape::Flag
        } else if self.is_whole {
            Shape::Whole { least: least.numerator(), most: most.numerator() }
        } else {
            Shape::Decimal { least, most }
        }
    }
}

/// Reads `[constants]`, and lists each constant that it is asked for. So a rule set declares a constant once, at the
/// place where it reads it.
pub(crate) struct ConstantReader<'a> {
    pub table: Table<'a>,
    /// The keys that lead to this table, each followed by a dot.
    prefix: String,
    read: Vec<Constant>,
}

impl<'a> ConstantReader<'a> {
    pub fn new(table: Table<'a>) -> Self {
        Self { table, prefix: String::new(), read: Vec::new() }
    }

    /// Reads the constants of the table under `key`, whose names are then `key.NAME`.
    pub fn within<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut inner =
            Self { table: self.table.table(key), prefix: format!("{}{key}.", self.prefix), read: Vec::new() };
        let value = read(&mut inner);
        self.read.extend(inner.finish());
        value
    }

    pub fn whole(
        &mut self,
        origin: Origin,
        name: &str,
        default: i32,
        bounds: RangeInclusive<i32>,
        meaning: &str,
    ) -> i32 {
        let value = self.table.get(name).and_then(|item| item.whole(bounds.clone())).unwrap_or(default);
        let numbers = [value, default, *bounds.start(), *bounds.end()].map(|number| Exact::whole(number.into()));
        self.note(origin, name, numbers, meaning);
        value
    }

    /// Reads a constant that is yes or no. The list of constants holds it as 1 or 0.
    pub fn flag(&mut self, origin: Origin, name: &str, default: bool, meaning: &str) -> bool {
        let value = self.table.get(name).and_then(|item| item.flag()).unwrap_or(default);
        self.note(origin, name, [value, default, false, true].map(|flag| Exact::whole(flag.into())), meaning).is_flag =
            true;
        value
    }

    /// Reads a constant that may be a fraction. The default and the bounds are written as in a scenario.
    pub fn decimal(
        &mut self,
        origin: Origin,
        name: &str,
        default: &str,
        bounds: RangeInclusive<&str>,
        meaning: &str,
    ) -> Exact {
        let exact = |text| {
            Exact::parse(text).or_else(|| Exact::parse_fraction(text)).expect("a rule set's own numbers are valid").0
        };
        let [default, least, most] = [default, bounds.start(), bounds.end()].map(exact);
        let value = self.table.get(name).and_then(|item| item.decimal(least..=most)).unwrap_or(default);
        self.note(origin, name, [value, default, least, most], meaning).is_whole = false;
        value
    }

    pub fn chance<C: From<Exact>>(&mut self, origin: Origin, name: &str, default: &str, meaning: &str) -> C {
        self.decimal(origin, name, default, "0"..="1", meaning).into()
    }

    /// Refuses values that are each allowed, but do not go together.
    pub fn refuse(&self, cause: String, fix: &str) {
        self.table.report.refuse_unmeant(self.table.place.problem(cause).fix(fix));
    }

    pub fn finish(self) -> Vec<Constant> {
        self.read
    }

    /// Adds a constant to the list. It is a whole number, unless the caller marks it otherwise.
    fn note(
        &mut self,
        origin: Origin,
        name: &str,
        [value, default, least, most]: [Exact; 4],
        meaning: &str,
    ) -> &mut Constant {
        let name = format!("{}{name}", self.prefix);
        let (bounds, meaning) = (least..=most, meaning.to_owned());
        self.read.push(Constant { name, value, default, origin, bounds, is_whole: true, meaning, is_flag: false });
        self.read.last_mut().expect("one has just been added")
    }
}
