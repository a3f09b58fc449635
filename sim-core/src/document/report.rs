//! The problems that reading a document has found. A bad value is noted here and read as absent, so that one pass
//! finds every problem.

use std::cell::RefCell;
use std::rc::Rc;

use super::exact::Exact;
use super::path::Path;
use super::problem::{Problem, Problems};

/// The errors and warnings found so far.
#[derive(Default)]
pub(crate) struct Report {
    errors: RefCell<Vec<Problem>>,
    warnings: RefCell<Vec<Problem>>,
    /// The keys that belong at the top of the file, as far as they are known yet.
    pub(super) top_keys: RefCell<Vec<String>>,
    /// Shared, so that they can be learnt even of a scenario that has errors.
    pub whole_paths: Rc<RefCell<Vec<Path>>>,
    /// Whether the scenario is one battle of a campaign, which chooses who takes part.
    pub is_of_campaign: bool,
    /// A side, and what an analysis multiplies its `strength` by.
    pub strength_factor: Option<(String, Exact)>,
}

impl Report {
    pub fn of_campaign() -> Self {
        Self { is_of_campaign: true, ..Self::default() }
    }

    pub fn error(&self, problem: Problem) {
        self.errors.borrow_mut().push(problem);
    }

    pub fn warn(&self, problem: Problem) {
        self.warnings.borrow_mut().push(problem);
    }

    /// Refuses something that can be played, though not as its author meant. A [stored](crate::Draft::as_stored)
    /// scenario only earns a warning for it, and so do the values that a battle draws.
    pub fn refuse_unmeant(&self, problem: Problem) {
        self.warn(problem.unmeant());
    }

    /// Refuses a key that has no effect, unless another battle of the campaign or the sweep uses it.
    pub fn refuse_idle(&self, problem: Problem) {
        self.refuse_unmeant(problem.of_idle_key());
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty()
    }

    /// Stops with the errors so far, in the order of their lines, if there are any.
    pub fn check(&self) -> Result<(), Problems> {
        let mut errors = self.errors.take();
        errors
            .sort_by_cached_key(|error| (error.place.source.cell, error.place.source.name.clone(), error.place.offset));
        // A repeated battle is read once for each time.
        errors.dedup_by(|one, other| one.is_same(other));
        if errors.is_empty() { Ok(()) } else { Err(Problems(errors)) }
    }

    /// The warnings, and the paths of the values that had to be whole numbers.
    pub fn finish(self) -> (Vec<Problem>, Vec<Path>) {
        (self.warnings.into_inner(), self.whole_paths.take())
    }
}
