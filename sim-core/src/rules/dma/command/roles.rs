//! The part that each group plays in a concerted army. All of it is house rules.

use crate::engine::event::SideIndex;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::{Group, Side};

/// An army's pace is the speed of its slowest units: one in this many of those who march and fight.
const PACE_SETTERS: u64 = 4;
/// A group of leaders stays behind the line if it is no more than one in this many of its army.
const STAFF: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArmyRole {
    /// A siege tower, which goes before the line.
    Tower,
    /// Fights hand to hand, at the army's pace.
    Line,
    /// Faster than the army, and rides on a wing.
    Wing,
    /// One of a few leaders, who keep just behind the line.
    Leader,
    Shooter,
    /// Cannot fight at all.
    Train,
}

/// Cells a step at which the side can move without leaving many behind.
pub(crate) fn pace(side: &Side) -> u32 {
    let marches = |group: &&Group| group.keys.stats.is_fighter() && group.keys.stats.speed > 0;
    let mut marchers: Vec<_> =
        side.groups.iter().filter(marches).map(|group| (group.keys.stats.speed, size(group))).collect();
    marchers.sort_unstable();
    let total: u64 = marchers.iter().map(|(_, size)| size).sum();
    let mut slower = 0;
    for (speed, size) in marchers {
        slower += size;
        if slower * PACE_SETTERS >= total {
            return speed;
        }
    }
    0
}

/// The role of each group of the side with this index.
pub(crate) fn roles(sides: &[Side; 2], index: SideIndex) -> Vec<ArmyRole> {
    let side = &sides[index];
    let pace = pace(side);
    let enemies = sides[1 - index].groups.iter().filter(|group| size(group) > 0).map(|group| &group.keys.stats);
    let fastest_enemy = enemies.filter(|stats| stats.melee_attack > 0).map(|stats| stats.speed).max();
    let army: u64 = side.groups.iter().map(size).sum();
    let is_staff = |group: &Group| group.keys.stats.traits.leadership > Some(0) && size(group) * STAFF <= army;
    // Foot who are a little quicker than their shooters are still the line, if nobody slower can form one.
    let could_be_line = |group: &&Group| {
        let stats = &group.keys.stats;
        size(group) > 0 && stats.is_fighter() && !stats.shoots() && !is_staff(group) && stats.speed <= pace + 1
    };
    let slowest = side.groups.iter().filter(could_be_line).map(|group| group.keys.stats.speed).min();
    let line_speed = pace.max(slowest.unwrap_or(0));
    let role = |group: &Group| {
        let stats = &group.keys.stats;
        let algorithm = group.keys.orders.algorithm;
        // Skirmishers who could be caught are safer behind the line.
        let rides_out = algorithm == Algorithm::Skirmish && Some(stats.speed) > fastest_enemy;
        let is_wing = if stats.shoots() { stats.speed > pace && rides_out } else { stats.speed > line_speed };
        if algorithm == Algorithm::SiegeTower {
            ArmyRole::Tower
        } else if is_staff(group) {
            ArmyRole::Leader
        } else if !stats.is_fighter() {
            ArmyRole::Train
        } else if is_wing {
            ArmyRole::Wing
        } else if stats.shoots() {
            ArmyRole::Shooter
        } else {
            ArmyRole::Line
        }
    };
    side.groups.iter().map(role).collect()
}

fn size(group: &Group) -> u64 {
    group.size.most().into()
}
