//! The numbers by which armies and units decide what to do.

use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::House;
use crate::engine::dice::Chance;
use crate::rules::dma::multiplier::Multiplier;

pub(crate) struct TacticRules {
    pub is_concerted: bool,
    pub least_delayed_army: u32,
    pub delay_distance: i32,
    pub charge_lead_steps: u32,
    pub flank_lead_steps: u32,
    pub outshooting_factor: Multiplier,
    pub least_fire: Chance,
    pub standing_distance: u32,
    pub help_distance: i32,
    pub feign_steps: u32,
    pub lure_distance: i32,
    pub lure_chance: Chance,
}

impl TacticRules {
    #[rustfmt::skip]
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        let cells = |c: &mut ConstantReader<'_>, name, default, meaning| c.whole(House, name, default, 0..=1000, meaning);
        Self {
            is_concerted: c.flag(House, "concerted", true, "Whether a side acts as one army, unless its own `concerted` says otherwise"),
            least_delayed_army: c.whole(House, "least_delayed_army", 6, 0..=1_000_000, "The fewest units with which a concerted army draws its plan and its timing by lot") as u32,
            delay_distance: cells(c, "delay_distance", 8, "A concerted army sets off without delay if an enemy is within this many cells"),
            charge_lead_steps: c.whole(House, "charge_lead_steps", 1, 0..=1000, "Fast troops charge when their army's line will strike within this many steps") as u32,
            flank_lead_steps: c.whole(House, "flank_lead_steps", 2, 0..=1000, "Flanking troops set off when their army's line will strike within this many steps") as u32,
            outshooting_factor: c.decimal(House, "outshooting_factor", "1.5", "1"..="100", "An army stands to shoot only while its shots do more than this many times the harm of the enemy's").into(),
            least_fire: c.chance(House, "least_fire", "0.002", "An army stands to shoot only while its shots kill more than this share of the enemy in a step"),
            standing_distance: cells(c, "standing_distance", 3, "A unit leaves its army's ranks to attack an enemy within this many cells") as u32,
            help_distance: cells(c, "help_distance", 6, "Cells within which a defender goes to help a neighbour"),
            feign_steps: cells(c, "feign_steps", 5, "Steps for which a feigned flight lasts, if no other order ends it") as u32,
            lure_distance: cells(c, "lure_distance", 4, "Cells within which a feigned flight may draw a defender after it"),
            lure_chance: c.chance(House, "lure_chance", "0.25", "Chance at each turn that a defender with no leader near chases a feigned flight"),
        }
    }
}
