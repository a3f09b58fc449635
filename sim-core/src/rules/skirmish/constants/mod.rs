//! The numbers of the table, the clock and the ground. Those of gear and wounds are in `melee`.

pub(super) mod campaign;

use self::campaign::CampaignConstants;
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::{House, Reading, Rulebook};
use crate::engine::dice::Chance;
use crate::rules::miniature::{Melee, PRICES};

pub(super) const MOST_FIELD_STEPS: i32 = 60;

pub(crate) struct Constants {
    pub melee: Melee,
    /// The width and the length of the largest field.
    pub largest_field_steps: [i32; 2],
    pub open_sight_mm: i32,
    pub covered_sight_mm: i32,
    pub open_hearing_mm: i32,
    pub covered_hearing_mm: i32,
    pub ambush_sight_mm: i32,
    pub turn_minutes: i32,
    /// Indexed by `Engagement`.
    pub engagement_minutes: [i32; 4],
    pub long_battle_soldiers: u32,
    pub most_raiders: u32,
    pub forest_pace: Chance,
    pub ford_pace: Chance,
    pub gentle_hill_mm: i32,
    pub gentle_hill_cavalry_pace: Chance,
    pub steep_hill_mm: i32,
    pub run_up_mm: i32,
    pub charge_mm: i32,
    pub wounded_move_mm: i32,
    pub crawl_mm: i32,
    /// Figures stand no closer than this, centre to centre.
    pub base_mm: i32,
    /// Figures this close can fight, and ranks are drawn up this far apart.
    pub reach_mm: i32,
    pub cover_factor: Chance,
    pub breach_chance: Chance,
    pub gate_hits: u32,
    pub wall_hits: u32,
    pub sniper_targets: usize,
    pub stalemate_steps: u32,
    pub concerted: bool,
    pub backing_pace: Chance,
    pub defend_mm: i32,
    pub lure_chance: Chance,
    pub campaign: CampaignConstants,
}

impl Constants {
    #[rustfmt::skip]
    pub fn read(c: &mut ConstantReader<'_>) -> Self {
        let melee = Melee::read(c);
        let m = melee.measures;
        let base_mm = 10 * c.whole(House, "base_cm", 4, 1..=20, "Width of a figure's base");
        // The rulebook's price is listed, but nothing uses it: a cart fights only with its animals.
        c.decimal(Rulebook, "cart_price", "1", PRICES, "Coins for a cart without its animals");
        let minutes = 1..=1_000_000;
        Self {
            base_mm,
            reach_mm: base_mm + 10 * c.whole(House, "reach_cm", 1, 1..=20, "Gap between two bases across which figures fight"),
            largest_field_steps: [
                c.whole(Rulebook, "field_width_steps", 10, 1..=MOST_FIELD_STEPS, "Width of the largest field"),
                c.whole(Rulebook, "field_length_steps", 14, 1..=MOST_FIELD_STEPS, "Length of the largest field"),
            ],
            open_sight_mm: m.read_steps(c, Rulebook, "open_sight", "6", "How far a figure sees in the open"),
            covered_sight_mm: m.read_steps(c, Rulebook, "covered_sight", "3", "How far a figure sees in town or forest"),
            open_hearing_mm: m.read_steps(c, Rulebook, "open_hearing", "4", "How far a figure hears in the open"),
            covered_hearing_mm: m.read_steps(c, House, "covered_hearing", "2", "How far a figure hears among houses or trees"),
            ambush_sight_mm: m.read_steps(c, House, "ambush_sight", "1", "How far off an ambush among houses or trees is seen"),
            turn_minutes: c.whole(Reading, "turn_minutes", 30, minutes.clone(), "How long a turn lasts on the clock; the rulebook allows 30 or 45"),
            engagement_minutes: [
                c.whole(Rulebook, "battle_minutes", 180, minutes.clone(), "How long a `battle` lasts"),
                c.whole(Rulebook, "long_battle_minutes", 300, minutes.clone(), "How long a `long_battle` lasts"),
                c.whole(Rulebook, "siege_minutes", 240, minutes.clone(), "How long a `siege` lasts"),
                c.whole(Rulebook, "raid_minutes", 90, minutes, "How long a `raid` lasts"),
            ],
            long_battle_soldiers: c.whole(Rulebook, "long_battle_soldiers", 100, 0..=10_000, "A long battle needs a side of more than this many soldiers") as u32,
            most_raiders: c.whole(Rulebook, "most_raiders", 15, 1..=10_000, "The most men that the raiders may have") as u32,
            forest_pace: c.chance(House, "forest_pace", "0.5", "Share of its move that a figure makes in forest"),
            ford_pace: c.chance(House, "ford_pace", "0.5", "Share of its move that a figure makes in a ford or over rubble"),
            gentle_hill_mm: m.read_steps(c, Rulebook, "gentle_hill", "1", "How far infantry climbs a gentle hill in a turn"),
            gentle_hill_cavalry_pace: c.chance(Rulebook, "gentle_hill_cavalry_pace", "0.5", "Share of its move that cavalry makes on a gentle hill"),
            steep_hill_mm: m.read(c, Rulebook, "steep_hill", ("0", 1), "How far infantry climbs a steep hill in a turn"),
            run_up_mm: m.read(c, Rulebook, "run_up", ("1", 1), "How far an animal moves in a turn that it starts from a stand"),
            charge_mm: m.read_steps(c, House, "charge", "1", "The shortest ride that makes an attack a charge"),
            wounded_move_mm: m.read_steps(c, Rulebook, "wounded_move", "1", "How far a lightly wounded figure moves in a turn at most"),
            crawl_mm: m.read(c, Rulebook, "crawl", ("0", 1), "How far a heavily wounded man crawls in a turn"),
            cover_factor: c.chance(House, "cover_factor", "0.5", "What is left of a shot's chance at a target among trees or houses, or behind a wall"),
            breach_chance: c.chance(House, "breach_chance", "0.75", "Chance that a ram or a catapult hits a gate or a wall in a turn"),
            gate_hits: c.whole(House, "gate_hits", 2, 1..=1000, "Hits that break a gate") as u32,
            wall_hits: c.whole(House, "wall_hits", 4, 1..=1000, "Hits in one place that breach a wall") as u32,
            sniper_targets: c.whole(Rulebook, "sniper_targets", 3, 1..=100, "Targets hit in one battle that make a sniper") as usize,
            stalemate_steps: c.whole(House, "stalemate_steps", 20, 2..=1_000_000, "Turns in a row with no attack, approach or wait that make a stalemate") as u32,
            concerted: c.flag(House, "concerted", true, "Whether a side deploys and advances as one, unless it has a `concerted` of its own"),
            backing_pace: c.chance(House, "backing_pace", "0.25", "Share of his move by which a rider can give ground and still shoot"),
            defend_mm: m.read_steps(c, House, "defend", "1.5", "How far from his post a defender goes to help a neighbour"),
            lure_chance: c.chance(House, "lure_chance", "0.5", "Chance that a defending group follows a feigned flight"),
            campaign: CampaignConstants::read(c),
            melee,
        }
    }
}
