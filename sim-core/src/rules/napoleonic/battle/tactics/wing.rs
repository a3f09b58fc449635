//! Against an enemy who means to stand, the infantry uses the time of the bombardment to move across to one wing.
//! Then only a part of his line can fire at the attack.

use super::Battle;
use super::squares::Danger;
use crate::engine::drill::Card;
use crate::engine::event::{Observer, SideIndex};
use crate::engine::point::Point;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::battle::unit::{Mission, Unit};
use crate::rules::napoleonic::cards::Cards;

/// The infantry goes no farther across than this, lest it lose touch with its guns.
const FARTHEST_SHIFT_MM: i32 = 60 * CM;
/// A unit that moves across keeps this far from the edge of the table.
const EDGE_MARGIN_MM: i32 = 8 * CM;
/// A unit that is this near to its new place counts as there.
const IN_PLACE_MM: i32 = 3 * CM;
/// An enemy who is to wait for at least this many further turns means to stand.
const SHORT_WAIT_TURNS: u32 = 3;

impl<O: Observer> Battle<'_, O> {
    /// Gives each of a side's units but the guns its place on the wing, unless water is in the way of any.
    pub(super) fn choose_wing(&mut self, side: SideIndex) {
        let Some(shift_mm) = self.choose_shift_to_wing(side) else { return };
        let field = &self.game.field;
        let moves = |unit: &Unit<'_>| {
            unit.side == side
                && unit.is_going_on(self.turn)
                && unit.is_present()
                && unit.parent.is_none()
                && !unit.has_guns
        };
        let place = |unit: &Unit<'_>| {
            let Point { x, y } = unit.base.centre;
            Point { x: field.clamp_inside(Point { x: x + shift_mm, y }, EDGE_MARGIN_MM).x, y }
        };
        if self.units.iter().filter(|unit| moves(unit)).all(|unit| field.is_dry(unit.base.centre, place(unit))) {
            for unit in self.units.iter_mut().filter(|unit| moves(unit)) {
                unit.place_on_wing = Some(place(unit));
            }
        }
    }

    /// How far east a side's infantry must go to have its middle opposite that end of the enemy's which is farther from
    /// his guns. `None` if the enemy does not mean to stand.
    fn choose_shift_to_wing(&mut self, side: SideIndex) -> Option<i32> {
        let troops = |side| self.units.iter().filter(move |unit| unit.side == side && unit.is_fighting());
        let battalions = |side| troops(side).filter(|unit| unit.is_battalion());
        let ends = |side| {
            let places = || battalions(side).map(|unit| unit.base.centre.x);
            Some((places().min()?, places().max()?))
        };
        let stands = |unit: &Unit<'_>| {
            matches!(unit.mission, Mission::Hold | Mission::Defend) || unit.is_waiting(self.turn + SHORT_WAIT_TURNS)
        };
        if !battalions(1 - side).any(stands) {
            return None;
        }
        let (own_west, own_east) = ends(side)?;
        let (west, east) = ends(1 - side)?;
        let guns = troops(1 - side).filter(|unit| unit.has_guns);
        let guns_eastward: i64 = guns.map(|unit| i64::from(2 * unit.base.centre.x - west - east)).sum();
        let goes_west = guns_eastward > 0 || (guns_eastward == 0 && self.dice.chance(1, 2));
        let wanted_mm = (2 * if goes_west { west } else { east } - own_west - own_east) / 2;
        let [west_mm, east_mm] = [own_west, self.game.field.size.x - own_east]
            .map(|room_mm| (room_mm - EDGE_MARGIN_MM).clamp(0, FARTHEST_SHIFT_MM));
        Some(wanted_mm.clamp(-west_mm, east_mm))
    }

    pub(super) fn is_moving_across(&self, side: SideIndex) -> bool {
        let is_on_its_way = |unit: &Unit<'_>| unit.place_on_wing.is_some() && unit.is_battalion() && unit.is_fighting();
        self.units.iter().any(|unit| unit.side == side && is_on_its_way(unit))
    }

    /// The cards that take a unit to its place on the wing. It gives up if the enemy comes on after all, or the attack
    /// goes in.
    pub(super) fn move_across(&mut self, id: usize) -> Option<Cards> {
        let unit = &self.units[id];
        let place = unit.place_on_wing?;
        let is_over = unit.base.centre.is_within(IN_PLACE_MM, place)
            || unit.mission != Mission::Advance
            || self.is_assault_on(id)
            || self.postures[1 - unit.side].appearance.is_coming;
        if is_over || (unit.is_battalion() && self.watch_for_cavalry(id) == Danger::Cavalry) {
            self.units[id].place_on_wing = None;
            return None;
        }
        self.march_to(id, place, Card::Walk)
    }
}
