//! The cards that take a unit toward an enemy or to a place.

use super::{Battle, Sighting, stand};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::engine::point::Point;
use crate::rules::napoleonic::cards::{Cards, LaidCard};
use crate::rules::napoleonic::geometry::Heading;
use crate::rules::napoleonic::{CM, WHOLE};

/// From farther than this a line keeps its direction while the enemy is anywhere before it, and so stays a line.
const DISTANT_MM: i32 = 45 * CM;
/// The degrees by which a unit may be off its course without wheeling: with the enemy distant, and with him near.
const SLACK_DEGREES: [i32; 2] = [40, 15];
/// A unit keeps this far behind a friend.
const SUPPORT_MM: i32 = 9 * CM;
/// A friend leads a unit only if his centre is more than this far ahead.
const LEADING_MM: i32 = 2 * CM;
/// A move shorter than this is not worth a card.
pub(super) const LEAST_MOVE_MM: i32 = CM / 2;
/// The turns of fast movement that a unit keeps in hand for its attack.
const TURNS_IN_HAND: i32 = 3;

/// One straight stretch of a unit's way.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    toward: Point,
    mm: i32,
    /// The stretch leads round water or slow ground, and not straight at the enemy.
    is_detour: bool,
}

impl<O: Observer> Battle<'_, O> {
    /// The way that a unit would face if it halted.
    pub(super) fn front_of(&self, id: usize) -> Heading {
        let unit = &self.units[id];
        if unit.is_retreating { unit.heading.reversed() } else { unit.heading }
    }

    /// The degrees to the right that would point a unit's front at `goal`. An about-turn goes either way, by lot.
    pub(super) fn turn_toward(&mut self, id: usize, goal: Point) -> i32 {
        match self.front_of(id).turn_to(Heading::of(goal - self.units[id].base.centre)) {
            180 if self.dice.chance(1, 2) => -180,
            turn => turn,
        }
    }

    /// The cards for firing, after a wheel toward the enemy if he is not before the unit.
    pub(super) fn face_and_fire(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        // To a line that stands aslant, the nearest part of the enemy may be outside its arc of fire.
        let cannot_bear = || {
            let nearest = || unit.base.closest_points(&self.units[sighting.enemy].base).1;
            sighting.gap_mm <= self.constants.fire.range_mm(unit.arm) && !unit.base.faces(nearest())
        };
        if unit.has_no_flank() || (unit.base.faces(sighting.at) && !unit.is_retreating && !cannot_bear()) {
            return stand();
        }
        match self.turn_toward(id, sighting.at) {
            0 => stand(),
            turn => Cards::two(LaidCard::turn(turn), Card::Fire),
        }
    }

    /// The quick step or trot while a unit can spare the fatigue, and after that the walk.
    pub(super) fn brisk_pace(&self, id: usize) -> Card {
        let unit = &self.units[id];
        let limit = self.constants.fatigue.limits[unit.arm as usize];
        if unit.fatigue < (limit - TURNS_IN_HAND) * WHOLE { Card::Quick } else { Card::Walk }
    }

    /// How a unit sets out to come within `gap_mm` of the enemy: straight, round bad ground, or else to the bank, if he is
    /// in range from there. `None` if it can do none of these.
    pub(super) fn stretch_toward(&self, id: usize, sighting: Sighting, gap_mm: i32) -> Option<Stretch> {
        let unit = &self.units[id];
        let field = &self.game.field;
        let from = unit.base.centre;
        let mm = sighting.gap_mm - gap_mm;
        let range_mm = self.constants.fire.range_mm(unit.arm);
        let means_to_fire = range_mm > 0 && unit.formation != Formation::Column;
        // A unit that means to fire needs dry ground only as far as its range, if it can see the enemy from there.
        let is_straight = field.is_open_toward(from, sighting.at, sighting.gap_mm)
            || (means_to_fire
                && field.is_open_toward(from, sighting.at, mm)
                && !field.hides(sighting.at + (from - sighting.at).with_length(gap_mm), sighting.at));
        if is_straight {
            let corner = if mm < LEAST_MOVE_MM { None } else { self.way_round(id, sighting.at) };
            let toward = corner.unwrap_or(sighting.at);
            let mm = corner.map_or(mm, |corner| mm.min((corner - from).length()));
            return Some(Stretch { toward, mm, is_detour: corner.is_some() });
        }
        if let Some(toward) = field.waypoint(from, self.units[sighting.enemy].base.centre) {
            let toward = self.way_round(id, toward).unwrap_or(toward);
            return Some(Stretch { toward, mm: (toward - from).length(), is_detour: true });
        }
        let dry_mm = field.dry_mm_toward(from, sighting.at, mm);
        let is_worth_it = dry_mm >= LEAST_MOVE_MM && sighting.gap_mm - dry_mm <= range_mm;
        is_worth_it.then_some(Stretch { toward: sighting.at, mm: dry_mm, is_detour: false })
    }

    /// The corner by which a unit goes round slow ground on its way to `goal`. A unit that has yet to turn aside counts
    /// the wheels that it would need as half of its frontage. A battalion adds the width of its place in the line.
    fn way_round(&self, id: usize, goal: Point) -> Option<Point> {
        let unit = &self.units[id];
        let has_turned = unit.delayed_in == Some(self.turn - 1);
        let place_mm =
            if unit.is_battalion() { unit.stats.extent(unit.figures, Formation::Line, self.constants).x } else { 0 };
        let least_mm = if has_turned { 0 } else { i32::from(!unit.turns_freely()) * unit.base.half.x + place_mm };
        self.game.field.way_round(unit.base.centre, goal, self.constants.manoeuvre.obstacle_pace, least_mm)
    }

    /// Goes toward the enemy until `gap_mm` from him, round bad ground, and keeping behind friends who are ahead.
    pub(super) fn approach(&mut self, id: usize, sighting: Sighting, pace: Card, gap_mm: i32) -> Cards {
        let allowed_mm = sighting.gap_mm - sighting.least_gap_mm;
        let stretch = if allowed_mm < LEAST_MOVE_MM { None } else { self.stretch_toward(id, sighting, gap_mm) };
        let Some(stretch) = stretch else {
            return self.face_and_fire(id, sighting);
        };
        let turn = self.turn_toward(id, stretch.toward);
        let unit = &self.units[id];
        let from = unit.base.centre;
        let quick_mm = unit.pace_mm(true, self.constants);
        let keeps_course = !stretch.is_detour
            && !unit.turns_freely()
            && turn.abs() <= SLACK_DEGREES[usize::from(sighting.gap_mm < DISTANT_MM)]
            && self.may_drift(from, from + self.front_of(id).way().times(quick_mm), sighting.at);
        let turn = if keeps_course { 0 } else { turn };
        let wanted_mm = stretch.mm.min(allowed_mm).min(unit.pace_mm(pace == Card::Quick, self.constants));
        let mm = self.room_behind_friends(id, stretch.toward, turn, wanted_mm);
        if stretch.is_detour || mm < wanted_mm {
            self.units[id].delayed_in = Some(self.turn);
        }
        if mm < LEAST_MOVE_MM {
            return self.face_and_fire(id, sighting);
        }
        // A way round is progress, although it leads away for a time.
        if stretch.is_detour {
            self.units[id].closest_mm = i32::MAX;
        }
        self.wheel_and_go(id, turn, LaidCard::up_to(pace, mm))
    }

    /// Whether a unit can go on to `ahead`, off its course, and still have a dry way to `goal`.
    fn may_drift(&self, from: Point, ahead: Point, goal: Point) -> bool {
        let field = &self.game.field;
        field.is_open_toward(from, ahead, (ahead - from).length()) && field.is_dry(ahead, goal)
    }

    fn wheel_and_go(&self, id: usize, turn: i32, order: LaidCard) -> Cards {
        match turn {
            0 => Cards::one(order),
            _ if self.time_to_wheel(&self.units[id], turn) >= WHOLE => Cards::one(LaidCard::turn(turn)),
            _ => Cards::two(LaidCard::turn(turn), order),
        }
    }

    /// Marches toward `place`, round bad ground, and by a retreat if the way lies behind it. `None` if there is no way.
    pub(super) fn march_to(&mut self, id: usize, place: Point, pace: Card) -> Option<Cards> {
        let from = self.units[id].base.centre;
        let mut toward = self.game.field.waypoint(from, place)?;
        if let Some(corner) = self.way_round(id, toward) {
            toward = corner;
            self.units[id].delayed_in = Some(self.turn);
        }
        let heading = Some(Heading::of(toward - from));
        let order = LaidCard::up_to(pace, (toward - from).length());
        if pace == Card::Retreat || self.units[id].turns_freely() {
            return Some(Cards::one(LaidCard { toward: heading, ..order }));
        }
        let turn = self.turn_toward(id, toward);
        Some(self.wheel_and_go(id, turn, order))
    }

    /// How much of `wanted_mm` a unit goes. It could pass through friends, but keeps behind those who are advancing
    /// too.
    fn room_behind_friends(&self, id: usize, toward: Point, turn: i32, wanted_mm: i32) -> i32 {
        let unit = &self.units[id];
        if wanted_mm < LEAST_MOVE_MM || unit.has_guns {
            return wanted_mm;
        }
        let is_straight_on = turn == 0 && !unit.is_retreating;
        let way = if is_straight_on { unit.base.way } else { Heading::of(toward - unit.base.centre).way() };
        let is_leading = |other: usize| {
            let friend = &self.units[other];
            way.measure(friend.base.centre - unit.base.centre) > LEADING_MM
                && way.measure(friend.base.way.0) > 0
                && friend.is_going_on(self.turn)
                && !self.is_in_reserve(friend)
                && friend.is_formed()
                && friend.formation != Formation::Square
                && !friend.has_guns
                && friend.arm.is_cavalry() == unit.arm.is_cavalry()
                && !self.should_pass(unit, friend)
        };
        let mut lane = unit.base.lane(way);
        lane.half_width /= 2;
        self.first_in(lane, wanted_mm + SUPPORT_MM, unit.side, is_leading)
            .map_or(wanted_mm, |(gap_mm, _)| gap_mm - SUPPORT_MM)
    }
}
