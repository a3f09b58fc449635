//! Checking the prices on fresh battles between random armies.

use super::result::{Price, Prices};
use super::search::{Aim, PriceSearch, STANDARD_ERRORS};
use crate::analysis::forecast::worths::WorthFit;
use crate::analysis::market::{no_room, rounded_cost};
use crate::error::Error;
use crate::stats::math::exp;
use crate::stats::score::WinCounts;

/// The fresh battles at the new costs, for each unit type and run.
const BATTLES_AFTER: f64 = 0.25;
/// The fresh battles at the written costs, for each unit type and run.
const BATTLES_BEFORE: f64 = 0.08;
/// When only some unit types are priced, each gets this many times the fresh battles, since it shares them with fewer
/// others.
const PARTIAL_FACTOR: f64 = 2.0;
/// The written costs are not played if one is off by more than this factor, since its armies would be absurd.
const MOST_MISPRICING: f64 = 16.0;
/// There is a warning if more than this share of the battles at the new costs had their armies cut down to fit the
/// field.
const NOTABLE_SHRINKING: f64 = 0.05;
/// A support has a price only if its worth is this many standard errors above nothing. An army has so few that fresh
/// battles would not show a price that was mere chance.
const ERRORS_OF_A_SUPPORT: f64 = 3.5;

impl PriceSearch<'_, '_> {
    /// The unit types whose worth can be told from nothing, and fits the budget. There are none if only the anchor
    /// would be left.
    pub fn priceable(&self, fit: &WorthFit) -> Vec<usize> {
        let budget = self.sampler.least_budget();
        let has_price = |&unit: &usize| {
            let worth = fit.worths.units[unit];
            let errors = if self.sampler.market.is_support(unit) { ERRORS_OF_A_SUPPORT } else { STANDARD_ERRORS };
            Some(unit) == self.anchor || (errors * fit.errors[unit] < worth && worth <= budget)
        };
        let priced: Vec<_> = self.sought.iter().copied().filter(has_price).collect();
        let is_any = priced.iter().any(|&unit| Some(unit) != self.anchor);
        if is_any && fit.do_numbers_tell() { priced } else { Vec::new() }
    }

    /// For each unit type, the fresh results of the armies that have it. `battles` are played for each unit type and
    /// run.
    fn scores(&mut self, costs: &[f64], battles: f64, aim: &Aim) -> Result<Vec<WinCounts>, Error> {
        let wanted = self.wanted();
        let count = (battles * aim.runs * aim.size * if wanted.is_some() { PARTIAL_FACTOR } else { 1.0 }).ceil();
        self.sampler.shrunk = 0;
        let scores = self.sampler.scores(costs, wanted.as_deref(), count as usize)?;
        if battles == BATTLES_AFTER && self.sampler.shrunk as f64 > NOTABLE_SHRINKING * count {
            let cause =
                "the field has no room for some of the armies that this buys, so their battles had smaller ones";
            let budget = self.sampler.budgets.iter().copied().fold(0.0, f64::max);
            self.sampler.bouts.lab.warn(no_room(budget, cause));
        }
        Ok(scores)
    }

    /// Plays at the old costs and the new, without the unit types that have no price, and fills in the prices.
    /// Returns the new costs.
    pub fn confirm(
        &mut self,
        fit: &WorthFit,
        priced: &[usize],
        aim: &Aim,
        prices: &mut Prices,
    ) -> Result<Vec<f64>, Error> {
        self.sampler.bouts.lab.note_stage("fresh battles");
        self.sampler.market.keep(|unit| priced.contains(&unit) || !self.sought.contains(&unit));
        let written = self.sampler.market.written_costs();
        let mut costs = written.clone();
        for &unit in priced.iter().filter(|&&unit| Some(unit) != self.anchor) {
            costs[unit] = rounded_cost(fit.worths.units[unit]);
        }
        let is_playable =
            |&unit: &usize| (1.0 / MOST_MISPRICING..MOST_MISPRICING).contains(&(written[unit] / costs[unit]));
        let mut before = vec![WinCounts::default(); costs.len()];
        if priced.iter().all(is_playable) {
            match self.scores(&written, BATTLES_BEFORE, aim) {
                // The written costs may buy no legal army, and that is no reason to withhold the new ones.
                Err(Error::Input(_)) => {}
                scores => before = scores?,
            }
        }
        self.sampler.bouts.lab.take_undecided();
        let after = self.scores(&costs, BATTLES_AFTER, aim)?;
        prices.undecided = self.sampler.bouts.lab.take_undecided();

        let market = &self.sampler.market;
        let reach = |unit: usize| STANDARD_ERRORS * fit.errors[unit] / fit.worths.units[unit];
        for &unit in priced {
            let [low, high] =
                [-reach(unit), reach(unit)].map(|end| if market.is_support(unit) { 1.0 + end } else { exp(end) });
            let range = [costs[unit] * low, costs[unit] * high];
            prices.units[market.name(unit)] =
                Price::found(written[unit], costs[unit], range, [before[unit], after[unit]]);
        }
        let widest = priced.iter().map(|&unit| reach(unit)).fold(0.0, f64::max);
        self.sampler.bouts.lab.check_precision(widest);
        Ok(costs)
    }

    /// Chooses whole costs, and plays at them.
    pub fn confirm_whole(&mut self, costs: &[f64], aim: &Aim, prices: &mut Prices) -> Result<(), Error> {
        prices.choose_whole_costs();
        let mut costs = costs.to_vec();
        for unit in self.sampler.market.units() {
            costs[unit] =
                prices.units[self.sampler.market.name(unit)].whole_cost.map_or(costs[unit], |cost| cost as f64);
        }
        let scores = self.scores(&costs, BATTLES_AFTER, aim)?;
        for &unit in &self.sought {
            prices.units[self.sampler.market.name(unit)].after_whole = scores[unit].summary_if_played();
        }
        Ok(())
    }
}
