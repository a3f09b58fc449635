//! `compare`: did this change matter?

use serde::{Deserialize, Serialize};
use sim_batch::Error;
use sim_batch::analysis::{self, Cell, Comparison, Tabular};

use super::common::analysis::analyse;
use super::common::caveats::unless_undecided;
use super::{Analysis, BatchRequest, Context, Findings};
use crate::load::ScenarioSource;
use crate::provenance::RulesUsed;
use crate::render::words::change;

#[derive(Serialize, Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub batch: BatchRequest,
    /// The changed scenario, if it is another file.
    pub other: Option<ScenarioSource>,
    /// The overrides of the changed variant alone, each `PATH=VALUE`.
    pub changes: Vec<String>,
}

#[derive(Serialize)]
pub struct Compared {
    /// They may differ from the original's.
    pub changed_rules: RulesUsed,
    #[serde(flatten)]
    pub comparison: Comparison,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Compared>, Error> {
    let mut original = context.shelf.open(&request.batch.scenario)?;
    let scenario = original.draft.compile()?;
    let mut changed = match &request.other {
        Some(other) => context.shelf.open(other)?,
        None => original.clone(),
    };
    context.shelf.change(&mut changed, "--with", &request.changes)?;
    let changed_rules = RulesUsed::of(changed.compile()?.rules());

    // The original scenario's own warnings come last, and are not repeated for the changed one.
    let own_warnings: Vec<_> = scenario.warnings().iter().map(ToString::to_string).collect();
    changed.inputs.warnings.retain(|warning| !own_warnings.contains(warning));
    original.inputs.note_uncertain(scenario.uncertain());
    original.inputs.merge(changed.inputs);
    original.inputs.warn(own_warnings);

    analyse(&request.batch, request, &scenario, &original.inputs, Vec::new(), context, |lab| {
        Ok(Compared { changed_rules, comparison: analysis::compare(lab, &original.draft, &changed.draft)? })
    })
}

impl Tabular for Compared {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        self.comparison.table()
    }
}

impl Findings for Compared {
    const COMMAND: &'static str = "compare";

    fn verdict(&self) -> String {
        let Comparison { difference: differences, original, changed, undecided, .. } = &self.comparison;
        let clear = differences.iter().find(|(_, difference)| difference.is_clear());
        let (side, difference) = clear.or(differences.first()).expect("a scenario has two sides");
        let moves = format!("the win rate of {side} moves by {}", change(difference));
        let always_wins = |side: &&String| [original, changed].iter().all(|variant| variant.wins[*side].rate == 1.0);
        let verdict = match (clear, differences.keys().find(always_wins)) {
            (Some(_), _) => format!("The change matters: {moves}."),
            (None, Some(side)) => {
                format!("No clear change in who wins, but none could show: {side} wins every battle of both.")
            }
            (None, None) => format!("No clear change in who wins: {moves}."),
        };
        unless_undecided(undecided, verdict)
    }
}
