//! Battles between random legal armies.

use std::cmp::Ordering;

use sim_core::{Dice, Problem, Purpose, Setting};

use crate::analysis::market::{BoughtArmy, Bouts, Field, Fields, Market, Purse, Site, draw_from, fraction};
use crate::error::Error;
use crate::stats::math::exp;
use crate::stats::score::WinCounts;

/// In a game with fewer unit types than this, a random army may have just one, since otherwise all armies would be
/// nearly alike.
const FEWEST_FOR_MIXING: usize = 4;
/// Troops that cost less than this share of the middle cost are offered to a random army only with a chance, which
/// falls with the square of their cost.
const SLIGHT: f64 = 0.1;
/// Two armies for which the field has no room are both cut to this share.
const SHRINKING: f64 = 0.75;
/// A pair of armies is dropped if it still has no room after this many tries.
const MOST_SHRINKINGS: usize = 16;
/// Drawing stops after this many illegal armies in a row, or as many pairs that are not wanted.
const MOST_TRIES: usize = 2000;
/// Battles are drawn and played this many at a time, so that a check's memory does not grow with its runs.
const BLOCK: usize = 1 << 13;

/// One battle between random armies.
pub(super) struct RandomBattle {
    pub armies: [BoughtArmy; 2],
    /// The first army's result: 2 for a win, 1 for a draw.
    pub half_points: u8,
    /// One field at one budget; see [`Sampler::venue`].
    pub venue: usize,
    /// How the field's length compares with the written one.
    pub length: Ordering,
}

/// How pairs of armies are drawn.
#[derive(Clone, Copy)]
pub(super) struct Drawing<'a> {
    pub costs: &'a [f64],
    /// The logarithm of the ratio of the two budgets is drawn evenly from this far either side of 0.
    pub handicap: f64,
    /// How much each unit type is wanted. A pair of armies is drawn in proportion to the sum of its unit types' needs.
    pub needs: Option<&'a [f64]>,
    pub purpose: Purpose,
}

/// Draws pairs of random armies, and plays them.
pub(super) struct Sampler<'a, 'l> {
    pub bouts: Bouts<'a, 'l>,
    pub fields: &'a Fields,
    pub budgets: &'a [f64],
    pub market: Market,
    pub dice: Dice,
    /// The pairs of armies that had to be cut down to fit the field, since this count was last set to 0.
    pub shrunk: usize,
}

impl RandomBattle {
    /// The sum of `numbers` over the unit types of both armies.
    pub fn sum_of(&self, numbers: &[f64]) -> f64 {
        self.armies.iter().flat_map(|army| &army.units).map(|&(unit, _)| numbers[unit]).sum()
    }

    /// Each army with its half-points.
    pub fn results(&self) -> [(&BoughtArmy, u8); 2] {
        [(&self.armies[0], self.half_points), (&self.armies[1], 2 - self.half_points)]
    }
}

/// A random legal army that costs the budget on average. A faction is drawn in proportion to its troops.
///
/// Troops that cost very little are left out of most armies, since a horde of them would sway every other price.
pub(super) fn random_army(market: &Market, purse: Purse<'_>, dice: &mut Dice) -> Result<BoughtArmy, Problem> {
    let mut costs: Vec<_> =
        (0..market.factions.len()).flat_map(|it| market.troops(it)).map(|unit| purse.costs[unit]).collect();
    costs.sort_by(f64::total_cmp);
    let slight = costs.get(costs.len() / 2).map_or(0.0, |middle| SLIGHT * middle);
    for _ in 0..MOST_TRIES {
        let mut troops: Vec<_> = (0..market.factions.len()).map(|faction| market.troops(faction)).collect();
        let mut is_offered =
            |cost: f64| cost >= slight || cost == 0.0 || fraction(dice) * slight * slight < cost * cost;
        troops.iter_mut().for_each(|own| own.retain(|&unit| is_offered(purse.costs[unit])));
        let places: usize = troops.iter().map(|own| own.len().max(1)).sum();
        let shares: Vec<_> = troops.iter().map(|own| own.len().max(1) as f64 / places as f64).enumerate().collect();
        let faction = *draw_from(&shares, dice);
        let fewest_types = if places < FEWEST_FOR_MIXING { 1 } else { 2 };
        let wishes = market.random_wishes(faction, troops.swap_remove(faction), fewest_types, purse, dice);
        if let Some(mut army) = market.buy(faction, &wishes, purse, dice) {
            market.round_by_dice(&mut army, purse, dice);
            return Ok(army);
        }
    }
    let problem = Problem::about(Setting::Budget, purse.budget.round(), "this buys no legal army that can fight");
    Err(problem.fix("raise the budget, or loosen the limits"))
}

impl<'a> Sampler<'a, '_> {
    /// The number of pairs of a field and a budget.
    pub fn venues(&self) -> usize {
        self.fields.all.len() * self.budgets.len()
    }

    pub fn venue(&self, index: usize) -> (&'a Field, f64) {
        (&self.fields.all[index / self.budgets.len()], self.budgets[index % self.budgets.len()])
    }

    pub fn least_budget(&self) -> f64 {
        self.budgets.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// Plays `count` battles, and gives each to `see`. Returns the mean sum of the needs over all the pairs that were
    /// drawn, whether or not they were played.
    pub fn play(
        &mut self,
        drawing: Drawing<'_>,
        count: usize,
        mut see: impl FnMut(RandomBattle),
    ) -> Result<f64, Error> {
        let mut all_needs = 0.0;
        let mut drawn = 0.0;
        let most_need = drawing.needs.map_or(0.0, |needs| most_of_a_pair(needs, &self.market));
        for first in (0..count).step_by(BLOCK) {
            let mut samples = Vec::new();
            for number in first..count.min(first + BLOCK) {
                for _ in 0..MOST_TRIES {
                    let (sample, site) = self.draw(drawing, number % self.venues())?;
                    let need = drawing.needs.map_or(0.0, |needs| sample.sum_of(needs));
                    all_needs += need;
                    drawn += 1.0;
                    if drawing.needs.is_none() || fraction(&mut self.dice) * most_need < need {
                        samples.push((sample, site));
                        break;
                    }
                }
                if samples.is_empty() {
                    return Ok(0.0);
                }
            }
            self.fight(samples, drawing.purpose, &mut see)?;
        }
        Ok(all_needs / f64::max(drawn, 1.0))
    }

    /// For each unit type, the results of the armies that have it, in fresh battles at equal cost.
    /// If only some are `wanted`, every pair has one of them.
    pub fn scores(&mut self, costs: &[f64], wanted: Option<&[f64]>, count: usize) -> Result<Vec<WinCounts>, Error> {
        let mut counts = vec![WinCounts::default(); costs.len()];
        let drawing = Drawing { costs, handicap: 0.0, needs: wanted, purpose: Purpose::Confirmation };
        let mut dice = Dice::new(self.bouts.lab.seed, Purpose::Resampling, self.bouts.played);
        self.play(drawing, count, |sample| {
            // A pair that is drawn more often than the least wanted is counted less often, which restores the odds.
            if wanted.is_some_and(|wanted| fraction(&mut dice) * sample.sum_of(wanted) >= 1.0) {
                return;
            }
            for (army, half_points) in sample.results() {
                for &(unit, _) in &army.units {
                    counts[unit].add(half_points);
                }
            }
        })?;
        Ok(counts)
    }

    fn draw(&mut self, drawing: Drawing<'_>, venue: usize) -> Result<(RandomBattle, Site<'a>), Problem> {
        let (field, budget) = self.venue(venue);
        let site = field.draw(&mut self.dice);
        let lead = exp(drawing.handicap * (fraction(&mut self.dice) - 0.5));
        let mut army = |budget: f64| random_army(&self.market, Purse { costs: drawing.costs, budget }, &mut self.dice);
        let armies = [army(budget * lead)?, army(budget / lead)?];
        Ok((RandomBattle { armies, half_points: 0, venue, length: site.size.length }, site))
    }

    /// Plays the battles, and gives each to `see`. Armies for which the field has no room are cut down and tried again.
    fn fight(
        &mut self,
        mut samples: Vec<(RandomBattle, Site<'a>)>,
        purpose: Purpose,
        see: &mut impl FnMut(RandomBattle),
    ) -> Result<(), Error> {
        for attempt in 0..MOST_SHRINKINGS {
            let bouts: Vec<_> =
                samples.iter().map(|(sample, site)| self.fields.bout(*site, sample.armies.each_ref(), 0)).collect();
            let results = self.bouts.play(&self.market, &bouts, purpose)?;
            let mut unplayed = Vec::new();
            for ((mut sample, site), result) in samples.into_iter().zip(results) {
                if let Some(half_points) = result {
                    see(RandomBattle { half_points, ..sample });
                    continue;
                }
                for BoughtArmy { faction, units } in &mut sample.armies {
                    for (unit, count) in units {
                        let fewest = self.market.fewest(*faction, *unit).max(1);
                        *count = ((f64::from(*count) * SHRINKING + fraction(&mut self.dice)) as u32).max(fewest);
                    }
                }
                unplayed.push((sample, site));
            }
            self.shrunk += if attempt == 0 { unplayed.len() } else { 0 };
            if unplayed.is_empty() {
                break;
            }
            samples = unplayed;
        }
        Ok(())
    }
}

/// The greatest sum of `needs` that a pair of armies can have, unless limits force more unit types on an army than it
/// would draw.
fn most_of_a_pair(needs: &[f64], market: &Market) -> f64 {
    let of_army = |faction: usize| -> f64 {
        let mut own: Vec<_> = market.troops(faction).into_iter().map(|unit| needs[unit]).collect();
        own.sort_by(|a, b| b.total_cmp(a));
        let supports = market.members(faction).into_iter().filter(|&unit| market.is_support(unit));
        own.into_iter().take(Market::MOST_TYPES_AT_RANDOM).chain(supports.map(|unit| needs[unit])).sum()
    };
    2.0 * (0..market.factions.len()).map(of_army).fold(0.0, f64::max)
}
