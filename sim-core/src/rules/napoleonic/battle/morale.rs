//! Wavering, and its test at the end of a turn. These are house rules, but where marked.

use super::Battle;
use super::unit::MoraleState;
use crate::engine::drill::Formation;
use crate::engine::event::{Condition, Observer};
use crate::rules::napoleonic::WHOLE;
use crate::rules::napoleonic::field::is_cover;

/// When a unit that has to test its morale was last shaken.
#[derive(Clone, Copy, PartialEq)]
enum Shaken {
    ThisTurn,
    Earlier,
}

impl<O: Observer> Battle<'_, O> {
    /// Who wavers is settled before anybody is tested, so a rout here spreads only in the next turn.
    pub(super) fn test_the_wavering(&mut self, order: &[usize]) {
        let shaken: Vec<_> = order.iter().filter_map(|&id| Some((id, self.shake(id)?))).collect();
        for (id, when) in shaken {
            self.test_morale(id, when);
        }
    }

    /// Makes a unit waver if this turn has shaken it. Returns `None` if it has no test to take.
    #[inline]
    fn shake(&mut self, id: usize) -> Option<Shaken> {
        let has_just_lost_general = self.has_seen_general_fall(id);
        let unit = &mut self.units[id];
        let morale = &self.constants.morale;
        let is_alarmed = std::mem::take(&mut unit.is_alarmed);
        if !unit.is_present() || unit.is_general() || unit.morale_state == MoraleState::Routing {
            return None;
        }
        let has_lost_enough = || {
            (unit.full_figures - unit.figures) * WHOLE >= morale.wavers_at * unit.full_figures
                || unit.has_lost_more_than(morale.wavers_for_good_above)
        };
        let is_fresh_shock = is_alarmed || has_just_lost_general || (unit.lost_this_turn > 0 && has_lost_enough());
        if is_fresh_shock && unit.morale_state == MoraleState::Steady {
            unit.morale_state = MoraleState::Wavering;
            self.announce(id, Condition::Wavering, true);
        }
        let when = if is_fresh_shock { Shaken::ThisTurn } else { Shaken::Earlier };
        (!self.units[id].is_steady()).then_some(when)
    }

    fn test_morale(&mut self, id: usize, shaken: Shaken) {
        let unit = &self.units[id];
        let morale = &self.constants.morale;
        let is_sheltered = unit.formation == Formation::Square || is_cover(self.game.field.surface(unit.base.centre));
        let help = i32::from(self.has_general_beside(id)) * morale.general_bonus
            + i32::from(is_sheltered) * morale.shelter_bonus;
        let margin = unit.current_morale(self.constants) + help - morale.steady_on + self.roll_2d6();
        if margin >= 0 {
            self.steady(id);
        } else if -margin >= morale.rout_margin
            && (shaken == Shaken::ThisTurn || self.is_threatened(id))
            && self.units[id].morale_state != MoraleState::Cornered
        {
            self.break_unit(id);
        }
    }

    /// Steadies or rallies a unit that has passed its test. Rulebook: a chain that has lost more than half wavers for
    /// the rest of the game. Reading: that holds for any unit. House: gunners who have left their guns never rally.
    fn steady(&mut self, id: usize) {
        let unit = &mut self.units[id];
        if unit.arm.is_artillery() && !unit.has_guns {
            return;
        }
        let has_rallied = unit.is_broken();
        unit.morale_state = if unit.has_lost_more_than(self.constants.morale.wavers_for_good_above) {
            MoraleState::Wavering
        } else {
            MoraleState::Steady
        };
        if unit.morale_state == MoraleState::Steady {
            self.announce(id, Condition::Wavering, false);
        }
        if has_rallied {
            self.reshape(id);
        }
    }

    fn is_threatened(&self, id: usize) -> bool {
        let unit = &self.units[id];
        let threat_mm = self.constants.morale.threat_mm;
        let mut enemies = self.near_unit(id, 1 - unit.side, threat_mm).map(|other| &self.units[other]);
        enemies.any(|enemy| enemy.is_formed() && unit.base.is_within(threat_mm, &enemy.base))
    }
}
