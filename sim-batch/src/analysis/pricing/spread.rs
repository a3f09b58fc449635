//! How far the prices move with the field, the budget and the gap between the armies.

use std::cmp::Ordering;

use indexmap::IndexMap;

use super::draws::RandomBattle;
use super::result::{ConditionPrices, Prices};
use super::search::PriceSearch;
use crate::analysis::forecast::worths::{WorthFit, fit};
use crate::analysis::market::rounded_cost;

type Filter = Box<dyn Fn(&RandomBattle) -> bool>;

/// The prices on each field at each budget, if there are several, and then on the shorter and on the longer fields.
pub(super) fn conditions(search: &PriceSearch<'_, '_>, overall: &WorthFit, priced: &[usize]) -> Vec<ConditionPrices> {
    let everywhere = ConditionPrices { field: None, budget: None, length: None, costs: IndexMap::new() };
    let mut by_venue: Vec<(ConditionPrices, Filter)> = Vec::new();
    for index in 0..search.sampler.venues() {
        let (field, budget) = search.sampler.venue(index);
        let condition = ConditionPrices { field: Some(field.name.clone()), budget: Some(budget), ..everywhere.clone() };
        by_venue.push((condition, Box::new(move |sample| sample.venue == index)));
    }
    let mut by_length: Vec<(ConditionPrices, Filter)> = Vec::new();
    for (name, length) in [("shorter", Ordering::Less), ("longer", Ordering::Greater)] {
        let condition = ConditionPrices { length: Some(name), ..everywhere.clone() };
        by_length.push((condition, Box::new(move |sample| sample.length == length)));
    }
    [by_venue, by_length].into_iter().flat_map(|parts| priced_apart(search, overall, priced, parts)).collect()
}

/// Gives each price the least and the greatest of its values over the conditions.
pub(super) fn note_spreads(prices: &mut Prices) {
    for (name, price) in prices.units.iter_mut().filter(|(_, price)| !price.is_kept()) {
        let apart = prices.conditions.iter().filter_map(|condition| condition.costs.get(name).copied());
        let costs = apart.chain(price.fair_cost);
        price.spread_low = costs.clone().reduce(f64::min);
        price.spread_high = costs.reduce(f64::max);
    }
}

/// Fits the prices to each part of the battles. A part that has no battles, or all of them, is left out.
fn priced_apart(
    search: &PriceSearch<'_, '_>,
    overall: &WorthFit,
    priced: &[usize],
    parts: Vec<(ConditionPrices, Filter)>,
) -> Vec<ConditionPrices> {
    let weighted = search.weighted();
    let mut fitted = Vec::new();
    for (condition, holds) in parts {
        let own: Vec<_> =
            weighted.iter().zip(&search.samples).filter(|(_, sample)| holds(sample)).map(|(own, _)| *own).collect();
        if !own.is_empty() && own.len() < weighted.len() {
            fitted.push((condition, fit(&own, &overall.worths, &search.unknowns())));
        }
    }
    for &unit in priced {
        let worth = overall.worths.units[unit];
        let square = |number: f64| number * number;
        let seen: f64 = fitted.iter().map(|(_, own)| square(own.worths.units[unit] - worth)).sum();
        // A part's battles are among the whole's, so the variance of their difference is the difference of their variances.
        let by_dice: f64 = fitted.iter().map(|(_, own)| square(own.errors[unit]) - square(overall.errors[unit])).sum();
        let kept = if seen > by_dice.max(0.0) { (1.0 - by_dice.max(0.0) / seen).sqrt() } else { 0.0 };
        for (condition, own) in &mut fitted {
            let cost = worth + kept * (own.worths.units[unit] - worth);
            let cost = if cost > 0.0 { rounded_cost(cost) } else { 0.0 };
            condition.costs.insert(search.sampler.market.name(unit).to_owned(), cost);
        }
    }
    fitted.into_iter().map(|(condition, _)| condition).collect()
}
