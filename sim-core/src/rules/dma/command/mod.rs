//! How an army is commanded: what it makes of the two armies, its plan, and where it stands. All of it is house rules.
//!
//! What follows from the scenario alone is worked out once: the `Commands`, their `Appraisal`, and each side's
//! `Options`. Each battle then draws a `BattlePlan` from those options and deploys by it. A choice that was made once
//! for all battles would flip at some value of a stat, and every result would jump there. Drawn by lot, with odds
//! that follow the estimates, it makes a result an average over sensible play.
//!
//! Both sides choose at once, and know of each other only what the scenario says. What depends on the course of a
//! battle is in `battle/tactics`.

pub(super) mod appraisal;
pub(super) mod commands;
pub(super) mod deployment;
pub(super) mod options;
pub(super) mod plan;
pub(super) mod preferences;
mod sighting;
