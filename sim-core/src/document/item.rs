//! Reading one value of a document as a number, a flag, a text, a list or a table, within its bounds.

use std::ops::RangeInclusive;

use super::exact::{Exact, PLACES};
use super::node::{Node, Value};
use super::path::Path;
use super::problem::{Place, shortened};
use super::reader::Table;
use super::report::Report;
use super::spelling::{keyword, suggestion};

/// The words for yes and no, with those that people use in spreadsheets.
pub(super) const YES: [&str; 5] = ["true", "yes", "y", "x", "1"];
pub(super) const NO: [&str; 4] = ["false", "no", "n", "0"];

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

    /// 1 for a yes, 0 for a no, or 4 for `4+`. Any other value gives `None`, and no error.
    pub fn yes_no_or_roll(&self) -> Option<i64> {
        let word = match &self.node.value {
            Value::Flag(flag) => return Some((*flag).into()),
            Value::Text(word) => word.to_lowercase(),
            _ => return None,
        };
        let is_yes = YES.contains(&word.as_str());
        if is_yes || NO.contains(&word.as_str()) {
            return Some(is_yes.into());
        }
        word.strip_suffix('+')?.parse::<u16>().ok().map(i64::from)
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
