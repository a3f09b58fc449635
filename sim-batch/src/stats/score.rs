//! Scores, and differences between battles that were played on the same dice.

use serde::Serialize;
use sim_core::SideIndex;

use crate::stats::interval::{Estimate, Z};

/// The score of an even fight.
pub(crate) const EVEN: f64 = 0.5;
/// A score is far from a number if its whole interval is further off than this.
const FAR: f64 = 0.05;
/// Steps of the search for an end of an interval.
const HALVINGS: u32 = 40;

/// What a battle gives `side`: 2 for a win, 1 for a draw and 0 for a loss.
pub(crate) fn half_points(winner: Option<SideIndex>, side: SideIndex) -> u8 {
    match winner {
        Some(winner) if winner == side => 2,
        Some(_) => 0,
        None => 1,
    }
}

/// Wins plus half the draws, as a share of the battles, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    /// The score.
    pub score: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
    /// The share of the battles that were drawn.
    pub draws: f64,
    /// The number of battles.
    pub runs: u64,
}

impl Score {
    /// How far the interval reaches from the score, on its longer side.
    pub fn margin(&self) -> f64 {
        (self.score - self.low).max(self.high - self.score)
    }

    /// Whether `score` lies in the interval.
    pub fn admits(&self, score: f64) -> bool {
        (self.low..=self.high).contains(&score)
    }

    /// Whether the whole interval is more than five points from `score`.
    pub fn is_far_from(&self, score: f64) -> bool {
        self.low > score + FAR || self.high < score - FAR
    }

    /// The other side's score.
    pub(crate) fn reversed(self) -> Self {
        Self { score: 1.0 - self.score, low: 1.0 - self.high, high: 1.0 - self.low, ..self }
    }

    /// The mean of several independent scores.
    pub(crate) fn mean(counts: &[WinCounts]) -> Self {
        let number = counts.len() as f64;
        let mean_of = |figure: fn(&WinCounts) -> f64| counts.iter().map(figure).sum::<f64>() / number;
        let score = mean_of(WinCounts::score);
        let margin = Z * (mean_of(WinCounts::variance) / number).sqrt();
        Self {
            score,
            low: (score - margin).max(0.0),
            high: (score + margin).min(1.0),
            draws: mean_of(|own| own.summary().draws),
            runs: counts.iter().map(WinCounts::runs).sum(),
        }
    }
}

/// One side's battles, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct WinCounts {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl WinCounts {
    /// Counts a battle that gave 0 half-points for a loss, 1 for a draw or 2 for a win.
    pub fn add(&mut self, half_points: u8) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { wins: self.wins + other.wins, draws: self.draws + other.draws, losses: self.losses + other.losses }
    }

    pub fn reversed(self) -> Self {
        Self { wins: self.losses, draws: self.draws, losses: self.wins }
    }

    pub fn runs(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn score(&self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.runs().max(1) as f64
    }

    /// The score and its variance with about two wins and two losses added, as Agresti
    /// and Coull do for a rate, so that an interval keeps a width when all battles go one way.
    fn adjusted(&self, z: f64) -> (f64, f64) {
        let runs = self.runs() as f64 + z * z;
        let wins = self.wins as f64 + z * z / 2.0;
        let draws = self.draws as f64;
        let score = (wins + draws / 2.0) / runs;
        (score, ((wins + draws / 4.0) / runs - score * score) / runs)
    }

    pub fn variance(&self) -> f64 {
        self.adjusted(Z).1
    }

    /// The ends of an interval of `z` standard errors.
    pub fn interval_at(&self, z: f64) -> (f64, f64) {
        let (centre, variance) = self.adjusted(z);
        let margin = z * variance.sqrt();
        ((centre - margin).clamp(0.0, self.score()), (centre + margin).clamp(self.score(), 1.0))
    }

    pub fn summary_if_played(self) -> Option<Score> {
        (self.runs() > 0).then(|| self.summary())
    }

    pub fn summary(&self) -> Score {
        let score = self.score();
        let runs = self.runs();
        let (low, high) = self.interval_at(Z);
        Score { score, low, high, draws: self.draws as f64 / runs.max(1) as f64, runs }
    }
}

/// Battle-by-battle differences of something that runs from 0 to 2, such as half-points.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PairedDifferences {
    pairs: u64,
    sum: i64,
    squares: u64,
}

impl PairedDifferences {
    pub fn add(&mut self, original: u8, changed: u8) {
        let difference = i64::from(changed) - i64::from(original);
        self.pairs += 1;
        self.sum += difference;
        self.squares += difference.pow(2) as u64;
    }

    pub fn never_differed(&self) -> bool {
        self.squares == 0
    }

    /// The mean difference, halved so that it runs from -1 to 1. The interval is Tango's: it holds each difference that
    /// these battles would not contradict. So it is not too narrow when only a few of them differed.
    pub fn estimate(&self) -> Estimate {
        let pairs = self.pairs.max(1) as f64;
        let estimate = self.sum as f64 / 2.0 / pairs;
        // A draw that becomes a win counts as half of a loss that does.
        let differing = (self.squares as f64 / 4.0 / pairs).max(estimate.abs());
        let is_contradicted = |truth: f64| {
            let fell = (differing - estimate) / 2.0;
            let slope = differing - (2.0 - estimate) * truth;
            let likeliest_falls = (slope + (slope * slope + 8.0 * fell * truth * (1.0 - truth)).max(0.0).sqrt()) / 4.0;
            (estimate - truth) * (estimate - truth) * pairs > Z * Z * (2.0 * likeliest_falls + truth * (1.0 - truth))
        };
        let [low, high] = [-1.0, 1.0].map(|limit| {
            let (mut held, mut beyond) = (estimate, limit);
            for _ in 0..HALVINGS {
                let middle = (held + beyond) / 2.0;
                *(if is_contradicted(middle) { &mut beyond } else { &mut held }) = middle;
            }
            held
        });
        Estimate { estimate, low, high }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interval(rose: u32, fell: u32, pairs: u32) -> [f64; 2] {
        let mut differences = PairedDifferences::default();
        (0..pairs).for_each(|pair| differences.add(2 * u8::from(pair >= rose), 2 * u8::from(pair < pairs - fell)));
        let Estimate { low, high, .. } = differences.estimate();
        [low, high]
    }

    #[test]
    fn a_difference_is_clear_just_when_mcnemars_test_says_so() {
        // (rose - fell)² / (rose + fell) against 1.96²: 4 and 3; 4.45 and 3.52.
        let is_clear = |(rose, fell)| interval(rose, fell, 100)[0] > 0.0;
        assert_eq!([(4, 0), (3, 0), (9, 2), (16, 7)].map(is_clear), [true, false, true, false]);
    }

    #[test]
    fn battles_that_never_differed_leave_the_interval_of_a_rate_of_nothing() {
        let [low, high] = interval(0, 0, 100);
        let wilsons = Z * Z / (100.0 + Z * Z);
        assert!((high - wilsons).abs() < 1e-9 && (low + wilsons).abs() < 1e-9, "{low} to {high}");
    }
}
