//! All that is needed, besides its events, to tell or draw a battle.

use crate::engine::event::SideIndex;
use crate::engine::ground::Ground;
use crate::engine::outcome::Outcome;

/// The names and the ground of a scenario, free of its rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    /// The scenario's name.
    pub name: String,
    /// The name of the scenario's rule set.
    pub rules: String,
    /// The sides, in the order written.
    pub side_names: [String; 2],
    /// Each side's groups, in the order written.
    pub group_names: [Vec<String>; 2],
    /// The unit types, in the order by which events number them.
    pub unit_types: Vec<TypeCard>,
    /// The ground before the battle.
    pub ground: Ground,
}

/// A unit type as an account or the viewer describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeCard {
    /// The unit type's name.
    pub name: String,
    /// Whether each side has a group of this type.
    pub is_fielded: [bool; 2],
    /// The stats that are worth reading: each a key, and the value in words.
    pub facts: Vec<[String; 2]>,
}

/// How a battle ended, free of its rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The winning side; `None` for a draw.
    pub winner: Option<SideIndex>,
    /// Why the battle ended, in one word.
    pub end: String,
    /// Steps played.
    pub steps: u32,
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        Self { winner: outcome.winner, end: outcome.end.to_owned(), steps: outcome.steps }
    }
}
