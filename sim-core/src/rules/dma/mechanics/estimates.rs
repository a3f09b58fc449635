//! The harm that one unit can expect to do to another. Armies judge by it; no attack is resolved by it.

use super::contest::{Contest, hits_to_kill};
use super::missile::miniature_shot;
use super::pairing::Pairing;
use crate::engine::dice::Chance;
use crate::engine::event::Attack;
use crate::rules::dma::constants::Constants;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::multiplier::Multiplier;
use crate::rules::dma::rating::POINT;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::kit::FULLY_EXPOSED;
use crate::rules::miniature::strike::Aspect;

/// A melee is taken to last so many turns, of which the first may be a charge or be braced against.
const MELEE_TURNS: u64 = 4;
/// A shooter is taken to have so many turns with a target, unless its ammunition runs out first.
const SHOOTING_TURNS: u64 = 16;

/// The share of a target that a unit destroys in a turn on average, in millionths, on level and open ground.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Harm {
    pub blows: u64,
    pub shots: u64,
}

impl Harm {
    /// `pairings` are those of the attacker's attack, and of the target's attack on it.
    pub fn between(pair: [&Stats; 2], pairings: [Pairing; 2], constants: &Constants) -> Self {
        let [attacker, _] = pair;
        let strikes = u64::from(attacker.strikes());
        let shots = if attacker.shoots() { of_shot(pair, pairings[0], constants) } else { 0 };
        let turns_a_shot = u64::from(attacker.traits.reload.unwrap_or(0)) + 1;
        let fired = (SHOOTING_TURNS * strikes).div_ceil(turns_a_shot);
        let fired = attacker.traits.ammunition.map_or(fired, |ammunition| fired.min(ammunition.into()));
        // A splash is taken to catch one more enemy for each cell of its radius, on either side.
        let caught = 1 + 2 * u64::from(attacker.traits.splash.unwrap_or(0));
        Self { blows: of_blows(pair, pairings, constants), shots: (shots * caught * fired).div_ceil(SHOOTING_TURNS) }
    }
}

fn of_blows(pair: [&Stats; 2], [pairing, answer]: [Pairing; 2], constants: &Constants) -> u64 {
    let [attacker, target] = pair;
    if let (Some(kit), Some(theirs), Some(melee)) = (&attacker.kit, &target.kit, &constants.melee) {
        let best = kit.best_blow(Body::fresh(kit, 1), theirs, Body::fresh(theirs, 1), false);
        let exposure = best.map_or(0, |(_, exposure)| u64::from(exposure));
        let landed = melee.blow_chance.millionths() as u64 * u64::from(attacker.strikes()) * u64::from(kit.blows);
        return (landed * exposure).div_ceil(u64::from(FULLY_EXPOSED) * u64::from(target.hits));
    }
    let plain = Contest::tagged(pair, pairing, Attack::Blow);
    let charge = attacker.traits.charge.filter(|_| !pairing.is_braced).map_or(Multiplier::ONE, Multiplier::from);
    let opening = Contest { attack: charge.of(plain.attack), ..plain };
    let [plain, opening] = [plain, opening].map(|it| expected_kills(attacker, target, it.chance(0, constants)));
    let later_blows = MELEE_TURNS * u64::from(attacker.strikes()) - 1 + u64::from(answer.is_braced);
    (opening + later_blows * plain).div_ceil(MELEE_TURNS)
}

/// The share of the target that one shot destroys on average, in millionths.
pub(crate) fn of_shot(pair: [&Stats; 2], pairing: Pairing, constants: &Constants) -> u64 {
    let [shooter, target] = pair;
    let kills = expected_kills(shooter, target, Contest::tagged(pair, pairing, Attack::Shot).chance(0, constants));
    let Some((kit, melee)) = target.kit.as_ref().zip(constants.melee.as_ref()) else { return kills };
    let shot = miniature_shot(shooter, melee, shooter.range / 2, Aspect::Front, Chance::NEVER);
    let exposure = shot.map_or(0, |shot| kit.exposure_to(shot.penetration, kit.mount.is_some()));
    (kills * u64::from(exposure)).div_ceil(FULLY_EXPOSED.into())
}

/// The share of the target that an attack with this chance to hit kills on average, in millionths. It is rounded up,
/// so that only an attack that can do nothing gives 0.
pub(crate) fn expected_kills(attacker: &Stats, target: &Stats, (wins, total): (u64, u64)) -> u64 {
    let chance = match wins.checked_mul(POINT) {
        Some(product) => product.div_ceil(total.max(1)),
        None => wins / (total / POINT),
    };
    chance.div_ceil(hits_to_kill(attacker, target).into())
}
