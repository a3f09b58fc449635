//! Any text, taken as CSV or as TOML, is refused or is a roster.
#![no_main]

#[expect(dead_code, reason = "workbooks are a library's to read, and reach the roster's reader as the same sheets")]
#[path = "../../src/load/sheets.rs"]
mod sheets;

use sim_core::{Draft, Problems, RULE_SETS, RosterFile};

fn read(rules: &str, roster: Result<RosterFile, String>) -> Result<(), Problems> {
    let mut draft = Draft::parse("scenario", &format!("rules = '{rules}'\nroster = 'fuzzed'"))?;
    draft.load_roster(&[], |_| roster)?;
    draft.compile_without_armies()?.briefing();
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for rules in RULE_SETS {
        let csv = sheets::from_csv("fuzzed", text).map(RosterFile::Sheets).map_err(|error| error.to_string());
        for roster in [csv, Ok(RosterFile::Toml { name: "fuzzed".to_owned(), text: text.to_owned() })] {
            _ = read(rules.name, roster).map_err(|problems| problems.to_string());
        }
    }
});
