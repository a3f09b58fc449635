//! What the targets for CSV files and workbooks do with the sheets that they read.

use sim_batch::{DesignRequest, Sweep};
use sim_core::{Draft, Problems, RULE_SETS, RosterFile, Spreadsheet};

/// As a roster of each rule set, and as a design.
pub fn read(file: &Spreadsheet) {
    read_roster(&RosterFile::Spreadsheet(file.clone()));
    let request = DesignRequest { sheet: None, choice_advice: "", draft: None };
    _ = Sweep::read_design(file, &request).map_err(|problem| problem.to_string());
}

pub fn read_roster(roster: &RosterFile) {
    for rules in RULE_SETS {
        _ = compile(rules.name, roster).map_err(|problems| problems.to_string());
    }
}

fn compile(rules: &str, roster: &RosterFile) -> Result<(), Problems> {
    let mut draft = Draft::parse("scenario", &format!("rules = '{rules}'\nroster = 'fuzzed'\nroster_sheet = '*'"))?;
    draft.load_roster(&[], |_| Ok(roster.clone()))?;
    draft.compile_without_armies()?.briefing();
    Ok(())
}
