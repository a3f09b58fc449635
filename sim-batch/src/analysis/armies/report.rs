//! What a search found, with the names that a user knows.

use indexmap::IndexMap;

use super::findings::{Findings, Judged, UnitFinding};
use super::result::{Armies, FieldedArmy, UnitUse};
use super::study::Version;
use crate::analysis::market::{BoughtArmy, Market, Mix, NamedArmy, ReplayCommand};
use crate::stats::interval::Z;
use crate::stats::score::{EVEN, Score};

/// A faction's score against itself, which is even by symmetry and takes no battles.
const MIRROR: Score = Score { score: EVEN, low: EVEN, high: EVEN, draws: 0.0, runs: 0 };

#[derive(Clone, Copy)]
pub(in crate::analysis) struct Reporter<'a> {
    pub market: &'a Market,
    pub version: &'a Version,
    pub replay: ReplayCommand<'a>,
}

impl Reporter<'_> {
    /// `against` is the side that was kept, if one was.
    pub fn armies(self, findings: &Findings, budget: f64, against: Option<&str>) -> Armies {
        let best = &findings.best;
        let reply = if against.is_some() { &findings.reply } else { findings.best_reply() };
        let answer = |(judged, share): (&Judged, f64)| FieldedArmy {
            army: self.judged(judged),
            share,
            score: Some(judged.counts.summary()),
        };
        let answers = [(reply, 1.0)].into_iter().chain(findings.other_answers.iter().map(|other| (other, 0.0)));
        let unit = |finding: &UnitFinding| (self.market.name(finding.unit).to_owned(), self.unit_use(finding));
        let mut result = Armies {
            budget,
            against: against.map(str::to_owned),
            armies: if against.is_some() { answers.map(answer).collect() } else { self.fielded(best, best) },
            units: findings.units.iter().map(unit).collect(),
            factions: IndexMap::new(),
            faction_armies: IndexMap::new(),
            best_reply: reply.counts.summary(),
            reply: self.judged(reply),
            rounds: findings.rounds,
            undecided: findings.undecided,
        };
        let names: Vec<_> = self.market.factions.iter().filter_map(|faction| faction.name.clone()).collect();
        for name in names.iter().filter(|_| !findings.pairs.is_empty()) {
            result.factions.insert(name.clone(), names.iter().map(|other| (other.clone(), MIRROR)).collect());
        }
        for (pair, own) in findings.pairs.iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
            let [name, other] = [own, 1 - own].map(|side| &names[pair.factions[side]]);
            result.factions[name][other] = pair.score_of(pair.factions[own], Z);
            let armies = self.fielded(&pair.mixes[own], &pair.mixes[1 - own]);
            result.faction_armies.entry(name.clone()).or_default().insert(other.clone(), armies);
        }
        result
    }

    fn unit_use(self, finding: &UnitFinding) -> UnitUse {
        let name = |faction: usize| self.market.factions[faction].name.clone();
        UnitUse {
            cost: self.version.costs[finding.unit],
            factions: self.market.factions_of(finding.unit).into_iter().filter_map(name).collect(),
            status: finding.status,
            share: finding.share,
            best: finding.with.as_ref().map(|judged| judged.counts.summary()),
            best_army: finding.with.as_ref().map(|judged| self.judged(judged)),
            best_against: finding.opponent.and_then(name),
            without: finding.without.as_ref().map(|judged| judged.counts.summary()),
            army_without: finding.without.as_ref().map(|judged| self.judged(judged)),
        }
    }

    pub fn judged(self, judged: &Judged) -> NamedArmy {
        self.named(&judged.army, &judged.against)
    }

    /// An army as a result names it. Its command replays it against the likeliest other army of `against`.
    pub fn named(self, army: &BoughtArmy, against: &Mix) -> NamedArmy {
        let (enemy, _) = against.iter().find(|(other, _)| other != army).unwrap_or(&against[0]);
        let fields = &self.version.fields;
        self.market.named(fields.bout(fields.all[0].as_written(), [army, enemy], 0), &self.version.costs, self.replay)
    }

    pub fn fielded(self, mix: &Mix, against: &Mix) -> Vec<FieldedArmy> {
        let one = |(army, share): &(BoughtArmy, f64)| FieldedArmy {
            army: self.named(army, against),
            share: *share,
            score: None,
        };
        mix.iter().map(one).collect()
    }
}
