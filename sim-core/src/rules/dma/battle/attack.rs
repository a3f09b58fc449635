//! Blows and shots. All of it is house rules.

use super::{Battle, Unit};
use crate::engine::dice::Chance;
use crate::engine::event::{Attack, Condition, Event, Fate, Observer, UnitId};
use crate::rules::dma::setup::troops::{Quarry, Troop};
use crate::rules::dma::space::grid::{Cell, Ways};

impl<O: Observer> Battle<'_, O> {
    /// Strikes one of the `adjacent` enemies, or else shoots. False if it can hurt nobody from here.
    #[inline(never)]
    pub(super) fn attack(&mut self, id: UnitId, adjacent: Ways) -> bool {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let strikable = troop.strikable.map_or(adjacent, |quarry| adjacent & self.boards[quarry].around(cell));
        if !strikable.is_empty() && troop.stats.melee_attack > 0 {
            let prey = troop.prey.map_or(Ways::NONE, |prey| self.boards[prey].around(cell));
            let way = strikable.preferring(prey).draw(&mut self.dice).expect("an enemy is adjacent");
            self.units[id.index()].is_flanking = false;
            self.resolve(id, self.field.grid.step(cell, way), Attack::Blow);
            return true;
        }
        troop.stats.shoots() && self.shoot(id, adjacent)
    }

    /// Whether a unit on `cell` could attack one of `quarry`.
    #[inline]
    pub(super) fn is_in_reach(&self, troop: &Troop, cell: Cell, quarry: Quarry) -> bool {
        if troop.stats.shoots() {
            self.boards[quarry].has_any_within(troop.stats.range as i32, self.field.grid.position(cell))
        } else {
            troop.stats.melee_attack > 0 && !(self.boards[quarry].around(cell) & self.field.links(cell)).is_empty()
        }
    }

    /// Shoots the nearest enemy in range, over units and walls; a hunter looks for its prey first.
    /// Any `adjacent` enemies are ones that it cannot strike, and it looks past them.
    #[inline(never)]
    fn shoot(&mut self, id: UnitId, adjacent: Ways) -> bool {
        let troop = self.units[id.index()].troop;
        let prey = troop.prey.and_then(|prey| self.aim(id, prey, adjacent));
        let target = prey.or_else(|| self.aim(id, 1 - troop.side, adjacent));
        target.map(|target| self.resolve(id, target, Attack::Shot)).is_some()
    }

    /// One of the nearest of `quarry` that the unit can shoot, drawn by lot.
    #[inline(always)]
    fn aim(&mut self, id: UnitId, quarry: Quarry, adjacent: Ways) -> Option<Cell> {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let grid = self.field.grid;
        let (from, range) = (grid.position(cell), troop.stats.range as i32);
        if adjacent.is_empty() && self.miniatures.is_empty() {
            self.boards[quarry].find_nearest(from, range, &mut self.cells);
        } else {
            let mut found = std::mem::take(&mut self.cells);
            let is_apart = |target| !adjacent.into_iter().any(|way| grid.step(cell, way) == target);
            let can_shoot = |target| is_apart(target) && self.can_pierce(id, target);
            self.boards[quarry].find_nearest_where(from, range, can_shoot, &mut found);
            self.cells = found;
        }
        self.dice.pick(&self.cells)
    }

    /// A hit takes one of the target's `hits`, and the dead leave at once.
    #[inline]
    fn resolve(&mut self, id: UnitId, target_cell: Cell, attack: Attack) {
        let Unit { troop, cell, is_unfed, .. } = self.units[id.index()];
        let target = self.crowd.occupant(target_cell);
        let strength = if attack == Attack::Blow { troop.stats.melee_attack } else { troop.stats.attack };
        let levels_above = self.field.height(cell) - self.field.height(target_cell);
        let victim = &mut self.units[target.index()];
        let chance = self.game.constants.hit_chance(strength, victim.troop.stats.defence, levels_above);
        let (wins, total) = if is_unfed { self.game.constants.weakened(chance) } else { chance };
        self.last_action_step = self.step;
        match attack {
            _ if self.miniatures.is_empty() => {}
            Attack::Blow | Attack::Charge => return self.exchange_blows(id, target, levels_above),
            _ => return self.loose_missile(id, target, Chance::of_ratio((wins, total))),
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
