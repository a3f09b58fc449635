//! Text for people. Nothing here knows a rule set by name.

pub mod account;
pub mod analyses;
pub mod balance;
pub mod briefing;
pub mod check;
pub mod ci;
pub mod run;
pub mod sweep;
pub mod table;

mod map;
mod scene;
pub mod words;
