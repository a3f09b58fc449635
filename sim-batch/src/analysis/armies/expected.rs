//! The scores that a scenario's `[expect]` asks of the whole game.

use sim_core::{Balance, Draft, Exact, Path};

use super::findings::Findings;
use super::judge::{HEARINGS, SURE};
use super::report::Reporter;
use super::{ArmiesRequest, Setup};
use crate::analysis::lab::Lab;
use crate::analysis::market::{Bouts, NamedArmy, ReplayCommand};
use crate::error::Error;

/// One expected score, on fresh battles.
#[derive(Clone, Debug)]
pub struct BalanceScore {
    /// Such as `expect.factions.elves.horde` or `expect.used.knight`.
    pub path: String,
    /// The band in which the score should lie.
    pub band: [Exact; 2],
    /// The score; 0 for a unit type that no army can have.
    pub score: f64,
    /// The ends of the score's interval.
    pub interval: (f64, f64),
    /// An army that the score rests on.
    pub army: Option<NamedArmy>,
}

/// Measures the scores that are `expected` of a game, with intervals of `z` standard errors. The search and the battles
/// are those of [`armies`](super::armies()).
pub fn expected_scores(
    lab: &mut Lab<'_>,
    draft: &Draft,
    expected: &Balance,
    z: f64,
    replay: ReplayCommand<'_>,
) -> Result<Vec<BalanceScore>, Error> {
    let budget = expected.budget.to_f64();
    let setup = Setup::new(lab, draft, &ArmiesRequest { budget, fields: &[], units: &[], against: None, replay })?;
    let (findings, _) =
        setup.search(&mut Bouts { lab, played: 0 }, &setup.version, (budget, 0), (z.max(SURE), HEARINGS.len()), "")?;
    Ok(Reporter { market: &setup.market, version: &setup.version, replay }.scores(&findings, expected, z))
}

impl Reporter<'_> {
    fn scores(self, findings: &Findings, expected: &Balance, z: f64) -> Vec<BalanceScore> {
        let mut scores = Vec::new();
        for band in &expected.factions {
            let pair = findings.pair(band.pair).expect("every pair has been played");
            let own = usize::from(band.pair[0] != pair.factions[0]);
            let [name, other] = band.pair.map(|faction| self.market.faction_name(faction));
            let score = pair.score_of(band.pair[0], z);
            scores.push(BalanceScore {
                path: Path::of(&["expect", "factions", name, other]).to_string(),
                band: band.band,
                score: score.score,
                interval: (score.low, score.high),
                army: Some(self.named(&pair.mixes[own][0].0, &pair.mixes[1 - own])),
            });
        }
        for &unit in &expected.used {
            let with = findings.units.iter().find(|finding| finding.unit == unit).and_then(|it| it.with.as_ref());
            scores.push(BalanceScore {
                path: Path::of(&["expect", "used", self.market.name(unit)]).to_string(),
                band: [expected.good_score, Exact::whole(1)],
                score: with.map_or(0.0, |judged| judged.counts.score()),
                interval: with.map_or((0.0, 0.0), |judged| judged.counts.interval_at(z)),
                army: with.map(|judged| self.judged(judged)),
            });
        }
        scores
    }
}
