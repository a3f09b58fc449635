//! What a blow or a shot does. All of it is house rules.

use super::{Battle, Unit};
use crate::engine::dice::Chance;
use crate::engine::event::{Attack, Condition, Event, Fate, Observer, UnitId};
use crate::rules::dma::space::grid::Cell;

impl<O: Observer> Battle<'_, O> {
    /// A hit takes one of the target's `hits`, and the dead leave at once.
    #[inline]
    pub(super) fn resolve(&mut self, id: UnitId, target_cell: Cell, attack: Attack) {
        let Unit { troop, cell, is_unfed, .. } = self.units[id.index()];
        let target = self.crowd.occupant(target_cell);
        let strength = if attack == Attack::Blow { troop.stats.melee_attack } else { troop.stats.attack };
        let levels_above = self.field.height(cell) - self.field.height(target_cell);
        let victim = &mut self.units[target.index()];
        let chance = self.game.constants.hit_chance(strength, victim.troop.stats.defence, levels_above);
        let (wins, total) = if is_unfed { self.game.constants.weakened(chance) } else { chance };
        self.last_action_step = self.step;
        if !self.miniatures.is_empty() {
            return match attack {
                Attack::Blow | Attack::Charge => self.exchange_blows(id, target, levels_above),
                _ => self.loose_missile(id, target, Chance::of_ratio((wins, total))),
            };
        }
        let hit = self.dice.chance(wins, total);
        victim.hits -= u32::from(hit);
        self.observer.see(Event::Attacked { unit: id, target, attack, hit, place: None });
        if victim.hits == 0 {
            self.defeat(id, target, Fate::Killed);
        } else if hit && victim.hits + 1 == victim.troop.stats.hits {
            self.observer.see(Event::Became { unit: target, condition: Condition::Wounded });
        }
    }

    pub(super) fn defeat(&mut self, winner: UnitId, loser: UnitId, fate: Fate) {
        let troop = self.units[winner.index()].troop;
        self.armies[troop.side].counts[troop.ledger_line].kills += 1;
        self.leave(loser, fate);
    }
}
