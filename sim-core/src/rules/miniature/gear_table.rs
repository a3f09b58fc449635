//! The built-in gear, as data. Every cell becomes a constant under `gear.NAME`.

use super::gear::{Protection, WeaponFlags};
use crate::document::constant::Origin::{self, House, Reading, Rulebook};

/// A number as it would be written in a scenario, and where it comes from.
pub(super) type Sourced = (&'static str, Origin);

/// The steps from which a missile pierces an armour that it pierces at any distance.
pub(super) const ANY_RANGE: &str = "100";

pub(super) struct WeaponRow {
    pub name: &'static str,
    pub weight_kg: Sourced,
    pub price: Sourced,
    /// How far it is shot or thrown, in steps and fingers.
    pub range: Option<(&'static str, i32)>,
    pub flags: WeaponFlags,
}

const fn weapon(
    name: &'static str,
    weight_kg: Sourced,
    price: Sourced,
    range: Option<(&'static str, i32)>,
    flags: &[WeaponFlags],
) -> WeaponRow {
    WeaponRow { name, weight_kg, price, range, flags: WeaponFlags::all_of(flags) }
}

#[rustfmt::skip]
pub(super) const WEAPONS: &[WeaponRow] = {
    use WeaponFlags as T;
    &[
        weapon("sword",          ("2", Rulebook),   ("1/10", Rulebook), None,           &[T::STRIKES]),
        weapon("axe",            ("2", Rulebook),   ("1/10", Rulebook), Some(("1", 1)), &[T::STRIKES, T::THROWN]),
        weapon("mace",           ("2", Rulebook),   ("1/10", House),    None,           &[T::STRIKES]),
        weapon("spear",          ("2", Rulebook),   ("1/8", Rulebook),  Some(("2", 0)), &[T::STRIKES, T::THROWN, T::SPEAR, T::LIGHT]),
        weapon("lance",          ("3", Rulebook),   ("1/8", Reading),   None,           &[T::STRIKES, T::SPEAR, T::LANCE]),
        weapon("halberd",        ("3", Rulebook),   ("1/8", House),     Some(("1", 1)), &[T::STRIKES, T::THROWN, T::TWO_HANDED]),
        weapon("poleaxe",        ("3", Rulebook),   ("1/8", House),     Some(("1", 0)), &[T::STRIKES, T::THROWN, T::TWO_HANDED]),
        weapon("knife",          ("0.5", Rulebook), ("1/40", House),    Some(("1", 0)), &[T::STRIKES, T::THROWN, T::LIGHT]),
        weapon("club",           ("2", House),      ("1/100", House),   None,           &[T::STRIKES, T::STUNS]),
        weapon("stake",          ("2", House),      ("1/100", House),   None,           &[T::STRIKES, T::STUNS, T::LIGHT]),
        weapon("javelin",        ("1", House),      ("1/40", House),    Some(("3", 0)), &[T::THROWN, T::LIGHT]),
        weapon("sling",          ("0.5", House),    ("1/40", House),    Some(("5", 0)), &[T::LIGHT]),
        weapon("bow",            ("2", Rulebook),   ("1/10", Rulebook), Some(("5", 0)), &[T::BOW, T::LIGHT]),
        weapon("crossbow",       ("4", House),      ("1/8", House),     Some(("6", 0)), &[T::BOW, T::LIGHT, T::SLOW]),
        weapon("pistol",         ("1", House),      ("1/4", House),     Some(("2", 0)), &[T::FIREARM, T::LIGHT]),
        weapon("musket",         ("5", House),      ("1/4", House),     Some(("5", 0)), &[T::FIREARM, T::SLOW]),
        weapon("assault_rifle",  ("4", House),      ("1/2", House),     Some(("3", 0)), &[T::FIREARM]),
        weapon("sniper_rifle",   ("5", House),      ("1/2", House),     Some(("6", 0)), &[T::FIREARM, T::SLOW]),
        weapon("machine_gun",    ("12", House),     ("1", House),       Some(("5", 0)), &[T::FIREARM, T::SLOW]),
        weapon("scorpion",       ("0", House),      ("1", House),       Some(("6", 0)), &[T::MACHINE, T::SLOW]),
        weapon("siege_crossbow", ("0", House),      ("1", House),       Some(("6", 0)), &[T::MACHINE, T::SLOW]),
        weapon("catapult",       ("0", House),      ("2", Rulebook),    Some(("6", 0)), &[T::MACHINE, T::SLOW, T::BREACHES]),
        weapon("ram",            ("0", House),      ("2", Rulebook),    None,           &[T::MACHINE, T::BREACHES]),
    ]
};

impl WeaponRow {
    /// House: shots in a turn.
    pub fn shots(&self) -> i32 {
        match self.name {
            "machine_gun" => 3,
            "assault_rifle" => 2,
            _ => 1,
        }
    }

    /// Rulebook: the blows that each protection stops. Reading: a lance is a spear outside a charge.
    pub fn blow_pierces(&self, protection: Protection) -> (bool, Origin) {
        let stopped: &[&str] = match protection {
            Protection::Shield => return (false, Rulebook),
            Protection::Helmet => &["knife"],
            Protection::Leather => &["knife", "stake", "club"],
            Protection::Mail => &["knife", "club"],
            Protection::Plates | Protection::KnightArmour => &["knife", "spear", "lance"],
        };
        let origin = if (self.name, protection) == ("lance", Protection::Plates) { Reading } else { Rulebook };
        (!stopped.contains(&self.name), origin)
    }

    /// Rulebook: from how many steps a missile pierces each protection.
    /// Reading: firearms and machines pierce all armour.
    pub fn shot_pierces(&self, protection: Protection) -> Sourced {
        use Protection::{Helmet, KnightArmour, Leather, Mail, Plates, Shield};
        let is_firearm = self.flags.has(WeaponFlags::FIREARM);
        let steps = match (protection, self.name) {
            (Shield, name) if is_firearm || ["scorpion", "siege_crossbow"].contains(&name) => ANY_RANGE,
            (Shield, _) | (Leather, "sling" | "knife") => "0",
            (Leather, _) | (Helmet, "bow" | "crossbow") | (Mail, "bow" | "crossbow" | "axe") => ANY_RANGE,
            (Plates, "bow" | "crossbow" | "halberd") => "4",
            (KnightArmour, "bow") => "2",
            (KnightArmour, "crossbow") => "3",
            _ if is_firearm || self.flags.has(WeaponFlags::MACHINE) => return (ANY_RANGE, Reading),
            _ => "0",
        };
        (steps, Rulebook)
    }
}

pub(super) struct ArmourRow {
    pub name: &'static str,
    pub weight_kg: Sourced,
    pub price: Sourced,
    pub protection: Protection,
    /// House: sixths covered of the head, neck, torso, arm and leg.
    pub covers: [i32; 5],
    /// House: the chance that it makes a wound through it one grade less.
    pub blunts: &'static str,
}

const fn armour(
    name: &'static str,
    weight_kg: Sourced,
    price: Sourced,
    protection: Protection,
    covers: [i32; 5],
    blunts: &'static str,
) -> ArmourRow {
    ArmourRow { name, weight_kg, price, protection, covers, blunts }
}

#[rustfmt::skip]
pub(super) const ARMOURS: &[ArmourRow] = {
    use Protection::{Helmet, KnightArmour, Leather, Mail, Plates, Shield};
    &[
        armour("shield",        ("6", Rulebook),   ("1/8", Rulebook),  Shield,       [0, 0, 0, 0, 0], "0"),
        armour("open_helmet",   ("2", Rulebook),   ("1/8", Rulebook),  Helmet,       [4, 0, 0, 0, 0], "0.5"),
        armour("closed_helmet", ("3", Rulebook),   ("1/8", Rulebook),  Helmet,       [6, 0, 0, 0, 0], "0.6"),
        armour("leather",       ("6", Rulebook),   ("1/8", Rulebook),  Leather,      [0, 0, 6, 6, 0], "0.3"),
        armour("mail",          ("8", Rulebook),   ("1/8", Rulebook),  Mail,         [0, 3, 6, 6, 3], "0.5"),
        armour("plates",        ("3", Rulebook),   ("1/8", Reading),   Plates,       [0, 0, 6, 0, 0], "0.2"),
        armour("knight_armour", ("12", Rulebook),  ("1/8", Reading),   KnightArmour, [0, 6, 6, 6, 6], "0.75"),
        armour("bracer",        ("0.5", Rulebook), ("1/10", Rulebook), Plates,       [0, 0, 0, 3, 0], "0.2"),
        armour("greaves",       ("1", House),      ("1/10", Rulebook), Plates,       [0, 0, 0, 0, 3], "0.2"),
    ]
};

impl ArmourRow {
    /// House: the chance that a hit tears a helmet off. A closed one is laced on.
    pub fn tear_chance(&self) -> &'static str {
        if self.name == "open_helmet" { "0.2" } else { "0" }
    }

    /// Rulebook: plates go only on top of leather or mail.
    pub fn is_overlay(&self) -> bool {
        self.name == "plates"
    }

    /// Bracers and greaves cover the far end of a limb, and body armour the near one.
    pub fn is_on_a_limb(&self) -> bool {
        self.protection == Protection::Plates && !self.is_overlay()
    }
}
