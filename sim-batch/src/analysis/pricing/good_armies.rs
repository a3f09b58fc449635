//! How prices that are fair in random armies stand up to a player who chooses well.

use super::draws::{RandomBattle, random_army};
use super::result::{Combination, GoodArmies};
use crate::analysis::armies::USUAL_RUNS;
use crate::analysis::armies::report::Reporter;
use crate::analysis::armies::study::{Study, Version};
use crate::analysis::forecast::Meeting;
use crate::analysis::market::{BoughtArmy, Bouts, Demand, Market, Mix, Purse, ReplayCommand, Shop};
use crate::error::Error;
use crate::stats::math::pairs;
use crate::stats::score::WinCounts;

/// At the usual runs, each score that is reported rests on this many fresh battles.
const FRESH_BATTLES: f64 = 160.0;
/// The search for good armies makes this share of the effort that `armies` would.
const SEARCH_EFFORT: f64 = 0.08;
/// This many of the pairs of unit types that should do best against random armies go on to fresh battles.
const FINALISTS: usize = 3;
/// The good armies are measured against this many random ones.
const RANDOM_ARMIES: usize = 400;
/// The pairs are chosen by their forecast against this many of those.
const NOMINATING_ARMIES: usize = 40;
/// A pair is too strong if its whole interval against random armies is above this.
const TOO_STRONG: f64 = 0.6;
/// The shares of the first unit type that are tried in a pair's army.
const SPLITS: [f64; 3] = [0.3, 0.5, 0.7];

/// Looks for good armies and strong pairs of unit types; `None` if some faction has no legal army. `samples` are random
/// battles at about the version's costs, from which the forecast starts.
pub(super) fn check(
    bouts: &mut Bouts<'_, '_>,
    mut market: Market,
    version: &Version,
    (budget, runs): (f64, f64),
    samples: &[RandomBattle],
    replay: ReplayCommand<'_>,
) -> Result<Option<GoodArmies>, Error> {
    let purse = Purse { costs: &version.costs, budget };
    market.measure_room(&version.fields, purse);
    let Ok(mut study) = Study::new(&market, version, (budget, SEARCH_EFFORT * runs), (bouts.lab.seed, 0)) else {
        return Ok(None);
    };
    study.outlook.pairs.clear();
    study.outlook.demands.clear();
    study.forecast.meetings.extend(samples.iter().map(|sample| {
        let mut counts = WinCounts::default();
        counts.add(sample.half_points);
        Meeting { armies: sample.armies.clone(), tunings: Vec::new(), counts }
    }));
    study.search(bouts, version, "good armies: ")?;
    let good = study.outlook.open.camps[0].mix.clone();

    let mut random = Mix::new();
    for _ in 0..RANDOM_ARMIES {
        let army = random_army(&market, purse, &mut study.dice)?;
        let has_room = version.fields.check_room(&army).is_ok();
        let fitting =
            if has_room { Some(army) } else { Shop::new(&market, purse, army.faction, Demand::Any).nearest(&army) };
        random.extend(fitting.map(|army| (army, 1.0 / RANDOM_ARMIES as f64)));
    }
    if random.is_empty() {
        return Ok(None);
    }
    let finalists = best_pairs(&mut study, version, &random);
    let reporter = Reporter { market: &market, version, replay };
    let fresh = (FRESH_BATTLES * runs / USUAL_RUNS).ceil() as u64;
    let mut score = |mixes: [&Mix; 2]| Ok::<_, Error>(study.measure(bouts, version, mixes, fresh)?.summary());
    let mut combinations = Vec::new();
    for (pair, army) in finalists {
        let alone = vec![(army, 1.0)];
        let against_random = score([&alone, &random])?;
        if against_random.low > TOO_STRONG {
            combinations.push(Combination {
                pair: pair.map(|unit| market.name(unit).to_owned()),
                against_random,
                against_good: score([&alone, &good])?,
                army: reporter.named(&alone[0].0, &good),
            });
        }
    }
    combinations.sort_by(|a, b| b.against_random.score.total_cmp(&a.against_random.score));
    Ok(Some(GoodArmies {
        armies: reporter.fielded(&good, &good),
        against_random: score([&good, &random])?,
        combinations,
    }))
}

/// The pairs whose own armies should do best against `random` ones, each with its best army.
fn best_pairs(study: &mut Study<'_>, version: &Version, random: &Mix) -> Vec<([usize; 2], BoughtArmy)> {
    let mut dice = study.dice.clone();
    let buyer = study.buyer(&version.costs, &[]);
    let (market, purse) = (buyer.market, buyer.purse);
    let enemies = buyer.rate_mix(&random.iter().take(NOMINATING_ARMIES).cloned().collect());
    let mut tried = Vec::new();
    for faction in 0..market.factions.len() {
        for (pair, split) in
            pairs(&market.members(faction)).into_iter().flat_map(|pair| SPLITS.map(|split| (pair, split)))
        {
            let mut wishes = market.random_shares(&pair, purse, &mut dice);
            for (wish, share) in wishes.iter_mut().zip([split, 1.0 - split]) {
                wish.1 = if market.is_support(wish.0) { wish.1 } else { share };
            }
            let army =
                market.buy(faction, &wishes, purse, &mut dice).filter(|army| pair.iter().all(|&unit| army.has(unit)));
            tried.extend(army.map(|army| (buyer.forecast.score(&buyer.rate(&army), &enemies), pair, army)));
        }
    }
    study.dice = dice;
    tried.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut best: Vec<([usize; 2], BoughtArmy)> = Vec::new();
    for (_, pair, army) in tried {
        if best.len() < FINALISTS
            && best.iter().all(|known| known.0 != pair)
            && version.fields.check_room(&army).is_ok()
        {
            best.push((pair, army));
        }
    }
    best
}
