//! Routs: where they run, and where they end. The rulebook gives the aim of a run and what ends it. The rest is house
//! rules.

use super::Battle;
use super::unit::MoraleState;
use crate::engine::drill::Formation;
use crate::engine::event::{Condition, Fate, Observer};
use crate::engine::point::Point;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::field::is_cover;
use crate::rules::napoleonic::geometry::{Heading, Lane};
use crate::rules::napoleonic::part;

/// A router weighs the directions that are this many degrees apart.
const FAN_DEGREES: i32 = 15;

impl<O: Observer> Battle<'_, O> {
    /// House: a formed unit's rout alarms each neighbour by the chance of its worth against his, as both were mustered.
    /// Gunners who have no time to limber leave their guns.
    pub(super) fn break_unit(&mut self, id: usize) {
        let unit = &self.units[id];
        let panic_mm = self.constants.morale.panic_mm;
        if unit.is_formed() && !unit.has_guns {
            let is_near = |&other: &usize| unit.base.is_within(panic_mm, &self.units[other].base);
            let neighbours: Vec<_> = self.near_unit(id, unit.side, panic_mm).filter(is_near).collect();
            for other in neighbours {
                let [fled, own] = [id, other].map(|id| self.units[id].full_worth());
                self.units[other].is_alarmed |= self.dice.chance(fled.into(), own.into());
            }
        }
        let unit = &mut self.units[id];
        if !unit.is_broken() {
            unit.was_formed = unit.is_formed();
        }
        unit.has_guns &= unit.formation == Formation::March;
        unit.has_routed = true;
        unit.is_retreating = false;
        let before = std::mem::replace(&mut unit.morale_state, MoraleState::Routing);
        if !unit.has_guns && before < MoraleState::Halted {
            unit.formation = Formation::Dispersed;
            self.reshape(id);
        }
        if before != MoraleState::Routing {
            if before != MoraleState::Steady {
                self.announce(id, Condition::Wavering, false);
            }
            self.announce(id, Condition::Routing, true);
        }
    }

    /// Moves a router by one turn's run, in a straight line. Facing that way costs it no time.
    pub(super) fn run(&mut self, id: usize) {
        if self.units[id].morale_state != MoraleState::Routing {
            return;
        }
        let Some(heading) = self.choose_escape(id) else { return };
        let field = &self.game.field;
        let from = self.units[id].base.centre;
        let run_mm = self.run_mm(id);
        let travel = field.travel(from, heading.way(), run_mm, run_mm, self.constants.manoeuvre.obstacle_pace);
        let to = from + heading.way().times(travel.mm);
        self.face(id, heading);
        self.place(id, field.clamp(to));
        if !field.contains(to) {
            self.remove(id, Fate::Fled);
        } else if travel.is_barred || self.is_safe(id) {
            self.units[id].morale_state = if travel.is_barred { MoraleState::Cornered } else { MoraleState::Halted };
            self.announce(id, Condition::Routing, false);
            self.announce(id, Condition::Wavering, true);
        }
    }

    pub(super) fn run_mm(&self, id: usize) -> i32 {
        part(self.units[id].pace_mm(true, self.constants), self.constants.manoeuvre.rout_pace)
    }

    /// The heading after whose run a router is farthest from the nearest enemy. `None` if every way brings it nearer to
    /// an enemy, or runs into one.
    pub(super) fn choose_escape(&mut self, id: usize) -> Option<Heading> {
        let unit = &self.units[id];
        let run_mm = self.run_mm(id);
        let from = unit.base.centre;
        let enemy = 1 - unit.side;
        let is_threat = |other: usize| !self.units[other].is_broken();
        let Some(nearest) = self.fronts[enemy].nearest(from, is_threat) else { return Some(unit.heading) };
        let nearest_mm = (self.units[nearest].base.nearest_to(from) - from).length();
        let threats = self.fronts[enemy].near(from, nearest_mm + 2 * run_mm).filter(|&other| is_threat(other));
        let threats: Vec<_> =
            threats.map(|other| (self.units[other].base.nearest_to(from), &self.units[other].base)).collect();
        let room = |at: Point| threats.iter().map(|&(threat, _)| (threat - at).dot(threat - at)).min().unwrap_or(0);
        let away = Heading::of(from - self.units[nearest].base.nearest_to(from));
        let hand = if self.dice.chance(1, 2) { 1 } else { -1 };
        let mut best = (room(from), None);
        for heading in (0..360 / FAN_DEGREES).map(|index| away.turned(hand * index * FAN_DEGREES)) {
            let to = from + heading.way().times(run_mm);
            let is_roomier = threats.iter().all(|&(threat, _)| (threat - to).dot(threat - to) > best.0);
            let lane = Lane { from, way: heading.way(), half_width: 0, head_mm: 0 };
            let is_barred = || threats.iter().any(|(_, base)| lane.distance_to(base).is_some_and(|mm| mm < run_mm));
            if is_roomier && !threats.is_empty() && !is_barred() {
                best = (room(to), Some(heading));
            }
        }
        best.1
    }

    /// Whether a router may halt: it is in cover, or is behind cover or friends from every enemy that could reach it.
    fn is_safe(&self, id: usize) -> bool {
        let unit = &self.units[id];
        let field = &self.game.field;
        let constants = self.constants;
        let is_screened = |from: Point| {
            let lane = Lane::line(unit.base.centre, from, (from - unit.base.centre).length());
            let mm = (from - unit.base.centre).length();
            field.hides(from, unit.base.centre)
                || self.first_in(lane, mm, unit.side, |other| self.units[other].is_formed()).is_some()
        };
        let longest_mm =
            [Arm::FootArtillery, Arm::HeavyArtillery, Arm::Infantry].map(|arm| constants.fire.range_mm(arm));
        let longest_mm = longest_mm.into_iter().chain(constants.paces.attack_mm).max().unwrap_or(0);
        let mut threats = self.near_unit(id, 1 - unit.side, longest_mm).map(|other| &self.units[other]);
        is_cover(field.surface(unit.base.centre))
            || threats.all(|enemy| {
                enemy.is_broken()
                    || !unit.base.is_within(enemy.reach_mm(constants), &enemy.base)
                    || is_screened(enemy.base.centre)
            })
    }
}
