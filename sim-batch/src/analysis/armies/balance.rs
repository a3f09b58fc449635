//! The scores that a scenario's `[expect]` asks of the whole game.

use sim_core::{Balance, Draft, Exact, Path, Purpose};

use super::uses::Judge;
use super::{ArmySearch, MOST_BATTLES, Pool, Publishing, Setup};
use crate::analysis::lab::Lab;
use crate::analysis::market::{NamedArmy, ReplayCommand};
use crate::error::Error;
use crate::stats::score::WinCounts;

/// One expected score, on fresh battles.
#[derive(Clone, Debug)]
pub struct BalanceScore {
    /// Such as `expect.factions.elves.horde` or `expect.used.knight`.
    pub path: String,
    /// The band in which the score should lie.
    pub band: [Exact; 2],
    /// The score; 0 for a unit type that no army can have.
    pub score: f64,
    /// The ends of the score's interval.
    pub interval: (f64, f64),
    /// An army that the score rests on.
    pub army: Option<NamedArmy>,
}

/// Measures the scores that are `expected` of a game, after a search like that of [`armies`](super::armies()).
///
/// `looks` are rising totals of battles. A score is looked at after each, until its interval of `z` standard errors
/// lies wholly inside its band or wholly outside.
pub fn balance(
    lab: &mut Lab<'_>,
    draft: &Draft,
    expected: &Balance,
    (looks, z): (&[u64], f64),
    replay: ReplayCommand<'_>,
) -> Result<Vec<BalanceScore>, Error> {
    let setup = Setup::new(lab, draft, expected.budget.to_f64(), &[], None)?;
    let names: Vec<_> = setup.arena.scenario().factions().iter().map(|faction| faction.name.as_str()).collect();
    let ordered = |[first, second]: [usize; 2]| [first.min(second), first.max(second)];
    let mut pairs: Vec<_> = expected.factions.iter().map(|band| ordered(band.pair)).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let mut search = setup.search(lab);
    let mut pool = Pool::default();
    let (factions, seeds) = search.factions(&mut pool, &pairs)?;

    let mut scores = Vec::new();
    for band in &expected.factions {
        let found = factions.iter().find(|found| found.pair == ordered(band.pair)).expect("each pair was searched");
        let [own, enemy] = band.pair.map(|faction| &found.mixes[usize::from(faction != found.pair[0])]);
        let (score, interval) =
            measure(&mut search, band.band, looks, z, |search, runs| search.measure_mixes(own, enemy, runs))?;
        let path = Path::of(&["expect", "factions", names[band.pair[0]], names[band.pair[1]]]).to_string();
        scores.push(BalanceScore {
            path,
            band: band.band,
            score,
            interval,
            army: Some(search.named(&own[0].0, enemy, replay)),
        });
    }
    if expected.used.is_empty() {
        return Ok(scores);
    }
    let last_battle = search.bouts.played + (MOST_BATTLES * search.effort) as u64;
    let best = search.equilibrium(&mut pool, seeds, last_battle, Publishing::Never)?;
    let judge = Judge::new(&best, &best.mix, search.effort);
    for &unit in &expected.used {
        let band = [expected.good_score, Exact::whole(1)];
        let path = Path::of(&["expect", "used", setup.market.name(unit)]).to_string();
        let mut found = BalanceScore { path, band, score: 0.0, interval: (0.0, 0.0), army: None };
        if let Some(army) = judge.best_army_with(&mut search, unit)? {
            let play =
                |search: &mut ArmySearch<'_, '_>, runs| search.measure(&army, &best.mix, runs, Purpose::Confirmation);
            (found.score, found.interval) = measure(&mut search, band, looks, z, play)?;
            found.army = Some(search.named(&army, &best.mix, replay));
        }
        scores.push(found);
    }
    Ok(scores)
}

/// A score and its interval, from as many of the `looks` as it takes to place it inside `band` or outside.
fn measure<'a, 'l>(
    search: &mut ArmySearch<'a, 'l>,
    band: [Exact; 2],
    looks: &[u64],
    z: f64,
    mut play: impl FnMut(&mut ArmySearch<'a, 'l>, u64) -> Result<WinCounts, Error>,
) -> Result<(f64, (f64, f64)), Error> {
    let [least, most] = band.map(Exact::to_f64);
    let mut counts = WinCounts::default();
    for &runs in looks {
        counts = counts.plus(play(search, runs - counts.runs())?);
        let (low, high) = counts.interval_at(z);
        if high < least || low > most || (least <= low && high <= most) {
            break;
        }
    }
    Ok((counts.score(), counts.interval_at(z)))
}
