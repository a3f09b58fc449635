//! Miniature melee: gear, armour, blows, shots and wounds. The `skirmish` rule set is built
//! on it, and `dma` borrows it. The manual page is `docs/rules-skirmish.md`.

pub(crate) mod body;
pub(crate) mod exchange;
pub(crate) mod gear;
pub(crate) mod kit;
pub(crate) mod luck;
pub(crate) mod mounts;
pub(crate) mod strike;

mod armour;
mod gear_table;

use self::gear::{Gear, Weapon};
use self::mounts::{Class, Mount};
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::{self, House, Rulebook};
use crate::document::exact::Exact;
use crate::engine::dice::Chance;

/// Where on a man a hit can fall.
pub(crate) const ZONES: [&str; 5] = ["head", "neck", "torso", "arm", "leg"];

/// The two measures of the game. Distances are held in millimetres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measures {
    pub step_mm: i32,
    pub finger_mm: i32,
}

impl Measures {
    pub fn mm(self, steps: Exact) -> i32 {
        (steps.millionths() * i128::from(self.step_mm) / 1_000_000) as i32
    }

    pub fn steps(self, mm: i32) -> Exact {
        Exact::new(mm.into(), self.step_mm.into())
    }

    /// Reads the constant `NAME_steps`.
    pub fn read_steps(
        self,
        c: &mut ConstantReader<'_>,
        origin: Origin,
        name: &str,
        default: &str,
        meaning: &str,
    ) -> i32 {
        self.mm(c.decimal(origin, &format!("{name}_steps"), default, "0"..="100", meaning))
    }

    /// Reads `NAME_steps` and `NAME_fingers`, which add up.
    pub fn read(
        self,
        c: &mut ConstantReader<'_>,
        origin: Origin,
        name: &str,
        (steps, fingers): (&str, i32),
        meaning: &str,
    ) -> i32 {
        let steps_mm = self.read_steps(c, origin, name, steps, &format!("{meaning}: the steps"));
        let meaning = format!("{meaning}: the fingers, which add to the steps");
        steps_mm + self.finger_mm * c.whole(origin, &format!("{name}_fingers"), fingers, 0..=100, &meaning)
    }
}

/// The numbers and tables of miniature melee.
#[derive(Debug)]
pub(crate) struct Melee {
    pub measures: Measures,
    pub gear: Vec<Gear>,
    pub mounts: Vec<Mount>,
    /// The weight classes of men on foot, lightest first.
    pub foot_classes: [Class; 3],
    pub man_price: Exact,
    pub blow_chance: Chance,
    pub charge_bonus: Chance,
    pub near_shot_chance: Chance,
    pub far_shot_chance: Chance,
    pub shield_chance: Chance,
    /// For each of [`ZONES`], its share of the hits.
    pub zone_weights: [u32; 5],
    /// For each of [`ZONES`], the shares of light, heavy and killing wounds.
    pub wound_weights: [[u32; 3]; 5],
    pub wounds_to_heavy: u8,
    pub shieldless_blows: u8,
    /// The stripes that give a second blow, and a third.
    pub stripes_for_blows: [u32; 2],
    pub professional_stripes: u32,
    pub knight_stripes: std::ops::RangeInclusive<u32>,
}

impl Melee {
    #[rustfmt::skip]
    pub fn read(c: &mut ConstantReader<'_>) -> Self {
        let measures = Measures {
            step_mm: 10 * c.whole(House, "step_cm", 20, 10..=50, "The length of a step, in centimetres; the rulebook allows 15 to 23"),
            finger_mm: 10 * c.whole(House, "finger_cm", 8, 1..=50, "The length of a finger, in centimetres; the rulebook allows 7 to 9"),
        };
        let (zone_weights, wound_weights) = read_wounds(c);
        let mut stripes = |name, default, meaning| c.whole(Rulebook, name, default, 0..=1000, meaning) as u32;
        Self {
            stripes_for_blows: [
                stripes("two_blows_stripes", 2, "Stripes with which a man strikes two blows in a turn"),
                stripes("three_blows_stripes", 3, "Stripes with which a man strikes three blows in a turn"),
            ],
            professional_stripes: stripes("professional_stripes", 4, "Stripes with which a man is a professional"),
            knight_stripes: stripes("knight_least_stripes", 4, "The fewest stripes that a knight may have")
                ..=stripes("knight_most_stripes", 6, "The most stripes that a knight may have"),
            shieldless_blows: c.whole(Rulebook, "shieldless_blows", 2, 1..=3, "Tries that a man without a shield has to land a blow on a man with one") as u8,
            wounds_to_heavy: c.whole(House, "wounds_to_heavy", 2, 1..=5, "Light wounds that make a heavy one") as u8,
            blow_chance: c.chance(House, "blow_chance", "0.5", "Chance that a blow lands"),
            charge_bonus: c.chance(House, "charge_bonus", "0.2", "Added to blow_chance in a charge"),
            near_shot_chance: c.chance(House, "near_shot_chance", "0.6", "Chance that a shot lands at no distance"),
            far_shot_chance: c.chance(House, "far_shot_chance", "0.15", "Chance that a shot lands at the weapon's full range"),
            shield_chance: c.chance(House, "shield_chance", "0.5", "Chance that a shield stops an attack from the front or the left that cannot pierce it"),
            man_price: c.decimal(House, "man_price", "1/4", PRICES, "The price of a man without his gear, in coins, as for a prisoner"),
            foot_classes: mounts::read_foot_classes(c, measures),
            mounts: c.within("mount", |c| mounts::read(c, measures)),
            gear: c.within("gear", |c| gear::read(c, measures)),
            measures, zone_weights, wound_weights,
        }
    }

    pub fn bow(&self) -> &Weapon {
        let mut weapons = self.gear.iter().filter_map(Gear::weapon);
        weapons.find(|weapon| &*weapon.name == "bow").expect("the bow is built in")
    }
}

pub(crate) const PRICES: std::ops::RangeInclusive<&str> = "0"..="1000";

fn read_wounds(c: &mut ConstantReader<'_>) -> ([u32; 5], [[u32; 3]; 5]) {
    const DEFAULTS: [(i32, [i32; 3]); 5] =
        [(2, [1, 1, 4]), (1, [0, 2, 4]), (5, [2, 2, 2]), (2, [5, 1, 0]), (2, [4, 2, 0])];
    let rows = c.within("wound", |c| {
        [0, 1, 2, 3, 4].map(|zone| {
            let (share, [light, heavy, killed]) = DEFAULTS[zone];
            c.within(ZONES[zone], |c| {
                let mut weight = |name, default, meaning| c.whole(House, name, default, 0..=1000, meaning) as u32;
                let share = weight("share", share, "Weight of this part of a man in the draw for where a hit falls");
                let light =
                    weight("light", light, "Weight of a light wound in the draw for a hit on this part of a man");
                let heavy =
                    weight("heavy", heavy, "Weight of a heavy wound in the draw for a hit on this part of a man");
                let wounds = [
                    light,
                    heavy,
                    weight("killed", killed, "Weight of death in the draw for a hit on this part of a man"),
                ];
                if wounds == [0; 3] {
                    let problem = c.table.place.problem("the weights of the wounds here are all 0");
                    c.table.report.error(problem.fix("raise one of them"));
                }
                (share, wounds)
            })
        })
    });
    (rows.map(|row| row.0), rows.map(|row| row.1))
}
