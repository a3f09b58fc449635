//! Playing the job of `run` or `sweep`, whole or in part. A run is a sweep that varies nothing.

use serde::Serialize;
use sim_batch::{Error, Flags, Job, Meta, Output, Results, Runner, Shard};
use sim_core::Problem;

use super::batch::BatchRequest;
use super::context::Context;
use super::result::TaskResult;
use crate::advice;
use crate::load::{Inputs, Loaded, Points, ScenarioSource};
use crate::outputs::FileKind;
use crate::portable::with_forward_slashes;
use crate::provenance::{Provenance, RulesUsed};

#[derive(Clone, Debug)]
pub struct JobRequest {
    pub batch: BatchRequest,
    /// The only part to play.
    pub shard: Option<Shard>,
    /// Whether to carry on from the rows already written.
    pub resume: bool,
}

pub enum Played<T> {
    Whole(T),
    Part(Part),
}

impl<T> Played<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Played<U> {
        match self {
            Self::Whole(whole) => Played::Whole(convert(whole)),
            Self::Part(part) => Played::Part(part),
        }
    }
}

/// One shard of a job. It has rows but no statistics.
#[derive(Serialize)]
pub struct Part {
    #[serde(skip)]
    command: &'static str,
    #[serde(skip)]
    rules: RulesUsed,
    pub scenario: String,
    pub seed: u64,
    pub shard: Shard,
    pub battles: u64,
}

impl TaskResult for Part {
    fn command(&self) -> &'static str {
        self.command
    }

    fn provenance(&self) -> Provenance {
        Provenance::new([self.rules.clone()])
    }

    fn own_keys(&self) -> impl Serialize {
        self
    }
}

/// A job that is ready to be played.
struct Prepared {
    source: ScenarioSource,
    inputs: Inputs,
    job: Job,
    meta: Meta,
}

impl Prepared {
    fn new(source: ScenarioSource, batch: &BatchRequest, points: &Points, runner: &Runner) -> Result<Self, Error> {
        let mut loaded = Loaded::open(&source)?;
        let sweep = points.load(&mut loaded, batch.seed)?;
        let job = Job::new(loaded.draft, sweep, batch.effort()?, batch.seed, runner)?;
        let meta = Meta::new(&job, flags(&source, batch, points));
        Ok(Self { source, inputs: loaded.inputs, job, meta })
    }

    /// A job that was begun on an earlier edition of a built-in scenario is resumed in that edition.
    fn for_request(request: &JobRequest, points: &Points, runner: &Runner) -> Result<Self, Error> {
        let batch = &request.batch;
        let today = Self::new(batch.scenario.clone(), batch, points, runner);
        let rows = batch.files.rows.as_ref().filter(|_| request.resume);
        let Some(earlier) = rows.and_then(|rows| Output::earlier_job(rows)) else { return today };
        let is_same = |prepared: &Self| prepared.meta.is_same_job(&earlier);
        if !batch.scenario.is_built_in() || today.as_ref().is_ok_and(is_same) {
            return today;
        }
        let as_stored = Self::new(batch.scenario.as_stored_in(earlier.edition()), batch, points, runner);
        if as_stored.as_ref().is_ok_and(is_same) { as_stored } else { today }
    }
}

/// A whole job's results come with the scenario as a command must name it to play the same battles.
pub fn play(
    request: &JobRequest,
    points: &Points,
    context: &mut Context<'_>,
) -> Result<Played<(Results, ScenarioSource)>, Error> {
    let batch = &request.batch;
    let runner = Runner::new(batch.threads)?;
    let Prepared { source, inputs, job, mut meta } = Prepared::for_request(request, points, &runner)?;
    context.warn_about(&inputs);
    context.warn(job.warnings());

    if let Some(shard) = request.shard {
        meta = meta.for_shard(&job, shard, &with_forward_slashes(&batch.scenario.path), context.warnings())?;
    }
    context.open_outputs(&batch.files.wanted(), &inputs.files)?;
    context.outputs.stop_if_rows_are_unread();
    context.begin_rows(&meta, request.resume)?;

    if let Some(shard) = request.shard {
        let battles = play_part(&job, shard, &runner, context)?;
        context.outputs.write_meta(meta, battles)?;
        return Ok(Played::Part(Part {
            command: if job.sweep().axes().is_empty() { "run" } else { "sweep" },
            rules: RulesUsed::by_scenario(job.scenario()),
            scenario: job.scenario().name().to_owned(),
            seed: batch.seed,
            shard,
            battles,
        }));
    }
    let progress = context.start_battles(job.battles());
    let results = job.play(&runner, context.outputs.file(FileKind::ROWS), progress)?;
    write_results(&results, meta, context)?;
    Ok(Played::Whole((results, source)))
}

/// Returns the number of battles in the part.
fn play_part(job: &Job, shard: Shard, runner: &Runner, context: &mut Context<'_>) -> Result<u64, Error> {
    if !context.outputs.file(FileKind::ROWS).is_some_and(|rows| rows.is_file()) {
        let warning = Problem::new("--shard", "only a part that is in a file can be merged");
        context.warn([warning.fix("give --out FILE.csv")]);
    }
    let own_battles = job.battles().map(|all| shard.battles(all));
    let progress = context.start_battles(own_battles.map(|battles| battles.end - battles.start));
    job.play_shard(shard, runner, context.outputs.file(FileKind::ROWS), progress)
}

/// The warnings, the meta file and the table of a whole job, whether it was played or merged.
pub fn write_results(results: &Results, meta: Meta, context: &mut Context<'_>) -> Result<(), Error> {
    context.warn(advice::warning_texts(results.typed_warnings()));
    context.announce_warnings();
    context.outputs.write_meta(meta, results.battles())?;
    if let Some(table) = context.outputs.file(FileKind::TABLE) {
        results.write_table(table)?;
    }
    Ok(())
}

/// The request as the meta file records it.
fn flags(source: &ScenarioSource, batch: &BatchRequest, points: &Points) -> Flags {
    let mut flags = Flags::default();
    flags.set = source.set.clone();
    flags.precision = batch.precision;
    match points {
        Points::Grid { vary } => flags.vary = vary.clone(),
        Points::Sample { vary, size } => {
            flags.vary = vary.clone();
            flags.sample = Some(*size);
        }
        Points::Design { path, sheet } => {
            flags.design = Some(with_forward_slashes(path));
            flags.sheet = sheet.clone();
        }
    }
    flags
}
