//! A job of battles and a job of campaigns behind one face, for a caller that resumes, shards or verifies either.

use sim_core::{Draft, Problem};

use crate::error::Error;
use crate::files::meta::{Flags, Meta};
use crate::files::output::Output;
use crate::job::effort::Effort;
use crate::job::plan::JobPlan;
use crate::job::play::RunningJob;
use crate::job::playable::Playable;
use crate::job::runner::Runner;
use crate::sweep::points::Sweep;
use crate::sweep::shard::Shard;

/// A job that has been checked at every point.
pub trait Batch: Playable<Results: BatchResults> {
    /// Checks the scenario or the campaign at every point.
    fn new(draft: Draft, sweep: Sweep, effort: Effort, seed: u64, runner: &Runner) -> Result<Self, Error>;

    /// What the job is to play.
    fn plan(&self) -> &JobPlan;

    /// The job's description of itself, before it has written a row.
    fn meta(&self, flags: Flags) -> Meta;

    /// The number of battles in a shard or in the whole job, if that is known beforehand.
    fn expected_battles(&self, _shard: Option<Shard>) -> Option<u64> {
        None
    }

    /// Plays every run that `out` does not hold already, and streams a row for each battle to it.
    /// `progress` is told each time how many more battles are done.
    fn play(
        self,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: impl FnMut(u64) + Send,
    ) -> Result<Self::Results, Error> {
        let mut running = RunningJob::start(&self, runner, out, progress)?;
        match self.plan().effort.precision {
            None => running.advance(0..self.plan().most_runs())?,
            Some(_) => running.play_to_precision()?,
        }
        let totals = running.totals.points;
        Ok(self.into_results(totals))
    }

    /// Plays one shard of a job that has no precision, and returns the number of its battles.
    fn play_shard(
        &self,
        shard: Shard,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: impl FnMut(u64) + Send,
    ) -> Result<u64, Error> {
        let mut running = RunningJob::start(self, runner, out, progress)?;
        running.advance(shard.battles(self.plan().most_runs()))?;
        Ok(running.totals.battles)
    }
}

/// What a whole job found, whether it was played or merged.
pub trait BatchResults {
    /// The number of battles played.
    fn battles(&self) -> u64;

    /// The warnings about the results, such as a varied path that changed no battle or a precision that was missed.
    fn warnings(&self) -> Vec<Problem>;

    /// Writes a CSV with a row for each point, or for each point and battle of a campaign.
    fn write_table(&self, out: &mut Output) -> Result<(), Error>;
}
