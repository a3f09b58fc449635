//! The numbers of fighting: what changes a chance to hit, morale, and the pursuit.

use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::House;
use crate::engine::dice::Chance;
use crate::rules::dma::multiplier::Multiplier;

pub(crate) struct CombatRules {
    pub move_and_strike: bool,
    pub side_factor: Multiplier,
    pub rear_factor: Multiplier,
    pub wavering_factor: Multiplier,
    pub cover_factor: Multiplier,
    pub stakes_factor: Multiplier,
    pub staked_target_factor: Multiplier,
    pub stakes_chance: Chance,
    pub slow_cost: i32,
}

impl CombatRules {
    #[rustfmt::skip]
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        let factor = |c: &mut ConstantReader<'_>, name, default, meaning| c.decimal(House, name, default, "0"..="100", meaning).into();
        Self {
            move_and_strike: c.flag(House, "move_and_strike", true, "Whether a unit may attack in the turn in which it moves"),
            side_factor: factor(c, "side_factor", "1.5", "Multiplies the attack of a blow on a unit's side"),
            rear_factor: factor(c, "rear_factor", "2", "Multiplies the attack of a blow on a unit's rear"),
            wavering_factor: factor(c, "wavering_factor", "0.5", "Multiplies the attack of a wavering unit"),
            cover_factor: factor(c, "wood_cover_factor", "0.5", "Multiplies the attack of a shot into a wood"),
            stakes_factor: factor(c, "stakes_factor", "0.1", "Multiplies the attack of a mounted unit's blow from stakes or into them"),
            staked_target_factor: factor(c, "staked_target_factor", "2", "Multiplies any attack on a mounted unit that is among stakes"),
            stakes_chance: c.chance(House, "stakes_chance", "0.75", "Chance that a mounted unit takes a hit when it enters stakes"),
            slow_cost: c.whole(House, "slow_cost", 2, 1..=10, "Cells of a unit's move that it takes to enter wood or rough going"),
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
            weight: points(c, "morale_weight", 2, "Steadiness that a unit has for each point of its morale"),
            die: c.whole(House, "morale_die", 8, 1..=1000, "Excess of strain over steadiness at which a unit is sure to waver or rout; with less, the chance is in proportion") as u64,
            recovery: points(c, "strain_recovery", 1, "Strain that a unit sheds at its turn if nothing has shaken it since its last") as u16,
            shock_radius: c.whole(House, "shock_radius", 2, 0..=100, "Cells within which a unit's loss or rout shakes its friends and heartens its enemies"),
            hit_shock: points(c, "hit_shock", 3, "Strain that a unit gains when it is hit") as u16,
            loss_shock: points(c, "loss_shock", 6, "Strain that a unit gains when a friend is lost nearby") as u16,
            flank_shock: points(c, "flank_shock", 3, "Strain that a unit gains from a blow on its side or rear, hit or miss") as u16,
            charge_shock: points(c, "charge_shock", 6, "Strain that a unit gains when it is charged, hit or miss") as u16,
            shot_shock: points(c, "shot_shock", 1, "Strain that a unit gains from shots that it cannot answer, once between two of its turns") as u16,
            rout_shock: points(c, "rout_shock", 8, "Strain that a unit gains when a friend routs nearby") as u16,
            leader_shock: points(c, "leader_shock", 12, "Strain that every unit gains when a leader of its army falls, divided by the number of leaders") as u16,
            loss_relief: points(c, "loss_relief", 3, "Strain that a unit sheds when an enemy is lost nearby") as u16,
            rout_relief: points(c, "rout_relief", 4, "Strain that a unit sheds when an enemy routs nearby") as u16,
            support: points(c, "support_steadiness", 1, "Steadiness that a unit gains for each adjacent friend who is not routing"),
            most_supporters: c.whole(House, "most_supporters", 4, 0..=8, "The most adjacent friends who add to a unit's steadiness"),
            good_ground: points(c, "ground_steadiness", 3, "Steadiness that a unit gains in a wood, among stakes, or above its latest attacker"),
            leader: points(c, "leader_steadiness", 8, "Steadiness that a unit gains near a leader; also added to its morale when it tries to rally"),
            numbers: points(c, "numbers_steadiness", 20, "A unit's steadiness changes by this times the armies' difference in numbers over their sum"),
            most_for_numbers: points(c, "most_numbers_steadiness", 3, "The most steadiness that a unit gains or loses by the armies' difference in numbers"),
            army_loss: points(c, "army_loss_steadiness", 60, "A unit's steadiness falls by this times the share of its army that is lost or has run"),
            enemy_loss: points(c, "enemy_loss_steadiness", 20, "A unit's steadiness rises by this times the share of the enemy that is lost or has run"),
            hunger: points(c, "hunger_steadiness", 4, "Steadiness lost by a unit that went unfed on the last day of its march"),
            surprise: points(c, "surprise_steadiness", 12, "Steadiness lost by a surprised unit"),
            surprise_steps: points(c, "surprise_steps", 10, "Steps from the battle's first attack for which surprise lasts") as u32,
            rally_distance: points(c, "rally_distance", 3, "A routing unit cannot rally while an enemy is within this many cells"),
            rally_die: c.whole(House, "rally_die", 40, 1..=1000, "A routing unit's chance to rally at a turn is its morale divided by this") as u64,
            rout_share: c.chance(House, "rout_share", "0.25", "An army breaks when this share of its living fighters is routing or has fled"),
        }
    }
}

pub(crate) struct PursuitRules {
    pub flight_bonus: i32,
    pub steps: u32,
    pub blow_fatigue: u32,
    pub least_steps: u32,
    /// The bounds between which each battle draws the chance that a blow lands on a runner.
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
            flight_bonus: c.whole(House, "flight_bonus", 0, 0..=100, "Cells a step added to the speed of a routing unit"),
            steps: c.whole(House, "pursuit_steps", 10, 0..=1000, "Steps for which a unit that has struck no blow pursues a broken army") as u32,
            blow_fatigue: c.whole(House, "blow_fatigue", 1, 0..=1000, "Steps of pursuit that a unit loses for each blow that it has struck") as u32,
            least_steps: c.whole(House, "least_pursuit_steps", 3, 0..=1000, "Steps for which even the most tired unit pursues") as u32,
            hit_chances: [
                c.chance(House, "least_pursuit_chance", "0.05", "Chance that a blow kills or takes a runner, in the slackest pursuit that a battle can draw"),
                c.chance(House, "most_pursuit_chance", "0.45", "Chance that a blow kills or takes a runner, in the keenest pursuit that a battle can draw"),
            ],
            shot_factor: c.chance(House, "pursuit_shot_factor", "0.5", "A shot's chance to kill a runner in a pursuit, as a multiple of a blow's"),
            prisoner_chance: c.chance(House, "prisoner_chance", "0.25", "Chance that a runner who is caught in a pursuit is taken prisoner, not killed"),
            cut_off_chance: c.chance(House, "cut_off_chance", "0.5", "Chance that a routing unit with no way home is taken when the pursuit ends"),
            far_blows: c.whole(House, "far_pursuit_blows", 3, 0..=1000, "Blows that a fresh pursuer strikes beyond the field, at runners who are slower").into(),
        }
    }
}
