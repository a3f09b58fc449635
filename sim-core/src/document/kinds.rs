//! The kinds of value that keys have. A rule set may add its own.

use std::fmt;
use std::ops::RangeInclusive;

use super::exact::Exact;
use super::fact::Fact;
use super::item::Integer;
use super::key::{Kind, Shape, Survey};
use super::node::Node;
use super::problem::Place;
use super::reader::{Item, Report, Table};
use super::spelling::suggestion;

pub(crate) struct Whole<T>(pub RangeInclusive<T>);

impl<T: Integer> Kind<'_> for Whole<T> {
    type Value = T;

    fn read(&self, item: &Item<'_>) -> Option<T> {
        item.whole(self.0.clone())
    }

    fn shape(&self) -> Shape {
        Shape::Whole { least: (*self.0.start()).into(), most: (*self.0.end()).into() }
    }

    fn fact(&self, value: &T) -> Fact {
        Exact::whole((*value).into()).into()
    }
}

pub(crate) struct Decimal(pub RangeInclusive<Exact>);

impl Decimal {
    pub fn between(least: i64, most: i64) -> Self {
        Self(Exact::whole(least)..=Exact::whole(most))
    }

    /// Above 0, and at most `most`.
    pub fn positive(most: i64) -> Self {
        Self(Exact::from_millionths(1)..=Exact::whole(most))
    }
}

impl Kind<'_> for Decimal {
    type Value = Exact;

    fn read(&self, item: &Item<'_>) -> Option<Exact> {
        item.decimal(self.0.clone())
    }

    fn shape(&self) -> Shape {
        Shape::Decimal { least: *self.0.start(), most: *self.0.end() }
    }

    fn fact(&self, value: &Exact) -> Fact {
        (*value).into()
    }
}

/// A number of a game's own. As on a rulebook's page, it may be a yes or a no, or a roll to beat such as `4+`.
pub(crate) struct OwnNumber;

const OWN_NUMBERS: Decimal = Decimal(Exact::whole(-1_000_000)..=Exact::whole(1_000_000));

impl Kind<'_> for OwnNumber {
    type Value = Exact;

    fn read(&self, item: &Item<'_>) -> Option<Exact> {
        item.yes_no_or_roll().map(Exact::whole).or_else(|| OWN_NUMBERS.read(item))
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![OWN_NUMBERS.shape(), Shape::Flag])
    }

    fn fact(&self, value: &Exact) -> Fact {
        (*value).into()
    }
}

pub(crate) struct Flag;

impl Kind<'_> for Flag {
    type Value = bool;

    fn read(&self, item: &Item<'_>) -> Option<bool> {
        item.flag()
    }

    fn shape(&self) -> Shape {
        Shape::Flag
    }

    fn fact(&self, value: &bool) -> Fact {
        (*value).into()
    }
}

/// Text, read as one line.
pub(crate) struct Text;

impl Kind<'_> for Text {
    type Value = String;

    fn read(&self, item: &Item<'_>) -> Option<String> {
        Some(item.text()?.replace(char::is_control, " "))
    }

    fn shape(&self) -> Shape {
        Shape::Text
    }

    fn fact(&self, value: &String) -> Fact {
        value.as_str().into()
    }
}

/// One of some keywords: a noun for what they name, and each keyword with its value. Where two keywords have one value,
/// `show` gives the first.
pub(crate) struct Choice<'c, T>(pub &'c str, pub &'c [(&'c str, T)]);

impl<T: Copy + PartialEq> Kind<'_> for Choice<'_, T> {
    type Value = T;

    fn read(&self, item: &Item<'_>) -> Option<T> {
        item.choice(self.0, self.1)
    }

    fn shape(&self) -> Shape {
        Shape::Keyword(self.1.iter().map(|(name, _)| (*name).to_owned()).collect())
    }

    fn fact(&self, value: &T) -> Fact {
        self.1.iter().find(|(_, choice)| choice == value).map(|(name, _)| *name).into()
    }
}

/// A [`Choice`] of several keywords, and the most allowed. They are a list, or one text as a cell holds them.
pub(crate) struct Several<'c, T>(pub Choice<'c, T>, pub usize);

impl<T: Copy + PartialEq> Kind<'_> for Several<'_, T> {
    type Value = Vec<T>;

    fn read(&self, item: &Item<'_>) -> Option<Vec<T>> {
        let Self(Choice(what, choices), most) = *self;
        Some(item.choices(what, choices, most))
    }

    fn shape(&self) -> Shape {
        // A scenario may add keywords of its own, such as gear.
        let entry = Shape::AnyOf(vec![self.0.shape(), Shape::Text]);
        Shape::AnyOf(vec![Shape::List { entry: entry.into(), least: 0, most: self.1 }, Shape::Text])
    }

    fn fact(&self, values: &Vec<T>) -> Fact {
        Fact::List(values.iter().map(|value| self.0.fact(value)).collect())
    }
}

/// One of the user's own names: a noun for what they name, and the names. The value is a position among them.
pub(crate) struct Reference<'c>(pub &'c str, pub &'c [&'c str]);

impl Kind<'_> for Reference<'_> {
    type Value = usize;

    fn read(&self, item: &Item<'_>) -> Option<usize> {
        item.reference(self.0, self.1)
    }

    fn shape(&self) -> Shape {
        Shape::Text
    }

    fn fact(&self, index: &usize) -> Fact {
        self.1.get(*index).copied().into()
    }
}

/// A place on the field: `[x, y]`.
pub(crate) struct Coordinates<K>(pub K);

impl<'a, K: Kind<'a>> Kind<'a> for Coordinates<K> {
    type Value = [K::Value; 2];

    fn read(&self, item: &Item<'a>) -> Option<Self::Value> {
        let [x, y] = item.pair("[x, y]")?.map(|coordinate| self.0.read(&coordinate));
        Some([x?, y?])
    }

    fn shape(&self) -> Shape {
        Shape::List { entry: self.0.shape().into(), least: 2, most: 2 }
    }

    fn fact(&self, values: &Self::Value) -> Fact {
        Fact::List(values.iter().map(|value| self.0.fact(value)).collect())
    }
}

/// A range `[first, last]`, of which the first is not above the last.
pub(crate) struct Ends<K>(pub K);

impl<'a, K: Kind<'a, Value: PartialOrd + fmt::Display>> Kind<'a> for Ends<K> {
    type Value = [K::Value; 2];
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'a>) -> Option<Self::Value> {
        let [first, last] = item.pair("[first, last]")?.map(|end| self.0.read(&end));
        let (first, last) = first.zip(last)?;
        if first > last {
            return item.refuse(format!("`{}` runs backwards", item.path()), format!("write [{last}, {first}]"));
        }
        Some([first, last])
    }

    fn shape(&self) -> Shape {
        Shape::List { entry: self.0.shape().into(), least: 2, most: 2 }
    }
}

/// A list: the kind of its entries, and the most allowed. A bad entry is left out.
pub(crate) struct List<K>(pub K, pub usize);

impl<'a, K: Kind<'a>> Kind<'a> for List<K> {
    type Value = Vec<K::Value>;
    const IS_SHOWN: bool = K::IS_SHOWN;

    fn read(&self, item: &Item<'a>) -> Option<Self::Value> {
        Some(item.list(self.1).iter().filter_map(|entry| self.0.read(entry)).collect())
    }

    fn shape(&self) -> Shape {
        Shape::List { entry: self.0.shape().into(), least: 0, most: self.1 }
    }

    fn fact(&self, values: &Self::Value) -> Fact {
        Fact::List(values.iter().map(|value| self.0.fact(value)).collect())
    }
}

/// A table under the user's own names: the kind of its entries, and the most allowed. A bad entry is left out.
pub(crate) struct Named<K>(pub K, pub usize);

impl<'a, K: Kind<'a>> Kind<'a> for Named<K> {
    type Value = Vec<(&'a str, K::Value)>;
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'a>) -> Option<Self::Value> {
        let entries = item.table().named(self.1);
        Some(entries.into_iter().filter_map(|(name, entry)| Some((name, self.0.read(&entry)?))).collect())
    }

    fn shape(&self) -> Shape {
        Shape::Named(self.0.shape().into())
    }
}

/// A table whose keys must be names of the [`Reference`]. Each entry is read with the position of its name.
pub(crate) struct ByName<'c, K>(pub Reference<'c>, pub K);

impl<'a, K: Kind<'a>> Kind<'a> for ByName<'_, K> {
    type Value = Vec<(usize, K::Value)>;
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'a>) -> Option<Self::Value> {
        let Reference(what, names) = self.0;
        let read = |(name, entry): (&str, Item<'a>)| {
            let position = names.iter().position(|known| *known == name).or_else(|| {
                entry.refuse(format!("there is no {what} `{name}`"), suggestion(name, names.iter().copied()))
            });
            position.zip(self.1.read(&entry))
        };
        Some(item.table().named(usize::MAX).into_iter().filter_map(read).collect())
    }

    fn shape(&self) -> Shape {
        Shape::Named(self.1.shape().into())
    }
}

/// A table whose keys the function declares and reads.
pub(crate) struct Keys<F>(pub F);

impl<V, F: Fn(&mut Table<'_>) -> Option<V>> Kind<'_> for Keys<F> {
    type Value = V;
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'_>) -> Option<V> {
        self.0(&mut item.table())
    }

    fn shape(&self) -> Shape {
        Shape::Table(survey(&self.0))
    }
}

/// The keys that `read` declares.
pub(crate) fn survey<V>(read: impl FnOnce(&mut Table<'_>) -> V) -> Survey {
    let empty = Node::empty_table(&Place::named(""));
    let ignored = Report::default();
    let survey = Survey::default();
    read(&mut Table::root(&empty, &ignored).surveyed(&survey));
    survey
}

/// A value together with where it was written, for a check that comes after reading.
pub(crate) struct Placed<K>(pub K);

impl<'a, K: Kind<'a>> Kind<'a> for Placed<K> {
    type Value = (K::Value, Item<'a>);
    const IS_SHOWN: bool = K::IS_SHOWN;

    fn read(&self, item: &Item<'a>) -> Option<Self::Value> {
        Some((self.0.read(item)?, item.clone()))
    }

    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn fact(&self, (value, _): &Self::Value) -> Fact {
        self.0.fact(value)
    }
}

/// A value whose bounds depend on others in the scenario, or are checked after reading.
pub(crate) struct Dependent<K> {
    /// The widest kind, for the schema, which cannot know the scenario's other values.
    pub in_schema: K,
    pub here: K,
}

impl<'a, K: Kind<'a>> Kind<'a> for Dependent<K> {
    type Value = K::Value;

    fn read(&self, item: &Item<'a>) -> Option<K::Value> {
        self.here.read(item)
    }

    fn shape(&self) -> Shape {
        self.in_schema.shape()
    }

    fn fact(&self, value: &K::Value) -> Fact {
        self.here.fact(value)
    }
}
