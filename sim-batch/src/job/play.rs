//! Playing a job's battles, after reading back any that an earlier attempt left.

use std::fs::File;
use std::io::BufReader;
use std::ops::Range;

use sim_core::{Draft, Scenario};

use crate::error::Error;
use crate::files::output::Output;
use crate::files::rows::{RowFormat, as_written};
use crate::job::plan::Job;
use crate::job::results::Results;
use crate::job::runner::{Piece, Runner, WorkBudget};
use crate::job::totals::{JobTotals, PointTotals};
use crate::sweep::shard::Shard;

/// What compiling a small scenario costs, in unit-steps.
const POINT_WORK: u64 = 1500;

/// The point that a thread is working on.
struct CompiledPoint {
    point: usize,
    /// `None` at the first point, whose scenario the job has, unless each battle compiles it anew.
    scenario: Option<Scenario>,
    format: RowFormat,
}

/// What a thread keeps from one piece to the next.
#[derive(Default)]
struct WorkerState {
    /// Its own copy, since threads that compile from one draft slow each other.
    draft: Option<Draft>,
    compiled: Option<CompiledPoint>,
}

/// What a thread hands in.
#[derive(Default)]
struct Played {
    totals: Vec<PointTotals>,
    rows: Vec<u8>,
}

struct RunningJob<'a, P> {
    job: &'a Job,
    runner: &'a Runner,
    out: Option<&'a mut Output>,
    /// The rows of an earlier attempt, until they run out.
    earlier: Option<BufReader<File>>,
    totals: JobTotals,
    progress: P,
}

impl Job {
    /// Plays every battle, and streams a row for each to `out`, in order. Rows that `out` has kept from an
    /// earlier attempt are read, not played again. `progress` is told each time how many more are done.
    pub fn play(
        self,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: impl FnMut(u64) + Send,
    ) -> Result<Results, Error> {
        let mut running = RunningJob::start(&self, runner, out, progress)?;
        match self.battles() {
            Some(battles) => running.advance(0..battles)?,
            None => running.play_to_precision()?,
        }
        let totals = running.totals;
        Ok(Results::new(self, totals))
    }

    /// Like [`Self::play`], for one part of a job that has no precision. Returns the number of its battles.
    pub fn play_shard(
        &self,
        shard: Shard,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: impl FnMut(u64) + Send,
    ) -> Result<u64, Error> {
        let battles = shard.battles(self.most_battles());
        RunningJob::start(self, runner, out, progress)?.advance(battles.clone())?;
        Ok(battles.end - battles.start)
    }

    /// Plays as many of the battles in `claim` as one budget allows.
    /// Small points share a piece, or the threads would spend their time waiting to hand them in.
    fn play_piece(&self, worker: &mut WorkerState, claim: Range<u64>, wants_rows: bool) -> Piece<Played> {
        let mut budget = WorkBudget::default();
        let mut played = Played::default();
        while claim.start + budget.items < claim.end && !budget.is_spent() {
            let (point, runs) = self.first_point_of(claim.start + budget.items..claim.end);
            let compiled = worker.move_to(self, point, &mut budget);
            let scenario = compiled.scenario.as_ref().unwrap_or(&self.first);
            let mut totals = PointTotals::new(self, point);
            budget.play(runs, |run| {
                let outcome = as_written(scenario.play(self.seed, run), scenario.columns());
                totals.add(self, run, &outcome);
                if wants_rows {
                    compiled.format.write(&mut played.rows, run, &outcome);
                }
                // Each figure of a row costs about as much as a unit-step.
                outcome.unit_steps + self.figure_columns.headings().len() as u64
            });
            played.totals.push(totals);
        }
        budget.piece(played)
    }
}

impl WorkerState {
    /// Compiles `point` at the cost of `budget`, unless the thread is working on it already.
    fn move_to(&mut self, job: &Job, point: usize, budget: &mut WorkBudget) -> &CompiledPoint {
        self.compiled.take_if(|compiled| compiled.point != point);
        self.compiled.get_or_insert_with(|| {
            budget.work += POINT_WORK;
            let scenario = (point > 0 || !job.first.uncertain().is_empty()).then(|| {
                let draft = self.draft.get_or_insert_with(|| job.draft.clone());
                draft.compile_with(&job.sweep.changes(point)).expect("every point has been checked")
            });
            CompiledPoint { point, scenario, format: job.row_format(point) }
        })
    }
}

impl<'a, P: FnMut(u64) + Send> RunningJob<'a, P> {
    fn start(job: &'a Job, runner: &'a Runner, mut out: Option<&'a mut Output>, progress: P) -> Result<Self, Error> {
        let earlier = match &mut out {
            Some(out) => out.start(&job.header)?,
            None => None,
        };
        Ok(Self { job, runner, out, earlier, totals: JobTotals::default(), progress })
    }

    /// Plays each point in rounds, until its intervals are narrow enough.
    fn play_to_precision(&mut self) -> Result<(), Error> {
        let effort = self.job.effort;
        for point in 0..self.job.sweep.points() {
            let first = point as u64 * effort.runs;
            let mut played = 0;
            while let Some(total) = effort.next_total(played, || self.totals.tallies[point].margin()) {
                self.advance(first + played..first + total)?;
                played = total;
            }
        }
        Ok(())
    }

    /// Reads back as many of `battles` as the earlier rows hold, and plays the rest.
    fn advance(&mut self, battles: Range<u64>) -> Result<(), Error> {
        let unplayed = self.read_back(battles.clone())?..battles.end;
        if unplayed.is_empty() {
            return Ok(());
        }
        self.earlier = None;
        let job = self.job;
        let wants_rows = self.out.is_some();
        let work = |worker: &mut WorkerState, claim| job.play_piece(worker, claim, wants_rows);
        self.runner.in_order(unplayed, work, |played| {
            (self.progress)(played.totals.iter().map(PointTotals::battles).sum());
            for totals in played.totals {
                self.totals.add(totals);
            }
            self.out.as_mut().map_or(Ok(()), |out| out.write(&played.rows))
        })
    }

    /// Returns the first of `battles` that the earlier rows do not hold.
    fn read_back(&mut self, battles: Range<u64>) -> Result<u64, Error> {
        let (Some(earlier), Some(out)) = (&mut self.earlier, &mut self.out) else { return Ok(battles.start) };
        let name = out.name().to_owned();
        let keep = |row: &[u8]| {
            self.runner.check_not_cancelled()?;
            out.keep(row)
        };
        let next = self.totals.read_back(self.job, battles.clone(), &name, earlier, keep)?;
        (self.progress)(next - battles.start);
        Ok(next)
    }
}
