//! A scenario as written, before it is checked.

use indexmap::IndexMap;

use super::roster::{Roster, RosterFile};
use super::rule_set::RuleSet;
use super::survey::RuleSetKeys;
use super::{Scenario, expect, history};
use crate::document::advice::Remedy;
use crate::document::constant::Constant;
use crate::document::exact::Exact;
use crate::document::key::{Shape, Survey};
use crate::document::kinds::{Dependent, Placed, Text, Whole};
use crate::document::node::{Node, Value};
use crate::document::overrides::Override;
use crate::document::problem::{Problem, Problems};
use crate::document::reader::{Item, Report, Table};
use crate::document::spelling::keyword;

/// The newest scenario format that this version reads.
const FORMAT: u32 = 1;

/// A scenario's text, with its roster and any overrides.
#[derive(Debug)]
pub struct Draft {
    /// Those that it may name.
    rule_sets: &'static [RuleSet],
    pub(super) root: Node,
    /// By file name. A sweep may name several.
    rosters: IndexMap<String, Roster>,
    overrides: Vec<Override>,
}

/// Compiling counts references to a draft's files at every value. A clone has its
/// own copy of them, so that threads with one each do not slow one another.
impl Clone for Draft {
    fn clone(&self) -> Self {
        let copy = |(file, roster): (&String, &Roster)| {
            (file.clone(), Roster { units: roster.units.detached(), warnings: roster.warnings.clone() })
        };
        Self {
            rule_sets: self.rule_sets,
            root: self.root.detached(),
            rosters: self.rosters.iter().map(copy).collect(),
            overrides: self.overrides.clone(),
        }
    }
}

impl Draft {
    pub(crate) fn parse_for(rule_sets: &'static [RuleSet], name: &str, text: &str) -> Result<Self, Problems> {
        Ok(Self { rule_sets, root: Node::parse(name, text)?, rosters: IndexMap::new(), overrides: Vec::new() })
    }

    /// Overrides one value. Of two overrides of a path, the later wins.
    pub fn set(&mut self, change: Override) {
        self.overrides.push(change);
    }

    /// Loads the roster that the scenario names once `changes` are made, if it names one.
    ///
    /// This crate opens no files: `open` turns the name into the
    /// file's contents, or into the reason why it cannot.
    pub fn load_roster(
        &mut self,
        changes: &[Override],
        open: impl FnOnce(&str) -> Result<RosterFile, String>,
    ) -> Result<(), Problems> {
        let Some((file, node)) = self.roster_file(changes)? else { return Ok(()) };
        if !self.rosters.contains_key(&file) {
            let contents = open(&file).map_err(|cause| {
                node.place
                    .problem(format!("cannot read the roster: {cause}"))
                    .fix("its path starts from the scenario's folder")
            })?;
            // Until `rules` is known to be right, any rule set's keys are headings.
            let named = self.top_value("rules", changes).map(|node| &node.value);
            let named = self
                .rule_sets
                .iter()
                .find(|rules| matches!(named, Some(Value::Text(name)) if keyword(name) == rules.name));
            let rule_sets = named.map_or(self.rule_sets, std::slice::from_ref);
            let keys: Vec<_> =
                rule_sets.iter().flat_map(|rules| RuleSetKeys::of(rules).of_unit()).map(|key| key.name).collect();
            let roster = Roster::read(&contents, &keys, &node.place)?;
            self.rosters.insert(file, roster);
        }
        Ok(())
    }

    /// Checks everything, and returns the scenario or all that is wrong with it.
    pub fn compile(&self) -> Result<Scenario, Problems> {
        self.compile_with(&[])
    }

    /// Like [`Self::compile`], with further overrides.
    pub fn compile_with(&self, changes: &[Override]) -> Result<Scenario, Problems> {
        self.check(self.resolve(changes)?, Report::default())
    }

    /// The rule set that a document names, if this version can read its format.
    pub(super) fn rules_of(&self, document: &Node) -> Result<&'static RuleSet, Problems> {
        let report = Report::default();
        let mut root = Table::root(document, &report);
        if let Some((newer, item)) = read_format(&mut root).filter(|(format, _)| *format > FORMAT) {
            let cause = format!("this scenario is in format {newer}, and this version reads format {FORMAT}");
            item.refuse::<()>(cause, "use a newer battlesim");
        }
        let choices: Vec<_> = self.rule_sets.iter().map(|rules| (rules.name, rules)).collect();
        let rules = declare_rules(&mut root).and_then(|item| item.choice("rule set", &choices));
        root.abandon();
        drop(root);
        report.check().map(|()| rules.expect("a missing rule set has been reported"))
    }

    pub(super) fn check(&self, document: Node, report: Report) -> Result<Scenario, Problems> {
        let rules = self.rules_of(&document)?;
        if let Some(battles) = document.entries().and_then(|entries| entries.get("battles")) {
            return Err(battles
                .place
                .problem("this is a campaign, not one battle")
                .remedy(Remedy::PlayAsCampaign)
                .into());
        }
        let mut scenario = check(rules, document, report, None)?;
        let roster_warnings = self.rosters.values().flat_map(|roster| roster.warnings.clone());
        scenario.warnings.splice(..0, roster_warnings);
        Ok(scenario)
    }

    /// The value of a key at the top of the file, once the overrides and `changes` are made.
    fn top_value<'a>(&'a self, key: &str, changes: &'a [Override]) -> Option<&'a Node> {
        let overridden = self.overrides.iter().chain(changes).rfind(|change| change.path.keys() == [key]);
        overridden.map(|change| &change.node).or_else(|| self.root.entries()?.get(key))
    }

    fn roster_file<'a>(&'a self, changes: &'a [Override]) -> Result<Option<(String, &'a Node)>, Problem> {
        let Some(node) = self.top_value("roster", changes) else { return Ok(None) };
        match &node.value {
            Value::Text(file) => Ok(Some((file.clone(), node))),
            _ => Err(node
                .place
                .problem(format!("`roster` cannot be {}", node.describe()))
                .fix("give a file name in quotes")),
        }
    }

    /// The document with the roster's units beneath its own, and every override made.
    pub(super) fn resolve(&self, changes: &[Override]) -> Result<Node, Problems> {
        let mut document = self.root.clone();
        let roster = self.roster_file(changes)?;
        if let (Some((file, node)), Some(entries)) = (&roster, document.entries_mut()) {
            let unloaded =
                || node.place.problem("the roster has not been loaded").fix("call `Draft::load_roster` first");
            let mut units = self.rosters.get(file).ok_or_else(unloaded)?.units.clone();
            if let Some(own) = entries.shift_remove("units") {
                units.overlay(own);
            }
            entries.insert("units".to_owned(), units);
        }
        let failures: Vec<_> =
            self.overrides.iter().chain(changes).filter_map(|change| change.apply(&mut document).err()).collect();
        if let Some(entries) = document.entries_mut().filter(|_| roster.is_some()) {
            entries.shift_remove("roster");
        }
        if failures.is_empty() { Ok(document) } else { Err(Problems(failures)) }
    }
}

fn read_format<'a>(root: &mut Table<'a>) -> Option<(u32, Item<'a>)> {
    // A newer format is read, so that the message can say what it is.
    let formats = Dependent { in_schema: Whole(1..=FORMAT), here: Whole(1..=u32::MAX) };
    root.key("format", "The version of this file format").read(Placed(formats))
}

fn declare_rules<'a>(root: &mut Table<'a>) -> Option<Item<'a>> {
    root.key("rules", "The rule set").required("\"dma\"").declare(|| Shape::Text)
}

/// Reads every key of a document whose rule set is known, and notes the keys in `survey` if there is one.
pub(super) fn check(
    rules: &'static RuleSet,
    mut document: Node,
    report: Report,
    survey: Option<&Survey>,
) -> Result<Scenario, Problems> {
    let mut root = Table::root(&document, &report);
    if let Some(survey) = survey {
        root = root.surveyed(survey);
    }
    let file_name = document.place.source.name.replace(char::is_control, " ");
    let name = root.key("name", "What results call it").read_or(Text, file_name);
    let description = root.key("description", "Shown with its results").read(Text);
    // These three have been acted on already.
    read_format(&mut root);
    declare_rules(&mut root);
    root.key("roster", "A TOML, CSV or xlsx file of unit types").declare(|| Shape::Text);
    let expect = root.key("expect", "Bands for `check`, each [lowest, highest]").table();
    let history = root.key("history", "The record of the real battle").table();
    let compiled = (rules.compile)(root)?;
    let expectations = expect::read(expect, &compiled.muster);
    let history = history::read(history, &compiled.muster);
    report.check()?;
    spell_out(&mut document, &compiled.constants, compiled.max_steps);
    let (warnings, whole_paths) = report.finish();
    Ok(Scenario { name, description, rules, compiled, expectations, history, warnings, whole_paths, document })
}

/// Writes the defaults into the document, so that it still means the same if they change.
fn spell_out(document: &mut Node, constants: &[Constant], max_steps: u32) {
    let place = document.place.clone();
    let node = |value| Node { value, place: place.clone() };
    let number = |value: Exact| match value.is_decimal() {
        true => node(Value::Number(value.to_string())),
        false => node(Value::Text(format!("{}/{}", value.numerator(), value.denominator()))),
    };
    document.overlay(number(Exact::whole(max_steps.into())).under("max_steps"));
    for constant in constants {
        document.overlay(constant.name.rsplit('.').chain(["constants"]).fold(number(constant.value), Node::under));
    }
    if let Some(entries) = document.entries_mut() {
        entries.shift_insert(0, "format".to_owned(), number(Exact::whole(FORMAT.into())));
    }
}
