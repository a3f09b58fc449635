//! What a figure chooses to do in its turn. The rules that apply a move, a blow or a shot are outside this folder.
//!
//! A method named `try_…` returns whether the figure did it, so that the caller can fall back on something else.

mod army;
mod concert;
mod hand_to_hand;
mod marks;
mod movement;
mod overview;
mod routes;
mod shooting;
mod siege;
mod stances;

pub(super) use self::army::Posture;
pub(super) use self::routes::Route;
use super::{Battle, Figure, Turn};
use crate::engine::event::{Observer, UnitId};
use crate::rules::miniature::kit::Role;
use crate::scenario::algorithm::Algorithm;
use crate::scenario::plan::Order;

/// How many opponents a figure tries, in search of one with room beside him.
const OPPONENTS_TRIED: usize = 3;

impl<O: Observer> Battle<'_, O> {
    const ADVANCE: Order<Algorithm> = Order::Follow(Algorithm::Advance);

    pub(super) fn act(&mut self, id: UnitId) {
        let mut turn = self.begin_turn(id);
        if self.figure(id).is_hidden {
            if !self.is_time_to_spring(&turn) {
                return;
            }
            self.reveal(id);
            turn.is_from_ambush = true;
        }
        match self.group_of(self.figure(id)).order {
            Order::Follow(Algorithm::Advance | Algorithm::Hold) => self.seek_battle(&mut turn),
            Order::Follow(Algorithm::Defend) => self.defend(&mut turn),
            Order::Go(_) => {
                self.defend(&mut turn);
                self.check_arrival(&turn);
            }
            Order::Withdraw => self.withdraw(&mut turn),
            Order::Feign => self.feign(&mut turn),
        }
        self.end_turn(&turn);
    }

    /// Plays the turn of a figure that advances. One that holds or waits comes here too, with a move of 0.
    fn seek_battle(&mut self, turn: &mut Turn) {
        if self.try_fight(turn) || self.try_besiege(turn) {
            return;
        }
        let figure = self.figure(turn.id);
        let march = self.postures[figure.side].march.filter(|_| figure.keeps_the_line);
        if self.keeps_out_of_the_way(turn.id) {
            return self.follow(turn, march);
        }
        if let Some(march) = march {
            self.march(turn, march);
        } else if !self.try_fight_from_afar(turn) {
            self.close_in(turn, true);
            self.attack_after_move(turn);
        }
        if self.figure(turn.id).at != turn.start && !turn.has_given_ground {
            self.group_mut(turn.id).last_advance_turn = Some(self.turn);
        }
    }

    /// Strikes or shoots at the end of the move of a figure that had nobody to strike at its start.
    fn attack_after_move(&mut self, turn: &mut Turn) {
        let Figure { at, fate, .. } = *self.figure(turn.id);
        if fate.is_none() && (at == turn.start || !self.try_fight(turn)) {
            self.try_shoot(turn);
        }
    }

    /// House: civilians, the king and the unarmed lead no attack, nor does a commander while he has warriors left.
    fn keeps_out_of_the_way(&self, id: UnitId) -> bool {
        let figure = self.figure(id);
        let is_warrior = |other: &Figure<'_>| other.stats.role == Role::Warrior && other.is_armed();
        match figure.stats.role {
            Role::Civilian | Role::King => true,
            Role::Commander if self.active[figure.side].ids.iter().any(|&other| is_warrior(self.figure(other))) => true,
            Role::Commander | Role::Warrior => !figure.is_armed(),
        }
    }

    /// House: a figure in ambush lies still until it can reach or shoot an enemy whom it sees or hears.
    fn is_time_to_spring(&self, turn: &Turn) -> bool {
        let reach_mm = turn.move_mm + self.game.constants.reach_mm;
        let is_at_hand =
            self.choose_enemy(turn.id, reach_mm, |_, enemy, _| self.notices(turn.start, enemy).then_some((0, ())));
        is_at_hand.is_some() || (self.figure(turn.id).missile.is_some() && self.best_shot(turn).is_some())
    }
}
