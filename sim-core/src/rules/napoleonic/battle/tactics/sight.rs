//! Which enemy a unit attends to.

use super::Battle;
use crate::engine::event::Observer;
use crate::engine::point::Point;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::battle::unit::Unit;

/// What a unit sees of the enemy that concerns it most.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub(super) enemy: usize,
    /// The nearest part of the enemy.
    pub(super) at: Point,
    pub(super) gap_mm: i32,
    /// Whether the unit is free to go toward the enemy.
    pub(super) may_advance: bool,
    /// How near to the enemy the unit's army lets it go in this turn.
    pub(super) least_gap_mm: i32,
}

impl<O: Observer> Battle<'_, O> {
    pub(super) fn sight(&mut self, id: usize) -> Option<Sighting> {
        let enemy = self.choose_opponent(id)?;
        let sighting = self.sighting_of(id, enemy);
        // With its old enemy beaten, a march on the next is progress, however far off he is.
        let has_won = self.units[id].opponent.is_some_and(|old| !self.units[old].is_fighting());
        let unit = &mut self.units[id];
        unit.opponent = Some(enemy);
        if sighting.gap_mm < unit.closest_mm || has_won {
            unit.closest_mm = sighting.gap_mm;
            self.last_progress = self.turn;
        }
        Some(sighting)
    }

    fn sighting_of(&self, id: usize, enemy: usize) -> Sighting {
        let unit = &self.units[id];
        let base = &self.units[enemy].base;
        let at = base.nearest_to(unit.base.centre);
        let own = unit.base.nearest_to(at);
        let gap_mm = (base.nearest_to(own) - own).length();
        let is_held_back = self.is_in_reserve(unit) && gap_mm > self.constants.morale.threat_mm;
        let may_advance = unit.is_going_on(self.turn) && !is_held_back;
        Sighting { enemy, at, gap_mm, may_advance, least_gap_mm: 0 }
    }

    /// The nearest enemy, unless water is in the way and he is out of range. The unit then keeps to the enemy that it
    /// was making for, so that a detour is followed to its end, or else takes the nearest that it can get to.
    fn choose_opponent(&self, id: usize) -> Option<usize> {
        let unit = &self.units[id];
        let field = &self.game.field;
        let from = unit.base.centre;
        let nearest = self.nearest_enemy(id, |_| true)?;
        let base = &self.units[nearest].base;
        let is_in_range = || {
            let weapon = self.constants.fire.weapons_of(unit.arm).first();
            weapon.is_some_and(|weapon| unit.base.is_within(weapon.zones_mm[1], base))
                && !field.hides(from, base.nearest_to(from))
        };
        if field.is_dry(from, base.centre) || is_in_range() {
            return Some(nearest);
        }
        let is_reachable = |enemy: &Unit<'_>| enemy.is_fighting() && field.joins(from, enemy.base.centre);
        let kept = unit.opponent.filter(|&old| is_reachable(&self.units[old]) && unit.is_going_on(self.turn));
        kept.or_else(|| self.nearest_enemy(id, is_reachable)).or(Some(nearest))
    }

    /// The nearest unbroken enemy that `counts` picks. A unit looks past chains, and infantry past cavalry, if there is
    /// anybody else.
    fn nearest_enemy(&self, id: usize, counts: impl Fn(&Unit<'_>) -> bool) -> Option<usize> {
        let unit = &self.units[id];
        let enemies = &self.fronts[1 - unit.side];
        let is_seen = |other: usize| !self.units[other].is_broken() && counts(&self.units[other]);
        let is_main_body =
            |enemy: &Unit<'_>| enemy.parent.is_none() && (unit.arm != Arm::Infantry || !enemy.arm.is_cavalry());
        (enemies.nearest(unit.base.centre, |other| is_main_body(&self.units[other]) && is_seen(other)))
            .or_else(|| enemies.nearest(unit.base.centre, is_seen))
    }
}
