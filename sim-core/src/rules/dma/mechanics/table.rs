//! A rule of `[mechanics]` for one unit and one target: its results in each situation that the formula tells apart.
//!
//! A situation is worked out when a battle first meets it. Tables are kept for the life of the program, by all that
//! decides them. So the scenarios of an analysis share theirs, although each is compiled by itself.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use super::memo::Memo;
use crate::document::exact::Exact;
use crate::engine::dice::Dice;
use crate::formula::{CERTAIN, Distribution, Fault, Formula, Span};
use crate::rules::dma::keys::formulas::Rule;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::keys::words::{Input, Occasion, Word};
use crate::rules::dma::rating::POINT;

/// When there are more tables than this, all are forgotten. A stat that each battle draws makes new ones without end.
const MOST_TABLES: usize = 1 << 14;

static TABLES: LazyLock<Mutex<HashMap<Identity, Arc<Table>>>> = LazyLock::new(Mutex::default);

/// All that decides a table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Identity {
    fingerprint: u128,
    occasion: Occasion,
    spans: Vec<Span>,
    /// The `hits` and the `models` of the unit, and of its target.
    sizes: [(u32, u32); 2],
}

/// The whole numbers that a formula can come to in one situation, ready to be drawn.
#[derive(Clone, Debug)]
pub(crate) struct Results {
    /// Each result, with its weight added to those of all that are less.
    ladder: Box<[(u32, u64)]>,
    /// As damage, the share of a whole target that it destroys on average, in millionths. It is 0 only if all results are.
    pub share: u64,
}

/// A formula that can fail, and the value of each word with which it does, if those are known.
pub(crate) type Failure = (Fault, Vec<(Word, Exact)>);

#[derive(Debug)]
pub(crate) struct Table {
    formula: Arc<Formula<Input>>,
    identity: Identity,
    /// Each word that the formula names and that can vary: its least count, and the bits that its counts take in a key.
    words: Vec<(Word, i32, u32)>,
    /// False only if the result is 0 in every situation.
    pub may_be_positive: bool,
    results: Memo<Results>,
    verdict: OnceLock<Result<(), Failure>>,
}

impl Results {
    pub fn new(distribution: &Distribution, health: u32) -> Self {
        let results = distribution.results().iter().map(|&(value, weight)| (value.numerator() as u32, weight));
        let taken: u128 =
            results.clone().map(|(value, weight)| u128::from(value.min(health)) * u128::from(weight)).sum();
        let add = |total: &mut u64, (value, weight)| {
            *total += weight;
            Some((value, *total))
        };
        let share = (taken * u128::from(POINT)).div_ceil(u128::from(health) * u128::from(CERTAIN)) as u64;
        Self { ladder: results.scan(0, add).collect(), share: share.min(POINT) }
    }

    /// A certainty is not rolled.
    #[inline]
    pub fn draw(&self, dice: &mut Dice) -> u32 {
        let last = self.ladder.len() - 1;
        let roll = if last > 0 { dice.bits() % CERTAIN } else { 0 };
        self.ladder[self.ladder[..last].partition_point(|&(_, total)| total <= roll)].0
    }

    /// Each result with its chance.
    pub fn chances(&self) -> Vec<(u32, f64)> {
        let whole = self.ladder[self.ladder.len() - 1].1 as f64;
        let own = |below: &mut u64, &(value, total): &(u32, u64)| {
            Some((value, (total - std::mem::replace(below, total)) as f64 / whole))
        };
        self.ladder.iter().scan(0, own).collect()
    }
}

impl Table {
    /// A rule that has no target is given the unit twice. `levels` is the greatest difference in height on the field.
    pub fn of(rule: &Rule, pair: [&Stats; 2], levels: i32) -> Arc<Self> {
        let sizes = pair.map(|stats| (stats.hits, stats.models()));
        let identity =
            Identity { fingerprint: rule.fingerprint, occasion: rule.occasion, spans: rule.spans(pair, levels), sizes };
        let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
        if tables.len() > MOST_TABLES {
            tables.clear();
        }
        tables.entry(identity).or_insert_with_key(|identity| Self::new(rule, identity.clone()).into()).clone()
    }

    fn new(rule: &Rule, identity: Identity) -> Self {
        let word = |(input, span): (&Input, &Span)| {
            let Input::Word(word) = *input else { return None };
            let [least, most] = [span.least, span.most].map(|end| (end.numerator() * span.denominator as i64) as i32);
            (least < most).then(|| (word, least, (most - least).ilog2() + 1))
        };
        Self {
            formula: rule.formula.clone(),
            words: rule.formula.inputs.iter().zip(&identity.spans).filter_map(word).collect(),
            may_be_positive: rule.formula.bounds(&identity.spans).is_none_or(|span| span.most > Exact::whole(0)),
            identity,
            results: Memo::default(),
            verdict: OnceLock::new(),
        }
    }

    /// The results in a situation that the battle can bring about, in which each word has the `count` given.
    #[inline]
    pub fn results(&self, count: impl Fn(Word) -> i32) -> Cow<'_, Results> {
        let key = self.words.iter().fold(0, |key, &(word, least, bits)| key << bits | (count(word) - least) as u128);
        self.results.get(key, || self.results_of(&self.formula.distribution(&self.inputs(&count))))
    }

    /// The results in any situation at all, and the mean of each step.
    pub fn results_and_means(&self, count: impl Fn(Word) -> i32) -> Result<(Results, Vec<(String, f64)>), Fault> {
        let steps = self.formula.distributions_of_steps(&self.inputs(&count))?;
        let mean = |step: &Distribution| {
            let total: f64 = step.results().iter().map(|&(_, weight)| weight as f64).sum();
            step.results().iter().map(|&(value, weight)| value.to_f64() * weight as f64 / total).sum()
        };
        let means = self.formula.steps().zip(&steps).map(|((name, _), step)| (name.to_owned(), mean(step)));
        Ok((self.results_of(&steps[steps.len() - 1]), means.collect()))
    }

    fn results_of(&self, distribution: &Distribution) -> Results {
        let (hits, models) = self.identity.sizes[1];
        Results::new(distribution, hits * models)
    }

    fn inputs(&self, count: &dyn Fn(Word) -> i32) -> Vec<Exact> {
        let value = |(input, span): (&Input, &Span)| {
            if let Input::Word(word) = *input { word.value(count(word)) } else { span.least }
        };
        self.formula.inputs.iter().zip(&self.identity.spans).map(value).collect()
    }

    /// Whether the formula can be worked out in every situation that a battle can bring about.
    pub fn check(&self) -> Result<(), Failure> {
        let words = |values: &[Exact]| -> Vec<_> {
            let word =
                |(input, &value): (&Input, _)| if let Input::Word(word) = *input { Some((word, value)) } else { None };
            self.formula.inputs.iter().zip(values).filter_map(word).collect()
        };
        let check = || {
            let verdict = self.formula.check(self.identity.spans.clone(), |values| self.is_possible(&words(values)));
            verdict.map_err(|(fault, values)| (fault, words(&values.unwrap_or_default())))
        };
        self.verdict.get_or_init(check).clone()
    }

    /// Whether the words can have these values together.
    fn is_possible(&self, words: &[(Word, Exact)]) -> bool {
        let get = |word| words.iter().find(|known| known.0 == word).map(|known| known.1.numerator() as u32);
        let holds =
            |one, other, test: &dyn Fn(u32, u32) -> bool| get(one).zip(get(other)).is_none_or(|(a, b)| test(a, b));
        let (hits, models) = self.identity.sizes[0];
        let agrees = |who: usize| {
            holds(Word::Alive(who), Word::Health(who), &|alive, health| {
                alive == health.div_ceil(self.identity.sizes[who].0)
            })
        };
        (agrees(0) && agrees(1))
            && holds(Word::Side, Word::Rear, &|side, rear| side + rear < 2)
            && holds(Word::Charging, Word::Moved, &|charging, moved| charging <= moved)
            && holds(Word::Lost, Word::Alive(0), &|lost, alive| lost + alive <= models)
            && holds(Word::Lost, Word::Wounds, &|lost, wounds| lost <= wounds && (hits > 1 || lost == wounds))
    }
}
