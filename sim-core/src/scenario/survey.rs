//! Every key of a rule set, found by reading its sample scenario, and the JSON Schema that follows.

use super::campaign_entries::{FIXED_KEYS, read_repeat};
use super::check::read_scenario;
use super::own_rules::MECHANICS;
use super::rule_set::RuleSet;
use crate::document::constant::Constant;
use crate::document::key::{Declared, Shape, Survey};
use crate::document::kinds::survey;
use crate::document::node::Node;
use crate::document::path::Path;
use crate::document::reader::{Report, Table};
use crate::document::schema::{OtherKeys, Schema};
use crate::document::spelling::is_slip_for;

/// The keys of one rule set.
pub(crate) struct RuleSetKeys {
    /// The keys at the top of a file.
    top: Survey,
    /// The keys of a `[[battles]]` entry that are about what follows the battle.
    pub sequel: Survey,
    constants: Vec<Constant>,
}

impl RuleSetKeys {
    pub fn of(rules: &'static RuleSet) -> Self {
        let top = Survey::default();
        let sequel = Survey::default();
        let sample = Node::parse(rules.name, rules.sample).expect("the sample is TOML");
        let empty = Node::empty_table(&sample.place);
        let scenario =
            read_scenario(rules, sample, Report::default(), Some(&top)).expect("the sample is a valid scenario");
        let report = Report::default();
        let mut terms = Table::root(&empty, &report)
            .surveyed(&top)
            .key("campaign", "What happens to the armies between a campaign's battles")
            .table();
        let entry = Table::root(&empty, &report).surveyed(&sequel);
        (rules.link)(vec![scenario.compiled.game], &mut terms, &mut [entry]);
        Self { top, sequel, constants: scenario.compiled.constants }
    }

    /// The keys of a unit type, which are the headings that a spreadsheet may have.
    pub fn of_unit(&self) -> Vec<Declared> {
        self.top.keys_of_entries("units")
    }

    /// The keys of a group.
    pub fn of_group(&self) -> Vec<Declared> {
        Survey::of(self.top.keys_of_entries("sides")).keys_of_entries("groups")
    }

    /// The schema of one rule set. `location` is where it will stand in the whole schema.
    fn schema(&self, rules: &RuleSet, location: &str) -> Schema {
        let mut root =
            Schema { title: Some(rules.title), required: vec!["rules"], ..Schema::of_table(&self.top.keys()) };
        root.properties["rules"].only_value = Some(rules.name);
        root.properties.insert("constants".to_owned(), Schema::of_constants(&self.constants));
        let mut battle = Schema::of_table(&[survey(read_repeat).keys(), self.sequel.keys()].concat());
        for key in root.properties.keys().filter(|key| !FIXED_KEYS.contains(&key.as_str())) {
            let same = Schema { reference: Some(format!("{location}/properties/{key}")), ..Schema::default() };
            battle.properties.insert(key.clone(), same);
        }
        let battles = Schema { items: Some(battle.into()), ..Schema::of_type("array") };
        root.properties.insert(
            "battles".to_owned(),
            battles.described("A campaign's battles, each of which is laid over the scenario"),
        );
        root
    }
}

/// The keys that can stand at the top of a scenario.
pub struct TopKeys {
    names: Vec<&'static str>,
    /// A whole scenario, in any rule set.
    shape: Shape,
    constants: Vec<Constant>,
}

impl TopKeys {
    pub(crate) fn of(rule_sets: &'static [RuleSet]) -> Self {
        let surveys: Vec<_> = rule_sets.iter().map(RuleSetKeys::of).collect();
        let declared: Vec<_> = surveys.iter().flat_map(|keys| keys.top.keys()).collect();
        Self {
            names: declared.iter().map(|key| key.name).chain(["constants", "battles"]).collect(),
            shape: Shape::Table(Survey::of(declared)),
            constants: surveys.into_iter().flat_map(|keys| keys.constants).collect(),
        }
    }

    /// Whether the value at `path` is words in every rule set that has it.
    pub fn takes_text(&self, path: &Path) -> bool {
        let shapes = self.shapes_at(&path.keys());
        !shapes.is_empty() && shapes.iter().all(Shape::is_text)
    }

    /// Whether `word` is the last key of a path to a constant, or to a number of a unit type, a group or the field.
    pub fn ends_path(&self, word: &str) -> bool {
        let paths = [&["units", "", word][..], &["sides", "", "groups", "", word], &["field", word]];
        let is_number = |shape: Shape| matches!(shape, Shape::Whole { .. } | Shape::Decimal { .. });
        paths.iter().flat_map(|keys| self.shapes_at(keys)).any(is_number)
            || self.constants.iter().any(|constant| constant.name == word)
    }

    fn shapes_at(&self, keys: &[&str]) -> Vec<Shape> {
        let within = |shapes: Vec<Shape>, key: &&str| shapes.iter().flat_map(|shape| shape.within(key)).collect();
        keys.iter().fold(vec![self.shape.clone()], within)
    }

    /// Whether `path` starts with one of the keys.
    pub fn start(&self, path: &Path) -> bool {
        path.keys().first().is_some_and(|first| self.names.contains(first))
    }

    /// Whether `path` starts with a slip for one of the keys.
    pub fn nearly_start(&self, path: &Path) -> bool {
        path.keys().first().is_some_and(|first| self.names.iter().any(|key| is_slip_for(first, key)))
    }
}

/// A schema with a branch for each rule set. Taplo offers completions from `anyOf`, and not from `if` and `then`.
pub(crate) fn json_schema(rule_sets: &'static [RuleSet]) -> Schema {
    let branch = |(index, rules)| RuleSetKeys::of(rules).schema(rules, &format!("#/anyOf/{index}"));
    let mut branches: Vec<_> = rule_sets.iter().enumerate().map(branch).collect();
    let with_own_stats = |(index, branch): (usize, &Schema)| with_own_stats(branch, &format!("#/anyOf/{index}"));
    branches.extend(Vec::from_iter(branches.iter().enumerate().filter_map(with_own_stats)));
    Schema {
        dialect: Some("http://json-schema.org/draft-07/schema#"),
        title: Some("A battlesim scenario or campaign"),
        required: vec!["rules"],
        any_of: branches,
        ..Schema::of_type("object")
    }
}

/// The `branch` at `location` once more, for a game that has `[mechanics]`. A schema cannot know the names of its
/// stats, so its unit types and groups may have any other keys.
fn with_own_stats(branch: &Schema, location: &str) -> Option<Schema> {
    branch.properties.get(MECHANICS)?;
    let mut own = opened(branch, location, &[&["units", ""], &["sides", "", "groups", ""]]);
    own.required = vec!["rules", MECHANICS];
    Some(own)
}

/// `schema`, but with any keys allowed in the tables at the ends of `routes`, in which "" is any name. All that
/// stays the same refers to the original at `location`.
fn opened(schema: &Schema, location: &str, routes: &[&[&str]]) -> Schema {
    if routes.is_empty() {
        return Schema { reference: Some(location.to_owned()), ..Schema::default() };
    }
    let within = |inner: &Schema, step: &str, key: &str| {
        let routes: Vec<_> = routes.iter().filter_map(|route| route.strip_prefix(&[key])).collect();
        opened(inner, &format!("{location}/{step}"), &routes)
    };
    let property = |(key, inner): (&String, _)| (key.clone(), within(inner, &format!("properties/{key}"), key));
    let is_end = routes.contains(&&[][..]);
    Schema {
        properties: schema.properties.iter().map(property).collect(),
        pattern_properties: schema
            .pattern_properties
            .keys()
            .map(|pattern| (pattern.clone(), Schema::default()))
            .collect(),
        additional_properties: match &schema.additional_properties {
            Some(OtherKeys::Like(entry)) => Some(OtherKeys::Like(within(entry, "additionalProperties", "").into())),
            _ => Some(OtherKeys::Allowed(is_end)),
        },
        ..Schema::of_type("object")
    }
}
