//! Result files: their cells and columns, what made them, and writing them so that nothing is lost.
//!
//! Each column is declared once, with its heading beside its value. This folder must not know how battles
//! are played, or any analysis: it is handed outcomes and summaries.

pub(crate) mod cells;
pub(crate) mod comparison;
pub(crate) mod meta;
pub(crate) mod output;
pub(crate) mod resaved;
pub(crate) mod rows;
pub(crate) mod summary_table;
