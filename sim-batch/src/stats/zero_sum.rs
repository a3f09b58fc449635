//! The best mix of choices in a game of two players, where one gains what the other loses.
//!
//! Once every payoff is made positive, the column player's problem is to make the sum of some weights as large as
//! possible while no row earns more than 1 against them. The simplex method solves that, and the shadow prices of the
//! rows' limits are in proportion to the row player's best mix.

/// Added to every payoff, to make it positive.
const LIFT: f64 = 2.0;
/// Each row's limit is this much above the one before. That keeps the simplex method from going round in circles, and
/// of several mixes that are equally good it picks the one that favours the earlier rows.
const TIE_BREAK: f64 = 1e-9;
/// An entry of the tableau that is smaller than this is an error of rounding.
const NEGLIGIBLE: f64 = 1e-10;
/// The method gives up after this many pivots for each row and column. It seldom needs two.
const MOST_PIVOTS_PER_CHOICE: usize = 50;
/// How far a mix may fall short of the value of the game.
const TOLERANCE: f64 = 1e-6;
/// A share is rounded to one part in this many.
const SHARE_PARTS: f64 = 1e9;

/// The mix of the rows whose worst payoff against any column is greatest. The payoffs lie between -1 and 1.
///
/// The answer is checked against every column, and is `None` if errors of rounding have spoilt it.
pub(crate) fn maximin(payoffs: &[Vec<f64>]) -> Option<Vec<f64>> {
    let (rows, columns) = (payoffs.len(), payoffs.first()?.len());
    // A line of the tableau has a weight for each column, a slack for each row, and last its limit.
    let limit = columns + rows;
    let line = |row: usize| -> Vec<f64> {
        let slacks = (0..rows).map(|slack| if slack == row { 1.0 } else { 0.0 });
        payoffs[row].iter().map(|payoff| payoff + LIFT).chain(slacks).chain([1.0 + TIE_BREAK * row as f64]).collect()
    };
    let mut tableau: Vec<_> = (0..rows).map(line).collect();
    let mut objective = [vec![-1.0_f64; columns], vec![0.0; rows + 1]].concat();
    for _ in 0..MOST_PIVOTS_PER_CHOICE * limit {
        let entering = (0..limit).min_by(|&a, &b| objective[a].total_cmp(&objective[b]))?;
        if objective[entering] > -NEGLIGIBLE {
            return checked_mix(&objective[columns..limit], payoffs);
        }
        let room = |row: usize| tableau[row][limit] / tableau[row][entering];
        let binding = (0..rows).filter(|&row| tableau[row][entering] > NEGLIGIBLE);
        let leaving = binding.min_by(|&a, &b| room(a).total_cmp(&room(b)))?;
        let pivot: Vec<_> = tableau[leaving].iter().map(|entry| entry / tableau[leaving][entering]).collect();
        for line in tableau.iter_mut().chain([&mut objective]) {
            let factor = line[entering];
            line.iter_mut().zip(&pivot).for_each(|(entry, along)| *entry -= factor * along);
        }
        tableau[leaving] = pivot;
    }
    None
}

/// The mix that the rows' shadow prices stand for, if it earns the value of the game against every column.
fn checked_mix(shadow_prices: &[f64], payoffs: &[Vec<f64>]) -> Option<Vec<f64>> {
    let total: f64 = shadow_prices.iter().sum();
    let value = 1.0 / total - LIFT;
    let share = |price: &f64| (price / total * SHARE_PARTS).round().abs() / SHARE_PARTS;
    let mix: Vec<_> = shadow_prices.iter().map(share).collect();
    let earned = |column: usize| mix.iter().zip(payoffs).map(|(share, row)| share * row[column]).sum::<f64>();
    (0..payoffs[0].len()).all(|column| earned(column) > value - TOLERANCE).then_some(mix)
}

#[cfg(test)]
mod tests {
    use sim_core::{Dice, Purpose};

    use super::*;

    #[track_caller]
    fn assert_mix<const N: usize>(payoffs: &[[f64; N]], odds: &[f64]) {
        let mix = maximin(&Vec::from_iter(payoffs.iter().map(Vec::from))).unwrap();
        let total: f64 = odds.iter().sum();
        assert!(mix.iter().zip(odds).all(|(share, odds)| (share - odds / total).abs() < 1e-8), "{mix:?}");
    }

    #[test]
    fn games_with_known_solutions() {
        // In a cycle of three, each share is the margin between the other two. The fourth loses to all.
        let cycle = [[0.0, 0.1, -0.2, 0.3], [-0.1, 0.0, 0.3, 0.3], [0.2, -0.3, 0.0, 0.3], [-0.3, -0.3, -0.3, 0.0]];
        assert_mix(&cycle, &[3.0, 2.0, 1.0, 0.0]);
        // With two choices each, a row's share is the difference between the other row's payoffs.
        assert_mix(&[[0.4, -0.2], [-0.1, 0.1]], &[0.2, 0.6]);
        // The second row's least is the third column's greatest: a saddle point.
        assert_mix(&[[0.5, -0.5, -0.4], [0.0, 0.1, -0.3]], &[0.0, 1.0]);
        // Of choices that are equally good, the first is taken.
        assert_mix(&[[0.0; 3]; 3], &[1.0, 0.0, 0.0]);
    }

    #[test]
    fn both_players_mixes_hold_each_other_to_one_value_in_large_games_with_many_ties() {
        let worst = |payoffs: &[Vec<f64>]| {
            let mix = maximin(payoffs).unwrap();
            let earned = |column: usize| mix.iter().zip(payoffs).map(|(share, row)| share * row[column]).sum();
            assert!((mix.iter().sum::<f64>() - 1.0).abs() < TOLERANCE);
            (0..payoffs[0].len()).map(earned).fold(f64::INFINITY, f64::min)
        };
        for game in 0..300 {
            let mut dice = Dice::new(0, Purpose::Design, game);
            let [rows, columns] = [(); 2].map(|()| 1 + dice.below(100) as usize);
            let steps = [1, 2, 1000][game as usize % 3];
            let mut payoff = || dice.below(steps + 1) as f64 / steps as f64 - 0.5;
            let ours: Vec<Vec<_>> = (0..rows).map(|_| (0..columns).map(|_| payoff()).collect()).collect();
            let theirs: Vec<Vec<_>> = (0..columns).map(|at| ours.iter().map(|row| -row[at]).collect()).collect();
            assert!((worst(&ours) + worst(&theirs)).abs() < TOLERANCE, "game {game}");
        }
    }
}
