//! The house tables of fire. A centimetre is 10 m, a turn two minutes and a figure 40 men.

use super::{cm, factor};
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::House;
use crate::engine::event::Attack;
use crate::rules::napoleonic::arm::Arm;

/// For each weapon: rolls for each figure; where each zone ends, in centimetres; what hits in each.
const WEAPONS: [(&str, &str, [&str; 4], [i32; 4]); 5] = [
    ("musket", "0.25", ["7", "15", "22", "29"], [4, 5, 6, 7]),
    ("light_shot", "0.5", ["47", "70", "90", "120"], [5, 6, 7, 8]),
    ("light_canister", "1", ["14", "23", "30", "40"], [3, 4, 5, 6]),
    ("heavy_shot", "0.5", ["60", "90", "130", "180"], [5, 6, 7, 8]),
    ("heavy_canister", "1", ["20", "30", "45", "60"], [3, 4, 5, 6]),
];

/// What a unit is to those who fire at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TargetKind {
    Line,
    Column,
    Square,
    Dispersed,
    Cavalry,
    Battery,
    Limbered,
}

/// For each `TargetKind`, what it multiplies the rolls of muskets by, and those of guns.
const TARGET_KINDS: [(&str, [&str; 2]); 7] = [
    ("line", ["1", "1"]),
    ("column", ["1.25", "1.5"]),
    ("square", ["1.25", "2"]),
    ("dispersed", ["0.4", "0.3"]),
    ("cavalry", ["1.25", "1.25"]),
    ("battery", ["0.4", "0.3"]),
    ("limbered", ["1", "0.75"]),
];
const STATUSES: [(&str, &str); 6] =
    [("a", "1.3"), ("b", "1.15"), ("c", "1"), ("d", "0.85"), ("e", "0.7"), ("f", "0.55")];

pub(crate) struct Weapon {
    pub attack: Attack,
    pub rolls: i32,
    pub zones_mm: [i32; 4],
    pub hits_on: [i32; 4],
}

impl Weapon {
    /// The zone that `range_mm` lies in, counted from 0; `None` if it is out of range.
    pub fn zone(&self, range_mm: i32) -> Option<usize> {
        Some(self.zones_mm.iter().filter(|&&end| range_mm > end).count()).filter(|&zone| zone < self.zones_mm.len())
    }

    pub fn range_mm(&self) -> i32 {
        self.zones_mm[self.zones_mm.len() - 1]
    }
}

pub(crate) struct Fire {
    weapons: [Weapon; WEAPONS.len()],
    by_target: [[i32; 2]; TARGET_KINDS.len()],
    pub by_status: [i32; 6],
    pub two_ranks: i32,
    pub column: i32,
    pub square: i32,
    pub wavering: i32,
    pub cover: i32,
    pub closing: i32,
}

impl Fire {
    #[rustfmt::skip]
    pub fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            two_ranks: factor(c, "two_rank_fire", "1.2", "The fire of a line in two ranks, as a multiple of that in three"),
            column: factor(c, "column_fire", "0.334", "The share of a column that can fire"),
            square: factor(c, "square_fire", "0.25", "The share of a square that can fire at one target"),
            wavering: factor(c, "wavering_fire", "0.5", "What is left of a wavering unit's fire"),
            cover: factor(c, "fire_at_cover", "0.5", "What is left of fire at a target in cover"),
            closing: factor(c, "closing_fire", "0.75", "The fewest turns of fire that a unit gives a frontal attack"),
            by_status: c.within("status_fire", |c| {
                STATUSES.map(|(name, default)| {
                    factor(c, name, default, "What a unit of this status multiplies its rolls to hit by")
                })
            }),
            by_target: c.within("target", |c| {
                TARGET_KINDS.map(|(name, factors)| c.within(name, |c| read_target_kind(c, factors)))
            }),
            weapons: c.within("fire", |c| WEAPONS.map(|row| c.within(row.0, |c| read_weapon(c, row)))),
        }
    }

    /// An arm's weapons or kinds of ammunition, the one with the longest range first.
    pub fn weapons_of(&self, arm: Arm) -> &[Weapon] {
        match arm {
            Arm::Infantry => &self.weapons[..1],
            Arm::FootArtillery | Arm::HorseArtillery => &self.weapons[1..3],
            Arm::HeavyArtillery => &self.weapons[3..],
            _ => &[],
        }
    }

    pub fn range_mm(&self, arm: Arm) -> i32 {
        self.weapons_of(arm).iter().map(Weapon::range_mm).max().unwrap_or(0)
    }

    pub fn at(&self, kind: TargetKind, is_gun: bool) -> i32 {
        self.by_target[kind as usize][usize::from(is_gun)]
    }
}

fn read_target_kind(c: &mut ConstantReader<'_>, [muskets, guns]: [&str; 2]) -> [i32; 2] {
    [
        factor(c, "muskets", muskets, "What this target multiplies the rolls of muskets by"),
        factor(c, "guns", guns, "What this target multiplies the rolls of guns by"),
    ]
}

fn read_weapon(c: &mut ConstantReader<'_>, (name, rolls, zones, hits_on): (&str, &str, [&str; 4], [i32; 4])) -> Weapon {
    let attack = match name.rsplit('_').next() {
        Some("shot") => Attack::RoundShot,
        Some("canister") => Attack::Canister,
        _ => Attack::Shot,
    };
    let hits = "What a d6 needs to hit in this zone of the weapon; 7 is a 6 and then 4 or more, and 8 two sixes";
    let weapon = Weapon {
        attack,
        rolls: factor(c, "rolls", rolls, "Rolls to hit for each figure, in a whole turn of fire"),
        zones_mm: [0, 1, 2, 3]
            .map(|zone| cm(c, House, &format!("zone_{}_cm", zone + 1), zones[zone], "Where this zone of fire ends")),
        hits_on: [0, 1, 2, 3]
            .map(|zone| c.whole(House, &format!("zone_{}_hits_on", zone + 1), hits_on[zone], 1..=8, hits)),
    };
    if !weapon.zones_mm.is_sorted() {
        c.refuse(
            format!("a zone of `{name}` ends before the one inside it"),
            "make each `zone_N_cm` at least the last",
        );
    }
    weapon
}
