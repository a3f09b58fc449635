//! Exact odds under miniature melee.

use crate::document::problem::Problem;
use crate::engine::dice::Chance;
use crate::engine::event::{UnitId, Unobserved};
use crate::engine::odds::{Chain, Odds};
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::mechanics::missile::miniature_shot;
use crate::rules::miniature::Melee;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::exchange::{Clash, Fight};
use crate::rules::miniature::kit::Kit;
use crate::rules::miniature::luck::EveryWay;
use crate::rules::miniature::strike::Aspect;

/// With more hits than this, a duel has too many states to go through.
const MOST_HITS: u32 = 20;

/// A shot in words, its length, and the chance that it lands.
pub(super) type Shot = (String, u32, Chance);

/// `name` is the attacker's, and `free` the chance that each unit is not stuck at a turn.
pub(super) fn odds(
    melee: &Melee,
    name: &str,
    stats: [&Stats; 2],
    kits: [&Kit; 2],
    free: [f64; 2],
    shot: Option<Shot>,
) -> Result<Odds, Problem> {
    if stats.iter().any(|stats| stats.hits > MOST_HITS || stats.strikes() > 1) {
        let cause =
            format!("exact odds of miniature melee are worked out for at most {MOST_HITS} hits, and one strike a turn");
        return Err(Problem::new(name, cause).fix("use `run` on a scenario of the two"));
    }
    let (attack, strike) = match shot {
        Some((attack, cells, lands)) => (attack, miniature_shot(stats[0], melee, cells, Aspect::Front, lands)),
        None => melee.single_attack(name, kits, None)?,
    };
    let [strike, mount] = EveryWay::strike_tables(melee, strike, kits[1]);
    let mut chain = MiniatureDuel { melee, kits, free, ways: Default::default() };
    let duel = chain.solve([0, 1].map(|side| Body::fresh(kits[side], stats[side].hits)))[0];
    Ok(Odds { attack, strike, mount, duel: Some(duel), ..Odds::default() })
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
