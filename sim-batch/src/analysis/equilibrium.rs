//! The mix of unit types that no choice of the opponent's can beat.

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use sim_core::{Dice, Purpose};

use crate::analysis::tournament::all_pairs;
use crate::stats::interval::Estimate;
use crate::stats::score::{EVEN, WinCounts};

const RESAMPLES: usize = 400;
/// One resample in this many lies beyond each end of a 95% interval.
const RESAMPLES_PER_TAIL: usize = 40;
/// So few resamples cannot show that an interval is narrower than this.
const LEAST_MARGIN: f64 = 1.0 / RESAMPLES as f64;
/// How far the solver's answer may miss a constraint.
const TOLERANCE: f64 = 1e-6;
/// The solver's shares are rounded to one part in this many.
const SHARE_PARTS: f64 = 1e9;

/// Each unit type's share, with an interval from resampling the scores; `None` if the solver's answer is wrong.
pub(super) fn mix(matrix: &[Vec<WinCounts>], seed: u64) -> Option<Vec<Estimate>> {
    let found = maximin(&advantages(matrix, WinCounts::score))?;
    let mut dice = Dice::new(seed, Purpose::Resampling, 0);
    let mut resample =
        |counts: &WinCounts| (counts.score() + roughly_normal(&mut dice) * counts.variance().sqrt()).clamp(0.0, 1.0);
    let resamples: Vec<_> = (0..RESAMPLES).filter_map(|_| maximin(&advantages(matrix, &mut resample))).collect();
    let interval = |unit: usize| with_interval(found[unit], resamples.iter().map(|mix| mix[unit]).collect());
    (0..matrix.len()).map(interval).collect()
}

/// The sum of twelve uniform numbers is near enough to normal, and needs no function that differs between platforms.
fn roughly_normal(dice: &mut Dice) -> f64 {
    const FACES: u64 = 1 << 20;
    (0..12).map(|_| dice.below(FACES) as f64 / FACES as f64).sum::<f64>() - 6.0
}

/// `None` if nothing was `resampled`.
fn with_interval(estimate: f64, mut resampled: Vec<f64>) -> Option<Estimate> {
    resampled.sort_by(f64::total_cmp);
    let tail = resampled.len() / RESAMPLES_PER_TAIL;
    let low = resampled.get(tail)?.min(estimate - LEAST_MARGIN).max(0.0);
    let high = resampled[resampled.len() - 1 - tail].max(estimate + LEAST_MARGIN).min(1.0);
    Some(Estimate { estimate, low, high })
}

/// Each unit type's score against each other, less one half.
fn advantages(matrix: &[Vec<WinCounts>], mut score: impl FnMut(&WinCounts) -> f64) -> Vec<Vec<f64>> {
    let mut advantages = vec![vec![0.0; matrix.len()]; matrix.len()];
    for [row, column] in all_pairs(matrix.len()) {
        advantages[row][column] = score(&matrix[row][column]) - EVEN;
        advantages[column][row] = -advantages[row][column];
    }
    advantages
}

/// The mix of the rows whose worst advantage over any column is greatest; `None` if the solver's answer is wrong.
pub(super) fn maximin(advantages: &[Vec<f64>]) -> Option<Vec<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let shares: Vec<_> = advantages.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    let worst = problem.add_var(1.0, (-1.0, 1.0));
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    let columns = advantages.first()?.len();
    for column in 0..columns {
        let terms = shares.iter().zip(advantages).map(|(&share, row)| (share, row[column]));
        problem.add_constraint(terms.chain([(worst, -1.0)]), ComparisonOp::Ge, 0.0);
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;
    // Adding 0 turns -0 into 0.
    let rounded = |share: f64| (share * SHARE_PARTS).round().max(0.0) / SHARE_PARTS + 0.0;
    let mix: Vec<f64> = shares.iter().map(|&share| rounded(solution[share])).collect();
    let least = solution[worst] - TOLERANCE;
    let holds = |column: usize| mix.iter().zip(advantages).map(|(share, row)| share * row[column]).sum::<f64>() > least;
    ((mix.iter().sum::<f64>() - 1.0).abs() < TOLERANCE && (0..columns).all(holds)).then_some(mix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_cycle_of_three_each_share_is_the_margin_between_the_other_two() {
        let matrix = [[0.0, 0.1, -0.2, 0.3], [-0.1, 0.0, 0.3, 0.3], [0.2, -0.3, 0.0, 0.3], [-0.3, -0.3, -0.3, 0.0]];
        let mix = maximin(&matrix.map(Vec::from)).unwrap();
        assert!(
            mix.iter().zip([3.0, 2.0, 1.0, 0.0]).all(|(share, sixths)| (share - sixths / 6.0).abs() < 1e-6),
            "{mix:?}"
        );
    }
}
