//! How a group behaves where its orders leave that open: on the march, and when its ammunition is gone.

use super::roles::ArmyRole;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::{Group, Side};
use crate::scenario::plan::GroupId;

/// Where a unit keeps, with regard to its army's line, until the armies meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Station {
    /// It goes at its own speed.
    Free,
    /// It sets the pace.
    Line,
    Beside,
    Behind,
}

/// The station of a group in a concerted army, whose groups have these `roles`. Only those who set off together keep
/// together: a group that moves before the line does has been sent ahead.
pub(crate) fn station(sides: &[Side; 2], roles: &[ArmyRole], id: GroupId, stats: &Stats) -> Station {
    let groups = &sides[id.side].groups;
    let marching =
        |role: ArmyRole| groups.iter().zip(roles).filter(move |(group, own)| **own == role && marches(group));
    let first_wait = |role: ArmyRole| marching(role).map(|(group, _)| group.keys.wait).min();
    let pace_setters = if first_wait(ArmyRole::Line).is_some() { ArmyRole::Line } else { ArmyRole::Shooter };
    let has_others =
        first_wait(ArmyRole::Wing).or(first_wait(ArmyRole::Leader)).is_some() || has_shooters(&sides[id.side]);
    let is_with_line = first_wait(pace_setters).is_some_and(|wait| wait <= groups[id.group].keys.wait);
    // Skirmishers who can be neither caught nor shot at lose nothing by going ahead.
    let harasses = roles[id.group] == ArmyRole::Wing && stats.shoots() && !has_shooters(&sides[1 - id.side]);
    match roles[id.group] {
        _ if !marches(&groups[id.group]) || !has_others || !is_with_line || harasses => Station::Free,
        role if role == pace_setters => Station::Line,
        ArmyRole::Wing => Station::Beside,
        _ => Station::Behind,
    }
}

fn marches(group: &Group) -> bool {
    let goes_alone = matches!(group.keys.orders.algorithm, Algorithm::Hold | Algorithm::Defend | Algorithm::SiegeTower);
    !goes_alone && group.keys.stats.speed > 0 && group.keys.arrival.is_none() && group.size.most() > 0
}

pub(crate) fn has_shooters(side: &Side) -> bool {
    side.groups.iter().any(|group| group.keys.stats.shoots())
}

/// With nothing left to shoot, a skirmisher who can strike closes in, and a unit that cannot strike attacks no more.
pub(crate) fn algorithm_when_spent(algorithm: Algorithm, stats: &Stats) -> Algorithm {
    match (algorithm, stats.melee_attack) {
        (Algorithm::Skirmish, 1..) => Algorithm::Advance,
        (Algorithm::Advance | Algorithm::Flank | Algorithm::Hunt, 0) => Algorithm::Hold,
        _ => algorithm,
    }
}
