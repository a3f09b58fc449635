//! Laying the cards and carrying them out: moving, wheeling, forming, and the fatigue that comes of it.

use super::unit::{Mission, MoraleState, Unit};
use super::{Battle, unit_id};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::{Condition, Event, Fate, Observer};
use crate::rules::napoleonic::cards::{Cards, LaidCard};
use crate::rules::napoleonic::geometry::{Heading, Way};
use crate::rules::napoleonic::setup::script::ScriptEntry;
use crate::rules::napoleonic::{WHOLE, part};

/// A radian is 57.3°.
const TENTHS_OF_DEGREES_IN_A_RADIAN: i32 = 573;

impl<O: Observer> Battle<'_, O> {
    /// House: every card is laid before any is carried out.
    pub(super) fn lay_cards(&mut self, id: usize) {
        let unit = &mut self.units[id];
        let script = if unit.parent.is_some() { &unit.keys.chain_script } else { &unit.keys.script };
        let entry = if unit.is_instructed { ScriptEntry::Doctrine } else { script.after(unit.turns_played) };
        unit.turns_played += 1;
        if unit.turns_played <= script.turns().max(unit.keys.wait) && !unit.is_instructed {
            self.last_progress = self.turn;
        }
        let cards = match entry {
            _ if unit.is_broken() => return,
            ScriptEntry::Cards(cards) => cards,
            ScriptEntry::Doctrine => self.choose_cards(id),
            ScriptEntry::Rejoin => self.recall(id),
        };
        // House: a wavering unit will not go forward. A chain that is coming back is not going forward.
        let unit = &mut self.units[id];
        let is_forward = cards.goes_forward() && !unit.is_recalled;
        let cards =
            if unit.morale_state == MoraleState::Wavering && is_forward { Cards::one(Card::Fire) } else { cards };
        unit.cards = Some(cards);
        for LaidCard { card, .. } in cards.iter() {
            self.observer.see(Event::Ordered { unit: unit_id(id), card });
        }
    }

    /// Carries out a unit's cards, or its run if it has none. An attack waits until everybody has moved.
    pub(super) fn carry_out(&mut self, id: usize) {
        let Some(Cards(first, second)) = self.units[id].cards else { return self.run(id) };
        // Wheeling and forming take the time that they need. An action with no end of its own
        // takes the rest, and two such actions share the turn.
        let kept_for_second = match second.map(|second| self.time_for(&self.units[id], second)) {
            Some(Some(time)) if self.time_for(&self.units[id], first).is_none() => time,
            Some(None) if first.amount.is_none() && self.time_for(&self.units[id], first).is_none() => WHOLE / 2,
            _ => 0,
        };
        self.perform(id, first, WHOLE - kept_for_second);
        if let Some(second) = second {
            self.perform(id, second, WHOLE);
        }
    }

    /// The time that a wheel or a change of formation takes; `None` for an action that can go on for any time.
    fn time_for(&self, unit: &Unit<'_>, order: LaidCard) -> Option<i32> {
        let wheeling = order.wheel().map(|degrees| self.time_to_wheel(unit, degrees));
        wheeling.or_else(|| order.formation().map(|formation| self.time_to_form(unit, formation)))
    }

    /// Carries out one card, until the unit's clock shows `until`.
    fn perform(&mut self, id: usize, order: LaidCard, until: i32) {
        let unit = &mut self.units[id];
        if !unit.is_present() {
            return;
        }
        if order.card != Card::Retreat && std::mem::take(&mut unit.is_retreating) {
            self.face(id, self.units[id].heading.reversed());
        }
        let unit = &mut self.units[id];
        if let Some(formation) = order.formation() {
            return self.form(id, formation);
        }
        match order.card {
            _ if unit.clock >= until => {}
            Card::Walk | Card::Quick => self.go_forward(id, order, until),
            Card::Right | Card::Left => self.wheel(id, order.wheel().unwrap_or(0), until),
            Card::Withdraw => self.withdraw(id, order, until),
            Card::Retreat => self.retreat(id, order, until),
            Card::Fire => {
                unit.fire_time = until - unit.clock;
                unit.ammunition = order.ammunition;
                unit.clock = until;
            }
            _ => {}
        }
    }

    fn go_forward(&mut self, id: usize, order: LaidCard, until: i32) {
        if let Some(heading) = order.toward {
            self.face(id, heading);
        }
        let unit = &self.units[id];
        let is_quick = order.card == Card::Quick;
        let time = self.march(id, unit.base.way, unit.pace_mm(is_quick, self.constants), order, until);
        let unit = &mut self.units[id];
        if is_quick && time > 0 && !(unit.arm.is_artillery() && unit.formation == Formation::Line) {
            // Rulebook: artillery counts a part of a turn pro rata. Reading: other arms count it as a whole turn.
            unit.exertion = if unit.arm.is_artillery() { time } else { WHOLE };
        }
    }

    /// Rulebook: infantry and batteries withdraw at right angles to their front. House: they face the enemy, and go
    /// slowly.
    fn withdraw(&mut self, id: usize, order: LaidCard, until: i32) {
        let unit = &self.units[id];
        let pace_mm = part(unit.pace_mm(false, self.constants), self.constants.manoeuvre.withdrawal_pace);
        self.march(id, order.toward.unwrap_or(unit.heading.reversed()).way(), pace_mm, order, until);
    }

    /// Rulebook: a retreat goes any way, and a change of direction is paid for as a change of front. Reading: its first
    /// direction is paid for too. House: turning about is free, and a feigned flight goes at a router's pace.
    fn retreat(&mut self, id: usize, order: LaidCard, until: i32) {
        if !std::mem::replace(&mut self.units[id].is_retreating, true) {
            self.face(id, self.units[id].heading.reversed());
        }
        if let Some(heading) = order.toward {
            self.wheel(id, self.units[id].heading.turn_to(heading), until);
        }
        let unit = &self.units[id];
        let pace_mm =
            if unit.mission == Mission::Feign { self.run_mm(id) } else { unit.pace_mm(false, self.constants) };
        self.march(id, unit.base.way, pace_mm, order, until);
    }

    /// Moves as far as the time, the order, the ground and the enemy allow, and returns the time that it took.
    fn march(&mut self, id: usize, way: Way, pace_mm: i32, order: LaidCard, until: i32) -> i32 {
        let unit = &self.units[id];
        let manoeuvre = &self.constants.manoeuvre;
        let field = &self.game.field;
        let from = unit.base.centre;
        let time = (until - unit.clock).max(0);
        let mut most_mm = order.amount.unwrap_or(i32::MAX).min(part(pace_mm, time));
        let (pace_mm, obstacle_pace) = if unit.is_general() {
            (self.general_pace_mm(from, from + way.times(most_mm)), WHOLE)
        } else {
            (pace_mm, manoeuvre.obstacle_pace)
        };
        let is_solid = |other: usize| !self.units[other].is_broken();
        if let Some((gap_mm, _)) =
            self.first_in(unit.base.lane(way), most_mm + manoeuvre.standoff_mm, 1 - unit.side, is_solid)
        {
            most_mm = gap_mm - manoeuvre.standoff_mm;
        }
        let travel = field.travel(from, way, part(pace_mm, time), most_mm, obstacle_pace);
        let to = from + way.times(travel.mm);
        let spent = (travel.spent_mm * WHOLE + pace_mm - 1) / pace_mm.max(1);
        let spent = if travel.spent_mm == part(pace_mm, time) && travel.mm > 0 { time } else { spent.max(0) };
        self.units[id].clock += spent;
        self.place(id, field.clamp(to));
        if !field.contains(to) && matches!(order.card, Card::Withdraw | Card::Retreat) {
            self.remove(id, Fate::Withdrew);
        }
        spent
    }

    /// House: a unit wheels about its centre, with its flanks at a walk.
    pub(super) fn time_to_wheel(&self, unit: &Unit<'_>, degrees: i32) -> i32 {
        let arc = i64::from(unit.base.half.x) * i64::from(degrees.abs()) * i64::from(WHOLE) * 10;
        match unit.formation {
            _ if unit.turns_freely() => 0,
            Formation::Line if unit.arm.is_artillery() => {
                degrees.abs() * WHOLE / self.constants.manoeuvre.battery_turn_degrees
            }
            _ => (arc / i64::from(TENTHS_OF_DEGREES_IN_A_RADIAN * unit.pace_mm(false, self.constants).max(1))) as i32,
        }
    }

    /// Wheels a unit by `clockwise` degrees, or as far as the time allows.
    fn wheel(&mut self, id: usize, clockwise: i32, until: i32) {
        let unit = &self.units[id];
        let needed = self.time_to_wheel(unit, clockwise);
        let time = (until - unit.clock).max(0);
        self.face(id, unit.heading.turned(if needed <= time { clockwise } else { clockwise * time / needed }));
        self.units[id].clock += needed.min(time);
    }

    pub(super) fn time_to_form(&self, unit: &Unit<'_>, formation: Formation) -> i32 {
        let manoeuvre = &self.constants.manoeuvre;
        match (unit.formation, formation) {
            (from, to) if from == to => 0,
            _ if unit.arm.is_artillery() => manoeuvre.limber_time,
            (_, Formation::Dispersed) => manoeuvre.disperse_time,
            (Formation::Dispersed, _) => manoeuvre.reform_time,
            _ if unit.arm.is_cavalry() => manoeuvre.cavalry_form_time,
            (Formation::Column, Formation::Square) | (Formation::Square, Formation::Column) => {
                manoeuvre.square_from_column_time
            }
            _ => manoeuvre.form_time,
        }
    }

    /// Changes a unit's formation. Time that the turn cannot hold is taken from the next.
    fn form(&mut self, id: usize, formation: Formation) {
        let time = self.time_to_form(&self.units[id], formation);
        let unit = &mut self.units[id];
        if unit.parent.is_some() {
            return self.rejoin(id, time);
        }
        if unit.clock >= WHOLE && time > 0 {
            return;
        }
        unit.clock += time;
        if formation == Formation::Dispersed && unit.chains_unsent > 0 {
            self.send_out_chains(id);
        } else if std::mem::replace(&mut unit.formation, formation) != formation {
            unit.formed_at = unit.clock;
            self.reshape(id);
        }
    }

    /// Falls back without turning, after a repulse.
    pub(super) fn recoil(&mut self, id: usize, away: Heading) {
        let unit = &self.units[id];
        let field = &self.game.field;
        let from = unit.base.centre;
        let mm = self.constants.melee.recoil_mm[usize::from(unit.arm.is_cavalry())];
        let free_mm =
            self.first_in(unit.base.lane(away.way()), mm, 1 - unit.side, |_| true).map_or(mm, |(gap_mm, _)| gap_mm);
        let travel = field.travel(from, away.way(), mm, free_mm, self.constants.manoeuvre.obstacle_pace);
        self.place(id, field.clamp(from + away.way().times(travel.mm)));
    }

    /// Adds the turn's exertion to a unit's fatigue. Rulebook: enough fast movement weakens it for the rest of the
    /// battle.
    pub(super) fn tire(&mut self, id: usize) {
        let unit = &mut self.units[id];
        let Some(limit) = self.constants.fatigue.limits.get(unit.arm as usize) else { return };
        unit.fatigue = unit.fatigue.saturating_add(unit.exertion);
        if unit.fatigue >= limit * WHOLE && unit.is_present() && !std::mem::replace(&mut unit.is_weakened, true) {
            self.announce(id, Condition::Weakened, true);
        }
    }
}
