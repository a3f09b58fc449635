//! The best armies by the forecast, at one list of costs. No battle is played here.
//!
//! Each contest is solved by the double oracle method of McMahan, Gordon and Blum (2003): find the best mix of the armies
//! that are known, climb from those to better replies, add them, and repeat.

use sim_core::Dice;

use crate::analysis::forecast::{Forecast, Rated, Tuning};
use crate::analysis::market::{BoughtArmy, Demand, Market, Mix, Purse, Shop, pick};
use crate::stats::math::{all_pairs, logistic};
use crate::stats::score::EVEN;
use crate::stats::zero_sum::maximin;

/// A quest keeps this many armies, besides those that are fielded.
const SHORTLIST: usize = 10;
/// At most this many of them have the same unit types, so that other kinds of army stay in sight.
const MOST_OF_A_KIND: usize = 2;
const MOST_CLIMBING_STEPS: usize = 12;
const MOST_PASSES: usize = 8;
/// A contest is solved once no reply gains more than this.
const NEGLIGIBLE_GAIN: f64 = 0.003;
/// An army whose share of the mix would be below this is not fielded.
const LEAST_SHARE: f64 = 0.03;
/// A blurred mix is the mean of this many, in which a whole army of one unit type gains or loses up to these log-odds.
const BLURS: u64 = 12;
const BLUR: f64 = 0.3;
/// A quest with no army tries this many random ones.
const RANDOM_TRIES: usize = 24;

/// A player who chooses by the forecast.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Buyer<'a> {
    pub market: &'a Market,
    pub purse: Purse<'a>,
    pub forecast: &'a Forecast,
    pub tunings: &'a [Tuning],
}

/// The search for the best army of one faction that meets a demand.
#[derive(Clone)]
pub(in crate::analysis) struct Quest {
    pub faction: usize,
    pub demand: Demand,
    /// The best first; none if no legal army meets the demand.
    pub armies: Vec<BoughtArmy>,
    /// What the best should score.
    pub score: f64,
    /// Multiplies its battles. At 0 it rests, and keeps its armies as they are.
    pub effort: f64,
    /// The battles that have been played for it.
    pub battles: u64,
}

/// One player of a contest.
#[derive(Clone)]
pub(in crate::analysis) struct Camp {
    /// One for each faction that he may field; none for a side that was kept.
    pub quests: Vec<Quest>,
    /// The commonest first.
    pub mix: Mix,
}

/// Two players, or one who plays against his like.
#[derive(Clone)]
pub(in crate::analysis) struct Contest {
    pub camps: Vec<Camp>,
    /// What the first should score.
    pub score: f64,
}

#[derive(Clone)]
pub(in crate::analysis) struct Outlook {
    /// Any faction against any, or against the side that was kept.
    pub open: Contest,
    /// Each faction against each later one.
    pub pairs: Vec<Contest>,
    /// For each faction, the armies built on each of its unit types and those without it, against the best of the open contest.
    pub demands: Vec<Quest>,
}

impl<'a> Buyer<'a> {
    pub fn shop(self, quest: &Quest) -> Shop<'a> {
        Shop::new(self.market, self.purse, quest.faction, quest.demand)
    }

    pub fn rate(self, army: &BoughtArmy) -> Rated {
        self.forecast.rate(army, self.tunings, None)
    }

    pub fn rate_mix(self, mix: &Mix) -> Vec<(Rated, f64)> {
        mix.iter().map(|(army, share)| (self.rate(army), *share)).collect()
    }

    /// Goes from `army` to its best neighbour, until none is better. Returns where it ends, with its score.
    pub fn climb(
        self,
        shop: &Shop<'_>,
        army: BoughtArmy,
        enemies: &[(Rated, f64)],
        hunch: Option<u64>,
        dice: &mut Dice,
    ) -> (BoughtArmy, f64) {
        let scored = |army: BoughtArmy| {
            let score = self.forecast.score(&self.forecast.rate(&army, self.tunings, hunch), enemies);
            (army, score)
        };
        let mut best = scored(army);
        for _ in 0..MOST_CLIMBING_STEPS {
            let (from, score) = best.clone();
            shop.neighbours(&from, dice, |other| {
                let other = scored(other);
                if other.1 > best.1 {
                    best = other;
                }
            });
            if best.1 <= score {
                break;
            }
        }
        best
    }
}

impl Quest {
    fn new(faction: usize, demand: Demand) -> Self {
        Self { faction, demand, armies: Vec::new(), score: 0.0, effort: 1.0, battles: 0 }
    }

    /// Buys its armies again at the buyer's costs, and those of the `hints` that are of its faction.
    fn restock<'h>(&mut self, buyer: Buyer<'_>, hints: impl Iterator<Item = &'h BoughtArmy>, dice: &mut Dice) {
        let shop = buyer.shop(self);
        let hinted = hints.filter(|army| army.faction == self.faction).filter_map(|army| shop.nearest(army));
        self.armies = self.armies.iter().filter_map(|army| shop.nearest(army)).chain(hinted).collect();
        if self.armies.is_empty() {
            self.armies.extend((0..RANDOM_TRIES).filter_map(|_| shop.random(dice)));
        }
    }

    /// Puts the armies in order of their scores against `enemies`, and drops the worst that are not `fielded`.
    fn rank(&mut self, buyer: Buyer<'_>, enemies: &[(Rated, f64)], fielded: &Mix) {
        self.armies.sort_unstable();
        self.armies.dedup();
        let scored = |army: BoughtArmy| (buyer.forecast.score(&buyer.rate(&army), enemies), army);
        let mut ranked: Vec<_> = self.armies.drain(..).map(scored).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.score = ranked.first().map_or(0.0, |best| best.0);
        for (_, army) in ranked {
            let has_place = self.armies.len() < SHORTLIST
                && self.armies.iter().filter(|other| other.has_types_of(&army)).count() < MOST_OF_A_KIND;
            if has_place || fielded.iter().any(|(own, _)| *own == army) {
                self.armies.push(army);
            }
        }
    }

    /// Climbs from the best of its armies, and from one other.
    fn improve(&mut self, buyer: Buyer<'_>, enemies: &[(Rated, f64)], fielded: &Mix, dice: &mut Dice) {
        self.rank(buyer, enemies, fielded);
        let Some((best, others)) = self.armies.split_first() else { return };
        let starts = [Some(best.clone()), (!others.is_empty()).then(|| pick(dice, others).clone())];
        let shop = buyer.shop(self);
        self.armies.extend(starts.into_iter().flatten().map(|army| buyer.climb(&shop, army, enemies, None, dice).0));
        self.rank(buyer, enemies, fielded);
    }
}

impl Camp {
    fn of(factions: impl IntoIterator<Item = usize>) -> Self {
        Self { quests: factions.into_iter().map(|faction| Quest::new(faction, Demand::Any)).collect(), mix: Mix::new() }
    }

    pub fn armies(&self) -> Vec<&BoughtArmy> {
        if self.quests.is_empty() {
            return self.mix.iter().map(|(army, _)| army).collect();
        }
        self.quests.iter().flat_map(|quest| &quest.armies).collect()
    }

    /// The quest whose best army should score most.
    pub fn best_quest(&self) -> &Quest {
        self.quests.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score)).expect("a buyer has a faction")
    }
}

impl Contest {
    pub fn enemy_of(&self, own: usize) -> &Camp {
        &self.camps[self.camps.len() - 1 - own]
    }

    pub fn is_active(&self) -> bool {
        self.camps[0].quests[0].effort > 0.0
    }

    pub fn set_effort(&mut self, effort: f64) {
        self.camps.iter_mut().flat_map(|camp| &mut camp.quests).for_each(|quest| quest.effort = effort);
    }

    /// Finds each camp's best mix of the armies that it has. A camp that has none loses.
    ///
    /// Between armies that are about as good, the least error would swing the whole mix from one to the other, and with it
    /// what is thought of every unit type. So the last mix of a player against his like `is_blurred`: it is the mean of the
    /// best mixes when each unit type is a little stronger or weaker by lot.
    fn choose_mixes(&mut self, buyer: Buyer<'_>, is_blurred: bool) {
        let rated: Vec<Vec<_>> =
            self.camps.iter().map(|camp| camp.armies().into_iter().map(|army| buyer.rate(army)).collect()).collect();
        for (own, camp) in self.camps.iter_mut().enumerate() {
            let enemies = &rated[rated.len() - 1 - own];
            let row = |army| enemies.iter().map(|enemy| buyer.forecast.log_odds(army, enemy)).collect();
            let odds: Vec<Vec<f64>> = rated[own].iter().map(row).collect();
            let (blurs, blur) = if is_blurred && rated.len() == 1 { (BLURS, BLUR) } else { (1, 0.0) };
            let mut shares = vec![0.0; odds.len()];
            for lot in 0..blurs {
                // Each lot is used twice, once each way, so that no unit type is favoured.
                let luck = |army: &Rated| blur * army.luck(lot / 2) * if lot % 2 == 0 { 1.0 } else { -1.0 };
                let advantages = |(row, army): (&Vec<f64>, _)| {
                    row.iter()
                        .zip(enemies)
                        .map(|(odds, enemy)| logistic(odds + luck(army) - luck(enemy)) - EVEN)
                        .collect()
                };
                // If the solver fails, all are fielded alike, and the replies to that show how good it is.
                let found = maximin(&Vec::from_iter(odds.iter().zip(&rated[own]).map(advantages)));
                let found = found.unwrap_or_else(|| vec![1.0 / odds.len() as f64; odds.len()]);
                shares.iter_mut().zip(found).for_each(|(sum, share)| *sum += share / blurs as f64);
            }
            let least = shares.iter().copied().fold(0.0, f64::max).min(LEAST_SHARE);
            let mut mix: Mix = camp.armies().into_iter().cloned().zip(shares).filter(|it| it.1 >= least).collect();
            let total: f64 = mix.iter().map(|(_, share)| share).sum();
            mix.iter_mut().for_each(|(_, share)| *share /= total);
            mix.sort_by(|a, b| b.1.total_cmp(&a.1));
            camp.mix = mix;
        }
        let [own, enemies] = [&self.camps[0], self.enemy_of(0)].map(|camp| buyer.rate_mix(&camp.mix));
        let scores = own.iter().map(|(army, share)| share * buyer.forecast.score(army, &enemies));
        self.score = if enemies.is_empty() { 1.0 } else { scores.sum() };
    }

    /// Looks for better replies to the mixes, and returns the most that one gains.
    fn seek_replies(&mut self, buyer: Buyer<'_>, dice: &mut Dice) -> f64 {
        let mut gain: f64 = 0.0;
        for own in 0..self.camps.len() {
            let enemies = buyer.rate_mix(&self.enemy_of(own).mix);
            let Camp { quests, mix } = &mut self.camps[own];
            for quest in quests {
                quest.improve(buyer, &enemies, mix, dice);
                gain = gain.max(quest.score - if own == 0 { self.score } else { 1.0 - self.score });
            }
        }
        gain
    }

    fn solve(&mut self, buyer: Buyer<'_>, dice: &mut Dice) {
        // The last mixes, though bought at other costs, serve to pick the armies that are worth a place in the table.
        for own in 0..self.camps.len() {
            let enemies = buyer.rate_mix(&self.enemy_of(own).mix);
            let Camp { quests, mix } = &mut self.camps[own];
            for quest in quests {
                let shop = buyer.shop(quest);
                let own = mix.iter().filter(|(army, _)| army.faction == quest.faction);
                let fielded = own.filter_map(|(army, share)| Some((shop.nearest(army)?, *share))).collect();
                quest.rank(buyer, &enemies, &fielded);
            }
        }
        self.choose_mixes(buyer, false);
        for _ in 0..MOST_PASSES {
            let gain = self.seek_replies(buyer, dice);
            self.choose_mixes(buyer, false);
            if gain <= NEGLIGIBLE_GAIN {
                break;
            }
        }
        if self.camps.len() == 1 {
            self.choose_mixes(buyer, true);
        }
    }
}

impl Outlook {
    /// An outlook with no armies yet.
    pub fn new(market: &Market, has_kept_side: bool) -> Self {
        let factions = market.factions.len();
        let contest = |camps: Vec<Camp>| Contest { camps, score: EVEN };
        let kept = has_kept_side.then(|| Camp { quests: Vec::new(), mix: vec![(BoughtArmy::KEPT_SIDE, 1.0)] });
        let pairs = all_pairs(if has_kept_side { 0 } else { factions }).into_iter();
        let demands = |faction: usize| {
            let of_unit = move |unit| [Demand::BuiltOn(unit), Demand::Without(unit)].map(|it| Quest::new(faction, it));
            market.members(faction).into_iter().flat_map(of_unit)
        };
        Self {
            open: contest([Camp::of(0..factions)].into_iter().chain(kept).collect()),
            pairs: pairs.map(|pair| contest(pair.map(|faction| Camp::of([faction])).into())).collect(),
            demands: (0..factions).flat_map(demands).collect(),
        }
    }

    pub fn contests(&self) -> impl Iterator<Item = &Contest> {
        [&self.open].into_iter().chain(&self.pairs)
    }

    fn active_contests(&mut self) -> impl Iterator<Item = &mut Contest> {
        [&mut self.open].into_iter().chain(&mut self.pairs).filter(|contest| contest.is_active())
    }

    /// Every quest, with the camp that it plays against, and the camp that it is of if it has no demand.
    pub fn quests(&self) -> Vec<(&Quest, &Camp, Option<&Camp>)> {
        let mut all = Vec::new();
        for contest in self.contests() {
            for (own, camp) in contest.camps.iter().enumerate() {
                all.extend(camp.quests.iter().map(|quest| (quest, contest.enemy_of(own), Some(camp))));
            }
        }
        all.extend(self.demands.iter().map(|quest| (quest, self.open.enemy_of(0), None)));
        all
    }

    /// In the order of [`Self::quests`].
    pub fn quests_mut(&mut self) -> impl Iterator<Item = &mut Quest> {
        let camps = [&mut self.open].into_iter().chain(&mut self.pairs).flat_map(|contest| &mut contest.camps);
        camps.flat_map(|camp| &mut camp.quests).chain(&mut self.demands)
    }

    /// Of the quests with this `demand`, the one whose best army should score most; `None` if none has an army.
    pub fn best_that(&self, demand: Demand) -> Option<&Quest> {
        let quests = self.demands.iter().filter(|quest| quest.demand == demand && !quest.armies.is_empty());
        quests.max_by(|a, b| a.score.total_cmp(&b.score))
    }

    /// Finds the best mixes at the buyer's costs, and the best armies of every demand against them.
    pub fn solve(&mut self, buyer: Buyer<'_>, dice: &mut Dice) {
        // What is best for one purpose is worth a look for every other.
        let mut hints: Vec<_> = self.quests_mut().filter_map(|quest| quest.armies.first().cloned()).collect();
        hints.sort_unstable();
        hints.dedup();
        for contest in self.active_contests() {
            let quests = contest.camps.iter_mut().flat_map(|camp| &mut camp.quests);
            quests.for_each(|quest| quest.restock(buyer, hints.iter(), dice));
            contest.solve(buyer, dice);
        }
        self.meet_demands(buyer, dice);
    }

    /// Finds the best mixes of the armies that it has, and looks for no others.
    pub fn settle(&mut self, buyer: Buyer<'_>) {
        self.active_contests().for_each(|contest| contest.choose_mixes(buyer, true));
    }

    /// Looks for the best replies to the mixes, which stay as they are.
    pub fn seek_replies(&mut self, buyer: Buyer<'_>, dice: &mut Dice) {
        self.active_contests().for_each(|contest| _ = contest.seek_replies(buyer, dice));
        self.meet_demands(buyer, dice);
    }

    fn meet_demands(&mut self, buyer: Buyer<'_>, dice: &mut Dice) {
        let enemies = buyer.rate_mix(&self.open.enemy_of(0).mix);
        for quest in self.demands.iter_mut().filter(|quest| quest.effort > 0.0) {
            quest.restock(buyer, self.open.camps[0].quests[quest.faction].armies.iter(), dice);
            quest.improve(buyer, &enemies, &Mix::new(), dice);
        }
    }
}
