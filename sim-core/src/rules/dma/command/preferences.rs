//! What troops would rather do where their orders leave it open.

use super::commands::Command;
use crate::rules::dma::constants::Constants;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::keys::{Algorithm, GroupKeys};
use crate::rules::dma::mechanics::damage::Encounters;
use crate::rules::dma::mechanics::estimates::{of_shot, of_shot_from};
use crate::rules::dma::rating::POINT;
use crate::rules::dma::{Group, Side};

/// In hundredths of the best.
const NEARLY_AS_GOOD: u64 = 85;

/// Whether troops belong on the wings: those who are mounted, and those who are to go round the enemy.
pub(super) fn is_rider(keys: &GroupKeys) -> bool {
    keys.stats.is_mounted || keys.orders.algorithm == Algorithm::Flank
}

pub(super) fn skirmishes(group: &Group) -> bool {
    group.keys.orders.algorithm == Algorithm::Skirmish
}

/// While there are others to fight, nobody chases skirmishers who are faster.
pub(crate) fn can_catch(stats: &Stats, enemy: &Group) -> bool {
    !skirmishes(enemy) || enemy.keys.stats.speed <= stats.speed
}

/// The kinds that a unit does not shoot at: any that it cannot hurt, and any that does not fight and that all its
/// ammunition would not destroy.
pub(crate) fn ignored_kinds(
    (shooter, kind): (&Stats, usize),
    enemies: &[Command],
    sides: &[Side; 2],
    encounters: &Encounters,
    constants: &Constants,
) -> Vec<usize> {
    let is_ignored = |enemy: &&Command| {
        let theirs = &enemy.first(sides).keys.stats;
        let kills = of_shot([shooter, theirs], encounters.get(kind, enemy.kind), constants);
        let is_too_stout = shooter.traits.ammunition.is_some_and(|shots| u64::from(shots) * kills < POINT);
        (kills == 0 && theirs.kit.is_none()) || (is_too_stout && !theirs.is_fighter())
    };
    enemies.iter().filter(|_| shooter.shoots()).filter(is_ignored).map(|enemy| enemy.kind).collect()
}

/// The farthest from which a shooter's shots do nearly as much to the `enemies` as from anywhere.
pub(crate) fn good_range(
    (shooter, kind): (&Stats, usize),
    enemies: &[Command],
    sides: &[Side; 2],
    encounters: &Encounters,
    constants: &Constants,
) -> u32 {
    let harm = |cells| -> u64 {
        let to = |enemy: &Command| {
            of_shot_from(cells, [shooter, &enemy.first(sides).keys.stats], encounters.get(kind, enemy.kind), constants)
        };
        enemies.iter().map(|enemy| to(enemy) * enemy.size).sum()
    };
    let harms: Vec<_> = (shooter.shortest_shot()..=shooter.range).map(|cells| (cells, harm(cells))).collect();
    let best = harms.iter().map(|&(_, harm)| harm).max().unwrap_or(0);
    harms.iter().rfind(|&&(_, harm)| 100 * harm >= NEARLY_AS_GOOD * best).map_or(shooter.range, |&(cells, _)| cells)
}

/// With nothing left to shoot, a skirmisher who can strike closes in, and a unit that cannot strike attacks no more.
pub(crate) fn algorithm_when_spent(algorithm: Algorithm, stats: &Stats) -> Algorithm {
    match (algorithm, stats.is_armed) {
        (Algorithm::Skirmish, true) => Algorithm::Advance,
        (Algorithm::Advance | Algorithm::Flank | Algorithm::Hunt, false) => Algorithm::Hold,
        _ => algorithm,
    }
}
