//! Any text, taken as CSV or as TOML, is refused or is a roster or a design.
#![no_main]

#[expect(dead_code, reason = "the fuzzed text has no file name")]
#[path = "../../src/load/sheets.rs"]
mod sheets;
#[path = "../spreadsheet.rs"]
mod spreadsheet;

use sim_core::RosterFile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(file) = sheets::from_csv("fuzzed", text) {
        spreadsheet::read(&file);
    }
    spreadsheet::read_roster(&RosterFile::Toml { name: "fuzzed".to_owned(), text: text.to_owned() });
});
