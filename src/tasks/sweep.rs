//! `sweep`: how does the outcome change across these values?

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use sim_batch::analysis::Undecided;
use sim_batch::{Error, Job, Mean, Results, Summary};
use sim_core::Fact;

use super::common::batch::clear_leader;
use super::common::caveats::unless_undecided;
use super::common::job;
use super::{Context, JobRequest, Played, TaskResult};
use crate::load::Points;
use crate::provenance::Provenance;
use crate::render::words::{counted, percent_range};

pub struct Request {
    pub job: JobRequest,
    pub points: Points,
}

pub struct SweepResult {
    pub results: Results,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Played<SweepResult>, Error> {
    let played = job::play::<Job>(&request.job, &request.points, context)?;
    Ok(played.map(|(results, _)| SweepResult { results }))
}

impl SweepResult {
    pub fn verdict(&self) -> String {
        let job = self.results.job();
        let [first, second] = job.scenario().side_names();
        let mut points_led = [0; 2];
        let mut win_rates = Vec::new();
        for (wins, share_of_decided) in self.results.standings() {
            if let Some(side) = clear_leader(share_of_decided) {
                points_led[side] += 1;
            }
            win_rates.push(wins.rate);
        }
        let undecided: Undecided = self.results.undecided().sum();
        let drawn = match self.results.undecided().filter(Undecided::is_most).count() {
            0 => String::new(),
            points => format!("; most battles were undecided at {}", counted(points as u64, "point")),
        };
        let verdict = format!(
            "{first} wins from {}: clearly ahead at {} of {}, and {second} at {}{drawn}.",
            percent_range(win_rates),
            points_led[0],
            counted(job.sweep().points() as u64, "point"),
            points_led[1],
        );
        unless_undecided(&undecided, verdict)
    }
}

impl TaskResult for SweepResult {
    fn command(&self) -> &'static str {
        "sweep"
    }

    fn provenance(&self) -> Provenance {
        Provenance::of_results(&self.results)
    }

    fn own_keys(&self) -> impl Serialize {
        let scenario = self.results.job().scenario();
        SweepKeys {
            scenario: scenario.name(),
            rules: scenario.rules().name,
            battles: self.results.battles(),
            seed: self.results.summary(0).seed,
            points: &self.results,
        }
    }
}

#[derive(Serialize)]
struct SweepKeys<'a> {
    scenario: &'a str,
    rules: &'a str,
    battles: u64,
    seed: u64,
    #[serde(serialize_with = "serialize_points")]
    points: &'a Results,
}

#[derive(Serialize)]
struct PointKeys<'a> {
    point: usize,
    values: IndexMap<&'a str, &'a Fact>,
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    men_lost: Option<IndexMap<String, Mean>>,
}

/// One at a time, since there may be very many.
fn serialize_points<S: Serializer>(results: &Results, serializer: S) -> Result<S::Ok, S::Error> {
    let sweep = results.job().sweep();
    let keys = |(point, summary)| PointKeys {
        point,
        values: sweep.values(point).collect(),
        summary,
        men_lost: results.men_lost(point),
    };
    serializer.collect_seq(results.summaries().enumerate().map(keys))
}
