//! From a scenario's text to checked values. Nothing here knows a rule.

pub(crate) mod node;
pub(crate) mod overrides;
pub(crate) mod path;
pub(crate) mod reader;
pub(crate) mod sheet;
pub(crate) mod spelling;
pub(crate) mod write;
