//! Why a job could not be done.

use std::io;

use sim_core::{Problem, Problems};

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The scenario or a setting is wrong.
    #[error(transparent)]
    Input(#[from] Problems),
    /// The scenario is wrong at one point of a sweep or an analysis.
    #[error("{problems}\n  note: this is at {point}")]
    AtPoint {
        /// The point's number and values.
        point: String,
        /// What is wrong there.
        problems: Problems,
    },
    /// Something could not be written.
    #[error("cannot write {name}: {source}")]
    Write {
        /// The file, or `standard output`.
        name: String,
        /// What the system said.
        source: io::Error,
    },
    /// The system would not start the threads.
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// [`Runner::cancel`](crate::Runner::cancel) was called before the work was done.
    #[error("the job was cancelled")]
    Cancelled,
}

impl Error {
    /// The rows that were written to `name` cannot be read back.
    pub(crate) fn unreadable_rows(name: &str, source: &io::Error) -> Self {
        Problem::new(name, format!("cannot read its rows: {source}")).into()
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.into())
    }
}
