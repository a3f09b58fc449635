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
use crate::render::sides::Sides;
use crate::render::verdict::Verdict;
use crate::render::words::{listed, percent};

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

    fn verdict(&self, _: &Sides) -> Verdict {
        let best = self.overall.iter().max_by(|one, other| one.1.score.total_cmp(&other.1.score));
        let is_tie = self.beats.values().all(|beaten| beaten.is_empty());
        let answer = match (self.dominant.first(), best) {
            (Some(name), _) => format!("At equal cost, {name} beats every other unit type."),
            (None, Some((name, score))) if !is_tie => format!(
                "No unit type beats every other at equal cost, and {name} did best, scoring {} against the rest.",
                percent(score.score)
            ),
            _ => "It is a tie: no unit type clearly beats another.".to_owned(),
        };
        let dominated = self.dominated.first().map(|name| format!("Every other unit type beats {name}."));
        let unbought = self.equilibrium.iter().filter(|(_, share)| share.high < NEGLIGIBLE_SHARE);
        let unbought = listed(unbought.map(|(name, _)| name));
        let unbought = (!is_tie && self.dominant.is_empty() && !unbought.is_empty())
            .then(|| format!("Nobody would buy {unbought} as a one-type army."));
        let undecided = listed(undecided_pairs(self));
        let undecided = (!undecided.is_empty() && !self.undecided.is_most())
            .then(|| format!("Most battles were undecided for {undecided}."));
        unless_undecided(&self.undecided, Verdict::new(answer).and(dominated).and(unbought).and(undecided))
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
