//! A job of battles and a job of campaigns behind one face, for a caller that resumes, shards or verifies either.

use sim_core::{Draft, Problem};

use crate::error::Error;
use crate::files::meta::{Flags, Meta};
use crate::files::output::Output;
use crate::job::battles::Job;
use crate::job::campaign::{CampaignJob, CampaignResults};
use crate::job::effort::Effort;
use crate::job::plan::Plan;
use crate::job::play;
use crate::job::results::Results;
use crate::job::runner::Runner;
use crate::sweep::points::Sweep;
use crate::sweep::shard::Shard;

/// Is told each time how many more battles are done.
type Progress<'a> = &'a mut (dyn FnMut(u64) + Send);

/// A job that has been checked at every point.
pub trait Batch: Sized {
    /// What the whole of it finds.
    type Results: BatchResults;

    /// Checks every point.
    fn prepare(draft: Draft, sweep: Sweep, effort: Effort, seed: u64, runner: &Runner) -> Result<Self, Error>;

    /// What it is to play.
    fn outline(&self) -> &Plan;

    /// Its description of itself, before it has written a row.
    fn meta(&self, flags: Flags) -> Meta;

    /// The number of battles in a part or in the whole, if that is known beforehand.
    fn expected_battles(&self, shard: Option<Shard>) -> Option<u64>;

    /// Plays what `out` does not hold already.
    fn play_whole(
        self,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: Progress<'_>,
    ) -> Result<Self::Results, Error>;

    /// The same for one part. Returns the number of its battles.
    fn play_part(
        &self,
        shard: Shard,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: Progress<'_>,
    ) -> Result<u64, Error>;
}

/// What a whole job found, whether it was played or merged.
pub trait BatchResults {
    /// The number of battles.
    fn battle_count(&self) -> u64;

    /// The warnings about the results.
    fn problems(&self) -> Vec<Problem>;

    /// Writes its table.
    fn write_summary(&self, out: &mut Output) -> Result<(), Error>;
}

impl Batch for Job {
    type Results = Results;

    fn prepare(draft: Draft, sweep: Sweep, effort: Effort, seed: u64, runner: &Runner) -> Result<Self, Error> {
        Self::new(draft, sweep, effort, seed, runner)
    }

    fn outline(&self) -> &Plan {
        &self.plan
    }

    fn meta(&self, flags: Flags) -> Meta {
        Meta::new(self, flags)
    }

    fn expected_battles(&self, shard: Option<Shard>) -> Option<u64> {
        let all = self.battles()?;
        let own = shard.map_or(0..all, |shard| shard.battles(all));
        Some(own.end - own.start)
    }

    fn play_whole(self, runner: &Runner, out: Option<&mut Output>, progress: Progress<'_>) -> Result<Results, Error> {
        self.play(runner, out, progress)
    }

    fn play_part(
        &self,
        shard: Shard,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: Progress<'_>,
    ) -> Result<u64, Error> {
        self.play_shard(shard, runner, out, progress)
    }
}

impl BatchResults for Results {
    fn battle_count(&self) -> u64 {
        self.battles()
    }

    fn problems(&self) -> Vec<Problem> {
        self.typed_warnings()
    }

    fn write_summary(&self, out: &mut Output) -> Result<(), Error> {
        self.write_table(out)
    }
}

impl Batch for CampaignJob {
    type Results = CampaignResults;

    fn prepare(draft: Draft, sweep: Sweep, effort: Effort, seed: u64, _: &Runner) -> Result<Self, Error> {
        Self::new(draft, sweep, effort, seed)
    }

    fn outline(&self) -> &Plan {
        &self.plan
    }

    fn meta(&self, flags: Flags) -> Meta {
        Meta::of_plan(&self.plan, Meta::CAMPAIGN, self.campaign().resolved_toml(), flags)
    }

    fn expected_battles(&self, _: Option<Shard>) -> Option<u64> {
        None
    }

    fn play_whole(
        self,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: Progress<'_>,
    ) -> Result<CampaignResults, Error> {
        let totals = play::play_whole(&self, runner, out, progress)?;
        Ok(CampaignResults::new(self, &totals))
    }

    fn play_part(
        &self,
        shard: Shard,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: Progress<'_>,
    ) -> Result<u64, Error> {
        play::play_part(self, shard, runner, out, progress)
    }
}

impl BatchResults for CampaignResults {
    fn battle_count(&self) -> u64 {
        self.standings.iter().map(|standing| standing.runs * standing.battles.len() as u64).sum()
    }

    fn problems(&self) -> Vec<Problem> {
        self.warnings.clone()
    }

    fn write_summary(&self, out: &mut Output) -> Result<(), Error> {
        self.job.write_table(&self.standings, out)
    }
}
