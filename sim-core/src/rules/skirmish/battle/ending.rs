//! When a battle is over, the prisoners that are then taken, and its outcome.

use super::columns::SideResult;
use super::{Battle, Figure};
use crate::engine::event::{Condition, Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::{BattleEnd, Outcome};
use crate::rules::miniature::kit::Role;

const KING_KILLED: &str = "king_killed";

impl<O: Observer> Battle<'_, O> {
    pub(super) fn check_start(&mut self) {
        let figures = [0, 1].map(|side| self.figures_left(side));
        for (side, army) in self.armies.iter_mut().enumerate() {
            army.breaking_point = self.game.sides[side].breaking_point(figures[side] as u32);
        }
        if figures.contains(&0) {
            let winner = figures.iter().position(|&left| left > 0);
            self.conclusion = Some(BattleEnd { winner, end: "destroyed" });
        }
    }

    /// Rulebook: if the commander or the king dies, the battle is lost.
    /// House: so it is with no figure left in the fight, or on losing the side's `break_at` share.
    pub(super) fn check_end(&mut self, fallen: UnitId) {
        let Figure { side, fate, stats, .. } = *self.figure(fallen);
        let end = match (fate, stats.role) {
            (Some(Fate::Killed), Role::Commander) => "commander_killed",
            (Some(Fate::Killed), Role::King) => KING_KILLED,
            _ if self.figures_left(side) == 0 => "destroyed",
            _ if self.armies[side].lost >= self.armies[side].breaking_point => "broken",
            _ => return,
        };
        self.conclusion = Some(BattleEnd::defeat_of(side, end));
    }

    /// At the end of a turn.
    pub(super) fn check_draw(&mut self) {
        let idle_turns = self.turn - self.last_action_turn.max(self.last_progress_turn);
        if idle_turns >= self.game.constants.stalemate_steps && !self.end_all_ambushes() {
            self.conclusion = Some(BattleEnd::draw("stalemate"));
        } else if self.turn == self.game.turns {
            self.conclusion = Some(BattleEnd::draw("timeout"));
        }
    }

    /// Takes the prisoners, and counts both sides.
    pub(super) fn outcome(&mut self, BattleEnd { winner, end }: BattleEnd) -> Outcome {
        let mut prisoners = [0; 2];
        if let Some(winner) = winner {
            prisoners[1 - winner] = self.take_prisoners(1 - winner, end);
        }
        for id in (0..self.figures.len() as u32).map(UnitId) {
            let is_left = self.figure(id).fate.is_none();
            let count = self.count_of(id);
            count.start += 1;
            count.left += u32::from(is_left);
        }
        let mut figures = Vec::new();
        for (index, prisoners) in prisoners.into_iter().enumerate() {
            let result = SideResult { index, all_figures: &self.figures, prisoners, constants: &self.game.constants };
            self.game.sides[index].ledger.write(&self.armies[index].counts, result.values(), &mut figures);
        }
        Outcome::new(winner, end, self.turn, self.unit_steps, figures)
    }

    /// Rulebook: if the king dies his troops flee or surrender. House: those within an enemy's
    /// reach surrender; and however the battle is lost, those who lie on the field are taken.
    fn take_prisoners(&mut self, loser: SideIndex, end: &str) -> u64 {
        if end == KING_KILLED {
            let is_cornered =
                |&id: &UnitId| self.best_enemy(id, self.game.constants.reach_mm, |_, _, _| Some((0, ()))).is_some();
            let cornered: Vec<_> = self.active[loser].ids.iter().copied().filter(is_cornered).collect();
            for id in cornered {
                self.put_out(id, Fate::Surrendered);
            }
        }
        self.lying.retain(|id| self.figures[id.index()].side == loser);
        for &unit in &self.lying {
            self.observer.see(Event::Became { unit, condition: Condition::Captured });
        }
        self.lying.len() as u64
    }
}
