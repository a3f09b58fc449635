//! One of the even parts into which a job's battles are cut.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use sim_core::{Problem, Setting};

pub(super) const MOST_PARTS: u64 = 1_000_000;

/// One of several even parts of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// The part's number, counted from 1.
    pub(crate) part: u64,
    pub(crate) of: u64,
}

impl Shard {
    /// Part number `part`, counted from 1, of a job that is cut into `of` parts.
    ///
    /// ```
    /// assert_eq!(sim_batch::Shard::new(2, 4)?.battles(1000), 250..500);
    /// # Ok::<(), sim_core::Problem>(())
    /// ```
    pub fn new(part: u64, of: u64) -> Result<Self, Problem> {
        let shard = Self { part, of };
        if !shard.is_valid() {
            let problem = Problem::about(Setting::Shard, format!("{part}/{of}"), "there is no such part");
            return Err(problem.fix(format!("parts are counted from 1, and there are at most {MOST_PARTS}")));
        }
        Ok(shard)
    }

    pub(crate) fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.part) && self.of <= MOST_PARTS
    }

    /// This part's battles, out of `all`. No two parts differ by more than one battle.
    pub fn battles(self, all: u64) -> Range<u64> {
        let boundary = |part: u64| (u128::from(all) * u128::from(part) / u128::from(self.of)) as u64;
        boundary(self.part - 1)..boundary(self.part)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "part {} of {}", self.part, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_cover_every_battle_once_and_evenly() {
        for (all, of) in [(10, 3), (2, 5), (100_000_000_000_000_000, 999)] {
            let parts: Vec<_> = (1..=of).map(|part| Shard { part, of }.battles(all)).collect();
            assert!(
                parts[0].start == 0
                    && parts[parts.len() - 1].end == all
                    && parts.windows(2).all(|pair| pair[0].end == pair[1].start)
            );
            assert!(parts.iter().all(|part| (all / of..=all / of + 1).contains(&(part.end - part.start))));
        }
    }
}
