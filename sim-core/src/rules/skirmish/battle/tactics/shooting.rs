//! Whom a figure shoots at, and the distance that it keeps for it.

use super::{Battle, Figure, Turn};
use crate::engine::dice::Chance;
use crate::engine::event::{Observer, UnitId};
use crate::rules::miniature::gear::{Missile, WeaponFlags};
use crate::rules::miniature::kit::{FULLY_EXPOSED, Kit};
use crate::rules::skirmish::battle::shooting::RangedWeapon;
use crate::rules::skirmish::command::arm::Arm;
use crate::rules::skirmish::command::estimate::shot_harm;
use crate::rules::skirmish::command::kinds::{Harm, telling_range_mm};
use crate::rules::skirmish::command::stance::Stance;
use crate::rules::skirmish::field::is_cover;

/// A shooter fears an enemy's shots this many times as much as blows of the same harm, which must first reach him.
const SHOTS_TO_BLOWS: i64 = 3;

impl<'a> Figure<'a> {
    /// The weapons that the figure may shoot or throw.
    fn missiles(&self) -> impl Iterator<Item = RangedWeapon<'a>> + use<'a> {
        let slots = self.spare_slots;
        let kit: &'a Kit = &self.stats.kit;
        let spare = self.body.weapons(kit).filter(move |(slot, _)| slots >> slot & 1 == 1);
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
    /// does none of that if he has nothing to shoot that would hurt anybody. A wounded fighter shoots too, since he
    /// could not strike after a move.
    pub(super) fn try_fight_from_afar(&mut self, turn: &mut Turn) -> bool {
        let figure = self.figure(turn.id);
        let constants = &self.game.constants;
        let would_shoot = figure.arm != Arm::Fighters || figure.body.light_wounds > 0;
        let Some(missile) = figure.weapon_for_distance().filter(|_| would_shoot) else { return false };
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
            if let Some(near_mm) = self.closing_range_mm(turn, target, missile).filter(|&near_mm| near_mm < distance) {
                self.approach(turn, at, near_mm);
            } else if is_nimble && !turn.is_from_ambush {
                turn.move_mm = turn.move_mm.min(self.backing_mm(self.figure(turn.id)));
                self.keep_away(
                    turn,
                    range.min(if is_covered { constants.covered_sight_mm } else { constants.open_sight_mm }),
                );
            }
        } else if is_nimble || !self.has_useful_shot(turn) {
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
        let figure = self.figure(turn.id);
        if !figure.has_missile_left() {
            return false;
        }
        let free_men = figure.body.men - self.men_at_bay(figure);
        let mut shooters = 0;
        while shooters < free_men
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

    /// The shot that takes most from the enemy's power to do harm.
    pub(super) fn best_shot(&self, turn: &Turn) -> Option<(UnitId, RangedWeapon<'a>)> {
        let figure = self.figure(turn.id);
        let constants = &self.game.constants;
        let is_ready = |ranged: &RangedWeapon<'_>| ranged.missile.shoots_after_moving || figure.at == turn.start;
        let mut best = None;
        let mut best_gain = 0;
        for ranged in figure.missiles().filter(is_ready).filter(|_| self.may_shoot(turn)) {
            let gain = |target, enemy: &Figure<'_>, distance| {
                let mark = (enemy.stats, enemy.body.is_mounted());
                let harm = shot_harm(&constants.melee, figure.stats, ranged.weapon, mark, distance);
                (harm > 0 && self.field.sees(figure.at, enemy.at, constants)).then(|| {
                    let is_covered = self.field.gives_cover(enemy.at, figure.at);
                    (target, if is_covered { constants.cover_factor.of(harm) } else { harm } * self.threat(enemy) + 1)
                })
            };
            for group in &self.targets {
                let judged = self.judge_kind(group, figure.at, ranged.missile.range_mm, false, gain);
                if let Some((target, gain)) = judged.filter(|&(_, gain)| gain > best_gain) {
                    (best, best_gain) = (Some((target, ranged)), gain);
                }
            }
        }
        best
    }

    /// The harm that an enemy threatens in a turn. A siege engine's is great, but only while it has a way to open.
    fn threat(&self, enemy: &Figure<'_>) -> i64 {
        if self.is_barred && enemy.side == self.game.attacker && enemy.siege_weapon().is_some() {
            return Chance::WHOLE * i64::from(enemy.stats.crew);
        }
        let Harm { blow, shot } = self.plans[enemy.side].parts[enemy.kind].harm;
        let would_strike = enemy.arm != Arm::Followers || enemy.has_fought_lately(self.turn);
        if would_strike { shot.max(blow / SHOTS_TO_BLOWS) } else { shot }
    }

    /// How near a shooter with a target in range goes; `None` if he keeps his distance. He closes when his army does,
    /// if he can both move and shoot, but keeps out of the reach of an enemy who is not at blows.
    fn closing_range_mm(&self, turn: &Turn, target: UnitId, missile: &Missile) -> Option<i32> {
        let figure = self.figure(turn.id);
        let enemy = self.figure(target);
        let closes = self.is_nimble(figure) && self.postures[figure.side].stance != Stance::Stand;
        let is_free = enemy.arm == Arm::Fighters && !enemy.has_fought_lately(self.turn);
        let reach_mm = if is_free { enemy.full_move_mm() + 2 * self.game.constants.reach_mm } else { 0 };
        closes.then(|| telling_range_mm(missile).max(reach_mm))
    }

    /// Whether a figure can move and shoot in one turn.
    pub(super) fn is_nimble(&self, figure: &Figure<'_>) -> bool {
        let missile = figure.weapon_for_distance();
        figure.body.light_wounds == 0 && missile.is_some_and(|missile| missile.shoots_after_moving)
    }

    /// Whether the figure's best shot is from within the range at which it tells.
    pub(super) fn has_useful_shot(&self, turn: &Turn) -> bool {
        self.best_shot(turn).is_some_and(|(target, RangedWeapon { missile, .. })| {
            let enemy = self.figure(target);
            enemy.useful_range_mm(missile).is_some_and(|range_mm| enemy.at.is_within(range_mm, self.figure(turn.id).at))
        })
    }
}
