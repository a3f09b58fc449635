//! The application behind the `battlesim` command. It is no public interface, and any release may change it.
//!
//! It is everything in `src/` but `main.rs` and `cli/`. It parses no command line and prints nothing: a task takes a
//! request and returns a result, and tells its caller of warnings and progress through a [`tasks::Listener`].
//!
//! Imports run one way: `tasks` uses all the rest, `outputs` uses `load`, `story` uses `render`, and `render` uses `provenance`.
#![allow(missing_docs, reason = "only this package uses these names, and most need no comment")]

pub mod advice;
pub mod errors;
pub mod load;
pub mod outputs;
mod portable;
pub mod provenance;
pub mod render;
pub mod shell;
pub mod story;
pub mod tasks;

/// The manual's example of the libraries is run as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/libraries.md")]
struct LibrariesPage;
