//! Logistic regression with many terms, of which each row has few.
//!
//! Each weight has a normal prior, so a term that no row has stays at its prior mean. The likeliest weights are found by
//! Newton's method, and each of its steps by conjugate gradients, which never form the matrix.

use std::ops::Range;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::math::{dot, logistic};

const NEWTON_STEPS: usize = 3;
const MOST_GRADIENT_STEPS: usize = 40;
/// A Newton step is found once its squared residual has shrunk to this share.
const SOLVED: f64 = 1e-4;
/// A Newton step that makes the fit worse is halved up to this many times.
const MOST_HALVINGS: usize = 8;
/// The rows are summed in this many parts whatever the threads, so that the sums are always rounded alike.
const PARTS: usize = 4;

/// What is believed of a weight: its likeliest value, and its standard deviation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Belief {
    pub mean: f64,
    pub doubt: f64,
}

impl Belief {
    /// What the same evidence would say, if the doubt of the `prior` had been so many `times` as large.
    pub fn under_wider_prior(self, prior: Self, times: f64) -> Self {
        let [own, of_prior] = [self, prior].map(|belief| 1.0 / (belief.doubt * belief.doubt));
        let precision = own - of_prior + of_prior / (times * times);
        Self { mean: prior.mean + (self.mean - prior.mean) * own / precision, doubt: 1.0 / precision.sqrt() }
    }
}

struct Row {
    terms: Range<usize>,
    successes: f64,
    trials: f64,
}

#[derive(Default)]
pub(crate) struct Regression {
    rows: Vec<Row>,
    /// The terms of all rows: each one's place among the weights, and its value.
    terms: Vec<(u32, f32)>,
}

impl Regression {
    /// Adds a term to the row that [`Self::end_row`] will end.
    pub fn add_term(&mut self, place: usize, value: f64) {
        self.terms.push((place as u32, value as f32));
    }

    pub fn end_row(&mut self, successes: f64, trials: f64) {
        let start = self.rows.last().map_or(0, |row| row.terms.end);
        self.rows.push(Row { terms: start..self.terms.len(), successes, trials });
    }

    /// Improves `weights`, on the threads of the current pool. The doubt of each is what it would be if the others were known.
    pub fn fit(&self, priors: &[Belief], mut weights: Vec<f64>) -> Vec<Belief> {
        let precisions: Vec<_> = priors.iter().map(|prior| 1.0 / (prior.doubt * prior.doubt)).collect();
        let mut diagonal = precisions.clone();
        for _ in 0..NEWTON_STEPS {
            let chances: Vec<_> = self.rows.iter().map(|row| logistic(self.sum(row, &weights))).collect();
            let steepness = |at: usize| self.rows[at].trials * chances[at] * (1.0 - chances[at]);
            let pulls = (0..priors.len()).map(|at| precisions[at] * (priors[at].mean - weights[at])).collect();
            let gradient = self.spread(pulls, |at, row| row.successes - row.trials * chances[at]);
            diagonal.clone_from(&precisions);
            for (at, row) in self.rows.iter().enumerate() {
                for &(place, value) in &self.terms[row.terms.clone()] {
                    diagonal[place as usize] += steepness(at) * f64::from(value * value);
                }
            }
            let mut step = solve(gradient, &diagonal, |way| {
                let of_priors = way.iter().zip(&precisions).map(|(along, precision)| along * precision).collect();
                self.spread(of_priors, |at, row| steepness(at) * self.sum(row, way))
            });
            let misfit = self.misfit(priors, &weights);
            for _ in 0..MOST_HALVINGS {
                let tried: Vec<_> = weights.iter().zip(&step).map(|(weight, step)| weight + step).collect();
                if self.misfit(priors, &tried) <= misfit {
                    weights = tried;
                    break;
                }
                step.iter_mut().for_each(|step| *step /= 2.0);
            }
        }
        weights
            .into_iter()
            .zip(diagonal)
            .map(|(mean, precision)| Belief { mean, doubt: 1.0 / precision.sqrt() })
            .collect()
    }

    fn sum(&self, row: &Row, weights: &[f64]) -> f64 {
        self.terms[row.terms.clone()].iter().map(|&(place, value)| f64::from(value) * weights[place as usize]).sum()
    }

    /// Adds to `totals` each row's terms, times the `factor` of that row and its index.
    fn spread(&self, mut totals: Vec<f64>, factor: impl Fn(usize, &Row) -> f64 + Sync) -> Vec<f64> {
        let parts = (0..PARTS).into_par_iter().map(|part| {
            let mut sums = vec![0.0; totals.len()];
            for at in part * self.rows.len() / PARTS..(part + 1) * self.rows.len() / PARTS {
                let factor = factor(at, &self.rows[at]);
                for &(place, value) in &self.terms[self.rows[at].terms.clone()] {
                    sums[place as usize] += factor * f64::from(value);
                }
            }
            sums
        });
        parts
            .collect::<Vec<_>>()
            .iter()
            .for_each(|sums| totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum));
        totals
    }

    /// The negative logarithm of the posterior density, but for a constant.
    fn misfit(&self, priors: &[Belief], weights: &[f64]) -> f64 {
        let of_row = |row: &Row| {
            let odds = self.sum(row, weights);
            row.trials * (odds.max(0.0) + libm::log1p(libm::exp(-odds.abs()))) - row.successes * odds
        };
        let errors = priors.iter().zip(weights).map(|(prior, weight)| (weight - prior.mean) / prior.doubt);
        self.rows.iter().map(of_row).sum::<f64>() + errors.map(|error| error * error).sum::<f64>() / 2.0
    }
}

/// The vector that a positive definite matrix, known by its `diagonal` and by what it `times`, turns into `residual`.
fn solve(mut residual: Vec<f64>, diagonal: &[f64], times: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    let scaled = |residual: &[f64]| -> Vec<f64> { residual.iter().zip(diagonal).map(|(left, by)| left / by).collect() };
    let mut solution = vec![0.0; residual.len()];
    let mut way = scaled(&residual);
    let mut size = dot(&residual, &way);
    let enough = SOLVED * size;
    for _ in 0..MOST_GRADIENT_STEPS {
        if size <= enough {
            break;
        }
        let image = times(&way);
        let stride = size / dot(&way, &image);
        solution.iter_mut().zip(&way).for_each(|(so_far, along)| *so_far += stride * along);
        residual.iter_mut().zip(&image).for_each(|(left, along)| *left -= stride * along);
        let next = scaled(&residual);
        let last_size = std::mem::replace(&mut size, dot(&residual, &next));
        way = next.iter().zip(&way).map(|(next, along)| next + size / last_size * along).collect();
    }
    solution
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::math::ln;

    #[test]
    fn weights_are_the_log_odds_of_their_rows_and_an_unseen_term_keeps_its_prior() {
        let mut regression = Regression::default();
        // Odds of 3 to 1 with the first term alone, and of 1 to 2 with both.
        regression.add_term(0, 1.0);
        regression.end_row(7500.0, 10_000.0);
        regression.add_term(0, 1.0);
        regression.add_term(1, 2.0);
        regression.end_row(3000.0, 9000.0);
        let priors = [(0.0, 100.0), (0.0, 100.0), (0.5, 2.0)].map(|(mean, doubt)| Belief { mean, doubt });
        let fitted = regression.fit(&priors, vec![0.0; 3]);
        for (found, expected) in fitted.iter().zip([ln(3.0), -ln(6.0) / 2.0, 0.5]) {
            assert!((found.mean - expected).abs() < 1e-3, "{fitted:?}");
        }
        assert_eq!(fitted[2].doubt, 2.0);
    }
}
