//! Small changes to the costs at which the factions' best armies are even, and a good army can use every unit type.
//!
//! Costs are chosen by the forecast, and battles at those costs then correct it, round after round. A search that starts
//! from nothing has the last word. If it finds fault, its battles go to the forecast and the rounds go on.

mod levers;
mod obstacles;
mod planner;
mod result;

use sim_core::{Dice, Draft, Exact, Fact, Path, Problem, Purpose, Scenario, Setting};

use self::levers::{Choice, Kind, Lever, Levers};
use self::planner::Planner;
pub use self::result::{Balanced, BeforeAndAfter, Help, NewCost, NewValue, Obstacle};
use crate::analysis::armies::findings::Findings;
use crate::analysis::armies::judge::SURE;
use crate::analysis::armies::report::Reporter;
use crate::analysis::armies::study::{Round, Study, Version};
use crate::analysis::armies::{ArmiesRequest, Setup, USUAL_RUNS};
use crate::analysis::lab::Lab;
use crate::analysis::market::{
    Bouts, Demand, FieldDrafts, Fields, Purse, ReplayCommand, about_units, check_budgets, find_units, fraction,
};
use crate::error::Error;
use crate::stats::interval::{Estimate, Z};
use crate::stats::math::to_exact;
use crate::sweep::span::Tunable;

/// For each attempt, the most rounds that come before its fresh search.
const ATTEMPTS: [usize; 3] = [11, 4, 4];
/// An attempt ends sooner once this many rounds in a row have left the choice as it was.
const STEADY_ROUNDS: usize = 3;
/// At the usual runs, a round weighs up to this many batches of suggestions.
const BATCHES: f64 = 16.0;
/// In the first rounds a miss counts for only these shares of its weight. So battles are played at the smallest changes
/// that might do, before the forecast is trusted to rule them out.
const LENIENT_ROUNDS: [f64; 4] = [0.2, 0.2, 0.4, 0.7];
/// Every so many rounds, the planner also starts again from the best single change, since it took its first steps knowing little.
const RESTART_ROUNDS: usize = 3;
/// The hearings of a fresh search of the game as it is, and of a changed one. What is still in doubt after them is better
/// mended than measured.
const HEARINGS_BEFORE: usize = 2;
const HEARINGS_AFTER: usize = 1;
/// With fewer runs than these, one hearing tells too little, so a changed game has as many as the first.
const FEW_RUNS: f64 = 500.0;
/// Changes that leave the factions uneven are kept only if they bring them this much nearer.
const WORTH_CHANGING: f64 = 0.05;
/// There is a warning if making a cost whole moves it by more than this share.
const COARSE: f64 = 0.1;
/// With values to tune, each round also plays this many other versions of the game, each for this share of a round.
const OTHER_VERSIONS: (usize, f64) = (4, 0.2);
/// The first round plays this many times as many, over the whole of each range.
const FIRST_FACTOR: usize = 3;
/// In later rounds, those versions move each value by up to this share of its range, or else by a step.
const NEARBY: f64 = 0.25;
/// The stream of dice by which costs are suggested.
const PLANNING_STREAM: u64 = 1 << 34;

/// What [`balance`] is asked.
pub struct BalanceRequest<'a> {
    /// What each army costs. There is at least one budget, and the target is to hold at each.
    pub budgets: &'a [f64],
    /// The fields that are played; none to play on the scenario's own.
    pub fields: FieldDrafts<'a>,
    /// The unit types that take part; none for all.
    pub units: &'a [String],
    /// Every cost that is not kept becomes a multiple of this. With `None` that is 1, unless the game is even as it is.
    pub step: Option<f64>,
    /// The unit types that keep their costs.
    pub keep: &'a [String],
    /// The other values that may change.
    pub tune: &'a [Tunable],
    /// Makes the command that replays a battle, from its overrides, each `PATH=VALUE`.
    pub replay: ReplayCommand<'a>,
}

/// A choice, and what a fresh search at each budget made of it.
struct Tried {
    choice: Choice,
    version: Version,
    findings: Vec<Findings>,
    obstacles: Vec<Obstacle>,
    is_sure: bool,
}

struct Balancer<'a, 'b, 'l> {
    bouts: Bouts<'b, 'l>,
    draft: &'a Draft,
    request: &'a BalanceRequest<'a>,
    setup: &'a Setup,
    levers: &'a Levers,
    /// For each budget, all that has been learnt.
    studies: Vec<Study<'a>>,
    searches: u64,
    rounds: usize,
    dice: Dice,
}

impl Tried {
    /// How far the factions are from their target, and then the unit types. Less is better.
    fn shortfall(&self) -> [f64; 2] {
        [true, false]
            .map(|is_matchup| self.obstacles.iter().filter(|it| it.is_matchup() == is_matchup).map(Obstacle::gap).sum())
    }
}

/// Finds the smallest changes that meet the scenario's [target](Scenario::target), or says what stands in the way.
pub fn balance(lab: &mut Lab<'_>, draft: &Draft, request: &BalanceRequest<'_>) -> Result<Balanced, Error> {
    check_budgets(request.budgets)?;
    let BalanceRequest { fields, units, replay, .. } = *request;
    let budget = request.budgets.iter().copied().fold(0.0, f64::max);
    let setup = Setup::new(lab, draft, &ArmiesRequest { budget, fields, units, against: None, replay })?;
    let (levers, kept) = levers(&setup, request)?;
    let dice = Dice::new(lab.seed, Purpose::Design, PLANNING_STREAM);
    let bouts = Bouts { lab, played: 0 };
    let mut balancer = Balancer {
        bouts,
        draft,
        request,
        setup: &setup,
        levers: &levers,
        studies: Vec::new(),
        searches: 0,
        rounds: 0,
        dice,
    };

    let written: Choice = levers.all.iter().map(|lever| lever.written).collect();
    let start = levers.start();
    let mut before = balancer.try_afresh(written.clone(), HEARINGS_BEFORE, "as it is: ")?;
    let may_stay = request.step.is_none() || start == written;
    if before.obstacles.is_empty() && may_stay {
        // If the second search objects, a third decides.
        for is_last in [false, true] {
            let again = balancer.try_afresh(written.clone(), HEARINGS_BEFORE, "confirming: ")?;
            if again.obstacles.is_empty() {
                return Ok(balancer.report(&before, again, Vec::new()));
            } else if is_last {
                before = again;
            }
        }
    }
    if let Some(lever) =
        levers.all.iter().find(|it| request.step.is_none() && (it.start() / it.written - 1.0).abs() > COARSE)
    {
        let cause = format!("whole costs are too coarse for this game, in which {} is {}", lever.path, lever.written);
        balancer.bouts.lab.warn(about_units(cause).fix("give a smaller step, such as 0.1"));
    }
    let mut after = balancer.mend(start)?;
    let ([uneven_before, _], [uneven_after, _]) = (before.shortfall(), after.shortfall());
    let is_no_better =
        before.shortfall() < after.shortfall() || (uneven_after > 0.0 && uneven_after > uneven_before - WORTH_CHANGING);
    if may_stay && after.choice != written && is_no_better {
        after = balancer.try_afresh(written, balancer.hearings_after(), "confirming: ")?;
    }
    let helps = balancer.helps(&after, &kept);
    Ok(balancer.report(&before, after, helps))
}

/// What may be changed, and the costs that could be if they were not kept.
fn levers(
    Setup { market, version, .. }: &Setup,
    request: &BalanceRequest<'_>,
) -> Result<(Levers, Vec<Lever>), Problem> {
    let step = request.step.unwrap_or(1.0);
    let least_budget = request.budgets.iter().copied().fold(f64::INFINITY, f64::min);
    if !(step > 0.0 && step <= least_budget && to_exact(step).to_f64() == step) {
        let problem = Problem::about(
            Setting::Step,
            step,
            "a step is above 0 and within the budget, with at most six decimal places",
        );
        return Err(problem.fix("1 gives whole costs"));
    }
    let keep = find_units(&market.offers, request.keep)?;
    // A free unit type is held by its limit, and stays free.
    let priced = market.units().into_iter().filter(|&unit| version.costs[unit] > 0.0);
    let costs = priced.map(|unit| Lever::of_cost(market, unit, step, least_budget));
    let (kept, mut all): (Vec<_>, Vec<_>) =
        costs.partition(|lever| keep.iter().any(|&unit| lever.kind == Kind::Cost(unit)));
    for tunable in request.tune {
        let refuse = |cause: &str, fix: &str| Err(Problem::new(&tunable.span.name, cause).fix(fix));
        match tunable.path().keys()[..] {
            ["units", _, "cost"] => {
                return refuse("a cost is not tuned", "leave it out, since every cost that is not kept may change");
            }
            ["units", name, ..] if market.units().into_iter().all(|unit| market.name(unit) != name) => {
                return refuse("this unit type takes no part", "tune one that armies may buy");
            }
            ["sides" | "army" | "expect" | "factions", ..] | ["units", _, "limit"] => {
                return refuse(
                    "this is not a value that the battles between bought armies have",
                    "tune a unit type's stat, a constant, or one of `mechanics.values`",
                );
            }
            _ if all.iter().any(|lever| lever.path == *tunable.path()) => {
                return refuse("this is tuned twice", "give it once");
            }
            _ => all.push(Lever::of_tunable(tunable, market, version.fields.scenario())),
        }
    }
    if all.is_empty() {
        return Err(about_units("every cost is kept and nothing is tuned, so nothing can change".to_owned())
            .fix("keep fewer, or tune a stat"));
    }
    Ok((Levers::new(all, market), kept))
}

impl<'a> Balancer<'a, '_, '_> {
    fn version(&self, choice: &[f64]) -> Result<Version, Error> {
        let fields = Fields::new(self.draft, self.request.fields, None, &self.levers.overrides(choice)?)?;
        Ok(Version { costs: self.levers.costs(choice), tunings: self.levers.tunings(choice), fields })
    }

    fn hearings_after(&self) -> usize {
        if self.setup.runs < FEW_RUNS { HEARINGS_BEFORE } else { HEARINGS_AFTER }
    }

    fn strictness(&self) -> f64 {
        LENIENT_ROUNDS.get(self.rounds - 1).copied().unwrap_or(1.0)
    }

    fn planner(&self) -> Planner<'_> {
        let Setup { market, target, .. } = self.setup;
        Planner {
            levers: self.levers,
            market,
            target,
            studies: &self.studies,
            runner: self.bouts.lab.runner,
            strictness: self.strictness(),
        }
    }

    /// Searches from nothing at each budget, and only then adds those battles to what has been learnt.
    fn try_afresh(&mut self, choice: Choice, hearings: usize, stage: &str) -> Result<Tried, Error> {
        let Setup { market, target, .. } = self.setup;
        self.publish(&choice);
        let version = self.version(&choice)?;
        let (mut all, mut obstacles, mut is_sure) = (Vec::new(), Vec::new(), true);
        for (index, &budget) in self.request.budgets.iter().enumerate() {
            let (findings, mut study) =
                self.setup.search(&mut self.bouts, &version, (budget, self.searches), (SURE, hearings), stage)?;
            self.searches += 1;
            obstacles.extend(obstacles::obstacles(&findings, target, market, Purse { costs: &version.costs, budget }));
            is_sure &= findings.surely_meet(target, Z);
            for pair in &findings.pairs {
                let [name, other] = pair.factions.map(|faction| market.faction_name(faction));
                self.bouts
                    .lab
                    .note_trial(&format!("search {}, at {budget}: {name} against {other}", self.searches), pair.counts);
            }
            all.push(findings);
            study.outlook.demands.retain(|quest| matches!(quest.demand, Demand::BuiltOn(_)));
            match self.studies.get_mut(index) {
                Some(known) => known.absorb(study),
                None => self.studies.push(study),
            }
        }
        obstacles.sort_by(|a, b| b.is_matchup().cmp(&a.is_matchup()).then(b.gap().total_cmp(&a.gap())));
        Ok(Tried { choice, version, findings: all, is_sure: is_sure && obstacles.is_empty(), obstacles })
    }

    /// Makes attempts from `choice` until a fresh search is sure of one, and returns the best.
    fn mend(&mut self, mut choice: Choice) -> Result<Tried, Error> {
        let mut best: Option<Tried> = None;
        for most_rounds in ATTEMPTS {
            let mut steady = 0;
            for _ in 0..most_rounds {
                let next = self.round(&choice)?;
                steady = if std::mem::replace(&mut choice, next) == choice && self.rounds > LENIENT_ROUNDS.len() {
                    steady + 1
                } else {
                    0
                };
                if steady == STEADY_ROUNDS {
                    break;
                }
            }
            if best.as_ref().is_some_and(|best| best.choice == choice && best.obstacles.is_empty()) {
                break;
            }
            let is_repeated = best.as_ref().is_some_and(|best| best.choice == choice);
            let tried = self.try_afresh(choice.clone(), self.hearings_after(), "confirming: ")?;
            // Of two that are as good, the later has learnt more. A second look at one choice replaces the first.
            best = best.filter(|best| !is_repeated && best.shortfall() < tried.shortfall()).or(Some(tried));
            if is_repeated || best.as_ref().is_some_and(|best| best.is_sure) {
                break;
            }
        }
        Ok(best.expect("there is a first attempt"))
    }

    /// Plays the armies that matter at `choice`, learns from them, and returns a better choice if there seems to be one.
    fn round(&mut self, choice: &[f64]) -> Result<Choice, Error> {
        self.rounds += 1;
        self.bouts.lab.note_stage(format!("trying changes, round {}", self.rounds));
        self.publish(choice);
        let version = self.version(choice)?;
        let mut others = Vec::new();
        if !version.tunings.is_empty() {
            for _ in 0..OTHER_VERSIONS.0 * if self.rounds == 1 { FIRST_FACTOR } else { 1 } {
                let retuned = self.retuned(choice);
                // The rules may refuse some values together.
                others.extend(self.version(&retuned));
            }
        }
        // The first round of all follows a whole search at these costs.
        let own = (self.rounds > 1).then_some((&version, 1.0));
        for study in &mut self.studies {
            for (version, share) in others.iter().map(|other| (other, OTHER_VERSIONS.1)).chain(own) {
                study.solve(version);
                study.play_round(&mut self.bouts, version, Round::Moving, share)?;
            }
            study.learn(&self.bouts, &version);
        }
        let batches = (BATCHES * (self.setup.runs / USUAL_RUNS).sqrt()).ceil().min(2.0 * BATCHES) as usize;
        let mut dice = self.dice.clone();
        let mut found = self.planner().improve(choice, batches, &mut dice);
        if (self.rounds - 1).is_multiple_of(RESTART_ROUNDS) {
            let afresh = self.planner().improve(&self.planner().best_single_change(&mut dice), batches, &mut dice);
            found = if afresh.loss < found.loss { afresh } else { found };
        }
        self.dice = dice;
        if self.draft.arena(None, &self.levers.overrides(&found.choice)?).is_err() {
            return Ok(choice.to_vec());
        }
        self.studies.iter_mut().zip(found.outlooks).for_each(|(study, outlook)| study.outlook = outlook);
        Ok(found.choice)
    }

    /// `choice` with other tuned values, drawn by lot.
    fn retuned(&mut self, choice: &[f64]) -> Choice {
        let retune = |(lever, value): (&Lever, f64)| {
            let lot = fraction(&mut self.dice);
            let reach = NEARBY.max(1.5 * (lever.place(value + lever.step) - lever.place(value)));
            match lever.kind {
                Kind::Cost(_) => value,
                Kind::Tuned(_) if self.rounds == 1 => lever.at(lot),
                Kind::Tuned(_) => lever.at(lever.place(value) + reach * (2.0 * lot - 1.0)),
            }
        };
        self.levers.each(choice).map(retune).collect()
    }

    /// Tells the lab which values are being tried, for an interrupt to show.
    fn publish(&self, choice: &[f64]) {
        let values = self.levers.each(choice).filter(|&(lever, value)| !lever.is_unwritten || value != lever.written);
        let values = values
            .map(|(lever, value)| (lever.path.to_string(), Estimate { estimate: value, low: value, high: value }));
        self.bouts.lab.note_so_far("the value being tried", values);
    }

    fn helps(&mut self, after: &Tried, kept: &[Lever]) -> Vec<Help> {
        let Some(worst) = after.obstacles.first() else { return Vec::new() };
        let Some(unit) = worst.unit() else { return vec![Help::MoreRuns] };
        self.bouts.lab.note_stage("looking for what would help");
        self.studies.iter_mut().for_each(|study| study.learn(&self.bouts, &after.version));
        let mainstay = self.setup.market.offers.iter().position(|offer| worst.is_matchup() && offer.name == unit);
        let helps = obstacles::helps(self.planner(), &after.choice, kept, mainstay, &mut self.dice.clone());
        let tune = || range_to_tune(after.version.fields.scenario(), unit, self.levers);
        if helps.is_empty() { vec![Help::Stat { unit: unit.to_owned(), tune: tune() }] } else { helps }
    }

    fn report(&self, before: &Tried, after: Tried, helps: Vec<Help>) -> Balanced {
        let (market, levers) = (&self.setup.market, self.levers);
        let set: Vec<_> = levers.changes(&after.choice).map(|(path, value)| format!("{path}={value}")).collect();
        let replay = |armies: &[String]| (self.request.replay)(&[&set, armies].concat());
        let mut by_budget = self.request.budgets.iter().enumerate().map(|(index, &budget)| {
            let armies = |tried: &Tried, replay| {
                Reporter { market, version: &tried.version, replay }.armies(&tried.findings[index], budget, None)
            };
            BeforeAndAfter { before: armies(before, self.request.replay), after: armies(&after, &replay) }
        });
        let costs = |unit: usize| NewCost { cost: before.version.costs[unit], new_cost: after.version.costs[unit] };
        let tuned = levers.each(&after.choice).filter(|(lever, _)| matches!(lever.kind, Kind::Tuned(_)));
        let tuned = tuned.map(|(lever, value)| {
            let [value, new_value] =
                [lever.written, value].map(|it| (!lever.is_unwritten || it != lever.written).then_some(it));
            (lever.path.to_string(), NewValue { value, new_value })
        });
        Balanced {
            balanced: after.obstacles.is_empty(),
            sure: after.is_sure,
            budgets: self.request.budgets.to_vec(),
            step: self.request.step.unwrap_or(1.0),
            units: market.units().into_iter().map(|unit| (market.name(unit).to_owned(), costs(unit))).collect(),
            tuned: tuned.collect(),
            first: by_budget.next().expect("there is a budget"),
            other_budgets: by_budget.collect(),
            set: set.clone(),
            obstacles: after.obstacles.clone(),
            helps,
        }
    }
}

/// The first stat that is written for `unit` and is not tuned yet, from half of its value to twice it.
fn range_to_tune(scenario: &Scenario, unit: &str, levers: &Levers) -> Option<String> {
    let written = scenario.written_units();
    scenario.stats().into_iter().filter(|key| !["cost", "speed", "range"].contains(key)).find_map(|key| {
        let path = Path::of(&["units", unit, key]);
        let Fact::Number(value) = written[unit].get(key)?.cell else { return None };
        let [least, most] = [0.5, 2.0].map(|factor| Exact::whole((factor * value.to_f64()).ceil() as i64));
        (least < most && levers.all.iter().all(|lever| lever.path != path)).then(|| format!("{path}={least}..{most}"))
    })
}
