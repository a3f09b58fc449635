//! What playing, resuming and merging need of a job. A run is one battle, or all the battles of a campaign.

use sim_core::{Draft, Outcome};

use crate::files::rows::RowFormat;
use crate::job::plan::JobPlan;

/// The part of a [`Batch`](crate::Batch) that only this crate calls.
pub trait Playable: Sized + Sync {
    /// The scenario or the campaign at one point.
    type Compiled;
    type Totals: Totals;
    /// What the whole job finds.
    type Results;

    fn plan_mut(&mut self) -> &mut JobPlan;

    /// The scenario or the campaign at the first point, if all the threads can share it.
    fn shared_first(&self) -> Option<&Self::Compiled>;

    /// Compiles `point`, which has been checked and so cannot fail. `draft` is a copy of the plan's.
    fn compile(&self, draft: &Draft, point: usize) -> Self::Compiled;

    /// An outcome for each battle of the run, with its figures as its row will give them.
    fn play_run(&self, compiled: &Self::Compiled, run: u64) -> impl AsRef<[Outcome]>;

    /// The format of the row of each battle of a run.
    fn row_formats(&self, point: usize) -> Vec<RowFormat>;

    fn empty_totals(&self, point: usize) -> Self::Totals;

    fn add(&self, totals: &mut Self::Totals, point: usize, run: u64, outcomes: &[Outcome]);

    /// Sums up the whole job from the totals of each point.
    fn into_results(self, totals: Vec<Self::Totals>) -> Self::Results;
}

/// The totals of consecutive runs of one point.
pub trait Totals: Send {
    fn battles(&self) -> u64;

    fn merge(&mut self, later: Self);

    /// The widest margin of the estimates, which a precision is compared with.
    fn margin(&self) -> f64;
}
