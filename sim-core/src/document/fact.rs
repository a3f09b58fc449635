//! A value as `show` prints it, or as a cell holds it.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use super::exact::Exact;

/// One resolved value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Fact {
    /// A number.
    Number(Exact),
    /// A name or a keyword.
    Text(String),
    /// Yes or no.
    Flag(bool),
    /// Several values.
    List(Vec<Fact>),
    /// Nothing applies.
    None,
}

impl Fact {
    /// Whether the value is worth a reader's time: it is not nothing, no, 0 or an empty list.
    pub fn is_notable(&self) -> bool {
        match self {
            Self::Number(number) => *number != Exact::whole(0),
            Self::Flag(flag) => *flag,
            Self::List(facts) => !facts.is_empty(),
            Self::Text(_) => true,
            Self::None => false,
        }
    }
}

/// Named values, in the order in which to show them.
pub type Facts = IndexMap<&'static str, Fact>;

/// Builds [`Facts`] from `name => value` pairs.
macro_rules! facts {
    ($($name:literal => $value:expr),* $(,)?) => {
        $crate::document::fact::Facts::from([$(($name, $crate::document::fact::Fact::from($value))),*])
    };
}
pub(crate) use facts;

/// `facts` followed by `more`. Where both have a name, the value in `more` takes the earlier one's place.
pub(crate) fn amended(facts: &Facts, more: Facts) -> Facts {
    facts.clone().into_iter().chain(more).collect()
}

impl From<Exact> for Fact {
    fn from(number: Exact) -> Self {
        Self::Number(number)
    }
}

impl From<u32> for Fact {
    fn from(number: u32) -> Self {
        Self::Number(Exact::whole(number.into()))
    }
}

impl From<i32> for Fact {
    fn from(number: i32) -> Self {
        Self::Number(Exact::whole(number.into()))
    }
}

impl From<bool> for Fact {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Fact {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<T: Into<Self>> From<Option<T>> for Fact {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Fact {
    fn from(values: Vec<T>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Self::List(facts) => f.write_str(&facts.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::None => f.write_str("-"),
        }
    }
}
