//! The numbers of morale and of the melee.

use super::{cm, factor, share};
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::{House, Rulebook};

/// Reads a house constant that is added to 2d6, or taken from it.
fn bonus(c: &mut ConstantReader<'_>, name: &str, default: i32, meaning: &str) -> i32 {
    c.whole(House, name, default, -20..=20, meaning)
}

pub(crate) struct MoraleRules {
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

impl MoraleRules {
    #[rustfmt::skip]
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            wavers_for_good_above: share(c, Rulebook, "wavers_for_good_above", "0.5", "A unit that has lost more than this share wavers for the rest of the battle"),
            wavers_at: share(c, House, "wavers_at", "0.1", "A unit that has lost this share wavers at each further loss"),
            steady_on: c.whole(House, "steady_on", 9, 0..=30, "2d6 plus morale must reach this to pass a wavering test"),
            rout_margin: c.whole(House, "rout_margin", 2, 1..=30, "A unit routs if it fails a test, or loses a melee, by this much"),
            loss_penalty: c.whole(House, "loss_penalty", 10, 0..=100, "A unit's morale falls by this times the share of its figures that it has lost"),
            general_bonus: bonus(c, "general_bonus", 2, "Added to a wavering test beside the unit's general"),
            shelter_bonus: bonus(c, "shelter_bonus", 1, "Added to a wavering test in square or in cover"),
            panic_mm: cm(c, House, "panic_cm", "8", "A formed unit's rout, or their general's death, shakes friends this near"),
            threat_mm: cm(c, House, "threat_cm", "30", "A unit that nothing has shaken this turn routs only with a formed enemy this near"),
        }
    }
}

pub(crate) struct MeleeRules {
    pub closes_on: i32,
    /// What an attacker adds to its score: infantry, heavy cavalry and light cavalry.
    pub shock: [i32; 3],
    pub column_shock: i32,
    /// What a defender adds to its score, by its formation: against foot, and against horse.
    pub stand: [[i32; 2]; 5],
    pub gunners_stand: i32,
    pub disorder_penalty: i32,
    pub flank_penalty: i32,
    pub weakened_penalty: i32,
    pub ground_bonus: i32,
    pub numbers_bonus: i32,
    /// The melee rolls for each figure, in thousandths: on foot, and on horseback.
    pub rolls: [i32; 2],
    /// What a melee roll needs to take a figure: the winner's, and the loser's.
    pub hits_on: [i32; 2],
    /// How far a beaten unit falls back: on foot, and on horseback.
    pub recoil_mm: [i32; 2],
}

impl MeleeRules {
    #[rustfmt::skip]
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        let stand =
            [("line", [1, 1]), ("column", [1, 3]), ("square", [0, 9]), ("march", [-3, -3]), ("dispersed", [-2, -3])];
        let stand_of = |c: &mut ConstantReader<'_>, [foot, horse]: [i32; 2]| {
            [
                bonus(c, "against_foot", foot, "Added to the melee score of this formation when attacked, unless it is foot against cavalry"),
                bonus(c, "against_horse", horse, "Added to the melee score of foot in this formation against cavalry"),
            ]
        };
        Self {
            closes_on: c.whole(House, "closes_on", 8, 0..=30, "2d6 plus a unit's melee score must reach this for it to enter a melee"),
            shock: [
                bonus(c, "infantry_shock", 1, "Added to the melee score of attacking infantry"),
                bonus(c, "heavy_cavalry_shock", 3, "Added to the melee score of attacking heavy cavalry"),
                bonus(c, "light_cavalry_shock", 2, "Added to the melee score of attacking light cavalry"),
            ],
            column_shock: bonus(c, "column_shock", 1, "Added to the shock of infantry that attacks in column"),
            gunners_stand: bonus(c, "gunners_stand", -2, "Added to the melee score of an unlimbered battery"),
            disorder_penalty: bonus(c, "disorder_penalty", 2, "Taken from the melee score of a wavering defender, or an attacker in open order or march column"),
            flank_penalty: bonus(c, "flank_penalty", 3, "Taken from the melee score of a unit attacked in flank or rear, or caught forming"),
            weakened_penalty: bonus(c, "weakened_penalty", 1, "Taken from the melee score of a weakened unit"),
            ground_bonus: bonus(c, "ground_bonus", 2, "Added to the melee score of a defender in cover or uphill; twice in cover against cavalry"),
            numbers_bonus: bonus(c, "numbers_bonus", 1, "Added to the melee score of a unit with 1.5 times the enemy's rolls, and again with 3 times"),
            rolls: [
                factor(c, "foot_melee_rolls", "0.25", "Rolls to hit in a melee, for each figure on foot"),
                factor(c, "horse_melee_rolls", "0.5", "Rolls to hit in a melee, for each mounted figure"),
            ],
            hits_on: [
                c.whole(House, "winner_hits_on", 4, 1..=8, "A melee winner's d6 takes a figure on this or more"),
                c.whole(House, "loser_hits_on", 6, 1..=8, "A melee loser's d6 takes a figure on this or more"),
            ],
            recoil_mm: [
                cm(c, House, "foot_recoil_cm", "6", "How far beaten infantry falls back, if it does not rout"),
                cm(c, House, "horse_recoil_cm", "20", "How far beaten cavalry falls back, if it does not rout"),
            ],
            stand: c.within("stand", |c| stand.map(|(name, defaults)| c.within(name, |c| stand_of(c, defaults)))),
        }
    }
}
