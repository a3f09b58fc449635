//! A scenario as written, before it is checked.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;

use super::migrate::migrate;
use super::roster::{Roster, RosterFile};
use super::roster_scale::{RosterScale, SCALE_KEY};
use super::rule_set::RuleSet;
use super::survey::RuleSetKeys;
use super::uncertain::{self, Uncertainty};
use super::{Balance, Redrawn, Scenario, enlist, expect, factions, history};
use crate::document::advice::Remedy;
use crate::document::constant::Constant;
use crate::document::exact::Exact;
use crate::document::key::{Declared, Shape, Survey};
use crate::document::kinds::{Dependent, Placed, Text, Whole};
use crate::document::node::{BACKSLASH_ADVICE, Node, Value};
use crate::document::overrides::Override;
use crate::document::path::{Path, Segment};
use crate::document::problem::{Problem, Problems};
use crate::document::reader::{Item, Report, Table};
use crate::document::spelling::keyword;
use crate::document::write::inline;
use crate::sheets::roster::{OPTION_KEYS, RosterOptions, RosterRequest};

/// The newest scenario format that this version reads.
const FORMAT: u32 = 1;

/// A scenario's text, with its roster and any overrides.
#[derive(Debug)]
pub struct Draft {
    /// The rule sets that the scenario may name.
    pub(super) rule_sets: &'static [RuleSet],
    pub(super) root: Node,
    /// The rosters' contents, by file name. A sweep may name several.
    roster_files: IndexMap<String, Arc<RosterFile>>,
    /// The unit types of those files, for each way of reading them that has been asked for.
    rosters: IndexMap<Reading, Roster>,
    pub(super) overrides: Vec<Override>,
}

/// All that a scenario can change in how its roster is read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Reading {
    file: String,
    /// The keys that say how to read the file, as TOML.
    options: String,
}

/// A clone has its own copy of the draft's files. Compiling counts references to them at every value, so threads that
/// shared them would slow one another.
impl Clone for Draft {
    fn clone(&self) -> Self {
        let copy = |(key, roster): (&Reading, &Roster)| {
            let mut copy = roster.clone();
            copy.units = roster.units.detached();
            copy.scale = roster.scale.as_ref().map(Node::detached);
            (key.clone(), copy)
        };
        Self {
            rule_sets: self.rule_sets,
            root: self.root.detached(),
            roster_files: self.roster_files.clone(),
            rosters: self.rosters.iter().map(copy).collect(),
            overrides: self.overrides.clone(),
        }
    }
}

impl Draft {
    pub(crate) fn parse_for(rule_sets: &'static [RuleSet], name: &str, text: &str) -> Result<Self, Problems> {
        Ok(Self::of_document(rule_sets, Node::parse(name, text)?))
    }

    pub(super) fn of_document(rule_sets: &'static [RuleSet], root: Node) -> Self {
        Self { rule_sets, root, roster_files: IndexMap::new(), rosters: IndexMap::new(), overrides: Vec::new() }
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

    /// The path with its names in the case that this scenario gives them.
    pub fn respell(&self, path: &Path) -> Path {
        let document = self.resolve(&[]).ok();
        let mut node = document.as_ref();
        let mut respelt = path.clone();
        for segment in &mut respelt.0 {
            let (Segment::Key(key), Some(entries)) = (segment, node.and_then(Node::entries)) else { break };
            let alike: Vec<_> = entries.keys().filter(|own| own.to_lowercase() == key.to_lowercase()).collect();
            if let [only] = alike[..] {
                key.clone_from(only);
            }
            node = entries.get(key);
        }
        respelt
    }

    /// TOML that stands alone, with the roster inlined and the overrides made. Its values have not been checked.
    pub fn resolved_toml(&self) -> Result<String, Problems> {
        Ok(self.resolve(&[])?.to_toml())
    }

    /// The rule set that the draft names. Nothing else is checked.
    pub fn rule_set(&self) -> Result<&'static RuleSet, Problems> {
        self.rules_of(&self.resolve(&[])?)
    }

    /// Checks everything, and returns the scenario or all that is wrong with it.
    pub fn compile(&self) -> Result<Scenario, Problems> {
        self.compile_with(&[])
    }

    /// Makes `changes` after the draft's own overrides, and then checks everything.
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

    pub(super) fn check(&self, mut document: Node, report: Report) -> Result<Scenario, Problems> {
        let notices = migrate(&mut document);
        let rules = self.rules_of(&document)?;
        if let Some(battles) = document.entries().and_then(|entries| entries.get("battles")) {
            return Err(battles
                .place
                .problem("this is a campaign, not one battle")
                .remedy(Remedy::PlayAsCampaign)
                .into());
        }
        // The document's units keep the place of the roster that they came from.
        let units = document.entries().and_then(|entries| entries.get("units"));
        let is_source =
            |roster: &&Roster| units.is_some_and(|units| Arc::ptr_eq(&units.place.source, &roster.units.place.source));
        let roster = self.rosters.values().find(is_source);
        let blame = |errors| match roster {
            Some(roster) => roster.sheets.blame_columns(errors),
            None => errors,
        };
        let strength_factor = report.strength_factor.clone();
        let compile = |document| check_drawn(rules, document, &strength_factor);
        let uncertainty = Uncertainty::take_from(&mut document, compile).map_err(blame)?;
        let mut scenario = check(rules, document, report, None).map_err(blame)?;
        spell_out(&mut scenario.document, &scenario.compiled.constants, scenario.compiled.max_steps);
        if let Some(uncertainty) = uncertainty {
            uncertain::table::restore(&uncertainty.values, &mut scenario.document);
            uncertain::count_costs_in_millionths(&mut scenario.compiled.muster.columns);
            scenario.redrawn = Some(Redrawn { uncertainty, strength_factor });
        }
        scenario.roster_layout = roster.map(|roster| Arc::clone(&roster.sheets.layout));
        let is_news = |warning: &&Problem| notices.iter().all(|notice| notice.message() != warning.message());
        let roster_warnings = self.rosters.values().flat_map(|roster| &roster.warnings).filter(is_news);
        scenario.warnings.splice(..0, notices.iter().chain(roster_warnings).cloned());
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

    /// A table of the keys that say how the roster is read, once the overrides and `changes` are made.
    fn roster_options(&self, changes: &[Override]) -> Result<Node, Problem> {
        let mut options = Node::empty_table(&self.root.place);
        for key in OPTION_KEYS {
            if let Some(node) = self.root.entries().and_then(|entries| entries.get(key)) {
                options.overlay(node.clone().under(key));
            }
        }
        for change in self.overrides.iter().chain(changes) {
            if change.path.keys().first().is_some_and(|first| OPTION_KEYS.contains(first)) {
                change.apply(&mut options)?;
            }
        }
        Ok(options)
    }

    fn reading(&self, file: String, changes: &[Override]) -> Result<Reading, Problem> {
        Ok(Reading { file, options: inline(&self.roster_options(changes)?) })
    }

    /// The roster that the scenario names once `changes` are made. It is read now if these options are new.
    fn roster(&self, changes: &[Override]) -> Result<Option<Cow<'_, Roster>>, Problems> {
        let Some((file, node)) = self.roster_file(changes)? else { return Ok(None) };
        let unloaded = || node.place.problem("the roster has not been loaded").fix("call `Draft::load_roster` first");
        let source = self.roster_files.get(&file).ok_or_else(unloaded)?;
        let written_options = self.roster_options(changes)?;
        if let Some(roster) = self.rosters.get(&self.reading(file, changes)?) {
            return Ok(Some(Cow::Borrowed(roster)));
        }
        let report = Report::default();
        let options = RosterOptions::read(&mut Table::root(&written_options, &report));
        report.check()?;
        let keys = self.unit_keys(changes);
        let request = RosterRequest { keys, options, own_units: self.own_units() };
        Ok(Some(Cow::Owned(Roster::read(source, &request)?)))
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
        let written = self.root.entries().and_then(|entries| entries.get("units")?.entries());
        let overridden = self.overrides.iter().filter_map(|change| match change.path.keys()[..] {
            ["units", unit, ..] => Some(unit),
            _ => None,
        });
        written.into_iter().flat_map(|units| units.keys().map(String::as_str)).chain(overridden).collect()
    }

    /// The document with the roster's units beneath its own, and every override made.
    pub(super) fn resolve(&self, changes: &[Override]) -> Result<Node, Problems> {
        let mut document = self.root.clone();
        let roster = self.roster(changes)?;
        if let (Some(roster), Some(entries)) = (&roster, document.entries_mut()) {
            let mut units = roster.units.clone();
            if let Some(own) = entries.shift_remove("units") {
                units.overlay(own);
            }
            entries.insert("units".to_owned(), units);
            if let Some(scale) = &roster.scale {
                entries.entry(SCALE_KEY.to_owned()).or_insert_with(|| scale.clone());
            }
        }
        let mut failures = Vec::from_iter(enlist::enlist(&mut document).err());
        for change in self.overrides.iter().chain(changes) {
            let is_army = change.path.keys().first() == Some(&enlist::ARMY);
            let applied = uncertain::table::apply(change, &mut document);
            failures.extend(applied.and_then(|()| if is_army { enlist::enlist(&mut document) } else { Ok(()) }).err());
        }
        if let Some(entries) = document.entries_mut() {
            entries.shift_remove(enlist::ARMY);
        }
        if let Some(entries) = document.entries_mut().filter(|_| roster.is_some()) {
            entries.retain(|key, _| key != "roster" && !OPTION_KEYS.contains(&key.as_str()));
        }
        if failures.is_empty() { Ok(document) } else { Err(Problems(failures)) }
    }
}

fn read_format<'a>(root: &mut Table<'a>) -> Option<(u32, Item<'a>)> {
    // A newer format is read, so that the message can say what it is.
    let formats = Dependent { in_schema: Whole(1..=FORMAT), here: Whole(1..=u32::MAX) };
    root.key("format", "The version of the scenario format that this file is in").read(Placed(formats))
}

fn declare_rules<'a>(root: &mut Table<'a>) -> Option<Item<'a>> {
    root.key("rules", "The rule set that plays the scenario").required("\"dma\"").declare(|| Shape::Text)
}

/// Reads every key of a document whose rule set is known, and notes the keys in `survey` if there is one.
pub(super) fn check(
    rules: &'static RuleSet,
    document: Node,
    report: Report,
    survey: Option<&Survey>,
) -> Result<Scenario, Problems> {
    let mut root = Table::root(&document, &report);
    if let Some(survey) = survey {
        root = root.surveyed(survey);
    }
    let file_name = document.place.source.name.replace(char::is_control, " ");
    let name = root.key("name", "The name that results give the scenario").read_or(Text, file_name);
    let description =
        root.key("description", "A few words about the scenario, which `show` and `list` print").read(Text);
    // The next keys have been acted on already. They are declared so that they count as known, and reach the schema.
    read_format(&mut root);
    declare_rules(&mut root);
    root.key("roster", "A TOML, CSV or xlsx file of unit types").declare(|| Shape::Text);
    RosterOptions::read(&mut root);
    let roster_scale = RosterScale::read(&mut root);
    uncertain::table::declare(&mut root);
    root.key(enlist::ARMY, "For a side, a number of each unit type, in place of its groups").declare(enlist::shape);
    let factions = root.key("factions", "What the armies of each faction may buy").declare(factions::shape);
    let mut expect =
        root.key("expect", "The bands, each [lowest, highest], in which `check` expects the results").table();
    let history = root.key("history", "The record of the real battle").table();
    let compiled = (rules.compile)(root)?;
    let offers = compiled.game.offers();
    let factions = factions::read(factions, &offers);
    let expectations = expect::read(&mut expect, &compiled.muster);
    let balance = Balance::read(expect, &offers, &factions);
    let history = history::read(history, &compiled.muster);
    report.check()?;
    let (warnings, whole_paths) = report.finish();
    Ok(Scenario {
        name,
        description,
        rules,
        compiled,
        expectations,
        balance,
        factions,
        history,
        warnings,
        whole_paths,
        document,
        roster_layout: None,
        roster_scale,
        redrawn: None,
    })
}

/// Checks a document into which uncertain values have been written.
pub(super) fn check_drawn(
    rules: &'static RuleSet,
    document: Node,
    strength_factor: &Option<(String, Exact)>,
) -> Result<Scenario, Problems> {
    let mut report = Report::default();
    report.strength_factor.clone_from(strength_factor);
    check(rules, document, report, None)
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
