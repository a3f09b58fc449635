//! Questions that take many different battles to answer: what changed, what evens it, what beats what.
//!
//! An analysis describes small trials, and a [`Lab`] plays them. A search takes the same path on every platform and at
//! any thread count. Nothing here knows the gate, or how a result is shown.
//!
//! | Question | Function |
//! |---|---|
//! | Does this change matter? | [`compare()`] |
//! | Which value makes the battle even? | [`solve()`] |
//! | Which numbers does the result hang on? | [`worth_of_stats`], [`rank`], [`ColumnEffects`] |
//! | Would other orders do better? | [`tactics()`] |
//! | Which uncertain values agree with the record? | [`fit()`] |
//! | What beats what at equal cost? | [`matchups()`] |
//! | Which armies are best? | [`armies()`] |
//! | What should each unit type cost? | [`price`] |
//! | Which changes make the game even? | [`balance()`] |

mod armies;
mod balance;
mod compare;
mod fit;
mod forecast;
mod lab;
mod market;
mod matchups;
mod pricing;
mod sensitivity;
mod solve;
mod tactics;

pub(crate) use armies::judge::MOST_LOOKS;
pub use armies::{Armies, ArmiesRequest, BalanceScore, FieldedArmy, UnitUse, Use, armies, expected_scores};
pub use balance::{BalanceRequest, Balanced, BeforeAndAfter, Help, NewCost, NewValue, Obstacle, balance};
pub use compare::{Comparison, Shift, Variant, compare};
pub use fit::{Fit, FittedValue, Middle, TradeOff, check_can_be_fitted, fit};
pub use lab::{ExtraColumns, Interim, Lab, SoFar, Tabular};
pub use market::{FieldDrafts, NamedArmy};
pub use matchups::{Agreement, Difference, Matchups, PlayTests, matchups};
pub use pricing::{
    Combination, ConditionPrices, FormulaFit, GoodArmies, Price, PriceRequest, PriceStatus, Prices, Rounding, price,
    units_as_toml, write_roster, write_units,
};
pub use sensitivity::{
    ColumnEffects, Effects, HouseRules, Omission, RangeEffect, Ranking, Reason, StatWorth, StatsWorth, rank,
    worth_of_stats,
};
pub use solve::{Solution, Tried, solve};
pub use tactics::{Growth, Judgement, OrderKind, Tactics, TriedOrders, Worth, tactics};

pub use crate::files::cells::Cell;
pub use crate::stats::interval::Estimate;
pub use crate::stats::score::Score;
pub use crate::stats::undecided::Undecided;
