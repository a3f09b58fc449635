//! The tactics of cavalry.

use super::{ATTACKING_GAP_MM, Battle, Sighting};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::battle::unit::MoraleState;
use crate::rules::napoleonic::orders::{Cards, Order};
use crate::rules::napoleonic::setup::keys::Stance;
use crate::rules::napoleonic::setup::stats::Arm;

/// The least lead with which it charges: cavalry, and others, whose fire it must also face.
const CHARGING_LEAD: [i32; 2] = [-2, 3];
/// It watches infantry from this far beyond musket range.
const BEYOND_MUSKETS_MM: i32 = 6 * CM;
/// It retreats to that distance once the enemy is this much nearer.
const RETREAT_SLACK_MM: i32 = 8 * CM;

impl<O: Observer> Battle<'_, O> {
    /// It charges what it should beat. Steady infantry it watches from beyond musket range, which keeps that in square.
    pub(super) fn cards_for_squadron(&mut self, id: usize, sighting: Sighting) -> Cards {
        if let Some(cards) = self.deployment(id, sighting) {
            return cards;
        }
        if let Some(cards) = self.charge(id, sighting) {
            return cards;
        }
        let unit = &self.units[id];
        let enemy = &self.units[sighting.enemy];
        let is_wary = !enemy.arm.is_cavalry() && !self.armies[unit.side].is_all_cavalry;
        let safe_mm = self.constants.fire.range_mm(Arm::Infantry) + BEYOND_MUSKETS_MM;
        if is_wary
            && unit.keys.stance == Stance::Advance
            && sighting.gap_mm < safe_mm - RETREAT_SLACK_MM
            && unit.block.faces(sighting.at) != unit.is_retreating
        {
            let away = if unit.is_retreating { unit.heading } else { unit.heading.reversed() };
            let mm = safe_mm - sighting.gap_mm;
            if self.game.field.contains(unit.block.centre + away.way().times(mm)) {
                return Cards::one(Order::up_to(Card::Retreat, mm));
            }
        }
        let halt_mm = if is_wary { safe_mm } else { ATTACKING_GAP_MM };
        if sighting.may_advance {
            self.approach(id, sighting, Card::Walk, halt_mm)
        } else {
            self.face_and_fire(id, sighting)
        }
    }

    fn charge(&mut self, id: usize, sighting: Sighting) -> Option<Cards> {
        let unit = &self.units[id];
        if unit.morale_state != MoraleState::Steady || unit.formation == Formation::March {
            return None;
        }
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
            let spare_lead = self.melee_lead(id, other) - CHARGING_LEAD[usize::from(!enemy.arm.is_cavalry())];
            (spare_lead >= 0 || is_desperate).then(|| {
                (enemy.is_broken(), !enemy.arm.is_cavalry(), -spare_lead, unit.block.gap_to(&enemy.block), other)
            })
        };
        let mut targets: Vec<_> = self.near_unit(id, 1 - unit.side, reach_mm).filter_map(worth).collect();
        targets.sort_unstable();
        targets.into_iter().find_map(|(.., enemy)| self.attack_on(id, enemy))
    }
}
