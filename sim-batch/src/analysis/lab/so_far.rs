//! What an analysis has found while it is still at work, for when it is interrupted.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use serde::Serialize;

use crate::stats::interval::Estimate;
use crate::stats::score::{Score, WinCounts};

/// Only the latest trials are remembered, up to this many, since a search may try thousands.
const MOST_TRIALS: usize = 200;

/// A view of an analysis, which another thread may look through at any time.
#[derive(Clone, Default)]
pub struct SoFar(Arc<Mutex<InterimTotals>>);

/// What an analysis has found so far. None of it has been confirmed.
#[derive(Clone, Debug, Serialize)]
pub struct Interim {
    /// The battles played.
    pub battles: u64,
    /// The first side's score in each trial, by its label, the latest last.
    pub trials: IndexMap<String, Score>,
    /// What `estimates` are, in words.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub estimates_are: String,
    /// The analysis's own answer as it stands, if it has one.
    pub estimates: IndexMap<String, Estimate>,
}

#[derive(Default)]
pub(super) struct InterimTotals {
    pub stage: String,
    pub battles: u64,
    trials: IndexMap<String, WinCounts>,
    pub estimates_are: String,
    pub estimates: IndexMap<String, Estimate>,
}

impl SoFar {
    /// What the analysis has found by now.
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

    pub(super) fn add(&self, label: &str, counts: WinCounts) {
        self.lock().battles += counts.runs();
        self.add_to_trial(label, counts);
    }

    pub(super) fn add_to_trial(&self, label: &str, counts: WinCounts) {
        let mut totals = self.lock();
        if let Some(known) = totals.trials.get_mut(label) {
            *known = known.plus(counts);
            return;
        }
        if totals.trials.len() == MOST_TRIALS {
            totals.trials.shift_remove_index(0);
        }
        totals.trials.insert(label.to_owned(), counts);
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, InterimTotals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
