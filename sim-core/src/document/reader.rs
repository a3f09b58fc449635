//! Reading a table of a document. A key that nobody asked for is an error by construction.
//!
//! Whoever reads a table also needs its [`Item`]s and its [`Report`], so all three are imported from here.

use super::fact::{Fact, Facts};
pub(crate) use super::item::Item;
use super::key::Survey;
use super::node::{Entries, Node};
use super::path::Path;
use super::problem::{Place, Problem, shortened};
pub(crate) use super::report::Report;
use super::spelling::{nearest, suggestion};

const LONGEST_NAME: usize = 100;

/// A table being read. Dropping it reports the keys that were never asked for.
pub(crate) struct Table<'a> {
    entries: Option<&'a Entries>,
    path: Path,
    asked: Vec<String>,
    missing: Vec<(&'static str, &'static str)>,
    /// Keys that are read as absent for the moment.
    set_aside: Vec<&'static str>,
    /// Whether the value was not a table at all. That has been reported, so its missing keys are not.
    pub(super) is_broken: bool,
    /// What `show` prints of the keys that have been read.
    facts: Facts,
    pub(super) survey: Option<Survey>,
    pub(super) is_reading_traits: bool,
    pub place: &'a Place,
    pub report: &'a Report,
}

impl<'a> Table<'a> {
    pub fn root(node: &'a Node, report: &'a Report) -> Self {
        Self::at(node, Path::default(), report)
    }

    /// A table that has been taken out of its document at `path`.
    pub fn at(node: &'a Node, path: Path, report: &'a Report) -> Self {
        Item::at(node, path, report).table()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Notes the table's keys in `survey` as they are declared.
    pub fn surveyed(mut self, survey: &Survey) -> Self {
        self.survey = Some(survey.clone());
        self
    }

    /// The key that the table stands under.
    pub fn name(&self) -> &str {
        self.path.keys().last().copied().unwrap_or_default()
    }

    /// Whether the scenario has this table at all.
    pub fn is_given(&self) -> bool {
        self.entries.is_some()
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.is_some_and(|entries| entries.contains_key(key)) && !self.set_aside.contains(&key)
    }

    /// The value under a key that is not declared: a constant, or a key that is only looked for to be refused.
    pub fn get(&mut self, key: &str) -> Option<Item<'a>> {
        self.asked.push(key.to_owned());
        if self.path.0.is_empty() {
            self.report.top_keys.borrow_mut().push(key.to_owned());
        }
        let node = self.entries?.get(key).filter(|_| !self.set_aside.contains(&key))?;
        Some(Item::at(node, self.path.key(key), self.report))
    }

    /// Makes the absence of `key` an error, whose fix is `key = example`.
    pub fn require(&mut self, key: &'static str, example: &'static str) {
        if !self.has(key) && !self.is_broken {
            self.missing.push((key, example));
        }
    }

    /// Refuses each of `keys` that is written here, since it has no effect. `why` follows the word "because".
    pub fn refuse_idle(&self, keys: &[&str], why: &str, fix: &str) {
        self.idle(keys, why, fix).for_each(|problem| self.report.refuse_idle(problem));
    }

    /// Warns of each of `keys` that is written for a unit type to which it means nothing. A sheet's column may be filled
    /// in all the way down, so a cell earns no warning.
    pub fn warn_of_idle(&self, keys: &[&str], why: &str) {
        let written = self.idle(keys, why, "remove it").filter(|problem| problem.place.source.cell.is_none());
        written.for_each(|problem| self.report.warn(problem.of_idle_key()));
    }

    fn idle(&self, keys: &[&str], why: &str, fix: &str) -> impl Iterator<Item = Problem> {
        keys.iter().filter(|key| self.has(key)).map(move |key| {
            self.place_of(key).problem(format!("`{}` has no effect, because {why}", self.path.key(key))).fix(fix)
        })
    }

    /// Adds a line to what `show` prints of the table, or gives a line another value.
    pub fn show(&mut self, name: &'static str, fact: impl Into<Fact>) {
        self.facts.insert(name, fact.into());
    }

    /// Reads the traits of a unit type: keys that most types leave out, which `show` gives in words.
    pub fn traits<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.is_reading_traits = true;
        let value = read(self);
        self.is_reading_traits = false;
        value
    }

    /// Runs `read`, and lets `show` give only those of its keys that are written in this table.
    pub fn shown_if_given<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let shown = self.facts.len();
        let value = read(self);
        let entries = self.entries;
        for (key, fact) in self.facts.iter_mut().skip(shown) {
            if !entries.is_some_and(|entries| entries.contains_key(*key)) {
                *fact = Fact::None;
            }
        }
        value
    }

    /// Runs `read` as if the table did not have `keys`, which somebody else is to read.
    pub fn without<T>(&mut self, keys: Vec<&'static str>, read: impl FnOnce(&mut Self) -> T) -> T {
        self.set_aside = keys;
        let value = read(self);
        self.set_aside.clear();
        value
    }

    /// Takes a key's line out of what `show` prints.
    pub fn hide(&mut self, name: &str) {
        self.facts.shift_remove(name);
    }

    /// Reads keys that `show` leaves out.
    pub fn unshown<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let shown = self.facts.len();
        let value = read(self);
        self.facts.truncate(shown);
        value
    }

    pub fn take_facts(&mut self) -> Facts {
        std::mem::take(&mut self.facts)
    }

    /// The table under `key`, read as empty if it is left out.
    pub fn table(&mut self, key: &str) -> Self {
        self.get(key).map_or_else(|| Self::new(None, self.path.key(key), self.place, self.report), |item| item.table())
    }

    /// The keys that are there, whether or not they have been asked for.
    pub fn keys(&self) -> Vec<&'a str> {
        self.entries.into_iter().flatten().map(|(key, _)| key.as_str()).collect()
    }

    /// The keys of the table under `key`. Looking at them does not count as reading that table.
    pub fn keys_under(&self, key: &str) -> Vec<&'a str> {
        let inner = self.entries.and_then(|entries| entries.get(key)?.entries());
        inner.into_iter().flatten().map(|(key, _)| key.as_str()).collect()
    }

    /// Where `key` is written, or else where this table is.
    pub fn place_of(&self, key: &str) -> &'a Place {
        self.entries.and_then(|entries| entries.get(key)).map_or(self.place, |node| &node.place)
    }

    /// Every entry of a table whose keys are the user's own names.
    pub fn named(mut self, most: usize) -> Vec<(&'a str, Item<'a>)> {
        let Some(entries) = self.entries.take() else { return Vec::new() };
        if entries.len() > most {
            let cause = format!("`{}` has {} entries, and the limit is {most}", self.path, entries.len());
            self.report.error(self.place.problem(cause));
        }
        let item = |name: &str, node: &'a Node| {
            if name.trim().is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
                let fix = format!("a name has 1 to {LONGEST_NAME} characters and no tabs or line breaks");
                self.report.error(node.place.problem(format!("\"{}\" cannot be a name", shortened(name))).fix(fix));
            }
            Item::at(node, self.path.key(name), self.report)
        };
        entries.iter().take(most).map(|(name, node)| (name.as_str(), item(name, node))).collect()
    }

    /// Gives up on a table whose other keys cannot be judged.
    pub fn abandon(&mut self) {
        self.entries = None;
    }

    pub(super) fn new(entries: Option<&'a Entries>, path: Path, place: &'a Place, report: &'a Report) -> Self {
        Self {
            entries,
            path,
            asked: Vec::new(),
            missing: Vec::new(),
            set_aside: Vec::new(),
            is_broken: false,
            facts: Facts::new(),
            survey: None,
            is_reading_traits: false,
            place,
            report,
        }
    }

    fn title(&self) -> String {
        if self.path.0.is_empty() { "the scenario".to_owned() } else { format!("`{}`", self.path) }
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        let known: Vec<_> = self.asked.iter().map(String::as_str).collect();
        for (key, node) in self.entries.into_iter().flatten().filter(|(key, _)| !known.contains(&key.as_str())) {
            // A misspelt key is one mistake, not an unknown key and a missing one.
            let meant = nearest(key, &known);
            self.missing.retain(|(missing, _)| Some(*missing) != meant);
            let cause = format!("unknown key `{}` in {}", shortened(key), self.title());
            let is_misplaced = !self.path.0.is_empty() && self.report.top_keys.borrow().contains(key);
            let fix = if is_misplaced {
                "move it up, above the first [table]".to_owned()
            } else {
                suggestion(key, known.iter().copied())
            };
            self.report.error(node.place.problem(cause).fix(fix));
        }
        for (key, example) in &self.missing {
            let cause = format!("{} needs `{key}`", self.title());
            let mut problem = self.place.problem(cause).fix(format!("add `{key} = {example}`, for example"));
            problem.missing_key = Some(key);
            self.report.error(problem);
        }
    }
}
