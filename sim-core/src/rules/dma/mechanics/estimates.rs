//! The rough figures by which an army ranks troops and judges its shooting. No attack is resolved by them.

use super::contest::{Contest, hits_to_kill};
use super::pairing::Pairing;
use crate::engine::event::Attack;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::rating::POINT;

/// The shots that it takes on average to kill the target, in millionths, on level ground and as if `attack_weight`
/// equalled `defence_weight`. `None` if the target cannot be hurt, or is no threat.
pub(crate) fn shots_to_kill(shooter: &Stats, target: &Stats) -> Option<u64> {
    let contest = Contest::tagged([shooter, target], Pairing::between(shooter, target), Attack::Shot);
    let [attack, defence, hits] =
        [contest.attack, contest.defence, hits_to_kill(shooter, target).into()].map(u128::from);
    let shots = (u128::from(POINT) * hits * (attack + defence)).checked_div(attack)?;
    target.is_fighter().then(|| u64::try_from(shots).unwrap_or(u64::MAX))
}

/// A unit's blow times the blows of its own kind that it outlasts, in no unit of measure. Traits are left out.
pub(crate) fn melee_strength(stats: &Stats) -> u128 {
    let staying_power = u128::from(stats.defence + stats.melee_attack) * u128::from(stats.hits);
    u128::from(stats.melee_attack) * staying_power
}

/// The share of the target that an attack with this chance to hit kills on average, in millionths.
pub(crate) fn expected_kills(attacker: &Stats, target: &Stats, (wins, total): (u64, u64)) -> u64 {
    let chance = u128::from(POINT) * u128::from(wins) / u128::from(total.max(1));
    chance as u64 * u64::from(attacker.damage().min(target.hits)) / u64::from(target.hits)
}
