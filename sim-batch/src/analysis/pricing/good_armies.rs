//! How prices that are fair in random armies stand up to a player who chooses well.

use std::collections::BTreeMap;

use sim_core::Purpose;

use super::draws::{RandomBattle, random_army};
use super::result::{Combination, GoodArmies};
use crate::analysis::armies::{ArmySearch, Mix, Pool, Publishing};
use crate::analysis::market::{BoughtArmy, Market, ReplayCommand};
use crate::error::Error;
use crate::stats::score::WinCounts;

/// This many of the pairs of unit types that did best in the random armies are tried as armies of their own.
const PAIRS: usize = 6;
/// At the usual effort, each army that is tried for a pair plays this many battles.
const NOMINATION_BATTLES: f64 = 24.0;
/// At the usual effort, each score that is reported rests on this many fresh battles.
const FRESH_BATTLES: f64 = 160.0;
/// At the usual effort, the search for good armies starts no new round after this many battles.
const SEARCH_BATTLES: f64 = 1500.0;
/// The search for good armies makes this share of the effort that `armies` would.
const SEARCH_EFFORT: f64 = 0.12;
/// This many of the pairs that were tried go on to fresh battles.
const FINALISTS: usize = 3;
/// The good armies are measured against this many random ones.
const RANDOM_ARMIES: usize = 400;
/// A pair is too strong if its whole interval against random armies is above this.
const TOO_STRONG: f64 = 0.6;
/// The shares of the first unit type that are tried in a pair's army.
const SPLITS: [f64; 3] = [0.3, 0.5, 0.7];

/// Looks for good armies and strong pairs of unit types; `None` if the field has no room for the armies. `samples` are
/// random battles at about the search's costs.
pub(super) fn check(
    search: &mut ArmySearch<'_, '_>,
    samples: &[RandomBattle],
    replay: ReplayCommand<'_>,
) -> Result<Option<GoodArmies>, Error> {
    search.bouts.lab.note_stage("trying good armies");
    let Ok(seeds) = search.seeds() else { return Ok(None) };
    let effort = search.effort;
    let runs = |battles: f64| 2 * (battles * effort / 2.0).ceil() as u64;
    let mut random = Mix::new();
    for _ in 0..RANDOM_ARMIES {
        random.push((random_army(search.market, search.purse, &mut search.dice)?, 1.0 / RANDOM_ARMIES as f64));
    }
    let finalists = best_pairs(search, samples, &random, runs(NOMINATION_BATTLES))?;

    search.effort *= SEARCH_EFFORT;
    let seeds = finalists.iter().map(|(_, army)| army.clone()).chain(seeds.into_iter().flatten()).collect();
    let last_battle = search.bouts.played + runs(SEARCH_BATTLES);
    let good = search.equilibrium(&mut Pool::default(), seeds, last_battle, Publishing::Never)?.mix;

    let mut combinations = Vec::new();
    for (pair, army) in finalists {
        let against_random = search.measure(&army, &random, runs(FRESH_BATTLES), Purpose::Confirmation)?.summary();
        if against_random.low > TOO_STRONG {
            combinations.push(Combination {
                pair: pair.map(|unit| search.market.name(unit).to_owned()),
                against_random,
                against_good: search.measure(&army, &good, runs(FRESH_BATTLES), Purpose::Confirmation)?.summary(),
                army: search.named(&army, &good, replay),
            });
        }
    }
    combinations.sort_by(|a, b| b.against_random.score.total_cmp(&a.against_random.score));
    let against_random = search.measure_mixes(&good, &random, runs(FRESH_BATTLES))?.summary();
    Ok(Some(GoodArmies { armies: search.fielded(&good, &good, replay), against_random, combinations }))
}

/// The pairs whose own armies do best against random ones, each with its best army.
fn best_pairs(
    search: &mut ArmySearch<'_, '_>,
    samples: &[RandomBattle],
    random: &Mix,
    runs: u64,
) -> Result<Vec<([usize; 2], BoughtArmy)>, Error> {
    let mut tried = Vec::new();
    for ([first, second], faction) in likely_pairs(samples, search.market) {
        let mut best: Option<(f64, BoughtArmy)> = None;
        let mut total = WinCounts::default();
        for split in SPLITS {
            let mut wishes = search.market.random_shares(&[first, second], search.purse, &mut search.dice);
            for (wish, share) in wishes.iter_mut().zip([split, 1.0 - split]) {
                wish.1 = if search.market.is_support(wish.0) { wish.1 } else { share };
            }
            let army = search.market.buy(faction, &wishes, search.purse, &mut search.dice);
            let Some(army) = army.filter(|army| army.has(first) && army.has(second) && search.has_room(army)) else {
                continue;
            };
            let counts = search.measure(&army, random, runs, Purpose::Battle)?;
            total = total.plus(counts);
            if best.as_ref().is_none_or(|(score, _)| counts.score() > *score) {
                best = Some((counts.score(), army));
            }
        }
        tried.extend(best.map(|(score, army)| (score + total.score(), [first, second], army)));
    }
    tried.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(tried.into_iter().take(FINALISTS).map(|(_, pair, army)| (pair, army)).collect())
}

/// The pairs whose armies most surely did well, each with a faction that has both.
fn likely_pairs(samples: &[RandomBattle], market: &Market) -> Vec<([usize; 2], usize)> {
    let mut results = BTreeMap::<[usize; 2], WinCounts>::new();
    for (army, half_points) in samples.iter().flat_map(RandomBattle::results) {
        for (place, &(first, _)) in army.units.iter().enumerate() {
            for &(second, _) in &army.units[place + 1..] {
                results.entry([first, second]).or_default().add(half_points);
            }
        }
    }
    let mut pairs: Vec<_> = results.into_iter().map(|(pair, counts)| (pair, counts.summary().low)).collect();
    pairs.sort_by(|one, other| other.1.total_cmp(&one.1));
    let with_faction = |(pair, _): ([usize; 2], f64)| {
        let [first, second] = pair.map(|unit| market.factions_of(unit));
        Some((pair, first.into_iter().find(|faction| second.contains(faction))?))
    };
    pairs.into_iter().filter_map(with_faction).take(PAIRS).collect()
}
