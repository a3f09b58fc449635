//! Why a job could not be done.

use std::io;

use sim_core::{Problem, Problems};

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scenario or a flag is wrong.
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
    #[error("cannot start the threads: {0}\n  help: ask for fewer with --threads")]
    Threads(String),
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.into())
    }
}
