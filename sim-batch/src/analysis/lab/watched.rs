//! The one column of the results that an analysis follows, besides the winner and the losses.

use sim_core::{Outcome, Scenario};

use crate::files::rows::FigureSource;

/// A watched figure is counted in millionths, since it may be a cost with a fraction.
pub(in crate::analysis) const WATCHED_PARTS: u64 = 1_000_000;

/// Where a column's figure is in the outcomes of one scenario.
#[derive(Clone, Copy)]
pub(super) enum Watched {
    Steps,
    UnitSteps,
    Figure(FigureSource),
}

impl Watched {
    const OF_EVERY_BATTLE: [(&str, Self); 2] = [("steps", Self::Steps), ("unit_steps", Self::UnitSteps)];

    /// The columns that can be watched.
    pub fn names(scenario: &Scenario) -> impl Iterator<Item = &str> {
        let own = scenario.columns().iter().map(|column| column.name.as_str());
        Self::OF_EVERY_BATTLE.into_iter().map(|(name, _)| name).chain(own)
    }

    pub fn find(scenario: &Scenario, name: &str) -> Option<Self> {
        let common = Self::OF_EVERY_BATTLE.into_iter().find(|(own, _)| *own == name).map(|(_, watched)| watched);
        common.or_else(|| FigureSource::find(scenario.columns(), name).map(Self::Figure))
    }

    /// The column's figure in one outcome, in [`WATCHED_PARTS`].
    pub fn figure(self, outcome: &Outcome) -> i64 {
        let (figure, denominator) = match self {
            Self::Steps => (outcome.steps.into(), 1),
            Self::UnitSteps => (outcome.unit_steps, 1),
            Self::Figure(FigureSource { index, denominator }) => (outcome.figures[index], denominator),
        };
        (u128::from(figure) * u128::from(WATCHED_PARTS) / u128::from(denominator)) as i64
    }
}
