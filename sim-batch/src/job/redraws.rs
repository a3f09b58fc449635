//! Battles whose uncertain values the rules refused together, so that they were drawn again.

use sim_core::{Outcome, Problem, Purpose, Uncertain};

/// Whether a battle's first draw was refused. This needs only its row, so a resumed or merged job can tell too.
pub(crate) fn has_drawn_again(values: &[Uncertain], outcome: &Outcome, purpose: Purpose, seed: u64, run: u64) -> bool {
    values.iter().zip(&outcome.drawn).any(|(value, &drawn)| value.first_draw(purpose, seed, run) != drawn)
}

pub(crate) fn warning(drawn_again: u64, battles: u64) -> Option<Problem> {
    let cause =
        || format!("{drawn_again} of {battles} battles drew values that the rules refuse together, and drew again");
    let fix = "the results leave those values out; narrow the ranges, or make room for the armies";
    (drawn_again > 0).then(|| Problem::new("[uncertain]", cause()).fix(fix))
}
