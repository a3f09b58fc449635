//! The armies that have done well, their results against each other, and the best mix of some against others.
//!
//! The table is filled only where the answer is open: a pair is played as far as it bears on an army that is in the
//! mix or close to entering it.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use sim_core::Purpose;

use super::race::{ArmySearch, Mix};
use crate::analysis::market::BoughtArmy;
use crate::error::Error;
use crate::stats::score::{EVEN, WinCounts};
use crate::stats::zero_sum::maximin;

/// A camp keeps this many armies besides those that it fields.
const RESERVES: usize = 14;
/// At the usual effort, an army that is close to entering the mix plays about this many battles against it.
const BATTLES_IF_CLOSE: f64 = 280.0;
/// At the usual effort, an army that is far from entering the mix plays about this many battles against it.
const BATTLES_IF_FAR: f64 = 30.0;
/// An army is close to entering the mix if it scores within this of what the mix scores.
const CLOSE: f64 = 0.07;
/// Settling plays more battles and solves the table again at most this many times.
const MOST_PASSES: usize = 8;
/// At the usual effort, settling ends once a pass would add fewer battles than this.
const FEWEST_BATTLES_OF_A_PASS: f64 = 60.0;
/// An army whose share of the mix would be below this is not fielded.
const LEAST_SHARE: f64 = 0.01;

#[derive(Default)]
pub(in crate::analysis) struct Pool {
    armies: IndexSet<BoughtArmy>,
    /// For each pair of places in `armies`, the results of the earlier army against the later.
    results: BTreeMap<[usize; 2], WinCounts>,
}

/// The armies among which one player chooses.
#[derive(Clone, Default)]
pub(in crate::analysis) struct Camp {
    pub factions: Vec<usize>,
    /// Places in the pool, each with how often it is fielded. Once settled, the best come first.
    members: Vec<(usize, f64)>,
}

impl Camp {
    pub fn new(factions: Vec<usize>) -> Self {
        Self { factions, members: Vec::new() }
    }

    fn fielded(&self) -> impl Iterator<Item = (usize, f64)> {
        self.members.iter().copied().filter(|&(_, share)| share > 0.0)
    }
}

impl Pool {
    pub fn enter(&mut self, camp: &mut Camp, army: BoughtArmy) {
        let place = self.armies.insert_full(army).0;
        if camp.members.iter().all(|&(member, _)| member != place) {
            camp.members.push((place, 0.0));
        }
    }

    pub fn mix(&self, camp: &Camp) -> Mix {
        camp.fielded().map(|(member, share)| (self.armies[member].clone(), share)).collect()
    }

    /// The camp's armies, the best first.
    pub fn armies(&self, camp: &Camp) -> Vec<BoughtArmy> {
        camp.members.iter().map(|&(member, _)| self.armies[member].clone()).collect()
    }

    fn counts(&self, own: usize, enemy: usize) -> WinCounts {
        let counts = self.results.get(&[own.min(enemy), own.max(enemy)]).copied().unwrap_or_default();
        if own < enemy { counts } else { counts.reversed() }
    }

    /// The score of one army against another. A drawn battle is added, so that a pair that has not played is even.
    fn score(&self, own: usize, enemy: usize) -> f64 {
        self.counts(own, enemy).plus(WinCounts { draws: 1, ..WinCounts::default() }).score()
    }

    fn score_against(&self, own: usize, enemy: &Camp) -> f64 {
        enemy.fielded().map(|(member, share)| share * self.score(own, member)).sum()
    }

    /// The score of one camp's mix against the other's.
    pub fn value(&self, own: &Camp, enemy: &Camp) -> f64 {
        own.fielded().map(|(member, share)| share * self.score_against(member, enemy)).sum()
    }

    /// Finds the best mix of each camp against the other. A lone camp plays against itself.
    pub fn settle(&mut self, search: &mut ArmySearch<'_, '_>, camps: &mut [Camp], effort: f64) -> Result<(), Error> {
        let effort = search.effort * effort;
        let last = camps.len() - 1;
        for pass in 0..=MOST_PASSES {
            for own in 0..=last {
                camps[own] = self.solved(&camps[own], &camps[last - own]);
            }
            let mut wanted = BTreeMap::new();
            for own in 0..=last {
                self.want_battles(&camps[own], &camps[last - own], effort, &mut wanted);
            }
            let is_all_known = wanted.keys().all(|pair| self.results.contains_key(pair));
            let is_enough = (wanted.values().sum::<u64>() as f64) < FEWEST_BATTLES_OF_A_PASS * effort;
            if pass == MOST_PASSES || (is_all_known && is_enough) {
                break;
            }
            self.play(search, &wanted)?;
        }
        for own in 0..=last {
            let merit = |&(member, share): &(usize, f64)| share + self.score_against(member, &camps[last - own]);
            let mut members = camps[own].members.clone();
            members.sort_by(|a, b| b.1.total_cmp(&a.1).then(merit(b).total_cmp(&merit(a))));
            members.truncate(camps[own].fielded().count() + RESERVES);
            camps[own].members = members;
        }
        Ok(())
    }

    /// The camp `own`, with the shares that do best against the armies of `enemy`.
    fn solved(&self, own: &Camp, enemy: &Camp) -> Camp {
        let row = |&(member, _): &(usize, f64)| -> Vec<f64> {
            enemy.members.iter().map(|&(other, _)| self.score(member, other) - EVEN).collect()
        };
        let advantages: Vec<_> = own.members.iter().map(row).collect();
        // If the solver fails, all are fielded alike, and the replies to that show how good it is.
        let shares = maximin(&advantages).unwrap_or_else(|| vec![1.0; own.members.len()]);
        let kept = |share: f64| if share < LEAST_SHARE { 0.0 } else { share };
        let total: f64 = shares.iter().copied().map(kept).sum();
        let members = own.members.iter().zip(shares).map(|(&(member, _), share)| (member, kept(share) / total));
        Camp { factions: own.factions.clone(), members: members.collect() }
    }

    /// Notes how many more battles each pair should play.
    fn want_battles(&self, own: &Camp, enemy: &Camp, effort: f64, wanted: &mut BTreeMap<[usize; 2], u64>) {
        let value = self.value(own, enemy);
        for &(member, _) in &own.members {
            let is_close = self.score_against(member, enemy) > value - CLOSE;
            let battles = effort * if is_close { BATTLES_IF_CLOSE } else { BATTLES_IF_FAR };
            for (other, share) in enemy.fielded().filter(|&(other, _)| other != member) {
                let played = self.counts(member, other).runs();
                let score = self.score(member, other);
                // A lopsided pair needs fewer battles. A pass at most trebles a pair's, so that few go to a mix that
                // does not last.
                let spread = 2.0 * (score * (1.0 - score)).sqrt();
                let total = (battles * share * spread).min((3.0 * played as f64).max(effort * BATTLES_IF_FAR * share));
                let more = (2 * (total / 2.0).ceil() as u64).saturating_sub(played);
                if more > 0 {
                    let known = wanted.entry([member.min(other), member.max(other)]).or_default();
                    *known = more.max(*known);
                }
            }
        }
    }

    fn play(&mut self, search: &mut ArmySearch<'_, '_>, wanted: &BTreeMap<[usize; 2], u64>) -> Result<(), Error> {
        let pairs: Vec<_> =
            wanted.iter().flat_map(|(&pair, &more)| (0..more).map(move |number| (pair, number))).collect();
        let bouts: Vec<_> = pairs
            .iter()
            .map(|&([own, enemy], number)| search.meeting(&self.armies[own], Some(&self.armies[enemy]), number))
            .collect();
        let results = search.bouts.play(search.market, &bouts, Purpose::Battle)?;
        for ((pair, _), result) in pairs.into_iter().zip(results) {
            self.results.entry(pair).or_default().add(result.map_or(1, |result| result.half_points));
        }
        Ok(())
    }
}
