//! A matchup's score as a logistic curve of the first unit type's lead in numbers.
//!
//! A lead is the logarithm of the ratio of the two armies' numbers.

use crate::stats::score::WinCounts;

/// The slope that is assumed until one is measured: about that of twenty against twenty.
const USUAL_SLOPE: f64 = 8.0;
/// Battles are pooled if the curve puts their log-odds this close, since it is nearly straight over that stretch.
const POOLED_LOG_ODDS: f64 = 0.6;
/// Log-odds beyond this are a certainty.
const MOST_LOG_ODDS: f64 = 40.0;
/// [`ln`] takes this many square roots, and [`exp`] as many squares.
const ROOTS: u32 = 12;

/// Some battles at one lead.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub lead: f64,
    pub counts: WinCounts,
}

/// The slope comes from battles on either side of the costs, and the level from battles at them.
#[derive(Clone, Debug)]
pub(super) struct Curve {
    /// The lead at which the level was measured.
    centre: f64,
    /// The log-odds there.
    level: f64,
    /// In log-odds for each unit of lead. More numbers never lower a score.
    slope: f64,
    slope_variance: f64,
    /// The battles that give the level.
    samples: Vec<Sample>,
}

impl Sample {
    /// The log-odds of the score, and the inverse of their variance. Half a win and half a loss keep both finite.
    fn log_odds(&self) -> (f64, f64) {
        let runs = self.counts.runs() as f64;
        let won = self.counts.score() * runs + 0.5;
        let lost = runs + 1.0 - won;
        (ln(won / lost), won * lost / (won + lost))
    }
}

impl Curve {
    /// A first guess, from the lead at which the matchup seems even.
    pub fn even_at(lead: f64) -> Self {
        Self { centre: lead, level: 0.0, slope: USUAL_SLOPE, slope_variance: 0.0, samples: Vec::new() }
    }

    /// The weighted least-squares line through the log-odds of `samples`, which are at two leads or more.
    pub fn fitted(samples: &[Sample]) -> Self {
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            let weighted = |sample: &Sample| {
                let (log_odds, weight) = sample.log_odds();
                weight * term(sample.lead, log_odds)
            };
            samples.iter().map(weighted).sum()
        };
        let weight = sum(&|_, _| 1.0);
        let centre = sum(&|lead, _| lead) / weight;
        let level = sum(&|_, log_odds| log_odds) / weight;
        let spread = sum(&|lead, _| (lead - centre) * (lead - centre));
        let slope = sum(&|lead, log_odds| (lead - centre) * (log_odds - level)) / spread;
        Self { centre, level, slope: slope.max(0.0), slope_variance: 1.0 / spread, samples: Vec::new() }
    }

    /// Moves the curve to pass through `new`, pooled with the earlier samples near it. The slope is kept.
    pub fn pass_through(&mut self, new: Sample) {
        self.samples.retain(|sample| self.slope * (sample.lead - new.lead).abs() <= POOLED_LOG_ODDS);
        self.samples.push(new);
        let counts = self.pooled();
        let leads: f64 = self.samples.iter().map(|sample| sample.lead * sample.counts.runs() as f64).sum();
        self.centre = leads / counts.runs() as f64;
        self.level = Sample { lead: self.centre, counts }.log_odds().0;
    }

    fn pooled(&self) -> WinCounts {
        self.samples.iter().fold(WinCounts::default(), |sum, sample| sum.plus(sample.counts))
    }

    pub fn slope(&self) -> f64 {
        self.slope
    }

    pub fn score(&self, lead: f64) -> f64 {
        let log_odds = self.level + self.slope * (lead - self.centre);
        1.0 / (1.0 + exp(-log_odds.clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS)))
    }

    /// How fast the score rises with the lead.
    pub fn gradient(&self, lead: f64) -> f64 {
        let score = self.score(lead);
        self.slope * score * (1.0 - score)
    }

    /// How far the score at `lead` is from the one that was measured.
    pub fn extrapolation(&self, lead: f64) -> f64 {
        (self.score(lead) - self.score(self.centre)).abs()
    }

    /// The variance of the score at `lead`: that of the level, and that of the slope over the way from the centre.
    pub fn variance(&self, lead: f64) -> f64 {
        let score = self.score(lead);
        let leverage = (lead - self.centre) * score * (1.0 - score);
        self.pooled().variance() + leverage * leverage * self.slope_variance
    }
}

/// The natural logarithm, from square roots, which unlike the standard library's are the same on every platform.
pub(super) fn ln(number: f64) -> f64 {
    let root = (0..ROOTS).fold(number, |root, _| root.sqrt());
    f64::from(2 << ROOTS) * (root - 1.0) / (root + 1.0)
}

/// The inverse of [`ln`].
pub(super) fn exp(power: f64) -> f64 {
    let small = power / f64::from(2 << ROOTS);
    (0..ROOTS).fold((1.0 + small) / (1.0 - small), |root, _| root * root)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(lead: f64, wins: u64) -> Sample {
        Sample { lead, counts: WinCounts { wins, draws: 0, losses: 100_000 - wins } }
    }

    #[test]
    fn ln_and_exp_agree_with_the_standard_librarys() {
        for number in [1e-4_f64, 0.5, 1.0, 1.01, 64.0, 4096.0] {
            assert!((ln(number) - number.ln()).abs() < 1e-5 && (exp(number.ln()) / number - 1.0).abs() < 1e-5);
        }
    }

    #[test]
    fn a_curve_keeps_its_slope_and_forgets_distant_battles_when_it_is_moved() {
        // Odds of 1 to 3 and of 3 to 1, so the odds treble with each 0.1 of lead.
        let mut curve = Curve::fitted(&[sample(-0.1, 25_000), sample(0.1, 75_000)]);
        assert!((curve.score(0.2) - 0.9).abs() < 1e-4);
        curve.pass_through(sample(0.0, 10_000));
        curve.pass_through(sample(0.3, 50_000));
        assert!((curve.score(0.4) - 0.75).abs() < 1e-4);
    }
}
