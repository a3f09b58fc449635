//! All that is needed, besides its events, to tell or draw a battle.

use crate::engine::event::SideIndex;
use crate::engine::ground::Ground;
use crate::engine::outcome::Outcome;

/// The names and the ground of a scenario, free of its rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    /// The scenario's name.
    pub name: String,
    /// Its rule set's name.
    pub rules: String,
    /// The sides, in the order written.
    pub side_names: [String; 2],
    /// Each side's groups, in the order written.
    pub group_names: [Vec<String>; 2],
    /// In the order by which events number them.
    pub unit_types: Vec<TypeCard>,
    /// The ground before the battle.
    pub ground: Ground,
}

/// A unit type, described.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeCard {
    /// Its name.
    pub name: String,
    /// Whether each side has a group of it.
    pub is_fielded: [bool; 2],
    /// Its stats that are worth reading: each a key, and the value in words.
    pub facts: Vec<[String; 2]>,
}

/// How a battle ended, free of its rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// `None` for a draw.
    pub winner: Option<SideIndex>,
    /// Why, in one word.
    pub end: String,
    /// Steps played.
    pub steps: u32,
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        Self { winner: outcome.winner, end: outcome.end.to_owned(), steps: outcome.steps }
    }
}
