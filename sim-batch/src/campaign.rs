//! Many runs of a campaign, at each point of a sweep.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use sim_core::{Campaign, Draft, Outcome, Problem, Stop};

use crate::analysis::Estimate;
use crate::interval::{Z, newcombe};
use crate::profile::DRAW;
use crate::results::{summarise, table_row};
use crate::rows::{Headings, RowWriter, point_cells, point_headings};
use crate::runner::{Piece, play_piece};
use crate::tally::Tally;
use crate::{Effort, Error, Output, Rate, Runner, Summary, Sweep, cells};

const BATTLE_HEADINGS: [&str; 2] = ["battle", "battle_name"];

/// So many runs of a campaign at each point of a sweep, checked before any is played.
pub struct CampaignJob {
    draft: Draft,
    sweep: Sweep,
    effort: Effort,
    seed: u64,
    first: Campaign,
    headings: Headings,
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

/// Whether the first victory tells on the last battle. Every run starts alike, so who wins the first is chance.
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

#[derive(Clone)]
struct Totals {
    battles: Vec<Tally>,
    /// For each battle: the first side's wins, by who won the first battle.
    followed: Vec<[u64; 2]>,
    /// The campaigns in which each side was ahead, and the level ones.
    ahead: [u64; 3],
}

impl CampaignJob {
    /// Checks the campaign at every point.
    pub fn new(draft: Draft, sweep: Sweep, effort: Effort, seed: u64) -> Result<Self, Error> {
        let compile =
            |point| draft.compile_campaign(&sweep.changes(point)).map_err(|problems| sweep.locate(point, problems));
        let (first, mut headings, mut warnings) = (compile(0)?, Headings::default(), Vec::new());
        for point in 0..sweep.points() {
            let later = (point > 0).then(|| compile(point)).transpose()?;
            let campaign = later.as_ref().unwrap_or(&first);
            campaign.battles().iter().for_each(|battle| headings.cover(&battle.columns));
            warnings.extend(campaign.warnings().iter().map(Problem::to_string));
        }
        let header = headings.header(point_headings(&sweep).chain(BATTLE_HEADINGS))?;
        let warnings = warnings.into_iter().collect::<IndexSet<_>>().into_iter().collect();
        Ok(Self { draft, sweep, effort, seed, first, headings, header, warnings })
    }

    /// The campaign at the first point.
    pub fn campaign(&self) -> &Campaign {
        &self.first
    }

    /// Its points.
    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// What is allowed but cannot be meant, at any point.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Plays every run, and streams a row for each battle to `out`, in order. `progress` is told of the battles done.
    /// Returns a standing for each point, and any warnings about the results.
    pub fn play(
        &self,
        runner: &Runner,
        mut out: Option<&mut Output>,
        mut progress: impl FnMut(u64) + Send,
    ) -> Result<(Vec<Standing>, Vec<String>), Error> {
        let wants_rows = out.is_some();
        let mut write = |bytes: &[u8]| out.as_mut().map_or(Ok(()), |out| out.write(bytes));
        write(&self.header)?;
        let (mut standings, mut fingerprints, mut widest) = (Vec::new(), Vec::new(), 0_f64);
        for point in 0..self.sweep.points() {
            let later = (point > 0).then(|| self.compile(point));
            let campaign = later.as_ref().unwrap_or(&self.first);
            let writers = if wants_rows { self.row_writers(point, campaign) } else { Vec::new() };
            let (mut totals, mut played) = (Totals::new(campaign), 0);
            while let Some(total) = self.effort.next_total(played, || totals.margin()) {
                let work = |(): &mut (), runs| self.play_piece(campaign, &writers, runs);
                runner.in_order(played..total, work, |(more, rows)| {
                    progress(more.battles.iter().map(|tally| tally.battles).sum());
                    totals.merge(&more);
                    write(&rows)
                })?;
                played = total;
            }
            widest = widest.max(totals.margin());
            fingerprints
                .push(totals.battles.iter().fold(0, |hash: u64, tally| hash.rotate_left(1) ^ tally.fingerprint));
            standings.push(totals.standing(campaign, self.seed));
        }
        let idle = self.sweep.idle_axes(|point| fingerprints[point]).map(|axis| {
            Problem::new(&axis.flag, "this changed no battle")
                .fix("the rule that uses it may never come into play")
                .to_string()
        });
        Ok((standings, idle.chain(self.effort.shortfall(widest)).collect()))
    }

    /// Writes a CSV with a row for each point and battle.
    pub fn write_table(&self, standings: &[Standing], out: &mut Output) -> Result<(), Error> {
        for (point, standing) in standings.iter().enumerate() {
            for (battle, number) in standing.battles.iter().zip(1..) {
                let row = table_row(&self.headings, &battle.summary);
                if (point, number) == (0, 1) {
                    let headings = point_headings(&self.sweep)
                        .chain(BATTLE_HEADINGS)
                        .chain(row.iter().map(|cell| cell.0.as_str()));
                    out.write(&cells::line(headings.map(cells::text)))?;
                }
                out.write(&cells::line(
                    self.leading_cells(point, number, &battle.name).chain(row.into_iter().map(|cell| cell.1)),
                ))?;
            }
        }
        Ok(())
    }

    fn compile(&self, point: usize) -> Campaign {
        self.draft.compile_campaign(&self.sweep.changes(point)).expect("every point has been checked")
    }

    fn leading_cells(&self, point: usize, number: usize, name: &str) -> impl Iterator<Item = String> {
        point_cells(&self.sweep, point).chain([number.to_string(), cells::text(name)])
    }

    /// One for each battle.
    fn row_writers(&self, point: usize, campaign: &Campaign) -> Vec<RowWriter> {
        let writer = |(battle, number): (&Stop, usize)| {
            let leading = self.leading_cells(point, number, &battle.name).collect();
            RowWriter::new(&self.headings, leading, campaign.side_names(), &battle.columns, self.seed)
        };
        campaign.battles().iter().zip(1..).map(writer).collect()
    }

    fn play_piece(&self, campaign: &Campaign, writers: &[RowWriter], runs: Range<u64>) -> Piece<(Totals, Vec<u8>)> {
        let (mut totals, mut rows) = (Totals::new(campaign), Vec::new());
        let piece = play_piece(runs, |run| {
            let outcomes = campaign.play(self.seed, run);
            totals.add(run, &outcomes, campaign);
            writers.iter().zip(&outcomes).for_each(|(writer, outcome)| writer.write(&mut rows, run, outcome));
            outcomes.iter().map(|outcome| outcome.unit_steps + outcome.figures.len() as u64).sum()
        });
        piece.with((totals, rows))
    }
}

impl Totals {
    fn new(campaign: &Campaign) -> Self {
        let battles: Vec<_> = campaign.battles().iter().map(|battle| Tally::new(&battle.columns)).collect();
        Self { followed: vec![[0; 2]; battles.len()], battles, ahead: [0; 3] }
    }

    fn add(&mut self, run: u64, outcomes: &[Outcome], campaign: &Campaign) {
        for (index, (outcome, battle)) in outcomes.iter().zip(campaign.battles()).enumerate() {
            self.battles[index].add(run, outcome, &battle.columns);
            if let (Some(first), Some(0)) = (outcomes[0].winner, outcome.winner) {
                self.followed[index][first] += 1;
            }
        }
        let [one, other] = [0, 1].map(|side| outcomes.iter().filter(|outcome| outcome.winner == Some(side)).count());
        self.ahead[if one == other { DRAW } else { usize::from(other > one) }] += 1;
    }

    fn merge(&mut self, other: &Self) {
        self.battles.iter_mut().zip(&other.battles).for_each(|(ours, theirs)| ours.merge(theirs));
        let counts = self.followed.iter_mut().flatten().chain(&mut self.ahead);
        counts.zip(other.followed.iter().flatten().chain(&other.ahead)).for_each(|(ours, theirs)| *ours += theirs);
    }

    fn rate_ahead(&self, outcome: usize) -> Rate {
        Rate::new(self.ahead[outcome], self.battles[0].battles)
    }

    fn margin(&self) -> f64 {
        self.rate_ahead(0).margin().max(self.rate_ahead(1).margin())
    }

    fn standing(&self, campaign: &Campaign, seed: u64) -> Standing {
        let (names, first_wins) = (campaign.side_names(), self.battles[0].wins);
        let battle = |((battle, tally), followed): ((&Stop, _), &[u64; 2])| BattleStanding {
            name: battle.name.clone(),
            summary: summarise(tally, seed, names, &battle.columns),
            after_first: [0, 1]
                .map(|first| (first_wins[first] > 0).then(|| Rate::new(followed[first], first_wins[first]))),
        };
        let battles: Vec<_> = campaign.battles().iter().zip(&self.battles).zip(&self.followed).map(battle).collect();
        let snowball = battles[1..].last().and_then(|last| last.after_first[0].zip(last.after_first[1])).map(
            |(after_winning, after_losing)| {
                let (low, high) =
                    newcombe([(after_losing.count, first_wins[1]), (after_winning.count, first_wins[0])], Z);
                Snowball {
                    after_winning,
                    after_losing,
                    difference: Estimate { estimate: after_winning.rate - after_losing.rate, low, high },
                }
            },
        );
        let ahead = names.iter().cloned().zip([0, 1].map(|side| self.rate_ahead(side))).collect();
        Standing { runs: self.battles[0].battles, ahead, level: self.rate_ahead(DRAW), snowball, battles }
    }
}
