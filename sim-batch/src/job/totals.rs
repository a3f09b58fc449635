//! What a job has found so far, whether it played the battles or read their rows back.

use std::io::BufRead;
use std::ops::Range;

use sim_core::Outcome;

use crate::error::Error;
use crate::job::plan::Job;
use crate::stats::distributions::{Distributions, SideFigures, Sketch};
use crate::stats::tally::Tally;

/// The totals of consecutive battles of one point.
pub(super) struct PointTotals {
    point: usize,
    side_figures: SideFigures,
    tally: Tally,
    /// Empty but at the first point.
    distributions: Distributions,
}

/// The totals of consecutive battles, over any number of points.
#[derive(Default)]
pub(super) struct JobTotals {
    /// One for each point that has been reached.
    pub tallies: Vec<Tally>,
    last_point: Option<usize>,
    /// Of the first point alone, so that memory does not grow with a sweep.
    pub distributions: Distributions,
}

impl PointTotals {
    pub fn new(job: &Job, point: usize) -> Self {
        let columns = &job.columns[point];
        Self {
            point,
            side_figures: SideFigures::find(columns),
            tally: Tally::new(columns),
            distributions: Distributions::default(),
        }
    }

    pub fn battles(&self) -> u64 {
        self.tally.battles
    }

    pub fn add(&mut self, job: &Job, run: u64, outcome: &Outcome) {
        self.tally.add(run, outcome, &job.columns[self.point]);
        if self.point == 0 {
            self.distributions.add(Sketch::new(run, outcome, self.side_figures));
            if let Some(history) = job.scenario().history() {
                self.distributions.add_recorded(history.records.iter().map(|record| outcome.figures[record.column]));
            }
        }
    }
}

impl JobTotals {
    pub fn add(&mut self, totals: PointTotals) {
        match self.tallies.last_mut() {
            Some(tally) if self.last_point == Some(totals.point) => tally.merge(&totals.tally),
            _ => self.tallies.push(totals.tally),
        }
        self.last_point = Some(totals.point);
        self.distributions.merge(totals.distributions);
    }

    /// Adds the rows of `battles` for as long as `rows` holds them, whole and in order, and shows `keep` each.
    /// Returns the first battle that was not there.
    pub fn read_back(
        &mut self,
        job: &Job,
        battles: Range<u64>,
        rows: &mut impl BufRead,
        mut keep: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let ends = job.scenario().rules().ends;
        let mut next = battles.start;
        let mut row = Vec::new();
        while next < battles.end {
            let (point, runs) = job.first_point_of(next..battles.end);
            let format = job.row_format(point);
            let mut totals = PointTotals::new(job, point);
            for run in runs.clone() {
                let Some(outcome) = format.read(rows, &mut row, run, ends) else { break };
                totals.add(job, run, &outcome);
                keep(&row)?;
            }
            let read = totals.battles();
            next += read;
            if read > 0 {
                self.add(totals);
            }
            if read < runs.end - runs.start {
                break;
            }
        }
        Ok(next)
    }
}
