//! From a scenario's text to checked values. Nothing here knows a rule, or any other folder.

pub(crate) mod advice;
pub(crate) mod constant;
pub(crate) mod exact;
pub(crate) mod fact;
mod item;
pub(crate) mod key;
pub(crate) mod kinds;
pub(crate) mod node;
pub(crate) mod overrides;
pub(crate) mod path;
pub(crate) mod problem;
pub(crate) mod reader;
mod report;
pub(crate) mod schema;
pub(crate) mod spelling;
pub(crate) mod write;
