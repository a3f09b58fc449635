//! Exact odds between two unit types, on the field's own ground: level, and in a swamp at its depth.

use indexmap::IndexMap;

use super::Dma;
use super::constants::Constants;
use super::setup::stats::Stats;
use crate::document::advice::{Remedy, Setting};
use crate::document::exact::Exact;
use crate::document::problem::Problem;
use crate::engine::dice::Chance;
use crate::engine::event::{UnitId, Unobserved};
use crate::engine::odds::{Chain, Duel, Odds};
use crate::rules::miniature::Melee;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::exchange::{Clash, Fight};
use crate::rules::miniature::kit::Kit;
use crate::rules::miniature::luck::EveryWay;
use crate::rules::miniature::strike::Aspect;

/// Beyond this, a miniature duel has too many states to go through.
const MOST_MINIATURE_HITS: u32 = 20;

pub(super) fn odds(game: &Dma, unit_types: [usize; 2], range: Option<Exact>) -> Result<Odds, Problem> {
    let constants = &game.constants;
    let name = game.unit_types[unit_types[0]].name.as_str();
    let stats = unit_types.map(|index| &game.unit_types[index].stats);
    let depth = game.field_keys.base_height(constants).min(0).unsigned_abs();
    let free = stats.map(|stats| 1.0 - share(constants.stuck_chance(stats.defence, stats.speed, depth)));
    let cells = range.map(|range| read_range(range, name, stats[0])).transpose()?.filter(|&cells| cells > 1);
    let strength = match cells {
        None => stats[0].melee_attack,
        Some(cells) if cells <= stats[0].range => stats[0].attack,
        Some(_) => 0,
    };
    let lands = constants.hit_chance(strength, stats[1].defence, 0);
    let attack = match cells {
        Some(cells) if cells > stats[0].range => format!("one shot from {cells} cells, which is beyond its range"),
        Some(cells) => format!("one shot from {cells} cells"),
        None => "one blow".to_owned(),
    };
    let (Some(melee), Some(ours), Some(theirs)) = (&constants.melee, &stats[0].kit, &stats[1].kit) else {
        let strike = IndexMap::from([("miss", 1.0 - share(lands)), ("hit", share(lands))]);
        return Ok(Odds {
            attack,
            strike,
            mount: IndexMap::new(),
            duel: plain_duel(constants, stats, free),
            duel_attacking_first: None,
        });
    };
    if stats.iter().any(|stats| stats.hits > MOST_MINIATURE_HITS) {
        let cause = format!("exact odds of miniature melee are worked out for at most {MOST_MINIATURE_HITS} hits");
        return Err(Problem::new(name, cause).fix("use `run` on a scenario of the two"));
    }
    let kits = [&**ours, &**theirs];
    let (attack, strike) = match cells {
        Some(cells) => (attack, stats[0].grid_shot(melee, cells, Aspect::Front, Chance::of_ratio(lands))),
        None => melee.single_attack(name, kits, None)?,
    };
    let [strike, mount] = EveryWay::strike_tables(melee, strike, kits[1]);
    let mut steps = Steps { melee, kits, free, ways: Default::default() };
    let duel = steps.solve([0, 1].map(|side| Body::fresh(kits[side], stats[side].hits)))[0];
    Ok(Odds { attack, strike, mount, duel, duel_attacking_first: None })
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

/// In each step each is free and hits with its own chance. Who goes first matters only if both blows would kill.
fn plain_duel(constants: &Constants, stats: [&Stats; 2], free: [f64; 2]) -> Duel {
    let [p, q] = [0, 1]
        .map(|side| free[side] * share(constants.hit_chance(stats[side].melee_attack, stats[1 - side].defence, 0)));
    // By the defender's hits, for one fewer of the attacker's hits than is being worked out.
    let mut before = vec![Duel::WON_BY[1]; stats[1].hits as usize + 1];
    before[0] = Duel::mix(Duel::WON_BY.map(|won| (won, 1.0)));
    let mut now = before.clone();
    for _ in 0..stats[0].hits {
        now[0] = Duel::WON_BY[0];
        for hits in 1..now.len() {
            now[hits] =
                Duel::mix([(now[hits - 1], p * (1.0 - q)), (before[hits], (1.0 - p) * q), (before[hits - 1], p * q)]);
        }
        std::mem::swap(&mut before, &mut now);
    }
    before[before.len() - 1]
}

/// Each of the two is stuck or not.
const STUCK_STATES: usize = 4;
/// A new step, or the second turn of either side.
const STAGES: usize = 3;

/// A miniature duel. The phase has a bit for whether each is stuck, and the rest
/// says what comes next: a new step, or the second turn of this one for either side.
struct Steps<'a> {
    melee: &'a Melee,
    kits: [&'a Kit; 2],
    free: [f64; 2],
    ways: [EveryWay; 2],
}

impl Chain for Steps<'_> {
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

impl Steps<'_> {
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
