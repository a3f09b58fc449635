//! Shooting and throwing, and keeping at the right distance for it.

use super::{Battle, Figure, Turn};
use crate::engine::dice::Chance;
use crate::engine::event::{Attack, Event, Observer, UnitId};
use crate::rules::miniature::gear::{Missile, Traits, Weapon};
use crate::rules::miniature::kit::{FULLY_EXPOSED, Kit};
use crate::rules::miniature::strike::{Aspect, Harm, Strike};
use crate::rules::skirmish::field::is_cover;

/// A missile weapon at hand: its place in the kit, and its data.
#[derive(Clone, Copy)]
pub(super) struct Loaded<'a>(usize, &'a Weapon, &'a Missile);

impl<'a> Figure<'a> {
    /// House: a man never throws away the first weapon that he can strike with.
    fn missiles(&self) -> impl Iterator<Item = Loaded<'a>> + use<'a> {
        let (body, kit): (_, &'a Kit) = (self.body, &self.stats.kit);
        let kept = body.weapons(kit).find(|(_, weapon)| weapon.traits.has(Traits::STRIKES)).map(|(slot, _)| slot);
        let spare = body.weapons(kit).filter(move |(slot, _)| Some(*slot) != kept);
        spare.filter_map(|(slot, weapon)| Some(Loaded(slot, weapon, weapon.missile.as_ref()?)))
    }

    fn exposure_at(&self, missile: &Missile, distance_mm: i32) -> u32 {
        self.stats.kit.exposure_to(missile.edge(distance_mm), self.body.is_mounted())
    }

    /// The greatest distance from which `missile` does at least half of what it could to this figure.
    fn useful_range_mm(&self, missile: &Missile) -> Option<i32> {
        if 2 * self.exposure_at(missile, missile.range_mm) >= FULLY_EXPOSED {
            return Some(missile.range_mm);
        }
        let at_best = Some(self.exposure_at(missile, 0)).filter(|&exposure| exposure > 0)?;
        let is_useful = |distance: &i32| 2 * self.exposure_at(missile, *distance) >= at_best;
        let shorter =
            || missile.pierces_within_mm.into_iter().filter(|&limit| limit < missile.range_mm).filter(is_useful).max();
        Some(missile.range_mm).filter(is_useful).or_else(shorter)
    }
}

impl<'a, O: Observer> Battle<'a, O> {
    /// House: a shooter closes to where his weapon tells, gives ground to those who
    /// could reach him, and shoots. False if he has nothing to shoot that would hurt anybody.
    pub(super) fn fight_from_afar(&mut self, turn: &mut Turn) -> bool {
        let (figure, constants) = (self.figure(turn.id), &self.game.constants);
        let Some(missile) = figure.stats.weapon_for_distance(figure.body) else { return false };
        let best = self.best_enemy(turn.id, i32::MAX, |_, enemy, distance| {
            let range = enemy.useful_range_mm(missile).filter(|_| !enemy.is_hidden)?;
            // Only armour that shortens the range is a reason to look further.
            Some((2 * (distance.min(missile.range_mm) - range).max(0), (range, distance)))
        });
        let Some((target, (range, distance))) = best else { return false };
        let (at, is_nimble) = (self.figure(target).at, missile.shoots_after_moving && figure.body.light_wounds == 0);
        let is_seen = self.field.sees(figure.at, at, constants);
        if distance <= range && is_seen {
            let is_covered = is_cover(self.field.surface(figure.at)) || is_cover(self.field.surface(at));
            if is_nimble && !turn.is_from_ambush {
                self.keep_away(
                    turn,
                    range.min(if is_covered { constants.covered_sight_mm } else { constants.open_sight_mm }),
                );
            }
        } else if is_nimble || !self.has_useful_shot(turn) {
            let sight_mm = if distance > constants.open_sight_mm { constants.open_sight_mm } else { distance * 2 / 3 };
            self.approach(turn, at, if is_seen { range } else { range.min(sight_mm) }.max(constants.reach_mm));
        }
        _ = self.shoot(turn) || self.fight(turn);
        true
    }

    /// Each man shoots or throws, and a machine shoots once. False if nothing was loosed.
    pub(super) fn shoot(&mut self, turn: &Turn) -> bool {
        let mut volleys = 0;
        while volleys < self.figure(turn.id).body.men
            && self.ending.is_none()
            && let Some((target, loaded)) = self.best_shot(turn)
        {
            for _ in 0..loaded.2.shots {
                if self.figure(target).fate.is_none() {
                    self.loose(turn.id, target, loaded);
                }
            }
            volleys = if loaded.1.traits.has(Traits::MACHINE) { u16::MAX } else { volleys + 1 };
        }
        volleys > 0
    }

    /// The nearest and least protected enemy in sight and in range.
    pub(super) fn best_shot(&self, turn: &Turn) -> Option<(UnitId, Loaded<'a>)> {
        let figure = self.figure(turn.id);
        let is_ready = |loaded: &Loaded<'_>| loaded.2.shoots_after_moving || figure.at == turn.start;
        figure.missiles().filter(is_ready).filter(|_| self.may_attack(turn)).find_map(|loaded| {
            self.best_enemy(turn.id, loaded.2.range_mm, |_, enemy, distance| {
                let exposure = enemy.exposure_at(loaded.2, distance);
                let is_fair_game =
                    exposure > 0 && !enemy.is_hidden && self.field.sees(figure.at, enemy.at, &self.game.constants);
                is_fair_game.then(|| (self.armour_penalty(exposure), loaded))
            })
        })
    }

    fn has_useful_shot(&self, turn: &Turn) -> bool {
        self.best_shot(turn).is_some_and(|(target, loaded)| {
            let enemy = self.figure(target);
            enemy.useful_range_mm(loaded.2).is_some_and(|range| enemy.at.is_within(range, self.figure(turn.id).at))
        })
    }

    fn loose(&mut self, id: UnitId, target: UnitId, Loaded(slot, weapon, _): Loaded<'a>) {
        let (figure, enemy, constants) = (self.figure(id), self.figure(target), &self.game.constants);
        let (aspect, to) = (Aspect::of(enemy.facing.pair(), (figure.at - enemy.at).pair()), enemy.at);
        let mut strike = Strike::shot(&constants.melee, &figure.stats.kit, weapon, aspect, (to - figure.at).length())
            .expect("the target was chosen within range");
        if self.field.gives_cover(to, figure.at) {
            strike.lands = Chance::from_millionths(constants.cover_factor.of(strike.lands.millionths()));
        }
        let mut fight = self.pair_up(id, target);
        self.face(id, to);
        let harm = fight.shoot(strike, &mut self.dice, &mut self.observer);
        // House: a thrown weapon is gone.
        if weapon.traits.has(Traits::THROWN) {
            fight.bodies[0].gone |= 1 << slot;
            self.observer.see(Event::Dropped { unit: id, item: weapon.name.clone() });
        }
        let targets_hit = &mut self.figures[id.index()].targets_hit;
        if harm != Harm::None && weapon.traits.has(Traits::BOW) && !targets_hit.contains(&target) {
            targets_hit.push(target);
        }
        self.settle(&fight, Attack::Shot);
    }
}
