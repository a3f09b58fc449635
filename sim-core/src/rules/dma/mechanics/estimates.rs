//! The harm that one unit can expect to do to another. Armies judge by it; no attack is resolved by it.

use super::contest::Circumstances;
use super::damage::Encounter;
use super::missile::miniature_shot;
use crate::engine::dice::Chance;
use crate::engine::event::Attack;
use crate::rules::dma::constants::Constants;
use crate::rules::dma::keys::stats::Stats;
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
    /// `encounters` are those of the attacker's attack, and of the target's attack on it.
    pub fn between(pair: [&Stats; 2], encounters: [&Encounter; 2], constants: &Constants) -> Self {
        let [attacker, _] = pair;
        let strikes = u64::from(attacker.strikes());
        let shots = if attacker.shoots() { of_shot(pair, encounters[0], constants) } else { 0 };
        let turns_a_shot = u64::from(attacker.traits.reload.unwrap_or(0)) + 1;
        let fired = (SHOOTING_TURNS * strikes).div_ceil(turns_a_shot);
        let fired = attacker.traits.ammunition.map_or(fired, |ammunition| fired.min(ammunition.into()));
        // A splash is taken to catch one more enemy for each cell of its radius, on either side.
        let caught = 1 + 2 * u64::from(attacker.traits.splash.unwrap_or(0));
        Self { blows: of_blows(pair, encounters, constants), shots: (shots * caught * fired).div_ceil(SHOOTING_TURNS) }
    }
}

fn of_blows(pair: [&Stats; 2], [encounter, reverse]: [&Encounter; 2], constants: &Constants) -> u64 {
    let [attacker, target] = pair;
    if let (Some(kit), Some(theirs), Some(melee)) = (&attacker.kit, &target.kit, &constants.melee) {
        let best = kit.best_blow(Body::fresh(kit, 1), theirs, Body::fresh(theirs, 1), false);
        let exposure = best.map_or(0, |(_, exposure)| u64::from(exposure));
        let landed = melee.blow_chance.millionths() as u64 * u64::from(attacker.strikes()) * u64::from(kit.blows);
        return (landed * exposure).div_ceil(u64::from(FULLY_EXPOSED) * u64::from(target.hits));
    }
    let share = |circumstances| encounter.damage(pair, &circumstances, constants).share_of(target);
    let usual = |attack| share(Circumstances::usual(attack, pair));
    let charge = Circumstances::usual(Attack::Charge, pair);
    let opening =
        share(if encounter.pairing.is_braced { Circumstances { attack: Attack::Blow, ..charge } } else { charge });
    let later = (MELEE_TURNS * u64::from(attacker.strikes()) - 1) * usual(Attack::Blow);
    let first_strike = if reverse.pairing.is_braced { usual(Attack::FirstStrike) } else { 0 };
    let answers = u64::from(attacker.strikes_back().min(target.strikes()));
    let answers = if answers > 0 { MELEE_TURNS * answers * usual(Attack::Answer) } else { 0 };
    (opening + later + first_strike + answers).div_ceil(MELEE_TURNS)
}

/// The share of the target that one shot from so many `cells` destroys on average, in millionths.
pub(crate) fn of_shot_from(cells: u32, pair: [&Stats; 2], encounter: &Encounter, constants: &Constants) -> u64 {
    let circumstances = Circumstances { distance: cells as i32, ..Circumstances::usual(Attack::Shot, pair) };
    encounter.damage(pair, &circumstances, constants).share_of(pair[1])
}

/// The same from where the shooter would choose to stand: near, afar or between. A formula gives 0 only if it never
/// hurts him.
pub(crate) fn of_shot(pair: [&Stats; 2], encounter: &Encounter, constants: &Constants) -> u64 {
    let [shooter, target] = pair;
    let from = |cells| of_shot_from(cells, pair, encounter, constants);
    if let Some(table) = encounter.table(true) {
        let near = shooter.shortest_shot();
        return [near, (near + shooter.range) / 2, shooter.range]
            .map(from)
            .into_iter()
            .fold(table.may_be_positive.into(), u64::max);
    }
    let kills = from(shooter.range);
    let Some((kit, melee)) = target.kit.as_ref().zip(constants.melee.as_ref()) else { return kills };
    let shot = miniature_shot(shooter, melee, shooter.range / 2, Aspect::Front, Chance::NEVER);
    let exposure = shot.map_or(0, |shot| kit.exposure_to(shot.penetration, kit.mount.is_some()));
    (kills * u64::from(exposure)).div_ceil(FULLY_EXPOSED.into())
}
