//! The tactics of generals.

use super::{Battle, stand};
use crate::engine::drill::Card;
use crate::engine::event::Observer;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::battle::unit::{Mission, MoraleState, Unit};
use crate::rules::napoleonic::cards::{Cards, LaidCard};
use crate::rules::napoleonic::geometry::{Heading, Way};

/// A general keeps this far behind steady troops, out of their danger.
const FOLLOWING_MM: i32 = 12 * CM;

impl<O: Observer> Battle<'_, O> {
    pub(super) fn choose_general_cards(&mut self, id: usize) -> Cards {
        let general = &self.units[id];
        let cards = match general.mission {
            _ if general.is_waiting(self.turn) => None,
            Mission::Hold => None,
            Mission::Withdraw => self.withdraw_from_field(id),
            Mission::Feign => self.go_to_post(id, Card::Retreat),
            Mission::Go => self.go_to_post(id, Card::Walk).or_else(|| {
                self.units[id].mission = Mission::Defend;
                None
            }),
            Mission::Defend => self.ride_to_troops(id).or_else(|| self.go_to_post(id, Card::Walk)),
            Mission::Advance => self.ride_to_troops(id),
        };
        cards.unwrap_or_else(stand)
    }

    /// A general rides to the nearest of his units that wavers; or else, if he advances, follows his nearest battalion.
    fn ride_to_troops(&self, id: usize) -> Option<Cards> {
        let general = &self.units[id];
        let from = general.base.centre;
        let followed = self
            .nearest_under(id, |unit| unit.arm == Arm::Infantry && !unit.keys.is_reserve)
            .or_else(|| self.nearest_under(id, |_| true))?;
        // A general does not leave his post, or in a concerted army his infantry, for a unit that has strayed.
        let station = match general.mission {
            Mission::Defend => general.post,
            _ => self.is_concerted(id).then_some(followed.base.centre),
        };
        let can_be_helped = |unit: &Unit<'_>| {
            unit.morale_state != MoraleState::Steady
                && unit.has_guns == unit.arm.is_artillery()
                && !unit.has_lost_more_than(self.constants.morale.wavers_for_good_above)
                && station.is_none_or(|station| station.is_within(self.constants.generals.move_mm[0], unit.base.centre))
        };
        let (unit, behind_mm) = match self.nearest_under(id, can_be_helped) {
            Some(needy) => (needy, self.constants.generals.beside_mm / 2),
            None if general.mission == Mission::Advance => (followed, FOLLOWING_MM),
            None => return None,
        };
        let enemy = self.fronts[1 - general.side]
            .nearest(unit.base.centre, |_| true)
            .map(|enemy| self.units[enemy].base.centre);
        let front = enemy.map_or(unit.base.way, |enemy| Way::along(enemy - unit.base.centre));
        let rear = unit.base.nearest_to(unit.base.centre - front.times(unit.base.half.y));
        let post = self.game.field.clamp(rear - front.times(behind_mm));
        let field = &self.game.field;
        let way = field.waypoint(from, post).or_else(|| field.waypoint(from, unit.base.centre))? - from;
        let order = LaidCard { toward: Some(Heading::of(way)), ..LaidCard::up_to(Card::Walk, way.length()) };
        Some(if from.is_within(CM, post) { stand() } else { Cards::one(order) })
    }

    /// The nearest of a general's own units that is wanted, and is neither a chain nor running.
    fn nearest_under(&self, id: usize, is_wanted: impl Fn(&Unit<'_>) -> bool) -> Option<&Unit<'_>> {
        let general = &self.units[id];
        let counts = |other: usize| {
            let unit = &self.units[other];
            is_wanted(unit)
                && unit.general == Some(id)
                && unit.parent.is_none()
                && unit.morale_state != MoraleState::Routing
        };
        self.fronts[general.side].nearest(general.base.centre, counts).map(|other| &self.units[other])
    }
}
