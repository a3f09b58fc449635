//! `matchups`: what beats what at equal cost?

use sim_batch::Error;
use sim_batch::analysis::{self, Matchups, Tabular};
use sim_core::Scenario;

use super::common::analysis::analyse;
use super::{Analysis, BatchRequest, Context, Findings};
use crate::load::Loaded;

/// Nobody would buy a unit type whose share in the equilibrium is surely below this.
const NEGLIGIBLE_SHARE: f64 = 0.01;

pub struct Request {
    pub batch: BatchRequest,
    /// What each army costs.
    pub budget: f64,
    /// Names of unit types, or lists of them with commas; none for all.
    pub units: Vec<String>,
}

impl Request {
    /// A list is split at its commas, unless it is a unit type's name as it stands.
    pub(super) fn unit_names(&self, scenario: &Scenario) -> Vec<String> {
        let known = scenario.briefing().units;
        let mut names = Vec::new();
        for list in &self.units {
            if known.contains_key(list) {
                names.push(list.trim().to_owned());
            } else {
                names.extend(list.split(',').map(|name| name.trim().to_owned()));
            }
        }
        names
    }
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Matchups>, Error> {
    let mut loaded = Loaded::open(&request.batch.scenario)?;
    let scenario = loaded.compile_without_armies()?;
    let units = request.unit_names(&scenario);
    analyse(&request.batch, &scenario, &loaded.inputs, context, |lab| {
        analysis::matchups(lab, &loaded.draft, &units, request.budget)
    })
}

impl Findings for Matchups {
    const COMMAND: &'static str = "matchups";

    fn verdict(&self) -> String {
        let mut clauses = Vec::new();
        if let Some(name) = self.dominant.first() {
            clauses.push(format!("{name} is dominant, beating every other"));
        }
        if let Some(name) = self.dominated.first() {
            clauses.push(format!("{name} is dominated, losing to every other"));
        }
        let unbought = self.equilibrium.iter().filter(|(_, share)| share.high < NEGLIGIBLE_SHARE);
        let unbought: Vec<_> = unbought.map(|(name, _)| name.as_str()).collect();
        if self.dominant.is_empty() && !unbought.is_empty() {
            clauses.push(format!("nobody would buy {}", unbought.join(", ")));
        }
        if clauses.is_empty() {
            return "No unit type dominates, and each may be worth buying.".to_owned();
        }
        clauses.join("; ") + "."
    }

    fn summary_table(&self) -> &dyn Tabular {
        self
    }
}
