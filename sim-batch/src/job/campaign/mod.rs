//! Many runs of a campaign, at each point of a sweep.

mod standing;

use std::sync::Arc;

use indexmap::IndexSet;
use sim_core::{Campaign, Draft, Outcome, Problem, Purpose, Stop};

use self::standing::CampaignTotals;
pub use self::standing::{BattleStanding, Snowball, Standing};
use crate::error::Error;
use crate::files::cells::{Cell, Row};
use crate::files::meta::{Flags, Meta};
use crate::files::output::Output;
use crate::files::rows::{FigureColumns, RowFormat, as_written, point_columns};
use crate::files::summary_table;
use crate::job::batch::{Batch, BatchResults};
use crate::job::effort::Effort;
use crate::job::plan::{JobPlan, check_same_uncertain};
use crate::job::playable::{Playable, Totals};
use crate::job::redraws;
use crate::job::runner::Runner;
use crate::sweep::points::Sweep;

/// A number of runs of a campaign at each point of a sweep, checked before any is played.
pub struct CampaignJob {
    plan: JobPlan,
    first: Campaign,
    /// The battles and sides of each point. Neighbours that agree share theirs.
    points: Vec<Arc<PointLayout>>,
}

/// What is kept of one point's campaign once it has been checked.
#[derive(PartialEq)]
struct PointLayout {
    stops: Vec<Stop>,
    side_names: [String; 2],
}

/// A finished job of campaigns.
pub struct CampaignResults {
    /// The job that was played.
    pub job: CampaignJob,
    /// What the runs came to, for each point.
    pub standings: Vec<Standing>,
    /// The master seed.
    pub seed: u64,

    warnings: Vec<Problem>,
}

impl CampaignJob {
    /// The campaign at the first point.
    pub fn campaign(&self) -> &Campaign {
        &self.first
    }

    /// The points that the job plays.
    pub fn sweep(&self) -> &Sweep {
        &self.plan.sweep
    }

    fn standings(&self, totals: &[CampaignTotals]) -> Vec<Standing> {
        let points = totals.iter().zip(&self.points);
        let mut standings: Vec<_> =
            points.map(|(totals, layout)| totals.standing(&layout.stops, &layout.side_names, self.plan.seed)).collect();
        for battle in standings.iter_mut().flat_map(|standing| &mut standing.battles) {
            self.plan.figure_columns.narrow(&mut battle.summary);
        }
        standings
    }

    fn warnings_about(&self, totals: &[CampaignTotals]) -> Vec<Problem> {
        let mut warnings = Vec::new();
        for axis in self.plan.sweep.idle_axes(|point| totals[point].fingerprint()) {
            let warning = Problem::new(&axis.name, "this changed no battle");
            warnings.push(warning.fix("the rule that uses it may never come into play"));
        }
        warnings.extend(redraws::warning(totals[0].drawn_again, totals[0].battles()));
        warnings.extend(self.plan.effort.shortfall(totals.iter().map(Totals::margin).fold(0.0, f64::max)));
        warnings
    }
}

impl Batch for CampaignJob {
    fn new(draft: Draft, sweep: Sweep, effort: Effort, seed: u64, _: &Runner) -> Result<Self, Error> {
        let compile =
            |point| draft.compile_campaign(&sweep.changes(point)).map_err(|problems| sweep.locate(point, problems));
        let first = compile(0)?;
        let mut figure_columns = FigureColumns::drawing(first.uncertain());
        let mut warnings = IndexSet::new();
        let mut points = Vec::<Arc<_>>::new();
        let mut include = |campaign: &Campaign| {
            for battle in campaign.battles() {
                figure_columns.include(&battle.columns);
            }
            warnings.extend(campaign.warnings().iter().map(Problem::to_string));
            let layout = PointLayout { stops: campaign.battles().to_vec(), side_names: campaign.side_names().clone() };
            points.push(points.last().filter(|last| ***last == layout).map_or_else(|| layout.into(), Arc::clone));
        };
        include(&first);
        for point in 1..sweep.points() {
            let campaign = compile(point)?;
            check_same_uncertain([first.uncertain(), campaign.uncertain()], &sweep, point)?;
            include(&campaign);
        }
        if !first.warnings().is_empty() {
            draft.check_keys_in_use((0..sweep.points()).map(|point| sweep.changes(point)))?;
        }
        let plan = JobPlan {
            name: first.name().to_owned(),
            rules: first.rules(),
            revision: first.rules().revision,
            warnings: warnings.into_iter().collect(),
            header: figure_columns.header(&leading_columns(&sweep, 0, 0, &first.battles()[0].name))?,
            sweep,
            draft,
            effort,
            seed,
            figure_columns,
            varies_rules: false,
        };
        Ok(Self { plan, first, points })
    }

    fn plan(&self) -> &JobPlan {
        &self.plan
    }

    fn meta(&self, flags: Flags) -> Meta {
        Meta::new(&self.plan, Meta::CAMPAIGN, self.first.resolved_toml(), flags)
    }
}

impl BatchResults for CampaignResults {
    fn battles(&self) -> u64 {
        self.standings.iter().map(|standing| standing.runs * standing.battles.len() as u64).sum()
    }

    fn warnings(&self) -> Vec<Problem> {
        self.warnings.clone()
    }

    fn write_table(&self, out: &mut Output) -> Result<(), Error> {
        let JobPlan { sweep, figure_columns, .. } = &self.job.plan;
        let rows = self.standings.iter().enumerate().flat_map(|(point, standing)| {
            standing.battles.iter().enumerate().map(move |(index, battle)| {
                summary_table::row(leading_columns(sweep, point, index, &battle.name), &battle.summary, figure_columns)
            })
        });
        summary_table::write(rows, out)
    }
}

impl Playable for CampaignJob {
    type Compiled = Campaign;
    type Totals = CampaignTotals;
    type Results = CampaignResults;

    fn plan_mut(&mut self) -> &mut JobPlan {
        &mut self.plan
    }

    /// A campaign with uncertain values is not shared, since it compiles itself anew for each run.
    fn shared_first(&self) -> Option<&Campaign> {
        self.first.uncertain().is_empty().then_some(&self.first)
    }

    fn compile(&self, draft: &Draft, point: usize) -> Campaign {
        draft.compile_campaign(&self.plan.sweep.changes(point)).expect("every point has been checked")
    }

    fn play_run(&self, campaign: &Campaign, run: u64) -> impl AsRef<[Outcome]> {
        let battles = campaign.play(self.plan.seed, run).into_iter().zip(campaign.battles());
        battles.map(|(outcome, stop)| as_written(outcome, &stop.columns)).collect::<Vec<_>>()
    }

    fn row_formats(&self, point: usize) -> Vec<RowFormat> {
        let JobPlan { sweep, seed, figure_columns, .. } = &self.plan;
        let PointLayout { stops, side_names } = &*self.points[point];
        let format = |(index, stop): (usize, &Stop)| {
            figure_columns.format(leading_columns(sweep, point, index, &stop.name), *seed, side_names, &stop.columns)
        };
        stops.iter().enumerate().map(format).collect()
    }

    fn empty_totals(&self, point: usize) -> CampaignTotals {
        CampaignTotals::new(&self.points[point].stops)
    }

    fn add(&self, totals: &mut CampaignTotals, point: usize, run: u64, outcomes: &[Outcome]) {
        totals.add(run, outcomes, &self.points[point].stops);
        // Only the first point's draws are checked, since another point may have other ranges.
        if point == 0
            && redraws::has_drawn_again(self.first.uncertain(), &outcomes[0], Purpose::Campaign, self.plan.seed, run)
        {
            totals.drawn_again += outcomes.len() as u64;
        }
    }

    fn into_results(self, totals: Vec<CampaignTotals>) -> CampaignResults {
        let (standings, warnings) = (self.standings(&totals), self.warnings_about(&totals));
        CampaignResults { standings, warnings, seed: self.plan.seed, job: self }
    }
}

/// The columns that say which point a row is of, and which battle of the campaign.
fn leading_columns(sweep: &Sweep, point: usize, battle_index: usize, battle_name: &str) -> Row {
    let mut row = point_columns(sweep, point);
    row.push(("battle".to_owned(), Cell::count(battle_index as u64 + 1)));
    row.push(("battle_name".to_owned(), battle_name.into()));
    row
}
