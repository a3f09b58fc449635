//! A job: so many battles at each point of a sweep, checked before any is played.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use sim_core::{Column, Draft, Problem, Scenario, Uncertain};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::error::Error;
use crate::files::rows::{FigureColumns, RowFormat, point_columns};
use crate::job::effort::Effort;
use crate::job::runner::Runner;
use crate::stats::breaking::BreakingPoints;
use crate::sweep::points::Sweep;

/// Warnings beyond this many, over the points of a sweep, would only repeat themselves.
const MOST_WARNINGS: usize = 20;
/// Points that are checked together. More would hold more columns in memory.
const CHECKED_AT_ONCE: usize = 1024;

/// So many battles at each point of a sweep. Every point starts from the same dice.
pub struct Job {
    pub(super) draft: Draft,
    pub(super) sweep: Sweep,
    pub(super) effort: Effort,
    pub(crate) seed: u64,
    /// The scenario at the first point. The others are compiled when needed, so that memory does not grow with them.
    pub(super) first: Scenario,
    /// For each point. Neighbours that agree share theirs.
    pub(super) columns: Vec<Arc<[Column]>>,
    /// For each point. Empty if a unit is one man at all of them.
    pub(super) men_per_unit: Vec<u32>,
    /// Of the first point, if it has a record.
    pub(super) breaking_points: Option<BreakingPoints>,
    pub(super) figure_columns: FigureColumns,
    pub(super) header: Vec<u8>,
    /// A hash of the header and of every point's values.
    pub(super) plan_hash: u64,
    warnings: Vec<String>,
}

/// What is kept of one point's scenario once it has been checked.
struct CheckedPoint {
    columns: Arc<[Column]>,
    men_per_unit: u32,
    warnings: Vec<String>,
}

/// The same for all the points so far.
#[derive(Default)]
struct CheckedPoints {
    columns: Vec<Arc<[Column]>>,
    men_per_unit: Vec<u32>,
    figure_columns: FigureColumns,
    /// Each warning, with the points that give it.
    warnings: IndexMap<String, Vec<usize>>,
}

impl Job {
    /// Checks the scenario at every point.
    pub fn new(draft: Draft, sweep: Sweep, effort: Effort, seed: u64, runner: &Runner) -> Result<Self, Error> {
        let first = compile_point(&draft, &sweep, 0)?;
        let mut checked =
            CheckedPoints { figure_columns: FigureColumns::drawing(first.uncertain()), ..Default::default() };
        checked.push(CheckedPoint::new(&first));
        for start in (1..sweep.points()).step_by(CHECKED_AT_ONCE) {
            runner.check_not_cancelled()?;
            let block = start..sweep.points().min(start + CHECKED_AT_ONCE);
            let check = |draft: &mut Draft, point| {
                let scenario = compile_point(draft, &sweep, point)?;
                check_same_uncertain(first.uncertain(), scenario.uncertain(), &sweep, point)?;
                Ok(CheckedPoint::new(&scenario))
            };
            let points: Vec<Result<_, Error>> =
                runner.pool.install(|| block.into_par_iter().map_init(|| draft.clone(), check).collect());
            for point in points {
                checked.push(point?);
            }
        }
        let CheckedPoints { columns, mut men_per_unit, figure_columns, warnings } = checked;
        if men_per_unit.iter().all(|&men| men == 1) {
            men_per_unit.clear();
        }
        let breaking_points = first.history().map(|_| BreakingPoints::new(&first));
        let warnings = warnings.into_iter().take(MOST_WARNINGS);
        let warnings = warnings.map(|(warning, points)| place_warning(warning, &points, &sweep)).collect();
        let header = figure_columns.header(&point_columns(&sweep, 0))?;
        let plan_hash = plan_hash(&draft, &sweep, &header);
        Ok(Self {
            draft,
            sweep,
            effort,
            seed,
            first,
            columns,
            men_per_unit,
            breaking_points,
            figure_columns,
            header,
            plan_hash,
            warnings,
        })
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
        self.effort.precision.is_none().then(|| self.most_battles())
    }

    /// The warnings about the scenario, at any point.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The number of battles if no precision ends a point early. Battles are numbered up to it, point after point.
    pub(super) fn most_battles(&self) -> u64 {
        self.effort.runs * self.sweep.points() as u64
    }

    /// The point of the first of `battles`, and the run numbers of those of them that are at that point.
    pub(super) fn first_point_of(&self, battles: Range<u64>) -> (usize, Range<u64>) {
        let runs = self.effort.runs;
        let first_run = battles.start % runs;
        let end_run = runs.min(first_run + (battles.end - battles.start));
        ((battles.start / runs) as usize, first_run..end_run)
    }

    pub(super) fn row_format(&self, point: usize) -> RowFormat {
        let leading = point_columns(&self.sweep, point);
        self.figure_columns.format(leading, self.seed, self.first.side_names(), &self.columns[point])
    }
}

impl CheckedPoint {
    fn new(scenario: &Scenario) -> Self {
        Self {
            columns: scenario.columns().into(),
            men_per_unit: scenario.scale().men,
            warnings: scenario.warnings().iter().map(Problem::to_string).collect(),
        }
    }
}

impl CheckedPoints {
    fn push(&mut self, point: CheckedPoint) {
        for warning in point.warnings {
            self.warnings.entry(warning).or_default().push(self.columns.len());
        }
        self.men_per_unit.push(point.men_per_unit);
        match self.columns.last() {
            Some(previous) if *previous == point.columns => self.columns.push(Arc::clone(previous)),
            _ => {
                self.figure_columns.include(&point.columns);
                self.columns.push(point.columns);
            }
        }
    }
}

fn compile_point(draft: &Draft, sweep: &Sweep, point: usize) -> Result<Scenario, Error> {
    draft.compile_with(&sweep.changes(point)).map_err(|problems| sweep.locate(point, problems))
}

/// The rows of all points have the same columns.
pub(super) fn check_same_uncertain(
    first: &[Uncertain],
    here: &[Uncertain],
    sweep: &Sweep,
    point: usize,
) -> Result<(), Error> {
    if first.iter().map(|value| &value.path).eq(here.iter().map(|value| &value.path)) {
        return Ok(());
    }
    let problem = Problem::new("[uncertain]", "this point has other uncertain values than the first");
    Err(sweep.locate(point, problem.fix("give every point a range for the same paths").into()))
}

/// Meta files store it, so a change to it would keep stored jobs from resuming and merging.
fn plan_hash(draft: &Draft, sweep: &Sweep, header: &[u8]) -> u64 {
    let mut hash = Xxh3Default::new();
    hash.update(header);
    for axis in sweep.axes() {
        for change in axis.changes() {
            // A roster's name would not show a change to its contents.
            let text = if axis.varies_roster()
                && let Ok(scenario) = draft.compile_with(std::slice::from_ref(change))
            {
                scenario.resolved_toml()
            } else {
                change.toml()
            };
            hash.update(&xxh3_64(text.as_bytes()).to_le_bytes());
        }
    }
    hash.digest()
}

/// Says at which `points` a warning arose, unless it did at all of them.
fn place_warning(warning: String, points: &[usize], sweep: &Sweep) -> String {
    match points.len() {
        all if all == sweep.points() => warning,
        1 => format!("at {}: {warning}", sweep.describe(points[0])),
        some => format!("at {} and {} more: {warning}", sweep.describe(points[0]), some - 1),
    }
}
