//! `odds`: exact chances between two unit types.

use serde::Serialize;
use sim_batch::Error;
use sim_core::{Odds, Situation};

use super::{Context, TaskResult};
use crate::load::{Loaded, ScenarioSource};
use crate::provenance::{Provenance, RulesUsed};

pub struct Request {
    pub scenario: ScenarioSource,
    pub attacker: String,
    pub defender: String,
    pub situation: Situation,
}

#[derive(Serialize)]
pub struct OddsResult {
    pub scenario: String,
    pub rules: &'static str,
    pub attacker: String,
    pub defender: String,
    #[serde(flatten)]
    pub odds: Odds,
    #[serde(skip)]
    rules_used: RulesUsed,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<OddsResult, Error> {
    let mut loaded = Loaded::open(&request.scenario)?;
    let scenario = loaded.compile_without_armies()?;
    context.warn(&loaded.inputs.warnings);
    Ok(OddsResult {
        scenario: scenario.name().to_owned(),
        rules: scenario.rules().name,
        attacker: request.attacker.clone(),
        defender: request.defender.clone(),
        odds: scenario.odds(&request.attacker, &request.defender, request.situation.clone())?,
        rules_used: RulesUsed::of(scenario.rules()),
    })
}

impl TaskResult for OddsResult {
    fn command(&self) -> &'static str {
        "odds"
    }

    fn provenance(&self) -> Provenance {
        Provenance::new([self.rules_used.clone()])
    }

    fn own_keys(&self) -> impl Serialize {
        self
    }
}
