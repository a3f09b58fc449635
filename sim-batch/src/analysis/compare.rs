//! Two variants of a scenario on the same dice.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Draft, Problem};

use super::lab::{Brief, Lab, Trial};
use super::score::{Estimate, Paired};
use super::{Cell, Tabular, row};
use crate::interval::{Moments, student};
use crate::{Error, Mean, Rate};

/// How a changed scenario differs from the original. Every difference is the changed less the original.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Battles of each variant.
    pub runs: u64,
    /// The original's results.
    pub original: Variant,
    /// The changed scenario's results.
    pub changed: Variant,
    /// In each side's win rate.
    pub difference: IndexMap<String, Estimate>,
    /// In the draw rate.
    pub draw_difference: Estimate,
    /// In each side's losses.
    pub lost_difference: IndexMap<String, Shift>,
    /// In the length of a battle.
    pub steps_difference: Shift,
}

/// One variant's results.
#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    /// By side.
    pub wins: IndexMap<String, Rate>,
    /// Battles with no winner.
    pub draws: Rate,
    /// By side.
    pub lost: IndexMap<String, Mean>,
    /// The length of a battle.
    pub steps: Mean,
}

/// A mean difference. One that never varied has no interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Shift {
    /// The mean of the battle-by-battle differences.
    pub estimate: f64,
    /// The lower end of the interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<f64>,
    /// The upper end of the interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<f64>,
}

/// Each side's wins and the draws; each side's losses and the steps.
struct Totals {
    counts: [[u64; 3]; 2],
    rates: [Paired; 3],
    /// The original, the changed, and their differences.
    figures: [[Moments; 3]; 3],
}

/// Plays both variants. Sides are matched by name, or else by their order.
pub fn compare(lab: &mut Lab<'_>, original: &Draft, changed: &Draft) -> Result<Comparison, Error> {
    let (names, others) = (original.compile()?.side_names().clone(), changed.compile()?.side_names().clone());
    let is_swapped = names[0] == others[1] || names[1] == others[0];
    if names.iter().any(|name| !others.contains(name)) {
        let cause = format!(
            "the sides have other names, so `{}` is compared with `{}`",
            names[0],
            others[usize::from(is_swapped)]
        );
        lab.warnings.push(Problem::new("compare", cause).to_string());
    }
    let trials = [Trial::new("original", original, Vec::new(), 0..0), Trial::new("changed", changed, Vec::new(), 0..0)];
    let mut totals = Totals { counts: [[0; 3]; 2], rates: Default::default(), figures: [[Moments::NONE; 3]; 3] };
    let mut runs = 0;
    while let Some(total) = lab.effort.next_total(runs, || totals.margin()) {
        lab.play_paired(&trials, runs..total, |_, before, after| {
            let swapped =
                Brief { winner: after.winner.map(|side| 1 - side), lost: [after.lost[1], after.lost[0]], ..after };
            totals.add([before, if is_swapped { swapped } else { after }]);
        })?;
        runs = total;
    }
    lab.warnings.extend(lab.effort.shortfall(totals.margin()));
    if totals.rates.iter().all(|paired| paired.squares == 0) && totals.figures[2].iter().all(Moments::is_all_zero) {
        lab.warnings.push(
            Problem::new("compare", "the change made no difference to any battle")
                .fix("check that it touches a unit or rule in use")
                .to_string(),
        );
    }
    Ok(totals.summary(&names, runs))
}

impl Totals {
    fn add(&mut self, briefs: [Brief; 2]) {
        let outcomes = briefs.map(|brief| brief.winner.unwrap_or(2));
        let figures = briefs.map(|brief| [brief.lost[0], brief.lost[1], brief.steps.into()].map(i128::from));
        for index in 0..3 {
            self.rates[index].add(2 * u8::from(outcomes[0] == index), 2 * u8::from(outcomes[1] == index));
            let values = [figures[0][index], figures[1][index], figures[1][index] - figures[0][index]];
            self.figures.iter_mut().zip(values).for_each(|(moments, value)| moments[index].add(value));
        }
        self.counts.iter_mut().zip(outcomes).for_each(|(counts, outcome)| counts[outcome] += 1);
    }

    fn margin(&self) -> f64 {
        self.rates[0].estimate().margin().max(self.rates[1].estimate().margin())
    }

    fn summary(&self, names: &[String; 2], runs: u64) -> Comparison {
        fn by_side<T>(names: &[String; 2], of: impl Fn(usize) -> T) -> IndexMap<String, T> {
            names.iter().cloned().zip([0, 1].map(of)).collect()
        }
        let mean = |variant: usize, index: usize| self.figures[variant][index].mean(runs, 1, student(runs));
        let variant = |variant: usize| Variant {
            wins: by_side(names, |side| Rate::new(self.counts[variant][side], runs)),
            draws: Rate::new(self.counts[variant][2], runs),
            lost: by_side(names, |side| mean(variant, side)),
            steps: mean(variant, 2),
        };
        let shift = |index: usize| {
            let Mean { mean: estimate, low, high, .. } = mean(2, index);
            Shift { estimate, low, high }
        };
        Comparison {
            runs,
            original: variant(0),
            changed: variant(1),
            difference: by_side(names, |side| self.rates[side].estimate()),
            draw_difference: self.rates[2].estimate(),
            lost_difference: by_side(names, shift),
            steps_difference: shift(2),
        }
    }
}

impl Comparison {
    /// Each measure's name, whether it is a rate, its two values and their difference.
    pub fn lines(&self) -> Vec<(String, bool, [f64; 2], Shift)> {
        let (original, changed) = (&self.original, &self.changed);
        let shift = |found: &Estimate| Shift { estimate: found.estimate, low: Some(found.low), high: Some(found.high) };
        let wins = self.difference.iter().map(|(side, found)| {
            (format!("{side}_win_rate"), true, [original, changed].map(|it| it.wins[side].rate), shift(found))
        });
        let draws =
            ("draw_rate".to_owned(), true, [original.draws.rate, changed.draws.rate], shift(&self.draw_difference));
        let lost = self.lost_difference.iter().map(|(side, found)| {
            (format!("{side}_lost"), false, [original, changed].map(|it| it.lost[side].mean), *found)
        });
        let steps = ("steps".to_owned(), false, [original.steps.mean, changed.steps.mean], self.steps_difference);
        wins.chain([draws]).chain(lost).chain([steps]).collect()
    }
}

impl Tabular for Comparison {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let line = |(name, _, [original, changed], shift): (String, bool, [f64; 2], Shift)| {
            row![name.as_str(), original, changed, shift.estimate, shift.low, shift.high]
        };
        (
            vec!["measure", "original", "changed", "difference", "low", "high"],
            self.lines().into_iter().map(line).collect(),
        )
    }
}
