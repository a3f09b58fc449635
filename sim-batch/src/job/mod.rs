//! Playing battles: on many threads, in order, at each point of a sweep, and into totals and rows.
//!
//! Resuming and merging read rows back into the same totals that playing fills, so there is no checkpoint
//! format and no second way to a summary. Battles and campaigns share all of that, through `playable`.
//! This folder must not know any analysis, or the gate.

pub(crate) mod batch;
pub(crate) mod battles;
pub(crate) mod campaign;
pub(crate) mod effort;
pub(crate) mod merge;
mod meta;
pub(crate) mod places;
pub(crate) mod plan;
mod play;
mod playable;
mod point_totals;
pub(crate) mod record;
pub(crate) mod redraws;
pub(crate) mod results;
pub(crate) mod runner;
mod totals;
