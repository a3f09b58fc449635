//! Questions that take many different battles to answer: what changed, what evens it, what beats what.
//!
//! An analysis describes small trials, and a [`Lab`] plays them. Decisions that steer a search use only arithmetic
//! and square roots, which are the same on every platform. Nothing here knows the gate, or how a result is shown.

mod armies;
mod column_effects;
mod compare;
mod cost_search;
mod curve;
mod duels;
mod equilibrium;
mod fair_costs;
mod fit;
mod formula;
mod house_rules;
mod lab;
mod market;
mod matchups;
mod mixed;
mod morris;
mod omission;
mod price;
pub(crate) mod roster_file;
mod sensitivity;
mod so_far;
mod solve;
mod table;
mod tactics;
mod tournament;
mod trial;
mod watched;
mod whole;

pub use column_effects::{ColumnEffects, Effects};
pub use compare::{Comparison, Shift, Variant, compare};
pub use duels::price;
pub use fit::{Fit, FittedValue, Middle, TradeOff, check_can_be_fitted, fit};
pub use house_rules::{HouseRules, house_rules};
pub use lab::Lab;
pub use matchups::{Matchups, matchups};
pub use morris::{Factor, Ranking, rank};
pub use omission::{Omission, Reason};
pub use price::{Counter, Price, Prices, Status};
pub use sensitivity::{StatWorth, StatsWorth, worth_of_stats};
pub use so_far::{Interim, SoFar};
pub use solve::{Solution, Tried, solve};
pub use table::Tabular;
pub use tactics::{Attempt, Growth, Judgement, OrderKind, Tactics, Worth, tactics};
pub use trial::ExtraColumns;

pub use {
    armies::{Armies, ArmiesRequest, BalanceScore, FieldedArmy, UnitUse, Use, armies, balance},
    formula::FormulaFit,
    market::NamedArmy,
    mixed::{Combination, Condition, GoodArmies, Mixed, MixedRequest, price_mixed},
    price::Method,
    whole::Rounding,
};

pub use crate::files::cells::Cell;
pub use crate::stats::interval::Estimate;
pub use crate::stats::score::Score;
pub use crate::stats::undecided::Undecided;
