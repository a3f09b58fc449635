//! The costs at which the matchups' curves balance, and how sure they are. No battle is played here.
//!
//! Costs are logarithms, so that a matchup's lead is the second cost less the first.

use std::collections::BTreeMap;

use crate::analysis::curve::Curve;
use crate::stats::score::EVEN;

/// The reach of an interval. It is more than 1.96, since the search stops when an interval looks narrow, and so
/// favours slopes that came out too steep.
const STANDARD_ERRORS: f64 = 2.2;
/// A cost is sought this far each way, which is a factor of 64.
const REACH: f64 = 4.16;
/// So many halvings place a cost to better than one part in a million.
const HALVINGS: usize = 24;
/// Balancing ends when no cost moves by more than this in a pass, or after the most passes.
const STILL: f64 = 1e-5;
const MOST_PASSES: usize = 200;
/// A cost goes to the middle of where the mean score is this close to even, divided among the unit types.
const SLACK: f64 = 0.01;
/// An end of an interval is found this many times, each with the error at the last.
const END_PASSES: usize = 4;
/// The least gradient of a matchup, so that flat curves give a large error and not a division by 0.
const LEAST_GRADIENT: f64 = 1e-6;

/// Some unit types, the curve of each pair of them, and their costs so far.
pub(super) struct FairCosts {
    units: Vec<usize>,
    anchor: usize,
    /// By pair, the lesser unit type first.
    pub curves: BTreeMap<[usize; 2], Curve>,
    /// By unit type. The anchor's is 0.
    pub costs: Vec<f64>,
}

impl FairCosts {
    /// `units` are in rising order, and `anchor` is one of them.
    pub fn new(units: &[usize], anchor: usize, curves: BTreeMap<[usize; 2], Curve>) -> Self {
        let costs = vec![0.0; units.last().map_or(0, |last| last + 1)];
        Self { units: units.to_vec(), anchor, curves, costs }
    }

    /// The first unit type's lead in numbers, when both armies cost the same.
    pub fn lead(&self, [first, second]: [usize; 2]) -> f64 {
        self.costs[second] - self.costs[first]
    }

    fn others(&self, unit: usize) -> impl Iterator<Item = usize> {
        self.units.iter().copied().filter(move |&other| other != unit)
    }

    /// The mean score of `unit` against the rest, if it had that `cost`.
    fn mean_score(&self, unit: usize, cost: f64) -> f64 {
        let score = |other: usize| {
            if unit < other {
                self.curves[&[unit, other]].score(self.costs[other] - cost)
            } else {
                1.0 - self.curves[&[other, unit]].score(cost - self.costs[other])
            }
        };
        self.others(unit).map(score).sum::<f64>() / (self.units.len() - 1) as f64
    }

    /// The costs between which the mean score of `unit` is within `slack` of one half.
    fn costs_within(&self, unit: usize, slack: f64) -> [f64; 2] {
        [EVEN + slack, EVEN - slack].map(|score| {
            let [mut low, mut high] = [self.costs[unit] - REACH, self.costs[unit] + REACH];
            for _ in 0..HALVINGS {
                let middle = (low + high) / 2.0;
                if self.mean_score(unit, middle) < score {
                    high = middle;
                } else {
                    low = middle;
                }
            }
            (low + high) / 2.0
        })
    }

    /// Moves each cost in turn to where it scores one half, until none moves. None ends more than `most_move` away.
    pub fn balance(&mut self, most_move: f64) {
        let start = self.costs.clone();
        for _ in 0..MOST_PASSES {
            let before = self.costs.clone();
            for &unit in &self.units {
                let [low, high] = self.costs_within(unit, SLACK / self.units.len() as f64);
                self.costs[unit] = (low + high) / 2.0;
            }
            let shift = self.costs[self.anchor];
            for &unit in &self.units {
                self.costs[unit] = (self.costs[unit] - shift).clamp(start[unit] - most_move, start[unit] + most_move);
            }
            if self.costs.iter().zip(before).all(|(cost, before)| (cost - before).abs() < STILL) {
                break;
            }
        }
    }

    /// Each matchup's score at the costs.
    pub fn scores(&self) -> Vec<f64> {
        self.curves.iter().map(|(&pair, curve)| curve.score(self.lead(pair))).collect()
    }

    /// The most that the costs take any matchup's score from the one that was measured.
    pub fn extrapolation(&self) -> f64 {
        self.curves.iter().map(|(&pair, curve)| curve.extrapolation(self.lead(pair))).fold(0.0, f64::max)
    }

    /// The gradient and the variance of a matchup's score at the costs.
    fn gradient_and_variance(&self, unit: usize, other: usize) -> (f64, f64) {
        let pair = [unit.min(other), unit.max(other)];
        let (curve, lead) = (&self.curves[&pair], self.lead(pair));
        (curve.gradient(lead).max(LEAST_GRADIENT), curve.variance(lead))
    }

    /// Their sums over the opponents of `unit`.
    fn totals(&self, unit: usize) -> (f64, f64) {
        let matchups = self.others(unit).map(|other| self.gradient_and_variance(unit, other));
        matchups.fold((0.0, 0.0), |sum, (gradient, variance)| (sum.0 + gradient, sum.1 + variance))
    }

    /// For each unit type in order, how far below and above its cost the 95% interval reaches.
    pub fn margins(&self) -> Vec<[f64; 2]> {
        let own: Vec<_> = self.units.iter().map(|&unit| self.own_margins(unit)).collect();
        let squares: Vec<_> = own.iter().map(|[below, above]| below.max(*above) * below.max(*above)).collect();
        let all_squares: f64 = squares.iter().sum();
        let mut margins = Vec::new();
        for (index, joint) in self.joint_variances().into_iter().enumerate() {
            let (gradient, variance) = self.totals(self.units[index]);
            let from_others = STANDARD_ERRORS * STANDARD_ERRORS * (joint - variance / (gradient * gradient));
            // Tangents overstate the error on a plateau, which has ends. The others add no more than their own ranges.
            let from_others = from_others.min(all_squares - squares[index]).max(0.0);
            margins.push(own[index].map(|margin| (margin * margin + from_others).sqrt()));
        }
        margins
    }

    /// The margins of `unit` if the other costs were known exactly. As in Fieller's interval, each end is judged
    /// by the error of the score at that end, where the slopes are less sure.
    fn own_margins(&self, unit: usize) -> [f64; 2] {
        let error_at = |cost: f64| {
            let variance = |other: usize| {
                let lead = if unit < other { self.costs[other] - cost } else { cost - self.costs[other] };
                self.curves[&[unit.min(other), unit.max(other)]].variance(lead)
            };
            self.others(unit).map(variance).sum::<f64>().sqrt() / (self.units.len() - 1) as f64
        };
        let cost = self.costs[unit];
        let end = |side: usize| {
            (0..END_PASSES).fold(cost, |end, _| self.costs_within(unit, STANDARD_ERRORS * error_at(end))[side])
        };
        [cost - end(0), end(1) - cost].map(|margin| margin.max(0.0))
    }

    /// The variance of each cost against the anchor's, with every matchup's error carried along the curves' tangents.
    fn joint_variances(&self) -> Vec<f64> {
        let entry = |unit: usize, other: usize| match (unit == other, unit == self.anchor || other == self.anchor) {
            (true, _) => self.totals(unit).0,
            (false, true) => 0.0,
            (false, false) => -self.gradient_and_variance(unit, other).0,
        };
        let gradients = self.units.iter().map(|&unit| self.units.iter().map(|&other| entry(unit, other)).collect());
        let variance = |response: Vec<f64>| {
            let mut by_unit = vec![0.0; self.costs.len()];
            for (&unit, moved) in self.units.iter().zip(response).filter(|(unit, _)| **unit != self.anchor) {
                by_unit[unit] = moved;
            }
            let part = |&[first, second]: &[usize; 2]| {
                let moved = by_unit[first] - by_unit[second];
                moved * moved * self.gradient_and_variance(first, second).1
            };
            self.curves.keys().map(part).sum()
        };
        inverse(gradients.collect()).into_iter().map(variance).collect()
    }
}

/// Gauss-Jordan elimination in place. The diagonal dominates, or the matrix is positive definite, so no rows need be swapped.
pub(super) fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::curve::Sample;
    use crate::analysis::tournament::all_pairs;
    use crate::stats::score::WinCounts;

    #[test]
    fn errors_add_up_as_in_a_network_of_equal_resistors() {
        let mut curve = Curve::even_at(0.0);
        curve.pass_through(Sample { lead: 0.0, counts: WinCounts { wins: 50_000, draws: 0, losses: 50_000 } });
        let curves = all_pairs(4).into_iter().map(|pair| (pair, curve.clone())).collect();
        // One matchup alone has a gradient of 2. Between two of four nodes the resistance is one half.
        let alone = STANDARD_ERRORS * (0.25_f64 / 100_000.0).sqrt() / 2.0;
        let margins = FairCosts::new(&[0, 1, 2, 3], 1, curves).margins();
        for (margin, share) in margins.iter().zip([0.5_f64, 1.0 / 3.0, 0.5, 0.5]) {
            assert!((margin[0] / (alone * share.sqrt()) - 1.0).abs() < 0.01, "{margins:?}");
        }
    }
}
