//! Exact chances, worked out and not sampled. They are in floating point, which no battle uses.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use crate::document::exact::Exact;

/// The least that a product of chances can be, so that what can happen is never rounded to impossible.
const LEAST_CHANCE: f64 = 1e-250;

/// The product of two chances, which is 0 only if one of them is.
pub(crate) fn both(one: f64, other: f64) -> f64 {
    if one > 0.0 && other > 0.0 { (one * other).max(LEAST_CHANCE) } else { 0.0 }
}

/// The attack whose odds are asked for.
#[derive(Clone, Debug, Default)]
pub struct Situation {
    /// The distance of a shot, in the rule set's own measure; `None` for a blow.
    pub range: Option<Exact>,
    /// What else holds on the grid, in the words of a formula: `charging`, or `alive=3`.
    pub when: Vec<String>,
}

impl From<Option<Exact>> for Situation {
    fn from(range: Option<Exact>) -> Self {
        Self { range, when: Vec::new() }
    }
}

/// The chances between two unit types.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Odds {
    /// What the single attack is, in words.
    pub attack: String,
    /// The chance of each result of the single attack. They add up to 1.
    pub strike: IndexMap<&'static str, f64>,
    /// What the single attack does to the defender's mount, if he has one. For the man such a result is `none`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub mount: IndexMap<&'static str, f64>,
    /// The chance of each amount of damage, from 0 up, where a rule set counts it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub damage: Vec<f64>,
    /// The mean of that damage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// The mean of each step of a game's own formula.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub steps: IndexMap<String, f64>,
    /// A fight to the end, hand to hand and face to face. Who begins is drawn by lot, as in a battle. `None` if it is
    /// too long to work out.
    pub duel: Option<Duel>,
    /// The duel in which the attacker begins, in a rule set whose sides take turns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duel_attacking_first: Option<Duel>,
    /// The duel whose first blow ends a move by the attacker, so that `charge` and `braces` count. Only a grid has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duel_charging: Option<Duel>,
}

/// How a duel ends. It is drawn if it reaches a state in which neither can hurt the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Duel {
    /// The chance that the attacker wins.
    pub attacker: f64,
    /// The chance that the defender wins.
    pub defender: f64,
    /// The chance that neither wins.
    pub draw: f64,
}

impl Odds {
    /// The odds with no duel's chance rounded up to 1 while that duel can end otherwise.
    pub(crate) fn short_of_certainty(self) -> Self {
        Self {
            duel: self.duel.map(Duel::short_of_certainty),
            duel_attacking_first: self.duel_attacking_first.map(Duel::short_of_certainty),
            duel_charging: self.duel_charging.map(Duel::short_of_certainty),
            ..self
        }
    }
}

impl Duel {
    pub(crate) const DRAWN: Self = Self { attacker: 0.0, defender: 0.0, draw: 1.0 };
    pub(crate) const WON_BY: [Self; 2] =
        [Self { attacker: 1.0, defender: 0.0, draw: 0.0 }, Self { attacker: 0.0, defender: 1.0, draw: 0.0 }];

    /// The mean of some duels, each with a weight; a draw if the weights are all 0.
    pub(crate) fn mix(parts: impl IntoIterator<Item = (Self, f64)>) -> Self {
        let sum = parts.into_iter().fold(Self::default(), |sum, (duel, weight)| sum.plus(duel, weight));
        if sum.total() > 0.0 { Self::default().plus(sum, 1.0 / sum.total()) } else { Self::DRAWN }
    }

    pub(crate) fn plus(self, other: Self, weight: f64) -> Self {
        Self {
            attacker: self.attacker + both(weight, other.attacker),
            defender: self.defender + both(weight, other.defender),
            draw: self.draw + both(weight, other.draw),
        }
    }

    fn short_of_certainty(self) -> Self {
        let chances = [self.attacker, self.defender, self.draw];
        let is_open = chances.iter().filter(|&&chance| chance > 0.0).count() > 1;
        let [attacker, defender, draw] =
            chances.map(|chance| if is_open { chance.min(1.0_f64.next_down()) } else { chance });
        Self { attacker, defender, draw }
    }

    fn total(self) -> f64 {
        self.attacker + self.defender + self.draw
    }
}

/// A duel as a Markov chain. Its state is the harm done, which never heals,
/// and a phase (such as whose turn it is), which may go round and round.
pub(crate) trait Chain {
    type Harm: Copy + Ord;

    fn phases(&self) -> usize;

    fn winner(&self, harm: Self::Harm) -> Option<usize>;

    /// Every state that can follow, with its chance.
    fn next(&mut self, harm: Self::Harm, phase: usize) -> Vec<((Self::Harm, usize), f64)>;

    /// How the duel ends from `harm`, for each phase.
    fn solve(&mut self, harm: Self::Harm) -> Vec<Duel>
    where
        Self: Sized,
    {
        solve_from(self, harm, &mut BTreeMap::new())
    }
}

/// For one phase: the chance of each phase that follows with no new harm, and the endings by way of new harm.
type Transitions = (Vec<f64>, Duel);

fn solve_from<C: Chain>(chain: &mut C, harm: C::Harm, known: &mut BTreeMap<C::Harm, Vec<Duel>>) -> Vec<Duel> {
    let phases = chain.phases();
    if let Some(solved) = known.get(&harm) {
        return solved.clone();
    }
    if let Some(winner) = chain.winner(harm) {
        return vec![Duel::WON_BY[winner]; phases];
    }
    let mut rows: Vec<Transitions> = vec![(vec![0.0; phases], Duel::default()); phases];
    for (phase, (stays, ends)) in rows.iter_mut().enumerate() {
        for ((next_harm, next_phase), chance) in chain.next(harm, phase) {
            if next_harm == harm {
                stays[next_phase] += chance;
            } else {
                *ends = ends.plus(solve_from(chain, next_harm, known)[next_phase], chance);
            }
        }
    }
    let solved = eliminate(rows);
    known.insert(harm, solved.clone());
    solved
}

/// How the duel ends from each phase: Gauss-Jordan elimination with no subtraction,
/// so that a tiny chance of harm loses no precision.
fn eliminate(mut rows: Vec<Transitions>) -> Vec<Duel> {
    for phase in 0..rows.len() {
        let (mut stays, ends) = rows[phase].clone();
        stays[phase] = 0.0;
        let leaves = stays.iter().sum::<f64>() + ends.total();
        let ends = if leaves > 0.0 { Duel::default().plus(ends, 1.0 / leaves) } else { Duel::DRAWN };
        for chance in stays.iter_mut().filter(|chance| **chance > 0.0) {
            *chance /= leaves;
        }
        for (other_stays, other_ends) in &mut rows {
            let through = std::mem::take(&mut other_stays[phase]);
            for (chance, onward) in other_stays.iter_mut().zip(&stays) {
                *chance += through * onward;
            }
            *other_ends = other_ends.plus(ends, through);
        }
        rows[phase] = (stays, ends);
    }
    rows.into_iter().map(|(_, ends)| ends).collect()
}
