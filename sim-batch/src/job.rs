//! A job: so many battles at each point of a sweep, checked before any is played.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use sim_core::{Column, Draft, Problem, Scenario};

use crate::profile::{Profile, Sketch};
use crate::rows::{Headings, RowWriter, point_cells, point_headings};
use crate::runner::{Piece, play_piece};
use crate::tally::Tally;
use crate::{Effort, Error, Output, Results, Runner, Sweep};

/// Warnings beyond this many, over the points of a sweep, would only repeat themselves.
const MOST_WARNINGS: usize = 20;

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
    header: Vec<u8>,
    warnings: Vec<String>,
}

/// The point that a thread is working on. Points are compiled when needed, so that memory does not grow with them.
struct Current {
    point: usize,
    scenario: Scenario,
    rows: RowWriter,
}

struct Played {
    point: usize,
    tally: Tally,
    profile: Profile,
    rows: Vec<u8>,
}

impl Job {
    /// Checks the scenario at every point.
    pub fn new(draft: Draft, sweep: Sweep, effort: Effort, seed: u64, runner: &Runner) -> Result<Self, Error> {
        let compile =
            |point| draft.compile_with(&sweep.changes(point)).map_err(|problems| sweep.locate(point, problems));
        let first = compile(0)?;
        let survey = |scenario: &Scenario| {
            (Arc::from(scenario.columns()), scenario.warnings().iter().map(Problem::to_string).collect::<Vec<_>>())
        };
        let (mut columns, mut headings) = (Vec::<Arc<[Column]>>::new(), Headings::default());
        let mut warned = IndexMap::<String, Vec<usize>>::new();
        for block in (0..sweep.points()).collect::<Vec<_>>().chunks(256) {
            let survey_point =
                |&point: &usize| if point == 0 { Ok(survey(&first)) } else { Ok(survey(&compile(point)?)) };
            let surveys: Vec<Result<_, Error>> = runner.pool.install(|| block.par_iter().map(survey_point).collect());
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
        Ok(Self { draft, sweep, effort, seed, first, columns, headings, header, warnings })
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
        self.effort.precision.is_none().then(|| self.effort.runs * self.sweep.points() as u64)
    }

    /// What is allowed but cannot be meant, at any point.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Plays every battle, and streams a row for each to `out`, in order.
    /// `progress` is told each time how many more are done.
    pub fn play(
        self,
        runner: &Runner,
        mut out: Option<&mut Output>,
        mut progress: impl FnMut(u64) + Send,
    ) -> Result<Results, Error> {
        let wants_rows = out.is_some();
        let mut write = |bytes: &[u8]| out.as_mut().map_or(Ok(()), |out| out.write(bytes));
        write(&self.header)?;
        let (runs, points) = (self.effort.runs, self.sweep.points());
        let (mut tallies, mut profile) = (Vec::<Tally>::new(), Profile::default());
        let mut play = |battles: Range<u64>, tallies: &mut Vec<Tally>| {
            let work = |current: &mut _, claim| self.play_piece(current, claim, wants_rows);
            runner.in_order(battles, work, |played| {
                progress(played.tally.battles);
                match tallies.get_mut(played.point) {
                    Some(tally) => tally.merge(&played.tally),
                    None => tallies.push(played.tally),
                }
                profile.merge(played.profile);
                write(&played.rows)
            })
        };
        if let Some(battles) = self.battles() {
            play(0..battles, &mut tallies)?;
        }
        for point in tallies.len()..points {
            let (first, mut played) = (point as u64 * runs, 0);
            while let Some(total) = self.effort.next_total(played, || tallies[point].margin()) {
                play(first + played..first + total, &mut tallies)?;
                played = total;
            }
        }
        Ok(Results::new(self, tallies, profile))
    }

    /// Plays the first battles of `claim`, in which they are numbered point after point.
    fn play_piece(&self, current: &mut Option<Current>, claim: Range<u64>, wants_rows: bool) -> Piece<Played> {
        let runs = self.effort.runs;
        let (point, first_run) = ((claim.start / runs) as usize, claim.start % runs);
        current.take_if(|current| current.point != point);
        let Current { scenario, rows: writer, .. } = current.get_or_insert_with(|| {
            let scenario = self.draft.compile_with(&self.sweep.changes(point)).expect("every point has been checked");
            let leading = point_cells(&self.sweep, point).collect();
            Current {
                point,
                rows: RowWriter::new(&self.headings, leading, scenario.side_names(), scenario.columns(), self.seed),
                scenario,
            }
        });
        let (tally, sketch) = (Tally::new(scenario.columns()), Sketch::reader(scenario.columns()));
        let mut played = Played { point, tally, profile: Profile::default(), rows: Vec::new() };
        let piece = play_piece(first_run..runs.min(first_run + (claim.end - claim.start)), |run| {
            let outcome = scenario.play(self.seed, run);
            played.tally.add(run, &outcome, scenario.columns());
            if point == 0 {
                played.profile.add(sketch(run, &outcome));
                let records = scenario.history().into_iter().flat_map(|history| &history.records);
                played.profile.add_recorded(records.map(|record| outcome.figures[record.column]));
            }
            if wants_rows {
                writer.write(&mut played.rows, run, &outcome);
            }
            // Each figure of a row costs about as much as a unit-step.
            outcome.unit_steps + self.headings.columns.len() as u64
        });
        piece.with(played)
    }
}

fn place_warning(warning: String, points: &[usize], sweep: &Sweep) -> String {
    match points.len() {
        all if all == sweep.points() => warning,
        1 => format!("at {}: {warning}", sweep.describe(points[0])),
        some => format!("at {} and {} more: {warning}", sweep.describe(points[0]), some - 1),
    }
}
