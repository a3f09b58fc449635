//! `campaign`: a series of battles, many times over.

use indexmap::IndexMap;
use serde::Serialize;
use sim_batch::{CampaignJob, Error, Standing};
use sim_core::Fact;

use super::batch::read_sweep;
use super::result_files::ResultFiles;
use crate::args::{CampaignArgs, Points};
use crate::load::{Inputs, Loaded};
use crate::{page, terminal, view};

#[derive(Serialize)]
struct Body<'a> {
    campaign: &'a str,
    rules: &'a str,
    seed: u64,
    verdict: &'a str,
    #[serde(flatten)]
    only: Option<&'a Standing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    points: Vec<Point<'a>>,
}

#[derive(Serialize)]
struct Point<'a> {
    point: usize,
    values: IndexMap<&'a str, &'a Fact>,
    #[serde(flatten)]
    standing: &'a Standing,
}

pub fn run(CampaignArgs { batch: args, vary }: &CampaignArgs) -> Result<(), Error> {
    let (mut loaded, seed) = (Loaded::open(&args.scenario)?, args.seed.seed);
    let sweep = read_sweep(&Points { vary: vary.clone(), sample: None, design: None }, seed, &mut loaded)?;
    let Loaded { draft, inputs: Inputs { files: inputs, mut warnings }, .. } = loaded;
    let (runner, job) = (args.threads.start()?, CampaignJob::new(draft, sweep, args.effort()?, seed)?);
    let mut files = ResultFiles::create(args.outputs(), args.format.json, &inputs)?;
    warnings.extend_from_slice(job.warnings());
    terminal::warn(&warnings);

    let bar = terminal::progress_bar(None);
    let (standings, late_warnings) = job.play(&runner, files.rows(), move |battles| bar.inc(battles))?;
    terminal::warn(&late_warnings);
    warnings.extend(late_warnings);
    let (title, report) = (view::campaign::title(&job, &standings, seed), view::campaign::report(&job, &standings));
    let (uses_standard_output, campaign) = (files.uses_standard_output, job.campaign());
    let render_page = || page::report(&title, &report, &page::campaign::sections(&job, &standings), &warnings);
    files.finish(|_| None, |table| job.write_table(&standings, table), render_page)?;
    if !args.format.json {
        return terminal::report(&format!("{title}\n\n{report}"), uses_standard_output);
    }
    let points = standings.iter().enumerate().filter(|_| !vary.is_empty());
    let body = Body {
        campaign: campaign.name(),
        rules: campaign.rules().name,
        seed,
        verdict: &report.verdict,
        only: standings.first().filter(|_| vary.is_empty()),
        points: points
            .map(|(point, standing)| Point { point, values: job.sweep().values(point).collect(), standing })
            .collect(),
    };
    terminal::print_json("campaign", &warnings, body)
}
