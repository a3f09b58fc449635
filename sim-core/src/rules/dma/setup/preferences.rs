//! Which enemies the troops of a concerted army would rather attack. All of it is house rules.

use super::keys::Algorithm;
use super::matchups::Matchup;
use super::stats::Stats;
use crate::rules::dma::Group;
use crate::rules::dma::chances::{Factor, POINT};

/// While there are others to fight, nobody chases skirmishers who are faster, or rides at those who brace against him.
pub(super) fn is_worth_going_for(stats: &Stats, enemy: &Group) -> bool {
    let theirs = &enemy.keys.stats;
    let gets_away = enemy.keys.orders.algorithm == Algorithm::Skirmish && theirs.speed > stats.speed;
    !gets_away && !Matchup::between(stats, theirs).is_braced
}

/// The groups that take at most `factor` times the shots of the easiest. `None` if there is nothing to choose between.
pub(super) fn soft_targets(shooter: &Stats, enemies: &[Group], factor: Factor) -> Option<Vec<usize>> {
    let present = enemies.iter().enumerate().filter(|(_, group)| group.size.most() > 0);
    let shots: Vec<_> = present.map(|(index, group)| (index, shots_to_kill(shooter, &group.keys.stats))).collect();
    let most = factor.of(shots.iter().filter_map(|&(_, shots)| shots).min()?);
    let soft = shots.iter().filter(|(_, shots)| shots.is_some_and(|shots| shots <= most));
    Some(soft.map(|&(index, _)| index).collect::<Vec<_>>()).filter(|soft| soft.len() < shots.len())
}

/// In millionths, on level ground. `None` if the target cannot be hurt, or is no threat.
fn shots_to_kill(shooter: &Stats, target: &Stats) -> Option<u64> {
    let matchup = Matchup::between(shooter, target);
    let attack = u128::from(matchup.attack.of(shooter.attack));
    let defence = u128::from(matchup.defence_against_shot.of(target.defence));
    let hits = u128::from(target.hits.div_ceil(shooter.traits.damage.unwrap_or(1)));
    let shots = (u128::from(POINT) * hits * (attack + defence)).checked_div(attack)?;
    target.is_fighter().then(|| u64::try_from(shots).unwrap_or(u64::MAX))
}
