//! The house table of paces. A centimetre is 10 m and a turn two minutes.

use super::cm;
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::House;
use crate::engine::drill::Formation;
use crate::rules::napoleonic::arm::Arm;

/// For each row, the centimetres in a turn at a walk, and at the quick step or trot.
const PACES: [(&str, [&str; 2]); 11] = [
    ("line", ["10", "13.2"]),
    ("column", ["11.4", "16.4"]),
    ("square", ["4", "4"]),
    ("march", ["11.6", "18.2"]),
    ("dispersed", ["11.6", "18.2"]),
    ("heavy_cavalry", ["20", "36"]),
    ("light_cavalry", ["20", "40"]),
    ("foot_artillery", ["11.4", "16.4"]),
    ("horse_artillery", ["20", "40"]),
    ("heavy_artillery", ["10", "13.2"]),
    ("unlimbered", ["3", "3"]),
];

pub(crate) struct Paces {
    rows: [[i32; 2]; PACES.len()],
    /// A turn's attack: infantry's, and cavalry's regular and irregular ones.
    pub attack_mm: [i32; 3],
}

impl Paces {
    #[rustfmt::skip]
    pub fn read(c: &mut ConstantReader<'_>) -> Self {
        let row = |c: &mut ConstantReader<'_>, [walk, quick]: [&str; 2]| {
            [
                cm(c, House, "walk_cm", walk, "How far these troops go in a turn at a walk"),
                cm(c, House, "quick_cm", quick, "How far these troops go in a turn at the quick step or trot"),
            ]
        };
        Self {
            attack_mm: [
                cm(c, House, "infantry_attack_cm", "16", "How far infantry attacks in a turn"),
                cm(c, House, "regular_attack_cm", "48", "How far formed cavalry attacks in a turn"),
                cm(c, House, "irregular_attack_cm", "80", "How far dispersed cavalry attacks in a turn, all at a gallop"),
            ],
            rows: c.within("pace", |c| PACES.map(|(name, paces)| c.within(name, |c| row(c, paces)))),
        }
    }

    /// A turn's move for any arm but generals, who have no row.
    pub fn of(&self, arm: Arm, formation: Formation, is_quick: bool) -> i32 {
        let row = match arm {
            Arm::Infantry => formation as usize,
            _ if arm.is_artillery() && formation == Formation::Line => PACES.len() - 1,
            _ => Formation::Dispersed as usize + arm as usize,
        };
        self.rows[row][usize::from(is_quick)]
    }
}
