//! Many runs of a campaign, at each point of a sweep.

use std::cmp::Ordering;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use sim_core::{Campaign, Draft, Outcome, Problem};

use crate::error::Error;
use crate::files::cells::{Cell, Row};
use crate::files::output::Output;
use crate::files::rows::{FigureColumns, RowFormat, point_columns};
use crate::files::summary_table;
use crate::job::effort::Effort;
use crate::job::plan::check_same_uncertain;
use crate::job::runner::{Piece, Runner, play_piece};
use crate::stats::interval::{Estimate, Rate, Z, newcombe};
use crate::stats::summary::Summary;
use crate::stats::tally::{DRAW, Tally};
use crate::sweep::points::Sweep;

/// So many runs of a campaign at each point of a sweep, checked before any is played.
pub struct CampaignJob {
    draft: Draft,
    sweep: Sweep,
    effort: Effort,
    seed: u64,
    first: Campaign,
    figure_columns: FigureColumns,
    header: Vec<u8>,
    warnings: Vec<String>,
}

/// What the runs of one point came to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The number of campaigns played.
    pub runs: u64,
    /// By side: the campaigns in which it won more battles.
    pub ahead: IndexMap<String, Rate>,
    /// The others.
    pub level: Rate,
    /// `None` unless each side won the first battle in some run, and there is a second.
    pub snowball: Option<Snowball>,
    /// In order.
    pub battles: Vec<BattleStanding>,
}

impl Standing {
    /// The first side's share of the campaigns in which somebody was ahead; `None` if all were level.
    pub fn share_of_decided(&self) -> Option<Rate> {
        Rate::of_decided([self.ahead[0].count, self.ahead[1].count])
    }
}

/// Whether winning the first battle helps to win the last. Every run starts alike, so who wins the first is chance.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Snowball {
    /// The first side's wins of the last battle, in the runs where it won the first.
    pub after_winning: Rate,
    /// The same where it lost the first.
    pub after_losing: Rate,
    /// The difference.
    #[serde(flatten)]
    pub difference: Estimate,
}

/// One battle, over all the runs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BattleStanding {
    /// Its name.
    pub name: String,
    /// Its figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// The first side's wins of it: where it won the first battle, and where it lost that.
    pub after_first: [Option<Rate>; 2],
}

/// The totals of some runs of one point.
struct CampaignTotals {
    battles: Vec<Tally>,
    /// For each battle: the first side's wins, by who won the first battle.
    wins_after_first: Vec<[u64; 2]>,
    /// The campaigns in which each side was ahead, and the level ones.
    ahead: [u64; 3],
}

impl CampaignJob {
    /// Checks the campaign at every point.
    pub fn new(draft: Draft, sweep: Sweep, effort: Effort, seed: u64) -> Result<Self, Error> {
        let compile =
            |point| draft.compile_campaign(&sweep.changes(point)).map_err(|problems| sweep.locate(point, problems));
        let first = compile(0)?;
        let mut figure_columns = FigureColumns::drawing(first.uncertain());
        let mut warnings = IndexSet::new();
        let mut include = |campaign: &Campaign| {
            for battle in campaign.battles() {
                figure_columns.include(&battle.columns);
            }
            warnings.extend(campaign.warnings().iter().map(Problem::to_string));
        };
        include(&first);
        for point in 1..sweep.points() {
            let campaign = compile(point)?;
            check_same_uncertain(first.uncertain(), campaign.uncertain(), &sweep, point)?;
            include(&campaign);
        }
        let header = figure_columns.header(&leading_columns(&sweep, 0, 0, &first.battles()[0].name))?;
        let warnings = warnings.into_iter().collect();
        Ok(Self { draft, sweep, effort, seed, first, figure_columns, header, warnings })
    }

    /// The campaign at the first point.
    pub fn campaign(&self) -> &Campaign {
        &self.first
    }

    /// Its points.
    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// The warnings about the campaign, at any point.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Plays every run, and streams a row for each battle to `out`, in order. `progress` is told of the battles done.
    /// Returns a standing for each point, and any warnings about the results.
    pub fn play(
        &self,
        runner: &Runner,
        out: Option<&mut Output>,
        progress: impl FnMut(u64) + Send,
    ) -> Result<(Vec<Standing>, Vec<String>), Error> {
        let (standings, warnings) = self.play_with_typed_warnings(runner, out, progress)?;
        Ok((standings, warnings.iter().map(Problem::to_string).collect()))
    }

    /// Like [`Self::play`], with the warnings not yet put into words.
    #[doc(hidden)]
    pub fn play_with_typed_warnings(
        &self,
        runner: &Runner,
        mut out: Option<&mut Output>,
        mut progress: impl FnMut(u64) + Send,
    ) -> Result<(Vec<Standing>, Vec<Problem>), Error> {
        if let Some(out) = &mut out {
            out.write(&self.header)?;
        }
        let mut standings = Vec::new();
        let mut fingerprints = Vec::new();
        let mut widest_margin = 0_f64;
        for point in 0..self.sweep.points() {
            let later = (point > 0).then(|| self.compile(point));
            let campaign = later.as_ref().unwrap_or(&self.first);
            let totals = self.play_point(point, campaign, runner, out.as_deref_mut(), &mut progress)?;
            widest_margin = widest_margin.max(totals.margin());
            fingerprints.push(totals.fingerprint());
            standings.push(totals.standing(campaign, self.seed));
        }
        let mut warnings = Vec::new();
        for axis in self.sweep.idle_axes(|point| fingerprints[point]) {
            let warning = Problem::new(&axis.name, "this changed no battle");
            warnings.push(warning.fix("the rule that uses it may never come into play"));
        }
        warnings.extend(self.effort.shortfall(widest_margin));
        Ok((standings, warnings))
    }

    /// Writes a CSV with a row for each point and battle.
    pub fn write_table(&self, standings: &[Standing], out: &mut Output) -> Result<(), Error> {
        let rows = standings.iter().enumerate().flat_map(|(point, standing)| {
            standing.battles.iter().enumerate().map(move |(index, battle)| {
                let leading = leading_columns(&self.sweep, point, index, &battle.name);
                summary_table::row(leading, &battle.summary, &self.figure_columns)
            })
        });
        summary_table::write(rows, out)
    }

    fn compile(&self, point: usize) -> Campaign {
        self.draft.compile_campaign(&self.sweep.changes(point)).expect("every point has been checked")
    }

    fn play_point(
        &self,
        point: usize,
        campaign: &Campaign,
        runner: &Runner,
        mut out: Option<&mut Output>,
        progress: &mut (impl FnMut(u64) + Send),
    ) -> Result<CampaignTotals, Error> {
        let formats = if out.is_some() { self.row_formats(point, campaign) } else { Vec::new() };
        let mut totals = CampaignTotals::new(campaign);
        while let Some(total) = self.effort.next_total(totals.runs(), || totals.margin()) {
            let work = |(): &mut (), runs| self.play_piece(campaign, &formats, runs);
            runner.in_order(totals.runs()..total, work, |(more, rows)| {
                progress(more.battles.iter().map(|tally| tally.battles).sum());
                totals.merge(&more);
                out.as_mut().map_or(Ok(()), |out| out.write(&rows))
            })?;
        }
        Ok(totals)
    }

    /// One for each battle.
    fn row_formats(&self, point: usize, campaign: &Campaign) -> Vec<RowFormat> {
        let mut formats = Vec::new();
        for (index, battle) in campaign.battles().iter().enumerate() {
            let leading = leading_columns(&self.sweep, point, index, &battle.name);
            formats.push(self.figure_columns.format(leading, self.seed, campaign.side_names(), &battle.columns));
        }
        formats
    }

    /// With no `formats`, it writes no rows.
    fn play_piece(
        &self,
        campaign: &Campaign,
        formats: &[RowFormat],
        runs: Range<u64>,
    ) -> Piece<(CampaignTotals, Vec<u8>)> {
        let mut totals = CampaignTotals::new(campaign);
        let mut rows = Vec::new();
        let piece = play_piece(runs, |run| {
            let outcomes = campaign.play(self.seed, run);
            totals.add(run, &outcomes, campaign);
            for (format, outcome) in formats.iter().zip(&outcomes) {
                format.write(&mut rows, run, outcome);
            }
            outcomes.iter().map(|outcome| outcome.unit_steps + outcome.figures.len() as u64).sum()
        });
        piece.with((totals, rows))
    }
}

/// The columns that say which point a row is of, and which battle of the campaign.
fn leading_columns(sweep: &Sweep, point: usize, battle_index: usize, battle_name: &str) -> Row {
    let mut row = point_columns(sweep, point);
    row.push(("battle".to_owned(), Cell::count(battle_index as u64 + 1)));
    row.push(("battle_name".to_owned(), battle_name.into()));
    row
}

impl CampaignTotals {
    fn new(campaign: &Campaign) -> Self {
        let battles: Vec<_> = campaign.battles().iter().map(|battle| Tally::new(&battle.columns)).collect();
        Self { wins_after_first: vec![[0; 2]; battles.len()], battles, ahead: [0; 3] }
    }

    fn add(&mut self, run: u64, outcomes: &[Outcome], campaign: &Campaign) {
        for (index, (outcome, battle)) in outcomes.iter().zip(campaign.battles()).enumerate() {
            self.battles[index].add(run, outcome, &battle.columns);
            if let Some(first_winner) = outcomes[0].winner
                && outcome.winner == Some(0)
            {
                self.wins_after_first[index][first_winner] += 1;
            }
        }
        let wins = |side| outcomes.iter().filter(|outcome| outcome.winner == Some(side)).count();
        let leader = match wins(0).cmp(&wins(1)) {
            Ordering::Greater => 0,
            Ordering::Less => 1,
            Ordering::Equal => DRAW,
        };
        self.ahead[leader] += 1;
    }

    fn merge(&mut self, other: &Self) {
        for (ours, theirs) in self.battles.iter_mut().zip(&other.battles) {
            ours.merge(theirs);
        }
        for (ours, theirs) in self.wins_after_first.iter_mut().flatten().zip(other.wins_after_first.iter().flatten()) {
            *ours += theirs;
        }
        for (ours, theirs) in self.ahead.iter_mut().zip(other.ahead) {
            *ours += theirs;
        }
    }

    fn runs(&self) -> u64 {
        self.battles[0].battles
    }

    fn fingerprint(&self) -> u64 {
        self.battles.iter().fold(0, |hash: u64, tally| hash.rotate_left(1) ^ tally.fingerprint)
    }

    fn rate_ahead(&self, leader: usize) -> Rate {
        Rate::new(self.ahead[leader], self.runs())
    }

    fn margin(&self) -> f64 {
        self.rate_ahead(0).margin().max(self.rate_ahead(1).margin())
    }

    fn standing(&self, campaign: &Campaign, seed: u64) -> Standing {
        let names = campaign.side_names();
        let battles = campaign.battles().iter().enumerate().map(|(index, battle)| BattleStanding {
            name: battle.name.clone(),
            summary: Summary::new(&self.battles[index], seed, names, &battle.columns),
            after_first: [0, 1].map(|first_winner| self.rate_after_first(index, first_winner)),
        });
        Standing {
            runs: self.runs(),
            ahead: names.iter().cloned().zip([0, 1].map(|side| self.rate_ahead(side))).collect(),
            level: self.rate_ahead(DRAW),
            snowball: self.snowball(),
            battles: battles.collect(),
        }
    }

    /// The first side's win rate in `battle`, over the runs whose first battle `first_winner` won, if there were any.
    fn rate_after_first(&self, battle: usize, first_winner: usize) -> Option<Rate> {
        let runs = self.battles[0].wins[first_winner];
        (runs > 0).then(|| Rate::new(self.wins_after_first[battle][first_winner], runs))
    }

    fn snowball(&self) -> Option<Snowball> {
        let last = self.battles.len() - 1;
        if last == 0 {
            return None;
        }
        let after_winning = self.rate_after_first(last, 0)?;
        let after_losing = self.rate_after_first(last, 1)?;
        let [won_first, lost_first] = self.battles[0].wins;
        let (low, high) = newcombe([(after_losing.count, lost_first), (after_winning.count, won_first)], Z);
        let difference = Estimate { estimate: after_winning.rate - after_losing.rate, low, high };
        Some(Snowball { after_winning, after_losing, difference })
    }
}
