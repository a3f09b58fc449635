//! Wavering, and its test at the end of a turn. These are house rules, but where marked.

use super::Battle;
use super::unit::Nerve;
use crate::engine::drill::Formation;
use crate::engine::event::{Condition, Observer};
use crate::rules::napoleonic::WHOLE;
use crate::rules::napoleonic::field::is_cover;

impl<O: Observer> Battle<'_, O> {
    /// Who wavers is settled before anybody is tested, so a rout here spreads only in the next turn.
    pub(super) fn test_the_wavering(&mut self, order: &[usize]) {
        let shaken: Vec<_> = order.iter().filter_map(|&id| Some((id, self.shake(id)?))).collect();
        shaken.into_iter().for_each(|(id, is_fresh_shock)| self.test(id, is_fresh_shock));
    }

    /// `None` if the unit is not to be tested; otherwise whether this turn has shaken it.
    fn shake(&mut self, id: usize) -> Option<bool> {
        let is_bereft = self.units[id]
            .general
            .map(|general| &self.units[general])
            .is_some_and(|it| it.figures == 0 && it.lost_this_turn > 0);
        let (unit, nerve) = (&mut self.units[id], &self.constants.nerve);
        let is_alarmed = std::mem::take(&mut unit.is_alarmed);
        if !unit.is_present() || unit.is_general() || unit.nerve == Nerve::Routing {
            return None;
        }
        let has_lost_enough = (unit.full_figures - unit.figures) * WHOLE >= nerve.wavers_at * unit.full_figures
            || unit.has_lost_more_than(nerve.wavers_for_good_above);
        let is_fresh_shock = is_alarmed || is_bereft || (unit.lost_this_turn > 0 && has_lost_enough);
        if is_fresh_shock && unit.nerve == Nerve::Steady {
            unit.nerve = Nerve::Wavering;
            self.announce(id, Condition::Wavering, true);
        }
        (self.units[id].nerve != Nerve::Steady).then_some(is_fresh_shock)
    }

    fn test(&mut self, id: usize, is_fresh_shock: bool) {
        let (unit, nerve) = (&self.units[id], &self.constants.nerve);
        let is_sheltered = unit.formation == Formation::Square || is_cover(self.game.field.surface(unit.block.centre));
        let help = i32::from(self.has_general_beside(id)) * nerve.general_bonus
            + i32::from(is_sheltered) * nerve.shelter_bonus;
        let margin = unit.spirit(self.constants) + help - nerve.steady_on + self.two_d6();
        if margin >= 0 {
            self.steady(id);
        } else if -margin >= nerve.rout_margin
            && (is_fresh_shock || self.is_threatened(id))
            && self.units[id].nerve != Nerve::Cornered
        {
            self.break_unit(id);
        }
    }

    /// Rulebook: a chain that has lost more than half wavers for the rest of the game. Reading: so does any unit.
    fn steady(&mut self, id: usize) {
        let unit = &mut self.units[id];
        if unit.arm.is_artillery() && !unit.has_guns {
            return;
        }
        let has_rallied = unit.is_broken();
        unit.nerve = if unit.has_lost_more_than(self.constants.nerve.wavers_for_good_above) {
            Nerve::Wavering
        } else {
            Nerve::Steady
        };
        if unit.nerve == Nerve::Steady {
            self.announce(id, Condition::Wavering, false);
        }
        if has_rallied {
            self.reshape(id);
        }
    }

    fn is_threatened(&self, id: usize) -> bool {
        let (unit, threat_mm) = (&self.units[id], self.constants.nerve.threat_mm);
        let mut enemies = self.round(id, 1 - unit.side, threat_mm).map(|other| &self.units[other]);
        enemies.any(|enemy| enemy.is_formed() && unit.block.is_within(threat_mm, &enemy.block))
    }
}
