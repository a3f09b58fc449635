//! A campaign: a scenario, and `[[battles]]` that are each laid over it. The manual page is `docs/campaigns.md`.

use indexmap::IndexMap;

use super::{Draft, Scenario};
use crate::outcome::{Column, Outcome};
use crate::problem::{Problem, Problems};
use crate::rule_set::RuleSet;
use crate::series::Series;
use crate::text::node::{Entries, Node, Value};
use crate::text::overrides::Override;
use crate::text::path::Path;
use crate::text::reader::{Report, Table};
use crate::text::write::as_cell;

const MOST_BATTLES: usize = 1000;
/// What must be the same in every battle.
const FIXED_KEYS: [&str; 7] = ["format", "rules", "roster", "units", "scale", "campaign", "battles"];

/// A checked, immutable series of battles. A run of it is a pure function of it, a seed and a run number.
pub struct Campaign {
    name: String,
    description: Option<String>,
    rules: &'static RuleSet,
    side_names: [String; 2],
    battles: Vec<Stop>,
    warnings: Vec<Problem>,
    series: Box<dyn Series>,
}

/// One battle of a campaign.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stop {
    /// Its `name`, or else its number.
    pub name: String,
    /// What its [`Outcome::figures`] hold: its scenario's columns, then each side's columns of the campaign.
    pub columns: Vec<Column>,
}

impl Campaign {
    /// Plays run `run` of `seed`: an outcome for each battle.
    pub fn play(&self, seed: u64, run: u64) -> Vec<Outcome> {
        let mut won = [0; 2];
        let complete = |(mut outcome, own): (Outcome, [Vec<u64>; 2])| {
            outcome.winner.into_iter().for_each(|side| won[side] += 1);
            outcome.figures.extend(won.into_iter().zip(own).flat_map(|(won, own)| [won].into_iter().chain(own)));
            outcome
        };
        self.series.play(seed, run).into_iter().map(complete).collect()
    }

    /// Its `name`, or else its file's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `description`.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The rule set that plays it.
    pub fn rules(&self) -> &'static RuleSet {
        self.rules
    }

    /// The sides, in the order written.
    pub fn side_names(&self) -> &[String; 2] {
        &self.side_names
    }

    /// Its battles, in order.
    pub fn battles(&self) -> &[Stop] {
        &self.battles
    }

    /// What the campaign's own columns count, such as `won` and `strength`.
    pub fn measures(&self) -> impl Iterator<Item = &'static str> + use<> {
        ["won"].into_iter().chain(self.rules.campaign_measures.iter().map(|measure| measure.0))
    }

    /// What is allowed but cannot be meant.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

impl Draft {
    /// Checks every battle of a campaign, once `changes` are made.
    pub fn compile_campaign(&self, changes: &[Override]) -> Result<Campaign, Problems> {
        let mut base = self.resolve(changes)?;
        let mut take = |key| base.entries_mut().and_then(|entries| entries.shift_remove(key));
        let (entries, terms, name) = (take("battles"), take("campaign"), take("name"));
        let (report, mut scenarios, mut sequels) = (Report::default(), Vec::<Scenario>::new(), Vec::new());
        let rules = self.rules_of(&base)?;
        for (mut entry, repeats) in read_entries(entries, &base)? {
            sequels.extend(std::iter::repeat_n(split_off(&mut entry, rules.campaign_battle_keys), repeats));
            check_entry(&entry, &base, !scenarios.is_empty())?;
            let mut document = base.clone();
            document.overlay(entry.clone());
            for _ in 0..repeats {
                scenarios.push(self.check(document.clone())?);
            }
            keep_new_groups(&mut base, &document);
        }
        let battles: Vec<_> =
            scenarios.iter().zip(1..).map(|(scenario, number)| stop(scenario, number)).collect::<Result<_, _>>()?;
        let mut warnings = warnings_of(&scenarios);
        let (description, side_names) = (scenarios[0].description.clone(), scenarios[0].side_names().clone());
        let terms = terms.unwrap_or_else(|| Node::empty_table(&base.place));
        let mut entries: Vec<_> = sequels
            .iter()
            .enumerate()
            .map(|(index, node)| Table::at(node, Path::of(&["battles"]).index(index), &report))
            .collect();
        let games = scenarios.into_iter().map(|scenario| scenario.compiled.game).collect();
        let series = (rules.link)(games, &mut Table::at(&terms, Path::of(&["campaign"]), &report), &mut entries);
        drop(entries);
        report.check()?;
        warnings.extend(report.finish().0);
        let name = name.map_or(base.place.source.name.clone(), |name| as_cell(&name).to_string());
        Ok(Campaign {
            name: name.replace(char::is_control, " "),
            description,
            rules,
            side_names,
            battles,
            warnings,
            series,
        })
    }
}

/// Each once. A key that has no effect in one battle may be there for another.
fn warnings_of(scenarios: &[Scenario]) -> Vec<Problem> {
    let mut counted = IndexMap::<String, (&Problem, usize)>::new();
    for warning in scenarios.iter().flat_map(Scenario::warnings) {
        counted.entry(warning.to_string()).or_insert((warning, 0)).1 += 1;
    }
    counted.retain(|text, (_, battles)| *battles >= scenarios.len() || !text.contains("no effect"));
    counted.into_values().map(|(warning, _)| warning.clone()).collect()
}

/// Each entry without its `repeat`, and that.
fn read_entries(list: Option<Node>, base: &Node) -> Result<Vec<(Node, usize)>, Problems> {
    let place = list.as_ref().map_or(&base.place, |list| &list.place).clone();
    let entries = match list.map(|list| list.value) {
        Some(Value::List(entries)) if !entries.is_empty() && entries.iter().all(|entry| entry.entries().is_some()) => {
            entries
        }
        _ => {
            return Err(place
                .problem("a campaign needs its battles")
                .fix("add a [[battles]] table for each; `battlesim run` plays a single one")
                .into());
        }
    };
    let report = Report::default();
    let read = |(index, mut entry): (usize, Node)| {
        let own = split_off(&mut entry, &["repeat"]);
        let repeats =
            Table::at(&own, Path::of(&["battles"]).index(index), &report).whole("repeat", 1..=MOST_BATTLES as u32);
        (entry, repeats.unwrap_or(1) as usize)
    };
    let entries: Vec<_> = entries.into_iter().enumerate().map(read).collect();
    if entries.iter().map(|entry| entry.1).sum::<usize>() > MOST_BATTLES {
        report.error(place.problem(format!("a campaign has at most {MOST_BATTLES} battles")));
    }
    report.check().map(|()| entries)
}

fn split_off(entry: &mut Node, keys: &[&str]) -> Node {
    let taken: Entries = entry
        .entries_mut()
        .into_iter()
        .flat_map(|entries| keys.iter().filter_map(|key| entries.shift_remove_entry(*key)).collect::<Vec<_>>())
        .collect();
    Node { value: Value::Table(taken), place: entry.place.clone() }
}

fn child<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    node.entries()?.get(key)
}

/// Each group's side, name and table.
fn groups(document: &Node) -> impl Iterator<Item = (&String, &String, &Node)> {
    let sides = child(document, "sides").and_then(Node::entries).into_iter().flatten();
    sides.flat_map(|(side, node)| {
        child(node, "groups")
            .and_then(Node::entries)
            .into_iter()
            .flatten()
            .map(move |(name, group)| (side, name, group))
    })
}

fn check_entry(entry: &Node, base: &Node, has_survivors: bool) -> Result<(), Problem> {
    if let Some((key, node)) = FIXED_KEYS.into_iter().find_map(|key| Some((key, child(entry, key)?))) {
        return Err(node
            .place
            .problem(format!("`{key}` cannot change from battle to battle"))
            .fix("move it above the first [[battles]]"));
    }
    let known =
        groups(entry).filter(|(side, name, _)| has_survivors && groups(base).any(|old| (old.0, old.1) == (side, name)));
    let mut resized = known.flat_map(|(_, name, group)| {
        ["count", "budget", "men", "unit", "figures", "status", "morale"]
            .map(|key| Some((name, key, child(group, key)?)))
    });
    resized.find_map(|found| found).map_or(Ok(()), |(name, key, node)| {
        Err(node
            .place
            .problem(format!("`{name}` comes to this battle as the last one left it, so its `{key}` cannot be set"))
            .fix("fresh troops are a new group"))
    })
}

/// A group that a battle brings in stays, as that battle gave it.
fn keep_new_groups(base: &mut Node, document: &Node) {
    let nest = |inner: Node, key: &str| Node {
        place: inner.place.clone(),
        value: Value::Table([(key.to_owned(), inner)].into()),
    };
    for (side, name, group) in groups(document) {
        if !groups(base).any(|old| (old.0, old.1) == (side, name)) {
            base.overlay([name, "groups", side, "sides"].into_iter().fold(group.clone(), nest));
        }
    }
}

fn stop(scenario: &Scenario, number: usize) -> Result<Stop, Problem> {
    let name = child(&scenario.document, "name").map_or(format!("battle {number}"), |_| scenario.name.clone());
    let mut columns = scenario.columns().to_vec();
    for (side, side_name) in scenario.side_names().iter().enumerate() {
        for &(measure, denominator) in [("won", 1)].iter().chain(scenario.rules.campaign_measures) {
            let name = format!("{side_name}_{measure}");
            if columns.iter().any(|column| column.name == name) {
                return Err(scenario
                    .document
                    .place
                    .problem(format!("two columns of the results would be called `{name}`"))
                    .fix("rename a side"));
            }
            columns.push(Column { name, side, measure, unit_type: None, denominator });
        }
    }
    Ok(Stop { name, columns })
}
