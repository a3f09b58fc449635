//! What several commands share. Nothing here imports a command.

pub mod command;
pub mod failure;
pub mod flags;
pub mod interrupt;
pub mod invocation;
pub mod messages;
pub mod present;

mod interim;
mod listener;

pub use self::listener::context;
