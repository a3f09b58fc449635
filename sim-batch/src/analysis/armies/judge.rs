//! The fresh battles that follow a search: each faction's score, and what the good armies make of each unit type.

use std::collections::BTreeMap;

use sim_core::{Balance, FactionBand};

use super::outlook::Contest;
use super::result::Use;
use super::study::{Study, Version};
use crate::analysis::market::{BoughtArmy, Bouts, Demand, Mix};
use crate::error::Error;
use crate::stats::interval::Z;
use crate::stats::math::{length, log_odds, logistic};
use crate::stats::score::{EVEN, Score, WinCounts};
use crate::stats::undecided::Undecided;

/// A score that is held against a bar plays on until it is this many standard errors from it. That is as sure as a check
/// of a dozen unit types must be, so `armies` and `check` stop at the same battle.
pub(in crate::analysis) const SURE: f64 = 4.25;
/// A unit type's score is looked at after these multiples of the runs, as far as the hearing allows.
const LOOKS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 5.0, 12.0];
/// The most looks that are taken at one score, over all the hearings.
pub(crate) const MOST_LOOKS: usize = 15;
/// A matter that is still in doubt after one hearing gets another. Each has the effort of the search that comes before it,
/// and its fresh battles as a multiple of the runs.
pub(in crate::analysis) const HEARINGS: [(f64, f64); 3] = [(0.0, 2.0), (4.0, 5.0), (8.0, 12.0)];
/// The rounds of that search in which the mixes may change.
const FURTHER_ROUNDS: usize = 2;
/// If the best armies of all are in doubt, their search has this share of that effort.
const REOPENED: f64 = 0.5;
/// A faction with more opponents than this shares as many battles among them.
const FULLY_MET: f64 = 3.0;
/// The best reply to a mix plays this share of the battles that the two mixes do.
const REPLY_SHARE: f64 = 0.5;
/// Between seeds, the mixes that a search finds differ about as much as the scores of [`PairFinding::searched`] battles
/// would. A short search may also overlook a whole kind of army, which adds log-odds of this over those battles.
const OVERSIGHT: f64 = 100.0;
const MOST_OVERSIGHT: f64 = 0.5;
/// A mix is in doubt if a reply clearly gains more than this.
const BEATEN: f64 = 0.04;
/// A unit type is in doubt until it is surely good, or surely this far below the bar, where no better search would save it.
const HOPELESS: f64 = 0.05;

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
    replies: [Option<Judged>; 2],
    /// The search's battles for each unit type that the two factions can choose by.
    searched: f64,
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
    /// What each of the scenario's unit types cost.
    pub costs: Vec<f64>,
}

pub(in crate::analysis) struct Judge<'j, 's, 'b, 'l> {
    pub study: &'j mut Study<'s>,
    pub bouts: &'j mut Bouts<'b, 'l>,
    pub version: &'j Version,
    /// What is asked of the game.
    pub target: &'j Balance,
    /// At least [`SURE`].
    pub certainty: f64,
    /// How many of the [`HEARINGS`] it may hold.
    pub hearings: usize,
}

impl Judged {
    fn unplayed(army: &BoughtArmy, against: &Mix) -> Self {
        Self { army: army.clone(), against: against.clone(), counts: WinCounts::default() }
    }

    fn is_clearly_below(&self, bar: f64) -> bool {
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

    fn is_in_doubt(&self, target: &Balance, z: f64) -> bool {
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

    /// The finding for two factions, in either order.
    pub fn pair(&self, [one, other]: [usize; 2]) -> Option<&PairFinding> {
        self.pairs.iter().find(|pair| pair.factions == [one.min(other), one.max(other)])
    }
}

impl Judge<'_, '_, '_, '_> {
    /// Plays the fresh battles. Whatever they leave in doubt is searched further, and then plays them anew.
    pub fn findings(&mut self, stage: &str) -> Result<Findings, Error> {
        let (mut answers, mut pairs, mut units) = (None, BTreeMap::new(), BTreeMap::new());
        for (hearing, &(effort, battles)) in HEARINGS[..self.hearings].iter().enumerate() {
            if effort > 0.0 {
                self.study.outlook.quests_mut().for_each(|quest| quest.effort *= effort);
                self.study.learn(self.bouts, self.version);
                self.study.pursue(self.bouts, self.version, FURTHER_ROUNDS, stage)?;
            }
            self.bouts.lab.note_stage(format!("{stage}fresh battles"));
            let searched = self.study.outlook.clone();
            self.study.outlook.quests_mut().for_each(|quest| quest.effort = 0.0);
            for (index, contest) in searched.pairs.iter().enumerate().filter(|(_, contest)| contest.is_active()) {
                let pair = self.pair(contest, battles)?;
                self.study.outlook.pairs[index].set_effort(pair.is_in_doubt(self.target, self.certainty).into());
                pairs.insert(index, pair);
            }
            if searched.open.is_active() {
                answers = Some(self.answers(&searched.open)?);
            }
            let mut findings = Findings {
                pairs: pairs.values().cloned().collect(),
                ..answers.clone().expect("the first hearing has them")
            };
            let is_last = hearing + 1 == self.hearings;
            let is_beaten = !self.version.fields.has_kept_side() && findings.reply.counts.summary().low > EVEN + BEATEN;
            let mut is_settled = is_last || !is_beaten;
            let mut judged = Vec::new();
            for unit in self.study.market.units() {
                if is_settled && searched.demands.iter().any(|quest| quest.demand.is_about(unit) && quest.effort > 0.0)
                {
                    let finding = self.unit(unit, battles, &findings, &mut judged)?;
                    let bar = self.bar(&findings);
                    let (low, high) =
                        finding.with.as_ref().map_or((0.0, 0.0), |it| it.counts.interval_at(self.certainty));
                    let is_refuted =
                        finding.share > 0.0 && finding.with.as_ref().is_some_and(|it| it.is_clearly_below(bar));
                    is_settled &= is_last || !is_refuted;
                    let quests = self.study.outlook.demands.iter_mut().filter(|quest| quest.demand.is_about(unit));
                    quests.for_each(|quest| quest.effort = (low < bar && high > bar - HOPELESS).into());
                    units.insert(unit, finding);
                }
            }
            if !is_settled {
                // All unit types are judged against the best armies, so all must be judged again.
                self.study.outlook.open.set_effort(REOPENED);
                self.study.outlook.demands.iter_mut().for_each(|quest| quest.effort = REOPENED);
            }
            if is_last || self.study.outlook.quests_mut().all(|quest| quest.effort == 0.0) {
                self.study.outlook.quests_mut().for_each(|quest| quest.effort = 1.0);
                findings.units = units.into_values().collect();
                return Ok(Findings { rounds: self.study.rounds, ..findings });
            }
        }
        unreachable!("the last hearing returns")
    }

    /// The best armies of the `open` contest and the best reply to them, with no pairs or unit types yet.
    fn answers(&mut self, open: &Contest) -> Result<Findings, Error> {
        let (camp, against) = (&open.camps[0], &open.enemy_of(0).mix);
        let has_kept_side = self.version.fields.has_kept_side();
        let mut reply = Judged::unplayed(&camp.best_quest().armies[0], against);
        self.bouts.lab.take_undecided();
        self.play_in_full(&mut reply)?;
        let undecided = self.bouts.lab.take_undecided();
        let others = camp.quests.iter().filter(|quest| has_kept_side && quest.faction != reply.army.faction);
        let mut other_answers: Vec<_> = others.map(|quest| Judged::unplayed(&quest.armies[0], against)).collect();
        other_answers.iter_mut().try_for_each(|answer| self.play_in_full(answer))?;
        other_answers.sort_by(|a, b| b.counts.score().total_cmp(&a.counts.score()));
        let best = if has_kept_side { vec![(reply.army.clone(), 1.0)] } else { camp.mix.clone() };
        Ok(Findings {
            best,
            reply,
            undecided,
            other_answers,
            pairs: Vec::new(),
            units: Vec::new(),
            rounds: 0,
            costs: self.version.costs.clone(),
        })
    }

    fn play_up_to(&mut self, judged: &mut Judged, total: u64) -> Result<(), Error> {
        let more = total.saturating_sub(judged.counts.runs());
        let mixes = [&vec![(judged.army.clone(), 1.0)], &judged.against];
        judged.counts = judged.counts.plus(self.study.measure(self.bouts, self.version, mixes, more)?);
        Ok(())
    }

    /// Plays for as long as the lab's effort asks.
    fn play_in_full(&mut self, judged: &mut Judged) -> Result<(), Error> {
        while let Some(total) =
            self.bouts.lab.effort.next_total(judged.counts.runs(), || judged.counts.summary().margin())
        {
            self.play_up_to(judged, total)?;
        }
        self.bouts.lab.check_precision(judged.counts.summary().margin());
        Ok(())
    }

    /// Plays until it is sure on which side of `bar` the army lies, or it has played the runs times `battles`.
    fn play_until_sure(&mut self, judged: &mut Judged, bar: f64, battles: f64) -> Result<(), Error> {
        for look in LOOKS.into_iter().filter(|&look| look <= battles) {
            self.play_up_to(judged, (look * self.study.runs).ceil() as u64)?;
            let (low, high) = judged.counts.interval_at(self.certainty);
            if !(low..=high).contains(&bar) {
                break;
            }
        }
        Ok(())
    }

    /// Plays the runs times `battles` between the mixes of two factions.
    fn pair(&mut self, contest: &Contest, battles: f64) -> Result<PairFinding, Error> {
        let (market, camps) = (self.study.market, [&contest.camps[0], &contest.camps[1]]);
        let reply = |own: usize| {
            let army = &camps[own].quests[0].armies[0];
            camps[own].mix.iter().any(|(other, _)| other != army).then(|| Judged::unplayed(army, &camps[1 - own].mix))
        };
        let quests = camps.map(|camp| &camp.quests[0]);
        let types: usize = quests.iter().map(|quest| market.members(quest.faction).len()).sum();
        let mut pair = PairFinding {
            factions: quests.map(|quest| quest.faction),
            mixes: camps.map(|camp| camp.mix.clone()),
            counts: WinCounts::default(),
            replies: [0, 1].map(reply),
            // Factions of one unit type each leave the search nothing to choose.
            searched: (1 + quests[0].battles + quests[1].battles) as f64 / (types - 2) as f64,
        };
        let runs = self.study.runs * (FULLY_MET / (market.factions.len() - 1) as f64).min(1.0);
        self.play_pair(&mut pair, (battles * runs).ceil() as u64)?;
        let effort = self.bouts.lab.effort;
        if effort.precision.is_some() {
            while let Some(total) = effort.next_total(pair.counts.runs(), || pair.counts.summary().margin()) {
                self.play_pair(&mut pair, total)?;
            }
            self.bouts.lab.check_precision(pair.counts.summary().margin());
        }
        Ok(pair)
    }

    fn play_pair(&mut self, pair: &mut PairFinding, total: u64) -> Result<(), Error> {
        let more = total.saturating_sub(pair.counts.runs());
        pair.counts = pair.counts.plus(self.study.measure(self.bouts, self.version, pair.mixes.each_ref(), more)?);
        let total = (REPLY_SHARE * total as f64).ceil() as u64;
        pair.replies.iter_mut().flatten().try_for_each(|reply| self.play_up_to(reply, total))
    }

    /// The least score of a good army. Against a side that was kept, it is as far below the best answer's as it
    /// otherwise is below one half.
    fn bar(&self, findings: &Findings) -> f64 {
        let best = if self.version.fields.has_kept_side() { findings.reply.counts.score() } else { EVEN };
        best - EVEN + self.target.good_score.to_f64()
    }

    /// An army's fresh results against the best armies. No army is `judged` twice.
    fn judge(
        &mut self,
        army: &BoughtArmy,
        (bar, battles): (f64, f64),
        findings: &Findings,
        judged: &mut Vec<Judged>,
    ) -> Result<Judged, Error> {
        let place = judged.iter().position(|known| known.army == *army).unwrap_or_else(|| {
            let reply = &findings.reply;
            judged.push(if reply.army == *army { reply.clone() } else { Judged::unplayed(army, &reply.against) });
            judged.len() - 1
        });
        self.play_until_sure(&mut judged[place], bar, battles)?;
        Ok(judged[place].clone())
    }

    fn unit(
        &mut self,
        unit: usize,
        battles: f64,
        findings: &Findings,
        judged: &mut Vec<Judged>,
    ) -> Result<UnitFinding, Error> {
        let (costs, bar) = (&self.version.costs, self.bar(findings));
        let share = findings.best.iter().map(|(army, share)| share * army.share(unit, costs)).sum();
        let mut finding =
            UnitFinding { unit, status: Use::Unavailable, share, with: None, opponent: None, without: None };
        let fielded = chief_user(&findings.best, unit);
        let built = self.study.outlook.best_that(Demand::BuiltOn(unit)).map(|quest| quest.armies[0].clone());
        let Some(army) = fielded.cloned().or(built) else { return Ok(finding) };
        let mut with = self.judge(&army, (bar, battles), findings, judged)?;
        if fielded.is_none()
            && with.is_clearly_below(bar)
            && let Some((opponent, counter)) = self.counter(unit, (bar, battles), findings)?
        {
            (with, finding.opponent) = (counter, Some(opponent));
        }
        finding.status = match fielded {
            Some(_) => Use::Used,
            None if with.is_clearly_below(bar) => Use::Unwanted,
            None => Use::Viable,
        };
        let lacking = self.study.outlook.best_that(Demand::Without(unit)).filter(|quest| self.study.is_lacking(quest));
        if let Some(army) = lacking.map(|quest| quest.armies[0].clone())
            && finding.status != Use::Unwanted
            && finding.opponent.is_none()
        {
            let bar = bar.min(with.counts.score() - (EVEN - self.target.good_score.to_f64()));
            let without = self.judge(&army, (bar, battles), findings, judged)?;
            finding.status = if without.is_clearly_below(bar) { Use::MustTake } else { finding.status };
            finding.without = Some(without);
        }
        Ok(UnitFinding { with: Some(with), ..finding })
    }

    /// A faction against which a good faction's best armies have the unit type, and such an army, if it is a good one there.
    fn counter(
        &mut self,
        unit: usize,
        (bar, battles): (f64, f64),
        findings: &Findings,
    ) -> Result<Option<(usize, Judged)>, Error> {
        let quests = &self.study.outlook.open.camps[0].quests;
        let sides = findings.pairs.iter().flat_map(|pair| [(pair, 0), (pair, 1)]);
        let good = sides.filter(|&(pair, own)| quests[pair.factions[own]].score >= bar);
        let users = good.filter_map(|(pair, own)| Some((pair, own, chief_user(&pair.mixes[own], unit)?)));
        let score = |&(pair, own, _): &(&PairFinding, usize, _)| pair.score_of(pair.factions[own], Z).score;
        let Some((pair, own, army)) = users.max_by(|a, b| score(a).total_cmp(&score(b))) else { return Ok(None) };
        let mut judged = Judged::unplayed(army, &pair.mixes[1 - own]);
        self.play_until_sure(&mut judged, bar, battles)?;
        Ok((!judged.is_clearly_below(bar)).then_some((pair.factions[1 - own], judged)))
    }
}

/// The army of `mix` that brings most of a unit type to the field, counting how often it is fielded.
fn chief_user(mix: &Mix, unit: usize) -> Option<&BoughtArmy> {
    let brought = |(army, share): &&(BoughtArmy, f64)| share * f64::from(army.count(unit));
    mix.iter().filter(|(army, _)| army.has(unit)).max_by(|a, b| brought(a).total_cmp(&brought(b))).map(|(army, _)| army)
}
