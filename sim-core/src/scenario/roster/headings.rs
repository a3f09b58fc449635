//! What the headings of a roster mean.

use super::options::RosterOptions;
use crate::document::key::Declared;
use crate::document::problem::{Problem, Problems};
use crate::document::sheet_table::{heading_keyword, is_note_heading};
use crate::document::spelling::{is_slip_for, keyword, suggestion};

/// The best first.
const NAME_HEADINGS: [&str; 6] = ["name", "unit", "unit_name", "unit_type", "type", "units"];
/// Shorthand that is too far from its stat to pass for a slip, but must not be ignored as a note.
const SHORTHAND: [(&str, &str); 8] = [
    ("atk", "attack"),
    ("def", "defence"),
    ("spd", "speed"),
    ("hp", "hits"),
    ("rng", "range"),
    ("price", "cost"),
    ("points", "cost"),
    ("pts", "cost"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// It may hold the names. Of several, that of the lowest rank does.
    Name {
        rank: usize,
    },
    Key(&'static str),
    Note,
    Unknown,
}

/// The headings that a scenario's roster may have.
pub(super) struct Headings<'a> {
    keys: &'a [Declared],
    /// Those that the scenario explains, as keywords.
    mapped: Vec<(String, Meaning)>,
}

impl<'a> Headings<'a> {
    pub fn new(keys: &'a [Declared], options: &RosterOptions) -> Result<Self, Problems> {
        let mut headings = Self { keys, mapped: Vec::new() };
        let mut errors = Vec::<Problem>::new();
        for (heading, target, place) in &options.headings {
            let meaning = match headings.usual_meaning(target) {
                Meaning::Name { .. } => Meaning::Name { rank: 0 },
                other => other,
            };
            if meaning == Meaning::Unknown {
                let known = ["name", "notes"].into_iter().chain(keys.iter().map(|key| key.name));
                errors.push(place.problem(format!("a unit type has no key `{target}`")).fix(suggestion(target, known)));
            }
            headings.mapped.push((whole_heading(heading), meaning));
        }
        if errors.is_empty() { Ok(headings) } else { Err(Problems(errors)) }
    }

    pub fn meaning(&self, cell: &str) -> Meaning {
        let mapped = |spelt: String| self.mapped.iter().find(|(heading, _)| *heading == spelt).map(|pair| pair.1);
        mapped(whole_heading(cell))
            .or_else(|| mapped(heading_keyword(cell)))
            .unwrap_or_else(|| self.usual_meaning(cell))
    }

    /// How many of these cells are keys, and one more for a name; `None` if none is a key.
    pub fn count_in(&self, cells: &[&str]) -> Option<usize> {
        let meanings: Vec<_> = cells.iter().map(|cell| self.meaning(cell)).collect();
        let keys = meanings.iter().filter(|meaning| matches!(meaning, Meaning::Key(_))).count();
        let has_name = meanings.iter().any(|meaning| matches!(meaning, Meaning::Name { .. }));
        (keys > 0).then_some(keys + usize::from(has_name))
    }

    /// The keys that an unknown heading may have been meant for.
    pub fn likely_keys(&self, cell: &str) -> impl Iterator<Item = &'static str> {
        let heading = heading_keyword(cell);
        let names = self.keys.iter().map(|key| key.name);
        names.filter(move |key| SHORTHAND.contains(&(&heading, key)) || is_slip_for(&heading, key))
    }

    pub fn required_keys(&self) -> impl Iterator<Item = &'static str> {
        self.keys.iter().filter(|key| key.is_required).map(|key| key.name)
    }

    fn usual_meaning(&self, cell: &str) -> Meaning {
        let heading = heading_keyword(cell);
        if let Some(key) = self.keys.iter().find(|key| key.name == heading) {
            Meaning::Key(key.name)
        } else if let Some(position) = NAME_HEADINGS.iter().position(|name| *name == heading) {
            Meaning::Name { rank: position + 1 }
        } else if is_note_heading(cell) {
            Meaning::Note
        } else {
            Meaning::Unknown
        }
    }
}

/// With its brackets, so that `Attack (melee)` and `Attack (ranged)` can be mapped apart.
fn whole_heading(cell: &str) -> String {
    keyword(&cell.split_whitespace().collect::<Vec<_>>().join(" "))
}
