//! `campaign`: who is ahead after a series of battles?

use indexmap::IndexMap;
use serde::Serialize;
use sim_batch::analysis::Undecided;
use sim_batch::{CampaignJob, CampaignResults, Error, Snowball, Standing};
use sim_core::Fact;

use super::common::batch::clear_leader;
use super::common::caveats::unless_undecided;
use super::common::job;
use super::{Context, JobRequest, Played, TaskResult};
use crate::provenance::Provenance;
use crate::render::words::{change, counted, percent, percent_range, rate};

pub struct CampaignResult {
    pub results: CampaignResults,
}

pub fn run(request: &JobRequest, context: &mut Context<'_>) -> Result<Played<CampaignResult>, Error> {
    job::play::<CampaignJob, _>(request, context, |results| CampaignResult { results })
}

impl CampaignResult {
    /// The one standing, if nothing was varied.
    pub fn only_standing(&self) -> Option<&Standing> {
        if self.results.job.sweep().axes().is_empty() { self.results.standings.first() } else { None }
    }

    pub fn verdict(&self) -> String {
        let battles = self.results.standings.iter().flat_map(|standing| &standing.battles);
        let undecided = battles.map(|battle| Undecided::from(&battle.summary)).sum();
        unless_undecided(&undecided, self.who_is_ahead())
    }

    fn who_is_ahead(&self) -> String {
        if let Some(standing) = self.only_standing() {
            return standing_verdict(standing);
        }
        let side = &self.results.job.campaign().side_names()[0];
        let rates = percent_range(self.results.standings.iter().map(|standing| standing.ahead[0].rate));
        format!(
            "{side} is ahead after {rates} of campaigns, over {}.",
            counted(self.results.standings.len() as u64, "point")
        )
    }
}

fn standing_verdict(standing: &Standing) -> String {
    let leader = match clear_leader(standing.share_of_decided()).and_then(|side| standing.ahead.get_index(side)) {
        Some((side, ahead)) => format!("{side} is ahead after {} of campaigns.", rate(ahead)),
        None => "Neither side is clearly ahead.".to_owned(),
    };
    let level = standing.level;
    let leader = if 2 * level.count > standing.runs {
        format!("Most campaigns are a tie: {} end level. {leader}", percent(level.rate))
    } else {
        leader
    };
    match &standing.snowball {
        Some(snowball) => format!("{leader} {}", snowball_verdict(snowball)),
        None => leader,
    }
}

fn snowball_verdict(snowball: &Snowball) -> String {
    let worth = change(&snowball.difference);
    if snowball.difference.low > 0.0 {
        format!("The first victory snowballs: it is worth {worth} in the last battle.")
    } else if snowball.difference.high < 0.0 {
        format!("The first victory is dearly bought: it is worth {worth} in the last battle.")
    } else {
        format!("The first victory has no clear effect on the last battle: {worth}.")
    }
}

impl TaskResult for CampaignResult {
    fn command(&self) -> &'static str {
        "campaign"
    }

    fn provenance(&self) -> Provenance {
        Provenance::of_job(&self.results.job)
    }

    fn own_keys(&self) -> impl Serialize {
        let only_standing = self.only_standing();
        let mut points = Vec::new();
        if only_standing.is_none() {
            for (point, standing) in self.results.standings.iter().enumerate() {
                points.push(PointKeys { point, values: self.results.job.sweep().values(point).collect(), standing });
            }
        }
        let campaign = self.results.job.campaign();
        CampaignKeys {
            campaign: campaign.name(),
            rules: campaign.rules().name,
            seed: self.results.seed,
            verdict: self.verdict(),
            only_standing,
            points,
        }
    }
}

#[derive(Serialize)]
struct CampaignKeys<'a> {
    campaign: &'a str,
    rules: &'a str,
    seed: u64,
    verdict: String,
    #[serde(flatten)]
    only_standing: Option<&'a Standing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    points: Vec<PointKeys<'a>>,
}

#[derive(Serialize)]
struct PointKeys<'a> {
    point: usize,
    values: IndexMap<&'a str, &'a Fact>,
    #[serde(flatten)]
    standing: &'a Standing,
}
