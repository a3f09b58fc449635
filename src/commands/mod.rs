//! One file for each command.

pub mod analyses;
pub mod baseline;
pub mod batch;
pub mod campaign;
pub mod check;
pub mod list;
pub mod merge;
pub mod new;
pub mod odds;
pub mod replay;
pub mod rules;
pub mod show;
pub mod tooling;

mod result_files;

/// Whether a command that did its work has good news.
pub enum Answer {
    Yes,
    No,
    /// Some of its input was bad, and it has said so.
    Incomplete,
}
