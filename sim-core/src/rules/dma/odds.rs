//! Exact odds between two unit types, on the field's own ground: level, and in a swamp at its depth.

use indexmap::IndexMap;

use super::Dma;
use super::field::stuck_chance;
use super::keys::stats::Stats;
use super::mechanics::contest::{Circumstances, Contest, hits_to_kill};
use super::mechanics::duel::{Duellist, Duels};
use super::mechanics::missile::miniature_shot;
use super::mechanics::pairing::Pairing;
use super::rating::POINT;
use super::space::grid::Quarter;
use crate::document::advice::{Remedy, Setting};
use crate::document::exact::Exact;
use crate::document::problem::Problem;
use crate::engine::dice::Chance;
use crate::engine::event::{Attack, UnitId, Unobserved};
use crate::engine::ground::Surface;
use crate::engine::odds::{Chain, Duel, Odds};
use crate::rules::miniature::Melee;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::exchange::{Clash, Fight};
use crate::rules::miniature::kit::Kit;
use crate::rules::miniature::luck::EveryWay;
use crate::rules::miniature::strike::Aspect;

/// With more hits than this, a miniature duel has too many states to go through.
const MOST_MINIATURE_HITS: u32 = 20;
/// The states of a duel between two units that have the most hits allowed, and one strike each.
const MOST_DUEL_STATES: usize = 100_000_000;

pub(super) fn odds(game: &Dma, unit_types: [usize; 2], range: Option<Exact>) -> Result<Odds, Problem> {
    let constants = &game.constants;
    let name = game.unit_types[unit_types[0]].name.as_str();
    let stats = unit_types.map(|index| &game.unit_types[index].stats);
    let depth = game.field_keys.base_height(constants).min(0).unsigned_abs();
    let free = stats.map(|stats| 1.0 - share(stuck_chance(stats, u64::from(depth) * POINT, constants)));
    let cells = range.map(|range| read_range(range, name, stats[0])).transpose()?.filter(|&cells| cells > 1);
    let (attack, lands) = match cells {
        Some(cells) => shot(game, stats, cells),
        None => ("one blow".to_owned(), chance_to_hit(game, stats, Attack::Blow)),
    };
    let (Some(melee), Some(ours), Some(theirs)) = (&constants.melee, &stats[0].kit, &stats[1].kit) else {
        let duels = solve_plain_duel(game, name, stats, free)?;
        return Ok(Odds {
            attack,
            strike: IndexMap::from([("miss", 1.0 - share(lands)), ("hit", share(lands))]),
            mount: IndexMap::new(),
            duel: duels.toe_to_toe(),
            duel_attacking_first: None,
            duel_charging: constants.combat.move_and_strike.then(|| charging_duel(game, stats, free[1], &duels)),
        });
    };
    if stats.iter().any(|stats| stats.hits > MOST_MINIATURE_HITS || stats.strikes() > 1) {
        let cause = format!(
            "exact odds of miniature melee are worked out for at most {MOST_MINIATURE_HITS} hits, and one strike a turn"
        );
        return Err(Problem::new(name, cause).fix("use `run` on a scenario of the two"));
    }
    let kits = [&**ours, &**theirs];
    let (attack, strike) = match cells {
        Some(cells) => (attack, miniature_shot(stats[0], melee, cells, Aspect::Front, Chance::of_ratio(lands))),
        None => melee.single_attack(name, kits, None)?,
    };
    let [strike, mount] = EveryWay::strike_tables(melee, strike, kits[1]);
    let mut chain = MiniatureDuel { melee, kits, free, ways: Default::default() };
    let duel = chain.solve([0, 1].map(|side| Body::fresh(kits[side], stats[side].hits)))[0];
    Ok(Odds { attack, strike, mount, duel, duel_attacking_first: None, duel_charging: None })
}

fn share((wins, total): (u64, u64)) -> f64 {
    wins as f64 / total.max(1) as f64
}

fn read_range(range: Exact, name: &str, stats: &Stats) -> Result<u32, Problem> {
    let problem = |cause: String| Problem::about(Setting::Range, range, cause);
    match u32::try_from(range.numerator()).ok().filter(|&cells| cells > 0 && range.denominator() == 1) {
        None => Err(problem("a range on the grid is a whole number of cells".to_owned()).fix("give 1 or more")),
        Some(2..) if !stats.shoots() => Err(problem(format!("`{name}` does not shoot")).remedy(Remedy::ArmOrDropRange)),
        Some(cells) => Ok(cells),
    }
}

/// The chance that the first unit hits the second from the front.
fn chance_to_hit(game: &Dma, pair: [&Stats; 2], attack: Attack) -> (u64, u64) {
    let surfaces = [game.field_keys.base_surface(); 2];
    let circumstances = Circumstances { attack, quarter: Quarter::Front, surfaces, is_wavering: false };
    let pairing = Pairing::between(pair[0], pair[1]);
    Contest::modified(pair, pairing, circumstances, &game.constants.combat).chance(0, &game.constants)
}

/// A shot in words, and the chance that it hits.
fn shot(game: &Dma, [ours, theirs]: [&Stats; 2], cells: u32) -> (String, (u64, u64)) {
    const NEVER: (u64, u64) = (0, 1);
    let (chance, remark) = if cells > ours.range {
        (NEVER, ", which is beyond its range")
    } else if Some(cells) < ours.traits.min_range {
        (NEVER, ", which is within its least range")
    } else if ours.traits.ammunition == Some(0) {
        (NEVER, ", for which it has no ammunition")
    } else {
        (chance_to_hit(game, [ours, theirs], Attack::Shot), "")
    };
    (format!("one shot from {cells} cells{remark}"), chance)
}

/// A duel under the grid's own melee. `free` is the chance that each unit is not stuck at a turn.
fn solve_plain_duel(game: &Dma, name: &str, stats: [&Stats; 2], free: [f64; 2]) -> Result<Duels, Problem> {
    let pair = [0, 1].map(|side| Duellist {
        free: free[side],
        hit: share(chance_to_hit(game, [stats[side], stats[1 - side]], Attack::Blow)),
        strikes: stats[side].strikes() as usize,
        lives: hits_to_kill(stats[1 - side], stats[side]) as usize,
    });
    if pair.iter().map(|one| one.lives * one.strikes).product::<usize>() > MOST_DUEL_STATES {
        let cause = "these two have too many hits and strikes for exact odds";
        return Err(Problem::new(name, cause).fix("use `run` on a scenario of the two"));
    }
    Ok(Duels::solve(pair))
}

/// `defender_free` is the chance that the defender is not stuck, and so can brace.
fn charging_duel(game: &Dma, [ours, theirs]: [&Stats; 2], defender_free: f64, duels: &Duels) -> Duel {
    let hits = |pair, attack| share(chance_to_hit(game, pair, attack));
    let charge = if game.field_keys.base_surface() == Surface::Forest { Attack::Blow } else { Attack::Charge };
    let braces = if Pairing::between(ours, theirs).is_braced { defender_free } else { 0.0 };
    let braced = duels.after_approach(hits([theirs, ours], Attack::Blow), hits([ours, theirs], Attack::Blow));
    Duel::mix([(braced, braces), (duels.after_approach(0.0, hits([ours, theirs], charge)), 1.0 - braces)])
}

/// Each of two duellists is stuck or not.
const STUCK_STATES: usize = 4;
/// What comes next in a duel: a new step, or the second turn of this step for either side.
const STAGES: usize = 3;

/// A miniature duel, turn by turn. A phase is its stage times [`STUCK_STATES`], plus a bit for each stuck unit.
struct MiniatureDuel<'a> {
    melee: &'a Melee,
    kits: [&'a Kit; 2],
    free: [f64; 2],
    ways: [EveryWay; 2],
}

impl Chain for MiniatureDuel<'_> {
    type Harm = [Body; 2];

    fn phases(&self) -> usize {
        STAGES * STUCK_STATES
    }

    fn winner(&self, bodies: [Body; 2]) -> Option<usize> {
        Body::winner(bodies)
    }

    fn next(&mut self, mut bodies: [Body; 2], phase: usize) -> Vec<(([Body; 2], usize), f64)> {
        let stage = phase / STUCK_STATES;
        let stuck = phase % STUCK_STATES;
        if stage > 0 {
            return self.take_turn(stage - 1, bodies, stuck, 0, 1.0);
        }
        for body in &mut bodies {
            body.begin_turn();
        }
        [0, 1].map(|first| self.take_turn(first, bodies, stuck, 2 - first, 0.5)).concat()
    }
}

impl MiniatureDuel<'_> {
    fn take_turn(
        &mut self,
        side: usize,
        bodies: [Body; 2],
        stuck: usize,
        next_stage: usize,
        weight: f64,
    ) -> Vec<(([Body; 2], usize), f64)> {
        let kits = [self.kits[side], self.kits[1 - side]];
        let ordered = [bodies[side], bodies[1 - side]];
        let may_answer = stuck >> (1 - side) & 1 == 0;
        let clash = Clash { aspect: Aspect::Front, is_charge: false, may_answer, advantage: 0, blows: kits[0].blows };
        let results = self.ways[side].results(|luck| {
            if luck.fork(&[self.free[side], 1.0 - self.free[side]]) == 1 {
                return (bodies, STUCK_STATES * next_stage + (stuck | 1 << side));
            }
            let mut fight = Fight::new(self.melee, [UnitId(0); 2], kits, ordered);
            fight.exchange(clash, luck, &mut Unobserved);
            ([fight.bodies[side], fight.bodies[1 - side]], STUCK_STATES * next_stage + (stuck & !(1 << side)))
        });
        results.into_iter().map(|(state, chance)| (state, chance * weight)).collect()
    }
}
