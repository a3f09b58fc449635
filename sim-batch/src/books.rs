//! What a job has found so far, whether it played the battles or read their rows back.

use std::io::BufRead;
use std::ops::Range;

use sim_core::Outcome;

use crate::profile::{Profile, Sketch};
use crate::tally::Tally;
use crate::{Error, Job};

/// The totals of some battles of one point, which follow each other.
pub(crate) struct Page {
    point: usize,
    tally: Tally,
    profile: Profile,
}

/// The totals of battles that follow each other, over any number of points.
#[derive(Default)]
pub(crate) struct Books {
    pub tallies: Vec<Tally>,
    last_point: Option<usize>,
    pub profile: Profile,
}

impl Page {
    pub fn new(job: &Job, point: usize) -> Self {
        Self { point, tally: Tally::new(&job.columns[point]), profile: Profile::default() }
    }

    pub fn battles(&self) -> u64 {
        self.tally.battles
    }

    /// A function that adds a battle, with its run number.
    pub fn clerk<'a>(&'a mut self, job: &'a Job) -> impl FnMut(u64, &Outcome) + 'a {
        let (columns, is_first) = (&*job.columns[self.point], self.point == 0);
        let (sketch, records) =
            (Sketch::reader(columns), job.first.history().map_or(&[][..], |history| &history.records));
        move |run, outcome| {
            self.tally.add(run, outcome, columns);
            if is_first {
                self.profile.add(sketch(run, outcome));
                self.profile.add_recorded(records.iter().map(|record| outcome.figures[record.column]));
            }
        }
    }
}

impl Books {
    pub fn add(&mut self, page: Page) {
        let goes_on = self.last_point.replace(page.point) == Some(page.point);
        match self.tallies.last_mut().filter(|_| goes_on) {
            Some(tally) => tally.merge(&page.tally),
            None => self.tallies.push(page.tally),
        }
        self.profile.merge(page.profile);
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
        let (runs, mut next, mut row) = (job.effort.runs, battles.start, Vec::new());
        while next < battles.end {
            let point = (next / runs) as usize;
            let (end, writer, mut page) =
                (battles.end.min((point as u64 + 1) * runs), job.row_writer(point), Page::new(job, point));
            let mut add = page.clerk(job);
            while next < end
                && let Some(outcome) = writer.read(rows, &mut row, next % runs, job.first.rules().ends)
            {
                add(next % runs, &outcome);
                keep(&row)?;
                next += 1;
            }
            drop(add);
            if page.battles() > 0 {
                self.add(page);
            }
            if next < end {
                break;
            }
        }
        Ok(next)
    }
}
