//! The mix of unit types that no choice of the opponent's can beat.

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use sim_core::{Dice, Purpose};

use super::score::{Estimate, Record};

const RESAMPLES: usize = 400;
const TOLERANCE: f64 = 1e-6;

/// Each unit type's share, with an interval from resampling the scores; `None` if the solver's answer is wrong.
pub(super) fn mix(records: &[Vec<Record>], seed: u64) -> Option<Vec<Estimate>> {
    let found = solve(&advantages(records, |record| record.score()))?;
    let mut dice = Dice::new(seed, Purpose::Resampling, 0);
    // The sum of twelve uniform numbers is near enough to normal, and needs no function that differs between platforms.
    let mut normal = || (0..12).map(|_| dice.below(1 << 20) as f64 / f64::from(1 << 20)).sum::<f64>() - 6.0;
    let resample = |_| {
        solve(&advantages(records, |record| (record.score() + normal() * record.variance().sqrt()).clamp(0.0, 1.0)))
    };
    let resamples: Vec<_> = (0..RESAMPLES).filter_map(resample).collect();
    let estimate = |unit: usize| {
        let mut shares: Vec<_> = resamples.iter().map(|mix| mix[unit]).collect();
        shares.sort_by(f64::total_cmp);
        let tail = shares.len() / 40;
        // So few resamples cannot show that an interval is narrower than this.
        let (estimate, least_margin) = (found[unit], 1.0 / RESAMPLES as f64);
        let low = shares.get(tail)?.min(estimate - least_margin).max(0.0);
        Some(Estimate { estimate, low, high: shares[shares.len() - 1 - tail].max(estimate + least_margin).min(1.0) })
    };
    (0..records.len()).map(estimate).collect()
}

/// Each unit type's score against each other, less one half.
fn advantages(records: &[Vec<Record>], mut score: impl FnMut(&Record) -> f64) -> Vec<Vec<f64>> {
    let mut matrix = vec![vec![0.0; records.len()]; records.len()];
    for [row, column] in super::tournament::pairs(&Vec::from_iter(0..records.len())) {
        matrix[row][column] = score(&records[row][column]) - 0.5;
        matrix[column][row] = -matrix[row][column];
    }
    matrix
}

/// The game is symmetric, so its value is 0: the mix must do no worse than that against anything.
fn solve(advantages: &[Vec<f64>]) -> Option<Vec<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let shares: Vec<_> = advantages.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    let worst = problem.add_var(1.0, (-1.0, 1.0));
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for column in 0..advantages.len() {
        let terms = shares.iter().zip(advantages).map(|(&share, row)| (share, row[column]));
        problem.add_constraint(terms.chain([(worst, -1.0)]), ComparisonOp::Ge, 0.0);
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let mix: Vec<f64> = shares.iter().map(|&share| (solution[share] * 1e9).round().max(0.0) / 1e9 + 0.0).collect();
    let holds =
        |column: usize| mix.iter().zip(advantages).map(|(share, row)| share * row[column]).sum::<f64>() > -TOLERANCE;
    ((mix.iter().sum::<f64>() - 1.0).abs() < TOLERANCE && (0..mix.len()).all(holds)).then_some(mix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_cycle_of_three_each_share_is_the_margin_between_the_other_two() {
        let matrix = [[0.0, 0.1, -0.2, 0.3], [-0.1, 0.0, 0.3, 0.3], [0.2, -0.3, 0.0, 0.3], [-0.3, -0.3, -0.3, 0.0]];
        let mix = solve(&matrix.map(Vec::from)).unwrap();
        assert!(
            mix.iter().zip([3.0, 2.0, 1.0, 0.0]).all(|(share, sixths)| (share - sixths / 6.0).abs() < 1e-6),
            "{mix:?}"
        );
    }
}
