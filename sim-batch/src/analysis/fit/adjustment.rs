//! Correcting the kept values for how far their battles missed the record (Beaumont, Zhang and Balding, 2002).
//!
//! Without it the kept values scatter as widely as their battles' misses do, and a 90% range is too wide.

use crate::stats::math::{centred, dot, length, mean};

/// The regression takes in a further figure only while there are this many kept battles for each of its terms.
const BATTLES_PER_TERM: usize = 10;
/// A figure is passed over if less than this is left of it, as when it does not vary or the others determine it.
const NOTHING: f64 = 1e-6;
/// A figure is passed over if it would raise the record's leverage above this. The record would then lie outside the
/// kept battles, where a straight line cannot be trusted.
const MOST_LEVERAGE: f64 = 1.0;

/// A least-squares regression on the kept battles' misses, which have been made orthonormal.
pub(super) struct Correction(Vec<Regressor>);

struct Regressor {
    /// A figure's miss in each battle, less what the earlier figures explain, scaled to a length of 1.
    direction: Vec<f64>,
    /// Where a battle that missed nothing would lie.
    record: f64,
}

impl Correction {
    /// Fits the regression. `misses` has, for each battle, its miss of each figure.
    pub fn on(misses: &[Vec<f64>]) -> Self {
        let most_terms = (misses.len() / BATTLES_PER_TERM).saturating_sub(1);
        let mut correction = Self(Vec::new());
        for figure in 0..misses[0].len() {
            let own: Vec<_> = misses.iter().map(|battle| battle[figure]).collect();
            let (rest, at_record) = correction.split(&own);
            let size = length(&rest);
            if size > NOTHING && correction.0.len() < most_terms {
                let direction = rest.iter().map(|miss| miss / size).collect();
                correction.0.push(Regressor { direction, record: -at_record / size });
                if correction.leverage() > MOST_LEVERAGE {
                    correction.0.pop();
                }
            }
        }
        correction
    }

    /// The values that the battles might have drawn, had they hit the record exactly.
    pub fn correct(&self, values: &[f64]) -> Vec<f64> {
        if self.0.is_empty() {
            return values.to_vec();
        }
        let (residuals, at_record) = self.split(values);
        // Residuals are smaller than the true errors, and the line itself is uncertain at the record.
        let freedom = values.len() as f64 - 1.0;
        let widening = (freedom / (freedom - self.0.len() as f64) * (1.0 + self.leverage())).sqrt();
        residuals.iter().map(|residual| at_record + widening * residual).collect()
    }

    /// What the regression leaves unexplained of `values`, and what it predicts at the record.
    fn split(&self, values: &[f64]) -> (Vec<f64>, f64) {
        let mut residuals = centred(values);
        let mut at_record = mean(values);
        for Regressor { direction, record } in &self.0 {
            let slope = dot(&residuals, direction);
            at_record += slope * record;
            for (residual, along) in residuals.iter_mut().zip(direction) {
                *residual -= slope * along;
            }
        }
        (residuals, at_record)
    }

    fn leverage(&self) -> f64 {
        self.0.iter().map(|term| term.record * term.record).sum()
    }
}
