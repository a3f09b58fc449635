//! The search for costs, by the forecast alone. No battle is played here.
//!
//! To first order, a change of cost moves a score by the share of the money that each player spends on that unit type.
//! That suggests choices. Each is then weighed by finding the best armies anew, since the players will buy other things.

use sim_core::{Balance, Dice};

use super::levers::{Choice, Kind, Levers};
use crate::analysis::armies::outlook::{Buyer, Outlook};
use crate::analysis::armies::study::Study;
use crate::analysis::forecast::Tuning;
use crate::analysis::market::{Demand, Market, Mix, fraction, pick, share_in_mix};
use crate::job::runner::Runner;
use crate::stats::math::{dot, log_odds};
use crate::stats::score::EVEN;

/// A faction's score is aimed this far inside its band, or at the middle, so that another search will find it inside too.
const FACTION_ROOM: f64 = 0.085;
/// A unit type's best army is aimed this far above the least score of a good one, and at least [`UNDER_EVEN`] below one half.
const UNIT_ROOM: f64 = 0.05;
const UNDER_EVEN: f64 = 0.02;
/// Another search should field a unit type too, if it has this share of the best armies' money.
const SURELY_FIELDED: f64 = 0.08;
/// The forecast expects a target to be met if every score is this far inside it.
const EXPECTED_ROOM: f64 = 0.02;
/// A miss of the aim weighs this times its square in log-odds, against the changes. Five points are then about as bad as
/// moving one cost by a fifth.
const MISS_WEIGHT: f64 = 10.0;
/// Beyond these log-odds a miss grows only in proportion, so that one hopeless matter does not rule all others.
const GRAVE_MISS: f64 = 1.0;
const SUGGESTIONS: usize = 16;
/// The search ends after this many batches of suggestions in a row bring no gain.
const PATIENCE: usize = 4;
/// A suggestion must gain this much to be taken.
const LEAST_GAIN: f64 = 0.01;
/// A suggestion moves no lever further than one of these, on its own scale, or else by one step.
const REACHES: [f64; 5] = [0.04, 0.1, 0.1, 0.25, 0.6];
/// The shares of that reach that are tried.
const STRIDES: [f64; 3] = [0.1, 0.35, 1.0];
const SWEEPS: usize = 5;
/// A single change is sought among this many levers, on which the misses pull hardest, at these distances.
const SINGLE_LEVERS: usize = 5;
const SINGLE_STRIDES: [f64; 7] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0];
/// The effect of a lever is taken over this distance each way.
const NUDGE: f64 = 0.1;

/// A score that the target bounds.
struct Condition {
    log_odds: f64,
    /// The log-odds between which it is aimed.
    aim: [f64; 2],
    /// Whether the target itself should be met.
    is_met: bool,
    /// How the log-odds change with the place of each lever, if the armies keep their makeup.
    slopes: Vec<f64>,
}

/// A choice, and what the forecast makes of it.
pub(super) struct Prospect {
    pub choice: Choice,
    /// One for each budget.
    pub outlooks: Vec<Outlook>,
    conditions: Vec<Condition>,
    /// The changes and the misses, weighed together.
    pub loss: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Planner<'a> {
    pub levers: &'a Levers,
    pub market: &'a Market,
    pub target: &'a Balance,
    /// One for each budget.
    pub studies: &'a [Study<'a>],
    pub runner: &'a Runner,
    /// The share of [`MISS_WEIGHT`] that a miss has.
    pub strictness: f64,
}

impl Condition {
    fn miss(&self, log_odds: f64) -> f64 {
        let miss = (self.aim[0] - log_odds).max(log_odds - self.aim[1]).max(0.0);
        MISS_WEIGHT * if miss < GRAVE_MISS { miss * miss } else { GRAVE_MISS * (2.0 * miss - GRAVE_MISS) }
    }
}

impl Prospect {
    pub fn meets_target(&self) -> bool {
        self.conditions.iter().all(|condition| condition.is_met)
    }
}

impl Planner<'_> {
    /// The best choice that so many `batches` of suggestions find, from `choice`.
    pub fn improve(self, choice: &[f64], batches: usize, dice: &mut Dice) -> Prospect {
        let outlooks: Vec<_> = self.studies.iter().map(|study| study.outlook.clone()).collect();
        let mut best = self.weigh(choice.to_vec(), &outlooks, dice);
        let mut failures = 0;
        for _ in 0..batches {
            // The best so far is weighed again, since it may owe its place to an army that was overlooked.
            let mut choices = vec![best.choice.clone()];
            for _ in 0..SUGGESTIONS * SWEEPS {
                let choice = self.suggest(&best, dice);
                if !choices.contains(&choice) {
                    choices.push(choice);
                }
                if choices.len() == SUGGESTIONS {
                    break;
                }
            }
            let mut prospects =
                self.runner.map(choices.len(), |at| self.weigh(choices[at].clone(), &best.outlooks, &mut dice.clone()));
            best = prospects.remove(0);
            let better = prospects.into_iter().filter(|other| other.loss < best.loss - LEAST_GAIN);
            match better.min_by(|a, b| a.loss.total_cmp(&b.loss)) {
                Some(better) => (best, failures) = (better, 0),
                None => failures += 1,
            }
            if failures == PATIENCE {
                break;
            }
        }
        best
    }

    /// The best choice that changes just one lever. Small steps with many would pass it by, since players turn to other
    /// troops as one grows dearer, so that it takes a long stride to mend what one wrong cost has done.
    pub fn best_single_change(self, dice: &mut Dice) -> Choice {
        let outlooks: Vec<_> = self.studies.iter().map(|study| study.outlook.clone()).collect();
        let start = self.weigh(self.levers.start(), &outlooks, dice);
        let pull = |at: usize| {
            let misses =
                |by: f64| start.conditions.iter().map(|it| it.miss(it.log_odds + by * it.slopes[at])).sum::<f64>();
            misses(-NUDGE) - misses(NUDGE)
        };
        let mut pulls: Vec<_> = (0..start.choice.len()).map(|at| (at, pull(at))).collect();
        pulls.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let mut choices = vec![start.choice.clone()];
        for (at, pull) in pulls.into_iter().take(SINGLE_LEVERS) {
            let lever = &self.levers.all[at];
            for stride in SINGLE_STRIDES {
                let mut choice = start.choice.clone();
                choice[at] = lever.at(lever.place(choice[at]) + stride.copysign(pull));
                choices.push(choice);
            }
        }
        choices.dedup();
        let prospects =
            self.runner.map(choices.len(), |at| self.weigh(choices[at].clone(), &start.outlooks, &mut dice.clone()));
        prospects.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss)).expect("the start is among them").choice
    }

    /// Finds the best armies at `choice`, starting from those of some other `outlooks`.
    fn weigh(self, choice: Choice, outlooks: &[Outlook], dice: &mut Dice) -> Prospect {
        let (costs, tunings) = (self.levers.costs(&choice), self.levers.tunings(&choice));
        let mut outlooks = outlooks.to_vec();
        let mut conditions = Vec::new();
        for (study, outlook) in self.studies.iter().zip(&mut outlooks) {
            let buyer = Buyer { market: self.market, ..study.buyer(&costs, &tunings) };
            outlook.solve(buyer, dice);
            conditions.extend(self.conditions(buyer, outlook));
        }
        let misses: f64 = conditions.iter().map(|condition| condition.miss(condition.log_odds)).sum();
        // Where a faction has no legal army, there is no game.
        let is_playable = outlooks.iter().flat_map(|it| &it.open.camps[0].quests).all(|quest| !quest.armies.is_empty());
        let loss = if is_playable { self.strictness * misses + self.levers.change(&choice) } else { f64::INFINITY };
        Prospect { choice, outlooks, conditions, loss }
    }

    fn conditions(self, buyer: Buyer<'_>, outlook: &Outlook) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for band in &self.target.factions {
            let camps =
                outlook.pairs.iter().flat_map(|contest| [0, 1].map(|own| [&contest.camps[own], contest.enemy_of(own)]));
            let mut camps = camps.filter(|camps| camps.map(|camp| camp.quests[0].faction) == band.pair);
            let mixes = camps.next().expect("every pair has a contest").map(|camp| &camp.mix);
            let [least, most] = band.band.map(|end| end.to_f64());
            let room = FACTION_ROOM.min((most - least) / 2.0);
            let aim = [if least > 0.0 { least + room } else { 0.0 }, if most < 1.0 { most - room } else { 1.0 }];
            conditions.push(self.condition(buyer, mixes, [least, most], aim));
        }
        let good = self.target.good_score.to_f64();
        for &unit in &self.target.used {
            let built =
                Mix::from_iter(outlook.best_that(Demand::BuiltOn(unit)).map(|quest| (quest.armies[0].clone(), 1.0)));
            let aim = [(good + UNIT_ROOM).min(EVEN - UNDER_EVEN), 1.0];
            let best = &outlook.open.camps[0].mix;
            let mut condition = self.condition(buyer, [&built, best], [good, 1.0], aim);
            // The best armies may want a few of a unit type that no army should be built on.
            let share: f64 = share_in_mix(best, unit, buyer.purse.costs);
            condition.log_odds *= 1.0 - (share / SURELY_FIELDED).min(1.0);
            condition.is_met |= share >= SURELY_FIELDED;
            conditions.push(condition);
        }
        conditions
    }

    fn condition(self, buyer: Buyer<'_>, mixes: [&Mix; 2], [least, most]: [f64; 2], aim: [f64; 2]) -> Condition {
        let score_with = |tunings: &[Tuning]| {
            let [own, enemies] = mixes.map(|mix| Buyer { tunings, ..buyer }.rate_mix(mix));
            own.iter().map(|(army, share)| share * buyer.forecast.score(army, &enemies)).sum::<f64>()
        };
        let mut tuned = 0..;
        let slopes = self.levers.all.iter().map(|lever| match lever.kind {
            Kind::Cost(unit) => {
                let [own, enemy] = mixes.map(|mix| share_in_mix(mix, unit, buyer.purse.costs));
                buyer.forecast.slope() * (enemy - own)
            }
            Kind::Tuned(_) => {
                let index = tuned.next().expect("the range has no end");
                let [below, above] = [-NUDGE, NUDGE].map(|nudge| {
                    let mut tunings = buyer.tunings.to_vec();
                    tunings[index].place += nudge;
                    log_odds(score_with(&tunings))
                });
                (above - below) / (2.0 * NUDGE)
            }
        });
        let score = score_with(buyer.tunings);
        let is_met = (least == 0.0 || score >= least + EXPECTED_ROOM) && (most == 1.0 || score <= most - EXPECTED_ROOM);
        Condition { log_odds: log_odds(score), aim: aim.map(log_odds), is_met, slopes: slopes.collect() }
    }

    /// Moves one lever by lot or rescales the costs, perhaps, and then moves some others to where the slopes of the conditions lead.
    fn suggest(self, from: &Prospect, dice: &mut Dice) -> Choice {
        let levers = &self.levers.all;
        let mut choice = from.choice.clone();
        let mut free: Vec<_> = (0..levers.len()).collect();
        dice.shuffle(&mut free);
        let reach = *pick(dice, &REACHES);
        if dice.chance(1, 5) {
            self.levers.rescale(&mut choice, free[0]);
        } else if dice.chance(2, 3)
            && let Some(at) = free.pop()
        {
            let (lever, value) = (&levers[at], choice[at]);
            let way = if dice.chance(1, 2) { 1.0 } else { -1.0 };
            let leap = lever.at(lever.place(value) + way * reach * fraction(dice));
            choice[at] = match () {
                () if value != lever.start() && dice.chance(1, 3) => lever.start(),
                () if leap == value => lever.nearest(value + way * lever.step),
                () => leap,
            };
        }
        free.truncate(dice.below(2 * free.len() as u64 + 1) as usize);

        let kicked = choice.clone();
        let moved = |at: usize, value: f64| levers[at].place(value) - levers[at].place(from.choice[at]);
        let moves: Vec<_> = (0..levers.len()).map(|at| moved(at, choice[at])).collect();
        let mut odds: Vec<_> = from.conditions.iter().map(|it| it.log_odds + dot(&it.slopes, &moves)).collect();
        for &at in free.iter().cycle().take(SWEEPS * free.len()) {
            let (lever, value) = (&levers[at], choice[at]);
            let shifted = |other: f64| {
                let by = lever.place(other) - lever.place(value);
                from.conditions.iter().zip(&odds).map(move |(it, odds)| (it, odds + it.slopes[at] * by))
            };
            let loss = |other: f64| {
                self.strictness * shifted(other).map(|(it, odds)| it.miss(odds)).sum::<f64>() + lever.change(other)
            };
            let strides = STRIDES
                .iter()
                .flat_map(|stride| [-1.0, 1.0].map(|way| lever.at(lever.place(value) + way * stride * reach)));
            let within_reach =
                strides.chain([lever.start()]).filter(|&other| (moved(at, other) - moves[at]).abs() <= reach);
            let steps = [-1.0, 1.0].map(|way| lever.nearest(kicked[at] + way * lever.step));
            let tried = [value].into_iter().chain(within_reach).chain(steps).map(|other| (loss(other), other));
            choice[at] = tried.min_by(|a, b| a.0.total_cmp(&b.0)).expect("it may stay").1;
            odds = shifted(choice[at]).map(|(_, odds)| odds).collect();
        }
        choice
    }
}
