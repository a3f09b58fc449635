//! Declared keys and constants as JSON Schema (draft 7, which editors know best).

use indexmap::IndexMap;
use serde::Serialize;

use super::constant::Constant;
use super::exact::Exact;
use super::item::{NO, YES};
use super::key::{Declared, Shape};
use super::spelling::{other_spellings_pattern, spellings_pattern};

/// A fraction in quotes, such as "1/3".
const FRACTION: &str = "^[-+ 0-9]+/[ 0-9]+$";

/// The keywords of JSON Schema that are used here.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Schema {
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub dialect: Option<&'static str>,
    #[serde(rename = "$ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub types: Option<Types>,
    #[serde(rename = "const", skip_serializing_if = "Option::is_none")]
    pub only_value: Option<&'static str>,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Exact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<Exact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<Exact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Schema>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_items: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<&'static str>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub properties: IndexMap<String, Schema>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub pattern_properties: IndexMap<String, Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_properties: Option<OtherKeys>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any_of: Vec<Schema>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Types {
    One(&'static str),
    Any(&'static [&'static str]),
}

/// What a table says of keys that it does not list.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum OtherKeys {
    Allowed(bool),
    Like(Box<Schema>),
}

impl Schema {
    pub fn of_type(name: &'static str) -> Self {
        Self { types: Some(Types::One(name)), ..Self::default() }
    }

    fn of_types(names: &'static [&'static str]) -> Self {
        Self { types: Some(Types::Any(names)), ..Self::default() }
    }

    pub fn described(self, meaning: impl Into<String>) -> Self {
        Self { description: Some(meaning.into()), ..self }
    }

    fn between(self, least: Exact, most: Exact) -> Self {
        Self { minimum: Some(least), maximum: Some(most), ..self }
    }

    fn matching(self, pattern: impl Into<String>) -> Self {
        Self { pattern: Some(pattern.into()), ..self }
    }

    /// A table of these keys. A key in another spelling, such as `Defense`, is let through unchecked.
    pub fn of_table(keys: &[Declared]) -> Self {
        let property = |key: &Declared| (key.name.to_owned(), Self::of_shape(&key.shape).described(key.meaning));
        Self {
            properties: keys.iter().map(property).collect(),
            pattern_properties: [(other_spellings_pattern(), Self::default())].into(),
            additional_properties: Some(OtherKeys::Allowed(false)),
            ..Self::of_type("object")
        }
    }

    /// The `[constants]` table. Any part of it may hold tables of other names, since a scenario can add gear.
    pub fn of_constants(constants: &[Constant]) -> Self {
        let open_table = || Self {
            additional_properties: Some(OtherKeys::Like(Self::of_type("object").into())),
            ..Self::of_table(&[])
        };
        let mut root = open_table().described("The numbers of the rules");
        for constant in constants {
            let keys = constant.name.split('.').map(str::to_owned);
            let schema = keys.fold(&mut root, |table, key| table.properties.entry(key).or_insert_with(open_table));
            let meaning = format!("{} ({})", constant.meaning, constant.origin.name());
            *schema = Self { default: Some(constant.default), ..Self::of_shape(&constant.shape()).described(meaning) };
        }
        root
    }

    fn of_shape(shape: &Shape) -> Self {
        match shape {
            &Shape::Whole { least, most } => Self::of_type("integer").between(Exact::whole(least), Exact::whole(most)),
            &Shape::Decimal { least, most } => {
                Self::of_types(&["number", "string"]).between(least, most).matching(FRACTION)
            }
            Shape::Flag => Self::of_types(&["boolean", "string", "integer"])
                .between(Exact::whole(0), Exact::whole(1))
                .matching(spellings_pattern(YES.into_iter().chain(NO))),
            Shape::Text => Self::of_types(&["string", "number"]),
            Shape::Keyword(words) => {
                let listed = Self { keywords: words.clone(), ..Self::default() };
                let respelt = Self::of_type("string").matching(spellings_pattern(words.iter().map(String::as_str)));
                Self { any_of: vec![listed, respelt], ..Self::default() }
            }
            Shape::List { entry, least, most } => Self {
                items: Some(Self::of_shape(entry).into()),
                min_items: Some(*least),
                max_items: Some(*most),
                ..Self::of_type("array")
            },
            Shape::Named(entry) => Self {
                additional_properties: Some(OtherKeys::Like(Self::of_shape(entry).into())),
                ..Self::of_type("object")
            },
            Shape::Table(survey) => Self::of_table(&survey.keys()),
            Shape::AnyOf(shapes) => Self { any_of: shapes.iter().map(Self::of_shape).collect(), ..Self::default() },
        }
    }
}
