//! What several tasks share. Nothing here imports a task.

pub mod analysis;
pub mod batch;
pub mod caveats;
pub mod context;
pub mod game;
pub mod job;
pub mod purchases;
pub mod rerun;
pub mod result;
