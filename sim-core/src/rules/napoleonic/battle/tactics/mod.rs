//! The cards that a unit lays when it has no script. All of it is house rules.

mod foot;
mod guns;
mod horse;
mod staff;

use super::Battle;
use super::melee::Contact;
use super::unit::{MoraleState, Unit};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::engine::point::Point;
use crate::rules::napoleonic::geometry::{Block, Heading, Lane};
use crate::rules::napoleonic::orders::{Cards, Order};
use crate::rules::napoleonic::setup::keys::Stance;
use crate::rules::napoleonic::setup::stats::Arm;
use crate::rules::napoleonic::{CM, WHOLE, part};

/// From farther than this a line keeps its direction while the enemy is anywhere before it, and so stays a line.
const DISTANT_MM: i32 = 45 * CM;
/// Degrees off its course that a unit lets be: when the enemy is distant, and when he is near.
const SLACK_DEGREES: [i32; 2] = [40, 15];
/// A unit keeps this far behind a friend.
const SUPPORT_MM: i32 = 9 * CM;
/// A friend leads a unit only if his centre is more than this far ahead.
const LEADING_MM: i32 = 2 * CM;
/// A shorter move is not worth a card.
const LEAST_MOVE_MM: i32 = CM / 2;
/// A unit that means to attack stops this far from the enemy.
const ATTACKING_GAP_MM: i32 = 4 * CM;
/// An enemy in a unit's path is attacked without a wheel if he is less than this far off its heading.
const STRAIGHT_ATTACK_DEGREES: i32 = 60;

/// What a unit sees of the enemy that concerns it most.
#[derive(Clone, Copy)]
struct Sighting {
    enemy: usize,
    /// The nearest part of it.
    at: Point,
    gap_mm: i32,
    /// Whether the unit is free to go toward it.
    may_advance: bool,
}

fn stand() -> Cards {
    Cards::one(Card::Fire)
}

impl<O: Observer> Battle<'_, O> {
    pub(super) fn choose_cards(&mut self, id: usize) -> Cards {
        if self.units[id].is_general() {
            return self.cards_for_general(id);
        }
        let Some(sighting) = self.sight(id) else { return stand() };
        match self.units[id].arm {
            Arm::Infantry if self.units[id].parent.is_some() => self.cards_for_chain(id, sighting),
            Arm::Infantry => self.cards_for_battalion(id, sighting),
            arm if arm.is_cavalry() => self.cards_for_squadron(id, sighting),
            _ => self.cards_for_battery(id, sighting),
        }
    }

    /// The nearest enemy that is still fighting. It looks past chains, and infantry past cavalry, if there is anybody else.
    fn sight(&mut self, id: usize) -> Option<Sighting> {
        let unit = &self.units[id];
        let units = &self.units;
        let enemies = &self.fronts[1 - unit.side];
        let centre = unit.block.centre;
        let is_main_body =
            |enemy: &Unit<'_>| enemy.parent.is_none() && !(unit.arm == Arm::Infantry && enemy.arm.is_cavalry());
        let enemy = (enemies.nearest(centre, |other| !units[other].is_broken() && is_main_body(&units[other])))
            .or_else(|| enemies.nearest(centre, |other| !units[other].is_broken()))?;
        let gap_mm = unit.block.gap_to(&units[enemy].block);
        let is_held_back = unit.keys.is_reserve
            && !self.armies[unit.side].has_committed_reserve
            && gap_mm > self.constants.morale.threat_mm;
        let may_advance = unit.keys.stance == Stance::Advance
            && self.turn > unit.keys.wait
            && !is_held_back
            && unit.morale_state == MoraleState::Steady;
        let sighting = Sighting { enemy, at: units[enemy].block.nearest_to(centre), gap_mm, may_advance };
        if gap_mm < unit.closest_mm {
            self.units[id].closest_mm = gap_mm;
            self.last_progress = self.turn;
        }
        Some(sighting)
    }

    /// A reserve goes in when either army is hard pressed, or when nothing else is happening.
    pub(super) fn consider_reserves(&mut self) {
        let is_pressed = |side| self.nearness_to_breaking(side) >= self.constants.tactics.reserve_commits_at.into();
        let is_time =
            is_pressed(0) || is_pressed(1) || self.turn - self.last_progress > self.constants.stalemate_turns / 3;
        for army in &mut self.armies {
            army.has_committed_reserve |= is_time;
        }
    }

    /// The turn that would point its front at `goal`.
    fn turn_toward(&mut self, id: usize, goal: Point) -> i32 {
        let unit = &self.units[id];
        let front = if unit.is_retreating { unit.heading.reversed() } else { unit.heading };
        match front.turn_to(Heading::of(goal - unit.block.centre)) {
            180 if self.dice.chance(1, 2) => -180,
            turn => turn,
        }
    }

    /// Fires, after turning to the enemy if he is not before it.
    fn face_and_fire(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        if unit.has_no_flank() || (unit.block.faces(sighting.at) && !unit.is_retreating) {
            return stand();
        }
        match self.turn_toward(id, sighting.at) {
            0 => stand(),
            turn => Cards::two(Order::turn(turn), Card::Fire),
        }
    }

    /// Goes toward the enemy until `gap_mm` from him, round water, and keeping behind friends who are ahead.
    fn approach(&mut self, id: usize, sighting: Sighting, pace: Card, gap_mm: i32) -> Cards {
        let from = self.units[id].block.centre;
        let Some(goal) = self.game.field.waypoint(from, sighting.at) else { return self.face_and_fire(id, sighting) };
        let is_direct = goal == sighting.at;
        // A way round is progress, although it leads away for a time.
        if !is_direct {
            self.last_progress = self.turn;
        }
        let turn = self.turn_toward(id, goal);
        let unit = &self.units[id];
        let course = unit.block.centre + unit.block.way.times(unit.pace_mm(true, self.constants));
        let has_slack = is_direct && !unit.turns_freely() && self.game.field.waypoint(from, course) == Some(course);
        let turn =
            if has_slack && turn.abs() <= SLACK_DEGREES[usize::from(sighting.gap_mm < DISTANT_MM)] { 0 } else { turn };
        let wanted_mm = if is_direct { sighting.gap_mm - gap_mm } else { (goal - from).length() };
        let mm = self.room_behind_friends(
            id,
            Heading::of(goal - from),
            turn,
            wanted_mm.min(unit.pace_mm(pace == Card::Quick, self.constants)),
        );
        match turn {
            _ if mm < LEAST_MOVE_MM => self.face_and_fire(id, sighting),
            0 => Cards::one(Order::up_to(pace, mm)),
            _ if self.time_to_wheel(unit, turn) >= WHOLE => Cards::one(Order::turn(turn)),
            _ => Cards::two(Order::turn(turn), Order::up_to(pace, mm)),
        }
    }

    /// Friends can be passed through, but a unit does so only if they are not going to get out of its way.
    fn room_behind_friends(&self, id: usize, course: Heading, turn: i32, wanted_mm: i32) -> i32 {
        let unit = &self.units[id];
        let way = if turn == 0 && !unit.is_retreating { unit.block.way } else { course.way() };
        let is_leading = |other: usize| {
            let friend = &self.units[other];
            let is_ahead = way.measure(friend.block.centre - unit.block.centre) > LEADING_MM
                && way.measure(friend.block.way.0) > 0;
            let is_going_on = friend.keys.stance == Stance::Advance
                && friend.morale_state == MoraleState::Steady
                && self.turn > friend.keys.wait;
            let is_in_reserve = friend.keys.is_reserve && !self.armies[unit.side].has_committed_reserve;
            is_ahead
                && is_going_on
                && !is_in_reserve
                && friend.is_formed()
                && friend.formation != Formation::Square
                && !friend.has_guns
                && friend.arm.is_cavalry() == unit.arm.is_cavalry()
        };
        let mut lane = unit.block.lane(way);
        lane.half_width /= 2;
        self.first_in(lane, wanted_mm + SUPPORT_MM, unit.side, is_leading)
            .map_or(wanted_mm, |(gap_mm, _)| gap_mm - SUPPORT_MM)
    }

    /// How far an attack on `enemy` would lead it in the melee, as things stand.
    fn melee_lead(&self, id: usize, enemy: usize) -> i32 {
        let contact =
            Contact { attacker: id, defender: enemy, is_unready: self.is_outflanked(enemy, id), is_countered: false };
        let [onset, resistance] = self.melee_scores(contact);
        onset - resistance
    }

    /// The cards for an attack on `enemy`, if it can be reached this turn with nobody in the way.
    fn attack_on(&mut self, id: usize, enemy: usize) -> Option<Cards> {
        let from = self.units[id].block.centre;
        let at = self.units[enemy].block.nearest_to(self.units[id].block.centre);
        let turn = self.turn_toward(id, at);
        let unit = &self.units[id];
        let field = &self.game.field;
        let is_ahead =
            !unit.is_retreating && unit.block.lane(unit.block.way).distance_to(&self.units[enemy].block).is_some();
        let turn = if is_ahead && turn.abs() < STRAIGHT_ATTACK_DEGREES { 0 } else { turn };
        let way = if turn == 0 && !unit.is_retreating { unit.block.way } else { Heading::of(at - from).way() };
        let reach_mm = part(unit.attack_mm(self.constants), WHOLE - unit.clock - self.time_to_wheel(unit, turn));
        let lane = Block { way, ..unit.block }.lane(way);
        let (gap_mm, _) = self
            .first_in(lane, reach_mm.max(0), 1 - unit.side, |_| true)
            .filter(|&(_, first)| first == enemy || !self.units[first].is_formed())?;
        let is_in_the_way = |other: usize| other != id && self.units[other].is_formed();
        if self.first_in(Lane { half_width: 0, ..lane }, gap_mm, unit.side, is_in_the_way).is_some()
            || field.travel(from, way, reach_mm, gap_mm, self.constants.manoeuvre.obstacle_pace).mm != gap_mm
        {
            return None;
        }
        Some(if turn == 0 { Cards::one(Card::Attack) } else { Cards::two(Order::turn(turn), Card::Attack) })
    }

    /// The formation that it fights in: the one that it began in, unless that is only for marching or for standing.
    fn battle_formation(&self, id: usize) -> Formation {
        match self.units[id].keys.formation {
            formation @ (Formation::Column | Formation::Dispersed) => formation,
            _ => Formation::Line,
        }
    }

    /// The card that brings it into that formation, unless it is there or may go on marching.
    fn deployment(&self, id: usize, sighting: Sighting) -> Option<Cards> {
        let unit = &self.units[id];
        let wanted = self.battle_formation(id);
        let marches_on = unit.formation == Formation::March && sighting.gap_mm > self.constants.tactics.deploy_mm;
        (unit.formation != wanted && !marches_on).then(|| Cards::one(Order::form(wanted)))
    }
}
