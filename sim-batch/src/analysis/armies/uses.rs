//! Which unit types the good armies want: the best army with each, and the best without those that nearly all have.

use sim_core::{Duty, Purpose};

use super::USUAL_RUNS;
use super::candidates::Demand;
use super::race::{ArmySearch, Mix, Race};
use super::result::Use;
use super::rounds::Equilibrium;
use crate::analysis::market::BoughtArmy;
use crate::error::Error;
use crate::stats::score::{EVEN, Score, WinCounts};

/// The best armies use a unit type if it has this share of their money. Any share will do for a leader or a support.
const USED_SHARE: f64 = 0.02;
/// An army that was found for another purpose speaks for a unit type if it spends this share on it.
const TELLING_SHARE: f64 = 0.1;
/// A unit type may be a must-take if this share of its faction's best armies have it.
const NEARLY_ALL: f64 = 0.75;
/// An army falls short if it scores this much less than the best, and chance does not explain it.
const SHORTFALL: f64 = 0.05;
/// A faction that scores less than this has too little to lose for any unit type to be shown a must-take.
const LEAST_BAR: f64 = 0.15;
/// The race for an army with or without one unit type makes this multiple of the search's effort.
const EFFORT: f64 = 0.35;
/// An army first plays one part in this many of its fresh battles, and the rest only while its standing is in doubt.
const FIRST_LOOK_PARTS: u64 = 4;

/// An army, and its fresh score against the best.
pub(super) type Judged = (BoughtArmy, Score);

/// What judging the unit types found.
pub(super) struct UnitFindings {
    pub units: Vec<Finding>,
    /// Every army that played fresh battles on the way.
    pub replies: Vec<Judged>,
}

pub(super) struct Finding {
    pub unit: usize,
    pub status: Use,
    pub share: f64,
    pub with: Option<Judged>,
    pub without: Option<Judged>,
}

/// Judges armies against the best, and keeps every fresh result.
pub(super) struct Judge<'a> {
    /// What the armies play against; empty for the side that was kept.
    against: &'a Mix,
    /// The best armies.
    best: &'a Mix,
    /// What the best armies score.
    bar: f64,
    /// Armies that have done well, the best first.
    known: Vec<BoughtArmy>,
    runs: u64,
    fresh: Vec<(BoughtArmy, WinCounts)>,
}

fn falls_short(score: &Score, bar: f64) -> bool {
    score.high < bar && score.score < bar - SHORTFALL
}

impl ArmySearch<'_, '_> {
    /// Whether an army uses a unit type by having one, however little it spends on it.
    fn is_told_by_one(&self, unit: usize) -> bool {
        self.market.offers[unit].duty != Duty::Fights || self.purse.costs[unit] == 0.0
    }

    /// Judges each unit type by armies that play `against` the mix of `best`, or, if that is empty, against the side
    /// that was kept.
    pub(super) fn judge_units(&mut self, best: &Equilibrium, against: &Mix) -> Result<UnitFindings, Error> {
        self.bouts.lab.note_stage("judging each unit type");
        let mut judge = Judge::new(best, against, self.effort);
        if against.is_empty() {
            judge.bar = self.measure(&best.mix[0].0, against, judge.runs, Purpose::Confirmation)?.score();
        }
        let mut replies = best.replies.clone();
        if replies.is_empty() {
            let factions: Vec<_> = (0..self.market.factions.len()).collect();
            let race = Race { against, factions: &factions, demand: Demand::Any, parents: &judge.known, effort: 1.0 };
            replies.extend(self.race(race)?.into_iter().map(|entrant| entrant.army));
        }
        for reply in &replies {
            judge.score(self, reply, judge.bar)?;
        }
        let factions = judge.best_of_each_faction(self)?;
        let units = self.market.units().into_iter().map(|unit| judge.unit(self, unit, &factions));
        let mut units: Vec<_> = units.collect::<Result<_, _>>()?;
        units.iter_mut().for_each(|finding| judge.reconsider(self, finding));
        Ok(UnitFindings {
            units,
            replies: judge.fresh.into_iter().map(|(army, counts)| (army, counts.summary())).collect(),
        })
    }
}

impl<'a> Judge<'a> {
    pub fn new(best: &'a Equilibrium, against: &'a Mix, effort: f64) -> Self {
        let known = [&best.replies[..], &best.others].concat();
        Self {
            against,
            best: &best.mix,
            bar: EVEN,
            known,
            runs: (USUAL_RUNS * effort).ceil() as u64,
            fresh: Vec::new(),
        }
    }

    /// An army's fresh score, from as many battles as it takes to tell whether it falls short of `bar`.
    fn score(&mut self, search: &mut ArmySearch<'_, '_>, army: &BoughtArmy, bar: f64) -> Result<Score, Error> {
        let place = self.fresh.iter().position(|(own, _)| own == army).unwrap_or_else(|| {
            self.fresh.push((army.clone(), WinCounts::default()));
            self.fresh.len() - 1
        });
        loop {
            let counts = &mut self.fresh[place].1;
            let score = counts.summary();
            if score.runs >= self.runs || (score.runs > 0 && !score.admits(bar - SHORTFALL)) {
                return Ok(score);
            }
            let more = score.runs.max(self.runs.div_ceil(FIRST_LOOK_PARTS)).min(self.runs - score.runs);
            *counts = counts.plus(search.measure(army, self.against, more, Purpose::Confirmation)?);
        }
    }

    /// The best army that meets a demand. If it falls short of `bar`, the search goes on from there once more.
    fn best_that(
        &self,
        search: &mut ArmySearch<'_, '_>,
        factions: &[usize],
        demand: Demand,
        bar: f64,
    ) -> Result<Option<BoughtArmy>, Error> {
        let mut parents = self.known.clone();
        parents.sort_by_key(|army| !factions.contains(&army.faction));
        let mut entrants =
            search.race(Race { against: self.against, factions, demand, parents: &parents, effort: EFFORT })?;
        if entrants.first().is_some_and(|best| best.counts.score() < bar) {
            parents = entrants.into_iter().map(|entrant| entrant.army).collect();
            entrants =
                search.race(Race { against: self.against, factions, demand, parents: &parents, effort: EFFORT })?;
        }
        Ok(entrants.into_iter().next().map(|best| best.army))
    }

    /// For each faction, its armies among the best, or the best that it can field if it has none there; and the score
    /// that those set as a bar.
    fn best_of_each_faction(&mut self, search: &mut ArmySearch<'_, '_>) -> Result<Vec<(Mix, f64)>, Error> {
        let mut all = Vec::new();
        for faction in 0..search.market.factions.len() {
            let own: Mix = self.best.iter().filter(|(army, _)| army.faction == faction).cloned().collect();
            if !own.is_empty() {
                all.push((own, self.bar));
                continue;
            }
            let best = self.best_that(search, &[faction], Demand::Any, self.bar)?;
            all.push(match self.judged(search, best, self.bar)? {
                Some((army, score)) => (vec![(army, 1.0)], score.low.min(self.bar)),
                None => (Mix::new(), EVEN),
            });
        }
        Ok(all)
    }

    /// A unit type's share of the best armies' money; and, if that counts as using it, the army that spends most on it.
    fn use_by_the_best(&self, search: &ArmySearch<'_, '_>, unit: usize) -> (f64, Option<BoughtArmy>) {
        let costs = search.purse.costs;
        let spent = |(army, share): &&(BoughtArmy, f64)| share * army.share(unit, costs);
        let share: f64 = self.best.iter().map(|fielded| spent(&fielded)).sum();
        let users = self.best.iter().filter(|(army, _)| army.has(unit));
        let is_used = share >= USED_SHARE || search.is_told_by_one(unit);
        let chief_user = users.max_by(|a, b| spent(a).total_cmp(&spent(b))).filter(|_| is_used);
        (share, chief_user.map(|(army, _)| army.clone()))
    }

    /// One of the best armies if they use the unit type, and else the best that is built round it.
    pub fn best_army_with(&self, search: &mut ArmySearch<'_, '_>, unit: usize) -> Result<Option<BoughtArmy>, Error> {
        match self.use_by_the_best(search, unit).1 {
            Some(army) => Ok(Some(army)),
            None => self.best_that(search, &search.market.factions_of(unit), Demand::BuiltRound(unit), self.bar),
        }
    }

    fn judged(
        &mut self,
        search: &mut ArmySearch<'_, '_>,
        army: Option<BoughtArmy>,
        bar: f64,
    ) -> Result<Option<Judged>, Error> {
        let Some(army) = army else { return Ok(None) };
        let score = self.score(search, &army, bar)?;
        Ok(Some((army, score)))
    }

    /// Makes an unwanted unit type viable, if an army that played fresh battles for another purpose has it and does not
    /// fall short.
    fn reconsider(&self, search: &ArmySearch<'_, '_>, finding: &mut Finding) {
        let costs = search.purse.costs;
        let unit = finding.unit;
        let has_it = |army: &BoughtArmy| {
            army.share(unit, costs) >= TELLING_SHARE || (army.has(unit) && search.is_told_by_one(unit))
        };
        let judged = self.fresh.iter().filter(|(army, _)| has_it(army)).map(|(army, counts)| (army, counts.summary()));
        let best = judged.max_by(|one, other| one.1.low.total_cmp(&other.1.low));
        if let Some((army, score)) = best.filter(|_| finding.status == Use::Unwanted) {
            finding.status = if falls_short(&score, self.bar) { Use::Unwanted } else { Use::Viable };
            finding.with = Some((army.clone(), score));
        }
    }

    /// Judges one unit type. `factions` come from [`Self::best_of_each_faction`].
    fn unit(
        &mut self,
        search: &mut ArmySearch<'_, '_>,
        unit: usize,
        factions: &[(Mix, f64)],
    ) -> Result<Finding, Error> {
        let (share, chief_user) = self.use_by_the_best(search, unit);
        let is_used = chief_user.is_some();
        let own_factions = search.market.factions_of(unit);
        let with = self.best_army_with(search, unit)?;
        let with = self.judged(search, with, self.bar)?;
        let weight = |has: &dyn Fn(&BoughtArmy) -> bool| -> f64 {
            let armies = own_factions.iter().flat_map(|&faction| &factions[faction].0);
            armies.filter(|(army, _)| has(army)).map(|(_, share)| share).sum()
        };
        let bar = own_factions.iter().map(|&faction| factions[faction].1).fold(0.0, f64::max);
        let mut without = None;
        if bar > LEAST_BAR && weight(&|army| army.has(unit)) >= NEARLY_ALL * weight(&|_| true) {
            let army = self.best_that(search, &own_factions, Demand::Without(unit), bar)?;
            without = self.judged(search, army, bar)?;
        }
        let status = match (&with, &without) {
            (None, _) => Use::Unavailable,
            (Some((_, score)), _) if !is_used && falls_short(score, self.bar) => Use::Unwanted,
            (_, Some((_, score))) if falls_short(score, bar) => Use::MustTake,
            _ if is_used => Use::Used,
            _ => Use::Viable,
        };
        Ok(Finding { unit, status, share, with, without })
    }
}
