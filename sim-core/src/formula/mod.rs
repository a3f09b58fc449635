//! A designer's formulas with dice, and their exact distributions. The manual page is `docs/mechanics.md`.
//!
//! Nothing here knows of a battle. `syntax` parses a step, `link` gives its names their meanings, and `evaluation` works
//! out the chance of every result. A battle cannot fail, so `check` shows beforehand that no inputs which it can bring
//! will make a formula divide by zero or grow too large. It mostly does so by `bounds` alone, which is cheap.

mod bounds;
mod check;
mod distribution;
mod evaluation;
mod fault;
mod link;
mod syntax;
mod term;

pub(crate) use self::bounds::Span;
pub(crate) use self::distribution::{CERTAIN, Distribution};
pub(crate) use self::fault::Fault;
pub(crate) use self::link::Vocabulary;
pub(crate) use self::syntax::{Syntax, is_name};
use self::term::Term;

/// Steps are counted in the bits of a `u64`, and one more gives the result.
pub(crate) const MOST_STEPS: usize = 50;
/// The most times that one form rolls anew, and the most faces of a die.
const MOST_ROLLS: i64 = 1000;
/// The most different results of any part of a formula.
const MOST_RESULTS: u64 = 100_000;
/// The most pairs of results that may be combined for one distribution.
const MOST_WORK: u64 = 20_000_000;

/// Named steps that are worked in order. The last is the result. `I` says what each of its inputs stands for.
#[derive(Debug)]
pub(crate) struct Formula<I> {
    steps: Vec<Step>,
    pub inputs: Vec<I>,
}

#[derive(Debug)]
struct Step {
    name: String,
    term: Term,
    /// A bit for each earlier step that this one names.
    uses: u64,
}

impl<I> Formula<I> {
    /// The name of each step but the last, and whether the result depends on it.
    pub fn steps(&self) -> impl Iterator<Item = (&str, bool)> {
        let last = self.steps.len() - 1;
        let add_uses = |needed: u64, (index, step): (usize, &Step)| needed | (step.uses * (needed >> index & 1));
        let needed = self.steps.iter().enumerate().rev().fold(1 << last, add_uses);
        self.steps[..last].iter().enumerate().map(move |(index, step)| (step.name.as_str(), needed >> index & 1 == 1))
    }

    /// A bit for each step whose value is still to be used once step `index` has been worked.
    fn live_after(&self, index: usize) -> u64 {
        self.steps[index + 1..].iter().fold(1 << (self.steps.len() - 1), |live, step| live | step.uses)
    }
}
