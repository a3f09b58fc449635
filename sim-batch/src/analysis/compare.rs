//! Two variants of a scenario on the same dice.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Draft, Problem};

use crate::analysis::lab::{BattleResult, Lab, TableBuilder, Tabular, Trial};
use crate::error::Error;
use crate::files::cells::Cell;
use crate::stats::interval::{Estimate, Mean, Moments, Rate, student};
use crate::stats::score::PairedDifferences;
use crate::stats::tally::DRAW;
use crate::stats::undecided::Undecided;

/// How a changed scenario differs from the original. Every difference is the changed less the original.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// Battles of each variant.
    pub runs: u64,
    /// The original's results.
    pub original: Variant,
    /// The changed scenario's results.
    pub changed: Variant,
    /// The difference in each side's win rate.
    pub difference: IndexMap<String, Estimate>,
    /// The difference in the draw rate.
    pub draw_difference: Estimate,
    /// The difference in each side's losses.
    pub lost_difference: IndexMap<String, Shift>,
    /// The difference in the length of a battle.
    pub steps_difference: Shift,
    /// The draws among the battles of both variants.
    pub undecided: Undecided,
}

/// One variant's results.
#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    /// Each side's win rate.
    pub wins: IndexMap<String, Rate>,
    /// Battles with no winner.
    pub draws: Rate,
    /// Each side's losses.
    pub lost: IndexMap<String, Mean>,
    /// The length of a battle.
    pub steps: Mean,
}

/// The mean of some battle-by-battle differences. It has no interval if they never varied.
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

/// Sums of the figures that are compared, or of their differences.
#[derive(Default)]
struct FigureSums {
    lost: [Moments; 2],
    steps: Moments,
}

/// The totals of one variant's battles.
#[derive(Default)]
struct VariantTotals {
    /// Each side's wins, then the draws.
    outcomes: [u64; 3],
    figures: FigureSums,
}

#[derive(Default)]
struct PairedTotals {
    runs: u64,
    original: VariantTotals,
    changed: VariantTotals,
    /// The differences in each side's wins, then in the draws.
    outcome_differences: [PairedDifferences; 3],
    figure_differences: FigureSums,
}

/// Plays both variants on the same dice. Sides are matched by name, or else by their order.
pub fn compare(lab: &mut Lab<'_>, original: &Draft, changed: &Draft) -> Result<Comparison, Error> {
    let names = original.compile()?.side_names().clone();
    let other_names = changed.compile()?.side_names().clone();
    let is_swapped = names[0] == other_names[1] || names[1] == other_names[0];
    if names.iter().any(|name| !other_names.contains(name)) {
        let counterpart = &other_names[usize::from(is_swapped)];
        let cause = format!("the sides have other names, so `{}` is compared with `{counterpart}`", names[0]);
        lab.warn(Problem::new("compare", cause));
    }
    let trials = [Trial::new("original", original, Vec::new()), Trial::new("changed", changed, Vec::new())];
    let mut totals = PairedTotals::default();
    lab.take_undecided();
    while let Some(total) = lab.effort.next_total(totals.runs, || totals.margin()) {
        lab.play_paired(&trials, totals.runs..total, |_, before, after| {
            totals.add(before, if is_swapped { after.with_sides_swapped() } else { after });
        })?;
    }
    lab.check_precision(totals.margin());
    if totals.never_differed() {
        let warning = Problem::new("compare", "the change made no difference to any battle");
        lab.warn(warning.fix("check that it touches a unit or rule in use"));
    }
    Ok(totals.comparison(&names, lab.take_undecided()))
}

impl FigureSums {
    fn add(&mut self, lost: [i128; 2], steps: i128) {
        self.lost[0].add(lost[0]);
        self.lost[1].add(lost[1]);
        self.steps.add(steps);
    }
}

impl VariantTotals {
    fn add(&mut self, battle: BattleResult) {
        self.outcomes[battle.winner.unwrap_or(DRAW)] += 1;
        self.figures.add(battle.lost.map(i128::from), battle.steps.into());
    }

    fn variant(&self, names: &[String; 2], runs: u64) -> Variant {
        Variant {
            wins: by_side(names, |side| Rate::new(self.outcomes[side], runs)),
            draws: Rate::new(self.outcomes[DRAW], runs),
            lost: by_side(names, |side| mean(&self.figures.lost[side], runs)),
            steps: mean(&self.figures.steps, runs),
        }
    }
}

impl PairedTotals {
    fn add(&mut self, original: BattleResult, changed: BattleResult) {
        self.runs += 1;
        self.original.add(original);
        self.changed.add(changed);
        for (outcome, differences) in self.outcome_differences.iter_mut().enumerate() {
            let half_points = |battle: BattleResult| if battle.winner.unwrap_or(DRAW) == outcome { 2 } else { 0 };
            differences.add(half_points(original), half_points(changed));
        }
        let lost = [0, 1].map(|side| i128::from(changed.lost[side]) - i128::from(original.lost[side]));
        self.figure_differences.add(lost, i128::from(changed.steps) - i128::from(original.steps));
    }

    fn margin(&self) -> f64 {
        let [first, second, _] = &self.outcome_differences;
        first.estimate().margin().max(second.estimate().margin())
    }

    fn never_differed(&self) -> bool {
        self.outcome_differences.iter().all(PairedDifferences::never_differed)
            && self.figure_differences.lost.iter().all(Moments::is_all_zero)
            && self.figure_differences.steps.is_all_zero()
    }

    fn comparison(&self, names: &[String; 2], undecided: Undecided) -> Comparison {
        let shift = |differences: &Moments| {
            let Mean { mean: estimate, low, high, .. } = mean(differences, self.runs);
            Shift { estimate, low, high }
        };
        Comparison {
            runs: self.runs,
            original: self.original.variant(names, self.runs),
            changed: self.changed.variant(names, self.runs),
            difference: by_side(names, |side| self.outcome_differences[side].estimate()),
            draw_difference: self.outcome_differences[DRAW].estimate(),
            lost_difference: by_side(names, |side| shift(&self.figure_differences.lost[side])),
            steps_difference: shift(&self.figure_differences.steps),
            undecided,
        }
    }
}

fn by_side<T>(names: &[String; 2], value: impl Fn(usize) -> T) -> IndexMap<String, T> {
    names.iter().cloned().zip([0, 1].map(value)).collect()
}

fn mean(sums: &Moments, runs: u64) -> Mean {
    sums.mean(runs, 1, student(runs))
}

impl Comparison {
    /// For each measure: its name, whether it is a rate, its original and changed values, and their difference.
    pub fn lines(&self) -> Vec<(String, bool, [f64; 2], Shift)> {
        let variants = [&self.original, &self.changed];
        let shift = |found: &Estimate| Shift { estimate: found.estimate, low: Some(found.low), high: Some(found.high) };
        let mut lines = Vec::new();
        for (side, difference) in &self.difference {
            let rates = variants.map(|variant| variant.wins[side].rate);
            lines.push((format!("{side}_win_rate"), true, rates, shift(difference)));
        }
        let draw_rates = variants.map(|variant| variant.draws.rate);
        lines.push(("draw_rate".to_owned(), true, draw_rates, shift(&self.draw_difference)));
        for (side, difference) in &self.lost_difference {
            lines.push((format!("{side}_lost"), false, variants.map(|variant| variant.lost[side].mean), *difference));
        }
        lines.push(("steps".to_owned(), false, variants.map(|variant| variant.steps.mean), self.steps_difference));
        lines
    }
}

impl Tabular for Comparison {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        TableBuilder::new(&self.lines())
            .column("measure", |(name, ..)| name.as_str())
            .column("original", |(_, _, [original, _], _)| *original)
            .column("changed", |(_, _, [_, changed], _)| *changed)
            .column("difference", |(.., shift)| shift.estimate)
            .column("low", |(.., shift)| shift.low)
            .column("high", |(.., shift)| shift.high)
            .finish()
    }
}
