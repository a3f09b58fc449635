//! Which enemies the troops of a concerted army would rather attack. All of it is house rules.

use crate::rules::dma::Group;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::mechanics::estimates::shots_to_kill;
use crate::rules::dma::mechanics::pairing::Pairing;
use crate::rules::dma::multiplier::Multiplier;

/// While there are others to fight, nobody chases skirmishers who are faster, or rides at those who brace against him.
pub(crate) fn is_worth_going_for(stats: &Stats, enemy: &Group) -> bool {
    let theirs = &enemy.keys.stats;
    let gets_away = enemy.keys.orders.algorithm == Algorithm::Skirmish && theirs.speed > stats.speed;
    !gets_away && !Pairing::between(stats, theirs).is_braced
}

/// The enemy groups that take at most `factor` times the shots of the easiest to kill. `None` if all or none do.
pub(crate) fn soft_targets(shooter: &Stats, enemies: &[Group], factor: Multiplier) -> Option<Vec<usize>> {
    let present = enemies.iter().enumerate().filter(|(_, group)| group.size.most() > 0);
    let shots: Vec<_> = present.map(|(index, group)| (index, shots_to_kill(shooter, &group.keys.stats))).collect();
    let most = factor.of(shots.iter().filter_map(|&(_, shots)| shots).min()?);
    let soft = shots.iter().filter(|(_, shots)| shots.is_some_and(|shots| shots <= most));
    Some(soft.map(|&(index, _)| index).collect::<Vec<_>>()).filter(|soft| soft.len() < shots.len())
}
