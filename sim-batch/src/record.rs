//! Where the historical record falls among the simulated battles.

use serde::Serialize;
use sim_core::Record;

use crate::profile::DRAW;
use crate::{Histogram, Rate, Results};

/// A run against the record of the real battle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AgainstRecord {
    /// The men that each unit or figure stands for.
    pub men_per_unit: u32,
    /// The recorded winner's name, or `draw`.
    pub winner: String,
    /// The battles that ended so.
    pub same_winner: Rate,
    /// One for each recorded range.
    pub figures: Vec<Placing>,
}

/// One recorded range, in men, beside the simulated figures.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Placing {
    /// The column, such as `french_lost`.
    pub column: String,
    /// The least and the most that the sources give.
    pub recorded: [u32; 2],
    /// The simulated median.
    pub median: u64,
    /// The simulated 5th and 95th percentiles.
    pub middle: [u64; 2],
    /// The battles with fewer than the record.
    pub below: Rate,
    /// Those within it, to the nearest unit.
    pub within: Rate,
    /// Those with more.
    pub above: Rate,
}

impl Placing {
    /// Whether the record reaches into the middle nine tenths of the battles.
    pub fn is_plausible(&self) -> bool {
        self.below.rate.max(self.above.rate) <= 0.95
    }
}

impl Results {
    /// At the first point; `None` if the scenario has no `[history]`.
    pub fn against_record(&self) -> Option<AgainstRecord> {
        let (scenario, runs) = (self.job().scenario(), self.outcomes().iter().sum());
        let (history, scale) = (scenario.history()?, u64::from(scenario.scale().men));
        let place = |(record, units): (&Record, Histogram)| {
            let histogram: Histogram = units.counts().map(|(units, count)| (units * scale, count)).collect();
            let [least, most] = [record.men.start(), record.men.end()].map(|&men| 2 * u64::from(men));
            let share = |is_so: &dyn Fn(u64) -> bool| {
                histogram.counts().filter(|&(men, _)| is_so(2 * men)).map(|(_, count)| count).sum()
            };
            let (below, above) = (share(&|men| men + scale < least), share(&|men| men > most + scale));
            Placing {
                column: scenario.columns()[record.column].name.clone(),
                recorded: [*record.men.start(), *record.men.end()],
                median: histogram.median(),
                middle: [5, 95].map(|percent| histogram.percentile(percent)),
                below: Rate::new(below, runs),
                within: Rate::new(runs - below - above, runs),
                above: Rate::new(above, runs),
            }
        };
        Some(AgainstRecord {
            men_per_unit: scenario.scale().men,
            winner: history.winner.map_or("draw", |side| &scenario.side_names()[side]).to_owned(),
            same_winner: Rate::new(self.outcomes()[history.winner.unwrap_or(DRAW)], runs),
            figures: history.records.iter().zip(self.profile.recorded()).map(place).collect(),
        })
    }
}
