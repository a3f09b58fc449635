//! `armies`: which armies are best, which units do they use, and are the factions even?

use serde::{Deserialize, Serialize};
use sim_batch::Error;
use sim_batch::analysis::{self, Armies, ArmiesRequest, Score, UnitUse, Use};

use super::common::analysis::analyse;
use super::common::caveats::unless_undecided;
use super::common::purchases::{load, load_against, load_fields, replay_command, unit_names};
use super::{Analysis, BatchRequest, Context, Findings};
use crate::load::ScenarioSource;
use crate::render::words::{EVEN_SCORE, listed, percent, score};

/// A reply that scores more than this shows that the search has not settled.
const SETTLED: f64 = 0.6;
/// Factions are called even if every interval lies within this of one half.
const EVEN_WITHIN: f64 = 0.1;

#[derive(Serialize, Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub batch: BatchRequest,
    /// What each army may cost.
    pub budget: f64,
    /// Names of unit types, or lists of them with commas; none for all.
    pub units: Vec<String>,
    /// Files or built-in scenarios whose fields are played in place of the scenario's.
    #[serde(default)]
    pub fields: Vec<ScenarioSource>,
    /// A side of the scenario to answer.
    pub against: Option<String>,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Armies>, Error> {
    let batch = &request.batch;
    let (mut loaded, scenario) = match &request.against {
        Some(side) => load_against(&batch.scenario, &context.shelf, side)?,
        None => load(&batch.scenario, &context.shelf, true)?,
    };
    let asked = ArmiesRequest {
        budget: request.budget,
        fields: &load_fields(&batch.scenario, &request.fields, &mut loaded, &context.shelf)?,
        units: &unit_names(&request.units, &scenario),
        against: request.against.as_deref(),
        replay: &replay_command(&batch.scenario, batch.seed),
    };
    analyse(&request.batch, request, &scenario, &loaded.inputs, Vec::new(), context, |lab| {
        analysis::armies(lab, &loaded.draft, &asked)
    })
}

impl Findings for Armies {
    const COMMAND: &'static str = "armies";

    fn verdict(&self) -> String {
        let mut sentences = Vec::new();
        if let Some(side) = &self.against {
            sentences.push(format!(
                "The best answer found to {side} is {}, which scores {}.",
                self.reply,
                score(&self.best_reply)
            ));
        }
        sentences.extend(of_factions(self));
        sentences.push(of_units(self));
        if self.against.is_none() {
            sentences.push(of_best_reply(&self.best_reply));
        }
        unless_undecided(&self.undecided, sentences.join(" "))
    }
}

fn of_factions(armies: &Armies) -> Option<String> {
    let rows =
        armies.factions.iter().flat_map(|(name, row)| row.iter().map(move |(other, score)| (name, other, score)));
    let pairs: Vec<_> = rows.filter(|(name, other, _)| name != other).collect();
    let &(name, other, widest) = pairs.iter().max_by(|a, b| a.2.score.total_cmp(&b.2.score))?;
    let opening = if widest.is_far_from(EVEN_SCORE) {
        "The factions are not even:"
    } else if pairs.iter().all(|(.., score)| score.high <= EVEN_SCORE + EVEN_WITHIN) {
        "The factions are about even: at the most,"
    } else {
        "No faction is clearly five points ahead of another, but"
    };
    Some(format!("{opening} {name} against {other} scores {}.", score(widest)))
}

fn of_units(armies: &Armies) -> String {
    let names = |status: Use, is_told: &dyn Fn(&UnitUse) -> bool| -> Vec<&String> {
        armies.units.iter().filter(|(_, unit)| unit.status == status && is_told(unit)).map(|(name, _)| name).collect()
    };
    let is_unwanted = |faction: &&String| {
        armies.units.values().filter(|unit| unit.factions.contains(faction)).all(|unit| unit.status == Use::Unwanted)
    };
    let mut unwanted_factions: Vec<_> =
        armies.units.values().flat_map(|unit| &unit.factions).filter(is_unwanted).collect();
    unwanted_factions.sort();
    unwanted_factions.dedup();
    let has_wanted_faction =
        |unit: &UnitUse| unit.factions.is_empty() || unit.factions.iter().any(|own| !unwanted_factions.contains(&own));

    let mut clauses = Vec::new();
    let must_takes = names(Use::MustTake, &|_| true);
    if !must_takes.is_empty() {
        let is = if must_takes.len() == 1 { "is a must-take" } else { "are must-takes" };
        clauses.push(format!("{} {is}", listed(must_takes)));
    }
    let mut unwanted: Vec<_> = names(Use::Unwanted, &has_wanted_faction).into_iter().cloned().collect();
    unwanted.extend(unwanted_factions.iter().map(|faction| format!("anything of {faction}")));
    if !unwanted.is_empty() {
        clauses.push(format!("no good army wants {}", listed(unwanted)));
    }
    let unavailable = names(Use::Unavailable, &|_| true);
    if !unavailable.is_empty() {
        clauses.push(format!("no legal army could have {}", listed(unavailable)));
    }
    if clauses.is_empty() {
        return "No unit type is clearly a must-take, or clearly unwanted.".to_owned();
    }
    format!("Of the unit types, {}.", clauses.join("; "))
}

fn of_best_reply(reply: &Score) -> String {
    if reply.score > SETTLED {
        format!(
            "The search has not settled, since a reply still scores {} on fresh battles: raise --runs.",
            score(reply)
        )
    } else {
        format!("The best reply found scores {}, and at most {}.", percent(reply.score), percent(reply.high))
    }
}
