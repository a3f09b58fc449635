//! Typed, bounded reading of a document.
//!
//! A bad value is noted in the [`Report`] and read as absent, so that one pass
//! finds every problem. A key that nobody asked for is an error by construction.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use super::exact::{Exact, PLACES};
use super::fact::{Fact, Facts};
use super::key::Survey;
use super::node::{Entries, Node, Value};
use super::path::Path;
use super::problem::{Place, Problem, Problems, shortened};
use super::spelling::{keyword, nearest, suggestion};

const LONGEST_NAME: usize = 100;
/// The words for yes and no, with those that people use in spreadsheets.
pub(super) const YES: [&str; 5] = ["true", "yes", "y", "x", "1"];
pub(super) const NO: [&str; 4] = ["false", "no", "n", "0"];

/// The errors and warnings found so far.
#[derive(Default)]
pub(crate) struct Report {
    errors: RefCell<Vec<Problem>>,
    warnings: RefCell<Vec<Problem>>,
    /// The keys that belong at the top of the file, as far as they are known yet.
    top_keys: RefCell<Vec<String>>,
    whole_paths: RefCell<Vec<Path>>,
    /// Whether the scenario is one battle of a campaign, which chooses who takes part.
    pub is_of_campaign: bool,
    /// A side, and what an analysis multiplies its `strength` by.
    pub strength_factor: Option<(String, Exact)>,
}

impl Report {
    pub fn of_campaign() -> Self {
        Self { is_of_campaign: true, ..Self::default() }
    }

    pub fn error(&self, problem: Problem) {
        self.errors.borrow_mut().push(problem);
    }

    pub fn warn(&self, problem: Problem) {
        self.warnings.borrow_mut().push(problem);
    }

    /// Stops with the errors so far, in the order of their lines, if there are any.
    pub fn check(&self) -> Result<(), Problems> {
        let mut errors = self.errors.take();
        errors
            .sort_by_cached_key(|error| (error.place.source.cell, error.place.source.name.clone(), error.place.offset));
        // A repeated battle is read once for each time.
        errors.dedup_by(|one, other| one.is_same(other));
        if errors.is_empty() { Ok(()) } else { Err(Problems(errors)) }
    }

    /// The warnings, and the paths of the values that had to be whole numbers.
    pub fn finish(self) -> (Vec<Problem>, Vec<Path>) {
        (self.warnings.into_inner(), self.whole_paths.into_inner())
    }
}

/// A table being read. Dropping it reports the keys that were never asked for.
pub(crate) struct Table<'a> {
    entries: Option<&'a Entries>,
    path: Path,
    asked: Vec<String>,
    missing: Vec<(&'static str, &'static str)>,
    /// Whether the value was not a table at all. That has been reported, so its missing keys are not.
    is_broken: bool,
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
        self.entries.is_some_and(|entries| entries.contains_key(key))
    }

    /// The value under a key that is not declared: a constant, or a key that is only looked for to be refused.
    pub fn get(&mut self, key: &str) -> Option<Item<'a>> {
        self.asked.push(key.to_owned());
        if self.path.0.is_empty() {
            self.report.top_keys.borrow_mut().push(key.to_owned());
        }
        let node = self.entries?.get(key)?;
        Some(Item { node, path: self.path.key(key), report: self.report })
    }

    /// Makes the absence of `key` an error, whose fix is `key = example`.
    pub fn require(&mut self, key: &'static str, example: &'static str) {
        if !self.has(key) && !self.is_broken {
            self.missing.push((key, example));
        }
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
            Item { node, path: self.path.key(name), report: self.report }
        };
        entries.iter().take(most).map(|(name, node)| (name.as_str(), item(name, node))).collect()
    }

    /// Gives up on a table whose other keys cannot be judged.
    pub fn abandon(&mut self) {
        self.entries = None;
    }

    fn new(entries: Option<&'a Entries>, path: Path, place: &'a Place, report: &'a Report) -> Self {
        Self {
            entries,
            path,
            asked: Vec::new(),
            missing: Vec::new(),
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
            self.report.error(
                self.place.problem(cause).of_missing_key(key).fix(format!("add `{key} = {example}`, for example")),
            );
        }
    }
}

/// The integer types that a value can be read as.
pub(crate) trait Integer: Copy + Into<i64> + TryFrom<i64> {}
impl<T: Copy + Into<i64> + TryFrom<i64>> Integer for T {}

/// One value being read.
#[derive(Clone)]
pub(crate) struct Item<'a> {
    node: &'a Node,
    path: Path,
    report: &'a Report,
}

impl<'a> Item<'a> {
    /// A value that has been taken out of its document at `path`.
    pub fn at(node: &'a Node, path: Path, report: &'a Report) -> Self {
        Self { node, path, report }
    }

    pub fn place(&self) -> &'a Place {
        &self.node.place
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Notes an error at this value, and reads it as absent.
    pub fn refuse<T>(&self, cause: impl Into<String>, fix: impl Into<String>) -> Option<T> {
        self.report.error(self.place().problem(cause).fix(fix));
        None
    }

    pub fn whole<T: Integer>(&self, bounds: RangeInclusive<T>) -> Option<T> {
        let [low, high]: [i64; 2] = [*bounds.start(), *bounds.end()].map(Into::into);
        self.report.whole_paths.borrow_mut().push(self.path.clone());
        let fits = |(number, rounded): &(Exact, bool)| {
            !rounded && number.denominator() == 1 && (low..=high).contains(&number.numerator())
        };
        match self.number().filter(fits) {
            Some((number, _)) => T::try_from(number.numerator()).ok(),
            None => self.expected(&format!("a whole number from {low} to {high}")),
        }
    }

    pub fn decimal(&self, bounds: RangeInclusive<Exact>) -> Option<Exact> {
        let Some((number, rounded)) = self.number().filter(|(number, _)| bounds.contains(number)) else {
            return self.expected(&format!("a number from {} to {}", bounds.start(), bounds.end()));
        };
        if rounded {
            let cause = format!("`{}` is read as {number}: numbers have at most {PLACES} decimal places", self.path);
            self.report.warn(self.place().problem(cause));
        }
        Some(number)
    }

    pub fn flag(&self) -> Option<bool> {
        let word = match &self.node.value {
            Value::Flag(flag) => return Some(*flag),
            Value::Text(word) | Value::Number(word) => word.to_lowercase(),
            Value::List(_) | Value::Table(_) => String::new(),
        };
        let is_yes = YES.contains(&word.as_str());
        if is_yes || NO.contains(&word.as_str()) { Some(is_yes) } else { self.expected("true or false") }
    }

    pub fn text(&self) -> Option<&'a str> {
        match &self.node.value {
            Value::Text(text) | Value::Number(text) => Some(text),
            _ => self.expected("text in quotes"),
        }
    }

    /// One of a fixed set of keywords, in any spelling.
    pub fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Option<T> {
        let written = self.text()?;
        let spelt = keyword(written);
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&spelt)).map(|choice| choice.1);
        found.or_else(|| self.unknown(what, written, choices.iter().map(|choice| choice.0)))
    }

    /// Several keywords: a list, or one text as a spreadsheet's cell would hold them.
    pub fn choices<T: Copy>(&self, what: &str, choices: &[(&str, T)], most: usize) -> Vec<T> {
        let Value::Text(text) = &self.node.value else {
            return self.list(most).iter().filter_map(|item| item.choice(what, choices)).collect();
        };
        let find = |written: &str| choices.iter().find(|(name, _)| *name == keyword(written)).map(|choice| choice.1);
        let phrases = text
            .split([',', ';', '+', '|', '/', '\n'])
            .map(|phrase| phrase.trim_matches(|c: char| !c.is_alphanumeric()));
        let found = phrases.filter(|phrase| !phrase.is_empty()).flat_map(|phrase| {
            let found = find(phrase).map(|one| vec![one]).or_else(|| phrase.split_whitespace().map(find).collect());
            found.or_else(|| self.unknown(what, phrase, choices.iter().map(|choice| choice.0))).unwrap_or_default()
        });
        let found: Vec<_> = found.collect();
        if found.len() > most {
            return self.expected(&format!("at most {most}")).unwrap_or_default();
        }
        found
    }

    /// The position of this text among the user's own `names`.
    pub fn reference(&self, what: &str, names: &[&str]) -> Option<usize> {
        let written = self.text()?;
        names.iter().position(|name| *name == written).or_else(|| self.unknown(what, written, names.iter().copied()))
    }

    pub fn list(&self, most: usize) -> Vec<Self> {
        let nodes = match &self.node.value {
            Value::List(nodes) if nodes.len() <= most => Some(nodes),
            Value::List(_) => self.expected(&format!("a list of at most {most}")),
            _ => self.expected("a list in [square brackets]"),
        };
        let item = |(index, node)| Self { node, path: self.path.index(index), report: self.report };
        nodes.into_iter().flatten().enumerate().map(item).collect()
    }

    pub fn is_table(&self) -> bool {
        self.node.entries().is_some()
    }

    pub fn is_list(&self) -> bool {
        matches!(self.node.value, Value::List(_))
    }

    /// The entries of a list of exactly two. `shape` shows what they mean, as in `[x, y]`.
    pub fn pair(&self, shape: &str) -> Option<[Self; 2]> {
        match &self.node.value {
            Value::List(nodes) if nodes.len() == 2 => self.list(2).try_into().ok(),
            _ => self.expected(shape),
        }
    }

    pub fn table(&self) -> Table<'a> {
        let entries = self.node.entries().or_else(|| self.expected("a table of keys"));
        let mut table = Table::new(entries, self.path.clone(), self.place(), self.report);
        table.is_broken = entries.is_none();
        table
    }

    fn number(&self) -> Option<(Exact, bool)> {
        match &self.node.value {
            Value::Number(number) => Exact::parse(number),
            Value::Text(text) => Exact::parse_fraction(text),
            _ => None,
        }
    }

    fn unknown<'n, T>(&self, what: &str, written: &str, known: impl Iterator<Item = &'n str>) -> Option<T> {
        self.refuse(format!("unknown {what} `{}` in `{}`", shortened(written), self.path), suggestion(written, known))
    }

    fn expected<T>(&self, wanted: &str) -> Option<T> {
        let is_quoted_number = matches!(&self.node.value, Value::Text(text) if Exact::parse(text.trim()).is_some());
        let fix = format!("give {wanted}{}", if is_quoted_number { ", without quotes" } else { "" });
        self.refuse(format!("`{}` cannot be {}", self.path, self.node.describe()), fix)
    }
}
