//! The mix of unit types that no choice of the opponent's can beat.

use crate::stats::zero_sum::maximin;
use sim_core::{Dice, Purpose};

use crate::stats::interval::Estimate;
use crate::stats::math::all_pairs;
use crate::stats::score::{EVEN, WinCounts};

const RESAMPLES: usize = 400;
/// One resample in this many lies beyond each end of a 95% interval.
const RESAMPLES_PER_TAIL: usize = 40;
/// An interval reaches at least this far each way, since the resamples are too few to show a narrower one.
const LEAST_MARGIN: f64 = 1.0 / RESAMPLES as f64;

/// Each unit type's share, with an interval from resampling the scores; `None` if the game could not be solved.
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

/// `estimate`, with the middle 95% of `resampled` as its interval; `None` if that is empty.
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
