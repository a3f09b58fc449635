//! A scenario described for people: every value resolved, before any die is rolled.

use indexmap::IndexMap;
use serde::Serialize;

use crate::document::fact::Facts;
use crate::engine::event::SideIndex;
use crate::engine::ground::Position;

/// The field, the unit types and the two sides.
#[derive(Clone, Debug, Serialize)]
pub struct Briefing {
    /// The field's keys.
    pub field: Facts,
    /// Every unit type's stats.
    pub units: IndexMap<String, Facts>,
    /// The sides, in the order written.
    pub sides: IndexMap<String, SideBriefing>,
    /// Where units stand at the start, with every budget rounded up and no losses on the way.
    #[serde(skip)]
    pub deployment: Vec<Placement>,
}

/// One side's keys and groups.
#[derive(Clone, Debug, Serialize)]
pub struct SideBriefing {
    /// The side's own keys.
    #[serde(flatten)]
    pub facts: Facts,
    /// Each group's keys.
    pub groups: IndexMap<String, Facts>,
}

/// One unit's starting place.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The unit's side.
    pub side: SideIndex,
    /// An index into [`Briefing::units`].
    pub unit_type: usize,
    /// The unit's place on the field.
    pub at: Position,
}
