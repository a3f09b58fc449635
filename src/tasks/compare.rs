//! `compare`: did this change matter?

use std::path::PathBuf;

use serde::Serialize;
use sim_batch::Error;
use sim_batch::analysis::{self, Comparison, Tabular};
use sim_core::Override;

use super::common::analysis::analyse;
use super::{Analysis, BatchRequest, Context, Findings};
use crate::load::{Loaded, ScenarioSource};
use crate::provenance::RulesUsed;
use crate::render::words::change;

pub struct Request {
    /// Its overrides apply to both variants.
    pub batch: BatchRequest,
    /// The changed scenario, if it is another file.
    pub other: Option<PathBuf>,
    /// What is done to the changed variant alone.
    pub changes: Vec<Override>,
}

#[derive(Serialize)]
pub struct Compared {
    /// They may differ from the original's.
    pub changed_rules: RulesUsed,
    #[serde(flatten)]
    pub comparison: Comparison,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Compared>, Error> {
    let source = &request.batch.scenario;
    let mut original = Loaded::open(source)?;
    let scenario = original.draft.compile()?;
    let mut changed = match &request.other {
        Some(path) => Loaded::open(&ScenarioSource { path: path.clone(), set: source.set.clone() })?,
        None => original.clone(),
    };
    for change in &request.changes {
        changed.draft.set(change.clone());
    }
    changed.load_roster(&[])?;
    let changed_rules = RulesUsed::by_scenario(&changed.compile()?);

    // The original scenario's own warnings come last, and are not repeated for the changed one.
    let own_warnings: Vec<_> = scenario.warnings().iter().map(ToString::to_string).collect();
    changed.inputs.warnings.retain(|warning| !own_warnings.contains(warning));
    original.inputs.merge(changed.inputs);
    original.inputs.warn(own_warnings);

    analyse(&request.batch, &scenario, &original.inputs, context, |lab| {
        Ok(Compared { changed_rules, comparison: analysis::compare(lab, &original.draft, &changed.draft)? })
    })
}

impl Findings for Compared {
    const COMMAND: &'static str = "compare";

    fn verdict(&self) -> String {
        let differences = &self.comparison.difference;
        if let Some((side, difference)) = differences.iter().find(|(_, difference)| difference.is_clear()) {
            return format!("The change matters: the win rate of {side} moves by {}.", change(difference));
        }
        let (side, difference) = differences.first().expect("a scenario has two sides");
        format!("No clear change in who wins: the win rate of {side} moves by {}.", change(difference))
    }

    fn summary_table(&self) -> &dyn Tabular {
        &self.comparison
    }
}
