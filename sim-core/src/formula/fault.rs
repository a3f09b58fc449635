//! What can be wrong with a formula, and where in it.

use super::{MOST_RESULTS, MOST_ROLLS};

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// The name of the step that it is in; empty until that is known.
    pub step: String,
    /// The byte of that step's text at which it begins.
    pub at: usize,
    pub kind: FaultKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    /// Something that is wrong whatever the inputs.
    Mistake {
        cause: String,
        fix: String,
    },
    DividesByZero,
    /// A divisor that could not be shown never to be 0.
    MayDivideByZero,
    TooManyRolls,
    TooManyFaces,
    TooManyResults,
    TooMuchWork,
    NumberTooLarge,
}

impl FaultKind {
    pub fn at(self, at: usize) -> Fault {
        Fault { step: String::new(), at, kind: self }
    }
}

impl Fault {
    pub fn mistake(at: usize, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        FaultKind::Mistake { cause: cause.into(), fix: fix.into() }.at(at)
    }

    pub fn in_step(self, name: &str) -> Self {
        if self.step.is_empty() { Self { step: name.to_owned(), ..self } } else { self }
    }

    pub fn cause_and_fix(&self) -> (String, String) {
        const GUARD: &str = "divide by `max(1, ...)`, or only within an `if` that rules out 0";
        const SIMPLER: &str = "roll fewer dice, or let fewer of the steps wait to be used";
        let (cause, fix) = match &self.kind {
            FaultKind::Mistake { cause, fix } => (cause.clone(), fix.as_str()),
            FaultKind::DividesByZero => ("division by zero".to_owned(), GUARD),
            FaultKind::MayDivideByZero => ("a divisor that may be zero".to_owned(), "divide by `max(1, ...)`"),
            FaultKind::TooManyRolls => (format!("more than the limit of {MOST_ROLLS} rolls"), "roll fewer"),
            FaultKind::TooManyFaces => {
                (format!("a die with more than the limit of {MOST_ROLLS} faces"), "use `chance`")
            }
            FaultKind::TooManyResults => (format!("more than the limit of {MOST_RESULTS} different results"), SIMPLER),
            FaultKind::TooMuchWork => ("more combinations of dice than the limit allows".to_owned(), SIMPLER),
            FaultKind::NumberTooLarge => {
                ("a number of more than 18 digits".to_owned(), "use smaller numbers, or `round`")
            }
        };
        (cause, fix.to_owned())
    }
}
