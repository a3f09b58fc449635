//! Rosters: unit types from a file of their own, in TOML or as a spreadsheet.

use std::borrow::Cow;
use std::sync::Arc;

use super::Draft;
use super::migrate::migrate;
use super::own_rules::{MECHANICS, OwnRules};
use super::roster_scale::SCALE_KEY;
use super::rule_set::RuleSet;
use super::survey::RuleSetKeys;
use crate::document::key::Declared;
use crate::document::node::{BACKSLASH_ADVICE, Node, Value};
use crate::document::overrides::Override;
use crate::document::problem::{Problem, Problems};
use crate::document::reader::{Report, Table};
use crate::document::spelling::keyword;
use crate::document::write::inline;
use crate::sheets::roster::{self, OPTION_KEYS, RosterOptions, RosterRequest, RosterSheets};
use crate::sheets::spreadsheet::Spreadsheet;

/// What a roster file holds.
#[derive(Clone, Debug)]
pub enum RosterFile {
    /// A TOML file.
    Toml {
        /// What messages call the file.
        name: String,
        /// The file's text.
        text: String,
    },
    /// A workbook or a CSV file. Unless the scenario names a sheet, the one with the most stats in its header is read.
    Spreadsheet(Spreadsheet),
}

/// A roster that has been read, and not yet checked.
#[derive(Clone, Debug)]
pub(super) struct Roster {
    pub units: Node,
    /// The roster's `[roster_scale]`.
    pub scale: Option<Node>,
    pub warnings: Vec<Problem>,
    pub sheets: RosterSheets,
}

impl Roster {
    pub fn read(file: &RosterFile, request: &RosterRequest<'_>) -> Result<Self, Problems> {
        match file {
            RosterFile::Toml { name, text } => {
                let mut document = Node::parse(name, text)?;
                let warnings = migrate(&mut document);
                let scale = document.get(SCALE_KEY).cloned();
                Ok(Self { units: toml_units(&document)?, scale, warnings, sheets: RosterSheets::default() })
            }
            RosterFile::Spreadsheet(spreadsheet) => {
                let (units, sheets, warnings) = roster::read(spreadsheet, request)?;
                Ok(Self { units, scale: None, warnings, sheets })
            }
        }
    }
}

fn toml_units(roster: &Node) -> Result<Node, Problem> {
    let fix = "a roster holds only `roster_scale`, and tables like [units.knight] with any `faction`";
    let mut entries = roster.entries().into_iter().flatten().filter(|(key, _)| *key != SCALE_KEY);
    if let Some((key, node)) = entries.clone().find(|(key, node)| *key != "units" || node.entries().is_none()) {
        return Err(node.place.problem(format!("unexpected `{key}` in a roster")).fix(fix));
    }
    entries
        .next()
        .map(|(_, units)| units.clone())
        .ok_or_else(|| roster.place.problem("the roster has no units").fix(fix))
}

/// All that a scenario can change in how its roster is read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reading {
    file: String,
    /// The keys that say how to read the file, as TOML.
    options: String,
    own_rules: OwnRules,
}

impl Draft {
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
        if !self.roster_files.contains_key(&file) {
            let contents = open(&file).map_err(|cause| {
                // `\t` and `\n` are escapes that TOML accepts.
                let has_escape = file.contains(char::is_control);
                let fix = if has_escape { BACKSLASH_ADVICE } else { "its path starts from the scenario's folder" };
                node.place.problem(format!("cannot read the roster: {cause}")).fix(fix)
            })?;
            self.roster_files.insert(file.clone(), Arc::new(contents));
        }
        if let Some(Cow::Owned(roster)) = self.roster(changes)? {
            self.rosters.insert(self.reading(file, changes)?, roster);
        }
        Ok(())
    }

    /// The roster that the scenario names once `changes` are made. It is read now if these options are new.
    pub(super) fn roster(&self, changes: &[Override]) -> Result<Option<Cow<'_, Roster>>, Problems> {
        let Some((file, node)) = self.roster_file(changes)? else { return Ok(None) };
        let unloaded = || node.place.problem("the roster has not been loaded").fix("call `Draft::load_roster` first");
        let source = self.roster_files.get(&file).ok_or_else(unloaded)?;
        let written_options = self.top_keys(&OPTION_KEYS, changes)?;
        if let Some(roster) = self.rosters.get(&self.reading(file, changes)?) {
            return Ok(Some(Cow::Borrowed(roster)));
        }
        let report = Report::default();
        let options = RosterOptions::read(&mut Table::root(&written_options, &report));
        report.check()?;
        let own_rules = OwnRules::of(&self.top_keys(&[MECHANICS], changes)?);
        let keys = own_rules.unit_keys(self.unit_keys(changes));
        let request = RosterRequest { keys, options, own_units: self.own_units(), has_own_dice: own_rules.has_blow };
        Ok(Some(Cow::Owned(Roster::read(source, &request)?)))
    }

    /// The value of a key at the top of the file, once the overrides and `changes` are made.
    fn top_value<'a>(&'a self, key: &str, changes: &'a [Override]) -> Option<&'a Node> {
        let overridden = self.overrides.iter().chain(changes).rfind(|change| change.path.keys() == [key]);
        overridden.map(|change| &change.node).or_else(|| self.root.get(key))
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

    /// A table of some `keys` from the top of the file, once the overrides and `changes` are made.
    fn top_keys(&self, keys: &[&str], changes: &[Override]) -> Result<Node, Problem> {
        let mut options = Node::empty_table(&self.root.place);
        for key in keys {
            if let Some(node) = self.root.get(key) {
                options.overlay(node.clone().under(key));
            }
        }
        for change in self.overrides.iter().chain(changes) {
            if change.path.keys().first().is_some_and(|first| keys.contains(first)) {
                change.apply(&mut options)?;
            }
        }
        Ok(options)
    }

    fn reading(&self, file: String, changes: &[Override]) -> Result<Reading, Problem> {
        let own_rules = OwnRules::of(&self.top_keys(&[MECHANICS], changes)?);
        Ok(Reading { file, options: inline(&self.top_keys(&OPTION_KEYS, changes)?), own_rules })
    }

    /// The keys of a unit type. Until `rules` is known to be right, any rule set's keys may be given, and none is required.
    fn unit_keys(&self, changes: &[Override]) -> Vec<Declared> {
        let named = self.top_value("rules", changes).map(|node| &node.value);
        let is_named = |rules: &&RuleSet| matches!(named, Some(Value::Text(name)) if keyword(name) == rules.name);
        if let Some(rules) = self.rule_sets.iter().find(is_named) {
            return RuleSetKeys::of(rules).of_unit();
        }
        let keys = self.rule_sets.iter().flat_map(|rules| RuleSetKeys::of(rules).of_unit());
        keys.map(|key| Declared { is_required: false, ..key }).collect()
    }

    /// The unit types to which the scenario or an override gives any value.
    fn own_units(&self) -> Vec<&str> {
        let written = self.root.get("units").and_then(Node::entries);
        let overridden = self.overrides.iter().filter_map(|change| match change.path.keys()[..] {
            ["units", unit, ..] => Some(unit),
            _ => None,
        });
        written.into_iter().flat_map(|units| units.keys().map(String::as_str)).chain(overridden).collect()
    }
}
