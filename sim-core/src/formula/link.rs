//! Gives the names in a formula their meanings, and checks each call.

use super::fault::Fault;
use super::syntax::{Kind, SPLIT, Syntax};
use super::term::{Binary, Form, ONE, Term, Unary, ZERO};
use super::{Formula, Step};
use crate::document::exact::Exact;
use crate::document::spelling::{keyword, nearest, suggestion};

/// All that is done with a formula recurses at each operation, and must fit a small stack.
const MOST_DEPTH: usize = 100;
const ANY: usize = usize::MAX;
/// Each function with the fewest and the most arguments that it takes, and how it is written.
const FUNCTIONS: [(&str, usize, usize, &str); 22] = [
    ("count", 2, 2, "count(n, test)"),
    ("sum", 2, 2, "sum(n, x)"),
    ("best", 2, 2, "best(n, x)"),
    ("worst", 2, 2, "worst(n, x)"),
    ("reroll", 2, 2, "reroll(x, limit)"),
    ("explode", 1, 1, "explode(d6)"),
    ("chance", 1, 1, "chance(p)"),
    ("d", 1, 1, "d(faces)"),
    ("pick", 2, ANY, "pick(i, a, b, ...)"),
    ("if", 2, 3, "if(test, a, b)"),
    ("let", 3, 3, "let(name, x, body)"),
    ("min", 1, ANY, "min(a, b, ...)"),
    ("max", 1, ANY, "max(a, b, ...)"),
    ("floor", 1, 1, "floor(x)"),
    ("ceil", 1, 1, "ceil(x)"),
    ("round", 1, 1, "round(x)"),
    ("abs", 1, 1, "abs(x)"),
    ("and", 1, ANY, "a and b"),
    ("or", 1, ANY, "a or b"),
    ("not", 1, 1, "not a"),
    ("is", 1, 1, "is(\"mounted\")"),
    ("target.is", 1, 1, "target.is(\"mounted\")"),
];

/// What the names that a formula does not define itself stand for.
pub(crate) trait Vocabulary {
    type Input: PartialEq;

    fn find(&self, name: &str) -> Option<Self::Input>;

    /// The input for `function("tag")`; `None` if there is nobody to ask that of.
    fn tag(&self, function: &str, tag: &str) -> Option<Self::Input>;

    fn names(&self) -> Vec<String>;

    /// Why a name that is known elsewhere means nothing here, if that is so.
    fn why_not_here(&self, name: &str) -> Option<&'static str>;

    /// What to do about a name that is near no known one.
    fn how_to_add(&self) -> &'static str;
}

struct Linker<'l, V: Vocabulary> {
    vocabulary: &'l V,
    all_steps: &'l [(&'l str, &'l Syntax)],
    /// The earlier steps, and then the names of the enclosing `let`s.
    scope: Vec<&'l str>,
    /// The index of the step that is being linked.
    step: usize,
    /// The operations that are waiting for the term at hand.
    depth: usize,
    uses: u64,
    inputs: Vec<V::Input>,
}

impl<I: PartialEq> Formula<I> {
    /// Gives a fault for each step that has one.
    pub fn link(steps: &[(&str, &Syntax)], vocabulary: &impl Vocabulary<Input = I>) -> Result<Self, Vec<Fault>> {
        let mut linker =
            Linker { vocabulary, all_steps: steps, scope: Vec::new(), step: 0, depth: 0, uses: 0, inputs: Vec::new() };
        let (mut linked, mut faults) = (Vec::new(), Vec::new());
        for (index, &(name, syntax)) in steps.iter().enumerate() {
            (linker.step, linker.depth, linker.uses) = (index, 0, 0);
            match linker.term(syntax) {
                Ok(term) => linked.push(Step { name: name.to_owned(), term, uses: linker.uses }),
                Err(fault) => faults.push(fault.in_step(name)),
            }
            linker.scope.truncate(index);
            linker.scope.push(name);
        }
        if faults.is_empty() { Ok(Self { steps: linked, inputs: linker.inputs }) } else { Err(faults) }
    }
}

impl<'l, V: Vocabulary> Linker<'l, V> {
    fn term(&mut self, Syntax { at, kind }: &'l Syntax) -> Result<Term, Fault> {
        let operations = match kind {
            Kind::Call(function, arguments) if ["min", "max", "and", "or"].contains(&function.as_str()) => {
                arguments.len().max(2) - 1
            }
            Kind::Call(..) | Kind::Binary(..) => 1,
            _ => 0,
        };
        self.depth += operations;
        if self.depth > MOST_DEPTH {
            let cause = format!("more than the limit of {MOST_DEPTH} operations in a chain");
            return Err(Fault::mistake(*at, cause, SPLIT));
        }
        let form = match kind {
            Kind::Number(number) => Form::Number(*number),
            Kind::Text(_) => return Err(Fault::mistake(*at, "text in quotes", "only `is(\"tag\")` takes text")),
            Kind::Name(name) => self.name(name, *at)?,
            Kind::Binary(operation, pair) => {
                Form::Binary(*operation, [self.term(&pair[0])?, self.term(&pair[1])?].into())
            }
            Kind::Call(function, arguments) => self.call(function, arguments, *at)?,
        };
        self.depth -= operations;
        Ok(Term { at: *at, form })
    }

    fn name(&mut self, name: &str, at: usize) -> Result<Form, Fault> {
        if let Some(index) = self.scope.iter().rposition(|known| *known == name) {
            self.uses |= if index < self.step { 1 << index } else { 0 };
            return Ok(Form::Named(index));
        }
        match (self.vocabulary.find(name), name) {
            (Some(input), _) => Ok(self.input(input)),
            (None, "true") => Ok(Form::Number(ONE)),
            (None, "false") => Ok(Form::Number(ZERO)),
            (None, _) => Err(Fault::mistake(at, format!("unknown name `{name}`"), self.advice_on(name))),
        }
    }

    fn advice_on(&self, name: &str) -> String {
        let known = self.vocabulary.names();
        let known: Vec<_> = known.iter().map(String::as_str).chain(self.scope.iter().copied()).collect();
        if self.all_steps.iter().any(|&(step, _)| step == name) {
            "a step can name only those that are written above it".to_owned()
        } else if let Some(reason) = self.vocabulary.why_not_here(name) {
            reason.to_owned()
        } else if let Some((.., usage)) = FUNCTIONS.iter().find(|(function, ..)| *function == name) {
            format!("it is written `{usage}`")
        } else if let Some(near) = nearest(name, &known) {
            format!("did you mean `{near}`?")
        } else {
            self.vocabulary.how_to_add().to_owned()
        }
    }

    fn input(&mut self, input: V::Input) -> Form {
        Form::Input(self.inputs.iter().position(|known| *known == input).unwrap_or_else(|| {
            self.inputs.push(input);
            self.inputs.len() - 1
        }))
    }

    fn call(&mut self, function: &str, arguments: &'l [Syntax], at: usize) -> Result<Form, Fault> {
        let Some(&(_, fewest, most, usage)) = FUNCTIONS.iter().find(|(known, ..)| *known == function) else {
            let known = FUNCTIONS.iter().map(|(known, ..)| *known);
            return Err(Fault::mistake(at, format!("unknown function `{function}`"), suggestion(function, known)));
        };
        let misuse = |at, cause: String| Fault::mistake(at, cause, format!("it is written `{usage}`"));
        if !(fewest..=most).contains(&arguments.len()) {
            let amount = if arguments.len() < fewest { "too few" } else { "too many" };
            return Err(misuse(at, format!("`{function}` with {amount} arguments")));
        }
        match (function, &arguments[0].kind) {
            ("is" | "target.is", Kind::Text(tag)) => match self.vocabulary.tag(function, &keyword(tag)) {
                Some(input) => Ok(self.input(input)),
                None => Err(Fault::mistake(at, format!("unknown function `{function}`"), self.advice_on(function))),
            },
            ("is" | "target.is", _) => Err(misuse(arguments[0].at, "a tag without quotes".to_owned())),
            ("let", Kind::Name(name)) if !name.contains('.') => {
                let value = self.term(&arguments[1])?;
                self.scope.push(name);
                let body = self.term(&arguments[2])?;
                self.scope.pop();
                Ok(Form::Let([value, body].into()))
            }
            ("let", _) => Err(misuse(arguments[0].at, "`let` without a name".to_owned())),
            ("chance", &Kind::Number(number)) if number > ONE => {
                Err(Fault::mistake(at, format!("a chance of {number}"), "write it as a share, as in `chance(0.25)`"))
            }
            _ => {
                let tests = match function {
                    "count" => &arguments[1..],
                    "if" => &arguments[..1],
                    _ => &[],
                };
                if let Some(fault) = tests.first().and_then(|test| self.untested_roll(test)) {
                    return Err(fault);
                }
                Ok(lowered(function, arguments.iter().map(|it| self.term(it)).collect::<Result<_, _>>()?, at))
            }
        }
    }

    /// A plain roll where a test belongs would always be true, so its comparison has been forgotten.
    fn untested_roll(&self, test: &Syntax) -> Option<Fault> {
        let is_die = |it: &Syntax| matches!(&it.kind, Kind::Call(name, faces) if name == "d" && faces.first().is_some_and(is_number));
        let is_dice = |it: &Syntax| matches!(&it.kind, Kind::Call(name, parts) if name == "sum" && matches!(&parts[..], [n, die] if is_number(n) && is_die(die)));
        let fault = |at| Fault::mistake(at, "a roll that is compared with nothing", "write a test such as `d6 >= 4`");
        match &test.kind {
            Kind::Name(name) => {
                let index = self.scope.iter().rposition(|known| known == name).filter(|&index| index < self.step)?;
                let (step, roll) = self.all_steps[index];
                (is_die(roll) || is_dice(roll)).then(|| fault(roll.at).in_step(step))
            }
            _ => (is_die(test) || is_dice(test)).then(|| fault(test.at)),
        }
    }
}

fn is_number(syntax: &Syntax) -> bool {
    matches!(syntax.kind, Kind::Number(_))
}

/// The form of a call that has the right number of arguments.
fn lowered(function: &str, mut rest: Vec<Term>, at: usize) -> Form {
    let term = |form| Term { at, form };
    let number = |number: Exact| term(Form::Number(number));
    let binary = |operation, left, right| term(Form::Binary(operation, [left, right].into()));
    let truth = |test| binary(Binary::Unequal, test, number(ZERO));
    let choose = |test, yes, no| term(Form::Pick(binary(Binary::Add, truth(test), number(ONE)).into(), vec![no, yes]));
    let first = rest.remove(0);
    match function {
        "count" => Form::Repeat(Binary::Add, [first, truth(rest.remove(0))].into()),
        "sum" => Form::Repeat(Binary::Add, [first, rest.remove(0)].into()),
        "best" => Form::Repeat(Binary::Max, [first, rest.remove(0)].into()),
        "worst" => Form::Repeat(Binary::Min, [first, rest.remove(0)].into()),
        "reroll" => Form::Reroll([first, rest.remove(0)].into()),
        "explode" => match first.form {
            // Each of several dice explodes by itself.
            Form::Repeat(Binary::Add, pair) if matches!(pair[1].form, Form::Die(_)) => {
                let [times, die] = *pair;
                Form::Repeat(Binary::Add, [times, term(Form::Explode(die.into()))].into())
            }
            _ => Form::Explode(first.into()),
        },
        "chance" => Form::Chance(first.into()),
        "d" => Form::Die(first.into()),
        "pick" => Form::Pick(first.into(), rest),
        "if" => choose(first, rest.remove(0), rest.pop().unwrap_or(number(ZERO))).form,
        "min" => rest.into_iter().fold(first, |least, next| binary(Binary::Min, least, next)).form,
        "max" => rest.into_iter().fold(first, |most, next| binary(Binary::Max, most, next)).form,
        "floor" => Form::Unary(Unary::Floor, first.into()),
        "ceil" => Form::Unary(Unary::Ceil, first.into()),
        "round" => Form::Unary(Unary::Round, first.into()),
        "abs" => Form::Unary(Unary::Abs, first.into()),
        "and" => rest.into_iter().fold(truth(first), |all, next| choose(all, truth(next), number(ZERO))).form,
        "or" => rest.into_iter().fold(truth(first), |any, next| choose(any, number(ONE), truth(next))).form,
        "not" => binary(Binary::Equal, first, number(ZERO)).form,
        _ => unreachable!("`{function}` is among the functions"),
    }
}
