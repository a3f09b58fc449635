//! The best mix of choices in a game of two players, where one gains what the other loses.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// How far the solver's answer may miss a constraint.
const TOLERANCE: f64 = 1e-6;
/// The solver's shares are rounded to one part in this many.
const SHARE_PARTS: f64 = 1e9;

/// The mix of the rows whose worst advantage over any column is greatest; `None` if the solver's answer is wrong.
pub(crate) fn maximin(advantages: &[Vec<f64>]) -> Option<Vec<f64>> {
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
