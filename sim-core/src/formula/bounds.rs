//! What a formula can come to when its inputs are known only to lie within spans.
//!
//! The bounds may be too wide, but never too narrow. So a formula that raises no doubt here cannot fail for any such
//! inputs, and one that does may still be sound.

use super::fault::{Fault, FaultKind};
use super::term::{Binary, EXPLOSIONS, Form, LARGEST, ONE, Term, Unary, ZERO, branch, rounded_down};
use super::{Formula, MOST_RESULTS, MOST_ROLLS, MOST_WORK};
use crate::document::exact::Exact;

/// The values that a number may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub least: Exact,
    pub most: Exact,
    /// No value has a greater denominator.
    pub denominator: u64,
}

impl Span {
    pub fn exactly(value: Exact) -> Self {
        Self { least: value, most: value, denominator: value.denominator() as u64 }
    }

    pub fn whole(least: impl Into<i64>, most: impl Into<i64>) -> Self {
        Self { least: Exact::whole(least.into()), most: Exact::whole(most.into()), denominator: 1 }
    }

    pub fn union(self, other: Self) -> Self {
        let denominator = self.denominator.max(other.denominator);
        Self { least: self.least.min(other.least), most: self.most.max(other.most), denominator }
    }

    pub(super) fn is_point(self) -> bool {
        self.least == self.most
    }

    /// No value is farther from 0.
    fn size(self) -> u64 {
        (rounded_down(self.most) + 1).max(-rounded_down(self.least)) as u64
    }

    /// How many values it has, if it is whole.
    fn most_values(self) -> u64 {
        match self.denominator {
            _ if self.is_point() => 1,
            1 => (self.most.0 - self.least.0).to_integer() as u64 + 1,
            _ => u64::MAX,
        }
    }

    fn unary(self, operation: Unary) -> Self {
        let [low, high] = [self.least, self.most].map(|end| operation.apply(end));
        match operation {
            Unary::Abs if self.least < ZERO && ZERO < self.most => Self { least: ZERO, most: low.max(high), ..self },
            Unary::Abs => Self { least: low.min(high), most: low.max(high), ..self },
            _ => Self { least: low, most: high, denominator: 1 },
        }
    }

    /// Every operation but a test of equality is at its least and its greatest at the ends of the two spans.
    fn binary(self, operation: Binary, right: Self) -> Result<Self, FaultKind> {
        if self.is_point() && right.is_point() {
            return operation.apply(self.least, right.least).map(Self::exactly);
        }
        let meet = self.least <= right.most && right.least <= self.most;
        let denominator = match operation {
            Binary::Equal | Binary::Unequal if meet => return Ok(Self::whole(0, 1)),
            Binary::Divide if right.least <= ZERO && ZERO <= right.most => return Err(FaultKind::MayDivideByZero),
            Binary::Divide => self.denominator.saturating_mul(right.denominator).saturating_mul(right.size()),
            Binary::Add | Binary::Subtract | Binary::Multiply => self.denominator.saturating_mul(right.denominator),
            Binary::Min | Binary::Max => self.denominator.max(right.denominator),
            _ => 1,
        };
        let corner = |left, right| operation.apply(left, right).map(Self::exactly);
        let with = |left| Ok(corner(left, right.least)?.union(corner(left, right.most)?));
        Self { denominator, ..with(self.least)?.union(with(self.most)?) }.within_limit()
    }

    /// The totals of from `fewest` to `most` of its values, where `fewest` is at least 1.
    fn total(self, fewest: i64, most: i64) -> Result<Self, FaultKind> {
        let denominator = self.denominator.saturating_pow(if self.is_point() { 1 } else { most as u32 });
        Self { denominator, ..self.binary(Binary::Multiply, Self::whole(fewest, most))? }.within_limit()
    }

    fn within_limit(self) -> Result<Self, FaultKind> {
        let fits = i128::from(self.size()) * i128::from(self.denominator) <= LARGEST;
        if fits { Ok(self) } else { Err(FaultKind::NumberTooLarge) }
    }
}

/// A fault that the spans do not rule out.
pub(super) struct Doubt {
    pub fault: Fault,
    /// The [bits](input_bit) of the inputs that it hangs on.
    pub inputs: u64,
}

pub(super) fn input_bit(index: usize) -> u64 {
    1 << (index % u64::BITS as usize)
}

#[derive(Clone, Copy)]
struct Bound {
    span: Span,
    /// The most different results for one set of inputs, and one value of each name.
    results: u64,
    /// The inputs that it hangs on.
    inputs: u64,
    /// Whether it hangs on a name whose value is rolled.
    varies: bool,
}

impl Bound {
    fn certain(span: Span, inputs: u64) -> Self {
        Self { span, results: 1, inputs, varies: false }
    }

    fn from(parts: &[Self], span: Span, results: u64) -> Self {
        let inputs = parts.iter().fold(0, |inputs, part| inputs | part.inputs);
        Self { span, results: results.min(span.most_values()), inputs, varies: parts.iter().any(|part| part.varies) }
    }

    /// The bound of a name that has this value.
    fn named(self) -> Self {
        Self { results: 1, varies: self.varies || self.results > 1, ..self }
    }
}

/// Follows an evaluation, with bounds in place of distributions.
struct Survey<'s> {
    inputs: &'s [Span],
    names: Vec<Bound>,
    /// The most times that the term at hand is worked out.
    visits: u64,
    /// The inputs that decide whether it is reached.
    guards: u64,
    work: u64,
}

impl<I> Formula<I> {
    /// The span of the result, if the formula can be seen not to fail for any of these inputs.
    pub fn bounds(&self, inputs: &[Span]) -> Option<Span> {
        self.survey(inputs).ok()
    }

    pub(super) fn survey(&self, inputs: &[Span]) -> Result<Span, Doubt> {
        let mut survey = Survey { inputs, names: Vec::new(), visits: 1, guards: 0, work: 0 };
        let mut values = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let in_step = |doubt: Doubt| Doubt { fault: doubt.fault.in_step(&step.name), ..doubt };
            let bound = survey.of(&step.term).map_err(in_step)?;
            let states = survey.visits.saturating_mul(bound.results);
            values.push(if bound.varies { states.min(bound.span.most_values()) } else { bound.results });
            survey.names.push(bound.named());
            let live = values.iter().enumerate().filter(|&(step, _)| self.live_after(index) >> step & 1 == 1);
            survey.visits = live.fold(1, |product: u64, (_, &values)| product.saturating_mul(values)).min(states);
            if survey.visits > MOST_RESULTS {
                return Err(in_step(Doubt { fault: FaultKind::TooManyResults.at(step.term.at), inputs: u64::MAX }));
            }
        }
        Ok(survey.names[survey.names.len() - 1].span)
    }
}

impl Survey<'_> {
    fn of(&mut self, term: &Term) -> Result<Bound, Doubt> {
        let guards = self.guards;
        let doubt = |kind: FaultKind, inputs: u64| Doubt { fault: kind.at(term.at), inputs: inputs | guards };
        let bound = match &term.form {
            Form::Number(number) => Bound::certain(Span::exactly(*number), 0),
            Form::Input(index) => Bound::certain(self.inputs[*index], input_bit(*index)),
            Form::Named(index) => self.names[*index],
            Form::Unary(operation, inner) => {
                let inner = self.of(inner)?;
                Bound::from(&[inner], inner.span.unary(*operation), inner.results)
            }
            Form::Binary(operation, pair) => {
                let [left, right] = [self.of(&pair[0])?, self.of(&pair[1])?];
                let blamed = |kind: FaultKind| match kind {
                    FaultKind::NumberTooLarge => doubt(kind, left.inputs | right.inputs),
                    _ => doubt(FaultKind::MayDivideByZero, right.inputs),
                };
                self.spend(left.results * right.results);
                let span = left.span.binary(*operation, right.span).map_err(blamed)?;
                Bound::from(&[left, right], span, left.results * right.results)
            }
            Form::Pick(choice, branches) => self.pick(choice, branches)?,
            Form::Let(pair) => {
                let (value, visits) = (self.of(&pair[0])?, self.visits);
                self.names.push(value.named());
                self.visits = visits.saturating_mul(value.results);
                let body = self.of(&pair[1])?;
                self.names.pop();
                self.visits = visits;
                let varies = self.names.iter().any(|name| name.varies) && (value.varies || body.varies);
                Bound { varies, ..Bound::from(&[value, body], body.span, value.results * body.results) }
            }
            Form::Die(faces) => {
                let faces = self.of(faces)?;
                let [least, most] = [faces.span.least, faces.span.most].map(|end| rounded_down(end).max(0));
                if most > MOST_ROLLS {
                    return Err(doubt(FaultKind::TooManyFaces, faces.inputs));
                }
                self.spend(faces.results * most as u64);
                Bound::from(&[faces], Span::whole(least.min(1), most), u64::MAX)
            }
            Form::Chance(chance) => {
                let chance = self.of(chance)?;
                Bound::from(&[chance], Span::whole(chance.span.least >= ONE, chance.span.most > ZERO), 2)
            }
            Form::Repeat(operation, pair) => self.repeat(*operation, pair, doubt)?,
            Form::Reroll(pair) => {
                let [roll, limit] = [self.of(&pair[0])?, self.of(&pair[1])?];
                self.spend(roll.results * limit.results);
                Bound::from(&[roll, limit], roll.span, roll.results)
            }
            Form::Explode(die) => {
                let die = self.of(die)?;
                let span = die.span.total(1, EXPLOSIONS + 1).map_err(|kind| doubt(kind, die.inputs))?;
                Bound::from(&[die], span, die.results * (EXPLOSIONS as u64 + 1))
            }
        };
        self.spend(bound.results);
        match (bound.results > MOST_RESULTS, self.work > MOST_WORK) {
            (true, _) => Err(doubt(FaultKind::TooManyResults, bound.inputs)),
            (_, true) => Err(doubt(FaultKind::TooMuchWork, u64::MAX)),
            _ => Ok(bound),
        }
    }

    fn spend(&mut self, work: u64) {
        self.work = self.work.saturating_add(self.visits.saturating_mul(work));
    }

    /// Surveys a term that is reached only as `guard` decides.
    fn guarded(&mut self, guard: Bound, term: &Term) -> Result<Bound, Doubt> {
        let outer = self.guards;
        self.guards |= guard.inputs;
        let bound = self.of(term);
        self.guards = outer;
        bound
    }

    fn pick(&mut self, choice: &Term, branches: &[Term]) -> Result<Bound, Doubt> {
        let choice = self.of(choice)?;
        let [first, last] = [choice.span.least, choice.span.most].map(|end| branch(end, branches.len()));
        let mut all = self.guarded(choice, &branches[first])?;
        for other in &branches[first + 1..=last] {
            let other = self.guarded(choice, other)?;
            let results = if choice.results > 1 { all.results + other.results } else { all.results.max(other.results) };
            all = Bound::from(&[all, other], all.span.union(other.span), results);
        }
        Ok(Bound::from(&[choice, all], all.span, all.results))
    }

    fn repeat(
        &mut self,
        operation: Binary,
        [times, roll]: &[Term; 2],
        doubt: impl Fn(FaultKind, u64) -> Doubt,
    ) -> Result<Bound, Doubt> {
        let times = self.of(times)?;
        let [fewest, most] = [times.span.least, times.span.most].map(rounded_down);
        if most < 1 {
            return Ok(Bound::certain(Span::exactly(ZERO), times.inputs));
        } else if most > MOST_ROLLS {
            return Err(doubt(FaultKind::TooManyRolls, times.inputs));
        }
        let roll = self.guarded(times, roll)?;
        let (span, results) = match operation {
            Binary::Add => {
                let too_large = |kind| doubt(kind, times.inputs | roll.inputs);
                let partial = roll.span.total(1, most).map_err(too_large)?;
                let results = roll.results.saturating_pow(most as u32).min(partial.most_values());
                (roll.span.total(fewest.max(1), most).map_err(too_large)?, results)
            }
            _ => (roll.span, roll.results),
        };
        // The totals of a roll that is the same at each visit are worked out once.
        let totals = results.saturating_mul(roll.results * most as u64);
        self.work = self.work.saturating_add(totals.saturating_mul(if roll.varies { self.visits } else { 1 }));
        let results = results.saturating_mul(times.results);
        self.spend(results);
        let span = if fewest < 1 { span.union(Span::exactly(ZERO)) } else { span };
        Ok(Bound::from(&[times, roll], span, results))
    }
}
