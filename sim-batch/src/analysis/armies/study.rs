//! The battles of the search for good armies. Each round plays the armies that may be best by the forecast, and the
//! forecast then learns from them.

use sim_core::{Dice, Problem, Purpose, Setting};

use super::outlook::{Buyer, Camp, Outlook, Quest};
use crate::analysis::forecast::{Forecast, Meeting, Tuning};
use crate::analysis::market::{
    BoughtArmy, Bouts, Demand, Fields, Market, Mix, Purse, Shop, draw_from, fraction, no_room, pick,
};
use crate::error::Error;
use crate::stats::interval::Estimate;
use crate::stats::math::exp;
use crate::stats::score::WinCounts;

/// The battles of a round, for each run: so many, and so many more for each unit type.
const ROUND_BATTLES: [f64; 2] = [1.8, 0.3];
const FEWEST_MEETINGS: f64 = 12.0;
/// The rounds in which the mixes may change.
const MOVING_ROUNDS: usize = 6;
/// The rounds that then look for replies to them.
const REPLYING_ROUNDS: usize = 2;
/// The battles of one meeting, unless a round has so many that it would have more meetings than [`MOST_MEETINGS`].
const MEETING_BATTLES: f64 = 4.0;
/// For each unit type.
const MOST_MEETINGS: f64 = 400.0;
/// The shares of those that go to the open contest, to the pairs of factions, and to the armies with a demand.
const SHARES: [f64; 3] = [0.3, 0.6, 0.3];
/// A quest whose army should always win, or always lose, gets this share of the battles of one that is even.
const LOPSIDED_SHARE: f64 = 0.2;
/// The chance that a meeting has an army of the mix. Otherwise it has the best by some hunch.
const FIELDED: f64 = 0.3;
/// The chance that a hunch is followed from a random army, and not from a good one.
const FROM_AFAR: f64 = 0.3;
/// The chance that the enemy is any good army of his, and not one of his mix.
const ANY_ENEMY: f64 = 0.2;
/// The chance that one army of a meeting is cut down, which tells what numbers are worth.
const HANDICAPPED: f64 = 0.2;
/// Such a handicap moves the log-odds by up to this. Nor do two armies meet at longer odds than this, if cutting down the
/// stronger can help it, since such a battle would teach nothing.
const LONGEST_ODDS: f64 = 2.0;
/// No army is cut down to less than this share.
const LEAST_STRENGTH: f64 = 0.4;
/// An army without a unit type is worth battles if it should score this much less than its faction's best.
const TELLING_LACK: f64 = 0.05;
/// Fresh battles are handed to the threads this many at a time, so that memory does not grow with the runs.
const BLOCK: u64 = 1 << 14;
/// The streams of dice by which the searches make their choices start here, and each search has this many.
const STREAMS: u64 = 1 << 40;

/// The game with one list of costs and of tuned values.
pub(in crate::analysis) struct Version {
    pub costs: Vec<f64>,
    pub tunings: Vec<Tuning>,
    pub fields: Fields,
}

/// What a round is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::analysis) enum Round {
    /// To get a first idea of every unit type, from random armies.
    Opening,
    /// To find better armies.
    Moving,
    /// To weigh the armies that have been found.
    Settling,
    /// To find the best replies to the mixes.
    Replying,
}

/// One search at one budget.
pub(in crate::analysis) struct Study<'a> {
    pub market: &'a Market,
    pub budget: f64,
    pub forecast: Forecast,
    pub outlook: Outlook,
    /// The effort, as the runs that a user asks for.
    pub runs: f64,
    pub rounds: usize,
    pub dice: Dice,
    /// Whether some battle could not be played, since the field had no room for it.
    pub lacked_room: bool,
    seed: u64,
    next_stream: u64,
}

impl<'a> Study<'a> {
    /// No two searches of one analysis have the same `number`. Fails unless each faction has a legal army.
    pub fn new(
        market: &'a Market,
        version: &Version,
        (budget, runs): (f64, f64),
        (seed, number): (u64, u64),
    ) -> Result<Self, Problem> {
        let purse = Purse { costs: &version.costs, budget };
        let first_stream = (number + 1) * STREAMS;
        let mut study = Self {
            market,
            budget,
            forecast: Forecast::new(purse),
            outlook: Outlook::new(market, version.fields.has_kept_side()),
            runs,
            rounds: 0,
            dice: Dice::new(seed, Purpose::Design, first_stream),
            lacked_room: false,
            seed,
            next_stream: first_stream + 1,
        };
        study.solve(version);
        for Quest { faction, armies, .. } in &study.outlook.open.camps[0].quests {
            let whose = market.factions[*faction].name.as_ref().map_or(String::new(), |name| format!(" of `{name}`"));
            if market.lacks_room_for(*faction, purse) {
                return Err(no_room(budget, format!("the field has no room for the armies{whose} that this buys")));
            } else if armies.is_empty() {
                let cause = format!("this buys no legal army{whose} that can fight");
                return Err(
                    Problem::about(Setting::Budget, budget, cause).fix("raise the budget, or loosen the limits")
                );
            }
        }
        Ok(study)
    }

    pub fn buyer<'b>(&'b self, costs: &'b [f64], tunings: &'b [Tuning]) -> Buyer<'b> {
        Buyer { market: self.market, purse: Purse { costs, budget: self.budget }, forecast: &self.forecast, tunings }
    }

    /// Changes the outlook as a buyer at `version` would.
    fn reconsider(&mut self, version: &Version, change: impl FnOnce(&mut Outlook, Buyer<'_>, &mut Dice)) {
        let purse = Purse { costs: &version.costs, budget: self.budget };
        let buyer = Buyer { market: self.market, purse, forecast: &self.forecast, tunings: &version.tunings };
        change(&mut self.outlook, buyer, &mut self.dice);
    }

    pub fn solve(&mut self, version: &Version) {
        self.reconsider(version, Outlook::solve);
    }

    pub fn learn(&mut self, bouts: &Bouts<'_, '_>, version: &Version) {
        self.forecast.learn(self.market, Purse { costs: &version.costs, budget: self.budget }, bouts.lab.runner);
    }

    /// Takes in the battles and the armies of an `other` search with the same quests.
    pub fn absorb(&mut self, mut other: Self) {
        self.forecast.meetings.append(&mut other.forecast.meetings);
        for (own, theirs) in self.outlook.quests_mut().zip(other.outlook.quests_mut()) {
            own.armies.append(&mut theirs.armies);
        }
    }

    /// The whole search. It opens with random armies, unless the forecast has been given battles already.
    pub fn search(&mut self, bouts: &mut Bouts<'_, '_>, version: &Version, stage: &str) -> Result<(), Error> {
        if self.forecast.meetings.is_empty() {
            bouts.lab.note_stage(format!("{stage}random armies"));
            self.play_round(bouts, version, Round::Opening, 1.0)?;
        }
        self.learn(bouts, version);
        self.pursue(bouts, version, MOVING_ROUNDS, stage)
    }

    /// Plays so many `rounds` in search of better armies, and then settles the mixes and looks for replies to them.
    pub fn pursue(
        &mut self,
        bouts: &mut Bouts<'_, '_>,
        version: &Version,
        rounds: usize,
        stage: &str,
    ) -> Result<(), Error> {
        let moving = std::iter::repeat_n(Round::Moving, rounds).chain([Round::Settling]);
        for round in moving.chain([Round::Replying; REPLYING_ROUNDS]) {
            self.rounds += 1;
            bouts.lab.note_stage(format!("{stage}round {} of the search", self.rounds));
            if round != Round::Replying {
                self.solve(version);
            }
            if stage.is_empty() {
                self.publish(bouts);
            }
            self.play_round(bouts, version, round, 1.0)?;
            self.learn(bouts, version);
            if round == Round::Settling {
                self.reconsider(version, |outlook, buyer, _| outlook.settle(buyer));
            }
            if round != Round::Moving {
                self.reconsider(version, Outlook::seek_replies);
            }
        }
        Ok(())
    }

    /// Tells the lab how the search stands, for an interrupt to show.
    fn publish(&self, bouts: &Bouts<'_, '_>) {
        let fielded = self.outlook.open.camps[0].mix.iter().map(|&(ref army, share)| {
            (self.market.in_words(army), Estimate { estimate: share, low: share, high: share })
        });
        bouts.lab.note_so_far("how often to field it", fielded);
    }

    /// Plays this `share` of a round's battles. The outlook must be of the same `version`.
    pub fn play_round(
        &mut self,
        bouts: &mut Bouts<'_, '_>,
        version: &Version,
        round: Round,
        share: f64,
    ) -> Result<(), Error> {
        let types = self.market.units().len() as f64;
        let usual = share * self.runs * (ROUND_BATTLES[0] + ROUND_BATTLES[1] * types);
        let buyer = self.buyer(&version.costs, &version.tunings);
        let quests = self.outlook.quests();
        let needs = quests.iter().zip(self.shares()).map(|(&(quest, ..), share)| share * self.need(quest, round));
        let mut weighted: Vec<_> = needs.enumerate().collect();
        let total: f64 = weighted.iter().map(|(_, need)| need).sum();
        if total == 0.0 {
            return Ok(());
        }
        weighted.iter_mut().for_each(|(_, need)| *need /= total);
        let count = (total * usual / MEETING_BATTLES).clamp(FEWEST_MEETINGS, MOST_MEETINGS * types).ceil();
        let each = 2 * (total * usual / count / 2.0).ceil() as u64;
        let planned = bouts.lab.runner.map(count as usize, |index| {
            let dice = &mut Dice::new(self.seed, Purpose::Design, self.next_stream + index as u64);
            let quest = *draw_from(&weighted, dice);
            let armies = contenders(buyer, quests[quest], round, dice)?;
            Some((quest, armies[0].clone(), evened(buyer, armies, round, dice)))
        });
        self.next_stream += count as u64;

        let mut quests: Vec<_> = self.outlook.quests_mut().collect();
        let mut pairs = Vec::new();
        for (quest, army, pair) in planned.into_iter().flatten() {
            quests[quest].armies.extend((round != Round::Settling).then_some(army));
            quests[quest].battles += each;
            pairs.push((pair, each));
        }
        self.play(bouts, version, pairs, Purpose::Battle).map(drop)
    }

    /// For each of the outlook's quests, the share of the battles that is due to its kind.
    fn shares(&self) -> impl Iterator<Item = f64> {
        let Outlook { open, pairs, demands } = &self.outlook;
        // Of the demands, those without a unit type seldom need battles.
        let kinds = [(open.camps[0].quests.len(), 1.0), (2 * pairs.len(), 1.0), (demands.len(), 2.0)];
        kinds
            .into_iter()
            .zip(SHARES)
            .flat_map(|((count, factor), share)| std::iter::repeat_n(factor * share / count as f64, count))
    }

    fn need(&self, quest: &Quest, round: Round) -> f64 {
        let is_idle = match quest.demand {
            Demand::Any => false,
            Demand::BuiltOn(_) => round == Round::Settling,
            Demand::Without(_) => round != Round::Replying || !self.is_lacking(quest),
        };
        let doubt = if round == Round::Opening { 1.0 } else { 4.0 * quest.score * (1.0 - quest.score) };
        if is_idle || quest.armies.is_empty() { 0.0 } else { quest.effort * doubt.max(LOPSIDED_SHARE) }
    }

    /// Whether the best army of a quest should do notably worse than the best of its faction.
    pub fn is_lacking(&self, quest: &Quest) -> bool {
        quest.score < self.outlook.open.camps[0].quests[quest.faction].score - TELLING_LACK
    }

    /// The results of one mix against another, in so many battles that nothing has been chosen by.
    pub fn measure(
        &mut self,
        bouts: &mut Bouts<'_, '_>,
        version: &Version,
        mixes: [&Mix; 2],
        runs: u64,
    ) -> Result<WinCounts, Error> {
        let mut counts = WinCounts::default();
        while counts.runs() < runs {
            let mut drawn = std::collections::BTreeMap::new();
            for _ in 0..BLOCK.min(runs - counts.runs()) {
                *drawn.entry(mixes.map(|mix| draw_from(mix, &mut self.dice))).or_insert(0) += 1;
            }
            let pairs = drawn.into_iter().map(|(armies, battles)| (armies.map(Clone::clone), battles)).collect();
            counts = counts.plus(self.play(bouts, version, pairs, Purpose::Confirmation)?);
        }
        Ok(counts)
    }

    /// Plays so many battles between each pair of armies, and gives them to the forecast. Returns the results of all the
    /// first armies together.
    fn play(
        &mut self,
        bouts: &mut Bouts<'_, '_>,
        Version { fields, tunings, .. }: &Version,
        pairs: Vec<([BoughtArmy; 2], u64)>,
        purpose: Purpose,
    ) -> Result<WinCounts, Error> {
        let all: Vec<_> = pairs
            .iter()
            .flat_map(|(armies, battles)| fields.bouts(armies.each_ref(), *battles, &mut self.dice))
            .collect();
        let mut results = bouts.play(self.market, &all, purpose)?.into_iter();
        let mut total = WinCounts::default();
        for (armies, battles) in pairs {
            let mut counts = WinCounts::default();
            for result in results.by_ref().take(battles as usize) {
                // An army that has no room loses, so that the search turns from it.
                let fits = |army: &BoughtArmy| u8::from(army.is_kept_side() || fields.check_room(army).is_ok());
                counts.add(result.unwrap_or_else(|| 1 + fits(&armies[0]) - fits(&armies[1])));
                self.lacked_room |= result.is_none();
            }
            total = total.plus(counts);
            self.forecast.meetings.push(Meeting { armies, tunings: tunings.clone(), counts });
        }
        Ok(total)
    }
}

/// An army for a quest, and an enemy for it.
fn contenders(
    buyer: Buyer<'_>,
    (quest, enemy, camp): (&Quest, &Camp, Option<&Camp>),
    round: Round,
    dice: &mut Dice,
) -> Option<[BoughtArmy; 2]> {
    let shop = buyer.shop(quest);
    if round == Round::Opening {
        let enemy = if enemy.quests.is_empty() {
            BoughtArmy::KEPT_SIDE
        } else {
            buyer.shop(pick(dice, &enemy.quests)).random(dice)?
        };
        return Some([shop.random(dice)?, enemy]);
    }
    let own = if fraction(dice) < FIELDED || round == Round::Settling {
        let fielded =
            camp.map(|camp| draw_from(&camp.mix, dice)).filter(|_| round != Round::Replying && dice.chance(1, 2));
        let fielded = fielded.filter(|army| army.faction == quest.faction);
        // The better of two is drawn.
        let places = [(); 2].map(|()| dice.below(quest.armies.len() as u64) as usize);
        fielded.unwrap_or(&quest.armies[places[0].min(places[1])]).clone()
    } else {
        let random = if fraction(dice) < FROM_AFAR { shop.random(dice) } else { None };
        let start = random.unwrap_or_else(|| pick(dice, &quest.armies).clone());
        buyer.climb(&shop, start, &buyer.rate_mix(&enemy.mix), Some(dice.below(u64::MAX)), dice).0
    };
    let is_any = round != Round::Replying && fraction(dice) < ANY_ENEMY;
    let enemy = if is_any { *pick(dice, &enemy.armies()) } else { draw_from(&enemy.mix, dice) };
    Some([own, enemy.clone()])
}

/// The armies, of which one may have been cut down.
fn evened(buyer: Buyer<'_>, mut armies: [BoughtArmy; 2], round: Round, dice: &mut Dice) -> [BoughtArmy; 2] {
    let odds = buyer.forecast.log_odds(&buyer.rate(&armies[0]), &buyer.rate(&armies[1]));
    let mut shift = if odds.abs() > LONGEST_ODDS { -odds } else { 0.0 };
    if shift != 0.0 || round == Round::Opening || fraction(dice) < HANDICAPPED {
        shift += LONGEST_ODDS * (2.0 * fraction(dice) - 1.0);
    }
    let army = &mut armies[usize::from(shift > 0.0)];
    if shift != 0.0 && !army.is_kept_side() {
        let strength = exp(-shift.abs() / buyer.forecast.slope()).max(LEAST_STRENGTH);
        let purse = Purse { budget: strength * army.cost(buyer.purse.costs), ..buyer.purse };
        if let Some(smaller) = Shop::new(buyer.market, purse, army.faction, Demand::Any).nearest(army) {
            *army = smaller;
        }
    }
    armies
}
