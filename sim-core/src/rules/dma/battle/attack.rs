//! Carrying out a blow or a shot: who braces, who is splashed, and who is hurt. All of it is house rules.

use super::morale::Spirit;
use super::{Battle, Unit};
use crate::engine::dice::Chance;
use crate::engine::event::{Attack, Condition, Event, Fate, Observer, UnitId};
use crate::rules::dma::mechanics::contest::{Circumstances, Contest, weakened};
use crate::rules::dma::mechanics::pairing::Pairing;
use crate::rules::dma::space::grid::{Cell, Quarter, Way};

/// One blow or shot, before it is rolled.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub unit: UnitId,
    pub target: UnitId,
    pub attack: Attack,
    /// Where a blow falls on the target. A shot counts as from the front.
    pub quarter: Quarter,
}

/// How a unit comes to its attack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Approach {
    Standing,
    OverOpenGround,
    /// Through wood, rough going or stakes.
    Hindered,
}

impl<O: Observer> Battle<'_, O> {
    /// Strikes the enemy who stands that `way`, turning to him if he is not in front.
    #[inline(always)]
    pub(super) fn strike(&mut self, id: UnitId, way: Way, approach: Approach) {
        let Unit { cell, facing, .. } = self.units[id.index()];
        let target = self.crowd.occupant(self.field.grid.step(cell, way));
        if !facing.front().contains(way) {
            self.face(id, way);
        }
        let quarter = self.units[target.index()].facing.quarter_of(way.opposite());
        let mut attempt = Attempt { unit: id, target, attack: Attack::Blow, quarter };
        if approach != Approach::Standing && self.game.has_modifiers {
            if self.is_braced(attempt) {
                self.strike_first(target, id);
                // In miniature melee the answer to a first strike may be the end of the braced unit.
                if !self.may_go_on(id) || !self.units[target.index()].is_on_field {
                    return;
                }
            } else if self.is_charge(attempt, approach) {
                attempt.attack = Attack::Charge;
            }
        }
        let unit = &mut self.units[id.index()];
        unit.blows_struck = unit.blows_struck.saturating_add(1);
        self.resolve(attempt);
    }

    /// Whether a unit can do more in its turn, after something that may have ended it or the battle.
    pub(super) fn may_go_on(&self, id: UnitId) -> bool {
        let unit = &self.units[id.index()];
        unit.is_on_field && unit.morale.spirit != Spirit::Routing && self.conclusion.is_none()
    }

    /// A unit braces if it is steady, and struck from the front by one whose tag it names.
    fn is_braced(&self, attempt: Attempt) -> bool {
        let target = &self.units[attempt.target.index()];
        self.pairing(attempt).is_braced
            && attempt.quarter == Quarter::Front
            && target.morale.spirit == Spirit::Steady
            && !target.is_stuck
            && !self.is_surprised(target)
    }

    /// A braced unit strikes a charger before it is struck, once in a step and besides its own turn.
    fn strike_first(&mut self, id: UnitId, charger: UnitId) {
        let unit = &mut self.units[id.index()];
        if unit.troop.stats.melee_attack > 0 && unit.last_braced_step != self.step {
            unit.last_braced_step = self.step;
            self.resolve(Attempt { unit: id, target: charger, attack: Attack::FirstStrike, quarter: Quarter::Front });
        }
    }

    fn is_charge(&self, attempt: Attempt, approach: Approach) -> bool {
        let stats = &self.units[attempt.unit.index()].troop.stats;
        let can_charge = match self.miniatures.get(attempt.unit.index()) {
            Some(miniature) => miniature.is_mounted(),
            None => stats.traits.charge.is_some(),
        };
        can_charge
            && approach == Approach::OverOpenGround
            && !self.field.hinders(self.units[attempt.target.index()].cell)
    }

    /// Shoots whoever is on `cell`.
    #[inline]
    pub(super) fn loose(&mut self, id: UnitId, cell: Cell) {
        let target = self.crowd.occupant(cell);
        self.resolve(Attempt { unit: id, target, attack: Attack::Shot, quarter: Quarter::Front });
        let troop = self.units[id.index()].troop;
        if troop.has_shot_traits {
            if let Some(radius) = troop.stats.traits.splash {
                self.splash(id, cell, radius as i32);
            }
            self.count_shot(id);
        }
    }

    /// Each other unit within the radius of the target takes a roll of its own: enemies, and then friends.
    #[inline(never)]
    fn splash(&mut self, id: UnitId, centre: Cell, radius: i32) {
        let Unit { troop, cell: own_cell, .. } = self.units[id.index()];
        let area = self.field.grid.square(centre, radius);
        for target in [1 - troop.side, troop.side].map(|side| self.units_in(side, area)).concat() {
            if self.conclusion.is_none() && ![centre, own_cell].contains(&self.units[target.index()].cell) {
                self.resolve(Attempt { unit: id, target, attack: Attack::Splash, quarter: Quarter::Front });
            }
        }
    }

    /// Counts a shot toward reloading and ammunition. After its last shot, a unit fights as one that does not shoot.
    #[inline(never)]
    fn count_shot(&mut self, id: UnitId) {
        let unit = &mut self.units[id.index()];
        unit.last_shot_step = self.step;
        unit.shots += 1;
        if let Some(spent) = unit.troop.when_spent.as_deref()
            && unit.troop.stats.traits.ammunition == Some(unit.shots)
        {
            self.change_troop(id, spent);
            self.observer.see(Event::Became { unit: id, condition: Condition::OutOfAmmunition });
        }
    }

    /// Whether a unit's `reload` forbids a shot in this step. The shots of one turn need no reloading between them.
    pub(super) fn is_reloading(&self, unit: &Unit<'_>) -> bool {
        let reload = unit.troop.stats.traits.reload.unwrap_or(0);
        unit.shots > 0 && (1..=reload).contains(&(self.step - unit.last_shot_step))
    }

    /// Rolls an attack. A hit takes the attacker's `damage` from the target's `hits`.
    #[inline(always)]
    fn resolve(&mut self, attempt: Attempt) {
        let Attempt { unit: id, target, attack, quarter } = attempt;
        self.last_action_step = self.step;
        self.first_attack_step = self.first_attack_step.min(self.step);
        if self.game.has_morale {
            if let Some(pursuit) = self.pursuit_of(target) {
                return self.attack_pursued(attempt, pursuit);
            }
            self.shake_by_attack(attempt);
        }
        let (wins, total) = self.chance_to_hit(attempt);
        self.note_attack(attempt, (wins, total));
        if self.has_miniatures() {
            return match attack.is_shot() {
                true => self.loose_missile(id, target, Chance::of_ratio((wins, total))),
                false => self.exchange_blows(attempt),
            };
        }
        let hit = self.dice.chance(wins, total);
        self.observer.see(Event::Attacked { unit: id, target, attack, hit, place: quarter.place() });
        if hit && self.wound(target, self.units[id.index()].troop.stats.damage()) == 0 {
            self.defeat(id, target, Fate::Killed);
        }
    }

    #[inline(always)]
    fn chance_to_hit(&self, attempt: Attempt) -> (u64, u64) {
        let constants = &self.game.constants;
        let [unit, target] = [attempt.unit, attempt.target].map(|id| &self.units[id.index()]);
        let contest = if self.game.has_modifiers || attempt.quarter != Quarter::Front {
            self.modified_contest(attempt)
        } else {
            Contest::bare([&unit.troop.stats, &target.troop.stats], attempt.attack)
        };
        let chance = contest.chance(self.levels_above(attempt), constants);
        if unit.is_unfed { weakened(chance, constants) } else { chance }
    }

    #[inline(never)]
    fn modified_contest(&self, attempt: Attempt) -> Contest {
        let [unit, target] = [attempt.unit, attempt.target].map(|id| &self.units[id.index()]);
        let circumstances = Circumstances {
            attack: attempt.attack,
            quarter: attempt.quarter,
            surfaces: [unit.cell, target.cell].map(|cell| self.field.surface(cell)),
            is_wavering: unit.morale.spirit == Spirit::Wavering,
        };
        let pair = [&unit.troop.stats, &target.troop.stats];
        Contest::modified(pair, self.pairing(attempt), circumstances, &self.game.constants.combat)
    }

    #[inline]
    fn pairing(&self, attempt: Attempt) -> Pairing {
        let [attacker, target] = [attempt.unit, attempt.target].map(|id| self.units[id.index()].troop.kind);
        self.game.appraisal.pairings.get(attacker, target)
    }

    /// How much higher the attacker stands than its target.
    #[inline]
    pub(super) fn levels_above(&self, attempt: Attempt) -> i32 {
        let [ours, theirs] = [attempt.unit, attempt.target].map(|id| self.field.height(self.units[id.index()].cell));
        ours - theirs
    }

    /// Takes some of a unit's hits, and returns those that are left. With none left, the caller must remove it.
    #[inline]
    pub(super) fn wound(&mut self, id: UnitId, hits: u32) -> u32 {
        let unit = &mut self.units[id.index()];
        let was_whole = unit.hits == unit.troop.stats.hits;
        unit.hits = unit.hits.saturating_sub(hits);
        if unit.hits > 0 {
            if was_whole {
                self.observer.see(Event::Became { unit: id, condition: Condition::Wounded });
            }
            unit.shake_by_wound(hits, self.game.constants.morale.wound_shock);
        }
        unit.hits
    }

    /// Takes the loser off the field, and credits the winner with a kill unless the two are friends.
    pub(super) fn defeat(&mut self, winner: UnitId, loser: UnitId, fate: Fate) {
        let troop = self.units[winner.index()].troop;
        if troop.side == self.units[loser.index()].troop.side {
            self.armies[troop.side].friendly_lost += 1;
        } else {
            self.armies[troop.side].counts[troop.ledger_line].kills += 1;
        }
        self.leave(loser, fate);
    }
}
