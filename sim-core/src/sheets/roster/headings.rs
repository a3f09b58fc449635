//! What the headings of a roster mean.

use std::fmt;

use super::RosterRequest;
use super::other_words::{GEAR, KIT, is_other_word};
use super::{FACTION, LIMIT};
use crate::document::key::{Declared, Shape};
use crate::document::problem::{Problem, Problems};
use crate::document::spelling::{is_slip_for, keyword, suggestion};
use crate::sheets::table::{heading_keyword, is_note_heading};

/// The headings of a column of names, with the likeliest first.
const NAME_HEADINGS: [&str; 6] = ["name", "unit", "unit_name", "unit_type", "type", "units"];
/// The grid needs this key too, unless its units fight by their gear.
pub(super) const ATTACK: &str = "attack";
/// The keys that a game with its own dice has its own words for.
const OF_HOUSE_DICE: [&str; 10] =
    [ATTACK, "melee_attack", "defence", "damage", "strikes", "charge", "morale", GEAR, "mount", "stripes"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A column that may hold the names. Of several, the one with the lowest rank does.
    Name {
        rank: usize,
    },
    Key(&'static str),
    Note,
    Unknown,
}

/// What a column gives to a unit type: a key, or one entry of a key's table.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Stat {
    pub key: &'static str,
    pub entry: Option<String>,
}

impl fmt::Display for Stat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.entry {
            Some(entry) => write!(f, "{}.{entry}", self.key),
            None => f.write_str(self.key),
        }
    }
}

/// The headings that a scenario's roster may have.
pub(super) struct Headings<'a> {
    keys: &'a [Declared],
    pub has_own_dice: bool,
    /// The headings that the scenario explains, as keywords, each with the heading that it stands for.
    mapped: Vec<(String, &'a str)>,
}

impl<'a> Headings<'a> {
    pub fn new(request: &'a RosterRequest<'_>) -> Result<Self, Problems> {
        let RosterRequest { keys, options, .. } = request;
        let mut headings = Self { keys, has_own_dice: request.has_own_dice, mapped: Vec::new() };
        let mut errors = Vec::<Problem>::new();
        for (heading, target, place) in &options.headings {
            if headings.usual_meaning(target) == Meaning::Unknown {
                let known = ["name", "notes"].into_iter().chain(keys.iter().map(|key| key.name));
                let fix = suggestion(target, known);
                errors.push(place.problem(format!("a unit type has no key `{target}`")).fix(fix));
            }
            headings.mapped.push((whole_heading(heading), target));
        }
        if errors.is_empty() { Ok(headings) } else { Err(Problems(errors)) }
    }

    pub fn meaning(&self, cell: &str) -> Meaning {
        match self.mapping(cell).map(|target| self.usual_meaning(target)) {
            Some(Meaning::Name { .. }) => Meaning::Name { rank: 0 },
            Some(meaning) => meaning,
            None => self.usual_meaning(cell),
        }
    }

    /// The stat that a heading stands for; `None` unless it means a key.
    pub fn stat(&self, cell: &str) -> Option<Stat> {
        stat_among(self.keys, self.mapping(cell).unwrap_or(cell))
    }

    pub fn is_table(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known.name == key && is_table(known))
    }

    pub fn is_multiplier(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known.name == key && known.is_multiplier)
    }

    pub fn is_text(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known.name == key && known.shape.is_text())
    }

    pub fn is_trait(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known.name == key && known.is_trait)
    }

    fn mapping(&self, cell: &str) -> Option<&'a str> {
        let mapped = |spelt: String| self.mapped.iter().find(|(heading, _)| *heading == spelt).map(|pair| pair.1);
        mapped(whole_heading(cell)).or_else(|| mapped(heading_keyword(cell)))
    }

    /// How many of these cells are keys, and one more for a name; `None` if they are no header. One that has a name
    /// but no key counts 0, so that it can be told which columns it lacks.
    pub fn count_in(&self, cells: &[&str]) -> Option<usize> {
        let meanings: Vec<_> = cells.iter().map(|cell| self.meaning(cell)).collect();
        let keys = meanings.iter().filter(|meaning| matches!(meaning, Meaning::Key(_))).count();
        let has_name = meanings.iter().any(|meaning| matches!(meaning, Meaning::Name { .. }));
        if keys > 0 {
            return Some(keys + usize::from(has_name));
        }
        (has_name && cells.len() > 1).then_some(0)
    }

    /// Whether these cells head every key that a unit type must have.
    pub fn are_complete(&self, cells: &[&str]) -> bool {
        self.required_keys().all(|key| cells.iter().any(|cell| self.meaning(cell) == Meaning::Key(key)))
    }

    /// The keys that an unknown heading may have been meant for.
    pub fn likely_keys(&self, cell: &str, has_attack: bool) -> impl Iterator<Item = &'static str> {
        let heading = heading_keyword(cell);
        let is_in_use = |key: &&Declared| !(is_table(key) || (self.has_own_dice && OF_HOUSE_DICE.contains(&key.name)));
        self.keys.iter().filter(is_in_use).map(|key| key.name).filter(move |key| {
            // A column such as `Action` or `Fraction` is the author's own.
            let is_slip = is_slip_for(&heading, key) && ![FACTION, LIMIT].contains(key);
            is_slip || (is_other_word(&heading, key) && !(has_attack && KIT.contains(key)))
        })
    }

    /// The heading that was probably meant by one such as `vs mounted` or `Bonus vs mounted`.
    pub fn likely_entry(&self, cell: &str) -> Option<String> {
        let words = format!("_{}", whole_heading(cell).replace(['.', '(', ')'], ""));
        let (before, tag) = words.split_once("_vs_")?;
        let key = if before.starts_with("_def") || before.starts_with("_save") { "defence_vs" } else { "attack_vs" };
        self.is_table(key).then(|| format!("{key}.{}", tag.trim_matches('_')))
    }

    pub fn is_mapped(&self, cell: &str) -> bool {
        self.mapping(cell).is_some()
    }

    /// The keys that the plainest roster has. There is at least one.
    pub fn basic_keys(&self) -> Vec<&'static str> {
        let basic = self.keys.iter().filter(|key| key.is_required || (key.name == ATTACK && !self.has_own_dice));
        let basic: Vec<_> = basic.map(|key| key.name).collect();
        if basic.is_empty() { vec![GEAR] } else { basic }
    }

    pub fn required_keys(&self) -> impl Iterator<Item = &'static str> {
        self.keys.iter().filter(|key| key.is_required).map(|key| key.name)
    }

    fn usual_meaning(&self, cell: &str) -> Meaning {
        let heading = heading_keyword(cell);
        if let Some(stat) = stat_among(self.keys, cell) {
            Meaning::Key(stat.key)
        } else if let Some(position) = NAME_HEADINGS.iter().position(|name| *name == heading) {
            Meaning::Name { rank: position + 1 }
        } else if is_note_heading(cell) {
            Meaning::Note
        } else {
            Meaning::Unknown
        }
    }
}

/// A heading as a keyword, with its brackets kept so that `Attack (melee)` and `Attack (ranged)` can be mapped apart.
fn whole_heading(cell: &str) -> String {
    keyword(&cell.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn is_table(key: &Declared) -> bool {
    matches!(key.shape, Shape::Named(_))
}

/// The stat among `keys` that `cell` heads. An entry of a table is headed `attack_vs.mounted`, `Attack vs. mounted` or
/// `Attack (vs mounted)`.
fn stat_among(keys: &[Declared], cell: &str) -> Option<Stat> {
    let heading = heading_keyword(cell);
    let entry_in = |text: &str| {
        let words = text.split(|c: char| c.is_whitespace() || "_-.:*()[]".contains(c)).filter(|word| !word.is_empty());
        let spelt = keyword(&words.collect::<Vec<_>>().join("_"));
        keys.iter().filter(|key| is_table(key)).find_map(|key| {
            let entry = spelt.strip_prefix(key.name)?.strip_prefix('_')?;
            Some(Stat { key: key.name, entry: Some(entry.to_owned()) })
        })
    };
    let whole_key = || keys.iter().find(|key| key.name == heading).map(|key| Stat { key: key.name, entry: None });
    // Brackets usually hold a unit of measure, so the heading is tried without them first.
    entry_in(&heading).or_else(|| entry_in(cell)).or_else(whole_key)
}
