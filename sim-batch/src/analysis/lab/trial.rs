//! Some battles of one variant of a scenario, and what an analysis keeps of each.

use std::ops::Range;

use sim_core::{Draft, Exact, Override, Problems, Purchase, Purpose, Scenario, SideIndex};

use crate::stats::score::half_points;

/// Some battles of one scenario.
#[derive(Clone)]
pub(in crate::analysis) struct Trial<'a> {
    /// What is being tried, for the rows and for errors.
    pub label: String,
    pub draft: &'a Draft,
    pub variation: Variation<'a>,
    pub purpose: Purpose,
    pub runs: Range<u64>,
}

/// How a trial's scenario is made from its draft.
#[derive(Clone)]
pub(in crate::analysis) enum Variation<'a> {
    Changes(Vec<Override>),
    Armies([Purchase<'a>; 2]),
    /// The changes, with one side's numbers multiplied by `factor`.
    Strength {
        changes: Vec<Override>,
        side: &'a str,
        factor: Exact,
    },
}

/// What an analysis keeps of a battle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::analysis) struct BattleResult {
    pub run: u64,
    pub winner: Option<SideIndex>,
    pub end: &'static str,
    pub steps: u32,
    pub lost: [u64; 2],
    /// The figure that the lab watches, in millionths; 0 if it watches none.
    pub watched: i64,
}

impl<'a> Trial<'a> {
    /// A trial of `draft` with some changes, and no runs yet.
    pub fn new(label: impl Into<String>, draft: &'a Draft, changes: Vec<Override>) -> Self {
        Self {
            label: label.into(),
            draft,
            variation: Variation::Changes(changes),
            purpose: Purpose::Battle,
            runs: 0..0,
        }
    }

    /// The scenario with no changes.
    pub fn unchanged(draft: &'a Draft) -> Self {
        Self::new("as it is", draft, Vec::new())
    }

    pub fn with_runs(self, runs: Range<u64>) -> Self {
        Self { runs, ..self }
    }

    pub fn compile(&self) -> Result<Scenario, Problems> {
        match &self.variation {
            Variation::Changes(changes) => self.draft.compile_variant(changes),
            Variation::Strength { changes, side, factor } => self.draft.compile_with_strength(changes, side, *factor),
            Variation::Armies(armies) => self.draft.compile_with_armies(*armies),
        }
    }
}

impl BattleResult {
    pub fn half_points(&self, side: SideIndex) -> u8 {
        half_points(self.winner, side)
    }

    pub fn with_sides_swapped(self) -> Self {
        Self { winner: self.winner.map(|side| 1 - side), lost: [self.lost[1], self.lost[0]], ..self }
    }
}
