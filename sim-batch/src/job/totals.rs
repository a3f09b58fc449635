//! What a job has found so far, whether it played the battles or read their rows back.

use std::io::{self, BufRead};
use std::ops::Range;

use crate::error::Error;
use crate::files::rows::RowFormat;
use crate::job::batch::Batch;
use crate::job::playable::Totals;

/// The totals of consecutive runs, over any number of points.
pub(super) struct JobTotals<T> {
    /// The totals of each point that has been reached.
    pub points: Vec<T>,
    last_point: Option<usize>,
    pub battles: u64,
}

impl<T: Totals> JobTotals<T> {
    pub fn new() -> Self {
        Self { points: Vec::new(), last_point: None, battles: 0 }
    }

    pub fn add(&mut self, point: usize, totals: T) {
        self.battles += totals.battles();
        match self.points.last_mut() {
            Some(earlier) if self.last_point == Some(point) => earlier.merge(totals),
            _ => self.points.push(totals),
        }
        self.last_point = Some(point);
    }

    /// Adds the job's `runs` for as long as `rows` holds them, whole and in order, and shows `keep` each row.
    /// Returns the first run that was not there. Messages call the rows `name`.
    pub fn read_back(
        &mut self,
        job: &impl Batch<Totals = T>,
        runs: Range<u64>,
        name: &str,
        rows: &mut impl BufRead,
        mut keep: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let mut next = runs.start;
        while next < runs.end {
            let (point, own_runs) = job.plan().first_point_of(next..runs.end);
            let formats = job.row_formats(point);
            // A run has a format, a row and an outcome for each of its battles.
            let mut run_rows = vec![Vec::new(); formats.len()];
            let mut totals = job.empty_totals(point);
            let end_of_point = next + (own_runs.end - own_runs.start);
            for run in own_runs {
                let read = |(format, row): (&RowFormat, _)| format.read(rows, row, run, job.plan().rules.ends);
                let outcomes: io::Result<Option<Vec<_>>> = formats.iter().zip(&mut run_rows).map(read).collect();
                let Some(outcomes) = outcomes.map_err(|source| Error::unreadable_rows(name, &source))? else { break };
                job.add(&mut totals, point, run, &outcomes);
                run_rows.iter().try_for_each(|row| keep(row))?;
                next += 1;
            }
            if totals.battles() > 0 {
                self.add(point, totals);
            }
            if next < end_of_point {
                break;
            }
        }
        Ok(next)
    }
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::io::{BufReader, Read};

    use sim_core::Draft;

    use super::*;
    use crate::files::meta::Flags;
    use crate::files::output::Output;
    use crate::job::batch::Batch;
    use crate::job::battles::Job;
    use crate::job::effort::Effort;
    use crate::job::runner::Runner;
    use crate::sweep::points::Sweep;

    const DUEL: &str = "
        rules = 'dma'
        field = { width = 3, length = 4 }
        units.man = { attack = 1, defence = 1, speed = 1 }
        sides.red.groups.one = { unit = 'man', count = 1 }
        sides.blue.groups.one = { unit = 'man', count = 1 }";

    /// A job of five battles, and its rows.
    fn played(runner: &Runner) -> (Job, Vec<u8>) {
        let draft = Draft::parse("duel", DUEL).unwrap();
        let job = || Job::new(draft.clone(), Sweep::default(), Effort::new(5, None).unwrap(), 0, runner).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut out = Output::stream("rows", file.reopen().unwrap());
        job().play(runner, Some(&mut out), |_| ()).unwrap();
        out.finish().unwrap();
        (job(), fs::read(file.path()).unwrap())
    }

    #[test]
    fn a_read_error_is_not_taken_for_the_end_of_the_rows() {
        let (job, rows) = played(&Runner::new(Some(1)).unwrap());
        let folder = tempfile::tempdir().unwrap();
        let write_only = File::create(folder.path().join("unreadable")).unwrap();
        let mut torn = &rows[job.plan.header.len()..rows.len() - 1];
        let mut failing = BufReader::new(torn.chain(write_only));
        assert_eq!(JobTotals::new().read_back(&job, 0..5, "r.csv", &mut torn, |_| Ok(())).unwrap(), 4);
        let error = JobTotals::new().read_back(&job, 0..5, "r.csv", &mut failing, |_| Ok(())).unwrap_err();
        assert!(error.to_string().contains("r.csv: cannot read its rows"), "{error}");
    }

    /// Under a mandatory lock, opening the file again by name gives no rows. A swapped file does the same anywhere.
    #[test]
    fn interrupted_rows_are_read_through_the_locked_handle() {
        let runner = Runner::new(Some(1)).unwrap();
        let (job, rows) = played(&runner);
        let meta = job.meta(Flags::default());
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("r.csv.partial"), &rows).unwrap();
        fs::write(path("r.csv.job.partial"), meta.to_json()).unwrap();
        let mut out = Output::create(&path("r.csv")).unwrap();
        fs::rename(path("r.csv.partial"), path("locked")).unwrap();
        fs::write(path("r.csv.partial"), "").unwrap();

        assert!(out.begin(&meta, true).unwrap());
        let mut earlier = out.start(&job.plan.header).unwrap().unwrap();
        assert_eq!(JobTotals::new().read_back(&job, 0..5, "r.csv", &mut earlier, |_| Ok(())).unwrap(), 5);
    }
}
