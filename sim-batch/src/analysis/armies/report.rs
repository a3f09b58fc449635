//! The last fresh battles of `armies`, and its result.

use indexmap::IndexMap;
use sim_core::Purpose;

use super::race::{ArmySearch, Mix};
use super::result::{Armies, FieldedArmy, UnitUse};
use super::rounds::{Equilibrium, FactionMixes};
use super::uses::{Finding, Judged, UnitFindings};
use crate::analysis::market::{BoughtArmy, NamedArmy, ReplayCommand};
use crate::error::Error;
use crate::stats::score::{EVEN, Score, WinCounts};

/// A faction's score against itself, which is even by symmetry and takes no battles.
const MIRROR: Score = Score { score: EVEN, low: EVEN, high: EVEN, draws: 0.0, runs: 0 };

impl ArmySearch<'_, '_> {
    /// The result of a search in which the armies played each other. The best reply was picked from many, so it is
    /// measured once more.
    pub(super) fn report(
        &mut self,
        best: &Equilibrium,
        judgement: UnitFindings,
        factions: &[FactionMixes],
        replay: ReplayCommand<'_>,
    ) -> Result<Armies, Error> {
        let replies = judgement.replies.iter().max_by(|a, b| a.1.low.total_cmp(&b.1.low));
        let reply = replies.map_or(&best.mix[0].0, |(army, _)| army);
        let mut result = self.result(reply, &best.mix, &judgement.units, replay)?;
        result.armies = self.fielded(&best.mix, &best.mix, replay);
        result.rounds = best.rounds;
        self.add_factions(factions, &mut result, replay)?;
        Ok(result)
    }

    /// The result of a search for answers to `side`.
    pub(super) fn report_answers(
        &mut self,
        side: &str,
        answers: &Equilibrium,
        judgement: UnitFindings,
        replay: ReplayCommand<'_>,
    ) -> Result<Armies, Error> {
        let against = Mix::new();
        let mut result = self.result(&answers.mix[0].0, &against, &judgement.units, replay)?;
        result.against = Some(side.to_owned());
        result.rounds = answers.rounds;
        result.armies.push(FieldedArmy { army: result.reply.clone(), share: 1.0, score: Some(result.best_reply) });
        for army in &answers.replies[1..] {
            let score = Some(self.score_in_full(army, &against)?);
            result.armies.push(FieldedArmy { army: self.named(army, &against, replay), share: 0.0, score });
        }
        Ok(result)
    }

    /// A result with the reply and the unit types, but no armies or factions yet.
    fn result(
        &mut self,
        reply: &BoughtArmy,
        against: &Mix,
        units: &[Finding],
        replay: ReplayCommand<'_>,
    ) -> Result<Armies, Error> {
        self.bouts.lab.note_stage("fresh battles");
        self.bouts.lab.take_undecided();
        let best_reply = self.score_in_full(reply, against)?;
        let undecided = self.bouts.lab.take_undecided();
        let unit =
            |finding: &Finding| (self.market.name(finding.unit).to_owned(), self.unit_use(finding, against, replay));
        Ok(Armies {
            budget: self.purse.budget,
            against: None,
            armies: Vec::new(),
            units: units.iter().map(unit).collect(),
            factions: IndexMap::new(),
            faction_armies: IndexMap::new(),
            best_reply,
            reply: self.named(reply, against, replay),
            rounds: 0,
            undecided,
        })
    }

    fn unit_use(&self, finding: &Finding, against: &Mix, replay: ReplayCommand<'_>) -> UnitUse {
        let named = |judged: &Option<Judged>| judged.as_ref().map(|(army, _)| self.named(army, against, replay));
        let factions = self.market.factions_of(finding.unit).into_iter();
        UnitUse {
            cost: self.purse.costs[finding.unit],
            factions: factions.filter_map(|faction| self.market.factions[faction].name.clone()).collect(),
            status: finding.status,
            share: finding.share,
            best: finding.with.as_ref().map(|(_, score)| *score),
            best_army: named(&finding.with),
            without: finding.without.as_ref().map(|(_, score)| *score),
            army_without: named(&finding.without),
        }
    }

    fn add_factions(
        &mut self,
        all: &[FactionMixes],
        result: &mut Armies,
        replay: ReplayCommand<'_>,
    ) -> Result<(), Error> {
        let names: Vec<_> = self.market.factions.iter().filter_map(|faction| faction.name.clone()).collect();
        for name in names.iter().filter(|_| !all.is_empty()) {
            result.factions.insert(name.clone(), names.iter().map(|other| (other.clone(), MIRROR)).collect());
        }
        for FactionMixes { pair, mixes } in all {
            let score = self.in_full(|search, runs| search.measure_mixes(&mixes[0], &mixes[1], runs))?;
            let reversed = Score { score: 1.0 - score.score, low: 1.0 - score.high, high: 1.0 - score.low, ..score };
            for (own, score) in [score, reversed].into_iter().enumerate() {
                let [name, other] = [own, 1 - own].map(|side| &names[pair[side]]);
                result.factions[name][other] = score;
                let armies = self.fielded(&mixes[own], &mixes[1 - own], replay);
                result.faction_armies.entry(name.clone()).or_default().insert(other.clone(), armies);
            }
        }
        Ok(())
    }

    /// Plays fresh battles for as long as the lab's effort asks.
    fn in_full(&mut self, mut play: impl FnMut(&mut Self, u64) -> Result<WinCounts, Error>) -> Result<Score, Error> {
        let mut counts = WinCounts::default();
        while let Some(total) = self.bouts.lab.effort.next_total(counts.runs(), || counts.summary().margin()) {
            counts = counts.plus(play(self, total - counts.runs())?);
        }
        self.bouts.lab.check_precision(counts.summary().margin());
        Ok(counts.summary())
    }

    fn score_in_full(&mut self, army: &BoughtArmy, against: &Mix) -> Result<Score, Error> {
        self.in_full(|search, runs| search.measure(army, against, runs, Purpose::Confirmation))
    }

    /// An army as a result names it. Its command replays it against the likeliest other army of `against`.
    pub(in crate::analysis) fn named(&self, army: &BoughtArmy, against: &Mix, replay: ReplayCommand<'_>) -> NamedArmy {
        let enemy = against.iter().find(|(other, _)| other != army).or(against.first()).map(|(other, _)| other);
        self.market.named(self.meeting(army, enemy, 0), self.purse.costs, replay)
    }

    pub(in crate::analysis) fn fielded(&self, mix: &Mix, against: &Mix, replay: ReplayCommand<'_>) -> Vec<FieldedArmy> {
        let one = |(army, share): &(BoughtArmy, f64)| FieldedArmy {
            army: self.named(army, against, replay),
            share: *share,
            score: None,
        };
        mix.iter().map(one).collect()
    }
}
