//! Arithmetic that several analyses share.
//!
//! A search must take the same path on every platform. The standard library's logarithm and exponential are the
//! system's own, and differ in their last digits, so these come from `libm`, which is pure Rust.

pub(crate) use libm::{exp, log as ln};
use sim_core::Exact;

/// `number` to six decimal places.
pub(crate) fn to_exact(number: f64) -> Exact {
    Exact::from_millionths((number * 1e6).round() as i64)
}

/// The chance that has these log-odds.
pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + exp(-log_odds))
}

/// The log-odds of a chance, which is kept a little way from 0 and from 1.
pub(crate) fn log_odds(chance: f64) -> f64 {
    let chance = chance.clamp(1e-12, 1.0 - 1e-12);
    ln(chance / (1.0 - chance))
}

pub(crate) fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// Each of `numbers` less their mean.
pub(crate) fn centred(numbers: &[f64]) -> Vec<f64> {
    let mean = mean(numbers);
    numbers.iter().map(|number| number - mean).collect()
}

/// The standard deviation of a sample of two or more.
pub(crate) fn standard_deviation(sample: &[f64]) -> f64 {
    let deviations = centred(sample);
    (dot(&deviations, &deviations) / (sample.len() as f64 - 1.0)).sqrt()
}

pub(crate) fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// The Euclidean length.
pub(crate) fn length(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

/// A matrix, given by its rows, times a vector.
pub(crate) fn product(matrix: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Inverts a positive definite matrix by Gauss-Jordan elimination, which then needs no swapping of rows.
pub(crate) fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let scale = std::mem::replace(&mut pivot_row[pivot], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= scale);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

/// Every pair of `items`, once, each in the order of the list.
pub(crate) fn pairs(items: &[usize]) -> Vec<[usize; 2]> {
    (0..items.len()).flat_map(|first| items[first + 1..].iter().map(move |&second| [items[first], second])).collect()
}

/// Every pair of the numbers below `count`, once, the lesser first.
pub(crate) fn all_pairs(count: usize) -> Vec<[usize; 2]> {
    pairs(&Vec::from_iter(0..count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inverse_is_the_adjugate_over_the_determinant() {
        assert_eq!(inverse(vec![vec![4.0, 2.0], vec![2.0, 3.0]]), [[3.0 / 8.0, -2.0 / 8.0], [-2.0 / 8.0, 4.0 / 8.0]]);
    }
}
