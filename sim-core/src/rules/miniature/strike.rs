//! One blow or one shot: whether it lands, where, and how badly it hurts.

use super::armour::{Cover, Penetration, SPOTS};
use super::body::Body;
use super::gear::{Missile, Protection, Weapon, WeaponFlags};
use super::kit::Kit;
use super::luck::Luck;
use super::{Melee, ZONES};
use crate::document::advice::{Remedy, Setting};
use crate::document::exact::Exact;
use crate::document::problem::Problem;
use crate::engine::dice::Chance;

/// The number of vital zones: the head and the neck, which come first in [`ZONES`].
const VITAL_ZONES: usize = 2;

/// The side of a figure that an attack comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Aspect {
    Front,
    /// The shield side.
    Left,
    Right,
    Rear,
}

impl Aspect {
    /// House: the front and the rear are 120° each. Both directions may have any length.
    pub fn of(facing: (i64, i64), toward_attacker: (i64, i64)) -> Self {
        let ahead = facing.0 * toward_attacker.0 + facing.1 * toward_attacker.1;
        let leftward = facing.0 * toward_attacker.1 - facing.1 * toward_attacker.0;
        // The tangent of 60°, squared, is 3.
        match (leftward * leftward <= 3 * ahead * ahead, ahead >= 0, leftward > 0) {
            (true, true, _) => Self::Front,
            (true, false, _) => Self::Rear,
            (false, _, true) => Self::Left,
            (false, _, false) => Self::Right,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Harm {
    None,
    Light,
    Heavy,
    Stunned,
    Killed,
    MountWounded,
    MountKilled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hit {
    /// Reading: an attack that a shield catches has not landed.
    pub has_landed: bool,
    pub harm: Harm,
    pub tears_helmet: bool,
    pub place: Option<&'static str>,
}

/// An attack, with all that matters to its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Strike {
    pub lands: Chance,
    pub aspect: Aspect,
    pub penetration: Penetration,
    stuns: bool,
    can_be_blunted: bool,
    has_second_try: bool,
}

impl Weapon {
    pub fn blow_penetration(&self, wielder: &Kit, is_charge: bool) -> Penetration {
        let lacks_a_hand = self.flags.has(WeaponFlags::TWO_HANDED) && wielder.has_shield;
        Penetration { pierces: self.blow_pierces[usize::from(is_charge)], is_missile: false, lacks_a_hand }
    }
}

impl Missile {
    pub fn penetration(&self, distance_mm: i32) -> Penetration {
        let pierces =
            Protection::set_of(|protection| distance_mm.max(1) <= self.pierces_within_mm[protection as usize]);
        Penetration { pierces, is_missile: true, lacks_a_hand: false }
    }
}

impl Strike {
    /// A blow of `weapon`. `advantage` is added to the chance that it lands, in millionths.
    pub fn blow(melee: &Melee, kit: &Kit, weapon: &Weapon, aspect: Aspect, is_charge: bool, advantage: i64) -> Self {
        let bonus = if is_charge { melee.charge_bonus.millionths() } else { 0 };
        Self {
            lands: Chance::from_millionths(melee.blow_chance.millionths() + bonus + advantage),
            aspect,
            penetration: weapon.blow_penetration(kit, is_charge),
            stuns: weapon.flags.has(WeaponFlags::STUNS),
            can_be_blunted: true,
            has_second_try: false,
        }
    }

    /// A shot of `weapon`, or `None` beyond its range. House: its chance to land falls evenly with distance.
    pub fn shot(melee: &Melee, kit: &Kit, weapon: &Weapon, aspect: Aspect, distance_mm: i32) -> Option<Self> {
        let missile = weapon.missile.as_ref().filter(|missile| distance_mm <= missile.range_mm)?;
        let near = melee.near_shot_chance.millionths();
        let far = melee.far_shot_chance.millionths();
        let lands = near + (far - near) * i64::from(distance_mm) / i64::from(missile.range_mm.max(1));
        Some(Self {
            lands: Chance::from_millionths(lands),
            aspect,
            penetration: missile.penetration(distance_mm),
            stuns: false,
            can_be_blunted: !weapon.flags.has(WeaponFlags::FIREARM) && !weapon.flags.has(WeaponFlags::MACHINE),
            has_second_try: kit.is_sniper && weapon.flags.has(WeaponFlags::BOW),
        })
    }

    /// Rulebook: a sniper may shoot again, and the second result stands. House: he does if the first did no harm.
    pub fn roll(self, melee: &Melee, target: &Kit, body: Body, luck: &mut impl Luck) -> Hit {
        let first = self.roll_once(melee, target, body, luck);
        if self.has_second_try && first.harm == Harm::None { self.roll_once(melee, target, body, luck) } else { first }
    }

    fn roll_once(self, melee: &Melee, target: &Kit, body: Body, luck: &mut impl Luck) -> Hit {
        let miss = Hit { has_landed: false, harm: Harm::None, tears_helmet: false, place: None };
        if !luck.happens(self.lands) {
            return miss;
        }
        if self.may_meet_shield(target) && luck.happens(melee.shield_chance) {
            return Hit { place: Some("shield"), ..miss };
        }
        if let Some(mount) = target.mount.as_ref().filter(|mount| body.is_mounted() && luck.happens(mount.hit_share)) {
            // Rulebook: a horse, ox or camel dies only of a hit to the head. Barding is knight's armour.
            let harm = if mount.is_barded && !Cover::BARDING.is_pierced_by(self.penetration) {
                Harm::None
            } else if luck.happens(mount.vital_share) {
                Harm::MountKilled
            } else if mount.has_thick_hide {
                Harm::None
            } else {
                Harm::MountWounded
            };
            return Hit { has_landed: true, harm, place: Some("mount"), ..miss };
        }
        let zone = luck.pick(&melee.zone_weights);
        let cover = target.covers[usize::from(body.has_lost_helmet)][zone][luck.pick(&[1; SPOTS])];
        let harm = self.wound(melee, target, zone, cover, luck);
        let place = if cover.is_pierced_by(self.penetration) { ZONES[zone] } else { "armour" };
        let tears_helmet = harm <= Harm::Light && luck.happens(cover.tear_chance);
        Hit { has_landed: true, harm, tears_helmet, place: Some(place) }
    }

    /// House: a shield can be in the way only from the front and on its own side.
    fn may_meet_shield(self, target: &Kit) -> bool {
        target.has_shield
            && matches!(self.aspect, Aspect::Front | Aspect::Left)
            && self.penetration.pierces & Protection::Shield.bit() == 0
    }

    fn wound(self, melee: &Melee, target: &Kit, zone: usize, cover: Cover, luck: &mut impl Luck) -> Harm {
        const GRADES: [Harm; 4] = [Harm::None, Harm::Light, Harm::Heavy, Harm::Killed];
        // Rulebook: a club or stake on a helmet stuns.
        if self.stuns && cover.has(Protection::Helmet) {
            return Harm::Stunned;
        }
        if !cover.is_pierced_by(self.penetration) {
            return Harm::None;
        }
        let mut grade = 1 + luck.pick(&melee.wound_weights[zone]);
        // House: armour that is pierced may still lessen the wound, though never to nothing.
        if grade > 1 && self.can_be_blunted && luck.happens(cover.blunts) {
            grade -= 1;
        }
        // Rulebook: a blow kills a professional, and a missile a knight, only
        // on the head or neck; any other result is one grade less.
        let is_hardened = if self.penetration.is_missile { target.is_knight } else { target.is_professional };
        let is_fatal_anyway = GRADES[grade] == Harm::Killed && zone < VITAL_ZONES;
        GRADES[grade - usize::from(is_hardened && !is_fatal_anyway)]
    }
}

impl Melee {
    /// The attack that `odds` is about, in words and as data: a blow from the front, or a shot
    /// from a range (as it was given, and in millimetres). There is none if nothing can reach.
    pub fn single_attack(
        &self,
        attacker_name: &str,
        [kit, target]: [&Kit; 2],
        range: Option<(Exact, i32)>,
    ) -> Result<(String, Option<Strike>), Problem> {
        let Some((range, distance_mm)) = range else {
            let best = kit.best_blow(Body::fresh(kit, 1), target, Body::fresh(target, 1), false).map(|best| best.0);
            return Ok(match best.or(kit.weapons.iter().find(|weapon| weapon.flags.has(WeaponFlags::STRIKES))) {
                Some(weapon) => {
                    let strike = Strike::blow(self, kit, weapon, Aspect::Front, false, 0);
                    (format!("one blow of the {}, from the front", weapon.name), Some(strike))
                }
                None => ("no blow, for want of a weapon to strike with".to_owned(), None),
            });
        };
        let shots = kit.weapons.iter().filter(|weapon| weapon.missile.is_some()).rev();
        let shots = shots.map(|weapon| (weapon, Strike::shot(self, kit, weapon, Aspect::Front, distance_mm)));
        let promise = |strike: Option<Strike>| {
            strike.map(|strike| strike.lands.of(target.exposure_to(strike.penetration, true).into()))
        };
        let (weapon, strike) = shots.max_by_key(|shot| promise(shot.1)).ok_or_else(|| {
            Problem::about(Setting::Range, range, format!("`{attacker_name}` has nothing to shoot or throw"))
                .remedy(Remedy::DropRange)
        })?;
        let beyond = if strike.is_none() { ", which is beyond its range" } else { "" };
        Ok((format!("one shot of the {}, from {range} away{beyond}", weapon.name), strike))
    }
}
