//! What the good armies make of each unit type, by fresh battles.

use std::collections::BTreeMap;

use super::findings::{Findings, Judged, PairFinding, UnitFinding};
use super::judge::Judge;
use super::outlook::Outlook;
use super::result::Use;
use crate::analysis::market::{BoughtArmy, Demand, Mix, share_in_mix};
use crate::error::Error;
use crate::stats::interval::Z;
use crate::stats::score::EVEN;

/// A unit type's score is looked at after these multiples of the runs, as far as the hearing allows.
const LOOKS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 5.0, 12.0];
/// A unit type is in doubt until it is surely good, or surely this far below the bar, where no better search would save it.
const HOPELESS: f64 = 0.05;

impl Judge<'_, '_, '_, '_> {
    /// Judges into `units` each unit type whose quests were `searched`, and marks for further search those that stay in
    /// doubt. Unless this hearing `is_last`, it gives up and returns false if one of the best armies proves not to be good.
    pub(super) fn judge_units(
        &mut self,
        searched: &Outlook,
        (battles, is_last): (f64, bool),
        findings: &Findings,
        units: &mut BTreeMap<usize, UnitFinding>,
    ) -> Result<bool, Error> {
        let (bar, mut judged) = (self.bar(findings), Vec::new());
        let is_due =
            |&unit: &usize| searched.demands.iter().any(|quest| quest.demand.is_about(unit) && quest.effort > 0.0);
        for unit in self.study.market.units().into_iter().filter(is_due) {
            let finding = self.unit(unit, battles, findings, &mut judged)?;
            if !is_last && finding.share > 0.0 && finding.with.as_ref().is_some_and(|it| it.is_clearly_below(bar)) {
                return Ok(false);
            }
            let (low, high) = finding.with.as_ref().map_or((0.0, 0.0), |it| it.counts.interval_at(self.certainty));
            let quests = self.study.outlook.demands.iter_mut().filter(|quest| quest.demand.is_about(unit));
            quests.for_each(|quest| quest.effort = (low < bar && high > bar - HOPELESS).into());
            units.insert(unit, finding);
        }
        Ok(true)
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
        let share = share_in_mix(&findings.best, unit, costs);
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
        // Against a far weaker faction any army is good, which says nothing of its unit types.
        let close = sides.filter(|&(pair, own)| pair.score_of(pair.factions[own], Z).score <= 1.0 - bar);
        let good = close.filter(|&(pair, own)| quests[pair.factions[own]].score >= bar);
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
