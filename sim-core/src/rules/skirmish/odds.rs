//! Exact odds between two figures.

use super::stats::Stats;
use crate::document::exact::Exact;
use crate::document::problem::Problem;
use crate::engine::event::{UnitId, Unobserved};
use crate::engine::odds::{Chain, Duel, Odds};
use crate::rules::miniature::Melee;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::exchange::{Clash, Fight};
use crate::rules::miniature::kit::Kit;
use crate::rules::miniature::luck::EveryWay;
use crate::rules::miniature::strike::Aspect;
use crate::scenario::unit_types::UnitType;

/// A duel in which the two figures attack in turn. A phase is a side, and which man of its crew attacks next.
struct Turns<'a> {
    melee: &'a Melee,
    kits: [&'a Kit; 2],
    most_crew: usize,
    /// For each side, the luck that tries every way in which its attack can go.
    ways: [EveryWay; 2],
}

pub(super) fn odds(melee: &Melee, types: [&UnitType<Stats>; 2], range: Option<Exact>) -> Result<Odds, Problem> {
    let kits = types.map(|unit| &unit.stats.kit);
    let (attack, strike) =
        melee.single_attack(&types[0].name, kits, range.map(|steps| (steps, melee.measures.mm(steps))))?;
    let [strike, mount] = EveryWay::strike_tables(melee, strike, kits[1]);
    let most_crew = types.iter().map(|unit| unit.stats.crew as usize).max().unwrap_or(1);
    let mut turns = Turns { melee, kits, most_crew, ways: Default::default() };
    let by_phase = turns.solve(types.map(|unit| Body::fresh(&unit.stats.kit, unit.stats.crew)));
    let first = by_phase[0];
    let second = by_phase[most_crew];
    Ok(Odds {
        attack,
        strike,
        mount,
        duel: Some(Duel::mix([(first, 1.0), (second, 1.0)])),
        duel_attacking_first: Some(first),
        ..Odds::default()
    })
}

impl Chain for Turns<'_> {
    type Harm = [Body; 2];

    fn phases(&self) -> usize {
        2 * self.most_crew
    }

    fn winner(&self, bodies: [Body; 2]) -> Option<usize> {
        Body::winner(bodies)
    }

    fn next(&mut self, mut bodies: [Body; 2], phase: usize) -> Vec<(([Body; 2], usize), f64)> {
        let side = phase / self.most_crew;
        let man = phase % self.most_crew;
        let next_phase = (phase + 1) % self.phases();
        if man == 0 {
            for body in &mut bodies {
                body.begin_turn();
            }
        }
        let kits = [self.kits[side], self.kits[1 - side]];
        let bodies = [bodies[side], bodies[1 - side]];
        let may_answer = kits[1].may_answer(bodies[1], man as u32);
        let clash = Clash { aspect: Aspect::Front, is_charge: false, may_answer, advantage: 0, blows: kits[0].blows };
        self.ways[side].results(|luck| {
            let mut fight = Fight::new(self.melee, [UnitId(0); 2], kits, bodies);
            if man < bodies[0].men.into() {
                fight.exchange(clash, luck, &mut Unobserved);
            }
            ([fight.bodies[side], fight.bodies[1 - side]], next_phase)
        })
    }
}
