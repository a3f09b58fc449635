//! Which armies are best, which unit types do they use, and are the factions even?
//!
//! The search nominates armies, and every score that is reported comes from fresh battles. Each army is drawn up and
//! ordered by its rule set's defaults, so nothing here knows a rule set.

mod expected;
pub(super) mod findings;
pub(super) mod judge;
pub(super) mod outlook;
pub(super) mod report;
mod result;
pub(super) mod study;
mod uses;

use sim_core::{Balance, Draft, FactionBand};

pub use self::expected::{BalanceScore, expected_scores};
use self::findings::Findings;
use self::judge::{HEARINGS, Judge, SURE};
use self::report::Reporter;
pub use self::result::{Armies, FieldedArmy, UnitUse, Use};
use self::study::{Study, Version};
use crate::analysis::lab::{Lab, find_side};
use crate::analysis::market::{
    BoughtArmy, Bouts, Demand, FieldDrafts, Fields, Market, Purse, ReplayCommand, Shop, check_budget, no_room,
};
use crate::error::Error;
use crate::stats::score::EVEN;

/// A search that is given this many runs makes its usual effort.
pub(super) const USUAL_RUNS: f64 = 1000.0;
/// The search's effort grows with the runs up to these. Further runs go only to the best reply.
const MOST_RUNS: f64 = 100_000.0;

/// What [`armies`] is asked.
pub struct ArmiesRequest<'a> {
    /// What each army may cost.
    pub budget: f64,
    /// The fields that are played; none to play on the scenario's own.
    pub fields: FieldDrafts<'a>,
    /// The unit types that may be bought; none for all.
    pub units: &'a [String],
    /// A side of the scenario to answer, in place of every other army.
    pub against: Option<&'a str>,
    /// Makes the command that replays a battle, from its overrides, each `PATH=VALUE`.
    pub replay: ReplayCommand<'a>,
}

/// A game as it was written.
pub(super) struct Setup {
    pub market: Market,
    pub version: Version,
    /// What is asked of the game, with its factions numbered as the market's are.
    pub target: Balance,
    /// The effort of a search.
    pub runs: f64,
}

impl Setup {
    pub fn new(lab: &mut Lab<'_>, draft: &Draft, request: &ArmiesRequest<'_>) -> Result<Self, Error> {
        check_budget(request.budget)?;
        let kept = match request.against {
            Some(side) => Some(find_side(&draft.compile()?, side)?),
            None => None,
        };
        let fields = Fields::new(draft, request.fields, kept, &[])?;
        let scenario = fields.scenario();
        let mut market = Market::new(lab, scenario, request.units)?;
        market.check_free(&market.units())?;
        let costs = market.written_costs();
        market.measure_room(&fields, Purse { costs: &costs, budget: request.budget });

        let mut target = scenario.target().clone();
        let place = |faction: usize| {
            market.factions.iter().position(|own| own.name.as_ref() == Some(&scenario.factions()[faction].name))
        };
        let renumbered =
            |band: &FactionBand| Some(FactionBand { pair: [place(band.pair[0])?, place(band.pair[1])?], ..*band });
        target.factions = target.factions.iter().filter_map(renumbered).collect();
        target.used.retain(|unit| market.units().contains(unit));
        if scenario.balance().is_some_and(|written| written.used.is_empty()) {
            // No good army can be expected of a faction that is meant to lose.
            let is_weak = |faction: usize, FactionBand { pair, band }: &FactionBand| {
                (pair[0] == faction && band[1].to_f64() < EVEN) || (pair[1] == faction && band[0].to_f64() > EVEN)
            };
            let can_win = |faction: &usize| !target.factions.iter().any(|band| is_weak(*faction, band));
            target.used.retain(|&unit| market.factions_of(unit).iter().any(can_win));
        }
        let runs = (lab.effort.runs as f64).min(if lab.effort.precision.is_some() { USUAL_RUNS } else { MOST_RUNS });
        Ok(Self { market, version: Version { costs, tunings: Vec::new(), fields }, target, runs })
    }

    /// Searches one `version` of the game at one budget from nothing, and judges what is found. No two searches have the
    /// same number. `stage` begins what the progress line says.
    pub fn search(
        &self,
        bouts: &mut Bouts<'_, '_>,
        version: &Version,
        (budget, number): (f64, u64),
        (certainty, hearings): (f64, usize),
        stage: &str,
    ) -> Result<(Findings, Study<'_>), Error> {
        let mut study = Study::new(&self.market, version, (budget, self.runs), (bouts.lab.seed, number))?;
        study.search(bouts, version, stage)?;
        let findings =
            Judge { study: &mut study, bouts, version, target: &self.target, certainty, hearings }.findings(stage)?;
        let purse = Purse { costs: &version.costs, budget };
        let is_cramped =
            |(army, _): &(BoughtArmy, f64)| Shop::new(&self.market, purse, army.faction, Demand::Any).is_cramped(army);
        let has_cramped =
            findings.pairs.iter().flat_map(|pair| &pair.mixes).chain([&findings.best]).flatten().any(is_cramped);
        if study.lacked_room || has_cramped {
            let cause = "the field has no room for some of the armies that this buys, and they were passed over";
            bouts.lab.warn(no_room(budget, cause));
        }
        Ok((findings, study))
    }
}

/// Searches the legal armies for a budget, until no reply that can be found does much better than even.
pub fn armies(lab: &mut Lab<'_>, draft: &Draft, request: &ArmiesRequest<'_>) -> Result<Armies, Error> {
    let setup = Setup::new(lab, draft, request)?;
    let (findings, _) =
        setup.search(&mut Bouts { lab, played: 0 }, &setup.version, (request.budget, 0), (SURE, HEARINGS.len()), "")?;
    let reporter = Reporter { market: &setup.market, version: &setup.version, replay: request.replay };
    Ok(reporter.armies(&findings, request.budget, request.against))
}
