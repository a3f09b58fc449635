//! What a figure chooses to do in its turn. The rules that apply a move, a blow or a shot are outside this folder.

mod hand_to_hand;
mod movement;
mod shooting;
mod siege;

use super::{Battle, Figure, Turn};
use crate::engine::event::{Observer, UnitId};
use crate::rules::miniature::kit::Role;

impl<O: Observer> Battle<'_, O> {
    pub(super) fn act(&mut self, id: UnitId) {
        let mut turn = self.begin_turn(id);
        if self.figure(id).is_hidden {
            if !self.is_time_to_spring(&turn) {
                return;
            }
            self.reveal(id);
            turn.is_from_ambush = true;
        }
        if !self.fight(&mut turn) && !self.besiege(&mut turn) {
            if self.keeps_out_of_the_way(id) {
                self.keep_away(&mut turn, i32::MAX);
                self.shoot(&turn);
            } else if !self.fight_from_afar(&mut turn) {
                self.close_in(&mut turn, true);
                if !self.fight(&mut turn) {
                    self.shoot(&turn);
                }
            }
        }
        self.end_turn(&turn);
    }

    /// House: civilians, the king and the unarmed seek no fight, nor does a commander while he has warriors left.
    fn keeps_out_of_the_way(&self, id: UnitId) -> bool {
        let figure = self.figure(id);
        let is_warrior = |other: &Figure<'_>| other.stats.role == Role::Warrior && other.is_armed();
        match figure.stats.role {
            Role::Civilian | Role::King => true,
            Role::Commander if self.active[figure.side].ids.iter().any(|&other| is_warrior(self.figure(other))) => true,
            Role::Commander | Role::Warrior => !figure.is_armed(),
        }
    }

    /// House: it lies still until it can reach or shoot an enemy whom it sees or hears.
    fn is_time_to_spring(&self, turn: &Turn) -> bool {
        let reach_mm = turn.move_mm + self.game.constants.reach_mm;
        let is_at_hand =
            self.best_enemy(turn.id, reach_mm, |_, enemy, _| self.notices(turn.start, enemy).then_some((0, ())));
        is_at_hand.is_some() || (self.figure(turn.id).stats.is_shooter() && self.best_shot(turn).is_some())
    }
}
