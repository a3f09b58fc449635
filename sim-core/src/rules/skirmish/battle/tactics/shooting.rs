//! Whom a figure shoots at, and the distance that it keeps for it.

use super::{Battle, Figure, Turn};
use crate::engine::event::{Observer, UnitId};
use crate::rules::miniature::gear::{Missile, WeaponFlags};
use crate::rules::miniature::kit::{FULLY_EXPOSED, Kit};
use crate::rules::skirmish::arm::Arm;
use crate::rules::skirmish::battle::shooting::RangedWeapon;
use crate::rules::skirmish::field::is_cover;

/// A concerted side would rather shoot at a shooter than at another enemy who is up to this many steps nearer.
const SHOOTERS_FIRST_STEPS: i32 = 3;

/// The range beyond which a weapon's shots seldom hit.
pub(super) fn good_range_mm(missile: &Missile) -> i32 {
    missile.range_mm * 3 / 4
}

impl<'a> Figure<'a> {
    /// The weapons that the figure may shoot or throw. House: a man never throws the first that he can strike with.
    fn missiles(&self) -> impl Iterator<Item = RangedWeapon<'a>> + use<'a> {
        let body = self.body;
        let kit: &'a Kit = &self.stats.kit;
        let kept = body.weapons(kit).find(|(_, weapon)| weapon.flags.has(WeaponFlags::STRIKES)).map(|(slot, _)| slot);
        let spare = body.weapons(kit).filter(move |(slot, _)| Some(*slot) != kept);
        spare.filter_map(|(slot, weapon)| Some(RangedWeapon { slot, weapon, missile: weapon.missile.as_ref()? }))
    }

    fn exposure_at(&self, missile: &Missile, distance_mm: i32) -> u32 {
        self.stats.kit.exposure_to(missile.penetration(distance_mm), self.body.is_mounted())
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
    /// House: a shooter closes to where his weapon can hurt, gives ground to those who could reach him, and shoots. He
    /// does none of that if he has nothing to shoot that would hurt anybody.
    pub(super) fn try_fight_from_afar(&mut self, turn: &mut Turn) -> bool {
        let figure = self.figure(turn.id);
        let constants = &self.game.constants;
        let Some(missile) = figure.stats.weapon_for_distance(figure.body) else { return false };
        let best = self.choose_enemy(turn.id, i32::MAX, |_, enemy, distance| {
            let range = enemy.useful_range_mm(missile).filter(|_| !enemy.is_hidden)?;
            // Only armour that shortens the range is a reason to look further.
            Some((2 * (distance.min(missile.range_mm) - range).max(0), (range, distance)))
        });
        let Some((target, (range, distance))) = best else { return false };
        let at = self.figure(target).at;
        let is_nimble = self.is_nimble(figure);
        let is_seen = self.field.sees(figure.at, at, constants);
        if distance <= range && is_seen {
            let is_covered = is_cover(self.field.surface(figure.at)) || is_cover(self.field.surface(at));
            if is_nimble && !turn.is_from_ambush {
                turn.move_mm = turn.move_mm.min(self.backing_mm(figure));
                self.keep_away(
                    turn,
                    range.min(if is_covered { constants.covered_sight_mm } else { constants.open_sight_mm }),
                );
            } else if !is_nimble && self.is_far_from_melee(turn, target, missile) {
                self.approach(turn, at, missile.range_mm / 2);
            }
        } else if is_nimble || self.useful_shot(turn).is_none() {
            let sight_mm = if distance > constants.open_sight_mm { constants.open_sight_mm } else { distance * 2 / 3 };
            self.approach(turn, at, if is_seen { range } else { range.min(sight_mm) }.max(constants.reach_mm));
        }
        if !self.try_shoot(turn) {
            self.try_fight(turn);
        }
        true
    }

    /// Each of the figure's men shoots or throws, but a machine shoots once.
    pub(super) fn try_shoot(&mut self, turn: &Turn) -> bool {
        let mut shooters = 0;
        while shooters < self.figure(turn.id).body.men
            && self.conclusion.is_none()
            && let Some((target, ranged)) = self.best_shot(turn)
        {
            for _ in 0..ranged.missile.shots {
                if self.figure(target).fate.is_none() {
                    self.loose(turn.id, target, ranged);
                }
            }
            if ranged.weapon.flags.has(WeaponFlags::MACHINE) {
                return true;
            }
            shooters += 1;
        }
        shooters > 0
    }

    /// The nearest and least protected enemy in sight and in range.
    pub(super) fn best_shot(&self, turn: &Turn) -> Option<(UnitId, RangedWeapon<'a>)> {
        let figure = self.figure(turn.id);
        let is_ready = |ranged: &RangedWeapon<'_>| ranged.missile.shoots_after_moving || figure.at == turn.start;
        figure.missiles().filter(is_ready).filter(|_| self.may_shoot(turn)).find_map(|ranged| {
            self.choose_enemy(turn.id, ranged.missile.range_mm, |_, enemy, distance| {
                let exposure = enemy.exposure_at(ranged.missile, distance);
                let can_be_shot =
                    exposure > 0 && !enemy.is_hidden && self.field.sees(figure.at, enemy.at, &self.game.constants);
                can_be_shot.then(|| (self.armour_penalty(exposure) + self.mark_penalty(figure, enemy), ranged))
            })
        })
    }

    /// House: a concerted side would rather shoot at shooters, and at men without shields.
    fn mark_penalty(&self, figure: &Figure<'_>, enemy: &Figure<'_>) -> i32 {
        if !self.game.is_concerted[figure.side] {
            return 0;
        }
        let step_mm = self.game.constants.melee.measures.step_mm;
        let for_arm = if enemy.arm == Arm::Shooters { 0 } else { SHOOTERS_FIRST_STEPS * step_mm };
        for_arm + if enemy.stats.kit.has_shield { step_mm / 2 } else { 0 }
    }

    /// Whether a man who cannot both move and shoot should stay where he is. He should with an enemy shooter in range,
    /// or any enemy well within it. While the line `is_halted`, any useful shot will do.
    pub(super) fn is_worth_standing(&self, turn: &Turn, is_halted: bool) -> bool {
        self.useful_shot(turn).is_some_and(|(enemy, missile)| {
            let range_mm = if enemy.arm == Arm::Shooters { missile.range_mm } else { good_range_mm(missile) };
            is_halted || enemy.at.is_within(range_mm, turn.start)
        })
    }

    /// An enemy who is at blows will stay where he is, so a concerted side's shooter gives up a poor shot to go nearer.
    fn is_far_from_melee(&self, turn: &Turn, target: UnitId, missile: &Missile) -> bool {
        let enemy = self.figure(target);
        self.game.is_concerted[1 - enemy.side]
            && enemy.has_fought_lately(self.turn)
            && !enemy.at.is_within(good_range_mm(missile), turn.start)
            && !self.is_worth_standing(turn, false)
    }

    /// Whether a figure can move and shoot in one turn.
    pub(super) fn is_nimble(&self, figure: &Figure<'_>) -> bool {
        let missile = figure.stats.weapon_for_distance(figure.body);
        figure.body.light_wounds == 0 && missile.is_some_and(|missile| missile.shoots_after_moving)
    }

    /// The target and the weapon of the figure's best shot, if that is from within the range at which it tells.
    pub(super) fn useful_shot(&self, turn: &Turn) -> Option<(&Figure<'a>, &'a Missile)> {
        let (target, RangedWeapon { missile, .. }) = self.best_shot(turn)?;
        let enemy = self.figure(target);
        enemy.at.is_within(enemy.useful_range_mm(missile)?, self.figure(turn.id).at).then_some((enemy, missile))
    }
}
