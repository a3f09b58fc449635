//! A step whose names have their meanings, in the few forms to which all that can be written comes down.

use num_rational::Ratio;

use super::fault::FaultKind;
use crate::document::exact::Exact;

/// The greatest numerator or denominator, so that the sum of two fractions can be worked out in 128 bits.
pub(super) const LARGEST: i128 = 10_i128.pow(18);
/// The most dice that `explode` adds.
pub(super) const EXPLOSIONS: i64 = 10;
pub(super) const ZERO: Exact = Exact::whole(0);
pub(super) const ONE: Exact = Exact::whole(1);

#[derive(Debug)]
pub(super) struct Term {
    /// The byte of the step's text at which it is written.
    pub at: usize,
    pub form: Form,
}

#[derive(Debug)]
pub(super) enum Form {
    Number(Exact),
    Input(usize),
    /// An earlier step, or the name of an enclosing `let`, counted from the first step.
    Named(usize),
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<[Term; 2]>),
    /// Works only the branch that the first term chooses, counted from 1.
    Pick(Box<Term>, Vec<Term>),
    Let(Box<[Term; 2]>),
    Die(Box<Term>),
    Chance(Box<Term>),
    /// Rolls the second term as often as the first says, and combines the results.
    Repeat(Binary, Box<[Term; 2]>),
    Reroll(Box<[Term; 2]>),
    Explode(Box<Term>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Unary {
    Floor,
    Ceil,
    Round,
    Abs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Unary {
    pub fn apply(self, Exact(number): Exact) -> Exact {
        Exact(match self {
            Self::Floor => number.floor(),
            Self::Ceil => number.ceil(),
            Self::Round => number.round(),
            Self::Abs => number.max(-number),
        })
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, left: Exact, right: Exact) -> Result<Exact, FaultKind> {
        let [a, b, c, d] =
            [left.numerator(), left.denominator(), right.numerator(), right.denominator()].map(i128::from);
        let truth = |is_true: bool| Ok(Exact::whole(is_true.into()));
        match self {
            Self::Add => fraction(a * d + c * b, b * d),
            Self::Subtract => fraction(a * d - c * b, b * d),
            Self::Multiply => fraction(a * c, b * d),
            Self::Divide if c == 0 => Err(FaultKind::DividesByZero),
            Self::Divide => fraction(a * d, b * c),
            Self::Min => Ok(left.min(right)),
            Self::Max => Ok(left.max(right)),
            Self::Equal => truth(left == right),
            Self::Unequal => truth(left != right),
            Self::Less => truth(left < right),
            Self::AtMost => truth(left <= right),
            Self::Greater => truth(left > right),
            Self::AtLeast => truth(left >= right),
        }
    }
}

#[inline]
fn fraction(numerator: i128, denominator: i128) -> Result<Exact, FaultKind> {
    let (numerator, denominator) = match denominator {
        1 => (numerator, 1),
        _ => Ratio::new(numerator, denominator).into_raw(),
    };
    if numerator.abs().max(denominator) > LARGEST {
        return Err(FaultKind::NumberTooLarge);
    }
    Ok(Exact(Ratio::new_raw(numerator as i64, denominator as i64)))
}

pub(super) fn rounded_down(number: Exact) -> i64 {
    number.0.floor().to_integer()
}

/// The index of the branch that `pick` takes: the nearest end if there is no such one.
pub(super) fn branch(choice: Exact, branches: usize) -> usize {
    rounded_down(choice).clamp(1, branches as i64) as usize - 1
}
