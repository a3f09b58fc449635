//! Telling a loss that the battle decided from one that only repeats its side's `break_at`.

use sim_core::{Exact, Fact, Outcome, Path, Scenario, SideIndex};

use crate::stats::distributions::SideFigures;

/// A side's loss counts as its breaking point if the two differ by at most this share of its strength, or by one unit.
const OVERSHOOT: f64 = 0.05;

/// Where each side of a scenario breaks.
pub(crate) struct BreakingPoints {
    figures: SideFigures,
    sides: [BreakingPoint; 2],
}

struct BreakingPoint {
    /// The side's `break_at`, as the scenario gives it.
    written: Option<Exact>,
    /// The position of `break_at` among the uncertain values, if it is one of them.
    drawn: Option<usize>,
    /// The column of the units that were lost before the battle.
    march_lost: Option<usize>,
    /// The column of the units that took no part in the battle.
    excluded: Option<usize>,
}

impl BreakingPoints {
    pub fn new(scenario: &Scenario) -> Self {
        let briefing = scenario.briefing();
        let side = |side: SideIndex| {
            let path = Path::of(&["sides", &scenario.side_names()[side], "break_at"]);
            let column = |name| scenario.columns().iter().position(|own| own.side == side && own.measure == name);
            BreakingPoint {
                written: match briefing.sides[side].facts.get("break_at") {
                    Some(&Fact::Number(share)) => Some(share),
                    _ => None,
                },
                drawn: scenario.uncertain().iter().position(|value| value.path == path),
                march_lost: column("march_lost"),
                excluded: column("excluded"),
            }
        };
        Self { figures: SideFigures::find(scenario.columns()), sides: [0, 1].map(side) }
    }

    /// For each side, whether it lost the battle with just the loss that breaks it.
    pub fn echoes(&self, outcome: &Outcome) -> [bool; 2] {
        // An army that ran was not decided by its breaking point, however many the pursuit then took.
        let has_run = outcome.end == "routed";
        [0, 1].map(|side| !has_run && outcome.winner == Some(1 - side) && self.is_at_breaking_point(side, outcome))
    }

    fn is_at_breaking_point(&self, index: SideIndex, outcome: &Outcome) -> bool {
        let side = &self.sides[index];
        let Some(share) = side.drawn.map(|value| outcome.drawn[value]).or(side.written) else { return false };
        let figure = |column: Option<usize>| column.map_or(0.0, |column| outcome.figures[column] as f64);
        let strength = figure(Some(self.figures.start[index])) - figure(side.march_lost) - figure(side.excluded);
        let lost = figure(Some(self.figures.lost[index])) - figure(side.march_lost);
        lost > 0.0 && (lost - share.to_f64() * strength).abs() <= (OVERSHOOT * strength).max(1.0)
    }
}
