//! What a job of battles and a job of campaigns have in common: a number of runs at each point of a sweep.

use std::ops::Range;

use sim_core::{Draft, Problem, RuleSet, Uncertain};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::error::Error;
use crate::files::rows::FigureColumns;
use crate::job::effort::Effort;
use crate::sweep::axis::Axis;
use crate::sweep::points::Sweep;

/// What a job is to play: a number of runs at each point of a sweep. Every point starts from the same dice.
pub struct JobPlan {
    /// The name of the scenario or the campaign.
    pub name: String,
    /// The rule set at the first point.
    pub rules: &'static RuleSet,
    /// The revision of the rule set that plays the battles. Merged parts may have an older one than today's.
    pub revision: u32,
    /// The warnings about the scenario, at any point.
    pub warnings: Vec<String>,
    /// The points.
    pub sweep: Sweep,
    pub(super) draft: Draft,
    pub(super) effort: Effort,
    pub(crate) seed: u64,
    pub(super) figure_columns: FigureColumns,
    pub(super) header: Vec<u8>,
    /// Whether some point has other constants than the first, and not merely other values for them.
    pub(super) varies_rules: bool,
}

impl JobPlan {
    /// Whether the first point's scenario, written out, is too little to make the others from.
    pub fn needs_its_files(&self) -> bool {
        self.varies_rules || self.sweep.axes().iter().any(Axis::varies_roster)
    }

    /// The number of runs if no precision ends a point early. Runs are numbered up to it, point after point.
    pub(super) fn most_runs(&self) -> u64 {
        self.effort.runs * self.sweep.points() as u64
    }

    /// The point at which the job's `runs` begin, and the run numbers that they cover at that point.
    pub(super) fn first_point_of(&self, runs: Range<u64>) -> (usize, Range<u64>) {
        let each = self.effort.runs;
        let first_run = runs.start % each;
        let end_run = each.min(first_run + (runs.end - runs.start));
        ((runs.start / each) as usize, first_run..end_run)
    }

    /// A hash of the header and of every point's values. Meta files store it, so a change to it would keep stored jobs
    /// from resuming and merging.
    pub(super) fn hash(&self) -> u64 {
        let mut hash = Xxh3Default::new();
        hash.update(&self.header);
        for axis in self.sweep.axes() {
            for change in axis.changes() {
                // A roster's name would not show a change to its contents.
                let contents = || {
                    let changes = std::slice::from_ref(change);
                    let of_campaign = |_| self.draft.compile_campaign(changes).map(|campaign| campaign.resolved_toml());
                    self.draft.compile_with(changes).map(|scenario| scenario.resolved_toml()).or_else(of_campaign).ok()
                };
                let text = axis.varies_roster().then(contents).flatten().unwrap_or_else(|| change.toml());
                hash.update(&xxh3_64(text.as_bytes()).to_le_bytes());
            }
        }
        hash.digest()
    }
}

/// Refuses a `point` whose uncertain paths are not the first point's, since the rows of all points share a header.
pub(super) fn check_same_uncertain([first, here]: [&[Uncertain]; 2], sweep: &Sweep, point: usize) -> Result<(), Error> {
    if first.iter().map(|value| &value.path).eq(here.iter().map(|value| &value.path)) {
        return Ok(());
    }
    let problem = Problem::new("[uncertain]", "this point has other uncertain values than the first");
    Err(sweep.locate(point, problem.fix("give every point a range for the same paths").into()))
}
