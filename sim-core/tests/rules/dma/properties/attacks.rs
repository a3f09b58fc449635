//! The referee's rules for blows and shots.

use sim_core::{Attack, Position};

use super::random::{Detail, SURPRISE_STEPS};
use super::referee::{Referee, Unit, distance};

/// Where a blow from `from` falls on a unit, as an event gives it.
fn quarter(target: &Unit<'_>, from: Position) -> Option<&'static str> {
    let at = target.place();
    match ((from.x - at.x) * target.facing.x + (from.y - at.y) * target.facing.y).signum() {
        1 => None,
        0 => Some("side"),
        _ => Some("rear"),
    }
}

impl Referee<'_> {
    pub fn see_attack(&mut self, id: usize, target: usize, attack: Attack, hit: bool, place: Option<&str>) {
        let [unit, victim] = [id, target].map(|id| &self.units[id]);
        let is_enemy = unit.side != victim.side;
        let has_quarter = !attack.is_shot() && attack != Attack::FirstStrike;
        assert_eq!(place, quarter(victim, unit.place()).filter(|_| has_quarter));
        assert!(!unit.is_stuck && (attack == Attack::Splash || (is_enemy && !unit.is_routing)));
        match attack {
            Attack::Splash => self.check_splash(id, target),
            Attack::Shot => self.see_shot(id, target),
            Attack::FirstStrike => self.see_first_strike(id, target),
            _ => self.see_blow(id, target, attack),
        }
        self.first_attack_step.get_or_insert(self.step);
        if hit {
            let is_pursued = self.units[target].is_routing && self.has_broken(self.units[target].side);
            let damage = self.units[id].stats.traits.damage.unwrap_or(1);
            let victim = &mut self.units[target];
            victim.hits_left = if is_pursued { 0 } else { victim.hits_left - damage };
            if victim.hits_left <= 0 {
                self.count(id, if is_enemy { "kills" } else { "friendly_lost" });
            }
        }
    }

    fn use_strike(&mut self, id: usize) {
        let unit = &mut self.units[id];
        unit.turn.attacks += 1;
        assert!(unit.turn.attacks <= unit.stats.traits.strikes.unwrap_or(1));
    }

    fn is_braced(&self, unit: &Unit<'_>, attacker: &Unit<'_>) -> bool {
        let is_surprised = self.case.sides[unit.side].is_surprised
            && self.first_attack_step.is_none_or(|first| self.step < first + SURPRISE_STEPS);
        unit.stats.traits.braces.iter().any(|tag| attacker.has_tag(tag))
            && quarter(unit, attacker.place()).is_none()
            && !(unit.is_wavering || unit.is_routing || unit.is_stuck || is_surprised)
    }

    fn see_first_strike(&mut self, id: usize, target: usize) {
        let [unit, charger] = [id, target].map(|id| &self.units[id]);
        assert!(self.is_adjacent(unit.place(), charger.place()) && unit.stats.melee_attack > 0);
        assert!(self.is_braced(unit, charger) && charger.turn.has_moved && charger.turn.attacks == 0);
        assert!(!std::mem::replace(&mut self.units[id].turn.has_struck_first, true), "one first strike a step");
    }

    fn see_blow(&mut self, id: usize, target: usize, attack: Attack) {
        let [unit, victim] = [id, target].map(|id| &self.units[id]);
        assert!(self.is_adjacent(unit.place(), victim.place()) && unit.stats.melee_attack > 0);
        let ends_move = unit.turn.has_moved && unit.turn.attacks == 0;
        let meets_brace = ends_move && self.is_braced(victim, unit);
        assert!(!meets_brace || victim.turn.has_struck_first || victim.stats.melee_attack == 0);
        if attack == Attack::Charge {
            assert!(ends_move && !meets_brace && unit.stats.traits.charge.is_some());
            assert!(!self.hinders(unit.place()) && !self.hinders(victim.place()));
        }
        self.use_strike(id);
    }

    fn see_shot(&mut self, id: usize, target: usize) {
        let [unit, victim] = [id, target].map(|id| &self.units[id]);
        let (from, to, traits) = (unit.place(), victim.place(), &unit.stats.traits);
        assert!(unit.stats.attack > 0 && unit.stats.range >= 2 && !self.is_adjacent(from, to));
        assert!((traits.min_range.unwrap_or(0)..=unit.stats.range).contains(&distance(from, to)));
        assert!(traits.ammunition.is_none_or(|ammunition| unit.shots < ammunition));
        let since_last = (self.step - unit.last_shot_step) as i32;
        assert!(unit.shots == 0 || since_last == 0 || since_last > traits.reload.unwrap_or(0), "it is reloading");
        if self.case.detail == Detail::Plain && !self.case.sides[unit.side].is_concerted {
            self.check_choice_of_target(unit, victim);
        }
        self.use_strike(id);
        let unit = &mut self.units[id];
        unit.shots += 1;
        unit.last_shot_step = self.step;
        unit.turn.aim = Some(to);
    }

    /// Whom a shooter must choose, if it has no traits and its army leaves the choice to it.
    fn check_choice_of_target(&self, unit: &Unit<'_>, victim: &Unit<'_>) {
        let from = unit.place();
        for enemy in self.enemy_places(unit.side) {
            let is_adjacent = self.is_adjacent(from, enemy);
            assert!(!is_adjacent || unit.stats.melee_attack == 0, "an adjacent enemy is struck first");
            let is_nearer = distance(from, enemy) < distance(from, victim.place());
            assert!(victim.unit_type == 0 || is_adjacent || !is_nearer, "the prey or the nearest is shot");
        }
    }

    fn check_splash(&self, id: usize, target: usize) {
        let unit = &self.units[id];
        let from_aim = distance(unit.turn.aim.expect("a splash follows a shot"), self.units[target].place());
        assert!(id != target && (1..=unit.stats.traits.splash.unwrap_or(0)).contains(&from_aim));
    }
}
