//! The numbers of morale and of the melee.

use super::{cm, share};
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::{House, Rulebook};

/// What is added to two dice.
fn bonus(c: &mut ConstantReader<'_>, name: &str, default: i32, meaning: &str) -> i32 {
    c.whole(House, name, default, -20..=20, meaning)
}

pub(crate) struct Morale {
    pub wavers_for_good_above: i32,
    pub wavers_at: i32,
    pub steady_on: i32,
    pub rout_margin: i32,
    pub loss_penalty: i32,
    pub general_bonus: i32,
    pub shelter_bonus: i32,
    pub panic_mm: i32,
    pub threat_mm: i32,
}

impl Morale {
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            wavers_for_good_above: share(
                c,
                Rulebook,
                "wavers_for_good_above",
                "0.5",
                "1",
                "A unit that has lost more wavers for the rest of the battle",
            ),
            wavers_at: share(
                c,
                House,
                "wavers_at",
                "0.1",
                "1",
                "A unit that has lost this share wavers at each further loss",
            ),
            steady_on: c.whole(House, "steady_on", 9, 0..=30, "A wavering test is passed on this from 2d6 plus morale"),
            rout_margin: c.whole(
                House,
                "rout_margin",
                2,
                1..=30,
                "A unit routs if it fails a test, or loses a melee, by this much",
            ),
            loss_penalty: c.whole(
                House,
                "loss_penalty",
                10,
                0..=100,
                "What the loss of a whole unit would take from its rolls; less in proportion",
            ),
            general_bonus: bonus(
                c,
                "general_bonus",
                2,
                "Added to a wavering test by the unit's own general, beside it",
            ),
            shelter_bonus: bonus(c, "shelter_bonus", 1, "Added to a wavering test in square or in cover"),
            panic_mm: cm(c, House, "panic_cm", "8", "A formed unit's rout makes friends this near waver"),
            threat_mm: cm(
                c,
                House,
                "threat_cm",
                "30",
                "A unit that has lost nothing this turn routs only with an enemy this near",
            ),
        }
    }
}

pub(crate) struct Melee {
    pub closes_on: i32,
    /// Of infantry, heavy cavalry and light cavalry.
    pub shock: [i32; 3],
    pub column_shock: i32,
    /// By formation: against foot, and against horse.
    pub stand: [[i32; 2]; 5],
    pub gunners_stand: i32,
    pub disorder_penalty: i32,
    pub flank_penalty: i32,
    pub weakened_penalty: i32,
    pub ground_bonus: i32,
    pub numbers_bonus: i32,
    /// Rolls for each figure: of foot, and of horse.
    pub rolls: [i32; 2],
    /// The winner's, and the loser's.
    pub hits_on: [i32; 2],
    pub recoil_mm: [i32; 2],
}

impl Melee {
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        let stand =
            [("line", [1, 1]), ("column", [1, 3]), ("square", [0, 9]), ("march", [-3, -3]), ("dispersed", [-2, -3])];
        let stand_of = |c: &mut ConstantReader<'_>, [foot, horse]: [i32; 2]| {
            [
                bonus(c, "against_foot", foot, "Added to the rolls of a unit in this formation that infantry attacks"),
                bonus(c, "against_horse", horse, "The same for infantry that cavalry attacks"),
            ]
        };
        Self {
            closes_on: c.whole(
                House,
                "closes_on",
                8,
                0..=30,
                "The test on entering a melee is passed on this from 2d6 plus morale",
            ),
            shock: [
                bonus(c, "infantry_shock", 1, "Added to the rolls of attacking infantry"),
                bonus(c, "heavy_cavalry_shock", 3, "The same for heavy cavalry"),
                bonus(c, "light_cavalry_shock", 2, "The same for light cavalry"),
            ],
            column_shock: bonus(c, "column_shock", 1, "Added again for infantry in column"),
            gunners_stand: bonus(
                c,
                "gunners_stand",
                -2,
                "Added to the rolls of an unlimbered battery that is attacked",
            ),
            disorder_penalty: bonus(
                c,
                "disorder_penalty",
                2,
                "Taken from a defender that wavers, and from an attacker in open order or march column",
            ),
            flank_penalty: bonus(
                c,
                "flank_penalty",
                3,
                "Taken from a unit attacked in flank or rear, or caught forming, which also has no stand",
            ),
            weakened_penalty: bonus(c, "weakened_penalty", 1, "Taken from a weakened unit in a melee"),
            ground_bonus: bonus(
                c,
                "ground_bonus",
                2,
                "Added for a defender in cover or uphill; twice against cavalry in cover",
            ),
            numbers_bonus: bonus(
                c,
                "numbers_bonus",
                1,
                "Added for half as many melee rolls again as the enemy, and again for three times as many",
            ),
            rolls: [
                share(c, House, "foot_melee_rolls", "0.25", "3", "Rolls to hit in a melee, for each figure on foot"),
                share(c, House, "horse_melee_rolls", "0.5", "3", "The same for each figure of cavalry"),
            ],
            hits_on: [
                c.whole(House, "winner_hits_on", 4, 1..=8, "Each of the winner's rolls takes a figure on this"),
                c.whole(House, "loser_hits_on", 6, 1..=8, "The same for the loser's"),
            ],
            recoil_mm: [
                cm(c, House, "foot_recoil_cm", "6", "How far beaten infantry falls back, if it does not rout"),
                cm(c, House, "horse_recoil_cm", "20", "The same for cavalry"),
            ],
            stand: c.within("stand", |c| stand.map(|(name, defaults)| c.within(name, |c| stand_of(c, defaults)))),
        }
    }
}
