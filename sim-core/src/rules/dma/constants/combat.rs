//! The numbers that edition 2 adds: for moving and striking, for morale, and for the pursuit.

use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::House;
use crate::engine::dice::Chance;
use crate::rules::dma::chances::Factor;

pub(crate) struct Combat {
    pub move_and_strike: bool,
    pub units_face: bool,
    pub late_troops_count: bool,
    pub forest_is_wood: bool,
    pub side_factor: Factor,
    pub rear_factor: Factor,
    pub wavering_factor: Factor,
    pub cover_factor: Factor,
    pub stakes_factor: Factor,
    pub staked_target_factor: Factor,
    pub stakes_chance: Chance,
    pub slow_cost: i32,
}

impl Combat {
    #[rustfmt::skip]
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        let factor = |c: &mut ConstantReader<'_>, name, default, meaning| c.decimal(House, name, default, "0"..="100", meaning).into();
        Self {
            move_and_strike: c.flag(House, "move_and_strike", true, "Whether a move may end in an attack"),
            units_face: c.flag(House, "units_face", true, "Whether a unit has a front, sides and a rear"),
            late_troops_count: c.flag(House, "late_troops_count", false, "Whether troops who have not arrived keep their side in the battle"),
            forest_is_wood: c.flag(House, "forest_is_wood", true, "Whether a field in forest is all wood"),
            side_factor: factor(c, "side_factor", "1.5", "Multiplies the attack of a blow on a unit's side"),
            rear_factor: factor(c, "rear_factor", "2", "Multiplies the attack of a blow on a unit's rear"),
            wavering_factor: factor(c, "wavering_factor", "0.5", "Multiplies the attack of a wavering unit"),
            cover_factor: factor(c, "wood_cover_factor", "0.5", "Multiplies the attack of a shot into a wood"),
            stakes_factor: factor(c, "stakes_factor", "0.1", "Multiplies the attack of a mounted unit's blow from stakes or into them"),
            staked_target_factor: factor(c, "staked_target_factor", "2", "Multiplies any attack on a mounted unit that is among stakes"),
            stakes_chance: c.chance(House, "stakes_chance", "0.75", "Chance that a mounted unit takes a hit when it enters stakes"),
            slow_cost: c.whole(House, "slow_cost", 2, 1..=10, "Cells of a move that it takes to enter wood or rough going"),
        }
    }
}

/// Shocks and steadiness are in points of strain.
pub(crate) struct MoraleRules {
    pub weight: i32,
    pub die: u64,
    pub recovery: u16,
    pub shock_radius: i32,
    pub hit_shock: u16,
    pub loss_shock: u16,
    pub flank_shock: u16,
    pub charge_shock: u16,
    pub shot_shock: u16,
    pub rout_shock: u16,
    pub leader_shock: u16,
    pub loss_relief: u16,
    pub rout_relief: u16,
    pub support: i32,
    pub most_supporters: i32,
    pub good_ground: i32,
    pub leader: i32,
    pub numbers: i32,
    pub most_for_numbers: i32,
    pub army_loss: i32,
    pub enemy_loss: i32,
    pub hunger: i32,
    pub surprise: i32,
    pub surprise_steps: u32,
    pub rally_distance: i32,
    pub rally_die: u64,
    pub rout_share: Chance,
}

impl MoraleRules {
    #[rustfmt::skip]
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        let points = |c: &mut ConstantReader<'_>, name, default, meaning| c.whole(House, name, default, 0..=1000, meaning);
        Self {
            weight: points(c, "morale_weight", 2, "Steadiness for each point of morale"),
            die: c.whole(House, "morale_die", 8, 1..=1000, "Strain above its steadiness at which a unit is sure to get worse") as u64,
            recovery: points(c, "strain_recovery", 1, "Strain that a unit sheds at a turn if nothing has shaken it since its last") as u16,
            shock_radius: c.whole(House, "shock_radius", 2, 0..=100, "Cells within which a loss or a rout shakes friends"),
            hit_shock: points(c, "hit_shock", 3, "Strain from being hit") as u16,
            loss_shock: points(c, "loss_shock", 6, "Strain from a friend's loss nearby") as u16,
            flank_shock: points(c, "flank_shock", 3, "Strain from a blow on the side or the rear") as u16,
            charge_shock: points(c, "charge_shock", 6, "Strain from a charge") as u16,
            shot_shock: points(c, "shot_shock", 1, "Strain from shots that it cannot answer, once between two of its turns") as u16,
            rout_shock: points(c, "rout_shock", 8, "Strain from a friend's rout nearby") as u16,
            leader_shock: points(c, "leader_shock", 12, "Strain on the whole army from a leader's fall, divided by the number of its leaders") as u16,
            loss_relief: points(c, "loss_relief", 3, "Strain shed at an enemy's loss nearby") as u16,
            rout_relief: points(c, "rout_relief", 4, "Strain shed at an enemy's rout nearby") as u16,
            support: points(c, "support_steadiness", 1, "Steadiness for each adjacent friend who is not routing"),
            most_supporters: c.whole(House, "most_supporters", 4, 0..=8, "The most friends who count for that"),
            good_ground: points(c, "ground_steadiness", 3, "Steadiness in a wood, among stakes, or above its latest attacker"),
            leader: points(c, "leader_steadiness", 8, "Steadiness near a leader; it is also added to morale in a rally"),
            numbers: points(c, "numbers_steadiness", 20, "Steadiness is changed by this times the armies' difference in numbers over their sum"),
            most_for_numbers: points(c, "most_numbers_steadiness", 3, "The most that numbers add or take away"),
            army_loss: points(c, "army_loss_steadiness", 60, "Steadiness is lowered by this times the share of its army that is lost or has run"),
            enemy_loss: points(c, "enemy_loss_steadiness", 20, "Steadiness is raised by this times the share of the enemy that is lost or has run"),
            hunger: points(c, "hunger_steadiness", 4, "Steadiness lost by a unit that went unfed"),
            surprise: points(c, "surprise_steadiness", 12, "Steadiness lost by a surprised unit"),
            surprise_steps: points(c, "surprise_steps", 10, "Steps from the battle's first attack for which surprise lasts") as u32,
            rally_distance: points(c, "rally_distance", 3, "A unit cannot rally with an enemy within so many cells"),
            rally_die: c.whole(House, "rally_die", 40, 1..=1000, "A routing unit rallies with a chance of its morale in so many") as u64,
            rout_share: c.chance(House, "rout_share", "0.25", "The share of its living fighters whose flight breaks an army"),
        }
    }
}

pub(crate) struct PursuitRules {
    pub flight_bonus: i32,
    pub steps: u32,
    pub blow_fatigue: u32,
    pub least_steps: u32,
    /// The least and the most.
    pub hit_chances: [Chance; 2],
    pub shot_factor: Chance,
    pub prisoner_chance: Chance,
    pub cut_off_chance: Chance,
    pub far_blows: i64,
}

impl PursuitRules {
    #[rustfmt::skip]
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            flight_bonus: c.whole(House, "flight_bonus", 0, 0..=100, "Added to the speed of a routing unit"),
            steps: c.whole(House, "pursuit_steps", 10, 0..=1000, "Steps for which a fresh unit pursues") as u32,
            blow_fatigue: c.whole(House, "blow_fatigue", 1, 0..=1000, "Steps fewer for each blow that it has struck") as u32,
            least_steps: c.whole(House, "least_pursuit_steps", 3, 0..=1000, "Steps for which even the most tired unit pursues") as u32,
            hit_chances: [
                c.chance(House, "least_pursuit_chance", "0.05", "Chance that a blow kills or takes one who runs, in the slackest pursuit"),
                c.chance(House, "most_pursuit_chance", "0.45", "The same in the keenest pursuit"),
            ],
            shot_factor: c.chance(House, "pursuit_shot_factor", "0.5", "Multiplies that chance for a shot"),
            prisoner_chance: c.chance(House, "prisoner_chance", "0.25", "Chance that such a unit is taken, not killed"),
            cut_off_chance: c.chance(House, "cut_off_chance", "0.5", "Chance that a routing unit with no way home is taken when the pursuit ends"),
            far_blows: c.whole(House, "far_pursuit_blows", 3, 0..=1000, "Blows that a fresh unit strikes beyond the field, at runners who are slower").into(),
        }
    }
}
