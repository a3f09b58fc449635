//! How many battles had no winner, and why.

use std::iter::Sum;

use serde::Serialize;

use crate::stats::summary::Summary;

const TIMEOUT: &str = "timeout";
const STALEMATE: &str = "stalemate";

/// The draws among some battles. They count as half a win, so many of them make anything look even.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Undecided {
    /// All the battles.
    pub battles: u64,
    /// The battles with no winner.
    pub draws: u64,
    /// The draws in which time ran out.
    pub timeouts: u64,
    /// The draws in which the fighting stopped, or never began.
    pub stalemates: u64,
}

impl Undecided {
    /// `ended_by` counts the battles that ended for a reason.
    pub(crate) fn new(battles: u64, draws: u64, ended_by: impl Fn(&str) -> Option<u64>) -> Self {
        let [timeouts, stalemates] = [TIMEOUT, STALEMATE].map(|end| ended_by(end).unwrap_or(0).min(draws));
        Self { battles, draws, timeouts, stalemates }
    }

    pub(crate) fn add(&mut self, is_drawn: bool, end: &str) {
        self.battles += 1;
        self.draws += u64::from(is_drawn);
        self.timeouts += u64::from(is_drawn && end == TIMEOUT);
        self.stalemates += u64::from(is_drawn && end == STALEMATE);
    }

    /// Whether more than half the battles had no winner.
    pub fn is_most(&self) -> bool {
        2 * self.draws > self.battles
    }
}

impl From<&Summary> for Undecided {
    fn from(summary: &Summary) -> Self {
        Self::new(summary.runs, summary.draws.count, |end| summary.ends.get(end).copied())
    }
}

impl Sum for Undecided {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            battles: sum.battles + part.battles,
            draws: sum.draws + part.draws,
            timeouts: sum.timeouts + part.timeouts,
            stalemates: sum.stalemates + part.stalemates,
        })
    }
}
