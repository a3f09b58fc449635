//! `matchups`: what beats what at equal cost?

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sim_batch::Error;
use sim_batch::analysis::{self, Matchups, PlayTests};
use sim_core::Problem;

use super::common::analysis::analyse;
use super::common::caveats::unless_undecided;
use super::common::purchases::{load, unit_names};
use super::{Analysis, BatchRequest, Context, Findings};
use crate::render::words::listed;

/// Nobody would buy an army of a unit type whose share in the equilibrium is surely below this.
const NEGLIGIBLE_SHARE: f64 = 0.01;
/// A matchup with more than this share of draws is undecided.
const MOST_DRAWS: f64 = 0.5;

#[derive(Serialize, Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub batch: BatchRequest,
    /// What each army costs.
    pub budget: f64,
    /// Names of unit types, or lists of them with commas; none for all.
    pub units: Vec<String>,
    /// A table to compare the scores with. No file that can be verified hangs on it.
    #[serde(skip)]
    pub against: Option<PathBuf>,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Matchups>, Error> {
    let (mut loaded, scenario) = load(&request.batch.scenario, &context.shelf, false)?;
    let units = unit_names(&request.units, &scenario);
    let read = |path: &PathBuf| -> Result<_, Problem> {
        let unreadable = |error| Problem::new(path.display().to_string(), format!("cannot read this table: {error}"));
        let file = loaded.inputs.read_spreadsheet(path).map_err(unreadable)?;
        let play_tests = PlayTests::read(&file, &Vec::from_iter(scenario.briefing().units.into_keys()))?;
        loaded.inputs.warn(&play_tests.warnings);
        play_tests.check_covers(&units).map(|()| play_tests)
    };
    let play_tests = request.against.as_ref().map(read).transpose()?;
    analyse(&request.batch, request, &scenario, &loaded.inputs, Vec::new(), context, |lab| {
        let matchups = analysis::matchups(lab, &loaded.draft, &units, request.budget)?;
        let against = play_tests.as_ref().map(|table| table.compare(&matchups)).transpose()?;
        Ok(Matchups { against, ..matchups })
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
            clauses.push(format!("nobody would buy {} as a one-type army", listed(unbought)));
        }
        if clauses.is_empty() {
            clauses.push(without_a_loser(self).to_owned());
        }
        let undecided = undecided_pairs(self);
        if !undecided.is_empty() && !self.undecided.is_most() {
            clauses.push(format!("most battles were undecided for {}", listed(undecided)));
        }
        unless_undecided(&self.undecided, clauses.join("; ") + ".")
    }
}

/// What can be said when no unit type is dominant, dominated or unbought.
fn without_a_loser(matchups: &Matchups) -> &'static str {
    if matchups.beats.values().all(Vec::is_empty) {
        "It is a tie: no unit type clearly beats another"
    } else if matchups.equilibrium.is_empty() || matchups.undecided.is_most() {
        "No unit type dominates"
    } else {
        "No unit type dominates, and each may be worth buying"
    }
}

fn undecided_pairs(matchups: &Matchups) -> Vec<String> {
    let mut pairs = Vec::new();
    for (index, (name, row)) in matchups.matrix.iter().enumerate() {
        let drawn = row.iter().skip(index + 1).filter(|(_, score)| score.draws > MOST_DRAWS);
        pairs.extend(drawn.map(|(other, _)| format!("{name} against {other}")));
    }
    pairs
}
