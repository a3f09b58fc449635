//! The totals of some runs of a campaign, and what they come to.

use std::cmp::Ordering;

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Outcome, Stop};

use crate::job::playable::Totals;
use crate::stats::interval::{Estimate, Rate, Z, newcombe};
use crate::stats::summary::Summary;
use crate::stats::tally::{DRAW, Tally};

/// What the runs of one point came to.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    /// The number of campaigns played.
    pub runs: u64,
    /// By side: the campaigns in which it won more battles.
    pub ahead: IndexMap<String, Rate>,
    /// The campaigns in which both sides won as many battles.
    pub level: Rate,
    /// What the first victory is worth; `None` unless each side won the first battle in some run, and there is a
    /// second.
    pub snowball: Option<Snowball>,
    /// Each battle, in order.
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
pub struct Snowball {
    /// The first side's wins of the last battle, in the runs where it won the first.
    pub after_winning: Rate,
    /// The first side's wins of the last battle, in the runs where it lost the first.
    pub after_losing: Rate,
    /// `after_winning` less `after_losing`.
    #[serde(flatten)]
    pub difference: Estimate,
}

/// One battle, over all the runs.
#[derive(Clone, Debug, Serialize)]
pub struct BattleStanding {
    /// The battle's name.
    pub name: String,
    /// The battle's figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// The first side's wins of this battle, in the runs where it won the first battle and in those where it lost.
    pub after_first: [Option<Rate>; 2],
}

/// The totals of some runs of one point.
pub struct CampaignTotals {
    battles: Vec<Tally>,
    /// For each battle: the first side's wins, by who won the first battle.
    wins_after_first: Vec<[u64; 2]>,
    /// The campaigns in which each side was ahead, and the level ones.
    ahead: [u64; 3],
    /// The battles of the runs whose first draw the rules refused.
    pub drawn_again: u64,
}

impl CampaignTotals {
    pub fn new(stops: &[Stop]) -> Self {
        let battles: Vec<_> = stops.iter().map(|battle| Tally::new(&battle.columns)).collect();
        Self { wins_after_first: vec![[0; 2]; battles.len()], battles, ahead: [0; 3], drawn_again: 0 }
    }

    pub fn add(&mut self, run: u64, outcomes: &[Outcome], stops: &[Stop]) {
        for (index, (outcome, battle)) in outcomes.iter().zip(stops).enumerate() {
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

    fn runs(&self) -> u64 {
        self.battles[0].battles
    }

    pub fn fingerprint(&self) -> u64 {
        self.battles.iter().fold(0, |hash: u64, tally| hash.rotate_left(1) ^ tally.fingerprint)
    }

    fn rate_ahead(&self, leader: usize) -> Rate {
        Rate::new(self.ahead[leader], self.runs())
    }

    pub fn standing(&self, stops: &[Stop], names: &[String; 2], seed: u64) -> Standing {
        let battles = stops.iter().enumerate().map(|(index, battle)| BattleStanding {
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

impl Totals for CampaignTotals {
    fn battles(&self) -> u64 {
        self.runs() * self.battles.len() as u64
    }

    fn merge(&mut self, other: Self) {
        self.drawn_again += other.drawn_again;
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

    fn margin(&self) -> f64 {
        self.rate_ahead(0).margin().max(self.rate_ahead(1).margin())
    }
}
