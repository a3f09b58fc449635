//! An amount of supply.

use crate::document::exact::Exact;

/// Supply in millionths, so that a day's feeding is integer arithmetic.
pub(super) type Ration = i64;

pub(super) fn ration(amount: Exact) -> Ration {
    amount.millionths() as Ration
}
