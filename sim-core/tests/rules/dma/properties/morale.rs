//! The referee's rules for wavering, routing and rallying, and for how a battle ends.

use sim_core::{Condition, Event, Fate, Outcome};

use super::random::{LATE, PURSUIT_STEPS, RALLY_DISTANCE};
use super::referee::{Referee, Unit, distance};

impl Referee<'_> {
    pub fn see_morale(&mut self, event: &Event) {
        match *event {
            Event::Became { unit, condition: Condition::Wavering } => {
                let is_decided = self.has_broken(self.units[unit.index()].side);
                let unit = &mut self.units[unit.index()];
                assert!(unit.stats.traits.morale.is_some() && !(unit.is_wavering || unit.is_routing || is_decided));
                unit.is_wavering = true;
            }
            Event::Recovered { unit, condition: Condition::Wavering } => {
                assert!(std::mem::take(&mut self.units[unit.index()].is_wavering));
            }
            Event::Became { unit, condition: Condition::Routing } => self.see_rout(unit.index()),
            Event::Recovered { unit, condition: Condition::Routing } => {
                let Unit { side, at, .. } = self.units[unit.index()];
                assert!(self.enemy_places(side).all(|enemy| distance(enemy, at.unwrap()) > RALLY_DISTANCE));
                assert!(!self.has_broken(side) && std::mem::take(&mut self.units[unit.index()].is_routing));
            }
            Event::Broke { side } => {
                let has_cause = self.why_beaten(side).is_some() || self.may_be_broken(side);
                assert!(self.broken.is_none() && has_cause, "one army breaks, and for a cause");
                self.broken = Some((side, self.step));
            }
            _ => {}
        }
    }

    fn see_rout(&mut self, id: usize) {
        let unit = &mut self.units[id];
        assert!(unit.stats.traits.morale.is_some() && !unit.is_routing && unit.at.is_some());
        assert!(self.broken.is_none_or(|(side, _)| side == unit.side), "no victor begins to run");
        unit.is_routing = true;
        if !std::mem::replace(&mut unit.has_routed, true) {
            self.count(id, "routed");
        }
    }

    pub fn has_broken(&self, side: usize) -> bool {
        self.broken.is_some_and(|(broken, _)| broken == side)
    }

    /// A side's fighters who are present, and those who are awaited.
    fn fighters(&self, side: usize) -> (Vec<&Unit<'_>>, Vec<&Unit<'_>>) {
        (self.units.iter())
            .filter(|unit| unit.side == side && unit.stats.attack + unit.stats.melee_attack > 0)
            .filter(|unit| !matches!(unit.fate, Some(Fate::DiedOnMarch | Fate::Excluded)))
            .partition(|unit| unit.unit_type != LATE || self.step >= self.case.sides[side].arrives)
    }

    /// For each type of a side's fighters, whether its `break_at` share is lost. Whatever each type is worth, the side's
    /// share of worth is lost if all these are true, and not if none is.
    fn types_at_breaking_point(&self, side: usize) -> Vec<bool> {
        let (mut present, _) = self.fighters(side);
        present.sort_by_key(|unit| unit.unit_type);
        let is_at_it = |units: &[&Unit<'_>]| {
            let lost = units.iter().filter(|unit| unit.fate.is_some_and(Fate::is_loss)).count();
            10 * lost >= self.case.sides[side].break_at_tenths * units.len()
        };
        present.chunk_by(|one, other| one.unit_type == other.unit_type).map(is_at_it).collect()
    }

    fn may_be_broken(&self, side: usize) -> bool {
        self.types_at_breaking_point(side).contains(&true)
    }

    /// `None` unless the side must be beaten.
    fn why_beaten(&self, side: usize) -> Option<&'static str> {
        let (present, awaited) = self.fighters(side);
        let living: Vec<_> = present.iter().filter(|unit| matches!(unit.fate, None | Some(Fate::Fled))).collect();
        if present.is_empty() && !awaited.is_empty() {
            None
        } else if living.is_empty() {
            Some("destroyed")
        } else if !self.types_at_breaking_point(side).contains(&false) {
            Some("broken")
        } else {
            living.iter().all(|unit| unit.is_routing).then_some("routed")
        }
    }

    fn has_fighters_standing(&self, side: usize) -> bool {
        let has_come =
            |unit: &Unit<'_>| unit.unit_type != LATE || self.last_arrival_step(side) >= self.case.sides[side].arrives;
        let stands = |unit: &Unit<'_>| {
            unit.fate.is_none() && !unit.is_routing && unit.stats.attack + unit.stats.melee_attack > 0
        };
        self.units.iter().any(|unit| unit.side == side && has_come(unit) && stands(unit))
    }

    /// No more of a broken army's troops arrive.
    fn last_arrival_step(&self, side: usize) -> u32 {
        self.broken.filter(|&(broken, _)| broken == side).map_or(self.step, |(_, since)| since)
    }

    /// Before another step.
    pub fn check_armies(&self) {
        let Some((side, since)) = self.broken else {
            return assert_eq!([0, 1].map(|side| self.why_beaten(side)), [None; 2], "a beaten army does not fight on");
        };
        assert!(self.step < since + PURSUIT_STEPS, "a pursuit ends");
        let mut on_field = self.units.iter().filter(|unit| unit.side == side && unit.at.is_some());
        assert!(on_field.all(|unit| unit.is_routing == unit.stats.traits.morale.is_some()), "all run who can");
    }

    pub fn check_ending(&self, outcome: &Outcome) {
        self.check_units();
        let causes = [0, 1].map(|side| self.why_beaten(side));
        match (self.broken, outcome.winner) {
            (Some((side, _)), winner) if !self.has_fighters_standing(1 - side) => {
                assert_eq!((winner, outcome.end), (self.has_fighters_standing(side).then_some(side), "destroyed"));
            }
            (Some((side, _)), winner) => {
                assert_eq!(winner, Some(1 - side));
                assert!(!self.units.iter().any(|unit| unit.side == side && unit.is_routing && unit.at.is_some()));
            }
            (None, Some(winner)) if outcome.end == "broken" => {
                assert!(causes[winner].is_none() && self.may_be_broken(1 - winner));
                assert_ne!(causes[1 - winner], Some("destroyed"));
            }
            (None, Some(winner)) => assert_eq!((causes[winner], causes[1 - winner]), (None, Some(outcome.end))),
            (None, None) => assert!(causes == [None; 2] || (outcome.steps == 0 && !causes.contains(&None))),
        }
    }
}
