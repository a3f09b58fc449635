//! The rounds of the search: settle the best mix of the armies found, look for a better reply, add it, and repeat.
//!
//! This is the double oracle method of McMahan, Gordon and Blum (2003).

use std::collections::BTreeSet;

use sim_core::Purpose;

use super::candidates::Demand;
use super::pool::{Camp, Pool};
use super::race::{ArmySearch, Entrant, Mix, Race, sort_by_merit};
use crate::analysis::market::BoughtArmy;
use crate::error::Error;
use crate::stats::interval::Estimate;
use crate::stats::score::EVEN;

/// A reply that gains no more than this over the mix is not worth another round.
const NEGLIGIBLE_GAIN: f64 = 0.045;
/// A race overstates its winner's score by less than this, so a gain that is greater by as much needs no second look.
const MOST_FLATTERY: f64 = 0.1;
/// At the usual effort, a race's winner whose gain is in doubt plays this many more battles.
const SECOND_LOOK: f64 = 240.0;
/// The thorough round, which must fail before the search ends, makes this multiple of the search's effort.
const THOROUGH: f64 = 2.0;
/// In a thorough round, the race round each unit type makes this multiple of the round's effort.
const EXPLORING: f64 = 0.3;
/// The search for one pair of factions makes this multiple of the search's effort.
const FOR_TWO_FACTIONS: f64 = 0.5;
/// In a thorough round, at most this many unit types have a race of their own.
const MOST_EXPLORED: usize = 16;
/// At the usual effort, the winner of each unit type's race plays up to this many battles.
const BATTLES_OF_EXPLORERS: f64 = 140.0;
/// This many of the winners of the unit types' races go on to the thorough round's last race.
const BEST_EXPLORERS: usize = 4;
const MOST_ROUNDS: usize = 200;
const MOST_ROUNDS_FOR_TWO_FACTIONS: usize = 10;
/// For each round of the search for an answer to a side, whether it is thorough.
const ROUNDS_AGAINST_A_SIDE: [bool; 3] = [false, true, false];

/// The best mix of one faction against another, and of that one against it.
pub(super) struct FactionMixes {
    pub pair: [usize; 2],
    pub mixes: [Mix; 2],
}

/// A mix, and the armies that came nearest to beating it.
pub(in crate::analysis) struct Equilibrium {
    pub mix: Mix,
    /// The best reply first.
    pub replies: Vec<BoughtArmy>,
    /// Other armies that did well.
    pub others: Vec<BoughtArmy>,
    pub rounds: usize,
}

/// Whether a search's mix is the answer that an interrupted analysis should show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::analysis) enum Publishing {
    EachRound,
    Never,
}

impl ArmySearch<'_, '_> {
    /// Whether the race's winner scores clearly more than `value`.
    fn gains(&mut self, entrants: &[Entrant], against: &Mix, value: f64, effort: f64) -> Result<bool, Error> {
        let Some(best) = entrants.first() else { return Ok(false) };
        let gain = best.counts.score() - value;
        if !(NEGLIGIBLE_GAIN..NEGLIGIBLE_GAIN + MOST_FLATTERY).contains(&gain) {
            return Ok(gain > NEGLIGIBLE_GAIN);
        }
        let runs = (SECOND_LOOK * self.effort * effort).ceil() as u64;
        Ok(self.measure(&best.army, against, runs, Purpose::Battle)?.score() - value > NEGLIGIBLE_GAIN)
    }

    /// Runs a race. A thorough one first runs a race round each unit type, and so looks where no mutation of a good
    /// army leads.
    fn best_replies(&mut self, race: Race<'_>, is_thorough: bool) -> Result<Vec<Entrant>, Error> {
        if !is_thorough {
            return self.race(race);
        }
        let mut units = self.market.units();
        units.retain(|&unit| self.market.factions_of(unit).iter().any(|faction| race.factions.contains(faction)));
        self.dice.shuffle(&mut units);
        let mut winners = Vec::<Entrant>::new();
        for unit in units.into_iter().take(MOST_EXPLORED) {
            let own = Race { demand: Demand::BuiltRound(unit), effort: race.effort * EXPLORING, ..race };
            let winner = self.race(own)?.into_iter().next();
            winners.extend(winner.filter(|winner| winners.iter().all(|known| known.army != winner.army)));
        }
        let runs = (BATTLES_OF_EXPLORERS * self.effort * race.effort).ceil() as u64;
        self.extend(&mut winners, race.against, runs, Purpose::Battle)?;
        sort_by_merit(&mut winners);
        winners.truncate(BEST_EXPLORERS);
        let parents: Vec<_> = winners.iter().map(|winner| winner.army.clone()).collect();
        winners.extend(self.race(Race { parents: &parents, effort: race.effort * THOROUGH, ..race })?);
        sort_by_merit(&mut winners);
        Ok(winners)
    }

    /// The best mix of all the factions' armies. It stops early once `last_battle` has been played.
    pub(in crate::analysis) fn equilibrium(
        &mut self,
        pool: &mut Pool,
        seeds: Vec<BoughtArmy>,
        last_battle: u64,
        publishing: Publishing,
    ) -> Result<Equilibrium, Error> {
        let mut camps = [Camp::new((0..self.market.factions.len()).collect())];
        for army in seeds {
            pool.enter(&mut camps[0], army);
        }
        let mut is_thorough = false;
        let mut rounds = 0;
        loop {
            rounds += 1;
            let is_last = self.bouts.played >= last_battle || rounds == MOST_ROUNDS;
            pool.settle(self, &mut camps, if is_thorough || is_last { THOROUGH } else { 1.0 })?;
            let mix = pool.mix(&camps[0]);
            let parents = pool.armies(&camps[0]);
            if is_last {
                return Ok(Equilibrium { mix, replies: Vec::new(), others: parents, rounds });
            }
            if publishing == Publishing::EachRound {
                self.publish(format!("round {rounds} of the search for replies"), &mix);
            }
            let race = Race {
                against: &mix,
                factions: &camps[0].factions,
                demand: Demand::Any,
                parents: &parents,
                effort: 1.0,
            };
            let entrants = self.best_replies(race, is_thorough)?;
            let gains = self.gains(&entrants, &mix, EVEN, if is_thorough { THOROUGH } else { 1.0 })?;
            if !gains && is_thorough {
                let replies = entrants.into_iter().map(|entrant| entrant.army).collect();
                return Ok(Equilibrium { mix, replies, others: parents, rounds });
            }
            is_thorough = !gains;
            for entrant in entrants.into_iter().filter(|entrant| entrant.counts.score() > EVEN) {
                pool.enter(&mut camps[0], entrant.army);
            }
        }
    }

    /// The best that each of two factions can do against the other. `known` has good armies of each faction, and the
    /// new ones are added to it.
    pub(super) fn faction_mixes(
        &mut self,
        pool: &mut Pool,
        pair: [usize; 2],
        known: &mut [Vec<BoughtArmy>],
    ) -> Result<FactionMixes, Error> {
        let mut camps = pair.map(|faction| Camp::new(vec![faction]));
        for (camp, faction) in camps.iter_mut().zip(pair) {
            for army in &known[faction] {
                pool.enter(camp, army.clone());
            }
        }
        let [first, second] = pair.map(|faction| self.market.factions[faction].name.as_deref().unwrap_or_default());
        let mut is_thorough = false;
        for _ in 0..MOST_ROUNDS_FOR_TWO_FACTIONS {
            pool.settle(self, &mut camps, FOR_TWO_FACTIONS)?;
            self.publish(format!("{first} against {second}"), &camps.iter().flat_map(|camp| pool.mix(camp)).collect());
            let gains = self.add_replies_of_both(pool, &mut camps, is_thorough)?;
            if !gains && is_thorough {
                break;
            }
            is_thorough = !gains;
        }
        pool.settle(self, &mut camps, THOROUGH)?;
        let mixes = camps.each_ref().map(|camp| pool.mix(camp));
        for (army, _) in mixes.iter().flatten() {
            if !known[army.faction].contains(army) {
                known[army.faction].push(army.clone());
            }
        }
        Ok(FactionMixes { pair, mixes })
    }

    /// Adds each camp's best replies to the other's mix, and returns whether any of them gains.
    fn add_replies_of_both(
        &mut self,
        pool: &mut Pool,
        camps: &mut [Camp; 2],
        is_thorough: bool,
    ) -> Result<bool, Error> {
        let mixes = camps.each_ref().map(|camp| pool.mix(camp));
        let value = pool.value(&camps[0], &camps[1]);
        let mut either_gains = false;
        for (own, value) in [value, 1.0 - value].into_iter().enumerate() {
            // A camp that wins nearly every battle has nothing to gain.
            if value + NEGLIGIBLE_GAIN >= 1.0 {
                continue;
            }
            let against = &mixes[1 - own];
            // Copying the enemy's armies is always worth a try.
            let mut parents: Vec<_> = against.iter().map(|(army, _)| army.clone()).collect();
            parents.extend(pool.armies(&camps[own]));
            let factions = &camps[own].factions.clone();
            let race = Race { against, factions, demand: Demand::Any, parents: &parents, effort: FOR_TWO_FACTIONS };
            let entrants = self.best_replies(race, is_thorough)?;
            either_gains |= self.gains(&entrants, against, value, 1.0)?;
            for entrant in entrants {
                pool.enter(&mut camps[own], entrant.army);
            }
        }
        Ok(either_gains)
    }

    /// Finds each faction's best answer to the side that was kept. They are the result's `replies`, and the best of
    /// them is its mix.
    pub(super) fn answers(&mut self, seeds: Vec<Vec<BoughtArmy>>) -> Result<Equilibrium, Error> {
        let against = &Mix::new();
        let mut firsts = Vec::new();
        let mut others = Vec::new();
        for (faction, mut parents) in seeds.into_iter().enumerate() {
            for (round, is_thorough) in ROUNDS_AGAINST_A_SIDE.into_iter().enumerate() {
                let so_far = firsts.iter().map(|first: &Entrant| &first.army).chain(parents.first());
                self.publish(format!("round {}", round + 1), &so_far.map(|army| (army.clone(), 1.0)).collect());
                let race = Race { against, factions: &[faction], demand: Demand::Any, parents: &parents, effort: 1.0 };
                parents = self.best_replies(race, is_thorough)?.into_iter().map(|entrant| entrant.army).collect();
            }
            firsts.extend(parents.iter().cloned().map(Entrant::new));
            others.extend(parents);
        }
        self.extend(&mut firsts, against, (THOROUGH * SECOND_LOOK * self.effort).ceil() as u64, Purpose::Battle)?;
        sort_by_merit(&mut firsts);
        let mut factions = BTreeSet::new();
        let replies: Vec<_> =
            firsts.into_iter().map(|it| it.army).filter(|army| factions.insert(army.faction)).collect();
        Ok(Equilibrium { mix: vec![(replies[0].clone(), 1.0)], replies, others, rounds: ROUNDS_AGAINST_A_SIDE.len() })
    }

    /// Tells the lab how the search stands, for the progress line and for an interrupt.
    fn publish(&self, stage: String, mix: &Mix) {
        self.bouts.lab.note_stage(stage);
        let fielded = mix.iter().map(|&(ref army, share)| {
            (self.market.in_words(army), Estimate { estimate: share, low: share, high: share })
        });
        self.bouts.lab.note_so_far("how often to field it", fielded);
    }
}
