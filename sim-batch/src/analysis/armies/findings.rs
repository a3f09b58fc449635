//! The fresh results of a search, and how sure they are.

use sim_core::{Balance, FactionBand};

use super::result::Use;
use crate::analysis::market::{BoughtArmy, Mix};
use crate::stats::interval::Z;
use crate::stats::math::{length, log_odds, logistic};
use crate::stats::score::{EVEN, Score, WinCounts};
use crate::stats::undecided::Undecided;

/// Between seeds, the mixes that a search finds differ about as much as the scores of [`PairFinding::searched`] battles
/// would. A short search may also overlook a whole kind of army, which adds log-odds of this over those battles.
const OVERSIGHT: f64 = 100.0;
const MOST_OVERSIGHT: f64 = 0.5;
/// A mix is in doubt if a reply clearly gains more than this.
pub(super) const BEATEN: f64 = 0.04;

/// An army, and its fresh results.
#[derive(Clone)]
pub(in crate::analysis) struct Judged {
    pub army: BoughtArmy,
    /// What it played against.
    pub against: Mix,
    pub counts: WinCounts,
}

/// The fresh results of one faction's best armies against another's.
#[derive(Clone)]
pub(in crate::analysis) struct PairFinding {
    pub factions: [usize; 2],
    pub mixes: [Mix; 2],
    pub counts: WinCounts,
    /// Those of each faction's best reply to the other's mix, unless that is all its own mix.
    pub replies: [Option<Judged>; 2],
    /// The search's battles for each unit type that the two factions can choose by.
    pub searched: f64,
}

#[derive(Clone)]
pub(in crate::analysis) struct UnitFinding {
    pub unit: usize,
    pub status: Use,
    /// The unit type's share of the money that the best armies spend.
    pub share: f64,
    pub with: Option<Judged>,
    /// The faction that `with` played against, if that was not the best armies of all.
    pub opponent: Option<usize>,
    pub without: Option<Judged>,
}

#[derive(Clone)]
pub(in crate::analysis) struct Findings {
    pub best: Mix,
    pub reply: Judged,
    /// The draws among the battles of `reply`.
    pub undecided: Undecided,
    /// Against a side that was kept, the best answer of each other faction.
    pub other_answers: Vec<Judged>,
    pub pairs: Vec<PairFinding>,
    pub units: Vec<UnitFinding>,
    pub rounds: usize,
}

impl Judged {
    pub fn unplayed(army: &BoughtArmy, against: &Mix) -> Self {
        Self { army: army.clone(), against: against.clone(), counts: WinCounts::default() }
    }

    pub fn is_clearly_below(&self, bar: f64) -> bool {
        self.counts.summary().high < bar
    }
}

impl PairFinding {
    /// The first faction's score. Its interval has `z` standard errors of the dice, and the search's own error at 95%.
    /// Each end is then moved out by what the best reply gains, since the value of the game lies between the two replies.
    fn score_at(&self, z: f64) -> Score {
        let score = self.counts.summary();
        let gain = |own: usize, mixes_score: f64| {
            self.replies[own].as_ref().map_or(0.0, |reply| (reply.counts.score() - mixes_score).max(0.0))
        };
        let (low, high) = self.counts.interval_at(z);
        let (least, most) = self.counts.interval_at(Z);
        let middle = (least + most) / 2.0;
        let error = length(&[
            (self.searched * middle * (1.0 - middle)).recip().sqrt(),
            (OVERSIGHT / self.searched).min(MOST_OVERSIGHT),
        ]);
        let of_search = |way: f64| logistic(log_odds(middle) + way * Z * error) - middle;
        let [below, above] =
            [[score.score - low, of_search(-1.0)], [high - score.score, of_search(1.0)]].map(|errors| length(&errors));
        Score {
            low: (score.score - below - gain(1, 1.0 - score.score)).max(0.0),
            high: (score.score + above + gain(0, score.score)).min(1.0),
            ..score
        }
    }

    /// The score of the faction `own`, which is one of the two.
    pub fn score_of(&self, own: usize, z: f64) -> Score {
        if own == self.factions[0] { self.score_at(z) } else { self.score_at(z).reversed() }
    }

    pub fn is_in_doubt(&self, target: &Balance, z: f64) -> bool {
        let Score { low, high, .. } = self.counts.summary();
        let beats = |own: usize, bar: f64| self.replies[own].as_ref().is_some_and(|it| it.counts.summary().low > bar);
        let mut bands = target.factions.iter().filter(|band| self.factions.iter().all(|own| band.pair.contains(own)));
        let is_open = |band: &FactionBand| {
            let score = self.score_of(band.pair[0], z);
            band.band.iter().any(|end| score.low < end.to_f64() && end.to_f64() < score.high)
        };
        beats(0, high + BEATEN) || beats(1, 1.0 - low + BEATEN) || bands.any(is_open)
    }
}

impl Findings {
    /// Whether every interval of `z` standard errors lies within the `target`.
    pub fn surely_meet(&self, target: &Balance, z: f64) -> bool {
        let is_within = |band: &FactionBand| {
            let score = self.pair(band.pair).map(|pair| pair.score_of(band.pair[0], z));
            score.is_some_and(|score| band.band[0].to_f64() <= score.low && score.high <= band.band[1].to_f64())
        };
        let is_good = |judged: &Judged| judged.counts.interval_at(z).0 >= target.good_score.to_f64();
        let mut asked = self.units.iter().filter(|finding| target.used.contains(&finding.unit));
        target.factions.iter().all(is_within) && asked.all(|finding| finding.with.as_ref().is_some_and(is_good))
    }

    /// The search's reply to the best armies, unless an army that was built on some unit type clearly did better.
    pub fn best_reply(&self) -> &Judged {
        let built = self.units.iter().filter(|unit| unit.opponent.is_none()).filter_map(|unit| unit.with.as_ref());
        let low = |judged: &Judged| judged.counts.summary().low;
        let better = built.filter(|judged| low(judged) > self.reply.counts.score().max(EVEN));
        better.max_by(|one, other| low(one).total_cmp(&low(other))).unwrap_or(&self.reply)
    }

    /// The finding for two factions, in either order.
    pub fn pair(&self, [one, other]: [usize; 2]) -> Option<&PairFinding> {
        self.pairs.iter().find(|pair| pair.factions == [one.min(other), one.max(other)])
    }
}
