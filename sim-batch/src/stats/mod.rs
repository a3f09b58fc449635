//! Totals of battles, the estimates and intervals that follow from them, and the arithmetic that analyses share.
//!
//! Totals are integers, so no result depends on how the work was cut or in which order it was added up. This folder
//! must not know how battles are played, which points a job has, or any file.

pub(crate) mod breaking;
pub(crate) mod distributions;
pub(crate) mod histogram;
pub(crate) mod interval;
pub(crate) mod logistic;
pub(crate) mod math;
pub(crate) mod score;
pub(crate) mod spread;
pub(crate) mod summary;
pub(crate) mod tally;
pub(crate) mod undecided;
pub(crate) mod zero_sum;
