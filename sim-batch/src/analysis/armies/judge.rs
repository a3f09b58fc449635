//! The hearings that follow a search: fresh battles for every figure, and more search where they leave a doubt.

use std::collections::BTreeMap;

use sim_core::Balance;

use super::findings::{BEATEN, Findings, Judged, PairFinding};
use super::outlook::Contest;
use super::study::{Study, Version};
use crate::analysis::market::Bouts;
use crate::error::Error;
use crate::stats::score::{EVEN, WinCounts};

/// A score that is held against a bar plays on until it is this many standard errors from it. That is as sure as a check
/// of a dozen unit types must be, so `armies` and `check` stop at the same battle.
pub(in crate::analysis) const SURE: f64 = 4.25;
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
            let is_settled =
                (is_last || !is_beaten) && self.judge_units(&searched, (battles, is_last), &findings, &mut units)?;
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
        Ok(Findings { best, reply, undecided, other_answers, pairs: Vec::new(), units: Vec::new(), rounds: 0 })
    }

    pub(super) fn play_up_to(&mut self, judged: &mut Judged, total: u64) -> Result<(), Error> {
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
}
