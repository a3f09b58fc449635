//! The tactics of generals.

use super::{Battle, stand};
use crate::engine::drill::Card;
use crate::engine::event::Observer;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::battle::unit::{MoraleState, Unit};
use crate::rules::napoleonic::geometry::{Heading, Way};
use crate::rules::napoleonic::orders::{Cards, Order};
use crate::rules::napoleonic::setup::keys::Stance;
use crate::rules::napoleonic::setup::stats::Arm;

/// Behind steady troops he keeps this far back, out of their danger.
const FOLLOWING_MM: i32 = 12 * CM;

impl<O: Observer> Battle<'_, O> {
    /// He rides to the nearest of his units that wavers; or else follows the nearest of his battalions.
    pub(super) fn cards_for_general(&self, id: usize) -> Cards {
        let general = &self.units[id];
        let from = general.block.centre;
        let nearest = |is_wanted: &dyn Fn(&Unit<'_>) -> bool| {
            let counts = |other: usize| {
                let unit = &self.units[other];
                unit.general == Some(id)
                    && unit.parent.is_none()
                    && unit.morale_state != MoraleState::Routing
                    && is_wanted(unit)
            };
            self.fronts[general.side].nearest(from, counts).map(|other| &self.units[other])
        };
        let can_be_helped = |unit: &Unit<'_>| {
            unit.morale_state != MoraleState::Steady
                && unit.has_guns == unit.arm.is_artillery()
                && !unit.has_lost_more_than(self.constants.morale.wavers_for_good_above)
        };
        let needy = nearest(&can_be_helped).map(|unit| (unit, self.constants.generals.beside_mm / 2));
        let followed =
            || nearest(&|unit| unit.arm == Arm::Infantry && !unit.keys.is_reserve).or_else(|| nearest(&|_| true));
        let is_free = general.keys.stance == Stance::Advance && self.turn > general.keys.wait;
        let Some((unit, behind_mm)) = needy.or_else(|| Some((followed()?, FOLLOWING_MM))).filter(|_| is_free) else {
            return stand();
        };
        let enemy = self.fronts[1 - general.side]
            .nearest(unit.block.centre, |_| true)
            .map(|enemy| self.units[enemy].block.centre);
        let front = enemy.map_or(unit.block.way, |enemy| Way::along(enemy - unit.block.centre));
        let rear = unit.block.nearest_to(unit.block.centre - front.times(unit.block.half.y));
        let post = self.game.field.clamp(rear - front.times(behind_mm));
        match self.game.field.waypoint(from, post).map(|goal| goal - from) {
            Some(way) if way.length() > CM => {
                Cards::one(Order { toward: Some(Heading::of(way)), ..Order::up_to(Card::Walk, way.length()) })
            }
            _ => stand(),
        }
    }
}
