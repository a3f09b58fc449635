//! A short points formula, fitted to the fair costs, and its error on unit types that it was not fitted to.
//!
//! The formula is a product, so its logarithm is a linear regression. Terms are added one at a time, each the one that
//! best predicts unit types that are left out. The error that is reported repeats that whole choice without each unit type.

mod terms;

use sim_core::{Problem, Scenario};

use self::terms::{FittedUnits, Term};
use super::result::{FormulaFit, Prices};
use crate::analysis::lab::Lab;
use crate::analysis::market::rounded_cost;
use crate::stats::math::{dot, exp, inverse, ln, product};

const FEWEST_UNIT_TYPES: usize = 4;
const MOST_TERMS: usize = 6;
/// A formula has at most one term for each this many unit types.
const UNIT_TYPES_PER_TERM: f64 = 2.5;
/// A further term must cut the squared error to this share.
const WORTHWHILE: f64 = 0.85;
/// The error is measured by at most this many fits, so a larger roster has several unit types left out of each.
const MOST_FOLDS: usize = 20;
/// A price whose interval is wider than this, top over bottom, is not fitted.
const WIDEST_INTERVAL: f64 = 1.5;
/// Added to the diagonal of the normal equations, to keep them solvable when two terms say the same.
const RIDGE: f64 = 1e-6;
/// A prediction's logarithm is kept within this, so that a wild one is still a number.
const MOST_LOG_COST: f64 = 30.0;
const HUNDREDTHS: f64 = 100.0;

/// A least-squares fit of the costs' logarithms to some terms. The first coefficient is the constant's.
struct Regression<'a> {
    terms: Vec<&'a Term>,
    coefficients: Vec<f64>,
    /// The sum of the squared errors, each with its own unit type left out.
    loss: f64,
}

impl Prices {
    /// Fits a formula to the prices, or warns that there are too few.
    pub fn fit_formula(&mut self, lab: &mut Lab<'_>, scenario: &Scenario) {
        let is_narrow =
            |low: Option<f64>, high: Option<f64>| low.zip(high).is_none_or(|(low, high)| high < WIDEST_INTERVAL * low);
        let narrow = self.units.iter().filter(|(_, price)| is_narrow(price.low, price.high));
        let (names, logs): (Vec<_>, Vec<_>) =
            narrow.filter_map(|(name, price)| Some((name.clone(), ln(price.usable_cost()?)))).unzip();
        if names.len() < FEWEST_UNIT_TYPES {
            let cause = format!(
                "it takes {FEWEST_UNIT_TYPES} unit types with close prices to fit and test one, and there are {}",
                names.len()
            );
            return lab.warn(Problem::new("the formula", cause));
        }
        let borrowed: Vec<_> = names.iter().map(String::as_str).collect();
        let roster = FittedUnits::new(scenario, &borrowed);
        let terms = roster.terms();
        let all: Vec<_> = (0..names.len()).collect();
        let printed = choose(&terms, &logs, &all).into_printed(&logs);
        for (unit, name) in names.iter().enumerate() {
            self.units[name].formula_cost = Some(rounded_cost(exp(printed.predict(unit))));
        }
        let held_out = held_out_errors(&terms, &logs);
        let mean_size = |errors: &[f64]| errors.iter().map(|error| error.abs()).sum::<f64>() / errors.len() as f64;
        let cells = printed.text(Some(&|column| roster.cell(column))).filter(|_| roster.first_row().is_some());
        self.formula = printed.text(None);
        self.formula_fit = Some(FormulaFit {
            row: cells.as_ref().and(roster.first_row()),
            cells,
            error: mean_size(&held_out),
            error_of_one_cost: mean_size(&held_out_errors(&[], &logs)),
            held_out: names.iter().cloned().zip(held_out).collect(),
        });
    }
}

/// For each unit type, the share by which a formula that was chosen and fitted without it misses its cost.
fn held_out_errors(terms: &[Term], logs: &[f64]) -> Vec<f64> {
    let folds = logs.len().min(MOST_FOLDS);
    let without =
        |fold: usize| choose(terms, logs, &Vec::from_iter((0..logs.len()).filter(|unit| unit % folds != fold)));
    let regressions: Vec<_> = (0..folds).map(without).collect();
    (0..logs.len()).map(|unit| exp(regressions[unit % folds].predict(unit) - logs[unit]) - 1.0).collect()
}

/// The terms that best predict the `logs` of the costs of `units`.
fn choose<'a>(terms: &'a [Term], logs: &[f64], units: &[usize]) -> Regression<'a> {
    let most_terms = MOST_TERMS.min((units.len() as f64 / UNIT_TYPES_PER_TERM) as usize);
    let mut chosen = Vec::new();
    let mut best = Regression::new(Vec::new(), logs, units);
    let mut loss_to_beat = best.loss;
    for _ in 0..most_terms {
        let unused = (0..terms.len()).filter(|term| !chosen.contains(term));
        let with =
            |term: usize| Regression::new(chosen.iter().chain([&term]).map(|&own| &terms[own]).collect(), logs, units);
        let Some((term, next)) = unused.map(|term| (term, with(term))).min_by(|a, b| a.1.loss.total_cmp(&b.1.loss))
        else {
            break;
        };
        chosen.push(term);
        loss_to_beat *= WORTHWHILE;
        if next.loss < loss_to_beat {
            loss_to_beat = next.loss;
            best = next;
        }
    }
    best
}

fn row_of(terms: &[&Term], unit: usize) -> Vec<f64> {
    [1.0].into_iter().chain(terms.iter().map(|term| term.values[unit])).collect()
}

impl<'a> Regression<'a> {
    fn new(terms: Vec<&'a Term>, logs: &[f64], units: &[usize]) -> Self {
        let size = terms.len() + 1;
        let rows: Vec<_> = units.iter().map(|&unit| (row_of(&terms, unit), logs[unit])).collect();
        let sum = |a: usize, b: usize| {
            rows.iter().map(|(row, _)| row[a] * row[b]).sum::<f64>() + if a == b { RIDGE } else { 0.0 }
        };
        let inverted = inverse((0..size).map(|a| (0..size).map(|b| sum(a, b)).collect()).collect());
        let moments: Vec<f64> = (0..size).map(|a| rows.iter().map(|(row, log)| row[a] * log).sum()).collect();
        let coefficients = product(&inverted, &moments);
        let left_out_error = |(row, log): &(Vec<f64>, f64)| {
            let leverage = dot(row, &product(&inverted, row));
            // A unit type that alone sets a coefficient has no error to see, and cannot be predicted.
            ((log - dot(row, &coefficients)).abs() + RIDGE.sqrt()) / (1.0 - leverage).max(RIDGE)
        };
        let loss = rows.iter().map(left_out_error).map(|error| error * error).sum();
        Self { terms, coefficients, loss }
    }

    fn predict(&self, unit: usize) -> f64 {
        dot(&row_of(&self.terms, unit), &self.coefficients).clamp(-MOST_LOG_COST, MOST_LOG_COST)
    }

    /// Each term's power or multiplier, to two places.
    fn numbers(&self) -> impl Iterator<Item = (&Term, f64)> {
        let two_places = |number: f64| (number * HUNDREDTHS).round() / HUNDREDTHS + 0.0;
        self.terms.iter().zip(&self.coefficients[1..]).map(move |(&term, &coefficient)| {
            let multiplier = two_places(exp(coefficient)).max(1.0 / HUNDREDTHS);
            (term, if term.is_power() { two_places(coefficient) } else { multiplier })
        })
    }

    /// The regression with its numbers rounded as they are printed, and the constant that then fits best.
    fn into_printed(mut self, logs: &[f64]) -> Self {
        let coefficients = self.numbers().map(|(term, number)| if term.is_power() { number } else { ln(number) });
        self.coefficients = [0.0].into_iter().chain(coefficients).collect();
        let missed: f64 = logs.iter().enumerate().map(|(unit, log)| log - self.predict(unit)).sum();
        self.coefficients[0] = ln(rounded_cost(exp(missed / logs.len() as f64)));
        self
    }

    fn text(&self, cell: Option<terms::CellOf<'_>>) -> Option<String> {
        let mut text = format!("={}", rounded_cost(exp(self.coefficients[0])));
        for (term, number) in self.numbers() {
            text += &format!("*{}", term.text(number, cell)?);
        }
        Some(text)
    }
}
