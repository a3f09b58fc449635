//! A scenario as written, before it is checked.

use indexmap::IndexMap;
use toml_writer::ToTomlValue;

use super::{Scenario, expect};
use crate::Exact;
use crate::constant::Constant;
use crate::problem::{Problem, Problems};
use crate::rule_set::RULE_SETS;
use crate::text::node::{Node, Value};
use crate::text::overrides::Override;
use crate::text::reader::{Report, Table};

/// The newest scenario format that this version reads.
const FORMAT: u32 = 1;

/// A scenario's text, with its roster and any overrides.
#[derive(Clone, Debug)]
pub struct Draft {
    root: Node,
    /// The `[units]` of each roster file. A sweep may name several.
    rosters: IndexMap<String, Node>,
    overrides: Vec<Override>,
}

impl Draft {
    /// Reads a scenario's TOML. Messages will call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problems> {
        Ok(Self { root: Node::parse(name, text)?, rosters: IndexMap::new(), overrides: Vec::new() })
    }

    /// Overrides one value. Of two overrides of a path, the later wins.
    pub fn set(&mut self, change: Override) {
        self.overrides.push(change);
    }

    /// Loads the roster that the scenario names once `changes` are made, if it names one.
    ///
    /// This crate opens no files: `open` turns the name into a name for
    /// messages and the text, or into the reason why it cannot.
    pub fn load_roster(
        &mut self,
        changes: &[Override],
        open: impl FnOnce(&str) -> Result<(String, String), String>,
    ) -> Result<(), Problems> {
        let Some((file, node)) = self.roster_file(changes)? else { return Ok(()) };
        if !self.rosters.contains_key(&file) {
            let (name, text) = open(&file).map_err(|cause| {
                node.place
                    .problem(format!("cannot read the roster: {cause}"))
                    .fix("its path starts from the scenario's folder")
            })?;
            let units = roster_units(&Node::parse(&name, &text)?)?;
            self.rosters.insert(file, units);
        }
        Ok(())
    }

    /// Checks everything, and returns the scenario or all that is wrong with it.
    pub fn compile(&self) -> Result<Scenario, Problems> {
        self.compile_with(&[])
    }

    /// Like [`Self::compile`], with further overrides.
    pub fn compile_with(&self, changes: &[Override]) -> Result<Scenario, Problems> {
        Self::check(self.resolve(changes)?)
    }

    /// Like [`Self::compile_with`], but a scenario with no `[sides]` is given two empty ones.
    pub fn compile_without_armies(&self, changes: &[Override]) -> Result<Scenario, Problems> {
        let mut document = self.resolve(changes)?;
        let table = |key| document.entries().and_then(|entries| entries.get(key)?.entries());
        let Some(unit) = table("units").and_then(|units| units.keys().next()).filter(|_| table("sides").is_none())
        else {
            return Self::check(document);
        };
        let side = |name| format!("sides.{name}.groups.nobody = {{ unit = {}, count = 0 }}\n", unit.to_toml_value());
        const STAND_INS: &str = "the empty sides";
        document.overlay(Node::parse(STAND_INS, &(side("red") + &side("blue")))?);
        let mut scenario = Self::check(document)?;
        scenario.warnings.retain(|warning| warning.place.source.name != STAND_INS);
        Ok(scenario)
    }

    fn check(mut document: Node) -> Result<Scenario, Problems> {
        let report = Report::default();
        let mut root = Table::root(&document, &report);
        let is_readable = root.get("format").is_none_or(|item| match item.whole(1..=u32::MAX) {
            Some(newer) if newer > FORMAT => {
                let cause = format!("this scenario is in format {newer}, and this version reads format {FORMAT}");
                item.refuse(cause, "use a newer battlesim").unwrap_or(false)
            }
            format => format.is_some(),
        });
        let choices: Vec<_> = RULE_SETS.iter().map(|rules| (rules.name, rules)).collect();
        let rules = root.require("rules", "\"dma\"").and_then(|item| item.choice("rule set", &choices));
        let Some(rules) = rules.filter(|_| is_readable) else {
            root.abandon();
            drop(root);
            return Err(report.check().expect_err("the reason has been reported"));
        };
        let mut text = |key| root.get(key).and_then(|item| item.text()).map(|text| text.replace(char::is_control, " "));
        let name = text("name").unwrap_or_else(|| document.place.source.name.clone());
        let description = text("description");
        root.get("roster");
        let expect = root.get("expect");
        let compiled = (rules.compile)(root)?;
        let expectations = expect.map_or_else(Vec::new, |item| expect::read(item.table(), &compiled.muster));
        report.check()?;
        spell_out(&mut document, &compiled.constants, compiled.max_steps);
        Ok(Scenario { name, description, rules, compiled, expectations, warnings: report.into_warnings(), document })
    }

    fn roster_file<'a>(&'a self, changes: &'a [Override]) -> Result<Option<(String, &'a Node)>, Problem> {
        let overridden = self.overrides.iter().chain(changes).rfind(|change| change.path.keys() == ["roster"]);
        let Some(node) = overridden.map(|change| &change.node).or_else(|| self.root.entries()?.get("roster")) else {
            return Ok(None);
        };
        match &node.value {
            Value::Text(file) => Ok(Some((file.clone(), node))),
            _ => Err(node
                .place
                .problem(format!("`roster` cannot be {}", node.describe()))
                .fix("give a file name in quotes")),
        }
    }

    /// The document with the roster's units beneath its own, and every override made.
    fn resolve(&self, changes: &[Override]) -> Result<Node, Problems> {
        let mut document = self.root.clone();
        let roster = self.roster_file(changes)?;
        if let (Some((file, node)), Some(entries)) = (&roster, document.entries_mut()) {
            let unloaded =
                || node.place.problem("the roster has not been loaded").fix("call `Draft::load_roster` first");
            let mut units = self.rosters.get(file).ok_or_else(unloaded)?.clone();
            entries.shift_remove("units").into_iter().for_each(|own| units.overlay(own));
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

fn roster_units(roster: &Node) -> Result<Node, Problems> {
    let fix = "a roster holds only tables like [units.knight]";
    let mut units = None;
    for (key, node) in roster.entries().into_iter().flatten() {
        if key != "units" || node.entries().is_none() {
            return Err(node.place.problem(format!("unexpected `{key}` in a roster")).fix(fix).into());
        }
        units = Some(node.clone());
    }
    units.ok_or_else(|| roster.place.problem("the roster has no units").fix(fix).into())
}

/// Writes the defaults into the document, so that it still means the same if they change.
fn spell_out(document: &mut Node, constants: &[Constant], max_steps: u32) {
    let place = document.place.clone();
    let node = |value| Node { value, place: place.clone() };
    let number = |value: Exact| match value.is_decimal() {
        true => node(Value::Number(value.to_string())),
        false => node(Value::Text(format!("{}/{}", value.numerator(), value.denominator()))),
    };
    let nest = |inner, key: &str| node(Value::Table([(key.to_owned(), inner)].into()));
    document.overlay(nest(number(Exact::whole(max_steps.into())), "max_steps"));
    for constant in constants {
        document.overlay(constant.name.rsplit('.').chain(["constants"]).fold(number(constant.value), nest));
    }
    if let Some(entries) = document.entries_mut() {
        entries.shift_insert(0, "format".to_owned(), number(Exact::whole(FORMAT.into())));
    }
}
