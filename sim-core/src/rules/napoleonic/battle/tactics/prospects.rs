//! What a unit can expect of its fire and of an attack, by the rules' own tables. Every arm chooses by these estimates.
//!
//! Chances are in thousandths, and gains in thousandths of an infantry figure.

use super::Battle;
use crate::engine::event::Observer;
use crate::rules::napoleonic::battle::melee::Meeting;
use crate::rules::napoleonic::battle::unit::Unit;
use crate::rules::napoleonic::{WHOLE, part};

/// The chance that 2d6 reach 2, 3 and so on.
const TWO_DICE: (i32, &[i32]) = (2, &[1000, 972, 917, 833, 722, 583, 417, 278, 167, 83, 28, 0]);
/// The chance that 2d6 lead another 2d6 by at least -10, -9 and so on.
const LEAD_OF_TWO_DICE: (i32, &[i32]) =
    (-10, &[1000, 999, 996, 988, 973, 946, 903, 841, 761, 664, 556, 444, 336, 239, 159, 97, 54, 27, 12, 4, 1, 0]);

/// The chance that a roll reaches `needed` thousandths, taken on a straight line between the whole numbers.
fn chance_of((least, chances): (i32, &[i32]), needed: i32) -> i32 {
    let above = (needed - least * WHOLE).clamp(0, (chances.len() as i32 - 1) * WHOLE - 1);
    let [easier, harder] = [0, 1].map(|next| chances[(above / WHOLE) as usize + next]);
    easier - part(easier - harder, above % WHOLE)
}

pub(super) struct Prospect {
    /// The chance that the defender routs.
    pub breaks: i32,
    /// What the defender is expected to lose, less what the attacker is.
    pub gain: i32,
}

impl<O: Observer> Battle<'_, O> {
    /// What would come of an attack as the two now stand, after the closing volley.
    pub(super) fn prospect(&self, attacker: &Unit<'_>, defender: &Unit<'_>) -> Prospect {
        let (morale, closes_on) = (&self.constants.morale, self.constants.melee.closes_on * WHOLE);
        let meeting = if defender.is_outflanked_by(attacker) { Meeting::Unready } else { Meeting::Ready };
        let hits = if meeting == Meeting::Ready { self.expected_hits(defender, attacker, 0) } else { 0 };
        let hits = hits.min(attacker.figures * WHOLE);
        let shaken = hits * morale.loss_penalty / attacker.full_figures;
        let [onset, resistance] = self.melee_scores(attacker, defender, meeting).map(|score| score * WHOLE);
        let closes = chance_of(TWO_DICE, closes_on - onset + shaken + hits);
        let stands = chance_of(TWO_DICE, closes_on - resistance);
        let wins_by = |margin: i32| {
            let leads = chance_of(LEAD_OF_TWO_DICE, margin * WHOLE + resistance - onset + shaken);
            part(closes, WHOLE - stands + part(stands, leads))
        };
        let breaks = wins_by(if defender.has_guns { 1 } else { morale.rout_margin });
        let fails = WHOLE - wins_by(1);
        let to_stay = morale.steady_on - morale.rout_margin + 1 - attacker.current_morale(self.constants);
        let routs = part(fails, WHOLE - chance_of(TWO_DICE, to_stay * WHOLE + shaken));
        let lost = hits + part(attacker.figures * WHOLE - hits, routs);
        Prospect { breaks, gain: breaks * defender.figures * defender.figure_value() - lost * attacker.figure_value() }
    }

    /// By how much an attack on `enemy` is better than the army asks, beside a turn's exchange of fire at `range_mm`.
    pub(super) fn gain_by_attack(&self, id: usize, enemy: usize, range_mm: i32) -> i32 {
        let [unit, enemy] = [id, enemy].map(|id| &self.units[id]);
        let harm = |firer, target: &Unit<'_>| self.expected_hits(firer, target, range_mm) * target.figure_value();
        let by_fire = harm(unit, enemy) - harm(enemy, unit);
        self.prospect(unit, enemy).gain - by_fire - self.postures[unit.side].conduct.least_gain
    }
}
