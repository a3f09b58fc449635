//! A quick estimate of what one figure's attacks of one turn do to another, in millionths of the target.

use crate::engine::dice::Chance;
use crate::rules::miniature::Melee;
use crate::rules::miniature::gear::{Protection, Weapon, WeaponFlags};
use crate::rules::miniature::kit::FULLY_EXPOSED;
use crate::rules::miniature::strike::{Aspect, Strike};
use crate::rules::skirmish::stats::Stats;

/// An attack counts as at least this likely to land, so that weapons can be told apart whatever the constants.
const LEAST_LANDING: i64 = Chance::WHOLE / 100;

/// What the blows of `weapon` do. A rider is taken to charge in every other turn.
pub(crate) fn blow_harm(melee: &Melee, attacker: &Stats, weapon: &Weapon, target: &Stats) -> i64 {
    if !weapon.flags.has(WeaponFlags::STRIKES) {
        return 0;
    }
    let kit = &attacker.kit;
    let blows = if weapon.flags.has(WeaponFlags::SPEAR) { 1 } else { kit.blows.into() };
    let strikes =
        [false, kit.mount.is_some()].map(|charges| Strike::blow(melee, kit, weapon, Aspect::Front, charges, 0));
    let [standing, moving] = strikes.map(|strike| harm(melee, strike, target, target.kit.mount.is_some()));
    (standing + moving) / 2 * blows * i64::from(attacker.crew)
}

/// What the shots of `weapon` do from a distance.
#[inline]
pub(crate) fn shot_harm(
    melee: &Melee,
    attacker: &Stats,
    weapon: &Weapon,
    (target, is_mounted): (&Stats, bool),
    distance_mm: i32,
) -> i64 {
    let strike = Strike::shot(melee, &attacker.kit, weapon, Aspect::Front, distance_mm);
    let Some((strike, missile)) = strike.zip(weapon.missile.as_ref()) else { return 0 };
    let shooters = if weapon.flags.has(WeaponFlags::MACHINE) { 1 } else { attacker.crew };
    let once = harm(melee, strike, target, is_mounted);
    let has_second_try = attacker.kit.is_sniper && weapon.flags.has(WeaponFlags::BOW);
    let again = if has_second_try { once * (Chance::WHOLE - once) / Chance::WHOLE } else { 0 };
    (once + again) * i64::from(shooters * missile.shots)
}

/// A wound that is one grade less, or a hit on the mount, counts as half.
#[inline]
fn harm(melee: &Melee, strike: Strike, Stats { kit, crew, .. }: &Stats, is_mounted: bool) -> i64 {
    let exposure = kit.exposure_to(strike.penetration, is_mounted);
    let mut harm = strike.lands.millionths().max(LEAST_LANDING) * i64::from(exposure) / i64::from(FULLY_EXPOSED);
    if kit.has_shield && strike.penetration.pierces & Protection::Shield.bit() == 0 {
        harm -= melee.shield_chance.of(harm);
    }
    if let Some(mount) = kit.mount.as_ref().filter(|_| is_mounted) {
        harm -= mount.hit_share.of(harm) / 2;
    }
    let is_hardened = if strike.penetration.is_missile { kit.is_knight } else { kit.is_professional };
    (harm >> u8::from(is_hardened)) / i64::from(*crew)
}
