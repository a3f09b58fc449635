//! Single battles between bought armies, each on dice of its own.

use sim_core::{Arena, Lineup, Problems, Purpose, SideIndex};

use super::{BoughtArmy, Market};
use crate::analysis::lab::Lab;
use crate::error::Error;
use crate::stats::distributions::SideFigures;
use crate::stats::score::half_points;

/// One battle between two armies, seen from the side of `own`.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Bout<'a> {
    pub arena: &'a Arena,
    pub own: &'a BoughtArmy,
    /// `None` stands for the side that the arena has kept as it was written.
    pub enemy: Option<&'a BoughtArmy>,
    /// The side that `own` takes.
    pub side: SideIndex,
}

/// How a bout went for its own army.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct BoutResult {
    /// 2 for a win, 1 for a draw.
    pub half_points: u8,
    /// The share of the enemy's army that was lost, less the share of its own.
    pub margin: f64,
}

/// Plays bouts, and sees that no two have the same dice.
pub(in crate::analysis) struct Bouts<'a, 'l> {
    pub lab: &'a mut Lab<'l>,
    /// The number of bouts so far, which is the run number of the next.
    pub played: u64,
}

impl<'a> Bout<'a> {
    fn armies(&self) -> [Option<&'a BoughtArmy>; 2] {
        if self.side == 0 { [Some(self.own), self.enemy] } else { [self.enemy, Some(self.own)] }
    }

    pub fn line_up(&self) -> Result<Lineup<'a>, Problems> {
        self.arena.line_up(self.armies().map(|army| army.map(|army| &army.units[..])))
    }

    fn label(&self, market: &Market) -> String {
        let names = self.arena.scenario().side_names();
        let armies = self.armies();
        let [first, second] = [0, 1].map(|side| armies[side].map_or(names[side].clone(), |army| market.in_words(army)));
        format!("{first} against {second}")
    }
}

impl<'a, 'l> Bouts<'a, 'l> {
    /// Plays each bout once. A result is `None` if the field has no room for the two armies.
    pub fn play(
        &mut self,
        market: &Market,
        bouts: &[Bout<'_>],
        purpose: Purpose,
    ) -> Result<Vec<Option<BoutResult>>, Error> {
        let first_run = self.played;
        self.played += bouts.len() as u64;
        let seed = self.lab.seed;
        self.lab.play_singly(bouts.len(), |index, rows| {
            let bout = &bouts[index];
            let lineup = bout.line_up().ok()?;
            let run = first_run + index as u64;
            let outcome = lineup.play(purpose, seed, run)?;
            let figures = SideFigures::find(lineup.columns());
            if let Some((rows, extra)) = rows {
                let format =
                    extra.row_format(&bout.label(market), purpose, bout.arena.scenario(), lineup.columns(), seed);
                format.write(rows, run, &outcome);
            }
            let share_lost = |side: usize| {
                outcome.figures[figures.lost[side]] as f64 / outcome.figures[figures.start[side]].max(1) as f64
            };
            let result = BoutResult {
                half_points: half_points(outcome.winner, bout.side),
                margin: share_lost(1 - bout.side) - share_lost(bout.side),
            };
            Some((outcome, result))
        })
    }
}
