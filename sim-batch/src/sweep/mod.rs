//! Which variants of a scenario a job plays, and how its battles are cut into shards.
//!
//! Everything here is typed but `parse`, which reads the text of the command line into those types.
//! This folder must not know how battles are played, what they gave, or how a file is opened.

pub(crate) mod axis;
pub(crate) mod design;
mod hypercube;
mod parse;
pub(crate) mod points;
pub(crate) mod shard;
pub(crate) mod span;
pub(crate) mod stored;

/// The most points that a sweep may have, and so the most values of an axis.
const MOST_POINTS: usize = 100_000;
