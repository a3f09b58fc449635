//! The totals of some battles at one point of a job.

use sim_core::{Outcome, Purpose};

use crate::job::battles::Job;
use crate::job::playable::Totals;
use crate::job::redraws::has_drawn_again;
use crate::stats::distributions::{Distributions, SideFigures, Sketch};
use crate::stats::tally::Tally;

pub struct PointTotals {
    pub(super) tally: Tally,
    /// Kept for the first point alone, so that memory does not grow with a sweep.
    pub(super) details: Option<Box<Details>>,
}

pub(super) struct Details {
    side_figures: SideFigures,
    pub distributions: Distributions,
    /// The battles whose first draw the rules refused.
    pub drawn_again: u64,
}

impl PointTotals {
    pub fn new(job: &Job, point: usize) -> Self {
        let columns = &job.columns[point];
        let details = || Details {
            side_figures: SideFigures::find(columns),
            distributions: Distributions::default(),
            drawn_again: 0,
        };
        Self { tally: Tally::new(columns), details: (point == 0).then(|| details().into()) }
    }

    pub fn add(&mut self, job: &Job, point: usize, run: u64, outcome: &Outcome) {
        self.tally.add(run, outcome, &job.columns[point]);
        if let Some(details) = &mut self.details {
            details.add(job, run, outcome);
        }
    }
}

impl Details {
    fn add(&mut self, job: &Job, run: u64, outcome: &Outcome) {
        let scenario = job.scenario();
        let battle = Sketch::new(run, outcome, self.side_figures);
        let distributions = &mut self.distributions;
        distributions.add(battle);
        if let Some((history, breaking_points)) = scenario.history().zip(job.breaking_points.as_ref()) {
            distributions.add_recorded(history.records.iter().map(|record| outcome.figures[record.column]));
            for (count, is_echo) in distributions.echoes.iter_mut().zip(breaking_points.echoes(outcome)) {
                *count += u64::from(is_echo);
            }
        }
        if !outcome.drawn.is_empty() {
            let values = scenario.uncertain();
            distributions.spread.add(values, &outcome.drawn, &battle);
            self.drawn_again += u64::from(has_drawn_again(values, outcome, Purpose::Battle, job.plan.seed, run));
        }
    }
}

impl Totals for PointTotals {
    fn battles(&self) -> u64 {
        self.tally.battles
    }

    fn merge(&mut self, later: Self) {
        self.tally.merge(&later.tally);
        if let Some((ours, theirs)) = self.details.as_mut().zip(later.details) {
            ours.distributions.merge(theirs.distributions);
            ours.drawn_again += theirs.drawn_again;
        }
    }

    fn margin(&self) -> f64 {
        self.tally.margin()
    }
}
