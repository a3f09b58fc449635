//! Works a formula out: every way that its dice can fall, with the chance of each.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::distribution::Distribution;
use super::fault::{Fault, FaultKind};
use super::term::{Binary, EXPLOSIONS, Form, Term, ZERO, branch, rounded_down};
use super::{CERTAIN, Formula, MOST_RESULTS, MOST_ROLLS, MOST_WORK};
use crate::document::exact::Exact;

/// Results with their weights, in any order.
type Results = Vec<(Exact, u64)>;

pub(super) struct Evaluation<'e> {
    inputs: &'e [Exact],
    /// The values of the earlier steps, and then of the enclosing `let`s.
    names: Vec<Exact>,
    pub work_left: u64,
    /// For each roll that is repeated: what 0, 1, 2 and more of it come to. Saves after hits ask for them all in turn.
    repeats: Vec<(Binary, Vec<Distribution>)>,
}

impl<I> Formula<I> {
    /// The distribution of the result, for inputs that have passed [`Self::check`].
    pub fn distribution(&self, inputs: &[Exact]) -> Distribution {
        let result = self.work_out(&mut Evaluation::new(inputs, u64::MAX), |_, _| {});
        result.unwrap_or_else(|fault| panic!("a formula that has been checked fails: {fault:?}"))
    }

    /// The distribution of each step by itself, and last that of the result.
    pub fn distributions_of_steps(&self, inputs: &[Exact]) -> Result<Vec<Distribution>, Fault> {
        let mut steps = vec![Results::new(); self.steps.len()];
        self.work_out(&mut Evaluation::new(inputs, MOST_WORK), |step, result| steps[step].push(result))?;
        Ok(steps.into_iter().map(Distribution::of).collect())
    }

    /// A step keeps its value, so the work goes from one set of the steps' values to the next. Forgetting each step after
    /// its last use lets most sets merge. `see` is shown every result of every step.
    pub(super) fn work_out(
        &self,
        evaluation: &mut Evaluation<'_>,
        mut see: impl FnMut(usize, (Exact, u64)),
    ) -> Result<Distribution, Fault> {
        let mut states = vec![(Vec::new(), CERTAIN)];
        for (index, step) in self.steps.iter().enumerate() {
            let live = self.live_after(index);
            let kept = |step: usize, value: Exact| if live >> step & 1 == 1 { value } else { ZERO };
            let mut following = BTreeMap::<Vec<Exact>, Results>::new();
            for (names, weight) in states {
                evaluation.names = names;
                let values = evaluation.of(&step.term).map_err(|fault| fault.in_step(&step.name))?;
                let earlier = evaluation.names.iter().enumerate().map(|(step, &value)| kept(step, value)).collect();
                let results = values.weighted(weight).inspect(|&result| see(index, result));
                following
                    .entry(earlier)
                    .or_default()
                    .extend(results.map(|(value, weight)| (kept(index, value), weight)));
            }
            states = Vec::new();
            for (earlier, results) in following {
                let with = |&(value, weight): &(Exact, u64)| ([&earlier[..], &[value]].concat(), weight);
                states.extend(Distribution::of(results).results().iter().map(with));
                if states.len() as u64 > MOST_RESULTS {
                    return Err(FaultKind::TooManyResults.at(step.term.at).in_step(&step.name));
                }
            }
        }
        Ok(Distribution::of(states.into_iter().map(|(names, weight)| (names[names.len() - 1], weight)).collect()))
    }
}

impl<'e> Evaluation<'e> {
    pub fn new(inputs: &'e [Exact], work_left: u64) -> Self {
        Self { inputs, names: Vec::new(), work_left, repeats: Vec::new() }
    }

    fn of(&mut self, term: &Term) -> Result<Distribution, Fault> {
        let here = |kind: FaultKind| kind.at(term.at);
        let result = match &term.form {
            Form::Number(number) => Distribution::certain(*number),
            Form::Input(index) => Distribution::certain(self.inputs[*index]),
            Form::Named(index) => Distribution::certain(self.names[*index]),
            Form::Unary(operation, inner) => {
                let inner = self.of(inner)?;
                Distribution::of(
                    inner.results().iter().map(|&(value, weight)| (operation.apply(value), weight)).collect(),
                )
            }
            Form::Binary(operation, pair) => {
                let [left, right] = [self.of(&pair[0])?, self.of(&pair[1])?];
                self.combine(&left, *operation, &right).map_err(here)?
            }
            Form::Pick(choice, branches) => {
                let index =
                    |&(value, weight): &(Exact, u64)| (Exact::whole(branch(value, branches.len()) as i64), weight);
                let indices = Distribution::of(self.of(choice)?.results().iter().map(index).collect());
                self.mix(&indices, |it, index| it.of(&branches[index.numerator() as usize]))?
            }
            Form::Let(pair) => self.for_each(&pair[0], |it, value| {
                it.names.push(value);
                let body = it.of(&pair[1]);
                it.names.pop();
                body
            })?,
            Form::Die(faces) => self.for_each(faces, |it, faces| match rounded_down(faces) {
                faces @ ..=MOST_ROLLS => {
                    it.spend(faces.max(0) as usize).map(|()| Distribution::die(faces)).map_err(here)
                }
                _ => Err(here(FaultKind::TooManyFaces)),
            })?,
            Form::Chance(chance) => self.for_each(chance, |_, chance| Ok(Distribution::chance(chance)))?,
            Form::Repeat(operation, pair) => self.repeat(*operation, pair, term.at)?,
            Form::Reroll(pair) => {
                let roll = self.of(&pair[0])?;
                self.for_each(&pair[1], |it, limit| {
                    it.spend(roll.results().len()).map(|()| roll.rerolled(limit)).map_err(here)
                })?
            }
            Form::Explode(die) => {
                let die = self.of(die)?;
                (0..EXPLOSIONS).try_fold(die.clone(), |rest, _| die.exploded(&rest)).map_err(here)?
            }
        };
        self.spend(result.results().len()).map_err(here)?;
        within_limit(result).map_err(here)
    }

    fn spend(&mut self, work: usize) -> Result<(), FaultKind> {
        self.work_left = self.work_left.checked_sub(work as u64).ok_or(FaultKind::TooMuchWork)?;
        Ok(())
    }

    fn combine(
        &mut self,
        left: &Distribution,
        operation: Binary,
        right: &Distribution,
    ) -> Result<Distribution, FaultKind> {
        self.spend(left.results().len() * right.results().len())?;
        within_limit(left.combined(operation, right)?)
    }

    /// What `then` gives for each result of `first`, weighted by the chance of that result.
    fn for_each(
        &mut self,
        first: &Term,
        then: impl FnMut(&mut Self, Exact) -> Result<Distribution, Fault>,
    ) -> Result<Distribution, Fault> {
        let first = self.of(first)?;
        self.mix(&first, then)
    }

    fn mix(
        &mut self,
        first: &Distribution,
        mut then: impl FnMut(&mut Self, Exact) -> Result<Distribution, Fault>,
    ) -> Result<Distribution, Fault> {
        if let [(only, _)] = first.results() {
            return then(self, *only);
        }
        let mut results = Results::new();
        for &(value, weight) in first.results() {
            results.extend(then(self, value)?.weighted(weight));
        }
        Ok(Distribution::of(results))
    }

    /// What is rolled no times is not worked out, and comes to 0.
    fn repeat(&mut self, operation: Binary, [times, roll]: &[Term; 2], at: usize) -> Result<Distribution, Fault> {
        let times = self.of(times)?;
        let most = rounded_down(times.results()[times.results().len() - 1].0);
        if most < 1 {
            return Ok(Distribution::certain(ZERO));
        } else if most > MOST_ROLLS {
            return Err(FaultKind::TooManyRolls.at(at));
        }
        let roll = self.of(roll)?;
        if self.work_left <= MOST_WORK || times.results().len() == 1 {
            return self.repeat_anew(operation, times, roll, at);
        }
        let key = (operation, times, roll);
        if let Some(result) = MIXED_REPEATS.with_borrow(|known| known.get(&key).cloned()) {
            return Ok(result);
        }
        let result = self.repeat_anew(operation, key.1.clone(), key.2.clone(), at)?;
        MIXED_REPEATS.with_borrow_mut(|known| {
            if known.len() == MOST_MIXED_REPEATS {
                known.clear();
            }
            known.insert(key, result.clone())
        });
        Ok(result)
    }

    fn repeat_anew(
        &mut self,
        operation: Binary,
        times: Distribution,
        roll: Distribution,
        at: usize,
    ) -> Result<Distribution, Fault> {
        let most = rounded_down(times.results()[times.results().len() - 1].0);
        let known = self.repeats.iter().position(|(own, totals)| *own == operation && totals[1] == roll);
        let mut totals = match known {
            Some(index) => self.repeats.swap_remove(index).1,
            None => vec![Distribution::certain(ZERO), roll],
        };
        while totals.len() <= most as usize {
            totals.push(self.combine(&totals[totals.len() - 1], operation, &totals[1]).map_err(|kind| kind.at(at))?);
        }
        let result = self.mix(&times, |it, times| {
            let total = &totals[rounded_down(times).max(0) as usize];
            it.spend(total.results().len()).map(|()| total.clone()).map_err(|kind| kind.at(at))
        });
        if self.repeats.len() < MOST_REPEATS_KEPT {
            self.repeats.push((operation, totals));
        }
        result
    }
}

/// Each is looked through at every repeat.
const MOST_REPEATS_KEPT: usize = 64;
const MOST_MIXED_REPEATS: usize = 1000;

thread_local! {
    /// What a roll comes to when it is repeated a rolled number of times. That is the dearest form, and many situations of
    /// a battle share it. A check does not look here, so that the work which it counts is always the same.
    static MIXED_REPEATS: RefCell<HashMap<(Binary, Distribution, Distribution), Distribution>> = RefCell::default();
}

fn within_limit(result: Distribution) -> Result<Distribution, FaultKind> {
    if result.results().len() as u64 > MOST_RESULTS { Err(FaultKind::TooManyResults) } else { Ok(result) }
}
