//! `armies`: which armies are best, which units do they use, and are the factions even?

use serde::{Deserialize, Serialize};
use sim_batch::Error;
use sim_batch::analysis::{self, Armies, ArmiesRequest, Score, UnitUse, Use};

use super::common::analysis::analyse;
use super::common::caveats::unless_undecided;
use super::common::purchases::{load, load_against, load_fields, replay_command, unit_names};
use super::{Analysis, BatchRequest, Context, Findings};
use crate::load::ScenarioSource;
use crate::render::sides::Sides;
use crate::render::verdict::Verdict;
use crate::render::words::{EVEN_SCORE, decimal, listed, percent, score, whole_percent};

/// A reply that scores more than this shows that the search has not settled.
const SETTLED: f64 = 0.6;
/// An army that is fielded less often than this is not called the best.
const ONLY_CHOICE: f64 = 0.9;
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

    fn verdict(&self, sides: &Sides) -> Verdict {
        let verdict = match &self.against {
            Some(side) => {
                let (side, score) = (sides.of(side), self.best_reply);
                Verdict::new(format!(
                    "The best answer found to {side} is {}, which scored {}.",
                    self.reply,
                    percent(score.score)
                ))
                .within(score.low, score.high)
            }
            None => Verdict::new(best_army(self)),
        };
        let reply = self.against.is_none().then(|| of_best_reply(&self.best_reply));
        unless_undecided(&self.undecided, verdict.and(of_factions(self)).and(of_units(self)).and(reply))
    }
}

fn best_army(armies: &Armies) -> String {
    let best = armies.armies.iter().min_by(|one, other| other.share.total_cmp(&one.share)).expect("some army is best");
    let faction = best.army.faction.as_ref().map_or(String::new(), |faction| format!(", of {faction}"));
    let (army, budget) = (&best.army, decimal(armies.budget));
    if best.share >= ONLY_CHOICE {
        return format!("The best army found for {budget} is {army}{faction}.");
    }
    format!(
        "No one army is best for {budget}, but the one to field most ({}% of games) is {army}{faction}.",
        whole_percent(best.share)
    )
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

fn of_units(armies: &Armies) -> Vec<String> {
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

    let mut unwanted: Vec<_> = names(Use::Unwanted, &has_wanted_faction).into_iter().cloned().collect();
    unwanted.extend(unwanted_factions.iter().map(|faction| format!("anything of {faction}")));
    let lists = [
        ("A must-take, which no good army can do without:", listed(names(Use::MustTake, &|_| true))),
        ("No good army wants", listed(unwanted)),
        ("No legal army could have", listed(names(Use::Unavailable, &|_| true))),
    ];
    let told = lists.into_iter().filter(|(_, names)| !names.is_empty());
    let sentences: Vec<_> = told.map(|(opening, names)| format!("{opening} {names}.")).collect();
    if sentences.is_empty() {
        return vec!["No unit type is clearly a must-take, or clearly unwanted.".to_owned()];
    }
    sentences
}

fn of_best_reply(reply: &Score) -> String {
    if reply.score > SETTLED {
        format!(
            "The search has not settled, since a reply still scores {} on fresh battles: raise --runs.",
            score(reply)
        )
    } else {
        format!(
            "The best reply that was found to the best armies scored {}, and at most {} in the long run.",
            percent(reply.score),
            percent(reply.high)
        )
    }
}
