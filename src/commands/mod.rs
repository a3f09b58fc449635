//! One file for each command.

pub mod batch;
pub mod list;
pub mod new;
pub mod odds;
pub mod replay;
pub mod rules;
pub mod show;

mod result_files;
