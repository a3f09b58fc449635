//! What the tasks that play many battles of one scenario have in common.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sim_batch::{Effort, Rate};
use sim_core::{Problem, SideIndex};

use crate::load::ScenarioSource;
use crate::outputs::{FileKind, Wanted};
use crate::render::words::EVEN_SCORE;

/// Which battles to play. It serializes without the threads and the files, which change no result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BatchRequest {
    pub scenario: ScenarioSource,
    /// Battles for each estimate; with a precision, the most.
    pub runs: u64,
    pub precision: Option<f64>,
    pub seed: u64,
    /// `None` for all cores.
    #[serde(skip_serializing)]
    pub threads: Option<usize>,
    #[serde(skip)]
    pub files: ResultPaths,
}

impl BatchRequest {
    pub fn effort(&self) -> Result<Effort, Problem> {
        Effort::new(self.runs, self.precision)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ResultPaths {
    /// A row for each battle.
    pub rows: Option<PathBuf>,
    /// The task's own table.
    pub table: Option<PathBuf>,
    /// The page, which the task opens and the caller writes.
    pub page: Option<PathBuf>,
}

impl ResultPaths {
    pub fn wanted(&self) -> [Wanted<'_>; 3] {
        [
            (FileKind::ROWS, self.rows.as_deref()),
            (FileKind::TABLE, self.table.as_deref()),
            (FileKind::PAGE, self.page.as_deref()),
        ]
    }
}

/// The side that wins more often than chance would explain, given the first side's share of the decided battles.
pub fn clear_leader(share_of_decided: Option<Rate>) -> Option<SideIndex> {
    match share_of_decided {
        Some(share) if share.low > EVEN_SCORE => Some(0),
        Some(share) if share.high < EVEN_SCORE => Some(1),
        _ => None,
    }
}
