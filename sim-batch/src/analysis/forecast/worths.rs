//! The worth of each unit type that best explains some battles, and how sure it is.
//!
//! An army is worth the sum of its units. The log-odds of its score are `slope` times the logarithm of the ratio of the
//! two armies' worths. That is only roughly true, and it need not be more: when the worths are the costs at which the
//! armies were bought, the fit says just that spending more on no one unit type wins more often. The errors are the
//! sandwich kind, which do not rest on the model either.

use crate::analysis::market::{BoughtArmy, Market};
use crate::stats::math::{dot, exp, inverse, ln, logistic, product};

/// The slope that is assumed until one is measured.
pub(in crate::analysis) const USUAL_SLOPE: f64 = 8.0;
/// Before any battle, the slope is taken to be within about this of the usual one.
const SLOPE_DOUBT: f64 = 10.0;
/// The slope is kept at this or above. One that sinks to it means that numbers do not decide the battles.
const LEAST_SLOPE: f64 = 0.3;
/// Before any battle, a worth is taken to be within about this many steps of where it starts. [`Unknowns`] says what a
/// step is.
const WORTH_DOUBT: f64 = 0.7;
/// One pass moves a worth by at most this many steps.
const MOST_MOVE: f64 = 0.5;
/// The passes end when no worth moves by more than this many steps.
const STILL: f64 = 1e-4;
const MOST_PASSES: usize = 30;
const MOST_LOG_ODDS: f64 = 30.0;
/// An army is worth at least this share of its enemy, however many of its units are worth less than nothing.
const LEAST_RATIO: f64 = 1e-3;
/// The step in which a support's worth is fitted is at least this share of the budget.
const SUPPORT_STEP: f64 = 0.1;

/// The first army's score against the second, and how much that counts.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Evidence<'a> {
    pub armies: &'a [BoughtArmy; 2],
    pub score: f64,
    pub weight: f64,
}

/// A worth for each of the scenario's unit types, and how fast the score rises with an army's.
#[derive(Clone)]
pub(in crate::analysis) struct Worths {
    pub units: Vec<f64>,
    pub slope: f64,
}

/// What a fit may change.
pub(in crate::analysis) struct Unknowns {
    /// Each unit type whose worth is sought, with the step in which that worth moves. `None` is a step in its
    /// logarithm. A support has a fixed amount instead, since it may be worth nothing or less.
    pub units: Vec<(usize, Option<f64>)>,
    /// The one of `units` that keeps its worth.
    pub anchor: Option<usize>,
}

/// The worths that best explain some battles.
pub(in crate::analysis) struct WorthFit {
    pub worths: Worths,
    /// The standard error of the worth of each of the scenario's unit types. The anchor has the error that it would
    /// have if the other worths were known.
    pub errors: Vec<f64>,
    pub slope_error: f64,
}

/// Sums over the battles, with a place for each unknown worth and a last for the slope.
struct ScoringSums {
    gradient: Vec<f64>,
    information: Vec<Vec<f64>>,
    scatter: Vec<Vec<f64>>,
}

impl Unknowns {
    /// The worths of the `sought` unit types, which are now taken to be `worths`.
    pub fn of(market: &Market, sought: &[usize], anchor: Option<usize>, worths: &[f64], budget: f64) -> Self {
        let step = |unit: usize| market.is_support(unit).then(|| worths[unit].max(SUPPORT_STEP * budget));
        Self { units: sought.iter().map(|&unit| (unit, step(unit))).collect(), anchor }
    }
}

impl WorthFit {
    /// Whether more units clearly win more often. If not, the battles say nothing of any worth.
    pub fn do_numbers_tell(&self) -> bool {
        self.worths.slope > LEAST_SLOPE && self.worths.slope > 2.0 * self.slope_error
    }
}

/// Fits the worths to the weighted battles by Fisher's scoring, from `start`.
pub(in crate::analysis) fn fit(samples: &[Evidence<'_>], start: &Worths, unknowns: &Unknowns) -> WorthFit {
    let slope_place = unknowns.units.len();
    let anchor_place = unknowns.units.iter().position(|&(unit, _)| Some(unit) == unknowns.anchor);
    let mut moves = vec![0.0; slope_place];
    let mut worths = start.clone();
    for pass in 1.. {
        let mut sums = ScoringSums::over(samples, &worths, unknowns);
        for (place, moved) in moves.iter().enumerate() {
            sums.add_doubt(place, *moved, WORTH_DOUBT);
        }
        sums.add_doubt(slope_place, worths.slope - USUAL_SLOPE, SLOPE_DOUBT);
        let anchor_error = anchor_place.map(|place| sums.pin(place));
        let inverted = inverse(sums.information);
        let steps = product(&inverted, &sums.gradient);
        let is_still = pass > 1 && steps[..slope_place].iter().all(|step| step.abs() < STILL);
        if pass == MOST_PASSES || is_still {
            let error = |place: usize| {
                let row = &inverted[place];
                dot(row, &product(&sums.scatter, row)).max(0.0).sqrt()
            };
            let mut errors = vec![0.0; worths.units.len()];
            for (place, &(unit, step)) in unknowns.units.iter().enumerate() {
                let in_steps = anchor_error.filter(|_| Some(place) == anchor_place).unwrap_or_else(|| error(place));
                errors[unit] = in_steps * step.unwrap_or(worths.units[unit]);
            }
            return WorthFit { worths, errors, slope_error: error(slope_place) };
        }
        for ((&(unit, step), moved), next) in unknowns.units.iter().zip(&mut moves).zip(&steps) {
            *moved += next.clamp(-MOST_MOVE, MOST_MOVE);
            worths.units[unit] = step.map_or(start.units[unit] * exp(*moved), |step| start.units[unit] + *moved * step);
        }
        worths.slope =
            (worths.slope + steps[slope_place]).clamp(worths.slope / 2.0, worths.slope * 2.0).max(LEAST_SLOPE);
    }
    unreachable!("the last pass returns")
}

impl ScoringSums {
    fn over(samples: &[Evidence<'_>], worths: &Worths, unknowns: &Unknowns) -> Self {
        let size = unknowns.units.len() + 1;
        let mut places = vec![None; worths.units.len()];
        for (place, &(unit, step)) in unknowns.units.iter().enumerate() {
            places[unit] = Some((place, step.unwrap_or(worths.units[unit])));
        }
        let square = || vec![vec![0.0; size]; size];
        let mut sums = Self { gradient: vec![0.0; size], information: square(), scatter: square() };
        // How the log-odds change with each unknown. A unit type that both armies have is there twice.
        let mut slopes = Vec::new();
        for sample @ &Evidence { weight, .. } in samples {
            let [first, second] = sample.armies.each_ref().map(|army| army.cost(&worths.units));
            let least = LEAST_RATIO * first.max(second);
            if least <= 0.0 {
                continue;
            }
            let totals = [first.max(least), second.max(least)];
            let lead = ln(totals[0] / totals[1]);
            slopes.clear();
            slopes.push((size - 1, lead));
            for ((army, total), sign) in sample.armies.iter().zip(totals).zip([1.0, -1.0]) {
                for &(unit, count) in &army.units {
                    if let Some((place, step)) = places[unit] {
                        slopes.push((place, sign * worths.slope * f64::from(count) * step / total));
                    }
                }
            }
            let expected = logistic((worths.slope * lead).clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS));
            let surprise = weight * (sample.score - expected);
            sums.add(&slopes, surprise, weight * expected * (1.0 - expected));
        }
        sums
    }

    fn add(&mut self, slopes: &[(usize, f64)], surprise: f64, steepness: f64) {
        for &(row, one) in slopes {
            self.gradient[row] += surprise * one;
            for &(column, other) in slopes {
                self.information[row][column] += steepness * one * other;
                self.scatter[row][column] += surprise * surprise * one * other;
            }
        }
    }

    /// Pulls an unknown that has `moved` back toward its start, which keeps it finite when one army wins every battle.
    fn add_doubt(&mut self, place: usize, moved: f64, doubt: f64) {
        let strength = 1.0 / (doubt * doubt);
        self.gradient[place] -= strength * moved;
        self.information[place][place] += strength;
        self.scatter[place][place] += strength;
    }

    /// Keeps an unknown where it is, and returns the error that it would have if the rest were known.
    fn pin(&mut self, place: usize) -> f64 {
        let error = self.scatter[place][place].sqrt() / self.information[place][place];
        for matrix in [&mut self.information, &mut self.scatter] {
            matrix[place].fill(0.0);
            matrix.iter_mut().for_each(|row| row[place] = 0.0);
        }
        self.information[place][place] = 1.0;
        self.gradient[place] = 0.0;
        error
    }
}
