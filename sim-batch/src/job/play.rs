//! Playing a job's runs, after reading back any that an earlier attempt left.

use std::fs::File;
use std::io::BufReader;
use std::ops::Range;

use sim_core::Draft;

use crate::error::Error;
use crate::files::output::Output;
use crate::files::rows::RowFormat;
use crate::job::batch::Batch;
use crate::job::playable::Totals;
use crate::job::runner::{Piece, Runner, WorkBudget};
use crate::job::totals::JobTotals;

/// What compiling a small scenario costs, in unit-steps.
const POINT_WORK: u64 = 1500;

/// The point that a thread is working on.
struct CompiledPoint<C> {
    point: usize,
    /// The point's scenario or campaign; `None` if the job's shared one is used.
    own: Option<C>,
    formats: Vec<RowFormat>,
}

/// What a thread keeps from one piece to the next.
struct WorkerState<C> {
    /// The thread's own copy of the draft, since threads that compile from one slow each other.
    draft: Option<Draft>,
    compiled: Option<CompiledPoint<C>>,
}

/// What a thread hands in for one piece of work.
struct PlayedPiece<T> {
    /// The totals of each point in the piece, with its number.
    totals: Vec<(usize, T)>,
    rows: Vec<u8>,
}

pub(super) struct RunningJob<'a, J: Batch, P> {
    job: &'a J,
    runner: &'a Runner,
    out: Option<&'a mut Output>,
    /// The rows of an earlier attempt, until they run out.
    earlier: Option<BufReader<File>>,
    pub totals: JobTotals<J::Totals>,
    progress: P,
}

impl<C> Default for WorkerState<C> {
    fn default() -> Self {
        Self { draft: None, compiled: None }
    }
}

impl<C> WorkerState<C> {
    /// Plays as many of the runs in `claim` as one budget allows.
    /// Small points share a piece, or the threads would spend their time waiting to hand them in.
    fn play_piece<J: Batch<Compiled = C>>(
        &mut self,
        job: &J,
        claim: Range<u64>,
        wants_rows: bool,
    ) -> Piece<PlayedPiece<J::Totals>> {
        let plan = job.plan();
        // Each figure of a row costs about as much as a unit-step.
        let row_work = plan.figure_columns.headings().len() as u64;
        let mut budget = WorkBudget::default();
        let mut played = PlayedPiece { totals: Vec::new(), rows: Vec::new() };
        while claim.start + budget.items < claim.end && !budget.is_spent() {
            let (point, runs) = plan.first_point_of(claim.start + budget.items..claim.end);
            let CompiledPoint { own, formats, .. } = self.move_to(job, point, &mut budget);
            let compiled = own.as_ref().or(job.shared_first()).expect("what cannot be shared has been compiled");
            let mut totals = job.empty_totals(point);
            budget.play(runs, |run| {
                let outcomes = job.play_run(compiled, run);
                let outcomes = outcomes.as_ref();
                job.add(&mut totals, point, run, outcomes);
                if wants_rows {
                    for (format, outcome) in formats.iter().zip(outcomes) {
                        format.write(&mut played.rows, run, outcome);
                    }
                }
                let compiling = if outcomes[0].drawn.is_empty() { 0 } else { POINT_WORK };
                outcomes.iter().map(|outcome| outcome.unit_steps + row_work + compiling).sum()
            });
            played.totals.push((point, totals));
        }
        budget.piece(played)
    }

    /// Compiles `point` at the cost of `budget`, unless the thread is working on it already.
    fn move_to(&mut self, job: &impl Batch<Compiled = C>, point: usize, budget: &mut WorkBudget) -> &CompiledPoint<C> {
        self.compiled.take_if(|compiled| compiled.point != point);
        self.compiled.get_or_insert_with(|| {
            budget.work += POINT_WORK;
            let is_shared = point == 0 && job.shared_first().is_some();
            let own =
                (!is_shared).then(|| job.compile(self.draft.get_or_insert_with(|| job.plan().draft.clone()), point));
            CompiledPoint { point, own, formats: job.row_formats(point) }
        })
    }
}

impl<'a, J: Batch, P: FnMut(u64) + Send> RunningJob<'a, J, P> {
    pub fn start(job: &'a J, runner: &'a Runner, mut out: Option<&'a mut Output>, progress: P) -> Result<Self, Error> {
        let earlier = match &mut out {
            Some(out) => out.start(&job.plan().header)?,
            None => None,
        };
        Ok(Self { job, runner, out, earlier, totals: JobTotals::new(), progress })
    }

    /// Plays each point in rounds, until its intervals are narrow enough.
    pub fn play_to_precision(&mut self) -> Result<(), Error> {
        let effort = self.job.plan().effort;
        for point in 0..self.job.plan().sweep.points() {
            let first = point as u64 * effort.runs;
            let mut played = 0;
            while let Some(total) = effort.next_total(played, || self.totals.points[point].margin()) {
                self.advance(first + played..first + total)?;
                played = total;
            }
        }
        Ok(())
    }

    /// Reads back as many of `runs` as the earlier rows hold, and plays the rest.
    pub fn advance(&mut self, runs: Range<u64>) -> Result<(), Error> {
        let unplayed = self.read_back(runs.clone())?..runs.end;
        if unplayed.is_empty() {
            return Ok(());
        }
        self.earlier = None;
        let job = self.job;
        let wants_rows = self.out.is_some();
        let work = |worker: &mut WorkerState<J::Compiled>, claim| worker.play_piece(job, claim, wants_rows);
        self.runner.in_order(unplayed, work, |played| {
            (self.progress)(played.totals.iter().map(|(_, totals)| totals.battles()).sum());
            for (point, totals) in played.totals {
                self.totals.add(point, totals);
            }
            self.out.as_mut().map_or(Ok(()), |out| out.write(&played.rows))
        })
    }

    /// Returns the first of `runs` that the earlier rows do not hold.
    fn read_back(&mut self, runs: Range<u64>) -> Result<u64, Error> {
        let (Some(earlier), Some(out)) = (&mut self.earlier, &mut self.out) else { return Ok(runs.start) };
        let name = out.name.clone();
        let keep = |row: &[u8]| {
            self.runner.check_not_cancelled()?;
            out.keep(row)
        };
        let battles_before = self.totals.battles;
        let next = self.totals.read_back(self.job, runs, &name, earlier, keep)?;
        (self.progress)(self.totals.battles - battles_before);
        Ok(next)
    }
}
