//! What a job has found so far, whether it played the battles or read their rows back.

use std::io::BufRead;
use std::ops::Range;

use sim_core::{Outcome, Purpose};

use crate::error::Error;
use crate::job::plan::Job;
use crate::job::redraws::has_drawn_again;
use crate::stats::distributions::{Distributions, SideFigures, Sketch};
use crate::stats::tally::Tally;

/// The totals of consecutive battles of one point.
pub(super) struct PointTotals {
    point: usize,
    side_figures: SideFigures,
    tally: Tally,
    /// Empty but at the first point.
    distributions: Distributions,
    drawn_again: u64,
}

/// The totals of consecutive battles, over any number of points.
#[derive(Default)]
pub(super) struct JobTotals {
    /// One for each point that has been reached.
    pub tallies: Vec<Tally>,
    last_point: Option<usize>,
    /// Of the first point alone, so that memory does not grow with a sweep.
    pub distributions: Distributions,
    /// The battles of the first point whose first draw the rules refused.
    pub drawn_again: u64,
}

impl PointTotals {
    pub fn new(job: &Job, point: usize) -> Self {
        let columns = &job.columns[point];
        Self {
            point,
            side_figures: SideFigures::find(columns),
            tally: Tally::new(columns),
            distributions: Distributions::default(),
            drawn_again: 0,
        }
    }

    pub fn battles(&self) -> u64 {
        self.tally.battles
    }

    pub fn add(&mut self, job: &Job, run: u64, outcome: &Outcome) {
        self.tally.add(run, outcome, &job.columns[self.point]);
        if self.point == 0 {
            self.add_to_distributions(job, Sketch::new(run, outcome, self.side_figures), outcome);
        }
    }

    fn add_to_distributions(&mut self, job: &Job, battle: Sketch, outcome: &Outcome) {
        let scenario = job.scenario();
        let distributions = &mut self.distributions;
        distributions.add(battle);
        if let Some((history, breaking_points)) = scenario.history().zip(job.breaking_points.as_ref()) {
            distributions.add_recorded(history.records.iter().map(|record| outcome.figures[record.column]));
            for (count, is_echo) in distributions.echoes.iter_mut().zip(breaking_points.echoes(outcome)) {
                *count += u64::from(is_echo);
            }
        }
        if !outcome.drawn.is_empty() {
            distributions.spread.add(scenario.uncertain(), &outcome.drawn, &battle);
            self.drawn_again +=
                u64::from(has_drawn_again(scenario.uncertain(), outcome, Purpose::Battle, job.seed, battle.run));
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
        self.drawn_again += totals.drawn_again;
    }

    /// Adds the rows of `battles` for as long as `rows` holds them, whole and in order, and shows `keep` each.
    /// Returns the first battle that was not there. Messages call the rows `name`.
    pub fn read_back(
        &mut self,
        job: &Job,
        battles: Range<u64>,
        name: &str,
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
                let read = format.read(rows, &mut row, run, ends);
                let Some(outcome) = read.map_err(|source| Error::unreadable_rows(name, &source))? else { break };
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

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::io::{BufReader, Read};

    use sim_core::Draft;

    use super::*;
    use crate::files::meta::{Flags, Meta};
    use crate::files::output::Output;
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
        let mut torn = &rows[job.header.len()..rows.len() - 1];
        let mut failing = BufReader::new(torn.chain(write_only));
        assert_eq!(JobTotals::default().read_back(&job, 0..5, "r.csv", &mut torn, |_| Ok(())).unwrap(), 4);
        let error = JobTotals::default().read_back(&job, 0..5, "r.csv", &mut failing, |_| Ok(())).unwrap_err();
        assert!(error.to_string().contains("r.csv: cannot read its rows"), "{error}");
    }

    /// Under a mandatory lock, opening the file again by name gives no rows. A swapped file does the same anywhere.
    #[test]
    fn interrupted_rows_are_read_through_the_locked_handle() {
        let runner = Runner::new(Some(1)).unwrap();
        let (job, rows) = played(&runner);
        let meta = Meta::new(&job, Flags::default());
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("r.csv.partial"), &rows).unwrap();
        fs::write(path("r.csv.job.partial"), meta.to_json()).unwrap();
        let mut out = Output::create(&path("r.csv")).unwrap();
        fs::rename(path("r.csv.partial"), path("locked")).unwrap();
        fs::write(path("r.csv.partial"), "").unwrap();

        assert!(out.begin(&meta, true).unwrap());
        let mut earlier = out.start(&job.header).unwrap().unwrap();
        assert_eq!(JobTotals::default().read_back(&job, 0..5, "r.csv", &mut earlier, |_| Ok(())).unwrap(), 5);
    }
}
