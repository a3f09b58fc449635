//! The factors that a points formula may have: a power of a number in the roster, or a multiplier for a word in it.

use indexmap::{IndexMap, IndexSet};
use sim_core::{Fact, Facts, Scenario, WrittenValue};

use crate::stats::math::ln;

/// Keys of a unit type that bear on no battle between bought armies.
const NOT_STATS: [&str; 5] = ["cost", "faction", "limit", "upkeep", "prey"];
/// A term must set at least this many unit types apart from the rest, or it would only copy one price.
const FEWEST_APART: usize = 2;

/// Gives a column's cell in the spreadsheet, if it has one.
pub(super) type CellOf<'a> = &'a dyn Fn(&StatColumn) -> Option<String>;

/// A column of the roster: a key, or one entry of a key's table.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct StatColumn(Vec<String>);

/// What a blank cell of a column of numbers stands for.
#[derive(Clone)]
enum Blank {
    /// 0, as a spreadsheet reads a blank. This also serves a column that has no blanks.
    Zero,
    Number(f64),
    /// A 0 stands for this number too, as in `charge`.
    NumberAlsoForZero(f64),
    SameAs(StatColumn),
}

#[derive(Clone)]
enum Form {
    /// A power of the number. If some unit type has 0 or less, the number `is_shifted` up by 1.
    Power { is_shifted: bool, blank: Blank },
    /// A multiplier for the unit types whose cell has this word.
    IfContains(String),
}

#[derive(Clone)]
pub(super) struct Term {
    column: StatColumn,
    form: Form,
    /// For each unit type, what the term's coefficient multiplies in the logarithm of the cost.
    pub values: Vec<f64>,
}

/// Some unit types of a scenario, as they were written and as they were read.
pub(super) struct FittedUnits<'a> {
    scenario: &'a Scenario,
    names: &'a [&'a str],
    written: IndexMap<String, IndexMap<String, WrittenValue>>,
    facts: IndexMap<String, Facts>,
}

impl StatColumn {
    pub fn name(&self) -> String {
        self.0.join(".")
    }
}

impl Term {
    pub fn is_power(&self) -> bool {
        matches!(self.form, Form::Power { .. })
    }

    /// The term as a factor of a spreadsheet's formula, with `number` as its power or its multiplier. With `cell`, a
    /// column is named by its cell and a blank is given its meaning; `None` if it has no cell.
    pub fn text(&self, number: f64, cell: Option<CellOf<'_>>) -> Option<String> {
        let name = cell.map_or(Some(self.column.name()), |cell| cell(&self.column))?;
        let (is_shifted, blank) = match &self.form {
            Form::IfContains(word) => return Some(format!("IF(ISNUMBER(SEARCH(\"{word}\",{name})),{number},1)")),
            Form::Power { is_shifted, blank } => (*is_shifted, blank),
        };
        let value = match (cell, blank) {
            (None, _) => name,
            (Some(_), Blank::Zero) => format!("N({name})"),
            (Some(_), Blank::Number(default)) => format!("IF(ISNUMBER({name}),{name},{default})"),
            (Some(_), Blank::NumberAlsoForZero(default)) => format!("IF(N({name})>0,{name},{default})"),
            (Some(cell), Blank::SameAs(other)) => format!("IF(ISNUMBER({name}),{name},{})", cell(other)?),
        };
        Some(if is_shifted { format!("(1+{value})^{number}") } else { format!("{value}^{number}") })
    }
}

impl<'a> FittedUnits<'a> {
    pub fn new(scenario: &'a Scenario, names: &'a [&'a str]) -> Self {
        Self { scenario, names, written: scenario.written_units(), facts: scenario.briefing().units }
    }

    pub fn terms(&self) -> Vec<Term> {
        let mut columns = IndexSet::new();
        for &name in self.names {
            for key in self.written[name].keys().filter(|key| !NOT_STATS.contains(&key.as_str())) {
                match self.scenario.written_entries(name, key) {
                    Some(entries) => {
                        columns.extend(entries.into_keys().map(|entry| StatColumn(vec![key.clone(), entry])))
                    }
                    None => columns.extend([StatColumn(vec![key.clone()])]),
                }
            }
        }
        let multipliers = self.scenario.multipliers();
        let mut terms = Vec::new();
        for column in &columns {
            let absent = if multipliers.contains(&column.0[0].as_str()) { 1.0 } else { 0.0 };
            match self.numbers(column, absent) {
                Some(numbers) => terms.extend(self.power(column, &numbers, &columns)),
                None => terms.extend(self.words(column)),
            }
        }
        terms.retain(|term| sets_some_apart(&term.values));
        terms
    }

    /// The cell of this column in the first row of unit types; `None` unless they are rows of one spreadsheet.
    pub fn cell(&self, column: &StatColumn) -> Option<String> {
        let keys: Vec<_> = column.0.iter().map(String::as_str).collect();
        let mut found = IndexSet::new();
        for name in self.written.keys() {
            if let Some((row, place)) = self.scenario.roster_cell(name, &keys) {
                found.insert((self.scenario.roster_cell(name, &[])?.0 == row).then_some(place)?);
            }
        }
        let place = found.first().filter(|_| found.len() == 1)?;
        Some(sim_core::cell_name(self.first_row()?, *place))
    }

    pub fn first_row(&self) -> Option<u64> {
        Some(self.scenario.roster_cell(self.written.keys().next()?, &[])?.0)
    }

    fn is_written(&self, name: &str, column: &StatColumn) -> bool {
        match &column.0[..] {
            [key, entry] => self.scenario.written_entries(name, key).is_some_and(|entries| entries.contains_key(entry)),
            keys => self.written[name].contains_key(&keys[0]),
        }
    }

    /// Whether the unit type has a 0 in this column, and the rules take that for no value.
    fn is_zero_for_none(&self, name: &str, column: &StatColumn) -> bool {
        let key = column.0[0].as_str();
        matches!(self.facts[name].get(key), Some(Fact::None))
            && self.written[name].get(key).is_some_and(|value| value.toml == "0")
    }

    /// Each unit type's number in a column, with `absent` for one that has none; `None` if the column does not hold
    /// numbers.
    fn numbers(&self, column: &StatColumn, absent: f64) -> Option<Vec<f64>> {
        let number = |&name: &&str| match &column.0[..] {
            [key, entry] => {
                let written = self.scenario.written_entries(name, key).and_then(|entries| entries.get(entry).copied());
                Some(written.map_or(absent, |number| number.to_f64()))
            }
            keys => match self.facts[name].get(keys[0].as_str())? {
                Fact::Number(number) => Some(number.to_f64()),
                Fact::None if !self.is_written(name, column) || self.is_zero_for_none(name, column) => Some(absent),
                _ => None,
            },
        };
        self.names.iter().map(number).collect()
    }

    /// The term for a power of a column; `None` if a spreadsheet could not tell what its blanks stand for.
    fn power(&self, column: &StatColumn, numbers: &[f64], columns: &IndexSet<StatColumn>) -> Option<Term> {
        let blanks: Vec<_> = (0..self.names.len()).filter(|&unit| !self.is_written(self.names[unit], column)).collect();
        let is_copy_of = |other: &&StatColumn| {
            let theirs =
                self.numbers(other, 0.0).filter(|_| self.names.iter().all(|name| self.is_written(name, other)));
            theirs.is_some_and(|theirs| blanks.iter().all(|&unit| theirs[unit] == numbers[unit]))
        };
        let zero = self.names.iter().position(|name| self.is_zero_for_none(name, column));
        let blank = match blanks.first().map(|&unit| numbers[unit]) {
            Some(first) if blanks.iter().any(|&unit| numbers[unit] != first) => {
                Blank::SameAs(columns.iter().find(is_copy_of)?.clone())
            }
            Some(first) if first != 0.0 => Blank::Number(first),
            _ => Blank::Zero,
        };
        let blank = zero.map_or(blank, |unit| Blank::NumberAlsoForZero(numbers[unit]));
        let is_shifted = numbers.iter().any(|&number| number <= 0.0);
        let values = numbers.iter().map(|number| ln(number + f64::from(u8::from(is_shifted)))).collect();
        Some(Term { column: column.clone(), form: Form::Power { is_shifted, blank }, values })
    }

    /// A term for each word in a column. A word counts wherever it is part of a cell, as it does for a spreadsheet's
    /// `SEARCH`.
    fn words(&self, column: &StatColumn) -> Vec<Term> {
        let text = |&name: &&str| {
            self.written[name].get(&column.0[0]).map_or(String::new(), |value| value.cell.to_string().to_lowercase())
        };
        let texts: Vec<_> = self.names.iter().map(text).collect();
        let words = texts.iter().flat_map(|text| text.split(|sign: char| !sign.is_alphanumeric()));
        let words: IndexSet<_> = words.filter(|word| !word.is_empty()).collect();
        let term = |word: &str| Term {
            column: column.clone(),
            form: Form::IfContains(word.to_owned()),
            values: texts.iter().map(|text| f64::from(u8::from(text.contains(word)))).collect(),
        };
        words.into_iter().map(term).collect()
    }
}

fn sets_some_apart(values: &[f64]) -> bool {
    let alike = |value: &f64| values.iter().filter(|other| *other == value).count();
    values.len() - values.iter().map(alike).max().unwrap_or(0) >= FEWEST_APART
}
