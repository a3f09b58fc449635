//! From a spreadsheet, as people keep one, to plain values.
//!
//! The caller turns a CSV file or a workbook into a [`spreadsheet::Spreadsheet`] of text. This folder finds the table in
//! it and reads its cells, for rosters and designs alike. A roster is handed on as a node of a document, so nothing
//! after this knows how it was saved. Nothing here knows a rule set.

mod numbers;
pub(crate) mod roster;
pub(crate) mod sheet;
pub(crate) mod spreadsheet;
pub(crate) mod table;
