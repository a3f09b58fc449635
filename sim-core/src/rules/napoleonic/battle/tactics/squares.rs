//! When infantry forms square.

use super::{Battle, SETTLING_TURNS};
use crate::engine::drill::Formation;
use crate::engine::event::Observer;
use crate::rules::napoleonic::battle::unit::{Mission, Unit};
use crate::rules::napoleonic::field::is_cover;
use crate::rules::napoleonic::geometry::{Base, Lane, Way};
use crate::rules::napoleonic::{CM, part};

/// How far beyond the reach of cavalry that is standing still a battalion forms square, and stays in square.
const STANDING_MARGIN_MM: [i32; 2] = [2 * CM, 6 * CM];

/// What a battalion has to guard against.
#[derive(PartialEq)]
pub(super) enum Danger {
    /// The battalion should be in square.
    Cavalry,
    None,
}

impl<O: Observer> Battle<'_, O> {
    /// A danger counts for a while after it has passed, lest the battalion be caught forming again.
    pub(super) fn watch_for_cavalry(&mut self, id: usize) -> Danger {
        if self.fears_cavalry(id) {
            self.units[id].settled_until = self.turn + SETTLING_TURNS;
        }
        if self.turn <= self.units[id].settled_until { Danger::Cavalry } else { Danger::None }
    }

    /// Whether cavalry is nearly in reach, with nothing formed between, while the unit stands in the open.
    pub(super) fn fears_cavalry(&self, id: usize) -> bool {
        let unit = &self.units[id];
        let constants = self.constants;
        // The unit's own next move brings the cavalry nearer too.
        let goes_on = unit.is_battalion() && matches!(unit.mission, Mission::Advance | Mission::Go);
        let margin_mm = constants.doctrine.square_margin_mm + if goes_on { self.stride_mm() } else { 0 };
        let is_threat = |other: usize| {
            let horse = &self.units[other];
            self.is_nearly_in_reach_of(id, horse, margin_mm)
                && self.needs_square(id, horse)
                && !self.is_screened_from(id, other)
        };
        let longest_mm = constants.paces.attack_mm[1].max(constants.paces.attack_mm[2]) + margin_mm;
        !is_cover(self.game.field.surface(unit.base.centre)) && self.cavalry_near(id, longest_mm).any(is_threat)
    }

    fn is_nearly_in_reach_of(&self, id: usize, horse: &Unit<'_>, margin_mm: i32) -> bool {
        let unit = &self.units[id];
        let is_square = unit.formation == Formation::Square;
        let margin_mm =
            if !horse.has_advanced { margin_mm.min(STANDING_MARGIN_MM[usize::from(is_square)]) } else { margin_mm };
        // Cavalry that has been repulsed may be steady again at any moment.
        (horse.is_steady() || (is_square && !horse.is_broken()))
            && unit.base.is_within(horse.attack_mm(self.constants) + margin_mm, &horse.base)
    }

    fn is_screened_from(&self, id: usize, horse: usize) -> bool {
        let from = self.units[id].base.centre;
        let to = self.units[horse].base.centre;
        let is_between = |other: usize| other != id && other != horse && self.units[other].is_formed();
        let length_mm = (to - from).length();
        let is_stopped_by =
            |side| self.first_in(Lane::line(from, to, length_mm), length_mm, side, is_between).is_some();
        is_stopped_by(0) || is_stopped_by(1) || !self.game.field.is_dry(to, from)
    }

    /// A square is slow, fires little, and is an easy mark for the enemy's other arms. So where he has any, a
    /// battalion forms one only against a charge that could reach it, and that a volley would not stop.
    fn needs_square(&self, id: usize, horse: &Unit<'_>) -> bool {
        let unit = &self.units[id];
        let constants = self.constants;
        let formation = self.battle_formation(id);
        if self.stays_put(horse) || !unit.is_battalion() {
            return !self.stays_put(horse);
        }
        let can_face = formation != Formation::Dispersed && unit.base.faces(horse.base.centre);
        let forming_mm = part(horse.attack_mm(constants), self.time_to_form(unit, Formation::Square));
        if can_face && unit.formation == formation && unit.base.is_within(forming_mm - 1, &horse.base) {
            return false;
        }
        let is_feared = || {
            let breaks = self.prospect(horse, &Unit { formation, ..*unit }).breaks;
            breaks >= self.postures[unit.side].conduct.feared_chance
        };
        self.armies[horse.side].is_all_cavalry || (is_feared() && self.is_first_in_the_way_of(id, horse))
    }

    /// Whether cavalry has orders that keep it from charging infantry.
    fn stays_put(&self, horse: &Unit<'_>) -> bool {
        let is_scripted = horse.turns_played <= horse.keys.script.turns() && horse.keys.script.turns() > 0;
        !is_scripted && (matches!(horse.mission, Mission::Hold | Mission::Withdraw) || horse.is_waiting(self.turn))
    }

    fn is_first_in_the_way_of(&self, id: usize, horse: &Unit<'_>) -> bool {
        let unit = &self.units[id];
        let offset = unit.base.centre - horse.base.centre;
        let way = Way::along(offset);
        let lane = Base { way, ..horse.base }.lane(way);
        let first = self.first_in(lane, offset.length(), unit.side, |other| self.units[other].is_formed());
        first.is_none_or(|(_, first)| first == id)
    }
}
