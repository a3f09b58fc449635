//! What an analysis has found while it is still at work, for when it is interrupted.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use serde::Serialize;

use crate::stats::interval::Estimate;
use crate::stats::score::{Score, WinCounts};

/// A search may try very many things. Only the latest are remembered.
const MOST_TRIALS: usize = 200;

/// A view of an analysis, which another thread may look through at any time.
#[derive(Clone, Default)]
pub struct SoFar(Arc<Mutex<InterimTotals>>);

/// What it has found. Nothing in it has been confirmed.
#[derive(Clone, Debug, Serialize)]
pub struct Interim {
    /// The battles played.
    pub battles: u64,
    /// By what was tried, the latest last: the score of the first side.
    pub trials: IndexMap<String, Score>,
    /// What `estimates` are, in words.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub estimates_are: String,
    /// The analysis's own answer as it stands, if it has one.
    pub estimates: IndexMap<String, Estimate>,
}

#[derive(Default)]
struct InterimTotals {
    stage: String,
    battles: u64,
    trials: IndexMap<String, WinCounts>,
    estimates_are: String,
    estimates: IndexMap<String, Estimate>,
}

impl SoFar {
    /// What it has found by now.
    pub fn interim(&self) -> Interim {
        let totals = self.lock();
        Interim {
            battles: totals.battles,
            trials: totals.trials.iter().map(|(label, counts)| (label.clone(), counts.summary())).collect(),
            estimates_are: totals.estimates_are.clone(),
            estimates: totals.estimates.clone(),
        }
    }

    /// What is being done, in a few words; empty if the analysis does not say.
    pub fn stage(&self) -> String {
        self.lock().stage.clone()
    }

    pub(super) fn set_stage(&self, stage: String) {
        self.lock().stage = stage;
    }

    /// For battles that belong to no trial.
    pub(super) fn add_battles(&self, battles: u64) {
        self.lock().battles += battles;
    }

    pub(super) fn add(&self, label: &str, counts: WinCounts) {
        let mut totals = self.lock();
        totals.battles += counts.runs();
        if let Some(known) = totals.trials.get_mut(label) {
            *known = known.plus(counts);
            return;
        }
        if totals.trials.len() == MOST_TRIALS {
            totals.trials.shift_remove_index(0);
        }
        totals.trials.insert(label.to_owned(), counts);
    }

    pub(super) fn set_estimates(&self, meaning: &str, estimates: IndexMap<String, Estimate>) {
        let mut totals = self.lock();
        meaning.clone_into(&mut totals.estimates_are);
        totals.estimates = estimates;
    }

    fn lock(&self) -> MutexGuard<'_, InterimTotals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
