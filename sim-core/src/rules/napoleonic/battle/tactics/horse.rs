//! The doctrine of cavalry.

use super::{Battle, Sighting};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::battle::unit::Nerve;
use crate::rules::napoleonic::orders::{Cards, Order};
use crate::rules::napoleonic::setup::keys::Stance;
use crate::rules::napoleonic::setup::stats::Arm;

/// The least lead with which it charges: cavalry, and others, whose fire it must also face.
const CHARGING_EDGE: [i32; 2] = [-2, 3];

impl<O: Observer> Battle<'_, O> {
    /// It charges what it should beat. Steady infantry it watches from beyond musket range, which keeps that in square.
    pub(super) fn cards_for_squadron(&mut self, id: usize, sighting: Sighting) -> Cards {
        if let Some(cards) = self.deployment(id, sighting) {
            return cards;
        }
        if let Some(cards) = self.charge(id, sighting) {
            return cards;
        }
        let (unit, enemy) = (&self.units[id], &self.units[sighting.enemy]);
        let is_wary = !enemy.arm.is_cavalry() && !self.armies[unit.side].is_all_cavalry;
        let safe_mm = self.constants.fire.range_mm(Arm::Infantry) + 6 * CM;
        if is_wary
            && unit.keys.stance == Stance::Advance
            && sighting.gap_mm < safe_mm - 8 * CM
            && unit.block.faces(sighting.at) != unit.is_retreating
        {
            let way = unit.heading.turned(if unit.is_retreating { 0 } else { 180 }).way();
            let mm = safe_mm - sighting.gap_mm;
            if self.game.field.contains(unit.block.centre + way.times(mm)) {
                return Cards::one(Order::up_to(Card::Retreat, mm));
            }
        }
        let halt_mm = if is_wary { safe_mm } else { 4 * CM };
        if sighting.may_advance {
            self.approach(id, sighting, Card::Walk, halt_mm)
        } else {
            self.face_and_fire(id, sighting)
        }
    }

    fn charge(&mut self, id: usize, sighting: Sighting) -> Option<Cards> {
        let unit =
            Some(&self.units[id]).filter(|unit| unit.nerve == Nerve::Steady && unit.formation != Formation::March)?;
        let reach_mm = unit.attack_mm(self.constants);
        // With no guns or infantry to wait for, it has no other way to win.
        let is_desperate = self.armies[unit.side].is_all_cavalry && sighting.may_advance;
        let worth = |other: usize| {
            let enemy = &self.units[other];
            // One that is told to stay still meets cavalry at speed, but goes after nobody else.
            let is_wanted = sighting.may_advance || (enemy.arm.is_cavalry() && !enemy.is_broken());
            if !is_wanted || !unit.block.is_within(reach_mm, &enemy.block) {
                return None;
            }
            let edge = self.edge_over(id, other) - CHARGING_EDGE[usize::from(!enemy.arm.is_cavalry())];
            (edge >= 0 || is_desperate)
                .then(|| (enemy.is_broken(), !enemy.arm.is_cavalry(), -edge, unit.block.gap_to(&enemy.block), other))
        };
        let mut targets: Vec<_> = self.round(id, 1 - unit.side, reach_mm).filter_map(worth).collect();
        targets.sort_unstable();
        targets.into_iter().find_map(|(.., enemy)| self.attack_on(id, enemy))
    }
}
