//! The whole distributions of a run, and battles that stand for them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use sim_core::{Column, Outcome, SideIndex};

use crate::Histogram;

/// The outcome that follows the two sides' wins.
pub(crate) const DRAW: usize = 2;
/// The typical battle is looked for among this many, which keeps memory fixed.
const CANDIDATES: u64 = 1000;
/// Shares of an army are compared as integers, in this many parts.
const WHOLE_ARMY: i64 = 1_000_000;

/// One battle, in brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sketch {
    /// Its number.
    pub run: u64,
    /// `None` for a draw.
    #[serde(skip)]
    pub winner: Option<SideIndex>,
    /// Its length.
    pub steps: u32,
    /// What each side began with.
    #[serde(skip)]
    pub start: [u64; 2],
    /// What each side lost.
    #[serde(skip)]
    pub lost: [u64; 2],
}

impl Sketch {
    pub(crate) fn reader(columns: &[Column]) -> impl Fn(u64, &Outcome) -> Self + use<> {
        let [start, lost] = ["start", "lost"].map(|measure| {
            [0, 1].map(|side| {
                let is_wanted = |it: &Column| (it.side, it.measure, &it.unit_type) == (side, measure, &None);
                columns.iter().position(is_wanted).expect("every side has these columns")
            })
        });
        move |run, outcome| Self {
            run,
            winner: outcome.winner,
            steps: outcome.steps,
            start: start.map(|at| outcome.figures[at]),
            lost: lost.map(|at| outcome.figures[at]),
        }
    }

    fn outcome(&self) -> usize {
        self.winner.unwrap_or(DRAW)
    }

    fn figures(&self) -> [u64; 3] {
        [self.steps.into(), self.lost[0], self.lost[1]]
    }

    /// How much more of its army the loser lost than the winner.
    fn lead(&self, winner: SideIndex) -> i64 {
        let share = |side: usize| self.lost[side] as i64 * WHOLE_ARMY / self.start[side].max(1) as i64;
        share(1 - winner) - share(winner)
    }
}

/// Battles worth watching. Of two that are equally so, the earlier is named.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Highlights {
    /// It has the commonest result, and comes nearest to the median length and losses.
    pub typical: Sketch,
    /// The win with the least lead in the share of the army lost; `None` if all were drawn.
    pub closest: Option<Sketch>,
    /// The greatest such lead of the side that wins less often; `None` if it never won.
    pub upset: Option<Sketch>,
}

#[derive(Clone, Copy, Debug)]
struct Seen {
    count: u64,
    first: Sketch,
}

/// Battles are added, and profiles merged, in the order of their runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    /// The length, then each side's losses, by value.
    figures: [BTreeMap<u64, Seen>; 3],
    /// For each range of the scenario's history, the counts of its figure.
    recorded: Vec<BTreeMap<u64, u64>>,
    first_of_outcome: [Option<Sketch>; 3],
    candidates: Vec<Sketch>,
    closest: Option<Sketch>,
    /// For each side.
    greatest_win: [Option<Sketch>; 2],
}

impl Profile {
    pub fn add(&mut self, battle: Sketch) {
        for (seen, value) in self.figures.iter_mut().zip(battle.figures()) {
            seen.entry(value).or_insert(Seen { count: 0, first: battle }).count += 1;
        }
        self.candidates.extend((battle.run < CANDIDATES).then_some(battle));
        self.first_of_outcome[battle.outcome()].get_or_insert(battle);
        self.try_for_records(battle);
    }

    /// Counts one battle's figures for which the scenario has a record.
    pub fn add_recorded(&mut self, figures: impl Iterator<Item = u64>) {
        figures.enumerate().for_each(|(record, value)| self.count_recorded(record, value, 1));
    }

    pub fn recorded(&self) -> impl Iterator<Item = Histogram> {
        self.recorded.iter().map(|counts| counts.clone().into_iter().collect())
    }

    fn count_recorded(&mut self, record: usize, value: u64, count: u64) {
        self.recorded.resize_with(self.recorded.len().max(record + 1), BTreeMap::new);
        *self.recorded[record].entry(value).or_default() += count;
    }

    pub fn merge(&mut self, later: Self) {
        for (record, counts) in later.recorded.into_iter().enumerate() {
            counts.into_iter().for_each(|(value, count)| self.count_recorded(record, value, count));
        }
        for (ours, theirs) in self.figures.iter_mut().zip(later.figures) {
            for (value, seen) in theirs {
                ours.entry(value).or_insert(Seen { count: 0, ..seen }).count += seen.count;
            }
        }
        self.candidates.extend(later.candidates);
        self.first_of_outcome = [0, 1, DRAW].map(|at| self.first_of_outcome[at].or(later.first_of_outcome[at]));
        later.greatest_win.into_iter().chain([later.closest]).flatten().for_each(|battle| self.try_for_records(battle));
    }

    /// The length, then each side's losses.
    pub fn histograms(&self) -> [Histogram; 3] {
        self.figures.each_ref().map(|seen| seen.iter().map(|(&value, seen)| (value, seen.count)).collect())
    }

    pub fn first_with_outcome(&self, outcome: usize) -> Option<Sketch> {
        self.first_of_outcome[outcome]
    }

    /// `figure` counts as [`Self::histograms`] does.
    pub fn first_with_value(&self, figure: usize, value: u64) -> Option<Sketch> {
        self.figures[figure].get(&value).map(|seen| seen.first)
    }

    /// `outcomes` counts each side's wins, and the draws.
    pub fn highlights(&self, outcomes: [u64; 3]) -> Highlights {
        let scales = self.histograms().map(|it| (it.median() as f64, it.variance()));
        let oddness = |battle: &Sketch| -> f64 {
            let varied = battle.figures().into_iter().zip(scales).filter(|(_, (_, variance))| *variance > 0.0);
            varied.map(|(value, (median, variance))| (value as f64 - median).powi(2) / variance).sum()
        };
        let by_typicality = |one: &&Sketch, other: &&Sketch| {
            outcomes[other.outcome()].cmp(&outcomes[one.outcome()]).then(oddness(one).total_cmp(&oddness(other)))
        };
        let typical = *self.candidates.iter().min_by(by_typicality).expect("a run has a battle");
        Highlights { typical, closest: self.closest, upset: self.greatest_win[usize::from(outcomes[1] <= outcomes[0])] }
    }

    fn try_for_records(&mut self, battle: Sketch) {
        let Some(winner) = battle.winner else { return };
        let lead = |battle: &Sketch| battle.lead(battle.outcome());
        self.closest = self.closest.into_iter().chain([battle]).min_by_key(|it| (lead(it).abs(), it.run));
        let greatest = &mut self.greatest_win[winner];
        *greatest = greatest.iter().copied().chain([battle]).max_by_key(|it| (lead(it), Reverse(it.run)));
    }
}
