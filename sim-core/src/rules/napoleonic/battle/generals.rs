//! Generals: their move, their help, and the two ways in which they die. These are the rulebook's, but where marked.

use super::Battle;
use crate::engine::event::{Attack, Fate, Observer};
use crate::engine::point::Point;

impl<O: Observer> Battle<'_, O> {
    /// Reading: a general has the slower move in any turn in which his way crosses an obstacle.
    pub(super) fn general_pace_mm(&self, from: Point, to: Point) -> i32 {
        self.constants.generals.move_mm[usize::from(self.game.field.crosses_obstacle(from, to))]
    }

    /// A general helps only his own troops, and only those that he ends the turn beside.
    pub(super) fn has_general_beside(&self, id: usize) -> bool {
        self.units[id]
            .general
            .is_some_and(|general| self.is_general_within(self.constants.generals.beside_mm, general, id))
    }

    /// House: a general's death shakes those of his troops who are near enough to see it.
    pub(super) fn has_seen_general_fall(&self, id: usize) -> bool {
        let unit = &self.units[id];
        unit.general.map(|general| &self.units[general]).is_some_and(|general| {
            general.figures == 0
                && general.lost_this_turn > 0
                && unit.base.is_within(self.constants.morale.panic_mm, &general.base)
        })
    }

    fn is_general_within(&self, distance_mm: i32, general: usize, id: usize) -> bool {
        let general = &self.units[general];
        let base = &self.units[id].base;
        general.is_present() && base.nearest_to(general.base.centre).is_within(distance_mm, general.base.centre)
    }

    /// Notes the generals who are near unit `id` at the moment when it takes losses.
    pub(super) fn expose_generals(&mut self, id: usize) {
        let unit = &self.units[id];
        if unit.is_general() {
            return;
        }
        for &general in &self.generals[unit.side] {
            if self.is_general_within(self.constants.generals.danger_mm, general, id)
                && !self.exposures.contains(&(general, id))
            {
                self.exposures.push((general, id));
            }
        }
    }

    /// Rolls for the life of each exposed general: 2d6 plus the figures that the unit near him has lost this turn.
    /// Reading: he rolls once for each such unit.
    pub(super) fn risk_generals(&mut self) {
        for (general, id) in std::mem::take(&mut self.exposures) {
            if self.units[general].is_present()
                && self.roll_2d6() + self.units[id].lost_this_turn >= self.constants.generals.dies_with_unit_on
            {
                self.inflict(None, general, 1, Fate::Killed);
            }
        }
    }

    /// The nearest enemy general at whom unit `id` could fire, with the range. House: chains aim at generals unbidden.
    pub(super) fn general_in_sights(&self, id: usize) -> Option<(i32, usize)> {
        let unit = &self.units[id];
        if !unit.keys.aims_at_generals.unwrap_or(unit.parent.is_some()) {
            return None;
        }
        let generals = self.generals[1 - unit.side].iter().filter(|&&general| self.units[general].is_present());
        generals
            .filter_map(|&general| Some((self.range_to(id, general, self.constants.fire.range_mm(unit.arm))?, general)))
            .min()
    }

    pub(super) fn roll_to_kill_general(&mut self, attack: Attack) -> bool {
        self.roll_2d6() >= self.constants.generals.dies_when_hit_on[usize::from(attack == Attack::Canister)]
    }
}
