//! Which armies are best, which unit types do they use, and are the factions even?
//!
//! The search nominates armies, and every score that is reported comes from fresh battles. Each army is drawn up and
//! ordered by its rule set's defaults, so nothing here knows a rule set.

mod balance;
mod candidates;
mod pool;
mod race;
mod report;
mod result;
mod rounds;
mod uses;

use sim_core::{Arena, Dice, Draft, Problem, Purpose, Setting, SideIndex};

pub use self::balance::{BalanceScore, balance};
pub(super) use self::pool::Pool;
pub(super) use self::race::{ArmySearch, Mix};
pub use self::result::{Armies, FieldedArmy, UnitUse, Use};
pub(super) use self::rounds::Publishing;
use self::rounds::{Equilibrium, FactionMixes};
use self::uses::UnitFindings;
use crate::analysis::lab::{Lab, find_side};
use crate::analysis::market::{BoughtArmy, Bouts, Market, Purse, ReplayCommand, check_budget, no_room};
use crate::error::Error;
use crate::stats::math::all_pairs;
use crate::stats::score::EVEN;

/// A search that is given this many runs makes its usual effort, which is 1.
pub(super) const USUAL_RUNS: f64 = 1000.0;
/// The search's effort grows with the runs up to this. Further runs go only to the fresh battles.
const MOST_EFFORT: f64 = 100.0;
/// At the usual effort, the main search starts no new round after this many battles.
const MOST_BATTLES: f64 = 80_000.0;
/// The search is taken up again if judging the unit types turns up a reply that clearly scores more than this.
const REOPENS: f64 = 0.52;
/// The search starts from this many random armies of each faction.
const SEEDS: usize = 3;
/// This many random armies of a faction are drawn, to find starting armies for which the field has room.
const TRIES_FOR_SEEDS: usize = 24;
/// The stream of dice by which the search makes its own choices.
const SEARCH_STREAM: u64 = 1 << 32;

/// What [`armies`] is asked.
pub struct ArmiesRequest<'a> {
    /// What each army may cost.
    pub budget: f64,
    /// The unit types that may be bought; none for all.
    pub units: &'a [String],
    /// A side of the scenario to answer, in place of every other army.
    pub against: Option<&'a str>,
    /// Makes the command that replays a battle, from its overrides, each `PATH=VALUE`.
    pub replay: ReplayCommand<'a>,
}

/// What a search needs that does not change while it runs.
struct Setup {
    arena: Arena,
    /// The side that stays as it was written, if the armies are to answer one.
    kept: Option<SideIndex>,
    market: Market,
    costs: Vec<f64>,
    budget: f64,
}

impl Setup {
    fn new(
        lab: &mut Lab<'_>,
        draft: &Draft,
        budget: f64,
        units: &[String],
        against: Option<&str>,
    ) -> Result<Self, Error> {
        check_budget(budget)?;
        let kept = match against {
            Some(side) => Some(find_side(&draft.compile()?, side)?),
            None => None,
        };
        let arena = draft.arena(kept, &[])?;
        let market = Market::new(lab, arena.scenario(), units)?;
        market.check_free(&market.units())?;
        let costs = market.written_costs();
        Ok(Self { arena, kept, market, costs, budget })
    }

    fn search<'a, 'l>(&'a self, lab: &'a mut Lab<'l>) -> ArmySearch<'a, 'l> {
        let effort = lab.effort;
        let runs = if effort.precision.is_some() { (effort.runs as f64).min(USUAL_RUNS) } else { effort.runs as f64 };
        let purse = Purse { costs: &self.costs, budget: self.budget };
        ArmySearch {
            kept: self.kept,
            ..ArmySearch::new(Bouts { lab, played: 0 }, &self.arena, &self.market, purse, runs / USUAL_RUNS)
        }
    }
}

impl<'a, 'l> ArmySearch<'a, 'l> {
    pub(in crate::analysis) fn new(
        bouts: Bouts<'a, 'l>,
        arena: &'a Arena,
        market: &'a Market,
        purse: Purse<'a>,
        effort: f64,
    ) -> Self {
        let dice = Dice::new(bouts.lab.seed, Purpose::Design, SEARCH_STREAM);
        Self { bouts, arena, kept: None, market, purse, dice, effort: effort.min(MOST_EFFORT), lacked_room: false }
    }

    /// A few legal armies of each faction.
    pub(in crate::analysis) fn seeds(&mut self) -> Result<Vec<Vec<BoughtArmy>>, Problem> {
        let mut seeds = Vec::new();
        for (faction, list) in self.market.factions.iter().enumerate() {
            self.lacked_room = false;
            let mut armies = self.random_armies(&[faction], TRIES_FOR_SEEDS);
            armies.truncate(SEEDS);
            if armies.is_empty() {
                let whose = list.name.as_ref().map_or(String::new(), |name| format!(" of `{name}`"));
                if self.lacked_room {
                    return Err(no_room(
                        self.purse.budget,
                        format!("the field has no room for the armies{whose} that this buys"),
                    ));
                }
                let cause = format!("this buys no legal army{whose} that can fight");
                return Err(Problem::about(Setting::Budget, self.purse.budget, cause)
                    .fix("raise the budget, or loosen the limits"));
            }
            seeds.push(armies);
        }
        Ok(seeds)
    }

    /// The best mixes of each of these `pairs` of factions, and the armies of all factions that a search can start from.
    fn factions(
        &mut self,
        pool: &mut Pool,
        pairs: &[[usize; 2]],
    ) -> Result<(Vec<FactionMixes>, Vec<BoughtArmy>), Error> {
        let mut known = self.seeds()?;
        let mixes = pairs.iter().map(|&pair| self.faction_mixes(pool, pair, &mut known)).collect::<Result<_, _>>()?;
        Ok((mixes, known.concat()))
    }

    /// The best armies of all, and what they make of each unit type.
    fn best_armies(
        &mut self,
        pool: &mut Pool,
        mut seeds: Vec<BoughtArmy>,
    ) -> Result<(Equilibrium, UnitFindings), Error> {
        let last_battle = self.bouts.played + (MOST_BATTLES * self.effort) as u64;
        let mut earlier_rounds = 0;
        loop {
            let mut best = self.equilibrium(pool, seeds, last_battle, Publishing::EachRound)?;
            best.rounds += earlier_rounds;
            let judgement = self.judge_units(&best, &best.mix)?;
            let is_beaten = judgement.replies.iter().any(|(_, score)| score.low > REOPENS);
            if !is_beaten || self.bouts.played >= last_battle {
                return Ok((best, judgement));
            }
            let better = judgement.replies.into_iter().filter(|(_, score)| score.score > EVEN);
            seeds = best.others.into_iter().chain(better.map(|(army, _)| army)).collect();
            earlier_rounds = best.rounds;
        }
    }
}

/// Searches the legal armies for a budget, until no reply that can be found does much better than even.
pub fn armies(lab: &mut Lab<'_>, draft: &Draft, request: &ArmiesRequest<'_>) -> Result<Armies, Error> {
    let setup = Setup::new(lab, draft, request.budget, request.units, request.against)?;
    let mut search = setup.search(lab);
    let found = if let Some(side) = request.against {
        let seeds = search.seeds()?;
        let answers = search.answers(seeds)?;
        let judgement = search.judge_units(&answers, &Mix::new())?;
        search.report_answers(side, &answers, judgement, request.replay)?
    } else {
        let mut pool = Pool::default();
        let (factions, seeds) = search.factions(&mut pool, &all_pairs(setup.market.factions.len()))?;
        let (best, judgement) = search.best_armies(&mut pool, seeds)?;
        search.report(&best, judgement, &factions, request.replay)?
    };
    if search.lacked_room {
        let cause = "the field has no room for some of the armies that this buys, and they were passed over";
        lab.warn(no_room(request.budget, cause));
    }
    Ok(found)
}
