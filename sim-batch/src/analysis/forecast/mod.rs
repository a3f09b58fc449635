//! The one model of how bought armies fare, which `price`, `armies`, `balance` and `check` share. No battle is played here.
//!
//! A battle depends on the numbers of units and not on their costs, so every battle stays evidence while the costs move.
//! The model has two layers. [`worths`] gives each unit type the worth that best explains the battles, which is all that
//! `price` asks. [`terms`] adds what the makeup of the two armies does beyond that.
//!
//! The model only nominates armies and costs. No figure of it is ever reported as a score.

mod terms;
pub(super) mod worths;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub(super) use self::terms::Tuning;
use self::terms::{Kind, Makeup, Share, Term, against_term, mixed};
use self::worths::{Evidence, USUAL_SLOPE, Unknowns, Worths};
use crate::analysis::market::{BoughtArmy, Market, Purse};
use crate::job::runner::Runner;
use crate::stats::logistic::{Belief, Regression};
use crate::stats::math::logistic;
use crate::stats::score::WinCounts;

/// In the shares of an army, a unit counts for at least this share of its cost, and this share of the budget.
const LEAST_WORTHS: [f64; 2] = [0.2, 0.002];
/// A hunch moves each weight by up to this many of its doubts, which are too small since they ignore each other.
const BOLDNESS: f64 = 2.0;
/// It allows for this many times the doubt before any battle, so that it goes where few battles have been played.
const OPEN_MIND: f64 = 3.0;
/// Only the latest meetings are kept, up to this many for each unit type.
const MOST_MEETINGS: usize = 4000;

/// Some battles between two armies, and the first one's results.
#[derive(Clone)]
pub(super) struct Meeting {
    pub armies: [BoughtArmy; 2],
    pub tunings: Vec<Tuning>,
    pub counts: WinCounts,
}

/// What the battles so far say of any two armies.
pub(super) struct Forecast {
    pub meetings: Vec<Meeting>,
    /// What each unit counts for in the shares of an army.
    measures: Vec<f64>,
    budget: f64,
    beliefs: IndexMap<u64, Belief, FxBuildHasher>,
    /// For each pair of unit types, the weights of their [`against_term`]s with their signs.
    counters: Vec<Vec<[f64; 2]>>,
}

/// An army, with all that the forecast knows of it before it sees the enemy.
pub(super) struct Rated {
    makeup: Makeup,
    strength: f64,
}

impl Rated {
    /// A number from -1 to 1: the mean luck of the army's units, where one `lot` gives each unit type its luck.
    pub fn luck(&self, lot: u64) -> f64 {
        self.makeup.shares.iter().map(|&(unit, [share, _])| share * by_lot(mixed(0, unit as u64), lot)).sum()
    }
}

/// A number from -1 to 1, as if drawn at random for each `key` and `lot`.
fn by_lot(key: u64, lot: u64) -> f64 {
    mixed(key, lot) as i64 as f64 / i64::MAX as f64
}

impl Forecast {
    /// Before any battle, each unit type is taken to be worth its cost.
    pub fn new(purse: Purse<'_>) -> Self {
        let measures: Vec<_> = purse.costs.iter().map(|cost| cost.max(LEAST_WORTHS[1] * purse.budget)).collect();
        Self {
            meetings: Vec::new(),
            budget: purse.budget,
            beliefs: IndexMap::default(),
            counters: vec![vec![[0.0; 2]; measures.len()]; measures.len()],
            measures,
        }
    }

    /// How fast the log-odds rise with the logarithm of an army's size.
    pub fn slope(&self) -> f64 {
        self.belief(Term::of(Kind::Size, [])).mean.max(1.0)
    }

    /// Takes in all the meetings. `purse` has the costs at which the latest armies were bought.
    pub fn learn(&mut self, market: &Market, purse: Purse<'_>, runner: &Runner) {
        let units = market.units();
        self.meetings.drain(..self.meetings.len().saturating_sub(MOST_MEETINGS * units.len()));
        self.learn_worths(market, &units, purse);

        let mut priors = IndexMap::<u64, Belief, FxBuildHasher>::default();
        let mut regression = Regression::default();
        for (Meeting { armies, tunings, .. }, counts) in self.pooled() {
            let mut add = |term: Term, value: f64| {
                if value != 0.0 {
                    let entry = priors.entry(term.key);
                    regression.add_term(entry.index(), value);
                    entry.or_insert(term.prior);
                }
            };
            let [own, enemy] = armies.each_ref().map(|army| Makeup::of(army, &self.measures, self.budget));
            own.own_terms(tunings, &mut add);
            enemy.own_terms(tunings, |term, value| add(term, -value));
            for (&(unit, shares), &(other, others)) in pairs_of(&own, &enemy) {
                for form in 0..shares.len() {
                    let (term, sign) = against_term(unit, other, form);
                    add(term, sign * shares[form] * others[form]);
                }
            }
            let (term, sign) = own.meeting_term(&enemy);
            add(term, sign);
            regression.end_row(counts.score() * counts.runs() as f64, counts.runs() as f64);
        }
        let start = priors.iter().map(|(key, prior)| self.beliefs.get(key).unwrap_or(prior).mean).collect();
        let fitted = runner.install(|| regression.fit(&Vec::from_iter(priors.values().copied()), start));
        self.beliefs = priors.into_keys().zip(fitted).collect();
        for (&own, &enemy) in units.iter().flat_map(|own| units.iter().map(move |enemy| (own, enemy))) {
            self.counters[own][enemy] = [0, 1].map(|form| self.weighed(against_term(own, enemy, form)));
        }
    }

    /// Each pair of armies that has met under the same tunings, once, with all its battles.
    fn pooled(&self) -> Vec<(&Meeting, WinCounts)> {
        let mut pooled = BTreeMap::new();
        for meeting in &self.meetings {
            let places = Vec::from_iter(meeting.tunings.iter().map(|tuning| tuning.place.to_bits()));
            let known = pooled.entry((&meeting.armies, places)).or_insert((meeting, WinCounts::default()));
            known.1 = known.1.plus(meeting.counts);
        }
        pooled.into_values().collect()
    }

    fn learn_worths(&mut self, market: &Market, units: &[usize], purse: Purse<'_>) {
        let between_bought = self.meetings.iter().filter(|meeting| !meeting.armies[1].is_kept_side());
        // A pair that has played thousands of battles says no more of the worths than a few pairs would.
        let evidence = between_bought.map(|Meeting { armies, counts, .. }| Evidence {
            armies,
            score: counts.score(),
            weight: (counts.runs() as f64).sqrt(),
        });
        let unknowns = Unknowns::of(market, units, None, &self.measures, purse.budget);
        let start = Worths { units: self.measures.clone(), slope: USUAL_SLOPE };
        let worths = worths::fit(&Vec::from_iter(evidence), &start, &unknowns).worths;
        for &unit in units {
            let least = (LEAST_WORTHS[0] * purse.costs[unit]).max(LEAST_WORTHS[1] * purse.budget);
            self.measures[unit] = worths.units[unit].max(least);
        }
    }

    fn belief(&self, term: Term) -> Belief {
        self.beliefs.get(&term.key).copied().unwrap_or(term.prior)
    }

    fn weighed(&self, (term, value): (Term, f64)) -> f64 {
        self.belief(term).mean * value
    }

    /// With a `hunch`, each weight is one that the battles leave possible, and the same for all armies of that hunch. So
    /// a search by hunches tries what may be best, as in Thompson's sampling.
    pub fn rate(&self, army: &BoughtArmy, tunings: &[Tuning], hunch: Option<u64>) -> Rated {
        let makeup = Makeup::of(army, &self.measures, self.budget);
        let mut strength = 0.0;
        makeup.own_terms(tunings, |term, value| {
            let belief = self.belief(term);
            strength += value
                * hunch.map_or(belief.mean, |hunch| {
                    let Belief { mean, doubt } = belief.under_wider_prior(term.prior, OPEN_MIND);
                    mean + BOLDNESS * doubt * by_lot(term.key, hunch)
                });
        });
        Rated { makeup, strength }
    }

    pub fn log_odds(&self, own: &Rated, enemy: &Rated) -> f64 {
        let counter = |(&(unit, shares), &(other, others)): (&Share, &Share)| {
            let weights = self.counters[unit][other];
            weights[0] * shares[0] * others[0] + weights[1] * shares[1] * others[1]
        };
        let counters: f64 = pairs_of(&own.makeup, &enemy.makeup).map(counter).sum();
        own.strength - enemy.strength + counters + self.weighed(own.makeup.meeting_term(&enemy.makeup))
    }

    /// The score of an army against some `enemies`, each with how often it is fielded.
    pub fn score(&self, own: &Rated, enemies: &[(Rated, f64)]) -> f64 {
        enemies.iter().map(|(enemy, share)| share * logistic(self.log_odds(own, enemy))).sum()
    }
}

/// Each share of one army with each of the other.
fn pairs_of<'a>(own: &'a Makeup, enemy: &'a Makeup) -> impl Iterator<Item = (&'a Share, &'a Share)> {
    own.shares.iter().flat_map(|share| enemy.shares.iter().map(move |other| (share, other)))
}
