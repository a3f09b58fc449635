//! A job: so many battles at each point of a sweep, checked before any is played.

use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use sim_core::{Column, Draft, Path, Problem, Scenario};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::books::{Books, Page};
use crate::rows::{Headings, RowWriter, as_written, point_cells, point_headings};
use crate::runner::{Piece, Stint};
use crate::{Effort, Error, Output, Results, Runner, Shard, Sweep};

/// Warnings beyond this many, over the points of a sweep, would only repeat themselves.
const MOST_WARNINGS: usize = 20;
/// Points that are checked together. More would hold more columns in memory.
const SURVEYED_AT_ONCE: usize = 1024;
/// What compiling a small scenario costs, in unit-steps.
const POINT_WORK: u64 = 1500;

/// So many battles at each point of a sweep. Every point starts from the same dice.
pub struct Job {
    draft: Draft,
    pub(crate) sweep: Sweep,
    pub(crate) effort: Effort,
    pub(crate) seed: u64,
    pub(crate) first: Scenario,
    /// For each point. Neighbours that agree share theirs.
    pub(crate) columns: Vec<Arc<[Column]>>,
    pub(crate) headings: Headings,
    pub(crate) header: Vec<u8>,
    /// A hash of every point's values.
    pub(crate) plan: u64,
    warnings: Vec<String>,
}

/// The point that a thread is working on. Points are compiled when needed, so that memory does not grow with them.
struct Current {
    point: usize,
    /// `None` at the first point, whose scenario the job has.
    scenario: Option<Scenario>,
    rows: RowWriter,
}

/// What a thread keeps from one piece to the next.
#[derive(Default)]
struct Bench {
    draft: Option<Draft>,
    current: Option<Current>,
}

/// A job under way.
struct Session<'a, P> {
    job: &'a Job,
    runner: &'a Runner,
    out: Option<&'a mut Output>,
    /// The rows of an earlier attempt, until they run out.
    earlier: Option<BufReader<File>>,
    books: Books,
    progress: P,
}

impl Job {
    /// Checks the scenario at every point.
    pub fn new(draft: Draft, sweep: Sweep, effort: Effort, seed: u64, runner: &Runner) -> Result<Self, Error> {
        let compile = |draft: &Draft, point| {
            draft.compile_with(&sweep.changes(point)).map_err(|problems| sweep.locate(point, problems))
        };
        let first = compile(&draft, 0)?;
        let survey = |scenario: &Scenario| {
            (Arc::from(scenario.columns()), scenario.warnings().iter().map(Problem::to_string).collect::<Vec<_>>())
        };
        let (mut columns, mut headings) = (Vec::<Arc<[Column]>>::new(), Headings::default());
        let mut warned = IndexMap::<String, Vec<usize>>::new();
        for block in (0..sweep.points()).collect::<Vec<_>>().chunks(SURVEYED_AT_ONCE) {
            let survey_point = |draft: &mut Draft, &point: &usize| {
                if point == 0 { Ok(survey(&first)) } else { Ok(survey(&compile(draft, point)?)) }
            };
            let surveys: Vec<Result<_, Error>> =
                runner.pool.install(|| block.par_iter().map_init(|| draft.clone(), survey_point).collect());
            for (&point, survey) in block.iter().zip(surveys) {
                let (own, warnings): (Arc<[Column]>, _) = survey?;
                let shared = columns.last().filter(|previous| **previous == own).cloned();
                columns.push(shared.unwrap_or_else(|| {
                    headings.cover(&own);
                    own
                }));
                warnings.into_iter().for_each(|warning| warned.entry(warning).or_default().push(point));
            }
        }
        let warnings =
            warned.into_iter().take(MOST_WARNINGS).map(|(warning, points)| place_warning(warning, &points, &sweep));
        let (warnings, header) = (warnings.collect(), headings.header(point_headings(&sweep))?);
        let mut plan = Xxh3Default::new();
        plan.update(&header);
        for axis in &sweep.axes {
            // Each roster is in no other point's scenario.
            let is_roster = axis.path == Path::of(&["roster"]);
            for change in axis.changes() {
                let roster = is_roster.then(|| draft.compile_with(std::slice::from_ref(change)).ok()).flatten();
                plan.update(
                    &xxh3_64(roster.map_or(change.toml(), |scenario| scenario.resolved_toml()).as_bytes())
                        .to_le_bytes(),
                );
            }
        }
        Ok(Self { draft, sweep, effort, seed, first, columns, headings, header, plan: plan.digest(), warnings })
    }

    /// The scenario at the first point.
    pub fn scenario(&self) -> &Scenario {
        &self.first
    }

    /// Its points.
    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// The number of battles over all points, unless a precision decides it.
    pub fn battles(&self) -> Option<u64> {
        self.effort.precision.is_none().then(|| self.all_battles())
    }

    /// What is allowed but cannot be meant, at any point.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Plays every battle, and streams a row for each to `out`, in order. Rows that `out` has kept from an
    /// earlier attempt are read, not played again. `progress` is told each time how many more are done.
    pub fn play(
        self,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: impl FnMut(u64) + Send,
    ) -> Result<Results, Error> {
        let mut session = Session::start(&self, runner, out, progress)?;
        if let Some(battles) = self.battles() {
            session.advance(0..battles)?;
        }
        for point in session.books.tallies.len()..self.sweep.points() {
            let (first, mut played) = (point as u64 * self.effort.runs, 0);
            while let Some(total) = self.effort.next_total(played, || session.books.tallies[point].margin()) {
                session.advance(first + played..first + total)?;
                played = total;
            }
        }
        let books = session.books;
        Ok(Results::new(self, books))
    }

    /// Like [`Self::play`], for one part of a job that has no precision. Returns the number of its battles.
    pub fn play_shard(
        &self,
        shard: Shard,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: impl FnMut(u64) + Send,
    ) -> Result<u64, Error> {
        let battles = shard.battles(self.all_battles());
        Session::start(self, runner, out, progress)?.advance(battles.clone()).map(|()| battles.end - battles.start)
    }

    /// With a precision, the most. Battles are numbered point after point.
    pub(crate) fn all_battles(&self) -> u64 {
        self.effort.runs * self.sweep.points() as u64
    }

    pub(crate) fn row_writer(&self, point: usize) -> RowWriter {
        let leading = point_cells(&self.sweep, point).collect();
        RowWriter::new(&self.headings, leading, self.first.side_names(), &self.columns[point], self.seed)
    }

    /// Plays the first battles of `claim`, and returns their totals and their rows.
    /// Small points share a piece, or the threads would spend their time waiting to hand them in.
    fn play_piece(&self, bench: &mut Bench, claim: Range<u64>, wants_rows: bool) -> Piece<(Vec<Page>, Vec<u8>)> {
        let (mut stint, mut pages, mut rows) = (Stint::default(), Vec::new(), Vec::new());
        while claim.start + stint.items < claim.end && !stint.is_over() {
            let rest = claim.start + stint.items..claim.end;
            pages.push(self.play_point(bench, rest, &mut stint, wants_rows.then_some(&mut rows)));
        }
        stint.piece((pages, rows))
    }

    /// Plays as much of the first point of `claim` as the stint allows.
    fn play_point(
        &self,
        bench: &mut Bench,
        claim: Range<u64>,
        stint: &mut Stint,
        mut rows: Option<&mut Vec<u8>>,
    ) -> Page {
        let (Bench { draft, current }, runs) = (bench, self.effort.runs);
        let (point, first_run) = ((claim.start / runs) as usize, claim.start % runs);
        current.take_if(|current| current.point != point);
        let Current { scenario, rows: writer, .. } = current.get_or_insert_with(|| {
            let compile = || {
                let draft = draft.get_or_insert_with(|| self.draft.clone());
                draft.compile_with(&self.sweep.changes(point)).expect("every point has been checked")
            };
            stint.work += POINT_WORK;
            Current { point, rows: self.row_writer(point), scenario: (point > 0).then(compile) }
        });
        let (scenario, mut page) = (scenario.as_ref().unwrap_or(&self.first), Page::new(self, point));
        let mut add = page.clerk(self);
        stint.play(first_run..runs.min(first_run + (claim.end - claim.start)), |run| {
            let outcome = as_written(scenario.play(self.seed, run), scenario.columns());
            add(run, &outcome);
            if let Some(rows) = &mut rows {
                writer.write(rows, run, &outcome);
            }
            // Each figure of a row costs about as much as a unit-step.
            outcome.unit_steps + self.headings.columns.len() as u64
        });
        drop(add);
        page
    }
}

impl<'a, P: FnMut(u64) + Send> Session<'a, P> {
    fn start(job: &'a Job, runner: &'a Runner, mut out: Option<&'a mut Output>, progress: P) -> Result<Self, Error> {
        let earlier = out.as_mut().map(|out| out.start_with(&job.header)).transpose()?.flatten();
        Ok(Self { job, runner, out, earlier, books: Books::default(), progress })
    }

    fn advance(&mut self, mut battles: Range<u64>) -> Result<(), Error> {
        let (job, wants_rows) = (self.job, self.out.is_some());
        if let Some((earlier, out)) = self.earlier.as_mut().zip(self.out.as_mut()) {
            let next = self.books.read_back(job, battles.clone(), earlier, |row| out.keep(row))?;
            (self.progress)(next - std::mem::replace(&mut battles.start, next));
        }
        if battles.is_empty() {
            return Ok(());
        }
        self.earlier = None;
        let work = |bench: &mut _, claim| job.play_piece(bench, claim, wants_rows);
        self.runner.in_order(battles, work, |(pages, rows)| {
            (self.progress)(pages.iter().map(Page::battles).sum());
            pages.into_iter().for_each(|page| self.books.add(page));
            self.out.as_mut().map_or(Ok(()), |out| out.write(&rows))
        })
    }
}

fn place_warning(warning: String, points: &[usize], sweep: &Sweep) -> String {
    match points.len() {
        all if all == sweep.points() => warning,
        1 => format!("at {}: {warning}", sweep.describe(points[0])),
        some => format!("at {} and {} more: {warning}", sweep.describe(points[0]), some - 1),
    }
}
