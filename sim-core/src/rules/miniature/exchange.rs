//! Two figures in a fight: who strikes first, how often and with what.

use super::Melee;
use super::body::{Body, Seat};
use super::gear::{Weapon, WeaponFlags};
use super::kit::Kit;
use super::luck::Luck;
use super::strike::{Aspect, Harm, Hit, Strike};
use crate::engine::event::{Attack, Condition, Event, Fate, Observer, UnitId};

const ATTACKER: usize = 0;
const DEFENDER: usize = 1;
/// In choosing a weapon, a lance in a charge counts as this many blows: more than any stripes give.
const COUCHED_LANCE_BLOWS: u32 = 4;

/// How an attack comes about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clash {
    pub aspect: Aspect,
    pub is_charge: bool,
    pub may_answer: bool,
    /// Added to the attacker's chance to land a blow and taken from the defender's, in millionths.
    pub advantage: i64,
    /// The attacker's blows, by his stripes, that he has not yet used in this turn.
    pub blows: u8,
}

/// The attacker and the defender, and what comes of their meeting. It tells
/// the observer of everything but a figure's leaving, which is for its battle to handle.
pub(crate) struct Fight<'a> {
    pub melee: &'a Melee,
    pub ids: [UnitId; 2],
    pub kits: [&'a Kit; 2],
    pub bodies: [Body; 2],
    /// For each figure, what became of the man that it lost. A fight ends with the first such loss.
    pub fallen: [Option<Fate>; 2],
}

impl Kit {
    /// Rulebook: a warrior fights one opponent, and a professional any number.
    pub fn may_answer(&self, body: Body, earlier_attacks_this_turn: u32) -> bool {
        self.is_professional || earlier_attacks_this_turn < body.men.into()
    }

    /// The weapon whose blows promise most against `target`, and how much of him it can hurt.
    #[inline]
    pub fn best_blow(&self, body: Body, target: &Kit, target_body: Body, is_charge: bool) -> Option<(&Weapon, u32)> {
        let mut best = None;
        let mut best_promise = 0;
        for (_, weapon) in body.weapons(self).filter(|(_, weapon)| weapon.flags.has(WeaponFlags::STRIKES)) {
            let exposure = target.exposure_to(weapon.blow_penetration(self, is_charge), target_body.is_mounted());
            let is_couched = is_charge && weapon.flags.has(WeaponFlags::LANCE);
            let tries = if is_couched {
                COUCHED_LANCE_BLOWS
            } else if weapon.flags.has(WeaponFlags::SPEAR) {
                1
            } else {
                u32::from(self.blows)
            };
            if exposure * tries > best_promise {
                best = Some((weapon, exposure));
                best_promise = exposure * tries;
            }
        }
        best
    }
}

impl<'a> Fight<'a> {
    pub fn new(melee: &'a Melee, ids: [UnitId; 2], kits: [&'a Kit; 2], bodies: [Body; 2]) -> Self {
        Self { melee, ids, kits, bodies, fallen: Default::default() }
    }

    /// One man's attack and the answer to it. Returns the blows that the attacker
    /// has left, or `None` if he has nothing that could hurt and so does not attack.
    pub fn exchange(&mut self, clash: Clash, luck: &mut impl Luck, observer: &mut impl Observer) -> Option<u8> {
        let weapon = self.best_blow(ATTACKER, clash.is_charge)?;
        let first_spear = self.spear_that_strikes_first(weapon, clash);
        if let Some(spear) = first_spear {
            self.blows(DEFENDER, spear, clash, luck, observer);
        }
        let is_stopped = self.fallen[ATTACKER].is_some();
        let left = if is_stopped { 0 } else { self.blows(ATTACKER, weapon, clash, luck, observer) };
        // House: otherwise the attacker strikes first, and a defender still able answers.
        if clash.may_answer && first_spear.is_none() && self.fallen[DEFENDER].is_none() {
            self.answer(clash, luck, observer);
        }
        Some(if self.fallen[ATTACKER].is_some() { 0 } else { left })
    }

    /// The attacker's shot at the defender.
    pub fn shoot(&mut self, strike: Strike, luck: &mut impl Luck, observer: &mut impl Observer) -> Harm {
        self.deliver(ATTACKER, strike, Attack::Shot, luck, observer).harm
    }

    /// Rulebook: a spearman attacked by a man without a spear strikes first, unless that man is a professional.
    fn spear_that_strikes_first(&self, attacking_with: &Weapon, clash: Clash) -> Option<&'a Weapon> {
        let [attacker, defender] = self.kits;
        if !clash.may_answer || attacking_with.flags.has(WeaponFlags::SPEAR) || attacker.is_professional {
            return None;
        }
        let can_hurt = |spear: &Weapon| {
            attacker.exposure_to(spear.blow_penetration(defender, false), self.bodies[ATTACKER].is_mounted()) > 0
        };
        let mut weapons = self.bodies[DEFENDER].weapons(defender).map(|(_, weapon)| weapon);
        weapons
            .find(|weapon| weapon.flags.has(WeaponFlags::SPEAR) && !self.is_unwieldy(weapon, clash) && can_hurt(weapon))
    }

    /// Rulebook: attacked from the side, a knight must drop his lance to answer. Reading: from behind too.
    fn is_unwieldy(&self, weapon: &Weapon, clash: Clash) -> bool {
        self.kits[DEFENDER].is_knight && weapon.flags.has(WeaponFlags::LANCE) && clash.aspect != Aspect::Front
    }

    /// Strikes the defender's blows. A knight who has nothing but an unwieldy lance keeps it, and does not answer.
    fn answer(&mut self, clash: Clash, luck: &mut impl Luck, observer: &mut impl Observer) {
        let body = self.bodies[DEFENDER];
        let lance = body.weapons(self.kits[DEFENDER]).find(|(_, weapon)| self.is_unwieldy(weapon, clash));
        if let Some((slot, _)) = lance {
            self.bodies[DEFENDER].gone |= 1 << slot;
        }
        let Some(weapon) = self.best_blow(DEFENDER, false) else {
            self.bodies[DEFENDER] = body;
            return;
        };
        if let Some((_, lance)) = lance {
            observer.see(Event::Dropped { unit: self.ids[DEFENDER], item: lance.name.clone() });
        }
        self.blows(DEFENDER, weapon, clash, luck, observer);
    }

    fn best_blow(&self, by: usize, is_charge: bool) -> Option<&'a Weapon> {
        self.kits[by].best_blow(self.bodies[by], self.kits[1 - by], self.bodies[1 - by], is_charge).map(|best| best.0)
    }

    /// Strikes all of one man's blows, or until his opponent is out. Returns how many that his stripes give are left.
    fn blows(
        &mut self,
        by: usize,
        weapon: &Weapon,
        clash: Clash,
        luck: &mut impl Luck,
        observer: &mut impl Observer,
    ) -> u8 {
        let kit = self.kits[by];
        let target = self.kits[1 - by];
        let (aspect, is_charge, advantage, by_stripes) = match by {
            ATTACKER => (clash.aspect, clash.is_charge, clash.advantage, clash.blows),
            _ => (Aspect::Front, false, -clash.advantage, kit.blows),
        };
        // Rulebook: a spear strikes once, whatever the stripes. One without a shield gets two blows at
        // one with a shield, the second only if the first missed. Reading: the larger number counts.
        let is_spear = weapon.flags.has(WeaponFlags::SPEAR);
        let certain = if is_spear { 1 } else { by_stripes };
        let tries = if !is_spear && !kit.has_shield && target.has_shield { self.melee.shieldless_blows } else { 1 };
        let strike = Strike::blow(self.melee, kit, weapon, aspect, is_charge, advantage);
        let attack = if is_charge { Attack::Charge } else { Attack::Blow };
        let mut struck = 0;
        let mut has_landed = false;
        while self.fallen[1 - by].is_none() && (struck < certain || (struck < tries && !has_landed)) {
            has_landed |= self.deliver(by, strike, attack, luck, observer).has_landed;
            struck += 1;
        }
        certain.saturating_sub(struck)
    }

    fn deliver(
        &mut self,
        by: usize,
        strike: Strike,
        attack: Attack,
        luck: &mut impl Luck,
        observer: &mut impl Observer,
    ) -> Hit {
        let unit = self.ids[1 - by];
        let kit = self.kits[1 - by];
        let body = &mut self.bodies[1 - by];
        let before = *body;
        let hit = luck.strike(self.melee, strike, 1 - by, kit, *body);
        let fate = body.suffer(hit, self.melee);
        observer.see(Event::Attacked {
            damage: None,
            unit: self.ids[by],
            target: unit,
            attack,
            hit: hit.has_landed,
            place: hit.place.map(Into::into),
        });
        if let Some(helmet) = kit.helmet.as_ref().filter(|_| hit.tears_helmet) {
            observer.see(Event::Dropped { unit, item: helmet.clone() });
        }
        if body.seat != before.seat {
            let condition = if body.seat == Seat::Falling { Condition::MountHurt } else { Condition::Dismounted };
            observer.see(Event::Became { unit, condition });
        }
        match fate {
            Some(fate) if !body.is_out() => observer.see(Event::Thinned { unit, fate }),
            None if hit.harm == Harm::Light => observer.see(Event::Became { unit, condition: Condition::Wounded }),
            _ => {}
        }
        self.fallen[1 - by] = fate;
        hit
    }
}
