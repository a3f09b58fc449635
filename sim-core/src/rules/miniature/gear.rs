//! Weapons and armour, as a scenario has overridden and added to them.

use std::sync::Arc;

use super::gear_table::{ARMOURS, ArmourRow, WEAPONS, WeaponRow};
use super::{Measures, PRICES, ZONES};
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::{self, House, Reading, Rulebook};
use crate::document::exact::Exact;
use crate::document::spelling::suggestion;
use crate::engine::dice::Chance;

const MOST_ADDED_ITEMS: usize = 200;

/// A row of the rulebook's table of what pierces what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protection {
    Shield,
    Helmet,
    Leather,
    Mail,
    Plates,
    KnightArmour,
}

impl Protection {
    pub const ALL: [Self; 6] =
        [Self::Shield, Self::Helmet, Self::Leather, Self::Mail, Self::Plates, Self::KnightArmour];

    fn name(self) -> &'static str {
        ["shield", "helmet", "leather", "mail", "plates", "knight_armour"][self as usize]
    }

    /// Its bit in a set of protections.
    pub const fn bit(self) -> u8 {
        1 << self as u8
    }

    pub fn set_of(mut is_in: impl FnMut(Self) -> bool) -> u8 {
        Self::ALL.into_iter().filter(|&protection| is_in(protection)).fold(0, |set, protection| set | protection.bit())
    }
}

/// Which special rules apply to a weapon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WeaponFlags(u16);

impl WeaponFlags {
    pub const STRIKES: Self = Self(1);
    pub const THROWN: Self = Self(1 << 1);
    pub const SPEAR: Self = Self(1 << 2);
    pub const LANCE: Self = Self(1 << 3);
    pub const TWO_HANDED: Self = Self(1 << 4);
    pub const STUNS: Self = Self(1 << 5);
    /// Its user can become a sniper.
    pub const BOW: Self = Self(1 << 6);
    pub const FIREARM: Self = Self(1 << 7);
    pub const MACHINE: Self = Self(1 << 8);
    pub const BREACHES: Self = Self(1 << 9);
    /// By default, a civilian may carry it.
    pub const LIGHT: Self = Self(1 << 10);
    /// By default, it cannot shoot in a turn in which it moves.
    pub const SLOW: Self = Self(1 << 11);

    pub const fn all_of(flags: &[Self]) -> Self {
        match flags {
            [] => Self(0),
            [first, rest @ ..] => Self(first.0 | Self::all_of(rest).0),
        }
    }

    pub fn has(self, one: Self) -> bool {
        self.0 & one.0 != 0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Gear {
    pub name: Arc<str>,
    pub weight_kg: Exact,
    pub price: Exact,
    pub kind: GearKind,
}

impl Gear {
    pub(super) fn weapon(&self) -> Option<&Weapon> {
        if let GearKind::Weapon(weapon) = &self.kind { Some(weapon) } else { None }
    }

    pub(super) fn armour(&self) -> Option<&Armour> {
        if let GearKind::Armour(armour) = &self.kind { Some(armour) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum GearKind {
    Weapon(Weapon),
    Armour(Armour),
}

#[derive(Clone, Debug)]
pub(crate) struct Weapon {
    pub name: Arc<str>,
    pub flags: WeaponFlags,
    pub is_for_civilians: bool,
    /// The protections that its blow pierces: from a stand, and in a charge.
    pub blow_pierces: [u8; 2],
    pub missile: Option<Missile>,
    /// How far a machine is pushed in a turn.
    pub pushed_mm: Option<i32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Missile {
    pub range_mm: i32,
    pub shots: u32,
    pub shoots_after_moving: bool,
    /// By protection: the greatest distance from which it is pierced; 0 for never.
    pub pierces_within_mm: [i32; 6],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Armour {
    pub protection: Protection,
    /// Sixths covered of each of [`ZONES`].
    pub covers: [i32; 5],
    pub blunts: Chance,
    pub tear_chance: Chance,
    pub is_overlay: bool,
    pub is_on_a_limb: bool,
}

#[derive(Clone, Copy)]
enum GearRow {
    Weapon(&'static WeaponRow),
    Armour(&'static ArmourRow),
}

/// The built-in gear, then what the scenario adds with `like`.
pub(super) fn read(c: &mut ConstantReader<'_>, measures: Measures) -> Vec<Gear> {
    let weapons = WEAPONS.iter().map(|row| (row.name, GearRow::Weapon(row)));
    let rows: Vec<_> = weapons.chain(ARMOURS.iter().map(|row| (row.name, GearRow::Armour(row)))).collect();
    let mut gear: Vec<_> =
        rows.iter().map(|&(name, row)| c.within(name, |c| read_item(c, name, row, false, measures))).collect();
    let is_added =
        |name: &&str| rows.iter().all(|row| row.0 != *name) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    for name in c.table.keys().into_iter().filter(is_added).take(MOST_ADDED_ITEMS) {
        gear.extend(c.within(name, |c| {
            let Some(like) = c.table.get("like") else {
                let known = suggestion(name, rows.iter().map(|row| row.0));
                let fix = format!("{known} (to add an item, say what it is like: like = \"sword\")");
                c.table.report.error(c.table.place.problem(format!("there is no gear `{name}`")).fix(fix));
                c.table.abandon();
                return None;
            };
            let row = like.choice("gear", &rows).unwrap_or(rows[0].1);
            Some(read_item(c, name, row, true, measures))
        }));
    }
    gear
}

#[rustfmt::skip]
fn read_item(c: &mut ConstantReader<'_>, name: &str, row: GearRow, is_added: bool, measures: Measures) -> Gear {
    // Nothing about an item that a scenario adds is the rulebook's.
    let origin = |origin: Origin| if is_added { House } else { origin };
    let (weight, price) = match row {
        GearRow::Weapon(row) => (row.weight_kg, row.price),
        GearRow::Armour(row) => (row.weight_kg, row.price),
    };
    let name = Arc::from(name);
    Gear {
        weight_kg: c.decimal(origin(weight.1), "weight_kg", weight.0, "0"..="1000", "Kilograms that this item adds to a man's load"),
        price: c.decimal(origin(price.1), "price", price.0, PRICES, "The price of this item, in coins"),
        kind: match row {
            GearRow::Weapon(row) => GearKind::Weapon(read_weapon(c, &name, row, origin, measures)),
            GearRow::Armour(row) => GearKind::Armour(read_armour(c, row)),
        },
        name,
    }
}

#[rustfmt::skip]
fn read_weapon(
    c: &mut ConstantReader<'_>,
    name: &Arc<str>,
    row: &WeaponRow,
    origin: impl Fn(Origin) -> Origin,
    measures: Measures,
) -> Weapon {
    let is_for_civilians = c.flag(origin(Reading), "for_civilians", row.flags.has(WeaponFlags::LIGHT), "Whether a civilian may carry this weapon");
    let mut read_blows = |key, is_charge: bool, meaning| {
        c.within(key, |c| {
            Protection::set_of(|protection| {
                let (pierces, source) = row.blow_pierces(protection);
                let pierces = pierces || (is_charge && protection != Protection::Shield);
                c.flag(origin(source), protection.name(), pierces, meaning)
            })
        })
    };
    let mut blow_pierces = [0; 2];
    if row.flags.has(WeaponFlags::STRIKES) {
        blow_pierces = [read_blows("blow_pierces", false, "Whether a blow of this weapon pierces this armour"); 2];
    }
    if row.flags.has(WeaponFlags::LANCE) {
        blow_pierces[1] = read_blows("charge_pierces", true, "Whether this weapon pierces this armour in a charge");
    }
    let missile = row.range.map(|range| read_missile(c, row, range, &origin, measures));
    let pace = if missile.is_some() { ("0", 1) } else { ("1", 0) };
    let is_machine = row.flags.has(WeaponFlags::MACHINE);
    let pushed_mm = is_machine.then(|| measures.read(c, House, "move", pace, "How far a crew pushes this machine"));
    Weapon { name: Arc::clone(name), flags: row.flags, is_for_civilians, blow_pierces, missile, pushed_mm }
}

#[rustfmt::skip]
fn read_missile(
    c: &mut ConstantReader<'_>,
    row: &WeaponRow,
    range: (&str, i32),
    origin: impl Fn(Origin) -> Origin,
    measures: Measures,
) -> Missile {
    let range_mm = measures.read(c, origin(Rulebook), "range", range, "How far this weapon is shot or thrown");
    let is_thrown = row.flags.has(WeaponFlags::THROWN);
    let shots = if is_thrown {
        1
    } else {
        c.whole(House, "shots", row.shots(), 1..=10, "Shots that this weapon makes in a turn") as u32
    };
    let shoots_after_moving = c.flag(House, "moves_and_shoots", !row.flags.has(WeaponFlags::SLOW), "Whether this weapon can shoot after a move");
    let pierces_within_mm = c.within("shot_pierces", |c| {
        Protection::ALL.map(|protection| {
            let (steps, source) = row.shot_pierces(protection);
            let meaning = "Steps from within which a shot of this weapon pierces this armour; 0 is never";
            measures.read_steps(c, origin(source), protection.name(), steps, meaning)
        })
    });
    Missile { range_mm, shots, shoots_after_moving, pierces_within_mm }
}

fn read_armour(c: &mut ConstantReader<'_>, row: &ArmourRow) -> Armour {
    let mut armour = Armour {
        protection: row.protection,
        covers: row.covers,
        blunts: Chance::default(),
        tear_chance: Chance::default(),
        is_overlay: row.is_overlay(),
        is_on_a_limb: row.is_on_a_limb(),
    };
    if row.protection != Protection::Shield {
        let cover = |c: &mut ConstantReader<'_>, zone: usize| {
            c.whole(House, ZONES[zone], row.covers[zone], 0..=6, "Sixths of this part of a man that this armour covers")
        };
        armour.covers = c.within("covers", |c| [0, 1, 2, 3, 4].map(|zone| cover(c, zone)));
        armour.blunts = c.chance(House, "blunts", row.blunts, "Chance that this armour lessens a wound by one grade");
    }
    if row.protection == Protection::Helmet {
        armour.tear_chance =
            c.chance(House, "tear_chance", row.tear_chance(), "Chance that a hit tears this helmet off");
    }
    armour
}
