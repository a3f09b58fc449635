//! A job of battles: a number of them at each point of a sweep, checked before any is played.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use sim_core::{Column, Draft, Outcome, Problem, Scenario, Setters, Variant};

use crate::error::Error;
use crate::files::meta::{Flags, Meta};
use crate::files::output::Output;
use crate::files::rows::{FigureColumns, RowFormat, as_written, point_columns};
use crate::job::batch::Batch;
use crate::job::effort::Effort;
use crate::job::plan::{JobPlan, check_same_uncertain};
use crate::job::playable::Playable;
use crate::job::point_totals::PointTotals;
use crate::job::results::Results;
use crate::job::runner::Runner;
use crate::stats::breaking::BreakingPoints;
use crate::sweep::points::Sweep;
use crate::sweep::shard::Shard;

/// The most warnings that a job keeps. More, over the points of a sweep, would only repeat themselves.
const MOST_WARNINGS: usize = 20;
/// The number of points that are checked together. More would hold more columns in memory.
const CHECKED_AT_ONCE: usize = 1024;
/// A point shares its columns with any of the last so many that differed. Costs in millionths have 49 denominators.
const REMEMBERED_COLUMNS: usize = 128;

/// A number of battles at each point of a sweep. Every point starts from the same dice.
pub struct Job {
    pub(crate) plan: JobPlan,
    /// The scenario at the first point. The others are compiled when needed, so that memory does not grow with them.
    pub(super) first: Scenario,
    /// What the sweep varies, if the other points can be built from the first without reading the scenario again.
    setters: Option<Setters>,
    /// The columns of each point. Points that agree share theirs.
    pub(super) columns: Vec<Arc<[Column]>>,
    /// The men to a unit at each point; empty if a unit is one man at all of them.
    pub(super) men_per_unit: Vec<u32>,
    /// The losses at which the sides break at the first point, if it has a `[history]`.
    pub(super) breaking_points: Option<BreakingPoints>,
}

/// What plays the battles of one point.
pub enum PointGame {
    First,
    Compiled(Box<Scenario>),
    Set(Variant),
}

/// What is kept of one point's scenario once it has been checked.
#[derive(Clone, PartialEq)]
struct CheckedPoint {
    columns: Arc<[Column]>,
    men_per_unit: u32,
    has_other_constants: bool,
    warnings: Vec<String>,
}

/// What is kept of all the points that have been checked so far.
#[derive(Default)]
struct CheckedPoints {
    columns: Vec<Arc<[Column]>>,
    distinct_columns: Vec<Arc<[Column]>>,
    men_per_unit: Vec<u32>,
    varies_rules: bool,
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
        let usual = CheckedPoint::new(&first, &first);
        let setters = find_setters(&draft, &sweep, &first, &usual);
        checked.push(usual.clone());
        for start in (1..sweep.points()).step_by(CHECKED_AT_ONCE) {
            runner.check_not_cancelled()?;
            let block = start..sweep.points().min(start + CHECKED_AT_ONCE);
            let check = |draft: &mut Draft, point| {
                let variant = setters.as_ref().and_then(|setters| first.variant(setters, sweep.numbers(point)));
                if let Some(variant) = variant.filter(|variant| !variant.is_doubtful()) {
                    let columns = variant.columns().map_or_else(|| usual.columns.clone(), Arc::from);
                    return Ok(CheckedPoint { columns, ..usual.clone() });
                }
                let scenario = compile_point(draft, &sweep, point)?;
                check_same_uncertain([first.uncertain(), scenario.uncertain()], &sweep, point)?;
                Ok(CheckedPoint::new(&scenario, &first))
            };
            let points: Vec<Result<_, Error>> =
                runner.pool.install(|| block.into_par_iter().map_init(|| draft.clone(), check).collect());
            for point in points {
                checked.push(point?);
            }
        }
        if !first.warnings().is_empty() {
            draft.check_keys_in_use((0..sweep.points()).map(|point| sweep.changes(point)))?;
        }
        let CheckedPoints { columns, mut men_per_unit, varies_rules, figure_columns, warnings, .. } = checked;
        if men_per_unit.iter().all(|&men| men == 1) {
            men_per_unit.clear();
        }
        let breaking_points = first.history().map(|_| BreakingPoints::new(&first));
        let warnings = warnings.into_iter().take(MOST_WARNINGS);
        let warnings = warnings.map(|(warning, points)| place_warning(warning, &points, &sweep)).collect();
        let header = figure_columns.header(&point_columns(&sweep, 0))?;
        let plan = JobPlan {
            name: first.name().to_owned(),
            rules: first.rules(),
            revision: first.rules().revision,
            warnings,
            sweep,
            draft,
            effort,
            seed,
            figure_columns,
            header,
            varies_rules,
        };
        Ok(Self { plan, first, setters, columns, men_per_unit, breaking_points })
    }

    /// The scenario at the first point.
    pub fn scenario(&self) -> &Scenario {
        &self.first
    }

    /// The points that the job plays.
    pub fn sweep(&self) -> &Sweep {
        &self.plan.sweep
    }

    /// Plays every battle, and streams a row for each to `out`, in order. Rows that `out` has kept from an
    /// earlier attempt are read, not played again. `progress` is told each time how many more are done.
    pub fn play(
        self,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: impl FnMut(u64) + Send,
    ) -> Result<Results, Error> {
        Batch::play(self, runner, out, progress)
    }
}

impl Batch for Job {
    fn new(draft: Draft, sweep: Sweep, effort: Effort, seed: u64, runner: &Runner) -> Result<Self, Error> {
        Job::new(draft, sweep, effort, seed, runner)
    }

    fn plan(&self) -> &JobPlan {
        &self.plan
    }

    fn meta(&self, flags: Flags) -> Meta {
        let command = if self.sweep().axes().is_empty() { "run" } else { "sweep" };
        Meta::new(&self.plan, command, self.first.resolved_toml(), flags)
    }

    fn expected_battles(&self, shard: Option<Shard>) -> Option<u64> {
        let all = self.plan.most_runs();
        let own = shard.map_or(0..all, |shard| shard.battles(all));
        self.plan.effort.precision.is_none().then_some(own.end - own.start)
    }
}

impl Playable for Job {
    type Compiled = PointGame;
    type Totals = PointTotals;
    type Results = Results;

    fn plan_mut(&mut self) -> &mut JobPlan {
        &mut self.plan
    }

    /// A scenario with uncertain values is not shared, since it compiles itself anew for each battle.
    fn shared_first(&self) -> Option<&PointGame> {
        self.first.uncertain().is_empty().then_some(&PointGame::First)
    }

    fn compile(&self, draft: &Draft, point: usize) -> PointGame {
        let sweep = &self.plan.sweep;
        match self.setters.as_ref().and_then(|setters| self.first.variant(setters, sweep.numbers(point))) {
            Some(variant) => PointGame::Set(variant),
            None => {
                PointGame::Compiled(compile_point(draft, sweep, point).expect("every point has been checked").into())
            }
        }
    }

    fn play_run(&self, game: &PointGame, run: u64) -> impl AsRef<[Outcome]> {
        let seed = self.plan.seed;
        [match game {
            PointGame::First => as_written(self.first.play(seed, run), self.first.columns()),
            PointGame::Compiled(own) => as_written(own.play(seed, run), own.columns()),
            PointGame::Set(own) => as_written(own.play(seed, run), own.columns().unwrap_or(self.first.columns())),
        }]
    }

    fn row_formats(&self, point: usize) -> Vec<RowFormat> {
        let JobPlan { sweep, seed, figure_columns, .. } = &self.plan;
        vec![figure_columns.format(point_columns(sweep, point), *seed, self.first.side_names(), &self.columns[point])]
    }

    fn empty_totals(&self, point: usize) -> PointTotals {
        PointTotals::new(self, point)
    }

    fn add(&self, totals: &mut PointTotals, point: usize, run: u64, outcomes: &[Outcome]) {
        totals.add(self, point, run, &outcomes[0]);
    }

    fn into_results(self, totals: Vec<PointTotals>) -> Results {
        Results::new(self, totals)
    }
}

impl CheckedPoint {
    fn new(scenario: &Scenario, first: &Scenario) -> Self {
        Self {
            columns: scenario.columns().into(),
            men_per_unit: scenario.scale().men,
            has_other_constants: scenario
                .constants()
                .iter()
                .map(|own| &own.name)
                .ne(first.constants().iter().map(|own| &own.name)),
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
        self.varies_rules |= point.has_other_constants;
        let known = self.distinct_columns.iter().rev().take(REMEMBERED_COLUMNS).find(|known| **known == point.columns);
        if let Some(known) = known {
            return self.columns.push(Arc::clone(known));
        }
        self.figure_columns.include(&point.columns);
        self.distinct_columns.push(Arc::clone(&point.columns));
        self.columns.push(point.columns);
    }
}

/// A number that lies between two that the scenario takes, with nothing new to say of either, needs no check by itself.
fn find_setters(draft: &Draft, sweep: &Sweep, first: &Scenario, usual: &CheckedPoint) -> Option<Setters> {
    let setters = first.setters(sweep.paths()).filter(|_| usual.warnings.is_empty())?;
    let is_like = |own: CheckedPoint| CheckedPoint { columns: usual.columns.clone(), ..own } == *usual;
    let is_usual = |point| compile_point(draft, sweep, point).is_ok_and(|own| is_like(CheckedPoint::new(&own, first)));
    sweep.extreme_points()?.into_iter().all(is_usual).then_some(setters)
}

fn compile_point(draft: &Draft, sweep: &Sweep, point: usize) -> Result<Scenario, Error> {
    draft.compile_with(&sweep.changes(point)).map_err(|problems| sweep.locate(point, problems))
}

/// Says at which `points` a warning arose, unless it did at all of them.
fn place_warning(warning: String, points: &[usize], sweep: &Sweep) -> String {
    match points.len() {
        all if all == sweep.points() => warning,
        1 => format!("at {}: {warning}", sweep.describe(points[0])),
        some => format!("at {} and {} more: {warning}", sweep.describe(points[0]), some - 1),
    }
}
