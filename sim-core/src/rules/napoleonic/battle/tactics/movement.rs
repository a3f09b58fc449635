//! The cards that take a unit toward an enemy or to a place.

use super::{Battle, Sighting, stand};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::engine::point::Point;
use crate::rules::napoleonic::cards::{Cards, Order};
use crate::rules::napoleonic::geometry::Heading;
use crate::rules::napoleonic::{CM, WHOLE};

/// From farther than this a line keeps its direction while the enemy is anywhere before it, and so stays a line.
const DISTANT_MM: i32 = 45 * CM;
/// Degrees off its course that a unit lets be: when the enemy is distant, and when he is near.
const SLACK_DEGREES: [i32; 2] = [40, 15];
/// A unit keeps this far behind a friend.
const SUPPORT_MM: i32 = 9 * CM;
/// A friend leads a unit only if his centre is more than this far ahead.
const LEADING_MM: i32 = 2 * CM;
/// A shorter move is not worth a card.
pub(super) const LEAST_MOVE_MM: i32 = CM / 2;
/// A unit keeps so many turns of fast movement in hand for its attack.
const TURNS_IN_HAND: i32 = 3;

/// One straight stretch of a unit's way.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    toward: Point,
    mm: i32,
    /// It leads round water.
    is_detour: bool,
}

impl<O: Observer> Battle<'_, O> {
    /// The way that it would face if it halted.
    pub(super) fn front_of(&self, id: usize) -> Heading {
        let unit = &self.units[id];
        if unit.is_retreating { unit.heading.reversed() } else { unit.heading }
    }

    /// The turn that would point its front at `goal`.
    pub(super) fn turn_toward(&mut self, id: usize, goal: Point) -> i32 {
        match self.front_of(id).turn_to(Heading::of(goal - self.units[id].block.centre)) {
            180 if self.dice.chance(1, 2) => -180,
            turn => turn,
        }
    }

    /// Fires, after turning to the enemy if he is not before it.
    pub(super) fn face_and_fire(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        // To a line that stands aslant, the nearest part of the enemy may be outside its arc of fire.
        let cannot_bear = || {
            let nearest = || unit.block.closest_points(&self.units[sighting.enemy].block).1;
            sighting.gap_mm <= self.constants.fire.range_mm(unit.arm) && !unit.block.faces(nearest())
        };
        if unit.has_no_flank() || (unit.block.faces(sighting.at) && !unit.is_retreating && !cannot_bear()) {
            return stand();
        }
        match self.turn_toward(id, sighting.at) {
            0 => stand(),
            turn => Cards::two(Order::turn(turn), Card::Fire),
        }
    }

    /// The quick step or the trot, while that will not weaken it.
    pub(super) fn brisk_pace(&self, id: usize) -> Card {
        let unit = &self.units[id];
        let limit = self.constants.fatigue.limits[unit.arm as usize];
        if unit.fatigue < (limit - TURNS_IN_HAND) * WHOLE { Card::Quick } else { Card::Walk }
    }

    /// How it sets out to come within `gap_mm` of the enemy: straight, round water, or else to the bank, if he is in
    /// range from there. `None` if it can do none of these.
    pub(super) fn leg_toward(&self, id: usize, sighting: Sighting, gap_mm: i32) -> Option<Leg> {
        let unit = &self.units[id];
        let field = &self.game.field;
        let from = unit.block.centre;
        let mm = sighting.gap_mm - gap_mm;
        let range_mm = self.constants.fire.range_mm(unit.arm);
        let means_to_fire = range_mm > 0 && unit.formation != Formation::Column;
        // One that means to fire needs dry ground only as far as its range, if it can see him from there.
        let is_straight = field.is_open_toward(from, sighting.at, sighting.gap_mm)
            || (means_to_fire
                && field.is_open_toward(from, sighting.at, mm)
                && !field.hides(sighting.at + (from - sighting.at).with_length(gap_mm), sighting.at));
        if is_straight {
            return Some(Leg { toward: sighting.at, mm, is_detour: false });
        }
        if let Some(toward) = field.waypoint(from, self.units[sighting.enemy].block.centre) {
            return Some(Leg { toward, mm: (toward - from).length(), is_detour: true });
        }
        let dry_mm = field.dry_mm_toward(from, sighting.at, mm);
        let is_worth_it = dry_mm >= LEAST_MOVE_MM && sighting.gap_mm - dry_mm <= range_mm;
        is_worth_it.then_some(Leg { toward: sighting.at, mm: dry_mm, is_detour: false })
    }

    /// Goes toward the enemy until `gap_mm` from him, round water, and keeping behind friends who are ahead.
    pub(super) fn approach(&mut self, id: usize, sighting: Sighting, pace: Card, gap_mm: i32) -> Cards {
        let Some(leg) = self.leg_toward(id, sighting, gap_mm.max(sighting.least_gap_mm)) else {
            return self.face_and_fire(id, sighting);
        };
        let turn = self.turn_toward(id, leg.toward);
        let unit = &self.units[id];
        let from = unit.block.centre;
        let quick_mm = unit.pace_mm(true, self.constants);
        let keeps_course = !leg.is_detour
            && !unit.turns_freely()
            && turn.abs() <= SLACK_DEGREES[usize::from(sighting.gap_mm < DISTANT_MM)]
            && self.may_drift(from, from + self.front_of(id).way().times(quick_mm), sighting.at);
        let turn = if keeps_course { 0 } else { turn };
        let wanted_mm = leg.mm.min(unit.pace_mm(pace == Card::Quick, self.constants));
        let mm = self.room_behind_friends(id, leg.toward, turn, wanted_mm);
        if leg.is_detour || mm < wanted_mm {
            self.units[id].delayed_in = Some(self.turn);
        }
        if mm < LEAST_MOVE_MM {
            return self.face_and_fire(id, sighting);
        }
        // A way round is progress, although it leads away for a time.
        if leg.is_detour {
            self.units[id].closest_mm = i32::MAX;
        }
        self.wheel_and_go(id, turn, Order::up_to(pace, mm))
    }

    /// Whether it can go on to `ahead`, off its course, and still have a dry way to `goal`.
    fn may_drift(&self, from: Point, ahead: Point, goal: Point) -> bool {
        let field = &self.game.field;
        field.is_open_toward(from, ahead, (ahead - from).length()) && field.is_dry(ahead, goal)
    }

    fn wheel_and_go(&self, id: usize, turn: i32, order: Order) -> Cards {
        match turn {
            0 => Cards::one(order),
            _ if self.time_to_wheel(&self.units[id], turn) >= WHOLE => Cards::one(Order::turn(turn)),
            _ => Cards::two(Order::turn(turn), order),
        }
    }

    /// Marches toward `place`, round water, and by a retreat if the way lies behind it. `None` if there is no way.
    pub(super) fn march_to(&mut self, id: usize, place: Point, pace: Card) -> Option<Cards> {
        let from = self.units[id].block.centre;
        let toward = self.game.field.waypoint(from, place)?;
        let heading = Some(Heading::of(toward - from));
        let order = Order::up_to(pace, (toward - from).length());
        if pace == Card::Retreat || self.units[id].turns_freely() {
            return Some(Cards::one(Order { toward: heading, ..order }));
        }
        let turn = self.turn_toward(id, toward);
        Some(self.wheel_and_go(id, turn, order))
    }

    /// Friends can be passed through, but a unit does so only if they are not going to get out of its way.
    fn room_behind_friends(&self, id: usize, toward: Point, turn: i32, wanted_mm: i32) -> i32 {
        let unit = &self.units[id];
        let is_concerted = self.is_concerted(id);
        if wanted_mm < LEAST_MOVE_MM || (is_concerted && unit.has_guns) {
            return wanted_mm;
        }
        let is_straight_on = turn == 0 && !unit.is_retreating;
        let way = if is_straight_on { unit.block.way } else { Heading::of(toward - unit.block.centre).way() };
        let is_leading = |other: usize| {
            let friend = &self.units[other];
            way.measure(friend.block.centre - unit.block.centre) > LEADING_MM
                && way.measure(friend.block.way.0) > 0
                && friend.is_going_on(self.turn)
                && !self.is_in_reserve(friend)
                && friend.is_formed()
                && friend.formation != Formation::Square
                && !friend.has_guns
                && friend.arm.is_cavalry() == unit.arm.is_cavalry()
                && !(is_concerted && self.should_pass(unit, friend))
        };
        let mut lane = unit.block.lane(way);
        lane.half_width /= 2;
        self.first_in(lane, wanted_mm + SUPPORT_MM, unit.side, is_leading)
            .map_or(wanted_mm, |(gap_mm, _)| gap_mm - SUPPORT_MM)
    }
}
