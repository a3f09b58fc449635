//! `verify`: does this program still play these rows?

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use sim_batch::{Batch, BatchResults, CampaignJob, Effort, Error, Job, Meta, Mismatch, Output, Runner, StoredTable};
use sim_core::Problem;

use super::common::job;
use super::{Conclusion, Context, JOB_COMMANDS, TaskResult};
use crate::load::{Loaded, ScenarioSource, in_place_of_files, is_replay_file};
use crate::outputs::{AnalysisMeta, FileKind, Outputs};
use crate::provenance::{Provenance, RulesUsed};

const META_SUFFIX: &str = ".meta.json";
const MOST_META_BYTES: u64 = 256 << 20;

pub struct Request {
    /// A table, or the meta file beside it.
    pub file: PathBuf,
    /// `None` for all cores.
    pub threads: Option<usize>,
}

/// Does the analysis that the arguments ask for, from the command's name on, with these outputs.
pub type PlayAnalysis<'a> = &'a dyn Fn(&[String], Outputs) -> Result<(), Error>;

#[derive(Serialize)]
pub struct Verified {
    pub file: String,
    /// Whether it is what its meta file describes, and what is played today.
    pub verified: bool,
    /// Whether it has been changed since it was written.
    pub changed: bool,
    /// The rows that were the same, up to any difference.
    pub rows: u64,
    pub difference: Option<Mismatch>,
    pub made_by: MadeBy,
    #[serde(skip)]
    pub rules: RulesUsed,
}

/// What the meta file says.
#[derive(Serialize)]
pub struct MadeBy {
    pub command: String,
    pub version: String,
    pub revision: u32,
    #[serde(skip)]
    digest: String,
}

enum StoredMeta {
    Job(Box<Meta>),
    Analysis(Box<AnalysisMeta>),
}

pub fn run(request: &Request, context: &mut Context<'_>, analyse: PlayAnalysis<'_>) -> Result<Verified, Error> {
    let given = request.file.display().to_string();
    let name = given.strip_suffix(META_SUFFIX).unwrap_or(&given);
    let path = if name == given { &request.file } else { Path::new(name) };
    let unreadable = |error: io::Error| Problem::new(name, format!("cannot read this file: {error}"));
    let table = StoredTable::open(path).map_err(unreadable)?;
    let meta = StoredMeta::beside(path)?;
    let digest = StoredTable::digest(path).map_err(unreadable)?;
    let rules = meta.rules(name)?;
    let out = table.output(name);
    let played = match &meta {
        StoredMeta::Job(meta) if meta.command == Meta::CAMPAIGN => {
            play_job::<CampaignJob>(meta, name, request, out, context)
        }
        StoredMeta::Job(meta) => play_job::<Job>(meta, name, request, out, context),
        StoredMeta::Analysis(meta) => play_analysis(meta, request, out, analyse),
    };
    // A difference stops the battles by way of an error.
    if !table.has_differed() {
        played?;
    }
    let (same_lines, difference) = table.finish().map_err(unreadable)?;
    let made_by = meta.made_by();
    let changed = digest != made_by.digest;
    let verified = difference.is_none() && !changed;
    Ok(Verified {
        file: name.to_owned(),
        verified,
        changed,
        rows: same_lines.saturating_sub(1),
        difference,
        made_by,
        rules,
    })
}

impl StoredMeta {
    fn beside(table: &Path) -> Result<Self, Problem> {
        let path = Meta::path_for(table);
        let problem = |cause: String| Problem::new(path.display().to_string(), cause);
        let file = File::open(&path).map_err(|error| {
            let fix = match is_replay_file(table) {
                true => "a replay is checked by `battlesim replay FILE --verify`",
                false => "keep a table and the .meta.json that was written beside it together",
            };
            problem(format!("cannot read what made the rows: {error}")).fix(fix)
        })?;
        let damaged = |error: serde_json::Error| problem(format!("this file is damaged: {error}"));
        let json: Value = serde_json::from_reader(BufReader::new(file.take(MOST_META_BYTES))).map_err(damaged)?;
        if let Some(newer) = json["format"].as_u64().filter(|&format| format > AnalysisMeta::FORMAT.into()) {
            let cause =
                format!("this file is in format {newer}, and this version reads format {}", AnalysisMeta::FORMAT);
            return Err(problem(cause).fix("use a newer battlesim"));
        }
        match json["command"].as_str() {
            Some(command) if JOB_COMMANDS.contains(&command) => Meta::read(&path).map(|meta| Self::Job(meta.into())),
            Some(_) => serde_json::from_value(json).map(Self::Analysis).map_err(damaged),
            None => Err(problem("this file names no command that could be played again".to_owned())),
        }
    }

    fn made_by(self) -> MadeBy {
        let (command, version, revision, digest) = match self {
            Self::Job(meta) => (meta.command, meta.version, meta.revision, meta.digest),
            Self::Analysis(meta) => (meta.command, meta.version, meta.revision, meta.digest),
        };
        MadeBy { command, version, revision, digest }
    }

    /// Today's revision of the rules that its scenario names. Messages call the table `name`.
    fn rules(&self, name: &str) -> Result<RulesUsed, Error> {
        let text = match self {
            Self::Job(meta) => &meta.scenario,
            Self::Analysis(meta) => &meta.scenario.scenario,
        };
        let draft = held_scenario(name, text)?.draft;
        Ok(match draft.is_campaign() {
            true => RulesUsed::of(draft.compile_campaign(&[])?.rules()),
            false => RulesUsed::of(draft.compile_without_armies()?.rules()),
        })
    }
}

fn held_scenario(table: &str, text: &str) -> Result<Loaded, Error> {
    Ok(Loaded::from_text(&format!("the scenario of {table}"), text)?)
}

fn play_job<B: Batch>(
    meta: &Meta,
    name: &str,
    request: &Request,
    mut out: Output,
    context: &mut Context<'_>,
) -> Result<(), Error> {
    let runner = Runner::new(request.threads)?;
    let job: B = stored_job(meta, name, &runner, context)?;
    let mut progress = context.start_battles(job.expected_battles(meta.shard()));
    if meta.written_by.as_deref() == Some(FileKind::TABLE.flag()) {
        job.play_whole(&runner, None, &mut progress)?.write_summary(&mut out)?;
    } else if let Some(shard) = meta.shard() {
        job.play_part(shard, &runner, Some(&mut out), &mut progress)?;
    } else {
        job.play_whole(&runner, Some(&mut out), &mut progress)?;
    }
    out.finish()
}

fn stored_job<B: Batch>(meta: &Meta, name: &str, runner: &Runner, context: &mut Context<'_>) -> Result<B, Error> {
    let flags = meta.flags();
    let mut loaded = match &meta.source {
        Some(path) => {
            let cause =
                format!("this sweep varies the roster or the rules, so it is played from {path} as that is today");
            context.warn([Problem::new(name, cause)]);
            context.announce_warnings();
            Loaded::open(&ScenarioSource { path: path.into(), set: flags.set.clone() })?
        }
        None => held_scenario(name, &meta.scenario)?,
    };
    let sweep = match meta.stored_sweep()? {
        Some(sweep) => sweep,
        None => job::points(flags).load(&mut loaded, meta.seed)?,
    };
    let job = B::prepare(loaded.draft, sweep, Effort::new(meta.runs, flags.precision)?, meta.seed, runner)?;
    if meta.source.is_none() && job.outline().needs_its_files() {
        let cause = "this sweep varies the roster or the rules, and its meta file has only those of the first point";
        return Err(Problem::new(name, cause).fix("give its command again, and compare the two files").into());
    }
    Ok(job)
}

fn play_analysis(meta: &AnalysisMeta, request: &Request, out: Output, analyse: PlayAnalysis<'_>) -> Result<(), Error> {
    let mut arguments = vec![meta.command.clone(), format!("--seed={}", meta.seed)];
    arguments.extend(request.threads.map(|threads| format!("--threads={threads}")));
    arguments.extend(meta.arguments.iter().cloned());
    in_place_of_files(meta.scenarios(), || analyse(&arguments, Outputs::checking(&meta.written_by, out)))
}

impl TaskResult for Verified {
    fn command(&self) -> &'static str {
        "verify"
    }

    fn provenance(&self) -> Provenance {
        Provenance::new([self.rules.clone()])
    }

    fn own_keys(&self) -> impl Serialize {
        self
    }

    fn conclusion(&self) -> Conclusion {
        if self.verified { Conclusion::Positive } else { Conclusion::Negative }
    }
}
