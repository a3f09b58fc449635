//! How far the prices move with the field, the budget and the gap between the armies.

use std::cmp::Ordering;

use indexmap::IndexMap;
use serde::Serialize;

use super::draws::Sample;
use super::model::{Fit, fit};
use super::search::PriceSearch;
use crate::analysis::price::rounded;

/// The prices in some of the battles.
#[derive(Clone, Debug, Serialize)]
pub struct Condition {
    /// `None` for all of them.
    pub field: Option<String>,
    /// `None` for all of them.
    pub budget: Option<f64>,
    /// `shorter` or `longer` than the fields as they were written; `None` for all lengths.
    pub length: Option<&'static str>,
    /// Each price there, with as much of its difference from the whole taken away as the dice would explain.
    pub costs: IndexMap<String, f64>,
}

type Filter = Box<dyn Fn(&Sample) -> bool>;

/// Each field at each budget, if there are several, and then the shorter and the longer fields.
pub(super) fn conditions(search: &PriceSearch<'_, '_, '_, '_>, overall: &Fit, priced: &[usize]) -> Vec<Condition> {
    let everywhere = Condition { field: None, budget: None, length: None, costs: IndexMap::new() };
    let mut by_ground: Vec<(Condition, Filter)> = Vec::new();
    for (index, ground) in search.sampler.grounds.all.iter().enumerate() {
        let condition =
            Condition { field: Some(ground.field.clone()), budget: Some(ground.budget), ..everywhere.clone() };
        by_ground.push((condition, Box::new(move |sample| sample.ground == index)));
    }
    let mut by_length: Vec<(Condition, Filter)> = Vec::new();
    for (name, length) in [("shorter", Ordering::Less), ("longer", Ordering::Greater)] {
        let condition = Condition { length: Some(name), ..everywhere.clone() };
        by_length.push((condition, Box::new(move |sample| sample.length == length)));
    }
    [by_ground, by_length].into_iter().flat_map(|parts| priced_apart(search, overall, priced, parts)).collect()
}

/// A part that has no battles, or all of them, is left out.
fn priced_apart(
    search: &PriceSearch<'_, '_, '_, '_>,
    overall: &Fit,
    priced: &[usize],
    parts: Vec<(Condition, Filter)>,
) -> Vec<Condition> {
    let weighted = search.weighted();
    let mut fitted = Vec::new();
    for (condition, holds) in parts {
        let own: Vec<_> = weighted.iter().copied().filter(|(sample, _)| holds(sample)).collect();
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
            condition
                .costs
                .insert(search.sampler.market.name(unit).to_owned(), if cost > 0.0 { rounded(cost) } else { 0.0 });
        }
    }
    fitted.into_iter().map(|(condition, _)| condition).collect()
}
