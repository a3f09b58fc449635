//! The numbers by which armies decide what to do in edition 2.

use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::House;
use crate::engine::dice::Chance;
use crate::rules::dma::chances::Factor;

pub(crate) struct Tactics {
    pub is_concerted: bool,
    pub groups_make_room: bool,
    pub tells_orders: bool,
    pub least_delayed_army: u32,
    pub delay_distance: i32,
    pub charge_lead_steps: u32,
    pub flank_lead_steps: u32,
    pub soft_target_factor: Factor,
    pub outshooting_factor: Factor,
    pub least_fire: Chance,
    pub standing_distance: u32,
    pub help_distance: i32,
    pub feign_steps: u32,
    pub lure_distance: i32,
    pub lure_chance: Chance,
}

impl Tactics {
    #[rustfmt::skip]
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        let cells = |c: &mut ConstantReader<'_>, name, default, meaning| c.whole(House, name, default, 0..=1000, meaning);
        Self {
            is_concerted: c.flag(House, "concerted", true, "Whether a side acts as one army, unless it says otherwise"),
            groups_make_room: c.flag(House, "groups_make_room", true, "Whether units whose cells are taken stand nearby, in place of an error"),
            tells_orders: c.flag(House, "tells_orders", true, "Whether a replay gives each unit's group and each group's order"),
            least_delayed_army: c.whole(House, "least_delayed_army", 6, 0..=1_000_000, "An army of so many fighters or more loses a part of its first move, by lot") as u32,
            delay_distance: cells(c, "delay_distance", 8, "It does not with an enemy within so many cells"),
            charge_lead_steps: c.whole(House, "charge_lead_steps", 1, 0..=1000, "Fast troops go in when their line will strike within so many steps") as u32,
            flank_lead_steps: c.whole(House, "flank_lead_steps", 2, 0..=1000, "Troops who flank set off when their line will strike within so many steps") as u32,
            soft_target_factor: c.decimal(House, "soft_target_factor", "2", "1"..="100", "Shooters prefer enemies who take at most so many times the shots of the easiest to kill").into(),
            outshooting_factor: c.decimal(House, "outshooting_factor", "1.5", "1"..="100", "An army stands while its shots do so many times the harm of the enemy's").into(),
            least_fire: c.chance(House, "least_fire", "0.002", "It does not stand for shots that kill less than this share of the enemy in a step"),
            standing_distance: cells(c, "standing_distance", 3, "Nor does a unit with an enemy within so many cells") as u32,
            help_distance: cells(c, "help_distance", 6, "Cells within which a defender goes to help a neighbour"),
            feign_steps: cells(c, "feign_steps", 5, "Steps for which a feigned flight lasts, if no other order ends it") as u32,
            lure_distance: cells(c, "lure_distance", 4, "Cells within which a feigned flight may draw a defender after it"),
            lure_chance: c.chance(House, "lure_chance", "0.25", "Chance at each turn that it does, unless a leader is near him"),
        }
    }
}
