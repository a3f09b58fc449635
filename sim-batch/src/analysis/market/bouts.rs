//! Single battles between bought armies, each on dice of its own.

use sim_core::{Lineup, Problems, Purpose, SideIndex};

use super::{BoughtArmy, Market, Site};
use crate::analysis::lab::Lab;
use crate::error::Error;
use crate::stats::score::half_points;

/// One battle between two armies, seen from the side of `own`.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Bout<'a> {
    pub site: Site<'a>,
    pub own: &'a BoughtArmy,
    pub enemy: &'a BoughtArmy,
    /// The side that `own` takes.
    pub side: SideIndex,
}

/// Plays bouts, and sees that no two have the same dice.
pub(in crate::analysis) struct Bouts<'a, 'l> {
    pub lab: &'a mut Lab<'l>,
    /// The number of bouts so far, which is the run number of the next.
    pub played: u64,
}

impl<'a> Bout<'a> {
    /// Each side's army; `None` for the side that was kept.
    pub fn armies(&self) -> [Option<&'a BoughtArmy>; 2] {
        let enemy = Some(self.enemy).filter(|enemy| !enemy.is_kept_side());
        if self.side == 0 { [Some(self.own), enemy] } else { [enemy, Some(self.own)] }
    }

    pub fn side_names(&self) -> &'a [String; 2] {
        self.site.size.arena.scenario().side_names()
    }

    /// Armies for which the site has no room meet on the field as it was written.
    pub fn line_up(&self) -> Result<Lineup<'a>, Problems> {
        let armies = self.armies().map(|army| army.map(|army| &army.units[..]));
        self.site.size.arena.line_up(armies).or_else(|_| self.site.field.as_written().size.arena.line_up(armies))
    }

    fn is_like(&self, other: &Self) -> bool {
        std::ptr::eq(self.site.size, other.site.size) && self.armies() == other.armies()
    }

    fn label(&self, market: &Market) -> String {
        let (names, armies) = (self.side_names(), self.armies());
        let [first, second] = [0, 1].map(|side| armies[side].map_or(names[side].clone(), |army| market.in_words(army)));
        format!("{first} against {second}")
    }
}

impl Bouts<'_, '_> {
    /// Plays each bout once, and gives its own army 2 for a win and 1 for a draw; `None` if the field has no room for
    /// the two armies.
    pub fn play(&mut self, market: &Market, bouts: &[Bout<'_>], purpose: Purpose) -> Result<Vec<Option<u8>>, Error> {
        let first_run = self.played;
        self.played += bouts.len() as u64;
        let seed = self.lab.seed;
        self.lab.play_singly(bouts.len(), |last: &mut Option<(usize, Option<Lineup<'_>>)>, index, rows| {
            let bout = &bouts[index];
            // Drawing up small armies takes as long as their battle, so a run of like bouts does it once.
            last.take_if(|(earlier, _)| !bouts[*earlier].is_like(bout));
            let lineup = last.get_or_insert_with(|| (index, bout.line_up().ok())).1.as_ref()?;
            let run = first_run + index as u64;
            let outcome = lineup.play(purpose, seed, run)?;
            if let Some((rows, extra)) = rows {
                let scenario = bout.site.size.arena.scenario();
                let format = extra.row_format(&bout.label(market), purpose, scenario, lineup.columns(), seed);
                format.write(rows, run, &outcome);
            }
            let half_points = half_points(outcome.winner, bout.side);
            Some((outcome, half_points))
        })
    }
}
