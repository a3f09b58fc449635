//! What one man does while his army marches, and what its followers do. All of it is house rules.

use super::army::LineMove;
use super::{Battle, Figure, Turn};
use crate::engine::event::Observer;
use crate::rules::miniature::kit::Role;
use crate::rules::skirmish::command::arm::Arm;
use crate::rules::skirmish::command::plan::WHOLE;
use crate::rules::skirmish::command::stance::Stance;

impl<O: Observer> Battle<'_, O> {
    /// While the army marches, a man keeps his station, and leaves it only for an enemy who comes up to the line.
    pub(super) fn march(&mut self, turn: &mut Turn, march: LineMove) {
        let figure = self.figure(turn.id);
        let is_standing = self.postures[figure.side].stance == Stance::Stand;
        if figure.arm == Arm::Shooters {
            if !self.is_nimble(figure) && self.has_useful_shot(turn) {
                self.try_shoot(turn);
                return;
            }
            if (march.guard_line.is_some() || (march.is_halted && is_standing)) && self.try_fight_from_afar(turn) {
                return;
            }
        } else if figure.body.light_wounds > 0 && self.try_shoot(turn) {
            return;
        } else if let Some(guard_line) = march.guard_line {
            let forward = self.game.sides[self.figure(turn.id).side].edge.forward();
            if self.try_move_to_strike(turn, |enemy| enemy.at.y * forward <= guard_line) && self.try_fight(turn) {
                return;
            }
        }
        self.keep_station(turn, march);
        self.attack_after_move(turn);
    }

    /// The turn of one who leads no attack. He keeps away from the enemy. But a commander follows the line, and if the
    /// army needs him he joins its fight.
    pub(super) fn follow(&mut self, turn: &mut Turn, march: Option<LineMove>) {
        let figure = self.figure(turn.id);
        let mut safe_mm = i32::MAX;
        if figure.stats.role == Role::Commander {
            let side = figure.side;
            let is_unhurt = figure.body.light_wounds == 0;
            self.postures[side].needs_commander |= self.is_behind_without(figure);
            if is_unhurt && self.postures[side].needs_commander && self.is_battle_joined(side) {
                self.close_in(turn, true);
                return self.attack_after_move(turn);
            }
            if let Some(march) = march.filter(|march| march.guard_line.is_none()) {
                self.keep_station(turn, march);
            }
            safe_mm = self.game.longest_move_mm + self.game.constants.melee.measures.step_mm;
        }
        self.keep_away(turn, safe_mm);
        self.try_shoot(turn);
    }

    /// A commander's death loses the battle, so he fights only once his army would be clearly behind without him.
    fn is_behind_without(&self, commander: &Figure<'_>) -> bool {
        let [ours, theirs] = [(commander.side, commander.worth), (1 - commander.side, 0)].map(|(side, absent)| {
            let army = &self.armies[side];
            WHOLE * (i64::from(army.lost) + i64::from(absent)) / i64::from(army.entered.max(1))
        });
        ours > theirs + self.plans[commander.side].commanders_reserve
    }
}
