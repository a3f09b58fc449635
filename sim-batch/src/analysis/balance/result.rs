//! What `balance` found.

use indexmap::IndexMap;
use serde::Serialize;

use crate::analysis::armies::Armies;
use crate::analysis::lab::{TableBuilder, Tabular};
use crate::files::cells::Cell;
use crate::stats::score::Score;

/// The changes that make a game even, or come nearest to it.
#[derive(Clone, Debug, Serialize)]
pub struct Balanced {
    /// Whether a fresh search found every faction's score within its band, and no unit type that should be used unwanted.
    pub balanced: bool,
    /// Whether that search found each score so far inside the target that its 95% interval is inside too.
    pub sure: bool,
    /// Every budget at which the target is to hold.
    pub budgets: Vec<f64>,
    /// New costs are multiples of this.
    pub step: f64,
    /// Each unit type's costs.
    pub units: IndexMap<String, NewCost>,
    /// Each value that could be tuned, by its path.
    pub tuned: IndexMap<String, NewValue>,
    /// Every change, as `PATH=VALUE`.
    pub set: Vec<String>,
    /// The best armies at the first budget, before and after.
    #[serde(flatten)]
    pub first: BeforeAndAfter,
    /// The same at each further budget.
    pub other_budgets: Vec<BeforeAndAfter>,
    /// What still misses the target, the worst first.
    pub obstacles: Vec<Obstacle>,
    /// What would help, by the forecast. No battle has confirmed it.
    pub helps: Vec<Help>,
}

/// The best armies at one budget.
#[derive(Clone, Debug, Serialize)]
pub struct BeforeAndAfter {
    /// In the game as it was written.
    pub before: Armies,
    /// With the changes, from a search that knew nothing of the battles by which they were chosen.
    pub after: Armies,
}

/// One unit type's costs.
#[derive(Clone, Debug, Serialize)]
pub struct NewCost {
    /// The cost in the scenario.
    pub cost: f64,
    /// The cost with the changes.
    pub new_cost: f64,
}

/// One tuned value; `None` where it has no value.
#[derive(Clone, Debug, Serialize)]
pub struct NewValue {
    /// The value in the scenario.
    pub value: Option<f64>,
    /// The value with the changes.
    pub new_value: Option<f64>,
}

/// A score that misses the target.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Obstacle {
    /// One faction does too well against another.
    Matchup {
        /// What each army costs.
        budget: f64,
        /// The faction that does too well.
        faction: String,
        /// The faction that it plays.
        opponent: String,
        /// The score of `faction`.
        score: Score,
        /// The band in which that should lie.
        band: [f64; 2],
        /// The unit type on which `faction` spends most.
        mainstay: String,
    },
    /// A faction's score is in its band, but its interval reaches so far outside that it tells nothing.
    Doubt {
        /// What each army costs.
        budget: f64,
        /// The faction whose score it is.
        faction: String,
        /// The faction that it plays.
        opponent: String,
        /// The score of `faction`.
        score: Score,
    },
    /// No good army has a unit type.
    Unit {
        /// What each army costs.
        budget: f64,
        /// The unit type.
        unit: String,
        /// The score of the best army that is built on it; `None` if no legal army has it.
        score: Option<Score>,
        /// The least score of a good army.
        good_score: f64,
    },
}

/// Something that would let the target be met.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Help {
    /// A longer search: there seem to be such costs, and this one did not confirm any.
    MoreRuns,
    /// Costs in smaller steps.
    FinerScale {
        /// The step.
        step: f64,
    },
    /// Letting the costs that were kept change too.
    KeptCosts,
    /// A limit on a unit type.
    Limit {
        /// The unit type.
        unit: String,
        /// The limit, as a roster writes it.
        limit: &'static str,
    },
    /// A change to a stat, since nothing else was found to help.
    Stat {
        /// The unit type that stands in the way.
        unit: String,
        /// A stat of it with a range, as `PATH=LEAST..MOST`; `None` if it has none that suits.
        tune: Option<String>,
    },
}

impl Obstacle {
    /// How far the score lies outside the target.
    pub fn gap(&self) -> f64 {
        match self {
            Self::Matchup { score, band, .. } => score.score - band[1],
            Self::Doubt { score, .. } => score.margin(),
            Self::Unit { score, good_score, .. } => good_score - score.map_or(0.0, |score| score.score),
        }
    }

    /// The unit type that does too well, or too badly, if one is known to.
    pub fn unit(&self) -> Option<&str> {
        match self {
            Self::Matchup { mainstay: unit, .. } | Self::Unit { unit, .. } => Some(unit),
            Self::Doubt { .. } => None,
        }
    }

    /// Whether it is a matter of two factions.
    pub fn is_matchup(&self) -> bool {
        !matches!(self, Self::Unit { .. })
    }
}

impl Tabular for Balanced {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let BeforeAndAfter { before, after } = &self.first;
        TableBuilder::new(&self.units)
            .column("unit", |(name, _)| name.as_str())
            .column("cost", |(_, costs)| costs.cost)
            .column("new_cost", |(_, costs)| costs.new_cost)
            .column("status_before", |(name, _)| before.units[name].status.name())
            .column("status_after", |(name, _)| after.units[name].status.name())
            .column("score_before", |(name, _)| before.units[name].best.map(|best| best.score))
            .column("score_after", |(name, _)| after.units[name].best.map(|best| best.score))
            .finish()
    }
}
