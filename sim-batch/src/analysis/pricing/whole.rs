//! Whole costs that keep the ratios of the fair ones as well as they can.

use indexmap::IndexMap;

use super::result::{Prices, Rounding};
use crate::stats::math::mean;

/// Rounding hurts if it puts a unit type off by more than this against the rest, which is about the error of a price.
const HARMLESS: f64 = 0.03;
/// A factor at which a cost would be exactly half way is multiplied by this, so that the cost rounds up.
const JUST_PAST: f64 = 1.0 + 1e-9;
/// The factors for every cost and budget that are tried, in turn, when rounding hurts.
const LARGER_SCALES: [u32; 12] = [2, 3, 4, 5, 10, 20, 50, 100, 200, 1000, 10_000, 1_000_000];

impl Prices {
    /// Gives each unit type that has a confirmed price, or keeps a whole cost, a whole cost.
    pub(super) fn choose_whole_costs(&mut self) {
        let usable = self.units.iter().filter(|(_, price)| !price.is_kept() || price.cost.fract() == 0.0);
        let usable =
            usable.filter_map(|(name, price)| Some((name.clone(), price.usable_cost().filter(|&cost| cost > 0.0)?)));
        let (names, fair): (Vec<_>, Vec<_>) = usable.unzip();
        if names.is_empty() {
            return;
        }
        let whole = together(&fair);
        let (worst, error) = worst_error(&fair, &whole);
        let at_scale = |scale: u32| {
            let scaled: Vec<_> = fair.iter().map(|cost| cost * f64::from(scale)).collect();
            let whole = together(&scaled);
            (worst_error(&scaled, &whole).1.abs() <= HARMLESS).then_some((scale, whole))
        };
        let larger = if error.abs() > HARMLESS { LARGER_SCALES.into_iter().find_map(at_scale) } else { None };
        let by_name = |costs: &[f64]| -> IndexMap<_, _> {
            names.iter().cloned().zip(costs.iter().map(|&cost| cost as u64)).collect()
        };
        self.whole_cost = by_name(&whole);
        for (name, &cost) in &self.whole_cost {
            self.units[name].whole_cost = Some(cost);
        }
        self.rounding = Some(Rounding {
            unit: names[worst].clone(),
            error,
            scale: larger.as_ref().map(|(scale, _)| *scale),
            scaled_costs: larger.map(|(_, costs)| by_name(&costs)).unwrap_or_default(),
        });
    }
}

/// Each cost rounded up or down, so that the ratios of whole to fair cost differ least among themselves.
///
/// Only ratios matter to a game. The best choice has each cost at its nearest for some common factor, and that changes
/// only where a cost passes a half, so those factors are all that need be tried.
fn together(fair: &[f64]) -> Vec<f64> {
    let at_factor = |factor: f64| -> Vec<f64> {
        fair.iter().map(|&cost| (cost * factor).round().clamp(cost.floor(), cost.ceil()).max(1.0)).collect()
    };
    let turning_points = fair.iter().map(|cost| (cost.floor() + 0.5) / cost * JUST_PAST);
    let scatter = |whole: &Vec<f64>| errors(fair, whole).iter().map(|error| error * error).sum::<f64>();
    let choices = [1.0, 0.0].into_iter().chain(turning_points).map(at_factor);
    choices.min_by(|a, b| scatter(a).total_cmp(&scatter(b))).expect("there is a first choice")
}

/// Each unit type's ratio of whole to fair cost, over the mean of those ratios, less 1.
fn errors(fair: &[f64], whole: &[f64]) -> Vec<f64> {
    let ratios: Vec<_> = whole.iter().zip(fair).map(|(whole, fair)| whole / fair).collect();
    let mean = mean(&ratios);
    ratios.into_iter().map(|ratio| ratio / mean - 1.0).collect()
}

fn worst_error(fair: &[f64], whole: &[f64]) -> (usize, f64) {
    let errors = errors(fair, whole).into_iter().enumerate();
    errors.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).expect("there is a cost")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_are_rounded_the_same_way_where_that_keeps_their_ratios() {
        // Rounded one by one, near twins would cost 10 and 11.
        assert_eq!(together(&[10.45, 10.55])[0], together(&[10.45, 10.55])[1]);
        // 3 to 6 is nearer to 2.6 to 5.4 than 3 to 5 is.
        assert_eq!(together(&[2.6, 5.4]), [3.0, 6.0]);
        assert_eq!(together(&[10.0, 0.2, 19.9]), [10.0, 1.0, 20.0]);
    }
}
