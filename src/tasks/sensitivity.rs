//! `sensitivity`: which numbers does the outcome hang on?

use serde::Serialize;
use sim_batch::analysis::{self, Ranking, StatsWorth, Tabular};
use sim_batch::{Error, Span};

use super::common::analysis::analyse;
use super::{Analysis, BatchRequest, Context, Findings};
use crate::load::Loaded;
use crate::render::words::{EVEN_SCORE, change, percent};

/// With neither ranges nor house rules, one more point of each stat is tried.
pub struct Request {
    pub batch: BatchRequest,
    /// Each `PATH=LOW..HIGH`, which can be read only beside the scenario.
    pub ranges: Vec<String>,
    /// Whether to rank the constants that are not the rulebook's.
    pub house_rules: bool,
    pub trajectories: u64,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Sensitivity {
    Stats(StatsWorth),
    Ranges {
        #[serde(flatten)]
        ranking: Ranking,
        /// What was ranked, in words.
        #[serde(skip)]
        subject: &'static str,
    },
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Sensitivity>, Error> {
    let mut loaded = Loaded::open(&request.batch.scenario)?;
    let scenario = loaded.compile()?;
    let draft = &loaded.draft;
    let mut spans: Vec<_> =
        request.ranges.iter().map(|text| Span::parse("--vary", text, draft)).collect::<Result<_, _>>()?;
    analyse(&request.batch, &scenario, &loaded.inputs, context, |lab| {
        if spans.is_empty() && !request.house_rules {
            return Ok(Sensitivity::Stats(analysis::worth_of_stats(lab, draft)?));
        }
        let subject = if spans.is_empty() { "the house rules" } else { "these values" };
        if request.house_rules {
            let house_rules = analysis::house_rules(lab, draft, &spans)?;
            spans.extend(house_rules);
        }
        Ok(Sensitivity::Ranges { ranking: analysis::rank(lab, draft, &spans, request.trajectories)?, subject })
    })
}

impl Findings for Sensitivity {
    const COMMAND: &'static str = "sensitivity";

    fn verdict(&self) -> String {
        match self {
            Self::Stats(stats) => stats_verdict(stats),
            Self::Ranges { ranking, subject } => ranking_verdict(ranking, subject),
        }
    }

    fn summary_table(&self) -> &dyn Tabular {
        match self {
            Self::Stats(stats) => stats,
            Self::Ranges { ranking, .. } => ranking,
        }
    }
}

fn stats_verdict(worth: &StatsWorth) -> String {
    let side = &worth.side;
    match worth.stats.iter().find(|stat| stat.change.is_clear()) {
        Some(stat) => format!(
            "One more point of {} is worth most: it moves the score of {side} by {}.",
            stat.path,
            change(&stat.change)
        ),
        None => format!("No single point of any stat clearly moves the score of {side}."),
    }
}

fn ranking_verdict(ranking: &Ranking, subject: &str) -> String {
    let Ranking { side, lowest, highest, .. } = ranking;
    let scores =
        format!("{side} scores from {} to {} over the points tried", percent(lowest.score), percent(highest.score));
    if ranking.winner_depends
        && let Some(greatest) = ranking.ranking.first()
    {
        format!("The winner depends on {subject}, most of all on {}: {scores}.", greatest.path)
    } else if lowest.low <= EVEN_SCORE && highest.high >= EVEN_SCORE {
        format!("The winner is not clearly reversed by {subject}, but the fight can be even: {scores}.")
    } else {
        format!("The winner does not depend on {subject}: {scores}.")
    }
}
