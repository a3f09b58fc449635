//! Text for people. Nothing here knows a rule set by name.

pub mod account;
pub mod analyses;
pub mod balance;
pub mod briefing;
pub mod campaign;
pub mod check;
pub mod ci;
pub mod map;
pub mod record;
pub mod report;
pub mod run;
pub mod scene;
pub mod sentence;
pub mod sweep;
pub mod table;
pub mod watch;
pub mod words;
