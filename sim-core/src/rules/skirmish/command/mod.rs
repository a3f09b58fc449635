//! An army's plan, and the estimates on which it rests. All of it is house rules.
//!
//! Nothing here plays a battle ahead, or looks at a group's name or a unit's cost. Wherever a choice could flip at one
//! value of a stat, each battle draws that value by lot, so that a result is an average over sensible play.

pub(super) mod arm;
pub(super) mod estimate;
pub(super) mod kinds;
pub(super) mod plan;
pub(super) mod stance;
