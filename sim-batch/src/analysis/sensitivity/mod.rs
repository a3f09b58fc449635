//! Which numbers does the result hang on?
//!
//! There are two methods: one more point of each stat, and Morris's walks through some ranges. Each follows the first
//! side's score, or in [`ColumnEffects`] the mean of one column of the results.

mod column_effects;
mod house_rules;
mod morris;
mod omission;
mod stats;

pub use self::column_effects::{ColumnEffects, Effects};
pub use self::house_rules::HouseRules;
pub use self::morris::{RangeEffect, Ranking, rank};
pub use self::omission::{Omission, Reason};
pub use self::stats::{StatWorth, StatsWorth, worth_of_stats};
