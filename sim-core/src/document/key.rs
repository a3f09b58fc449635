//! A scenario's keys, each declared once, at the place where it is read.
//!
//! A declaration gives a key's name, its meaning and its [`Kind`]. The kind reads and checks the value, and gives its
//! line in `show`. The JSON Schema and a roster's headings come from running the same readers in a [`Survey`], so a
//! reader must declare all its keys before it gives up on any of them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use super::exact::Exact;
use super::fact::Fact;
use super::reader::{Item, Table};

/// What a key's value may be, and how it is read.
pub(crate) trait Kind<'a> {
    type Value;
    /// Whether `show` has a line for a key of this kind.
    const IS_SHOWN: bool = true;

    /// A bad value is reported, and read as absent.
    fn read(&self, item: &Item<'a>) -> Option<Self::Value>;

    fn shape(&self) -> Shape;

    fn fact(&self, _: &Self::Value) -> Fact {
        Fact::None
    }
}

/// A [`Kind`], as a schema describes it.
#[derive(Clone)]
pub(crate) enum Shape {
    Whole {
        least: i64,
        most: i64,
    },
    Decimal {
        least: Exact,
        most: Exact,
    },
    Flag,
    Text,
    Keyword(Vec<String>),
    List {
        entry: Box<Shape>,
        least: usize,
        most: usize,
    },
    /// A table whose keys are the user's own names.
    Named(Box<Shape>),
    Table(Survey),
    AnyOf(Vec<Shape>),
}

impl Shape {
    /// Whether the value is words, however much they may look like a number.
    pub fn is_text(&self) -> bool {
        match self {
            Self::Text | Self::Keyword(_) => true,
            Self::List { entry, .. } => entry.is_text(),
            Self::AnyOf(shapes) => shapes.iter().all(Self::is_text),
            _ => false,
        }
    }

    /// The shapes that the value under `key` may have, if this is a table or a list.
    pub fn within(&self, key: &str) -> Vec<Self> {
        match self {
            Self::List { entry, .. } | Self::Named(entry) => vec![(**entry).clone()],
            Self::Table(survey) => {
                survey.keys().into_iter().filter(|own| own.name == key).map(|own| own.shape).collect()
            }
            Self::AnyOf(shapes) => shapes.iter().flat_map(|shape| shape.within(key)).collect(),
            _ => Vec::new(),
        }
    }
}

/// One key, as a [`Survey`] found it.
#[derive(Clone)]
pub(crate) struct Declared {
    pub name: &'static str,
    pub meaning: &'static str,
    pub shape: Shape,
    pub is_stat: bool,
    /// Whether the key is a stat that multiplies something, or a table of such stats.
    pub is_multiplier: bool,
    /// Whether the key must be given, whatever the other keys say.
    pub is_required: bool,
    /// Whether the key belongs to a unit type, and most types leave it out.
    pub is_trait: bool,
}

/// The name of a key that a scenario adds, kept for the life of the program as those of the rules are.
pub(crate) fn lasting(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| String::leak(name.to_owned()));
    names.insert(name);
    name
}

/// The keys that are declared while a table is read, in order. Clones of a survey share one list.
#[derive(Clone, Default)]
pub(crate) struct Survey(Rc<RefCell<Vec<Declared>>>);

impl Survey {
    pub fn of(keys: Vec<Declared>) -> Self {
        Self(Rc::new(RefCell::new(keys)))
    }

    pub fn keys(&self) -> Vec<Declared> {
        self.0.borrow().clone()
    }

    /// The keys of each entry of the table under `name`, such as those of a unit type.
    pub fn keys_of_entries(&self, name: &str) -> Vec<Declared> {
        let shape = self.keys().into_iter().find(|key| key.name == name).map(|key| key.shape);
        if let Some(Shape::Named(entry)) = shape
            && let Shape::Table(survey) = *entry
        {
            return survey.keys();
        }
        Vec::new()
    }
}

/// A key that is being declared. The chain of calls on it ends with one that reads its value.
#[must_use]
pub(crate) struct Key<'t, 'a> {
    table: &'t mut Table<'a>,
    name: &'static str,
    meaning: &'static str,
    /// The value to suggest when the key is missing; `None` if the key is optional.
    example: Option<&'static str>,
    is_always_required: bool,
    is_stat: bool,
    is_multiplier: bool,
    is_shown: bool,
}

impl<'a> Table<'a> {
    pub fn key<'t>(&'t mut self, name: &'static str, meaning: &'static str) -> Key<'t, 'a> {
        Key {
            table: self,
            name,
            meaning,
            example: None,
            is_always_required: false,
            is_stat: false,
            is_multiplier: false,
            is_shown: true,
        }
    }
}

impl<'a> Key<'_, 'a> {
    /// Makes the key's absence an error, whose fix is `key = example`.
    pub fn required(self, example: &'static str) -> Self {
        Self { is_always_required: true, ..self.required_if(true, example) }
    }

    /// Requires the key unless its value `is_inherited`, as a group's is from its unit type.
    pub fn required_unless(self, is_inherited: bool, example: &'static str) -> Self {
        if is_inherited { self } else { self.required(example) }
    }

    pub fn required_if(self, is_required: bool, example: &'static str) -> Self {
        Self { example: is_required.then_some(example), ..self }
    }

    /// Marks the key as a number of which one more point means something, so that `sensitivity` varies it.
    pub fn stat(self) -> Self {
        Self { is_stat: true, ..self }
    }

    /// Marks the key as a stat that multiplies, for which a whole point would be too great a step.
    pub fn multiplier(self) -> Self {
        Self { is_multiplier: true, ..self.stat() }
    }

    /// Leaves the key out of `show`.
    pub fn unshown(self) -> Self {
        Self { is_shown: false, ..self }
    }

    pub fn read<K: Kind<'a>>(self, kind: K) -> Option<K::Value> {
        self.read_or_inherit(kind, None)
    }

    pub fn read_or<K: Kind<'a>>(self, kind: K, default: K::Value) -> K::Value {
        self.read_or_inherit(kind, Some(default)).expect("there is a default")
    }

    /// Reads the value, or else gives `default`, which may itself be absent.
    pub fn read_or_inherit<K: Kind<'a>>(mut self, kind: K, default: Option<K::Value>) -> Option<K::Value> {
        let value = self.declare(|| kind.shape()).and_then(|item| kind.read(&item)).or(default);
        if K::IS_SHOWN && self.is_shown {
            self.table.show(self.name, value.as_ref().map(|value| kind.fact(value)));
        }
        value
    }

    /// The table under the key, read as empty if the key is left out.
    pub fn table(self) -> Table<'a> {
        let mut inner = self.table.table(self.name);
        if let Some(outer) = &self.table.survey {
            let survey = inner.survey.insert(Survey::default());
            outer.0.borrow_mut().push(self.declared(Shape::Table(survey.clone())));
        }
        inner
    }

    /// Declares the key, and leaves its value for the caller to read.
    pub fn declare(&mut self, shape: impl FnOnce() -> Shape) -> Option<Item<'a>> {
        if let Some(survey) = &self.table.survey {
            let declared = self.declared(shape());
            survey.0.borrow_mut().push(declared);
        }
        if let Some(example) = self.example {
            self.table.require(self.name, example);
        }
        self.table.get(self.name)
    }

    fn declared(&self, shape: Shape) -> Declared {
        Declared {
            name: self.name,
            meaning: self.meaning,
            shape,
            is_stat: self.is_stat,
            is_multiplier: self.is_multiplier,
            is_required: self.is_always_required,
            is_trait: self.table.is_reading_traits,
        }
    }
}
