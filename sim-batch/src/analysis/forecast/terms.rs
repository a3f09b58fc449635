//! The terms whose weighted sum is the log-odds that one army beats another.
//!
//! The broad terms carry what is learnt of some armies over to all others, at any costs. The narrow ones mend what the
//! broad ones get wrong about armies that have played often.

use super::worths::USUAL_SLOPE;
use crate::analysis::market::BoughtArmy;
use crate::stats::logistic::Belief;
use crate::stats::math::ln;

/// Armies are alike if their shares fall in the same part, when the whole is cut into one of these numbers of parts.
const LIKENESS_PARTS: [f64; 3] = [1.0, 4.0, 9.0];
/// A tuned value bends the worth of a unit type at these shares of its range.
const BENDS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// What a term stands for.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// The logarithm of the army's worth.
    Size,
    /// The army is the side that was kept as it was written.
    KeptSide,
    /// The army has a unit type.
    Has,
    /// A unit type's share of the army's worth, or the root of that share.
    Share,
    /// The product of two shares in one army, or of their roots.
    Together,
    /// The product of one army's share and the other's, or of their roots.
    Against,
    /// A share times a tuned value.
    Tuned,
    /// A share times how far a tuned value is beyond a bend.
    Bend,
    /// The army is one of some like armies, or is one very army.
    Likeness,
    /// Armies like this one meet armies like that.
    Meeting,
}

impl Kind {
    /// What is believed of such a weight before any battle. The doubts are about those that best foretold the later
    /// rounds of a search from its earlier ones, in four games.
    fn prior(self) -> Belief {
        let doubt = match self {
            Self::Size => return Belief { mean: USUAL_SLOPE, doubt: 5.0 },
            Self::KeptSide | Self::Tuned => 8.0,
            Self::Against | Self::Bend => 2.0,
            Self::Share => 1.5,
            Self::Together => 1.2,
            Self::Has | Self::Meeting => 0.22,
            Self::Likeness => 0.12,
        };
        Belief { mean: 0.0, doubt }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub key: u64,
    pub prior: Belief,
}

impl Term {
    pub fn of<const N: usize>(kind: Kind, parts: [u64; N]) -> Self {
        Self { key: parts.into_iter().fold(mixed(0, kind as u64), mixed), prior: kind.prior() }
    }
}

/// A hash of `hash` and `part`, which is the same on every platform.
pub(super) fn mixed(hash: u64, part: u64) -> u64 {
    let spread = (hash.rotate_left(23) ^ part).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ (spread >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// A value that `balance` may tune, as a battle had it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::analysis) struct Tuning {
    /// The unit type whose stat it is; `None` for a value of the whole game.
    pub unit: Option<usize>,
    /// Where it stands in its range, from 0 to 1.
    pub place: f64,
    /// Where it was written.
    pub written: f64,
}

/// A unit type, with its share of an army's worth and the root of that share.
pub(super) type Share = (usize, [f64; 2]);

/// An army as the terms see it.
pub(super) struct Makeup {
    size: f64,
    pub shares: Vec<Share>,
    /// The class of like armies at each of [`LIKENESS_PARTS`], and last the army's own.
    classes: [u64; 4],
}

impl Makeup {
    /// `usual` is the worth of an army of the usual size.
    pub fn of(army: &BoughtArmy, worths: &[f64], usual: f64) -> Self {
        let worth = army.cost(worths);
        let mut classes = [0, 1, 2, 3];
        let mut shares = Vec::with_capacity(army.units.len());
        for &(unit, count) in &army.units {
            let share = f64::from(count) * worths[unit] / worth;
            let parts = LIKENESS_PARTS.iter().map(|parts| (share * parts).ceil() as u64).chain([count.into()]);
            classes.iter_mut().zip(parts).for_each(|(class, part)| *class = mixed(*class, (unit as u64) << 32 | part));
            shares.push((unit, [share, share.sqrt()]));
        }
        Self { size: if army.is_kept_side() { 0.0 } else { ln(worth / usual) }, shares, classes }
    }

    /// Shows `see` each term of the army's own strength, with its value.
    pub fn own_terms(&self, tunings: &[Tuning], mut see: impl FnMut(Term, f64)) {
        if self.shares.is_empty() {
            return see(Term::of(Kind::KeptSide, []), 1.0);
        }
        see(Term::of(Kind::Size, []), self.size);
        self.classes.iter().for_each(|&class| see(Term::of(Kind::Likeness, [class]), 1.0));
        for (at, &(unit, shares)) in self.shares.iter().enumerate() {
            see(Term::of(Kind::Has, [unit as u64]), 1.0);
            for (form, share) in shares.into_iter().enumerate() {
                let own = (2 * unit + form) as u64;
                see(Term::of(Kind::Share, [own]), share);
                for &(other, others) in &self.shares[at + form..] {
                    see(Term::of(Kind::Together, [own, other as u64]), share * others[form]);
                }
                for (value, tuning) in (0..).zip(tunings).filter(|(_, it)| it.unit.is_none_or(|its| its == unit)) {
                    see(Term::of(Kind::Tuned, [own, value]), share * (tuning.place - tuning.written));
                    for (index, bend) in (0..).zip(BENDS) {
                        let beyond = |place: f64| (place - bend).abs();
                        let bent = beyond(tuning.place) - beyond(tuning.written);
                        see(Term::of(Kind::Bend, [own, value, index]), share * bent);
                    }
                }
            }
        }
    }

    /// The term for this army's meeting with `enemy`, and its value.
    pub fn meeting_term(&self, enemy: &Self) -> (Term, f64) {
        let [own, enemy] = [self, enemy].map(|army| army.classes[1]);
        (Term::of(Kind::Meeting, [own.min(enemy), own.max(enemy)]), sign(own, enemy))
    }
}

/// The term for what one unit type does against another, in one `form` of their shares, and the sign of its value.
pub(super) fn against_term(own: usize, enemy: usize, form: usize) -> (Term, f64) {
    let [own, enemy] = [own as u64, enemy as u64];
    (Term::of(Kind::Against, [own.min(enemy) << 1 | form as u64, own.max(enemy)]), sign(own, enemy))
}

/// What one side gains the other loses, so a term of two things is kept once and has a sign.
fn sign(own: u64, enemy: u64) -> f64 {
    f64::from(own.cmp(&enemy) as i8)
}
