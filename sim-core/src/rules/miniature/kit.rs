//! A figure as a scenario describes it: its gear, mount and rank, checked against the rules.

use std::sync::Arc;

use super::Melee;
use super::armour::{Cover, Penetration, SPOTS};
use super::gear::{Armour, Gear, Protection, Weapon, WeaponFlags};
use super::mounts::{Class, MOST_CREW, Mount};
use crate::document::exact::Exact;
use crate::document::kinds::{Choice, Dependent, Flag, Placed, Several, Whole};
use crate::document::problem::Problem;
use crate::document::reader::Table;
use crate::engine::dice::Chance;

/// Each of a figure's items needs one bit of [`Body::gone`](super::body::Body::gone).
const MOST_ITEMS: usize = 32;
const MOST_STRIPES: u32 = 1000;
/// What [`Kit::exposure_to`] gives for a man who can be hurt everywhere.
pub(crate) const FULLY_EXPOSED: u32 = 1000;
/// What [`Kit::exposure_to`] gives for a rider of whom only the mount can be hurt.
const MOUNT_EXPOSED: u32 = FULLY_EXPOSED / 10;
/// A mount that carries this many men has room for a machine.
const CREW_OF_A_MACHINE_CARRIER: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Warrior,
    Civilian,
    Commander,
    King,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Warrior, Self::Civilian, Self::Commander, Self::King];

    pub fn name(self) -> &'static str {
        ["warrior", "civilian", "commander", "king"][self as usize]
    }

    /// Rulebook: the king counts as a civilian.
    pub fn is_civilian(self) -> bool {
        matches!(self, Self::Civilian | Self::King)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Kit {
    /// The figure's weapons, in the order written.
    pub weapons: Vec<Weapon>,
    pub has_shield: bool,
    pub helmet: Option<Arc<str>>,
    pub mount: Option<Mount>,
    pub stripes: u32,
    pub is_professional: bool,
    pub is_knight: bool,
    pub is_sniper: bool,
    /// Blows in a turn, by his stripes.
    pub blows: u8,
    pub weight_kg: Exact,
    pub class: Class,
    /// The figure's move on foot, which a rider has once his mount is gone.
    pub foot_move_mm: i32,
    /// The price of one man and what he carries.
    man_price: Exact,
    /// Each zone's spots, with the helmet on and with it off.
    pub(super) covers: [[[Cover; SPOTS]; 5]; 2],
    /// The different covers, each with its share of [`FULLY_EXPOSED`].
    shares: Vec<(Cover, u32)>,
}

impl Kit {
    /// Reads a unit type's `gear`, `stripes`, `knight`, `sniper` and `mount`, and refuses an illegal figure.
    pub fn read(table: &mut Table<'_>, melee: &Melee, role: Role) -> Self {
        let known: Vec<_> = melee.gear.iter().map(|gear| &*gear.name).zip(0..).collect();
        let gear = table.key("gear", "The weapons and armour that a figure carries");
        let items = gear.read_or(Several(Choice("gear", &known), MOST_ITEMS), Vec::new());
        let items: Vec<&Gear> = items.into_iter().map(|index: usize| &melee.gear[index]).collect();
        let mounts: Vec<_> = melee.mounts.iter().map(|mount| mount.name).chain(["none"]).zip(0..).collect();
        let mount = table.key("mount", "The animal or vehicle that a figure rides").read(Choice("mount", &mounts));
        let mount = mount.and_then(|index: usize| melee.mounts.get(index));
        table.show("mount", mount.map(|mount| mount.name));
        let stripes = table.key("stripes", "A figure's white stripes, which give it more blows and a higher rank");
        let stripes = stripes.stat().read_or(Whole(0..=MOST_STRIPES), 0);
        let covers = [true, false].map(|has_helmet| {
            let is_worn = |piece: &&Armour| has_helmet || piece.protection != Protection::Helmet;
            let worn = || items.iter().filter_map(|item| item.armour()).filter(is_worn);
            std::array::from_fn(|zone| std::array::from_fn(|spot| Cover::of(worn(), zone, spot)))
        });
        let weight_kg = Exact(items.iter().map(|item| item.weight_kg.0).sum());
        let kit = Self {
            weapons: items.iter().filter_map(|item| item.weapon()).cloned().collect(),
            has_shield: pieces(&items, Protection::Shield).next().is_some(),
            helmet: pieces(&items, Protection::Helmet).next().map(|helmet| Arc::clone(&helmet.name)),
            mount: mount.cloned(),
            stripes,
            is_professional: stripes >= melee.professional_stripes,
            is_knight: table
                .key("knight", "Whether a figure is a knight, who may wear knight's armour")
                .read_or(Flag, false),
            is_sniper: table
                .key("sniper", "Whether a figure is a sniper, who may shoot a second time")
                .read_or(Flag, false),
            blows: blows_for(stripes, melee),
            weight_kg,
            class: class_for(mount.map_or(&melee.foot_classes[..], |mount| &mount.classes), weight_kg),
            foot_move_mm: class_for(&melee.foot_classes, weight_kg).move_mm,
            man_price: Exact(items.iter().fold(melee.man_price.0, |price, item| price + item.price.0)),
            shares: shares(&covers[0], melee),
            covers,
        };
        table.show("weight_kg", weight_kg);
        kit.check_load_and_armour(table, melee, role, &items);
        kit.check_weapons_and_mount(table, melee, role, &items);
        kit
    }

    /// This kit's gear and mount, on a man of another rank.
    pub fn ranked(&self, stripes: u32, is_sniper: bool, is_knight: bool, melee: &Melee) -> Self {
        let is_professional = stripes >= melee.professional_stripes;
        let blows = blows_for(stripes, melee);
        Self { stripes, is_professional, is_knight, is_sniper, blows, ..self.clone() }
    }

    /// Reads `crew`: the men on one animal or vehicle, or at one machine.
    pub fn read_crew(&self, table: &mut Table<'_>) -> u32 {
        let most_on_foot = if self.machine().is_some() { MOST_CREW as u32 } else { 1 };
        let most = self.mount.as_ref().map_or(most_on_foot, |mount| mount.most_crew);
        // Any number is read, so that the message can name what carries the crew.
        let crews = Dependent { in_schema: Whole(1..=MOST_CREW as u32), here: Whole(1..=u32::MAX) };
        let written = table.key("crew", "Men on one animal or at one machine").stat().read(Placed(crews));
        if let Some((crew, item)) = written.as_ref().filter(|(crew, _)| *crew > most) {
            let carrier =
                self.mount.as_ref().map_or("a figure on foot".to_owned(), |mount| format!("one {}", mount.name));
            item.refuse::<()>(format!("a crew of {crew} is too many for {carrier}"), format!("the most is {most}"));
        }
        let crew = written.map_or(1, |(crew, _)| crew.min(most));
        table.show("crew", crew);
        crew
    }

    /// The price of a figure: each man of its crew with his gear, but only one mount and one machine.
    pub fn price(&self, crew: u32, melee: &Melee) -> Exact {
        let machines = melee.gear.iter().filter(|gear| self.machine().is_some_and(|machine| machine.name == gear.name));
        let machine = machines.map(|gear| gear.price.0).next().unwrap_or_default();
        let mount = self.mount.as_ref().map(|mount| mount.price.0).unwrap_or_default();
        Exact((self.man_price.0 - machine) * i64::from(crew) + machine + mount)
    }

    pub fn machine(&self) -> Option<&Weapon> {
        self.weapons.iter().find(|weapon| weapon.flags.has(WeaponFlags::MACHINE))
    }

    /// How much of this figure `penetration` can hurt, out of [`FULLY_EXPOSED`]. A mount counts for less than a man.
    #[inline]
    pub fn exposure_to(&self, penetration: Penetration, is_mounted: bool) -> u32 {
        let man: u32 =
            self.shares.iter().filter(|(cover, _)| cover.is_pierced_by(penetration)).map(|share| share.1).sum();
        let Some(mount) = self.mount.as_ref().filter(|_| is_mounted) else { return man };
        let can_hurt_mount =
            mount.hit_share > Chance::NEVER && (!mount.is_barded || Cover::BARDING.is_pierced_by(penetration));
        man.max(if can_hurt_mount { MOUNT_EXPOSED } else { 0 })
    }

    fn check_load_and_armour(&self, table: &Table<'_>, melee: &Melee, role: Role, items: &[&Gear]) {
        let refuse = |cause: &str, fix: &str| table.report.error(problem_with(table, cause, fix));
        let wears = |protection| pieces(items, protection).next().is_some();
        if let Some(most) = self.class.most_kg.filter(|&most| self.weight_kg > most) {
            let class = self.class.name.replace('_', " ");
            let cause =
                format!("is overloaded: its gear weighs {} kg, and the most for {class} is {most} kg", self.weight_kg);
            refuse(&cause, if self.mount.is_some() { "drop some gear" } else { "drop some gear, or give it a mount" });
        }
        if wears(Protection::KnightArmour) && !self.is_knight {
            let fix = "add `knight = true` and 4 to 6 stripes, or give it mail";
            refuse("wears knight's armour, which only a knight may", fix);
        }
        if self.is_knight && (role.is_civilian() || !melee.knight_stripes.contains(&self.stripes)) {
            let (least, most) = melee.knight_stripes.clone().into_inner();
            let cause = format!("cannot be a knight, who is a warrior with {least} to {most} stripes");
            refuse(&cause, "change its `stripes` or its `role`");
        }
        let has_overlay = items.iter().filter_map(|item| item.armour()).any(|piece| piece.is_overlay);
        if has_overlay && !wears(Protection::Leather) && !wears(Protection::Mail) {
            refuse("has plates on nothing: they go only on top of leather or mail", "add `leather` or `mail`");
        }
        if let Some(piece) = items.iter().find(|item| role == Role::Civilian && item.armour().is_some()) {
            let cause = format!("has `{}`, but a civilian may have no armour", piece.name);
            refuse(&cause, "remove it, or make the figure a warrior");
        }
    }

    fn check_weapons_and_mount(&self, table: &Table<'_>, melee: &Melee, role: Role, items: &[&Gear]) {
        let refuse = |cause: &str, fix: &str| table.report.error(problem_with(table, cause, fix));
        let warn = |cause: &str, fix: &str| table.report.warn(problem_with(table, cause, fix));
        if let Some(weapon) = self.weapons.iter().find(|weapon| role.is_civilian() && !weapon.is_for_civilians) {
            let cause =
                format!("has `{}`, but a civilian may carry only light missile and thrusting weapons", weapon.name);
            let fix = "give it a knife, stake, spear, javelin, sling or bow";
            // The rulebook's "may dress as he likes" can be read to cover a king's sword.
            if role == Role::King { warn(&cause, fix) } else { refuse(&cause, fix) }
        }
        if pieces(items, Protection::Helmet).count() > 1 || pieces(items, Protection::Shield).count() > 1 {
            let problem = problem_with(table, "has more than one helmet or shield", "remove one; only one protects");
            table.report.refuse_unmeant(problem);
        }
        let small_mount = self.mount.as_ref().filter(|mount| mount.most_crew < CREW_OF_A_MACHINE_CARRIER);
        if let Some((machine, mount)) = self.machine().zip(small_mount) {
            let cause = format!("carries a {} on a {}", machine.name, mount.name);
            warn(&cause, "take it off its mount, or put it on a cart");
        }
        if self.is_sniper && !self.weapons.iter().any(|weapon| weapon.flags.has(WeaponFlags::BOW)) {
            refuse("cannot be a sniper, who is an archer or a crossbowman", "give it a bow or a crossbow");
        }
        if self.mount.as_ref().is_some_and(|mount| mount.is_barded) && !self.is_professional {
            let fix = format!("give it {} stripes, or a plain horse", melee.professional_stripes);
            warn("has a barded horse, which the rulebook grants to professionals", &fix);
        }
    }
}

fn problem_with(table: &Table<'_>, cause: &str, fix: &str) -> Problem {
    table.place.problem(format!("`{}` {cause}", table.path())).fix(fix)
}

fn blows_for(stripes: u32, melee: &Melee) -> u8 {
    1 + melee.stripes_for_blows.iter().filter(|&&needed| stripes >= needed).count() as u8
}

/// The items that are armour of one kind.
fn pieces<'a>(items: &[&'a Gear], protection: Protection) -> impl Iterator<Item = &'a Gear> {
    items.iter().copied().filter(move |item| item.armour().is_some_and(|piece| piece.protection == protection))
}

/// The lightest class that bears the load, or else the heaviest.
fn class_for(classes: &[Class], weight_kg: Exact) -> Class {
    let bears_load = |class: &&Class| class.most_kg.is_none_or(|most| weight_kg <= most);
    *classes.iter().find(bears_load).unwrap_or(&classes[classes.len() - 1])
}

fn shares(covers: &[[Cover; SPOTS]; 5], melee: &Melee) -> Vec<(Cover, u32)> {
    let mut weights: Vec<(Cover, u32)> = Vec::new();
    for (spots, weight) in covers.iter().zip(melee.zone_weights) {
        for &cover in spots {
            match weights.iter_mut().find(|known| known.0 == cover) {
                Some(known) => known.1 += weight,
                None => weights.push((cover, weight)),
            }
        }
    }
    let total = weights.iter().map(|weight| weight.1).sum::<u32>().max(1);
    weights.into_iter().map(|(cover, weight)| (cover, (weight * FULLY_EXPOSED).div_ceil(total))).collect()
}
