//! A scenario with other numbers at some paths, built without reading the scenario again.

use super::Scenario;
use super::revision::{Revision, Setter};
use super::rule_set::Game;
use crate::document::exact::Exact;
use crate::document::path::Path;
use crate::document::reader::Report;
use crate::engine::dice::{Dice, Purpose};
use crate::engine::outcome::Outcome;

/// Some paths of a scenario whose numbers can be set directly.
pub struct Setters(pub(super) Vec<Setter>);

/// A scenario with other numbers. It has the same columns, and can only be played.
pub struct Variant(pub(super) Box<dyn Game>);

impl Scenario {
    /// `None` unless each of the `paths` can be set directly, and nothing is uncertain.
    pub fn setters<'a>(&self, paths: impl Iterator<Item = &'a Path>) -> Option<Setters> {
        let bind = |path| Setter::bind(path, &self.document).filter(|&setter| self.compiled.game.takes(setter));
        paths.map(bind).collect::<Option<_>>().filter(|_| self.redrawn.is_none()).map(Setters)
    }

    /// The scenario with a number for each setter; `None` if the rules refuse them together. No number is checked by
    /// itself, so each must lie between two that have been compiled, and be no finer than one that has.
    pub fn variant(&self, setters: &Setters, numbers: impl Iterator<Item = Exact>) -> Option<Variant> {
        let values: Vec<_> = setters.0.iter().copied().zip(numbers).collect();
        let revision = Revision { values: &values, ..Revision::default() };
        self.compiled.game.revised(revision, &Report::default()).ok().map(Variant)
    }
}

impl Variant {
    /// Plays battle `run` of `seed`.
    pub fn play(&self, seed: u64, run: u64) -> Outcome {
        self.0.play(Dice::new(seed, Purpose::Battle, run))
    }

    /// Whether its rule set finds anything in it to warn of. Compiling it gives the words.
    pub fn is_doubtful(&self) -> bool {
        let report = Report::default();
        self.0.warn(&report);
        report.check().is_err() || !report.finish().0.is_empty()
    }
}
